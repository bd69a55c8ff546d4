package system

import (
	"html"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"deskbot/internal/action"
	"deskbot/internal/vocab"
)

const signIn vocab.Set = "login logon signin log-in log-on sign-in sign-on unauthenticated unauthorized session-expired " +
	"登录 登陆 登錄 登入 身份认证"

var (
	signInAddress = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)log[-_]?[io]n|sign[-_]?in|\b(sso|cas|o?auth2?|authorize|saml2?|passport)\b`)
	})
	passwordInput = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)<input[^>]*type\s*=\s*["']?password`) })
	pageTitle     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?is)<title[^>]*>(.*?)</title>`) })
	markup        = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?is)<script.*?</script>|<style.*?</style>|<[^>]*>`) })
)

// checkTaken reports an answer with a good status that does not show that the server took the post. Many servers send
// a caller who is not signed in to their sign-in page, which answers 200 like any other.
func checkTaken(response *http.Response, page string) error {
	first, dropped := response.Request, 0 // the status of the redirect at which the body was left behind
	for first.Response != nil {
		if first.Method != http.MethodPost {
			dropped = first.Response.StatusCode
		}
		first = first.Response.Request
	}
	last := response.Request.URL
	switch {
	case asksToSignIn(first, response.Request, page):
		return action.Errorf(action.ToolFailed, "the server answered with its sign-in page, %s, so it has not taken the post; "+
			"send a valid token or cookie in headers", last.Redacted())
	case dropped == http.StatusMovedPermanently:
		return action.Errorf(action.ToolFailed, "the address has moved to %s, and the post did not follow; post there", last.Redacted())
	case dropped == http.StatusFound && !saysStored(page):
		return action.Errorf(action.ToolFailed, "the server redirected to %s, which does not say that the post was taken; "+
			"check in that system before you post again", last.Redacted())
	}
	return nil
}

func asksToSignIn(first, last *http.Request, page string) bool {
	named := func(r *http.Request) bool { return signInAddress().MatchString(r.URL.Hostname() + r.URL.Path) }
	title := pageTitle().FindStringSubmatch(page)
	titled := title != nil && signIn.In(title[1])
	switch {
	case last == first:
		return passwordInput().MatchString(page) && (titled || !saysStored(page))
	case named(last) && !named(first), titled:
		return true
	}
	return !saysStored(page) && (passwordInput().MatchString(page) || signIn.In(visibleText(page)))
}

func visibleText(page string) string {
	return html.UnescapeString(markup().ReplaceAllString(page, "\n"))
}

func saysStored(page string) bool {
	stored := false
	for line := range strings.Lines(visibleText(page)) {
		stored = stored || vocab.SaysStored(line)
	}
	return stored
}
