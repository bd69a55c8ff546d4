package mcpclient

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/deadline"
	"deskbot/internal/disk"
	"deskbot/internal/proxy"
)

const (
	signInTimeout = 3 * time.Minute
	oauthTimeout  = 30 * time.Second // for each request to the authorization server
	grantFormat   = 1
)

// grant is what a sign-in gave, as it is kept in the state folder.
type grant struct {
	Format       int              `json:"format"`
	ClientID     string           `json:"client_id"`
	ClientSecret string           `json:"client_secret,omitempty"`
	TokenURL     string           `json:"token_url"`
	AuthStyle    oauth2.AuthStyle `json:"auth_style"`
	Scopes       []string         `json:"scopes,omitempty"`
	Resource     string           `json:"resource,omitempty"` // what the server calls itself
	Token        *oauth2.Token    `json:"token"`
}

// authorizer signs in to one server with OAuth, and keeps the token fresh.
type authorizer struct {
	pool   *Pool
	server config.MCPServer
	path   string
	client *http.Client

	mu      sync.Mutex
	grant   grant
	refused error // a failed sign-in is not tried again on the same connection, so that one start opens one page
}

func (s *server) newAuthorizer(c config.MCPServer) *authorizer {
	name := fmt.Sprintf("%x.json", sha256.Sum256([]byte(c.URL)))
	a := &authorizer{
		pool: s.pool, server: c, path: filepath.Join(s.pool.config.Home, "oauth", name),
		client: &http.Client{Timeout: oauthTimeout, Transport: proxy.Transport()},
	}
	// A grant that cannot be read costs only another sign-in.
	if data, err := os.ReadFile(a.path); err != nil || json.Unmarshal(data, &a.grant) != nil || a.grant.Format != grantFormat {
		a.grant = grant{}
	}
	return a
}

func asksForSignIn(resp *http.Response) bool {
	return resp.StatusCode == http.StatusUnauthorized || resp.StatusCode == http.StatusForbidden &&
		strings.Contains(resp.Header.Get("WWW-Authenticate"), "insufficient_scope")
}

// accessToken returns a token that has not expired, or "".
func (a *authorizer) accessToken(ctx context.Context) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.grant.Token.Valid() && !a.refresh(ctx) {
		return ""
	}
	return a.grant.Token.AccessToken
}

func (a *authorizer) refresh(ctx context.Context) bool {
	g := a.grant
	if g.Token == nil || g.Token.RefreshToken == "" {
		return false
	}
	site, _, _ := strings.Cut(a.server.URL, "?") // for a grant that names no resource; the query may hold a key
	// Package oauth2's own refresh cannot name the resource, as MCP demands.
	request := clientcredentials.Config{
		ClientID: g.ClientID, ClientSecret: g.ClientSecret, TokenURL: g.TokenURL, AuthStyle: g.AuthStyle,
		EndpointParams: url.Values{
			"grant_type": {"refresh_token"}, "refresh_token": {g.Token.RefreshToken}, "resource": {cmp.Or(g.Resource, site)},
		},
	}
	ctx = context.WithValue(ctx, oauth2.HTTPClient, a.client)
	token, err := request.Token(ctx)
	if _, refused := errors.AsType[*oauth2.RetrieveError](err); refused { // Microsoft Entra takes none
		request.EndpointParams.Del("resource")
		token, err = request.Token(ctx)
	}
	if err != nil {
		return false
	}
	g.Token = token
	a.keep(g)
	return true
}

func (a *authorizer) keep(g grant) {
	a.grant = g
	err := os.MkdirAll(filepath.Dir(a.path), 0o700)
	if err == nil {
		err = disk.WriteFile(a.path, action.Encode(g), 0o600)
	}
	if err != nil {
		a.pool.progress(fmt.Sprintf("MCP server %q: the sign-in cannot be kept: %v", a.server.Name, err))
	}
}

// authorize answers the server's challenge, and closes its body.
func (a *authorizer) authorize(req *http.Request, challenge *http.Response) error {
	defer challenge.Body.Close()
	defer deadline.SuspendAll(req.Context())()
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.refused != nil || challenge.StatusCode == http.StatusUnauthorized && a.refresh(req.Context()) {
		return a.refused
	}
	if err := a.signIn(req, challenge); err != nil {
		a.refused = action.Errorf(action.NeedsApproval, "it answered %s, and signing in failed: %v; "+
			"if it takes a fixed token, give that as bearer_token", challenge.Status, err)
	}
	return a.refused
}

func (a *authorizer) signIn(req *http.Request, challenge *http.Response) error {
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(a.server.OAuth.Port))
	if err != nil {
		return err
	}
	defer listener.Close()
	redirect := "http://" + listener.Addr().String() + "/callback"
	var resource string
	flow := &auth.AuthorizationCodeHandlerConfig{
		RedirectURL: redirect, Client: a.client, RequestRefreshToken: true, AcceptUnadvertisedIss: true,
		AuthorizationCodeFetcher: func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			if page, err := url.Parse(args.URL); err == nil {
				resource = page.Query().Get("resource")
			}
			return a.fetchCode(ctx, args.URL, listener)
		},
		ScopeFilter: func(wanted []string) []string { // a step up keeps what was granted before
			return slices.Compact(slices.Sorted(slices.Values(slices.Concat(wanted, a.grant.Scopes))))
		},
		NewTokenSource: func(_ context.Context, c *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
			a.keep(grant{grantFormat, c.ClientID, c.ClientSecret, c.Endpoint.TokenURL, c.Endpoint.AuthStyle, c.Scopes, resource, token})
			return oauth2.StaticTokenSource(token), nil
		},
	}
	if own := a.server.OAuth; own.ClientID != "" {
		flow.PreregisteredClient = &oauthex.ClientCredentials{ClientID: own.ClientID}
		if own.ClientSecret != "" {
			flow.PreregisteredClient.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: own.ClientSecret}
		}
	} else {
		flow.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{
			Metadata: &oauthex.ClientRegistrationMetadata{
				ClientName: "deskbot", RedirectURIs: []string{redirect},
				GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
			},
		}
	}
	handler, err := auth.NewAuthorizationCodeHandler(flow)
	if err != nil {
		return err
	}
	return handler.Authorize(req.Context(), req, challenge)
}

// fetchCode sends the person to the sign-in page, and waits for the browser to come back.
func (a *authorizer) fetchCode(ctx context.Context, page string, listener net.Listener) (*auth.AuthorizationResult, error) {
	address, err := url.Parse(page)
	if err != nil || address.Scheme != "https" && address.Scheme != "http" {
		return nil, errors.New("its sign-in page is no web address")
	}
	answers := make(chan url.Values, 1)
	callback := &http.Server{ReadHeaderTimeout: oauthTimeout, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("state") != address.Query().Get("state") {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Connection", "close")
		fmt.Fprintln(w, "deskbot has the answer. You can close this page.")
		select {
		case answers <- r.URL.Query():
		default:
		}
	})}
	go callback.Serve(listener) //nolint:errcheck // it ends when signIn closes the listener

	a.pool.progress(fmt.Sprintf("MCP server %q: sign in at %s", a.server.Name, page))
	if browse := a.pool.options.Browse; browse != nil {
		go browse(page) //nolint:errcheck // without a browser, the person has the address from the line above
	}
	select {
	case answer := <-answers:
		if answer.Get("code") == "" {
			return nil, fmt.Errorf("the page answered %q", cmp.Or(answer.Get("error_description"), answer.Get("error")))
		}
		return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
	case <-time.After(signInTimeout):
		return nil, fmt.Errorf("nobody signed in within %v", signInTimeout)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
