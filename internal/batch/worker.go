package batch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
	"deskbot/internal/poll"
	"deskbot/internal/queue"
	"deskbot/internal/routine"
	"deskbot/internal/rows"
	"deskbot/internal/sheet"
)

const (
	idlePause = time.Second
	// askAgain is when a batch that this desktop could not run is tried again, since it may have been approved meanwhile.
	askAgain = 5 * time.Minute
)

// Worker takes the rows of shared batches on this desktop.
type Worker struct {
	Queue  *queue.Queue
	Runner *routine.Runner
	Engine *engine.Engine
	// Job describes the jobs, of which there is one for each batch. Its AutoApprove counts only for a routine of
	// which this machine has the same content: a name says nothing of what came under it.
	Job        engine.Options
	UntilEmpty bool

	OnRow     func(TakenRow)                 // may be nil
	OnTrouble func(queue.Batch, journal.End) // told of a batch that this desktop cannot run, or of which rows did not go in; may be nil

	self    *queue.Worker
	shifts  map[string]*shift
	refused map[string]refusal
	holding atomic.Pointer[queue.Claim]
	worked  Worked
}

// TakenRow is a record that a worker has dealt with.
type TakenRow struct {
	Batch  string `json:"batch"`
	Line   int    `json:"line"`
	Status string `json:"status"`
	Detail string `json:"detail,omitempty"`
}

// Worked is how a worker ended.
type Worked struct {
	routine.Outcome
	Counts map[string]int `json:"counts"` // of the rows that it took, by status
	At     *queue.Batch   `json:"-"`      // the batch that it was working on, if that is what ended it
}

type refusal struct {
	end  journal.End
	when time.Time
}

// shift is a worker's part in one batch.
type shift struct {
	*batch
	job    *engine.Job
	head   queue.Batch
	feed   *queue.Feed
	misses int   // in a row
	missed []int // the lines of all
}

// Run takes rows until ctx ends, or until a row leaves the screen in an unknown state.
func (w *Worker) Run(ctx context.Context) Worked {
	w.self, w.shifts, w.refused = w.Queue.Enlist(w.Runner.Home), map[string]*shift{}, map[string]refusal{}
	defer w.self.Leave()
	w.worked = Worked{Counts: map[string]int{}}
	for w.worked.Status == "" {
		if err := w.round(ctx); err != nil {
			w.worked.Outcome = routine.NotStarted(err)
		}
	}
	if ctx.Err() != nil && w.worked.Halt == nil {
		w.worked.End = journal.End{Status: journal.Stopped, Summary: "stopped by the caller"}
	}
	for id := range w.shifts {
		w.worked.End = w.leave(id, w.worked.End)
	}
	return w.worked
}

// round gives each unfinished batch a turn.
func (w *Worker) round(ctx context.Context) error {
	batches, err := w.Queue.Unfinished(ctx)
	if err != nil {
		return err
	}
	for id := range w.shifts {
		if !slices.ContainsFunc(batches, func(b queue.Batch) bool { return b.ID == id }) {
			w.finish(w.shifts[id])
		}
	}
	for _, head := range batches {
		if s := w.shiftFor(ctx, head); s != nil {
			if err := w.drain(ctx, s); err != nil || w.worked.Status != "" {
				w.worked.At = &head
				return err
			}
		}
	}
	if len(w.shifts) > 0 {
		return ctx.Err()
	}
	w.self.Tell(func(p *queue.Presence) { p.Batch, p.Line = "", 0 })
	if !w.UntilEmpty {
		return poll.Sleep(ctx, idlePause)
	}
	w.worked.End = journal.End{Status: journal.Done, Summary: "no row is left to take"}
	if w.worked.Counts[string(rejected)]+w.worked.Counts[string(failed)] > 0 {
		w.worked.End = journal.End{Status: journal.Failed, Summary: "no row is left to take, but some did not go in; `deskbot queue status` says more"}
	}
	if len(batches) > 0 {
		w.worked.End = w.refused[batches[0].ID].end
	}
	return nil
}

// finish leaves a batch that has no row left.
func (w *Worker) finish(s *shift) {
	if s.missed == nil {
		w.leave(s.head.ID, journal.End{Status: journal.Done, Summary: "no row is left to take"})
		return
	}
	slices.Sort(s.missed)
	end := w.leave(s.head.ID, journal.End{Status: journal.Failed, Summary: fmt.Sprintf(
		"Some rows did not go in, and the results say why. Correct them and run again. Their lines: %s", Ranges(s.missed))})
	if w.OnTrouble != nil {
		w.OnTrouble(s.head, end)
	}
}

func (w *Worker) leave(id string, end journal.End) journal.End {
	s := w.shifts[id]
	delete(w.shifts, id)
	s.feed.Close()
	return s.job.End(end)
}

// shiftFor returns nil for a batch that this desktop cannot run.
func (w *Worker) shiftFor(ctx context.Context, head queue.Batch) *shift {
	earlier, was := w.refused[head.ID]
	if w.shifts[head.ID] != nil || was && time.Since(earlier.when) < askAgain {
		return w.shifts[head.ID]
	}
	s := &shift{batch: &batch{redact: w.Runner.Redact}, head: head}
	err := w.join(ctx, s)
	if err == nil {
		w.shifts[head.ID] = s
		return s
	}
	end := routine.NotStarted(err).End
	if s.job != nil {
		end = s.job.End(end)
	}
	w.refused[head.ID] = refusal{end, time.Now()}
	w.self.Tell(func(p *queue.Presence) { p.Waiting = end.Summary })
	if !was && w.OnTrouble != nil && ctx.Err() == nil {
		w.OnTrouble(head, end)
	}
	return nil
}

func (w *Worker) join(ctx context.Context, s *shift) (err error) {
	var part sharedRoutine
	if err := w.self.Routine(ctx, s.head.ID, &part); err != nil {
		return err
	}
	opts := w.Job
	opts.Task, opts.BeforeWrite = s.head.Routine, w.checkClaim
	s.routine = w.ownCopy(s.head, part)
	if s.routine == nil {
		opts.AutoApprove = nil
		if s.routine, err = part.Bundle.Unpack(filepath.Join(w.Runner.Home, "shared")); err != nil {
			return err
		}
	}
	if s.job, err = w.Engine.Start(opts); err != nil {
		return err
	}
	s.batch.job = s.job
	if s.session, err = w.Runner.Open(ctx, s.job, s.routine); err != nil {
		return err
	}
	if err := errors.Join(s.session.CheckCommit(), s.session.Approve(ctx)); err != nil {
		return err
	}
	s.Set, s.lineColumns, s.extraColumns, s.results = part.Set, s.routine.LineColumns(), s.groupColumns(), &resultsFile{batch: s.batch}
	for at, name := range part.Fills {
		s.fills = append(s.fills, fill{s.routine.Param(name), at})
	}
	s.feed, err = w.self.Join(ctx, s.head.ID)
	return err
}

// ownCopy returns the routine of this machine that has exactly the batch's content, so that its approval counts.
func (w *Worker) ownCopy(head queue.Batch, part sharedRoutine) *routine.Routine {
	saved, _ := w.Runner.Library.Named(head.Routine)
	candidates := []*routine.Routine{saved}
	if host, _ := os.Hostname(); host == head.By {
		added, _ := routine.Load(part.Path)
		candidates = []*routine.Routine{added, saved}
	}
	for _, r := range candidates {
		if r == nil {
			continue
		}
		if bundle, err := r.Pack(w.Runner.Library); err == nil && bundle.Digest() == part.Bundle.Digest() {
			return r
		}
	}
	return nil
}

// checkClaim keeps a worker that has been frozen or cut off from going on with a row that is no longer its own.
func (w *Worker) checkClaim(ctx context.Context) error {
	if claim := w.holding.Load(); claim != nil {
		return claim.Check(ctx)
	}
	return nil
}

// drain takes a batch's rows until none is free, and then lets go of the desktop.
func (w *Worker) drain(ctx context.Context, s *shift) error {
	defer s.job.ReleaseDesktop()
	ctx, cancel := s.job.Context(ctx)
	defer cancel()
	for w.worked.Status == "" {
		claim, err := s.feed.Next(ctx)
		if errors.Is(err, queue.ErrNoRow) {
			return s.job.Err()
		}
		if err != nil {
			return errors.Join(s.job.Err(), err)
		}
		if err := TakeDesktop(ctx, s.job, s.session); err != nil {
			claim.Release()
			if code := action.CodeOf(err); code != action.Busy && code != action.NoDesktop || w.UntilEmpty && code != action.Busy {
				return err
			}
			w.self.Tell(func(p *queue.Presence) { p.Waiting = err.Error() })
			return poll.Sleep(ctx, idlePause)
		}
		if err := w.take(ctx, s, claim); err != nil {
			return err
		}
	}
	return nil
}

// TakeDesktop takes the lease for a routine that needs the screen. It is BUSY while another job has the desktop, and
// NO_DESKTOP while it is locked.
func TakeDesktop(ctx context.Context, job *engine.Job, session *routine.Session) error {
	if !session.UsesDesktop() {
		return nil
	}
	if err := job.Engine().DesktopReady(ctx); err != nil {
		return err
	}
	return job.Acquire(ctx)
}

// take enters one record, in the way that a run on one desktop does.
func (w *Worker) take(ctx context.Context, s *shift, claim *queue.Claim) error {
	defer claim.Release()
	w.holding.Store(claim)
	defer w.holding.Store(nil)
	w.self.Tell(func(p *queue.Presence) { p.Batch, p.Line, p.Waiting = s.head.ID, claim.Line, "" })
	held := &claimedRow{batch: s.batch, ctx: ctx, claim: claim}
	s.ledger, s.table, s.rows = held, &rows.Table{}, nil
	for _, values := range claim.Values {
		s.table.Rows, s.rows = append(s.table.Rows, sheet.Row{Line: claim.Line, Cells: values}), append(s.rows, row{status: pending})
	}
	outcome, goOn := s.runAndRecover(ctx, span{0, len(s.rows)}, false)
	if err := held.conclude(outcome, goOn); err != nil || held.taken {
		return err
	}
	status, count := s.rows[0].status, len(s.rows)
	if status == failed && outcome.Status != journal.Failed {
		status = pending // it was stopped or refused, and is back in the queue
	}
	w.worked.Counts[string(status)] += count
	if w.OnRow != nil {
		w.OnRow(TakenRow{s.head.ID, claim.Line, string(status), s.detail(0).String()})
	}
	s.misses++
	if status == done {
		s.misses = 0
		w.self.Tell(func(p *queue.Presence) { p.Done += count })
	} else {
		s.missed = append(s.missed, claim.Line)
	}
	if goOn && s.misses == maxMisses {
		goOn = false
		outcome.Summary += fmt.Sprintf("\n%d rows in a row were rejected or failed, so the run has stopped; "+
			"correct them or the routine, and run again", maxMisses)
	}
	if !goOn {
		w.stopAt(s, claim.Line, outcome)
	}
	return nil
}

func (w *Worker) stopAt(s *shift, line int, outcome routine.Outcome) {
	outcome.Summary = fmt.Sprintf("line %d of %s: %s", line, s.head.File, outcome.Summary)
	if s.rows[0].status == inDoubt {
		outcome.Summary += fmt.Sprintf("\nLook in the program for this row, then run `deskbot queue decide %s --row %d` "+
			"with --in-doubt redo to enter it, or --in-doubt skip to leave it.", s.head.ID, line)
	}
	if outcome.Status == journal.Rejected {
		outcome.Status = journal.Failed
	}
	w.worked.Outcome = outcome
	w.worked.End = w.leave(s.head.ID, outcome.End)
}
