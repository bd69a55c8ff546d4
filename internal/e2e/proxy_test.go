//go:build linux

package e2e

import (
	"encoding/binary"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbot/internal/testbed"
	"deskbot/internal/testbed/standin"
)

// officeProxy is the only way to the hosts model.test, tools.test and erp.test, which it plays itself.
type officeProxy struct {
	address string

	mu    sync.Mutex
	asked []string // the hosts
}

const behindProxy = `
model: {provider: openai, api_base: "http://model.test/v1", model_name: scripted}
mcp_servers: [{name: tools, url: "http://tools.test/mcp"}]
safety: {http_allow: ["http://erp.test"]}
`

func newOfficeProxy(t *testing.T) *officeProxy {
	model := standin.New(t, standin.Do(`{"action":"http_post","url":"http://erp.test/orders","json":{}}`), standin.Done(), standin.Done())
	tools := mcp.NewServer(&mcp.Implementation{Name: "tools"}, nil)
	routes := http.NewServeMux()
	routes.Handle("model.test/", model.Server.Config.Handler)
	routes.Handle("tools.test/", mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools },
		&mcp.StreamableHTTPOptions{DisableLocalhostProtection: true}))
	routes.HandleFunc("erp.test/", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "taken") })
	p := &officeProxy{}
	routes.HandleFunc("/proxy.pac", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/x-ns-proxy-autoconfig")
		fmt.Fprintf(w, `function FindProxyForURL(url, host) { return "PROXY %s"; }`, p.address)
	})
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		p.asked = append(p.asked, r.URL.Host)
		p.mu.Unlock()
		routes.ServeHTTP(w, r)
	}))
	p.address = server.Listener.Addr().String()
	server.Start()
	t.Cleanup(server.Close)
	return p
}

// carriesARun runs a task that calls the model, an MCP server and a web address.
func (p *officeProxy) carriesARun(t *testing.T, d *testbed.Desk) {
	t.Helper()
	out := d.Run("run", "--yes", "post the order")
	p.mu.Lock()
	defer p.mu.Unlock()
	mentionsAll(t, strings.Join(p.asked, " "), "model.test", "tools.test", "erp.test")
	if out.Status != 0 {
		t.Error(out)
	}
}

func TestTheProxyKeyCarriesEveryRequest(t *testing.T) {
	t.Parallel()
	d, proxy := testbed.Headless(t), newOfficeProxy(t)
	d.Configure(behindProxy + "proxy: " + proxy.address)
	proxy.carriesARun(t, d)

	down := "127.0.0.1:" + testbed.FreePort(t)
	d.Configure(behindProxy + "proxy: http://me:hunter2@" + down)
	out := d.Run("run", "--yes", "post the order")
	mentionsAll(t, out.String(), down, "check the proxy")
	if strings.Contains(out.String(), "hunter2") {
		t.Error(out)
	}
	d.Configure("proxy: http://wpad.test/proxy.pac")
	mentionsAll(t, d.Run("tools").Stderr, "line 1: proxy must be system, none, or an address")
}

// setWindowsProxy writes what Windows' settings page does. Automatic detection stays off, since it searches the network.
func setWindowsProxy(d *testbed.Desk, manual, script string) {
	const version, direct, useManual, useScript = 0x46, 1, 2, 4
	flags := uint32(direct | useManual)
	if script != "" {
		flags |= useScript
	}
	value, _ := binary.Append(nil, binary.LittleEndian, []uint32{version, 0, flags})
	for _, text := range []string{manual, "<local>", script} {
		value = append(binary.LittleEndian.AppendUint32(value, uint32(len(text))), text...)
	}
	line := testbed.WineCommand("reg", "add", `HKCU\Software\Microsoft\Windows\CurrentVersion\Internet Settings\Connections`,
		"/v", "DefaultConnectionSettings", "/t", "REG_BINARY", "/d", fmt.Sprintf("%x", append(value, make([]byte, 32)...)), "/f")
	d.Tool(line[0], line[1:]...)
}

func TestOnWindowsTheSystemsProxyCarriesEveryRequest(t *testing.T) {
	t.Parallel()
	d := testbed.Headless(t)
	testbed.Windows{}.Prepare(d)
	d.Configure(behindProxy)
	down := "127.0.0.1:" + testbed.FreePort(t)
	for name, settings := range map[string]func(address string) (manual, script string){
		"manual":         func(address string) (string, string) { return "http=" + address + ";https=" + down, "" },
		"script":         func(address string) (string, string) { return down, "http://" + address + "/proxy.pac" },
		"missing script": func(address string) (string, string) { return address, "http://" + address + "/gone.pac" },
	} {
		t.Run(name, func(t *testing.T) {
			proxy := newOfficeProxy(t)
			manual, script := settings(proxy.address)
			setWindowsProxy(d.For(t), manual, script)
			proxy.carriesARun(t, d.For(t))
		})
	}
}
