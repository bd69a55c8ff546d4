package schedule

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	_ "time/tzdata"

	"deskbot/internal/config"
	"deskbot/internal/journal"
	"deskbot/internal/poll"
)

func calendarOf(t *testing.T, expression, zone string) (calendar, *time.Location) {
	times, err := config.Schedule{Cron: expression}.Times()
	place, zoneErr := time.LoadLocation(zone)
	if err != nil || zoneErr != nil {
		t.Fatal(err, zoneErr)
	}
	return newCalendar(times, place), place
}

func TestSummerTimeNeitherDoublesNorDropsARun(t *testing.T) {
	for _, zone := range []string{"Europe/Berlin", "America/New_York", "America/Santiago", "Australia/Lord_Howe", "Asia/Shanghai"} {
		for expression, want := range map[string]int{"30 2 * * *": 365, "30 1 * * *": 365, "0 0 * * *": 365, "30 23 * * *": 365, "0,30 * * * *": 365 * 48} {
			c, place := calendarOf(t, expression, zone)
			at, runs, from := &cursor{}, 0, time.Date(2026, 1, 1, 12, 10, 0, 0, place)
			for now := from; !now.After(from.AddDate(1, 0, 0)); now = now.Add(30 * time.Minute) {
				if d, _ := c.advance(at, now); d.count > 0 {
					runs++
				}
			}
			if runs != want {
				t.Errorf("%s in %s runs %d times a year, want %d", expression, zone, runs, want)
			}
		}
	}
}

func TestAClockThatIsSetRunsNoTimeTwiceAndDropsNone(t *testing.T) {
	c, place := calendarOf(t, "0 8 * * *", "Europe/Berlin")
	for seed := range uint64(50) {
		random, at, ran := rand.New(rand.NewPCG(seed, 0)), &cursor{}, map[time.Time]bool{}
		now := time.Date(2026, 3, 20, 12, 0, 0, 0, place)
		c.advance(at, now)
		for range 500 {
			before := now
			now = now.Add([]time.Duration{time.Hour, time.Hour, 3 * time.Hour, -2 * time.Hour, -30 * time.Hour, 40 * time.Hour}[random.IntN(6)])
			d, _ := c.advance(at, now)
			if ran[d.last] {
				t.Fatalf("seed %d: %v runs twice", seed, d.last)
			}
			if d.count > 0 {
				ran[d.last] = true
			}
			if eight := time.Date(now.Year(), now.Month(), now.Day(), 8, 0, 0, 0, place); before.Before(eight) && !now.Before(eight) && !ran[eight] {
				t.Fatalf("seed %d: %v is dropped", seed, eight)
			}
		}
	}
}

// office has a keeper whose jobs take a minute.
type office struct {
	*testing.T
	home, inbox string
	entries     []config.Schedule

	mu     sync.Mutex
	locked bool
	events []string
}

func inOffice(t *testing.T, test func(o *office)) {
	synctest.Test(t, func(t *testing.T) { test(&office{T: t, home: t.TempDir(), inbox: t.TempDir()}) })
}

func (o *office) note(event string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.events = append(o.events, event)
}

func (o *office) lock(locked bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.locked = locked
}

func (o *office) isLocked() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.locked
}

func (o *office) run(ctx context.Context, job Job) journal.End {
	var err error
	for err == nil && o.isLocked() {
		err = errors.Join(job.Locked(errors.New("locked")), poll.Sleep(ctx, time.Second))
	}
	if err != nil || job.Begin() != nil {
		return journal.End{Status: journal.Failed}
	}
	data, _ := os.ReadFile(job.Rows)
	o.note(job.Routine + string(data))
	if job.Rows != "" {
		_ = os.WriteFile(strings.TrimSuffix(job.Rows, ".csv")+resultsSuffix, []byte("results"), 0o600)
	}
	switch {
	case poll.Sleep(ctx, time.Minute) != nil:
		return journal.End{Status: journal.Stopped}
	case strings.Contains(string(data), "bad"):
		return journal.End{Status: journal.Failed}
	}
	return journal.End{Status: journal.Done}
}

// serve starts a keeper, which the returned function ends.
func (o *office) serve() (stop func()) {
	ctx, cancel := context.WithCancel(o.Context())
	k := &Keeper{
		Home: o.home, Schedules: func() []config.Schedule { return o.entries }, Run: o.run, noEvents: true,
		Tell: func(_ config.Schedule, r Report) { o.note(r.Status) }, Warn: func(err error) { o.Error(err) },
	}
	var running sync.WaitGroup
	running.Go(func() {
		if err := k.Keep(ctx); err != nil {
			o.Error(err)
		}
	})
	return func() { cancel(); running.Wait() }
}

func (o *office) after(d time.Duration, want string) {
	o.Helper()
	time.Sleep(d)
	o.mu.Lock()
	defer o.mu.Unlock()
	if got := strings.Join(o.events, " "); got != want {
		o.Errorf("got %q, want %q", got, want)
	}
	o.events = nil
}

const everyTen = "CRON_TZ=UTC */10 * * * *" // a bubble's clock starts at midnight there

func TestJobsWaitTheirTurnAndTwoServersRunEachOnce(t *testing.T) {
	inOffice(t, func(o *office) {
		o.entries = []config.Schedule{{Routine: "a", Cron: everyTen}, {Routine: "b", Cron: everyTen}}
		defer o.serve()()
		defer o.serve()()
		o.after(13*time.Minute, "a done b done")
	})
}

func TestMissedRunsAreReportedAndFollowTheirRule(t *testing.T) {
	for rule, want := range map[string][3]string{"run": {"missed a done", "missed", "a done"}, "skip": {"missed", "missed", ""}} {
		inOffice(t, func(o *office) {
			o.entries = []config.Schedule{{Routine: "a", Cron: everyTen, Missed: rule}}
			stop := o.serve()
			o.after(time.Minute, "")
			stop()
			time.Sleep(34 * time.Minute)
			defer o.serve()()
			time.Sleep(2 * time.Minute)
			o.mu.Lock()
			if len(o.events) == 3 && o.events[0] == "a" { // the report and the run start together
				o.events[0], o.events[1] = o.events[1], o.events[0]
			}
			o.mu.Unlock()
			o.after(0, want[0])
			o.lock(true)
			o.after(8*time.Minute, want[1])
			o.lock(false)
			o.after(2*time.Minute, want[2])
		})
	}
}

func TestARunThatWasKilledIsReportedAndNotRepeated(t *testing.T) {
	inOffice(t, func(o *office) {
		o.entries = []config.Schedule{{Routine: "a", Cron: everyTen}}
		stop := o.serve()
		o.after(10*time.Minute+30*time.Second, "a")
		atKill, _ := os.ReadFile(statePath(o.home))
		stop()
		_ = os.WriteFile(statePath(o.home), atKill, 0o600)
		defer o.serve()()
		o.after(5*time.Minute, "stopped interrupted")
	})
}

func TestAFileIsTakenOnceItIsWholeAndFiledWithItsResults(t *testing.T) {
	inOffice(t, func(o *office) {
		o.entries = []config.Schedule{{Routine: "r:", Watch: o.inbox}}
		for _, name := range []string{"~$in.xlsx", ".~lock.in.csv#", "in.csv.part", "old.results.csv"} {
			_ = os.WriteFile(filepath.Join(o.inbox, name), []byte("x"), 0o600)
		}
		defer o.serve()()
		file, _ := os.Create(filepath.Join(o.inbox, "in.csv"))
		for n := range 9 {
			fmt.Fprint(file, n)
			o.after(2*time.Second, "")
		}
		if runtime.GOOS != "darwin" {
			o.after(time.Minute, "")
		}
		_ = file.Close()
		o.after(2*time.Minute, "r:012345678 done")
		_ = os.WriteFile(filepath.Join(o.inbox, "in.csv"), []byte("bad"), 0o600)
		o.after(2*time.Minute, "r:bad failed")
		for pattern, want := range map[string]int{"done/*/in.*": 2, "failed/*/in.*": 3, "in*.csv": 0, "~$in.xlsx": 1} {
			if found, _ := filepath.Glob(filepath.Join(o.inbox, pattern)); len(found) != want {
				o.Errorf("%s: %q", pattern, found)
			}
		}
	})
}

func TestAFileThatChangesDuringItsRunStaysForAnother(t *testing.T) {
	inOffice(t, func(o *office) {
		o.entries = []config.Schedule{{Routine: "r:", Watch: o.inbox}}
		_ = os.WriteFile(filepath.Join(o.inbox, "in.csv"), []byte("1"), 0o600)
		defer o.serve()()
		o.after(30*time.Second, "r:1")
		_ = os.WriteFile(filepath.Join(o.inbox, "in.csv"), []byte("12"), 0o600)
		o.after(3*time.Minute, "done r:12 done")
	})
}
