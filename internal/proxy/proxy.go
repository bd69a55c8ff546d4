// Package proxy decides which proxy, if any, carries each outgoing HTTP request: that of the configuration, else that of
// the environment, else the system's. Loopback never goes through one.
package proxy

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// The values of a Choice's Address that name no proxy.
const (
	System = "system" // also where it is empty
	None   = "none"
)

// Choice is what the configuration says.
type Choice struct {
	Address string
	Bypass  []string // hosts that are called directly, whichever the proxy
	// Reveal fills in the secrets of a password. It is called only when that is needed.
	Reveal func(text string) (string, error)
}

var chosen atomic.Pointer[Choice]

// Use sets the choice for the whole process.
func Use(c Choice) { chosen.Store(&c) }

// Check reports an address that cannot be used. The error holds no password.
func Check(address string) error {
	if slices.Contains([]string{"", System, None}, address) {
		return nil
	}
	_, err := parse(address)
	return err
}

// parse reads [SCHEME://][USER:PASSWORD@]HOST[:PORT]. The password may hold any character, and stays as written.
func parse(address string) (*url.URL, error) {
	scheme, rest, found := strings.Cut(address, "://")
	if !found {
		scheme, rest = "http", address
	}
	at := strings.LastIndex(rest, "@")
	u, err := url.Parse(scheme + "://" + rest[at+1:])
	if err != nil || u.Hostname() == "" || strings.Trim(u.Path, "/") != "" ||
		!slices.Contains([]string{"http", "https", "socks5", "socks5h"}, u.Scheme) {
		return nil, errors.New("proxy must be system, none, or an address such as http://proxy.example:8080 or socks5://127.0.0.1:1080")
	}
	if at >= 0 {
		user, password, _ := strings.Cut(rest[:at], ":")
		u.User = url.UserPassword(user, password)
	}
	return u, nil
}

// For returns the proxy of a request, or nil for none.
func For(req *http.Request) (*url.URL, error) {
	proxy, err := choose(req)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errUnusable, err)
	}
	return proxy, nil
}

var errUnusable = errors.New("the proxy's setting cannot be used")

func choose(req *http.Request) (*url.URL, error) {
	c := chosen.Load()
	if c == nil {
		c = &Choice{}
	}
	switch {
	case c.Address == None || isLoopback(req.URL.Hostname()) || bypasses(c.Bypass, req.URL):
		return nil, nil
	case c.Address != "" && c.Address != System:
		return c.named()
	case inEnvironment(req.URL.Scheme):
		return http.ProxyFromEnvironment(req)
	}
	return ofSystem(req.Context(), req.URL)
}

func (c *Choice) named() (*url.URL, error) {
	u, err := parse(c.Address)
	if err != nil || u.User == nil || c.Reveal == nil {
		return u, err
	}
	password, _ := u.User.Password()
	password, err = c.Reveal(password)
	u.User = url.UserPassword(u.User.Username(), password)
	return u, err
}

func inEnvironment(scheme string) bool {
	name := scheme + "_proxy"
	return os.Getenv(name)+os.Getenv(strings.ToUpper(name)) != ""
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && (address.IsLoopback() || address.IsUnspecified()) || strings.EqualFold(host, "localhost")
}

// RefusedError is a proxy's refusal to open a connection.
type RefusedError struct{ Proxy, Status string }

func (e *RefusedError) Error() string {
	return fmt.Sprintf("the proxy %s answered %s", e.Proxy, e.Status)
}

// Failed reports an error that is the proxy's, and not the server's behind it.
func Failed(err error) bool {
	_, refused := errors.AsType[*RefusedError](err)
	dial, ok := errors.AsType[*net.OpError](err)
	return refused || errors.Is(err, errUnusable) || ok && (dial.Op == "proxyconnect" || strings.HasPrefix(dial.Op, "socks"))
}

// Through makes a transport use the proxy, and returns it.
func Through(t *http.Transport) *http.Transport {
	t.Proxy = For
	t.OnProxyConnectResponse = func(_ context.Context, proxy *url.URL, _ *http.Request, answer *http.Response) error {
		if answer.StatusCode != http.StatusOK {
			return &RefusedError{proxy.Host, answer.Status}
		}
		return nil
	}
	return t
}

// Transport is http.DefaultTransport with the proxy.
var Transport = sync.OnceValue(func() *http.Transport { return Through(http.DefaultTransport.(*http.Transport).Clone()) })
