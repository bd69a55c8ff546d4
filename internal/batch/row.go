package batch

import (
	"context"
	"errors"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/journal"
	"deskbot/internal/lang"
	"deskbot/internal/ledger"
	"deskbot/internal/routine"
)

// status is how a row stands, as the results file says it.
type status string

const (
	pending   status = "pending"
	done      status = "done"
	skipped   status = "skipped"
	hidden    status = "hidden"   // left for this run by --hidden skip
	failed    status = "failed"   // before anything was stored, so the next run simply does it
	rejected  status = "rejected" // by the program; likewise
	inDoubt   status = "in_doubt"
	edited    status = "edited"
	duplicate status = "duplicate"
)

func (s status) undecided() bool { return s == inDoubt || s == edited || s == duplicate }

// row is how a row of the table stands in this run.
type row struct {
	status  status
	decided bool // this run has entered or skipped it
	halt    *routine.Halt
	output  routine.Values
}

// open returns those of a row's values that may be stored and shown.
func (b *batch) open(values routine.Values) routine.Values {
	open := routine.Values{}
	for name, value := range values {
		if !b.session.Secret(name) {
			open[name] = b.redact(value)
		}
	}
	return open
}

// note stores how a record stands.
func (b *batch) note(s span, state ledger.State, now status, kept, output routine.Values) error {
	b.noteSecrets()
	for i := range s.rows {
		if kept != nil && i > s.first {
			kept = b.open(b.given(i))
		}
		b.ledger.Note(i, state, kept, output)
	}
	if err := b.ledger.Flush(); err != nil {
		return err
	}
	for i := range s.rows {
		b.rows[i].status, b.rows[i].output, b.rows[i].halt = now, output, nil
	}
	b.results.update(s)
	return nil
}

// runRecord does one record. The ledger is written before its first input and after its last required step.
func (b *batch) runRecord(ctx context.Context, s span, last bool) routine.Outcome {
	pass, err := b.bind(s)
	if err == nil {
		err = b.beginPart()
	}
	if err != nil {
		return routine.NotStarted(err)
	}
	before, begun := b.rows[s.first].status, false
	pass.Last = last
	pass.BeforeWrite = func(output routine.Values) error {
		begun = true
		return b.note(s, ledger.Begun, inDoubt, nil, output) // which of its values are passwords is not known yet
	}
	pass.Commit = func(output routine.Values, confirmed bool) error {
		if begun && !confirmed && !b.dryRun {
			return action.Errorf(action.ExpectationFailed, "the row's last step was sent but could not be confirmed; give it an expect")
		}
		return b.note(s, ledger.Finished, done, b.open(pass.Values), output)
	}
	outcome := b.session.Run(ctx, pass)
	b.settle(s, before, begun, outcome)
	return outcome
}

// settle gives a record its status after a pass. One that stored nothing is taken out of doubt before anything else
// is sent.
func (b *batch) settle(s span, before status, begun bool, outcome routine.Outcome) {
	b.noteSecrets()
	b.eventful = b.rows[s.first].status != done
	for i := range s.rows {
		r := &b.rows[i]
		r.output, r.halt = outcome.Output, outcome.Halt
		switch {
		case r.status == done:
			r.decided, r.halt = true, nil
			if len(r.output) == 0 {
				r.output = nil
			}
		case !outcome.Repeatable:
			r.status = inDoubt
		case outcome.Status == journal.Rejected:
			r.status = rejected
			if begun {
				b.ledger.Reject(i)
			}
		default:
			r.status = before
			if before == pending {
				r.status = failed
			}
			if begun {
				b.ledger.Undo(i)
			}
		}
	}
	if b.eventful && outcome.Repeatable && b.ledger.Flush() == nil { // the next write reports a failure
		b.results.update(s)
		b.results.rewrite() // with its detail
	}
}

// beginPart bounds the journal, which may drop the record before this one if it is done.
func (b *batch) beginPart() error {
	removed, err := b.job.BeginPart(!b.eventful)
	if removed && !b.trimmed {
		b.trimmed = true
		b.job.Notice("the log has reached its share of logs.max_mb, so it now keeps only the last row; the results file has every row")
	}
	return err
}

func (b *batch) noteSecrets() {
	for _, param := range b.routine.Params {
		if b.session.Secret(param.Name) {
			b.ledger.NoteSecret(param.Name)
		}
	}
}

// output returns what a row has read, in this run or an earlier one.
func (b *batch) output(i int) routine.Values {
	if r := b.rows[i]; r.output != nil || r.status == edited {
		return r.output
	}
	return b.ledger.Verdict(i).Output
}

// detail says why a row stands as it does.
func (b *batch) detail(i int) lang.Text {
	r := b.rows[i]
	if r.status == rejected {
		return lang.Textf("%s", r.halt.Result.Detail)
	}
	if r.halt != nil && r.halt.Routine != "" {
		return lang.Textf("%s, step %d: %s: %s", r.halt.Routine, r.halt.Step, r.halt.Result.Error, errors.New(r.halt.Result.Detail))
	}
	if r.halt != nil {
		return lang.Textf("step %d: %s: %s", r.halt.Step, r.halt.Result.Error, errors.New(r.halt.Result.Detail))
	}
	v := b.ledger.Verdict(i)
	if r.status == edited && (v.Standing == ledger.New || v.Standing == ledger.Done) {
		return lang.Textf("its record was entered earlier with other lines")
	}
	if r.decided || r.status == hidden || v.Standing == ledger.New {
		return lang.Text{}
	}
	earlier := origin{file: v.File, elsewhere: v.Elsewhere}.describe(v.Time.Format(time.DateTime))
	switch {
	case v.Standing == ledger.InDoubt:
		return lang.Textf("run %s began it, and did not see it finish", v.Run)
	case v.Standing == ledger.LeftAlone:
		return lang.Textf("skipped in run %s", v.Run)
	case v.Standing == ledger.Done:
		return lang.Textf("it was entered %v", earlier)
	case v.Standing == ledger.Duplicate:
		return lang.Textf("the same row, on line %d, was entered or begun %v", v.Line, earlier)
	case v.Was != "" && !b.session.Secret(v.Changed):
		return lang.Textf("it may be line %d, edited since it was entered or begun %v: %s was %q", v.Line, earlier, v.Changed, v.Was)
	}
	return lang.Textf("it may be line %d, edited since it was entered or begun %v: %q differs", v.Line, earlier, v.Changed)
}
