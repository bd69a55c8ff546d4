//go:build soak

package e2e

import (
	"context"
	"encoding/csv"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"deskbot/internal/batch"
	"deskbot/internal/queue"
	"deskbot/internal/queue/queuetest"
	"deskbot/internal/testbed"
)

var (
	queueRows   = flag.Int("queue-rows", 0, "in place of a queue soak's own number of rows")
	queueFreeze = flag.Duration("queue-freeze", 2*time.Minute, "how long a worker is frozen")
)

func rowsOr(count int) int {
	if *queueRows > 0 {
		return *queueRows
	}
	return count
}

func loadAverage() string {
	data, _ := os.ReadFile("/proc/loadavg")
	return strings.Join(strings.Fields(string(data))[:3], " ")
}

// hand is a desktop whose worker is started again whenever it has ended.
type hand struct {
	*testbed.Desk
	prefix []string
	worker *testbed.Program
	held   time.Time // it is frozen or cut off until then
	free   func()
}

func (h *hand) tend(t *testing.T) {
	if h.free != nil && time.Now().After(h.held) {
		h.free()
		h.free = nil
	}
	if h.worker != nil && !h.worker.Exited() {
		return
	}
	if h.worker != nil {
		if _, end, found := strings.Cut(h.worker.Output(), " halted at "); found {
			t.Logf("a worker halted at %.400s", end)
		}
	}
	line := slices.Concat(h.prefix, h.Command("queue", "work", "--yes").Args)
	h.worker = h.Supervise(h.Exec(line[0], line[1:]...))
}

// isolate checks that the test has network and mount namespaces of its own, and sets them up. It returns the prefix of
// a command that runs in a second one, behind the link far0.
func isolate(t *testing.T, d *testbed.Desk) []string {
	if links, _ := net.Interfaces(); slices.ContainsFunc(links, func(l net.Interface) bool { return l.Flags&net.FlagUp != 0 }) {
		t.Fatal("run it by `make soak-queue-faults`, which gives it a network of its own")
	}
	d.Tool("mkdir", "-p", "/tmp/.X11-unix")
	d.Tool("mount", "-t", "tmpfs", "none", "/tmp/.X11-unix") // displays are numbered by network, and would replace others' sockets
	holder := d.Spawn("unshare", "--net", "sh", "-c", "echo up; exec sleep infinity")
	d.Await("the second namespace", func() bool { return holder.Output() != "" })
	far := []string{"nsenter", "--net", "--target", strconv.Itoa(holder.PID)}
	d.Tool("sh", "-ec", fmt.Sprintf(`ip link set lo up; ip link add far0 type veth peer name far1 netns %d
		ip addr add 192.0.2.1/24 dev far0; ip link set far0 up; %[2]s ip addr add 192.0.2.2/24 dev far1; %[2]s ip link set far1 up`,
		holder.PID, strings.Join(far, " ")))
	return far
}

func TestSoakQueueFaults(t *testing.T) {
	rows, office := rowsOr(1000), testbed.Headless(t)
	far := isolate(t, office)
	server := queuetest.New(t, "")
	server.Address = "192.0.2.1:4222"
	server.Start()
	desks := []*testbed.Desk{testbed.X11(t), testbed.X11(t), testbed.X11(t), testbed.Wine(t)}
	joinQueue(server, append(desks, office)...)
	testbed.Executable(t, "windows") // before any worker starts
	var hands []*hand
	for n, d := range desks {
		d.Start([]string{"customers", "customers", "customers", "crm"}[n])
		hands = append(hands, &hand{Desk: d})
	}
	hands[0].prefix = far
	queueJSON[batch.Added](office, "add", addCustomer(), "--rows", writeNames(office, "", rows))

	random, q, began := rand.New(rand.NewPCG(1, 1)), server.Connect(t, 0), time.Now()
	faults := slices.Repeat([]string{"kill"}, 24)
	faults[2], faults[4], faults[9], faults[17] = "freeze", "partition", "server", "server"
	var status *batch.Shared
	watch := lostRows{since: map[int]time.Time{}}
	for next, polled := 0, began; status == nil || status.Left() > 0 || slices.ContainsFunc(hands, func(h *hand) bool { return h.free != nil }); {
		time.Sleep(time.Duration(50+random.IntN(200)) * time.Millisecond)
		saved := 0
		for _, h := range hands {
			h.tend(t)
			saved += strings.Count(workspaceFile(h.Desk, "records.jsonl"), "\n")
		}
		if next < len(faults) && saved > (next+1)*rows/(len(faults)+4) {
			inflict(faults[next], hands, office, server, random)
			t.Logf("%v, %d saved: %s", time.Since(began).Round(time.Second), saved, faults[next])
			next++
		}
		if time.Since(polled) > 2*time.Second {
			if now, err := batch.StatusOf(t.Context(), q, ""); err == nil {
				status, polled = now, time.Now()
				watch.look(t.Context(), q, now.Batch)
			}
		}
		if status != nil && status.Left() == 0 && next < len(faults) {
			t.Fatalf("the rows ran out after %d faults: %v", next, status.Counts)
		}
	}
	time.Sleep(10 * time.Second) // for a thawed worker to do its worst
	judgeShared(t, office, desks, rows)
	t.Logf("in %v, load %s; a silent worker's row was in doubt after at most %v", time.Since(began).Round(time.Second), loadAverage(), watch.longest.Round(time.Second))
	if watch.longest > time.Minute {
		t.Error("that is over a minute")
	}
}

// lostRows times how long after its worker's last word a row is shown as in doubt.
type lostRows struct {
	since   map[int]time.Time
	longest time.Duration
}

func (l *lostRows) look(ctx context.Context, q *queue.Queue, id string) {
	states, _ := q.States(ctx, id) // the server may be starting
	for line, s := range states {
		if since, seen := l.since[line]; seen && s.Mark == queue.InDoubt {
			l.longest = max(l.longest, s.Time.Sub(since))
		}
		delete(l.since, line)
		if s.Mark == queue.Sending {
			l.since[line] = s.Time
		}
	}
}

func inflict(fault string, hands []*hand, office *testbed.Desk, server *queuetest.Server, random *rand.Rand) {
	switch h := hands[0]; fault {
	case "freeze":
		h = hands[1]
		h.worker.Freeze()
		h.held, h.free = time.Now().Add(*queueFreeze), h.worker.Thaw
	case "partition":
		office.Tool("ip", "link", "set", "far0", "down")
		h.held, h.free = time.Now().Add(time.Minute), func() { office.Tool("ip", "link", "set", "far0", "up") }
	case "server":
		server.Kill()
		time.Sleep(3 * time.Second)
		server.Start()
	default:
		for h = hands[random.IntN(len(hands))]; h.free != nil; {
			h = hands[random.IntN(len(hands))]
		}
		_ = syscall.Kill(-h.worker.PID, syscall.SIGKILL)
		h.worker.Wait()
	}
}

// judgeShared compares the results with the programs' own files.
func judgeShared(t *testing.T, office *testbed.Desk, desks []*testbed.Desk, rows int) {
	status, saves := queueJSON[batch.Shared](office, "status", "--results", "out.csv"), savesOn(desks...)
	results, err := csv.NewReader(strings.NewReader(workspaceFile(office, "out.csv"))).ReadAll()
	if err != nil || len(results) != rows+1 {
		t.Fatal(err, len(results))
	}
	doubtsSaved := 0
	for _, r := range results[1:] {
		count := saves[r[2]]
		delete(saves, r[2])
		if r[1] == "in_doubt" && count <= 1 {
			doubtsSaved += count
		} else if r[1] != "done" || count != 1 {
			t.Errorf("%q was saved %d times", r, count)
		}
	}
	if len(saves) > 0 {
		t.Errorf("the programs have names of no row: %v", saves)
	}
	var shares []int
	for _, d := range desks {
		shares = append(shares, len(customersOf(d)))
	}
	t.Logf("%v; of those in doubt the programs have %d; by desktop %v", status.Counts, doubtsSaved, shares)
}

// workOff has workers empty the queue, and returns how long that took.
func workOff(t *testing.T, desks ...*testbed.Desk) time.Duration {
	var workers []*testbed.Program
	began := time.Now()
	for _, d := range desks {
		workers = append(workers, d.Supervise(d.Command("queue", "work", "--yes", "--until-empty")))
	}
	for _, w := range workers {
		for !w.Exited() {
			time.Sleep(20 * time.Millisecond)
		}
		if out := w.Output(); !strings.Contains(out, "no row is left to take") {
			t.Errorf("a worker ended with: %s", out[max(0, len(out)-600):])
		}
	}
	return time.Since(began)
}

func TestSoakQueueRate(t *testing.T) {
	each := rowsOr(60)
	desks := []*testbed.Desk{testbed.X11(t), testbed.X11(t), testbed.X11(t), testbed.X11(t)}
	joinQueue(queuetest.Start(t), desks...)
	for _, d := range desks {
		d.Start("customers", "1000")
	}
	var rates []float64
	for _, count := range []int{1, 4} {
		queueJSON[batch.Added](desks[0], "add", addCustomer(), "--rows", writeNames(desks[0], strings.Repeat("Q", count), count*each), "--restart")
		rates = append(rates, float64(count*each)/workOff(t, desks[:count]...).Minutes())
		t.Logf("%d desktops: %.1f rows a minute, load %s", count, rates[len(rates)-1], loadAverage())
	}
	t.Logf("%.2f times the rate of one", rates[1]/rates[0])
	if saves := savesOn(desks...); len(saves) != 5*each || rates[1] < 3.6*rates[0] {
		t.Errorf("%d of %d rows were saved, or the rate is under 3.6 times", len(saves), 5*each)
	}
}

func TestSoakQueueScale(t *testing.T) {
	const workers, sample = 50, 500
	rows := rowsOr(100_000)
	var mu sync.Mutex
	posts := map[string]int{}
	var first, last time.Time
	program := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		posts[string(body)]++
		if last = time.Now(); first.IsZero() {
			first = last
		}
	}))
	defer program.Close()
	perRow := func(count int) time.Duration {
		mu.Lock()
		defer mu.Unlock()
		took := last.Sub(first) / time.Duration(count-1)
		for body, times := range posts {
			if times != 1 {
				t.Errorf("%s came %d times", body, times)
			}
		}
		if len(posts) != count {
			t.Errorf("%d of %d rows came", len(posts), count)
		}
		posts, first = map[string]int{}, time.Time{}
		return took
	}
	server := queuetest.Start(t)
	var desks []*testbed.Desk
	for range workers {
		d := testbed.Headless(t)
		joinQueue(server, d)
		d.Configure(server.Config() + fmt.Sprintf("safety: {http_allow: [%q]}", program.URL))
		desks = append(desks, d)
	}
	d := desks[0]
	d.Write("post.yaml", fmt.Sprintf("format: 1\nparams: [name]\nkey: name\nsteps: [{action: http_post, url: %q, json: {name: '{{name}}'}}]", program.URL))
	if out := d.Run("routine", "run", "post.yaml", "--yes", "--rows", writeNames(d, "local", sample)); out.Status != 0 {
		t.Fatal(out)
	}
	local := perRow(sample)
	queueJSON[batch.Added](d, "add", "post.yaml", "--rows", writeNames(d, "shared", sample))
	workOff(t, d)
	shared := perRow(sample)
	t.Logf("a row takes %v alone and %v through the queue, load %s", local, shared, loadAverage())
	if shared-local > 20*time.Millisecond {
		t.Error("the queue adds over 20 ms")
	}
	began, cmd := time.Now(), d.Command("queue", "add", "post.yaml", "--rows", writeNames(d, "all", rows))
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	t.Logf("%d rows are added in %v", rows, time.Since(began).Round(time.Second))
	took := workOff(t, desks...)
	began = time.Now()
	status := queueJSON[batch.Shared](d, "status")
	t.Logf("%d workers: %v in %v, a row each %v, load %s; the status takes %v",
		workers, status.Counts, took.Round(time.Second), perRow(rows), loadAverage(), time.Since(began).Round(time.Millisecond))
	if status.Counts["done"] != rows {
		t.Error("not every row is done")
	}
}
