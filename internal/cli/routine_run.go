package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"deskbot/internal/action"
	"deskbot/internal/batch"
	"deskbot/internal/compile"
	"deskbot/internal/disk"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
	"deskbot/internal/routine"
)

// rowFlags are those of the commands that work through a file of rows.
type rowFlags struct {
	inDoubt, hidden string
	batch.Options
}

func (f *rowFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Path, "rows", "", "run once for each row of a workbook or CSV `FILE`")
	flags.StringVar(&f.Encoding, "encoding", "", "the `LABEL` of a text file's encoding, such as gbk, big5 or windows-1252 (default this machine's)")
	flags.StringVar(&f.Sheet, "sheet", "", "the workbook's sheet (default the first)")
	flags.StringVar(&f.Key, "key", "", "the `COLUMN` that tells rows apart, so that an edited row is recognised")
	flags.StringVar(&f.inDoubt, "in-doubt", "", "what to do with rows that are in doubt, edited or duplicates: redo or skip")
	flags.IntSliceVar(&f.Lines, "row", nil, "limit --in-doubt to the rows on these `LINES`")
	flags.StringVar(&f.hidden, "hidden", "", "what to do with rows that a filter hides: enter or skip")
	flags.BoolVar(&f.Restart, "restart", false, "forget which rows are done, and begin afresh")
	flags.StringVar(&f.Results, "results", "", "the .csv or .xlsx `FILE` for each row's status (default beside the rows)")
}

// check completes the options from the flags.
func (f *rowFlags) check(cmd *cobra.Command) error {
	for _, name := range []string{"encoding", "sheet", "key", "in-doubt", "row", "hidden", "restart", "results"} {
		if cmd.Flags().Changed(name) && f.Path == "" {
			return usage(fmt.Errorf("--%s goes with --rows", name))
		}
	}
	f.InDoubt, f.Hidden = batch.Decision(f.inDoubt), batch.Decision(f.hidden)
	switch {
	case !slices.Contains([]batch.Decision{"", batch.Redo, batch.Skip}, f.InDoubt):
		return usage(errors.New("--in-doubt is redo or skip"))
	case f.Lines != nil && f.InDoubt == "":
		return usage(errors.New("--row goes with --in-doubt"))
	case !slices.Contains([]batch.Decision{"", batch.Enter, batch.Skip}, f.Hidden):
		return usage(errors.New("--hidden is enter or skip"))
	}
	return nil
}

type routineFlags struct {
	set        []string
	heal, step bool
	rows       rowFlags
}

func (s *session) routineRunCommand() *cobra.Command {
	var f routineFlags
	cmd := &cobra.Command{
		Use:   "run FILE_OR_NAME",
		Short: "Run a routine once, or once for each row of a table",
		Example: `  deskbot routine run add-customer --set name=张三 --set price=12
  deskbot routine run add-customer --rows customers.xlsx --key name`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if err := f.rows.check(cmd); err != nil {
				return err
			}
			if f.step && !s.term.interactive {
				return usage(errors.New("--step asks before each step, so it needs a terminal"))
			}
			if f.rows.Set, err = assignments("set", f.set); err != nil {
				return err
			}
			return s.runRoutine(cmd.Context(), args[0], f)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.set, "set", nil, "give a parameter, as `NAME=VALUE`")
	flags.BoolVar(&f.heal, "heal", false, "let the model repair a step that finds no target, and offer the change")
	flags.BoolVar(&f.step, "step", false, "show each step, and wait for Enter before it is taken")
	f.rows.addTo(cmd)
	return cmd
}

func (s *session) runRoutine(ctx context.Context, fileOrName string, f routineFlags) error {
	a, err := s.open(ctx)
	if err != nil {
		return err
	}
	r, err := a.Routines().Find(fileOrName)
	if err != nil {
		return usage(err)
	}
	job, err := a.Engine.Start(s.routineOptions(r.Name, f.rows.Path != "" && !f.step))
	if err != nil {
		return err
	}
	var outcome batch.Outcome
	runner := a.RoutineRunner(f.heal)
	if f.step {
		runner.Pause = s.stepByStep()
	}
	if f.rows.Path == "" {
		outcome.Outcome = runner.Run(ctx, job, r, f.rows.Set)
		outcome.Encounter = outcome.Halt.Encounter()
	} else {
		f.rows.Progress = s.showRows
		outcome = batch.Run(ctx, runner, job, r, f.rows.Options)
	}
	outcome.End = job.End(outcome.End)
	if outcome.Diff != "" {
		s.offerRepair(ctx, r, outcome)
		outcome.Encounter = nil // it would change the file as it was before
	}
	return s.finishRoutine(ctx, outcome)
}

// finishRoutine prints how a routine or a batch ended, and returns the matching exit status.
func (s *session) finishRoutine(ctx context.Context, outcome batch.Outcome) error {
	if outcome.Fault != nil {
		return usage(errors.New(outcome.Summary))
	}
	if outcome.Halt != nil && outcome.Halt.Scene != "" {
		s.term.line(faint, "The window at that moment:\n%s", outcome.Halt.Scene)
	}
	var proposals []compile.Proposal
	var err error
	if outcome.Encounter != nil {
		if proposals, err = compile.Proposals(outcome.Encounter); err != nil {
			s.term.warn("%v", err)
		}
	}
	if s.json {
		err = cmp.Or(s.printJSON(struct {
			batch.Outcome
			Remember []compile.Proposal `json:"remember,omitempty"`
		}{outcome, proposals}), statusOf(outcome.Status))
	} else {
		err = s.finish(outcome.End)
	}
	if outcome.Encounter != nil {
		s.offerToRemember(ctx, outcome.Encounter, proposals)
	}
	return err
}

// routineOptions narrates less than a task does. A missing target belongs to an optional step or is told by the halt,
// and with rows the progress bar replaces the steps.
func (s *session) routineOptions(name string, overRows bool) engine.Options {
	opts := s.jobOptions("routine", name)
	opts.Listener = func(event journal.Event) {
		unlocated := event.Action != nil && event.Action.Intent == nil && !s.dryRun ||
			event.Result != nil && event.Result.Error == action.TargetNotFound && !event.Result.Sent
		isStep := event.Action != nil || event.Result != nil
		if !unlocated && (!isStep || !overRows || s.dryRun) {
			s.term.narrate(event)
		}
		if s.json && event.End == nil {
			_ = s.printJSON(event) // a closed pipe ends the process by its signal
		}
	}
	return opts
}

func (s *session) showRows(p batch.Progress) {
	remark := s.term.lang.Say("%d done, %d rejected, %d left", p.Done, p.Rejected, p.Left)
	if p.Failed > 0 {
		remark += s.term.lang.Say(", %d failed", p.Failed)
	}
	if p.Left > 0 {
		remark += s.term.lang.Say(", about %v remaining", p.Remaining.Round(time.Second))
	}
	s.term.progress(s.term.lang.Say("rows"), int64(p.Total-p.Left), int64(p.Total), remark)
	if !s.term.redraws && p.Left > 0 {
		s.term.say("rows: %s", remark)
	}
}

// offerRepair changes the file only after the person's own yes: --yes approves actions, not what later runs will do.
func (s *session) offerRepair(ctx context.Context, r *routine.Routine, outcome batch.Outcome) {
	s.term.say("The model repaired the routine for this run. This change would keep the repair:\n%s", outcome.Diff)
	path := r.Path
	if !s.term.confirm(ctx, "Change %s so?", r.Path) {
		path += ".healed"
	}
	switch err := disk.WriteFile(path, outcome.Healed, 0o600); {
	case err != nil:
		s.term.warn("the repair could not be kept: %v", err)
	case path != r.Path:
		s.term.say("The routine is unchanged. To take the repair, put %s in its place.", path)
	}
}
