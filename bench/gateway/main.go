// Gateway measures what `deskbot serve` adds to an action: the same actions run in turn in this process, through the
// gateway and through /mcp. It also reports how soon serve is ready, and its memory when idle.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbot/internal/action"
	"deskbot/internal/app"
	"deskbot/internal/config"
	"deskbot/internal/desktop/native"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
	"deskbot/internal/testbed"
)

const starts = 15

// way performs an action, and returns how long that took.
type way func(call action.Call) time.Duration

func main() {
	native.RunHelper()
	testbed.Script(func(t testbed.T) {
		d := testbed.X11(t)
		measureStart(d)
		d.Start("form", "buttons=2")
		// A process each, so that all three learn alike what in the window is no clock.
		first, _ := d.Serve("--yes")
		second, _ := d.Serve("--yes")
		var leases []time.Duration
		ways := []way{direct(d, &leases), gateway(t, first), overMCP(t, second)}

		fmt.Printf("%-12s %10s %18s %18s\n", "", "in process", "gateway", "/mcp")
		compare("list_dir", 300, ways, func(int) string { return `{"path":"."}` })
		compare("click", 30, ways, func(n int) string { return fmt.Sprintf(`{"target":{"text":"B%d"}}`, 1+n%2) })
		fmt.Printf("of what is added to a click, taking the lease is %.2f ms (p10) or %.2f ms (p50)\n",
			percentile(leases, 10), percentile(leases, 50))
	})
}

func check(t testbed.T, err error) {
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// percentile is in milliseconds.
func percentile(times []time.Duration, percent int) float64 {
	slices.Sort(times)
	return times[len(times)*percent/100].Seconds() * 1000
}

func measureStart(d *testbed.Desk) {
	d.Run("version") // builds it
	var times []time.Duration
	var resident int
	for range starts {
		began := time.Now()
		url, p := d.Serve()
		resp, err := http.Get(url + "/api/status")
		check(d.T, err)
		resp.Body.Close()
		times = append(times, time.Since(began))
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.PID))
		check(d.T, err)
		resident, _ = strconv.Atoi(string(regexp.MustCompile(`VmRSS:\s*(\d+)`).FindSubmatch(status)[1]))
		p.Stop()
	}
	fmt.Printf("serve answers %.0f ms after its start (median of %d), and idles in %.1f MB\n",
		percentile(times, 50), starts, float64(resident)/1024)
}

// compare takes the ways in turn, so that a change in the machine's load meets them all.
func compare(name string, rounds int, ways []way, args func(n int) string) {
	times := make([][]time.Duration, len(ways))
	for n := range rounds * len(ways) {
		i := n % len(ways)
		times[i] = append(times[i], ways[i](action.Call{Name: name, Args: json.RawMessage(args(n))}))
	}
	for _, percent := range []int{10, 50} {
		base := percentile(times[0], percent)
		fmt.Printf("%-8s p%d %7.2f ms", name, percent, base)
		for _, t := range times[1:] {
			fmt.Printf(" %7.2f ms (%+.2f)", percentile(t, percent), percentile(t, percent)-base)
		}
		fmt.Println()
	}
}

// direct takes the lease before its clock starts, so the servers are charged for taking it with every request.
func direct(d *testbed.Desk, leases *[]time.Duration) way {
	for _, entry := range d.Env {
		name, value, _ := strings.Cut(entry, "=")
		check(d.T, os.Setenv(name, value))
	}
	cfg, err := config.Load(config.Source{})
	check(d.T, err)
	cfg.Safety.Workspace = d.Workspace
	a, err := app.New(cfg, app.Options{})
	check(d.T, err)
	job, err := a.Engine.Start(engine.Options{Kind: "do", Yes: true})
	check(d.T, err)
	d.T.Cleanup(func() { job.End(journal.End{Status: journal.Done}); a.Close() })
	return func(call action.Call) time.Duration {
		asked := time.Now()
		check(d.T, job.Acquire(context.Background()))
		defer job.ReleaseDesktop()
		began := time.Now()
		*leases = append(*leases, began.Sub(asked))
		check(d.T, job.Do(context.Background(), call).Err())
		return time.Since(began)
	}
}

type bearer struct{}

func (bearer) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+testbed.Token)
	return http.DefaultTransport.RoundTrip(req)
}

func gateway(t testbed.T, url string) way {
	client := http.Client{Transport: bearer{}}
	return func(call action.Call) time.Duration {
		began := time.Now()
		resp, err := client.Post(url+"/gui/action", "application/json", strings.NewReader(string(action.Encode(call))))
		check(t, err)
		defer resp.Body.Close()
		var result action.Result
		check(t, json.NewDecoder(resp.Body).Decode(&result))
		check(t, result.Err())
		return time.Since(began)
	}
}

func overMCP(t testbed.T, url string) way {
	transport := &mcp.StreamableClientTransport{Endpoint: url + "/mcp", HTTPClient: &http.Client{Transport: bearer{}}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(context.Background(), transport, nil)
	check(t, err)
	return func(call action.Call) time.Duration {
		began := time.Now()
		answer, err := session.CallTool(context.Background(), &mcp.CallToolParams{Name: call.Name, Arguments: call.Args})
		if err != nil || answer.IsError {
			t.Fatalf("%v %s", err, action.Encode(answer))
		}
		return time.Since(began)
	}
}
