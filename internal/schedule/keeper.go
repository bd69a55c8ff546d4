// Package schedule runs routines unattended: at the times of a cron expression, and for the files that are put in a
// folder. One runs at a time, and none twice.
package schedule

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/diag"
	"deskbot/internal/journal"
	"deskbot/internal/poll"
)

const tick = time.Second

// Job is one run of a schedule.
type Job struct {
	config.Schedule // with Rows set to the file that has arrived
	// Locked is called from time to time while the desktop is locked or missing. An error gives the run up.
	Locked func(why error) error
	// Begin is called once the job has the desktop, before its first step. An error gives the run up.
	Begin func() error
}

// Keeper keeps the schedules of one state folder.
type Keeper struct {
	Home      string
	Schedules func() []config.Schedule // as they are configured now
	Run       func(context.Context, Job) journal.End
	Tell      func(config.Schedule, Report) // of every report
	Warn      func(error)

	now      func() time.Time // the wall clock; tests set it
	noEvents bool             // folders are only read from time to time, as on a share that sends no events
	mu       sync.Mutex
	state    state
	folders  map[string]*folder
}

// Keep runs until ctx ends. While another process keeps the same state folder's schedules, it waits for that to end.
func (k *Keeper) Keep(ctx context.Context) (err error) {
	lock := flock.New(statePath(k.Home) + ".lock")
	defer lock.Close()
	for locked := false; !locked; {
		if len(k.Schedules()) > 0 {
			if locked, err = lock.TryLock(); err != nil {
				return err
			}
		}
		if !locked && poll.Sleep(ctx, tick) != nil {
			return nil //nolint:nilerr // it was told to end
		}
	}
	if k.state, err = readState(k.Home); err != nil {
		return err
	}
	if k.now == nil {
		k.now = time.Now
	}
	k.folders = map[string]*folder{}
	k.reportInterrupted()
	all, ctx := errgroup.WithContext(ctx)
	for _, loop := range []func(context.Context){k.followClock, k.followFolders, k.work} {
		all.Go(diag.Guarded(func() error { loop(ctx); return nil }))
	}
	return all.Wait()
}

// change edits a schedule's record, and stores all of them.
func (k *Keeper) change(entry config.Schedule, edit func(*record)) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	edit(k.state.of(entry))
	return k.state.write(k.Home)
}

func (k *Keeper) report(entry config.Schedule, r Report) {
	r.Time = k.now()
	k.warn(k.change(entry, func(stored *record) { stored.Last = &r }))
	k.Tell(entry, r)
}

func (k *Keeper) warn(err error) {
	if err != nil {
		k.Warn(err)
	}
}

func (k *Keeper) reportInterrupted() {
	for _, entry := range k.Schedules() {
		began := k.state.of(entry).Running
		if began.IsZero() {
			continue
		}
		k.state.of(entry).Running = time.Time{}
		k.report(entry, Report{Status: Interrupted, Summary: fmt.Sprintf(
			"deskbot ended during the run that began at %s, and what it sent is not sent again; look in the program", stamp(began))})
	}
}

func stamp(t time.Time) string { return t.Local().Format(time.DateTime) }

// followClock notes which runs are due, also while another is at work.
func (k *Keeper) followClock(ctx context.Context) {
	for ok := true; ok; ok = poll.Sleep(ctx, tick) == nil {
		entries := k.Schedules()
		k.mu.Lock()
		maps.DeleteFunc(k.state.Records, func(id string, _ *record) bool { // one that is put back has missed nothing
			return !slices.ContainsFunc(entries, func(entry config.Schedule) bool { return entry.ID() == id })
		})
		k.mu.Unlock()
		for _, entry := range entries {
			if entry.Cron == "" {
				continue
			}
			if missed := k.checkTimes(entry); missed != nil {
				k.report(entry, *missed)
			}
		}
	}
}

// checkTimes marks a schedule as waiting if one of its times has come. It returns a report if some were missed.
func (k *Keeper) checkTimes(entry config.Schedule) *Report {
	times, _ := entry.Times() // the configuration has been checked
	k.mu.Lock()
	defer k.mu.Unlock()
	r := k.state.of(entry)
	d, changed := newCalendar(times, time.Local).advance(&r.cursor, k.now())
	if !changed {
		return nil
	}
	dropped := d.late && entry.Missed == "skip"
	if d.count > 0 && !dropped && r.Waiting.IsZero() {
		r.Waiting = d.last
	}
	k.warn(k.state.write(k.Home))
	switch {
	case dropped:
		return &Report{Status: Missed, Summary: fmt.Sprintf("deskbot was not running at %s, so that run is skipped; runs missed: %d", stamp(d.last), d.count)}
	case d.late || d.count > 1 && d.last.Sub(d.first) > grace:
		return &Report{Status: Missed, Summary: fmt.Sprintf("deskbot was not running at %s, so the routine runs once now; runs that were due: %d", stamp(d.first), d.count)}
	}
	return nil
}

// work runs what is due, the longest waiting first.
func (k *Keeper) work(ctx context.Context) {
	for ctx.Err() == nil {
		switch entry, since, file := k.oldest(); {
		case since.IsZero():
			_ = poll.Sleep(ctx, tick/4) // the loop sees ctx end
		case file != "":
			k.runFile(ctx, entry, file)
		default:
			k.runTimed(ctx, entry)
		}
	}
}

func (k *Keeper) oldest() (next config.Schedule, since time.Time, file string) {
	entries := k.Schedules()
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, entry := range entries {
		waiting, name := k.state.of(entry).Waiting, ""
		if f := k.folders[entry.Watch]; f != nil {
			name, waiting = f.ready()
		}
		if !waiting.IsZero() && (since.IsZero() || waiting.Before(since)) {
			next, since, file = entry, waiting, name
		}
	}
	return next, since, file
}

var errSkipped = action.Errorf(action.NoDesktop, "the desktop was locked, so the run is skipped")

// run does a job, and stores that it has begun before it sends anything. Check may give it up at that moment.
func (k *Keeper) run(ctx context.Context, entry, withRows config.Schedule, check func() error) (end journal.End, begun, skipped bool) {
	var lockedSince time.Time
	told := false
	end = k.Run(ctx, Job{
		Schedule: withRows,
		Locked: func(why error) error {
			if lockedSince.IsZero() {
				lockedSince = time.Now()
			}
			if told || time.Since(lockedSince) < grace {
				return nil
			}
			told, skipped = true, entry.Missed == "skip" && entry.Watch == ""
			if skipped {
				return errSkipped
			}
			k.report(entry, Report{Status: Missed, File: withRows.Rows, Summary: fmt.Sprintf("the run waits until the desktop can be used: %v", why)})
			return nil
		},
		Begin: func() error {
			if err := check(); err != nil {
				return err
			}
			begun = true
			return k.change(entry, func(r *record) { r.Waiting, r.Running = time.Time{}, k.now() })
		},
	})
	k.warn(k.change(entry, func(r *record) {
		r.Running = time.Time{}
		if !begun && ctx.Err() == nil { // otherwise it still waits when deskbot starts again
			r.Waiting = time.Time{}
		}
	}))
	return end, begun, skipped
}

func (k *Keeper) runTimed(ctx context.Context, entry config.Schedule) {
	end, begun, skipped := k.run(ctx, entry, entry, func() error { return nil })
	report := Report{Status: string(end.Status), Summary: end.Summary, Run: end.Run, File: entry.Rows}
	if skipped {
		report.Status = Missed
	}
	if begun || ctx.Err() == nil {
		k.report(entry, report)
	}
}
