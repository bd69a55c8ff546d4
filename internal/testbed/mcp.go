package testbed

import (
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

func peerFile(t T, parts ...string) string {
	t.Helper()
	path := Tools(parts...)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; `make test-tools` installs what the tests need", err)
	}
	return path
}

// NodePeer returns the command line of an MCP program from npm, such as mcp-server-everything. It listens on loopback
// only, whatever it asks for.
func NodePeer(t T, program string, args ...string) []string {
	t.Helper()
	return append([]string{
		peerFile(t, "node22", "bin", "node"),
		"--require", filepath.Join(Root(), "internal", "testbed", "fixtures", "loopback.cjs"),
		peerFile(t, "mcp-peers", "node_modules", ".bin", program),
	}, args...)
}

// PythonPeer returns the Python that has the official MCP SDK.
func PythonPeer(t T) string {
	t.Helper()
	return peerFile(t, "mcp-peers", "python", "bin", "python")
}

// FreePort returns a loopback port that was free a moment ago, for a program that cannot pick its own.
func FreePort(t T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// Token is the gateway's token on a desk.
const Token = "token-of-this-test"

// Serve starts `deskbot serve` on a free loopback port, and returns its URL.
func (d *Desk) Serve(args ...string) (string, *Program) {
	d.T.Helper()
	cmd := d.Command(append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	cmd.Env = append(cmd.Env, "DESKBOT_TOKEN="+Token, "DESKBOT_MODEL_SERVERS=none")
	first := make(firstLine, 1)
	cmd.Stdout = first
	p := d.Supervise(cmd)
	select {
	case url := <-first:
		return url, p
	case <-p.exited:
	case <-time.After(Patience):
	}
	d.T.Fatalf("serve printed no URL: %s", p.Output())
	return "", nil
}

// firstLine passes on the first line that is written to it.
type firstLine chan string

func (f firstLine) Write(data []byte) (int, error) {
	line, _, _ := strings.Cut(string(data), "\n")
	select {
	case f <- strings.TrimSpace(line):
	default:
	}
	return len(data), nil
}

// Curl posts JSON to a gateway's route with the token, and returns the answer. It is Linux's curl on every platform.
func (d *Desk) Curl(url, body string) string {
	d.T.Helper()
	return d.Tool("curl", "--silent", "--show-error", "--fail-with-body", "--header", "Authorization: Bearer "+Token,
		"--json", body, url)
}

// MCPHost returns the command line of a real MCP host: claude-code, codex or gemini.
func MCPHost(t T, name string) []string {
	t.Helper()
	script := map[string]string{
		"claude-code": "@anthropic-ai/claude-code/cli-wrapper.cjs",
		"codex":       "@openai/codex/bin/codex.js",
		"gemini":      "@google/gemini-cli/bundle/gemini.js",
	}[name]
	return []string{peerFile(t, "node22", "bin", "node"), peerFile(t, "mcp-hosts", "node_modules", script)}
}
