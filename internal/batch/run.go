package batch

import (
	"context"
	"fmt"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/journal"
	"deskbot/internal/routine"
)

// maxMisses is how many records in a row may be rejected or fail before the run stops.
const maxMisses = 5

// Progress is how far a run has got, in rows.
type Progress struct {
	Total    int
	Done     int // also by earlier runs
	Rejected int
	Failed   int
	Left     int // for this run
	// Remaining is the time that those will take, at the pace so far.
	Remaining time.Duration
}

// due lists the records that this run enters. No new one after one that is in doubt or edited is among them.
func (b *batch) due() (due []span) {
	halted := false
	for s := range b.records {
		switch status := b.rows[s.first].status; {
		case b.decision(s.first) == Redo, status == pending && !halted:
			due = append(due, s)
		case status == inDoubt, status == edited:
			halted = true
		}
	}
	return due
}

// runRows goes through the records that are due. Its outcome is that of the one that stopped it, or else of the last.
func (b *batch) runRows(ctx context.Context) (outcome routine.Outcome) {
	outcome.Status = journal.Done
	due, misses := b.limited(b.due()), 0
	meter := b.newMeter(due)
	for n, s := range due {
		var goOn bool
		b.watch(s, true)
		outcome, goOn = b.runAndRecover(ctx, s, n == len(due)-1)
		b.watch(s, false)
		meter.add(b.rows[s.first].status, s)
		switch {
		case outcome.Status == journal.Done || outcome.Status == journal.Planned:
			misses = 0
		case outcome.Status == journal.Rejected && n > 0 && due[n-1].end != s.first:
			misses = 1 // a later run meets only the rows that were rejected before
		default:
			misses++
		}
		if goOn && misses == maxMisses && n < len(due)-1 {
			goOn = false
			outcome.Summary += fmt.Sprintf("\n%d rows in a row were rejected or failed, so the run has stopped; "+
				"correct them or the routine, and run again", maxMisses)
		}
		if !goOn {
			outcome.Summary = fmt.Sprintf("line %d of %s: %s", b.table.Rows[s.first].Line, b.Path, outcome.Summary)
			return outcome
		}
		if misses > 0 {
			b.job.Notice("line %d: %s: %s", b.table.Rows[s.first].Line, b.rows[s.first].status, b.detail(s.first))
			outcome = routine.Outcome{End: journal.End{Status: journal.Done}, Sent: outcome.Sent}
		}
		outcome.Summary = ""
		if b.Progress != nil {
			b.Progress(meter.Progress)
		}
	}
	return b.withUndecided(outcome)
}

// runAndRecover does one record, and reports whether the next may follow. A record of which nothing was stored gets a
// second turn if the program had gone, or if something was in its way that recover has cleared.
func (b *batch) runAndRecover(ctx context.Context, s span, last bool) (outcome routine.Outcome, goOn bool) {
	for turn := 1; ; turn++ {
		outcome = b.runRecord(ctx, s, last)
		if outcome.Status == journal.Done || outcome.Status == journal.Planned {
			return outcome, true
		}
		recovery := b.session.Recover(ctx, outcome)
		if recovery.Again && turn == 1 {
			continue
		}
		if recovery.Halt != nil {
			outcome.Halt, outcome.Status = recovery.Halt, journal.EndOf(recovery.Halt.Result).Status
			outcome.Summary += "\nrecover " + recovery.Halt.String()
		}
		if encounter := outcome.Halt.Encounter(); encounter != nil {
			b.encounter = encounter
		}
		return outcome, recovery.Ready
	}
}

// withUndecided fails a run that has left a row to decide.
func (b *batch) withUndecided(outcome routine.Outcome) routine.Outcome {
	if i := slices.IndexFunc(b.rows, func(r row) bool { return r.status.undecided() }); i >= 0 {
		outcome.Status, outcome.Verified = journal.Failed, false
		bound, _ := b.bind(b.record(i)) // it may be a row that cannot be entered
		outcome.Summary = fmt.Sprintf("%s is in doubt: %s", action.Encode(b.open(bound.Values)), b.detail(i))
		outcome.Summary = fmt.Sprintf("line %d of %s: %s", b.table.Rows[i].Line, b.Path, outcome.Summary)
	}
	return outcome
}

// meter keeps a run's progress.
type meter struct {
	Progress
	began time.Time
	taken int
}

func (b *batch) newMeter(due []span) *meter {
	m := &meter{Progress: Progress{Total: len(b.rows)}, began: time.Now()}
	for _, r := range b.rows {
		if r.status == done {
			m.Done++
		}
	}
	for _, s := range due {
		m.Left += s.end - s.first
	}
	return m
}

func (m *meter) add(ended status, s span) {
	count := s.end - s.first
	switch ended {
	case done:
		m.Done += count
	case rejected:
		m.Rejected += count
	default:
		m.Failed += count
	}
	m.taken, m.Left = m.taken+count, m.Left-count
	m.Remaining = time.Since(m.began) / time.Duration(m.taken) * time.Duration(m.Left)
}
