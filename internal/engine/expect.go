package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/deadline"
	"deskbot/internal/gui"
	"deskbot/internal/poll"
)

const (
	expectLimit = 10 * time.Second
	// meanwhilePause is the time between two calls of a script's Meanwhile.
	meanwhilePause = 300 * time.Millisecond
	// A file counts as finished once it has been left alone for this long; an empty one or one that is kept open, for longer.
	fileQuiet     = 300 * time.Millisecond
	openFileQuiet = 2 * time.Second
)

// expectation is an action.Expect that knows how things stood beforehand.
type expectation struct {
	limit  time.Duration
	checks []func(context.Context) error // each returns nil once its part holds, or else why not

	meanwhile func(context.Context) (bool, error) // see action.Script
}

// takeBaseline takes the baseline of the call's expectation, or returns nil if it has none.
func (a *attempt) takeBaseline(ctx context.Context) (*expectation, error) {
	if a.req.Expect == nil || a.req.Expect.Nothing {
		return nil, nil
	}
	since := gui.SinceLastWrite
	switch {
	case a.step.Intent.Effect == action.Read:
	case a.tool.Desktop && a.step.Ready != nil:
		since = gui.SinceReady
	default:
		since = gui.SinceNow
	}
	return a.expect(ctx, a.req.Common, since)
}

func (j *Job) expect(ctx context.Context, asked action.Common, since gui.Since) (*expectation, error) {
	e := &expectation{limit: asked.Timeout.Or(expectLimit), meanwhile: j.scope.Script.Meanwhile}
	if asked.Expect.OnScreen() {
		watch, err := j.engine.parts.GUI.Watch(ctx, &j.scope, asked, since)
		if err != nil {
			return nil, err
		}
		e.checks = append(e.checks, watch.Check)
	}
	if path := asked.Expect.File; path != "" {
		file := &fileWatch{path: j.scope.Abs(path)}
		j.mu.Lock()
		switch since {
		case gui.SinceReady, gui.SinceNow:
			file.old, _ = os.Stat(file.path)
			file.held = beingWritten(file.path)
		case gui.SinceLastWrite:
			file.after = j.state.wroteAt
		case gui.Standing:
			file.after = j.began
		}
		j.mu.Unlock()
		e.checks = append(e.checks, file.check)
	}
	return e, nil
}

// Check reports whether an expectation holds as things stand, waiting up to limit. A file must have been written during
// the run. It is for a driver's last word, and proves no single action.
func (j *Job) Check(ctx context.Context, expect action.Expect, limit time.Duration) error {
	j.acting.Lock()
	defer j.acting.Unlock()
	ctx, cancel := j.Context(ctx)
	defer cancel()
	e, err := j.expect(ctx, action.Common{Expect: &expect, Timeout: action.Seconds(limit.Seconds())}, gui.Standing)
	if err == nil {
		err = e.await(ctx)
	}
	return withCause(ctx, err)
}

func (e *expectation) await(ctx context.Context) error {
	began := time.Now()
	looked := began
	err := poll.Until(ctx, e.limit, func() error {
		var unmet []error
		for _, check := range e.checks { // all of them, since each notes what has lapsed
			unmet = append(unmet, check(ctx))
		}
		err := errors.Join(unmet...)
		if err == nil || e.meanwhile == nil || poll.Retries(err) && time.Since(looked) < meanwhilePause {
			return err
		}
		defer deadline.Suspend(ctx)()
		cleared, verdict := e.meanwhile(ctx)
		looked = time.Now()
		if cleared {
			err = poll.Retry(err)
		}
		return cmp.Or(verdict, err)
	})
	if action.CodeOf(err) == action.ExpectationFailed && time.Since(began) >= e.limit { // an error box ends the wait early
		return fmt.Errorf("after %v: %w", e.limit, err)
	}
	return err
}

// fileWatch waits for a file that is newly written and finished.
type fileWatch struct {
	path  string
	old   fs.FileInfo // the file as it was, if it must differ from that
	after time.Time   // or the time after which it must have been written
	held  bool        // a program had it open beforehand, as Calc has its document, and will not close it

	seen  fs.FileInfo
	since time.Time
}

// clockSlack allows for file systems whose times lag the clock by a tick.
const clockSlack = 20 * time.Millisecond

func (w *fileWatch) check(context.Context) error {
	now, err := os.Stat(w.path)
	switch {
	case err != nil || now.IsDir():
		return poll.NotYet(action.ExpectationFailed, "there is no file %s", w.path)
	case sameContent(now, w.old) || now.ModTime().Before(w.after.Add(-clockSlack)):
		return poll.NotYet(action.ExpectationFailed, "%s is an older file, and was not written anew", w.path)
	case !sameContent(now, w.seen):
		w.seen, w.since = now, time.Now()
	}
	quiet := fileQuiet
	if now.Size() == 0 || w.held {
		quiet = openFileQuiet
	}
	if time.Since(w.since) < quiet || !w.held && beingWritten(w.path) {
		return poll.NotYet(action.ExpectationFailed, "%s is still being written", w.path)
	}
	return nil
}

func sameContent(a, b fs.FileInfo) bool {
	return b != nil && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}
