package proxy

import (
	"context"
	"errors"
	"net/url"
	"sync"
	"time"

	"deskbot/internal/diag"
)

const (
	scriptTimeout = 5 * time.Second // after which a request goes on as if there were no script
	scriptExpiry  = 5 * time.Minute // after which it is asked about a site again
)

// settings are the user's, as the page "Proxy" of Windows' settings shows them.
type settings struct {
	detect bool   // look for a script on the network
	script string // its address
	manual route
}

// route is a list of proxies with its exceptions. It is empty for a direct connection.
type route struct{ proxies, exceptions string }

// ofSystem goes the way that a browser does: by the script if one answers, and else by the manual setting.
func ofSystem(ctx context.Context, target *url.URL) (*url.URL, error) {
	user, err := userSettings()
	if err != nil { // as under a service's account, which has none
		diag.Log.Debug("no proxy settings", "error", err)
		return nil, nil
	}
	way := user.manual
	if user.detect || user.script != "" {
		if scripted, ok := askScript(ctx, scriptQuery{user, target.Scheme + "://" + target.Host + "/"}); ok {
			way = scripted
		}
	}
	if bypasses(entries(way.exceptions), target) {
		return nil, nil
	}
	return pick(way.proxies, target.Scheme)
}

// scriptQuery leaves out the path, which may hold a key.
type scriptQuery struct {
	user settings
	site string
}

// scriptAnswer is kept, also if it is a failure: looking for a script on a network that has none takes seconds.
type scriptAnswer struct {
	asked time.Time
	done  chan struct{}
	route route
	err   error
}

var answers = struct {
	sync.Mutex
	to map[scriptQuery]*scriptAnswer
}{to: map[scriptQuery]*scriptAnswer{}}

func askScript(ctx context.Context, query scriptQuery) (_ route, ok bool) {
	answer := answerTo(query)
	select {
	case <-answer.done:
	case <-ctx.Done():
	case <-time.After(scriptTimeout - time.Since(answer.asked)):
	}
	select {
	case <-answer.done:
		return answer.route, answer.err == nil
	default:
		return route{}, false
	}
}

func answerTo(query scriptQuery) *scriptAnswer {
	answers.Lock()
	defer answers.Unlock()
	if known := answers.to[query]; known != nil && time.Since(known.asked) < scriptExpiry {
		return known
	}
	answer := &scriptAnswer{asked: time.Now(), done: make(chan struct{})}
	answers.to[query] = answer
	go func() {
		defer close(answer.done)
		answer.route, answer.err = runScript(query)
		diag.Log.Debug("proxy script", "site", query.site, "proxies", answer.route.proxies, "error", answer.err)
	}()
	return answer
}

// runScript tries the script whose address is given, and then one that the network offers.
func runScript(query scriptQuery) (way route, err error) {
	err = errors.ErrUnsupported
	if query.user.script != "" {
		way, err = proxyForURL(query.site, query.user.script)
	}
	if err != nil && query.user.detect {
		return proxyForURL(query.site, "")
	}
	return way, err
}
