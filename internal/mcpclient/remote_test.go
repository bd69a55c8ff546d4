package mcpclient

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbot/internal/action"
	"deskbot/internal/config"
)

func mockHandler(transport string) http.Handler {
	server := mockServer()
	get := func(*http.Request) *mcp.Server { return server }
	if transport == "sse" {
		return mcp.NewSSEHandler(get, nil)
	}
	return mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{Stateless: transport == "stateless"})
}

func listen(t *testing.T, handler http.HandlerFunc) config.MCPServer {
	site := httptest.NewServer(handler)
	t.Cleanup(site.Close)
	return config.MCPServer{Name: "m", Type: config.MCPHTTP, URL: site.URL + "/mcp"}
}

func TestABareURLFindsItsTransportAndSendsItsHeaders(t *testing.T) {
	for transport, want := range map[string]string{
		"stateless": "http 2026-07-28", "stateful": "http 2025-11-25", "sse": "sse 2025-11-25",
	} {
		handler := mockHandler(transport)
		server := listen(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "Bearer right" || r.Header.Get("X-Tenant") != "7" {
				http.Error(w, "no", http.StatusUnauthorized)
				return
			}
			handler.ServeHTTP(w, r)
		})
		server.Token, server.Headers = "right", map[string]string{"x-tenant": "7"}
		h := newHost(t, server)
		status := h.Statuses(t.Context())[0]
		h.must("m", "echo", `{}`) // the time limit for connecting is over, and must not have ended an SSE session
		if got := fmt.Sprint(status.Transport, " ", status.Protocol); got != want || len(h.lines) != 2 {
			t.Errorf("%s: %s, want %s; progress %q", transport, got, want, h.lines)
		}

		server.Token = "wrong"
		h.fails(newHost(t, server).call("m", "echo", `{}`), action.ToolFailed, "401 Unauthorized: check its bearer_token")
	}
}

func TestCredentialsFollowNoRedirectToAnotherSite(t *testing.T) {
	other := listen(t, func(http.ResponseWriter, *http.Request) { t.Error("the other site was called") })
	server := listen(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.URL, http.StatusTemporaryRedirect)
	})
	server.Token = "private"
	h := newHost(t, server)
	h.fails(h.call("m", "echo", `{}`), action.ToolFailed, "leads on to")
}

func TestASiteThatForgotTheSessionIsConnectedAgain(t *testing.T) {
	var handler atomic.Pointer[http.Handler]
	handler.Store(new(mockHandler("stateful")))
	h := newHost(t, listen(t, func(w http.ResponseWriter, r *http.Request) { (*handler.Load()).ServeHTTP(w, r) }))
	h.must("m", "echo", `{}`)
	handler.Store(new(mockHandler("stateful")))
	h.must("m", "echo", `{}`)
}

// authority is an MCP server with its own authorization server. Only its newest access token is good.
type authority struct {
	mcp             http.Handler
	challenge       string
	noResource      bool // it refuses a refresh that names the resource; otherwise it demands that
	signIns, issued atomic.Int32
}

func (a *authority) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	site := "http://" + r.Host
	answer := func(format string, args ...any) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, format, args...)
	}
	switch r.URL.Path {
	case "/.well-known/oauth-protected-resource/mcp":
		answer(`{"resource":"%[1]s/mcp","authorization_servers":[%[1]q]}`, site)
	case "/.well-known/oauth-authorization-server":
		answer(`{"issuer":%[1]q,"authorization_endpoint":"%[1]s/authorize","token_endpoint":"%[1]s/token",
			"registration_endpoint":"%[1]s/register","code_challenge_methods_supported":["S256"]}`, site)
	case "/register":
		answer(`{"client_id":"registered"}`)
	case "/authorize":
		a.signIns.Add(1)
		a.challenge = r.FormValue("code_challenge")
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=c&state="+url.QueryEscape(r.FormValue("state")), http.StatusFound)
	case "/token":
		digest := sha256.Sum256([]byte(r.FormValue("code_verifier")))
		if r.FormValue("refresh_token") != "again" && base64.RawURLEncoding.EncodeToString(digest[:]) != a.challenge {
			http.Error(w, "no", http.StatusBadRequest)
			return
		}
		want := site + "/mcp"
		if a.noResource {
			want = ""
		}
		if r.FormValue("grant_type") == "refresh_token" && r.FormValue("resource") != want {
			http.Error(w, `{"error":"invalid_target"}`, http.StatusBadRequest)
			return
		}
		answer(`{"access_token":"t%d","token_type":"Bearer","refresh_token":"again","expires_in":3600}`, a.issued.Add(1))
	default:
		if r.Header.Get("Authorization") != fmt.Sprint("Bearer t", a.issued.Load()) {
			http.Error(w, "no", http.StatusUnauthorized)
			return
		}
		a.mcp.ServeHTTP(w, r)
	}
}

// visit plays a person who is signed in already.
func visit(page string) error {
	resp, err := http.Get(page)
	if err == nil {
		resp.Body.Close()
	}
	return err
}

func TestOneSignInServesLaterProcessesAndIsRefreshed(t *testing.T) {
	for _, transport := range []string{"stateless", "sse"} {
		site := &authority{mcp: mockHandler(transport), noResource: transport == "sse"}
		c := newHost(t, listen(t, site.ServeHTTP)).config
		first := hostOf(t, c, visit)
		first.must("m", "echo", `{}`)
		later := hostOf(t, c, visit)
		later.must("m", "echo", `{}`)
		site.issued.Add(1) // revokes the token
		later.must("m", "echo", `{}`)
		if site.signIns.Load() != 1 || site.issued.Load() != 3 || !strings.Contains(first.lines[1], "sign in at http://") {
			t.Errorf("%s: %d sign-ins, %d tokens; progress %q", transport, site.signIns.Load(), site.issued.Load(), first.lines)
		}
	}
}
