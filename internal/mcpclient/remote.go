package mcpclient

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync/atomic"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/proxy"
)

// remote carries the requests of both HTTP transports, and adds the headers and the credentials.
type remote struct {
	origin  *url.URL
	headers http.Header
	oauth   *authorizer // nil where the user gave a token

	turnedDown atomic.Bool           // a POST got the answer of a server that speaks only SSE
	trouble    atomic.Pointer[error] // why the last request failed; the SDK flattens errors into text
}

func (s *server) newRemote(c config.MCPServer) (*remote, error) {
	origin, err := url.Parse(c.URL)
	if err != nil {
		return nil, err
	}
	r := &remote{origin: origin, headers: http.Header{}}
	for name, value := range c.Headers {
		r.headers.Set(name, value)
	}
	if c.Token != "" {
		r.headers.Set("Authorization", "Bearer "+c.Token)
	}
	if r.headers.Get("Authorization") == "" {
		r.oauth = s.newAuthorizer(c)
	}
	return r, nil
}

func (r *remote) client() *http.Client { return &http.Client{Transport: r} }

func (r *remote) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := r.exchange(req)
	trouble := err
	if err == nil {
		switch resp.StatusCode {
		case http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed:
			r.turnedDown.Store(true)
		case http.StatusUnauthorized, http.StatusForbidden:
			trouble = fmt.Errorf("it answered %s: check its bearer_token or headers", resp.Status)
		}
	}
	r.trouble.Store(&trouble)
	return resp, err
}

func (r *remote) exchange(req *http.Request) (*http.Response, error) {
	// A redirect, or the endpoint that an SSE server names, must not carry credentials or arguments elsewhere.
	if req.URL.Scheme != r.origin.Scheme || req.URL.Host != r.origin.Host {
		return nil, fmt.Errorf("it leads on to %s://%s: if you trust that, give it as the url", req.URL.Scheme, req.URL.Host)
	}
	resp, err := r.send(req)
	if err != nil || r.oauth == nil || req.Method == http.MethodDelete || !asksForSignIn(resp) {
		return resp, err
	}
	if err := r.oauth.authorize(req, resp); err != nil {
		return nil, err
	}
	if req.GetBody != nil {
		req = req.Clone(req.Context())
		if req.Body, err = req.GetBody(); err != nil {
			return nil, err
		}
	}
	return r.send(req)
}

func (r *remote) send(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	for name, values := range r.headers {
		if req.Header.Get(name) == "" { // the protocol's own headers stand
			req.Header[name] = values
		}
	}
	if r.oauth != nil {
		if token := r.oauth.accessToken(req.Context()); token != "" {
			req.Header.Set("Authorization", "Bearer "+token)
		}
	}
	return proxy.Transport().RoundTrip(req)
}

// explain replaces the SDK's account of a failure to connect, which holds the whole URL with any key in it.
func (r *remote) explain(err error) error {
	if _, coded := errors.AsType[*action.Error](err); coded && action.CodeOf(err) == action.Timeout {
		return err
	}
	if trouble := r.trouble.Load(); trouble != nil && *trouble != nil {
		return *trouble
	}
	return fmt.Errorf("%s://%s%s does not answer as an MCP server: %w", r.origin.Scheme, r.origin.Host, r.origin.Path, err)
}
