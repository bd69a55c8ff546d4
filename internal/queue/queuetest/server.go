// Package queuetest starts a real nats-server for a test, with the configuration that the manual gives.
package queuetest

import (
	"bufio"
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"deskbot/internal/config"
	"deskbot/internal/queue"
)

// Token is what the server wants from its clients.
const Token = "token-of-this-queue"

// Server is a nats-server that ends with the test.
type Server struct {
	Address string // HOST:PORT
	Store   string
	// Prefix is a command, such as ip netns exec, under which it is started.
	Prefix []string

	t     testing.TB
	extra string
	cmd   *exec.Cmd
}

// New returns a server on a loopback port of its own, not yet started. Extra is added to its configuration.
func New(t testing.TB, extra string) *Server {
	t.Helper()
	s := &Server{Address: "127.0.0.1:-1", Store: t.TempDir(), t: t, extra: extra}
	t.Cleanup(s.Kill)
	return s
}

// Start starts a server as most tests want it.
func Start(t testing.TB) *Server {
	t.Helper()
	s := New(t, "")
	s.Start()
	return s
}

// Start starts the server, again on the same address and store, and waits until it is ready.
func (s *Server) Start() {
	s.t.Helper()
	file := filepath.Join(s.t.TempDir(), "nats.conf")
	host, port, _ := net.SplitHostPort(s.Address)
	text := fmt.Sprintf("host: %q\nport: %s\nauthorization { token: %q }\njetstream { store_dir: %q, sync_interval: always }\n%s",
		host, port, Token, s.Store, s.extra)
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		s.t.Fatal(err)
	}
	program := filepath.Join(cmp.Or(os.Getenv("DESKBOT_TOOLS"), "/var/tmp/deskbot-tools"), "nats", "bin", "nats-server")
	line := append(append([]string{}, s.Prefix...), program, "-c", file)
	s.cmd = exec.Command(line[0], line[1:]...) //nolint:gosec,noctx // the test's own
	log, err := s.cmd.StderrPipe()
	if err == nil {
		err = s.cmd.Start()
	}
	if err != nil {
		s.cmd = nil
		s.t.Fatalf("%v; `make test-tools` installs nats-server", err)
	}
	said := ""
	for lines := bufio.NewScanner(log); lines.Scan(); {
		said += lines.Text() + "\n"
		if _, address, found := strings.Cut(lines.Text(), "Listening for client connections on "); found {
			s.Address = address
		}
		if strings.Contains(lines.Text(), "Server is ready") {
			go func() {
				for lines.Scan() {
					continue
				}
			}()
			return
		}
	}
	s.t.Fatalf("nats-server has ended:\n%s", said)
}

// Kill ends the server without warning.
func (s *Server) Kill() {
	if s.cmd != nil {
		_ = s.cmd.Process.Kill() // it may have ended
		_ = s.cmd.Wait()
		s.cmd = nil
	}
}

// Connect returns a connection that ends with the test. A lease of zero is the default.
func (s *Server) Connect(t testing.TB, lease time.Duration) *queue.Queue {
	t.Helper()
	q, err := queue.Connect(t.Context(), queue.Options{Queue: config.Queue{URL: "nats://" + s.Address}, Token: Token, Lease: lease})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = q.Close() })
	return q
}

// Config is deskbot's configuration for this server, with the token in the variable TokenVariable.
func (s *Server) Config() string {
	return fmt.Sprintf("queue: {url: \"nats://%s\", token_env: %s}\n", s.Address, TokenVariable)
}

// TokenVariable is where Config has deskbot look for the token.
const TokenVariable = "DESKBOT_QUEUE_TOKEN" //nolint:gosec // a name
