package console

import (
	"fmt"
	"hash/fnv"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"deskbot/internal/journal"
	"deskbot/internal/markup"
)

const (
	changePoll  = 120 * time.Millisecond
	longestWait = 20 * time.Second
	// maxWaiting leaves a browser some of its six connections, however many tabs are open.
	maxWaiting = 3
	// presenceTimeout is how long after its last request a page counts as open.
	presenceTimeout = 30 * time.Second
)

// audience knows whether a page of the console is open.
type audience struct {
	mu      sync.Mutex
	seen    time.Time
	waiting int
}

func (a *audience) saw() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.seen = time.Now()
}

func (a *audience) present() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return time.Since(a.seen) < presenceTimeout
}

// count adds to the requests that wait for a change, and returns their number.
func (a *audience) count(more int) int {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.waiting += more
	return a.waiting
}

// awaitChange makes the page a live one, which follows the jobs, the questions and the runs in these folders. For the
// script, which names the version that it has, it first waits for another. It reports whether to show the page.
func (v *visit) awaitChange(runDirs ...string) bool {
	v.version = v.currentVersion(runDirs)
	since := v.r.URL.Query().Get("since")
	if since != v.version {
		return true
	}
	defer v.audience.count(-1)
	if v.audience.count(1) > maxWaiting {
		v.w.WriteHeader(http.StatusTooManyRequests)
		return false
	}
	for tick, deadline := time.Tick(changePoll), time.After(longestWait); v.version == since; {
		select {
		case <-tick:
			v.version = v.currentVersion(runDirs)
			continue
		case <-deadline:
		case <-v.ctx.Done():
		case <-v.r.Context().Done():
		}
		v.w.WriteHeader(http.StatusNoContent)
		return false
	}
	return true
}

// currentVersion looks at the files, so that it also follows the runs of other processes.
func (v *visit) currentVersion(runDirs []string) string {
	var state strings.Builder
	for _, q := range v.questions.list() {
		state.WriteString(q.id)
	}
	for _, job := range v.live.App().Engine.Active() {
		fmt.Fprint(&state, job.ID(), job.Paused())
	}
	fmt.Fprint(&state, v.latest.Load().working(), v.sheets.changes.Load())
	if info, err := os.Stat(v.app.Config.LogsDir()); err == nil {
		fmt.Fprint(&state, info.ModTime())
	}
	for _, dir := range runDirs {
		fmt.Fprint(&state, journal.Progress(dir), journal.Live(dir))
	}
	return digest(state.String())
}

func digest(content string) string {
	hash := fnv.New64a()
	hash.Write([]byte(content))
	return strconv.FormatUint(hash.Sum64(), 36)
}

// region is an element whose keyed children the script keeps current.
func region(selector, id string, children ...markup.HTML) markup.HTML {
	return el(selector, attr("id", id), markup.Flag("data-live", true), markup.Join(children...))
}

// keyed is a child of a region. The script leaves it alone for as long as its content is the same.
func keyed(selector string, content ...markup.HTML) markup.HTML {
	all := markup.Join(content...)
	return el(selector, attr("data-key", digest(all.String())), all)
}
