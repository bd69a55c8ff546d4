package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"deskbot/internal/action"
	"deskbot/internal/batch"
	"deskbot/internal/disk"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
	"deskbot/internal/routine"
)

type routineFlags struct {
	set     []string
	inDoubt string
	hidden  string
	heal    bool
	batch   batch.Options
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
			for _, name := range []string{"encoding", "sheet", "key", "in-doubt", "row", "hidden", "restart", "results"} {
				if cmd.Flags().Changed(name) && f.batch.Path == "" {
					return usage(fmt.Errorf("--%s goes with --rows", name))
				}
			}
			f.batch.InDoubt = batch.Decision(f.inDoubt)
			if !slices.Contains([]batch.Decision{"", batch.Redo, batch.Skip}, f.batch.InDoubt) {
				return usage(errors.New("--in-doubt is redo or skip"))
			}
			if f.batch.Lines != nil && f.batch.InDoubt == "" {
				return usage(errors.New("--row goes with --in-doubt"))
			}
			f.batch.Hidden = batch.Decision(f.hidden)
			if !slices.Contains([]batch.Decision{"", batch.Enter, batch.Skip}, f.batch.Hidden) {
				return usage(errors.New("--hidden is enter or skip"))
			}
			if f.batch.Set, err = assignments("set", f.set); err != nil {
				return err
			}
			return s.runRoutine(cmd.Context(), args[0], f)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.set, "set", nil, "give a parameter, as `NAME=VALUE`")
	flags.BoolVar(&f.heal, "heal", false, "let the model repair a step that finds no target, and offer the change")
	flags.StringVar(&f.batch.Path, "rows", "", "run once for each row of a workbook or CSV `FILE`")
	flags.StringVar(&f.batch.Encoding, "encoding", "", "the `LABEL` of a text file's encoding, such as gbk, big5 or windows-1252 (default this machine's)")
	flags.StringVar(&f.batch.Sheet, "sheet", "", "the workbook's sheet (default the first)")
	flags.StringVar(&f.batch.Key, "key", "", "the `COLUMN` that tells rows apart, so that an edited row is recognised")
	flags.StringVar(&f.inDoubt, "in-doubt", "", "what to do with rows that are in doubt, edited or duplicates: redo or skip")
	flags.IntSliceVar(&f.batch.Lines, "row", nil, "limit --in-doubt to the rows on these `LINES`")
	flags.StringVar(&f.hidden, "hidden", "", "what to do with rows that a filter hides: enter or skip")
	flags.BoolVar(&f.batch.Restart, "restart", false, "forget which rows are done, and begin afresh")
	flags.StringVar(&f.batch.Results, "results", "", "the CSV `FILE` for each row's status (default beside the rows)")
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
	job, err := a.Engine.Start(s.routineOptions(r, f.batch.Path != ""))
	if err != nil {
		return err
	}
	var outcome batch.Outcome
	runner := a.RoutineRunner(f.heal)
	if f.batch.Path == "" {
		outcome.Outcome = runner.Run(ctx, job, r, f.batch.Set)
	} else {
		f.batch.Progress = s.showRows
		outcome = batch.Run(ctx, runner, job, r, f.batch)
	}
	outcome.End = job.End(outcome.End)
	if outcome.Fault != nil {
		return usage(errors.New(outcome.Summary))
	}
	if outcome.Halt != nil && outcome.Halt.Scene != "" {
		s.term.line(faint, "The window at that moment:\n%s", outcome.Halt.Scene)
	}
	if outcome.Diff != "" {
		s.offerRepair(ctx, r, outcome)
	}
	if !s.json {
		return s.finish(outcome.End)
	}
	if err := s.printJSON(outcome); err != nil {
		return err
	}
	return statusOf(outcome.Status)
}

// routineOptions narrates less than a task does. A missing target belongs to an optional step or is told by the halt,
// and with rows the progress bar replaces the steps.
func (s *session) routineOptions(r *routine.Routine, overRows bool) engine.Options {
	opts := s.jobOptions("routine", r.Name)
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

func (s *session) showRows(done, total int, left time.Duration) {
	remark := s.term.lang.Say("%d of %d", done, total)
	if done < total {
		remark += s.term.lang.Say(", about %v left", left.Round(time.Second))
	}
	s.term.progress(s.term.lang.Say("rows"), int64(done), int64(total), remark)
	if !s.term.redraws && done < total {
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
