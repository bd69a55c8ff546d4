package server

import (
	"context"
	"crypto/subtle"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"sync"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/approval"
)

// Console is the web page, which answers every path that is not the server's own and checks its own cookie.
type Console interface {
	http.Handler
	// Authorized reports a request that the console's page made.
	Authorized(r *http.Request) bool
	// Approver asks the person on that page.
	Approver(caller string) approval.Approver
}

// Serve answers on the listener until ctx ends.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	site := &http.Server{
		Handler: s.Handler(), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: log.New(io.Discard, "", 0), // failed handshakes, mostly: a browser meeting a self-made certificate
	}
	defer context.AfterFunc(ctx, func() { site.Close() })()
	if err := site.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Handler returns every route, behind the checks of Host, Origin, credentials and size.
func (s *Server) Handler() http.Handler {
	mcpHandler := sync.OnceValue(func() http.Handler { return s.newEndpoint().handler() })
	routes := http.NewServeMux()
	routes.HandleFunc("GET /api/status", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, struct {
			Status string `json:"status"`
		}{"ready"})
	})
	routes.Handle("/mcp", s.guarded(func(w http.ResponseWriter, r *http.Request) { mcpHandler().ServeHTTP(w, r) }))
	routes.Handle("GET /api/usage", s.guarded(serveUsage))
	routes.Handle("/gui/action", s.guarded(postOnly(s.serveAction)))
	routes.Handle("/mcp/call", s.guarded(postOnly(s.serveCall)))
	if s.opts.Console != nil {
		routes.Handle("/", s.opts.Console)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !s.knowsHost(r):
			refuse(w, http.StatusForbidden, action.Errorf(action.Denied,
				"this server does not answer to the name %q; call it by its address, or add the name to serve.hosts", r.Host))
		case !sameOrigin(r):
			refuse(w, http.StatusForbidden, action.Errorf(action.Denied, "pages of other sites may not call this server"))
		default:
			routes.ServeHTTP(w, r)
		}
	})
}

// serveUsage shows whether a server that runs for days is growing.
func serveUsage(w http.ResponseWriter, _ *http.Request) {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	answer(w, http.StatusOK, struct {
		Goroutines int    `json:"goroutines"`
		HeapBytes  uint64 `json:"heap_bytes"`
	}{runtime.NumGoroutine(), heap[0].Value.Uint64()})
}

// knowsHost keeps out a site that has pointed its own name at this machine.
func (s *Server) knowsHost(r *http.Request) bool {
	name := strings.TrimSuffix((&url.URL{Host: r.Host}).Hostname(), ".")
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	onLoopback := local == nil || local.IP.IsLoopback()
	names := append([]string{"localhost"}, s.live.App().Config.Serve.Hosts...)
	if address, err := netip.ParseAddr(name); err == nil && (address.IsLoopback() || address.IsUnspecified() || !onLoopback) {
		return true
	}
	if own, err := url.Parse(s.opts.URL); err == nil {
		names = append(names, own.Hostname())
	}
	if machine, err := os.Hostname(); err == nil && !onLoopback {
		names = append(names, machine)
	}
	return slices.ContainsFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
}

// sameOrigin is stricter than http.CrossOriginProtection, which lets every GET pass.
func sameOrigin(r *http.Request) bool {
	if r.Header.Get("Origin") == "" {
		return true
	}
	origin, err := url.Parse(r.Header.Get("Origin"))
	return err == nil && strings.EqualFold(origin.Host, r.Host)
}

func (s *Server) guarded(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !s.hasToken(r) && (s.opts.Console == nil || !s.opts.Console.Authorized(r)):
			w.Header().Set("WWW-Authenticate", `Bearer realm="deskbot"`)
			refuse(w, http.StatusUnauthorized, action.Errorf(action.Denied,
				`send "Authorization: Bearer TOKEN"; the token is DESKBOT_TOKEN, or in the file %q of the state folder`, tokenFile))
		case r.ContentLength > maxBody:
			refuse(w, http.StatusRequestEntityTooLarge, errTooLarge())
		default:
			next(w, r)
		}
	}
}

func (s *Server) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && s.opts.Token != "" &&
		subtle.ConstantTimeCompare([]byte(strings.TrimSpace(token)), []byte(s.opts.Token)) == 1
}

func postOnly(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			w.Header().Set("Allow", http.MethodPost)
			refuse(w, http.StatusMethodNotAllowed, action.Errorf(action.BadArguments, "%s takes POST", r.URL.Path))
			return
		}
		next(w, r)
	}
}
