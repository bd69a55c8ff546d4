package batch

import (
	"context"
	"fmt"

	"deskbot/internal/action"
	"deskbot/internal/routine"
)

// Row is a row of the table on its way through a run.
type Row struct {
	Record  Record  // what this run writes to the ledger
	Earlier *Record // what the ledger had of it, or nil

	cells  []string       // unlike the record's, with any secrets
	values routine.Values // the same
	status status
	detail string
}

// resume sets the row's status from its earlier record.
func (r *Row) resume() {
	if r.Earlier == nil {
		return
	}
	r.Record.ID, r.Record.Output = r.Earlier.ID, r.Earlier.Output
	changed := edits(r.Earlier.Values, r.Record.Values)
	switch {
	case r.Earlier.State == Begun:
		r.status, r.detail = inDoubt, "run "+r.Earlier.Run+" began it, and did not see it finish"
	case changed != nil:
		r.status = edited
		r.detail = fmt.Sprintf("it was edited since run %s: %s was %q", r.Earlier.Run, changed[0], r.Earlier.Values[changed[0]])
	case r.Earlier.State == Skipped:
		r.status, r.detail = skipped, "in run "+r.Earlier.Run
	default:
		r.status, r.detail = done, "in run "+r.Earlier.Run
	}
}

// runRow does one row. The ledger is written before its first input and after its last required step.
func (b *batch) runRow(ctx context.Context, r *Row, last bool) routine.Outcome {
	write := func(state State, output routine.Values) error {
		r.Record.State, r.Record.Output = state, output
		return b.ledger.Write(&r.Record)
	}
	begun, finished := false, false
	outcome := b.session.Run(ctx, routine.Pass{
		Values: r.values, Last: last,
		BeforeWrite: func(output routine.Values) error {
			begun = true
			return write(Begun, output)
		},
		Commit: func(output routine.Values, confirmed bool) error {
			if begun && !confirmed && !b.dryRun {
				return action.Errorf(action.ExpectationFailed, "the row's last step was sent but could not be confirmed; give it an expect")
			}
			err := write(Finished, output)
			finished = err == nil
			return err
		},
	})
	if finished {
		r.status, r.detail, r.Record.Output = done, "", outcome.Output
		return outcome
	}
	r.detail = fmt.Sprintf("step %d: %s: %s", outcome.Halt.Step, outcome.Halt.Result.Error, outcome.Halt.Result.Detail)
	var err error
	switch {
	case outcome.Sent:
		r.status = inDoubt
	case r.status == pending:
		r.status = failed
		if begun {
			err = write(Untouched, outcome.Output)
		}
	case begun: // it stands as it did before this attempt
		err = b.ledger.Write(r.Earlier)
	}
	if err != nil {
		b.job.Notice("%v", err) // the row stays in doubt, which is safe
	}
	return outcome
}
