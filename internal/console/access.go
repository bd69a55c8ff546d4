package console

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	ticketLife   = 10 * time.Minute
	maxFormBytes = 8 << 20
	// maxUpload is the size of the largest file of rows.
	maxUpload = 32 << 20
)

// Link returns an address that signs one browser in to the console at base, once, within ten minutes. Its ticket is a
// file in the state folder, so any of the user's own processes can make one, and no action can.
func Link(home, base string) (string, error) {
	ticket := rand.Text()
	path := ticketPath(home, ticket)
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	unused, _ := os.ReadDir(dir)
	for _, entry := range unused {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > ticketLife {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // it is worthless either way
		}
	}
	return strings.TrimSuffix(base, "/") + "/enter?ticket=" + ticket, os.WriteFile(path, nil, 0o600)
}

func ticketPath(home, ticket string) string {
	return filepath.Join(home, "tickets", fmt.Sprintf("%x", sha256.Sum256([]byte(ticket))))
}

// redeem uses a ticket up, and reports whether it was good. Of two who try at once, only one can remove its file.
func redeem(home, ticket string) bool {
	path := ticketPath(home, ticket)
	info, err := os.Stat(path)
	return err == nil && os.Remove(path) == nil && time.Since(info.ModTime()) <= ticketLife
}

func (v *visit) enter() {
	if !redeem(v.app.Config.Home, v.r.FormValue("ticket")) && !v.signedIn(v.r) {
		v.denyAccess(http.StatusUnauthorized, v.say("This link has been used, or is too old"))
		return
	}
	http.SetCookie(v.w, &http.Cookie{
		Name: v.cookieName(), Value: v.session, Path: "/",
		HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: v.r.TLS != nil,
	})
	v.redirect("/")
}

// cookieName holds the port, because browsers do not keep the cookies of two ports apart.
func (c *Console) cookieName() string {
	address, err := url.Parse(c.opts.URL)
	if err != nil {
		return "deskbot"
	}
	return "deskbot-" + address.Port()
}

func (c *Console) signedIn(r *http.Request) bool {
	cookie, err := r.Cookie(c.cookieName())
	return err == nil && same(cookie.Value, c.session)
}

// Authorized reports whether a request has the console's cookie and cannot have been forged by another origin's page.
func (c *Console) Authorized(r *http.Request) bool {
	// An old browser does not say where a form came from, but no form can send JSON as such.
	unforged := r.Method == http.MethodGet || r.Header.Get("Origin") != "" ||
		strings.HasPrefix(r.Header.Get("Content-Type"), "application/json")
	return c.signedIn(r) && sameOrigin(r) && unforged
}

func sameOrigin(r *http.Request) bool { return new(http.CrossOriginProtection).Check(r) == nil }

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// admitted lets in the signed-in person, and of their forms only the console's own. It answers everyone else.
func (v *visit) admitted() bool {
	if !v.signedIn(v.r) {
		v.denyAccess(http.StatusUnauthorized, v.say("Open the console from deskbot"))
		return false
	}
	if v.r.Method == http.MethodGet || v.r.Method == http.MethodHead {
		v.audience.saw()
		return true
	}
	limit := int64(maxFormBytes)
	if strings.HasPrefix(v.r.Header.Get("Content-Type"), "multipart/") {
		limit = maxUpload + 1<<20 // with the form's other fields
		if v.r.ContentLength > limit {
			v.problem(http.StatusRequestEntityTooLarge, v.say("Nothing was changed"), v.tooLarge())
			return false
		}
	}
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, limit)
	if !sameOrigin(v.r) || !same(v.r.PostFormValue("form_token"), v.formToken) {
		v.problem(http.StatusForbidden, v.say("Nothing was changed"), v.say(
			"That form did not come from this console, or was larger than %d MB. Open the page again and retry.", maxFormBytes>>20))
		return false
	}
	return true
}
