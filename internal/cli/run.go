package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"deskbot/internal/agent"
	"deskbot/internal/app"
	"deskbot/internal/compile"
	"deskbot/internal/journal"
)

type runFlags struct {
	maxSteps, maxTokens int
	maxMinutes          float64
	save, resume        string
	rows                rowFlags
}

func (s *session) runCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   `run "TASK"`,
		Short: "Have a model carry out a task given in words",
		Example: `  deskbot run "add 张三 as a customer" --window 客户管理 --save add-customer
  deskbot run "add each row as a customer" --window 客户管理 --rows customers.xlsx
  deskbot run --resume last`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			text := strings.TrimSpace(strings.Join(args, ""))
			switch {
			case text == "" && flags.resume == "":
				return usage(errors.New(`say what to do, in quotes: deskbot run "TASK"`))
			case cmd.Flags().Changed("max-steps") && flags.maxSteps < 1, flags.maxTokens < 0, !(flags.maxMinutes >= 0):
				return usage(errors.New("--max-steps counts from 1, and a cap cannot be negative"))
			case flags.save != "" && (s.dryRun || flags.resume != ""):
				return usage(errors.New("--save needs a whole run that really performs its actions, so no --dry-run or --resume"))
			case flags.rows.Path != "" && flags.resume != "":
				return usage(errors.New("--rows goes on by itself when the same command is given again, so no --resume"))
			}
			if err := flags.rows.check(cmd); err != nil {
				return err
			}
			return s.run(cmd.Context(), text, flags)
		},
	}
	cmd.Flags().IntVar(&flags.maxSteps, "max-steps", 0, "the most turns of the model (default gui.max_steps)")
	cmd.Flags().IntVar(&flags.maxTokens, "max-tokens", 0, "end the run once the model has read and written `N` tokens")
	cmd.Flags().Float64Var(&flags.maxMinutes, "max-minutes", 0, "end the run after `N` minutes")
	cmd.Flags().StringVar(&flags.save, "save", "", "if the task gets done, save it as the routine `NAME`")
	cmd.Flags().StringVar(&flags.resume, "resume", "", "continue the run `ID` (or last); a TASK is then a further instruction")
	flags.rows.addTo(cmd)
	return cmd
}

func (s *session) run(ctx context.Context, text string, flags runFlags) error {
	a, err := s.open(ctx)
	if err != nil {
		return err
	}
	if flags.save != "" && flags.rows.Path == "" { // before the model is paid
		if err := (compile.Options{Name: flags.save}).Check(a.Routines()); err != nil {
			return usage(err)
		}
	}
	task := agent.Task{Text: text, MaxSteps: flags.maxSteps, MaxTokens: flags.maxTokens,
		MaxTime: time.Duration(flags.maxMinutes * float64(time.Minute))}
	if flags.resume != "" {
		if task.Earlier, err = agent.Earlier(a.Config.LogsDir(), flags.resume); err != nil {
			return usage(err)
		}
		start := task.Earlier[len(task.Earlier)-1].Start()
		task.Text = strings.TrimSpace(start.Task + "\n" + text)
		if len(s.windows) == 0 {
			s.windows = start.Windows
		}
	}
	opts := s.jobOptions("run", task.Text)
	s.streamEvents(&opts)
	if flags.rows.Path != "" {
		return s.runOverRows(ctx, a, app.RowsTask{Task: task, Name: flags.save, Rows: flags.rows.Options, Job: opts})
	}
	job, err := a.Engine.Start(opts)
	if err != nil {
		return err
	}
	end := job.End(a.RunTask(ctx, job, task))
	unsaved := s.saveRun(a, end, flags.save)
	return cmp.Or(s.finish(end), unsaved)
}

func (s *session) runOverRows(ctx context.Context, a *app.App, task app.RowsTask) error {
	job, err := a.Engine.Start(s.routineOptions(task.Text, true))
	if err != nil {
		return err
	}
	task.Rows.Progress = s.showRows
	outcome := a.RunRowsTask(ctx, job, task)
	outcome.End = job.End(outcome.End)
	return s.finishRoutine(ctx, outcome)
}

// saveRun saves a run that got its task done as a routine, if a name was given for that.
func (s *session) saveRun(a *app.App, end journal.End, name string) error {
	if name == "" {
		return nil
	}
	if end.Status != journal.Done {
		s.term.warn("no routine was saved, since the task was not done")
		return nil
	}
	r, err := a.SaveRoutine(context.Background(), end.Run, compile.Options{Name: name})
	if err != nil {
		s.term.fail("the task was done, but no routine was saved: %v", err)
		return exitFailed
	}
	s.term.say("saved as the routine %s: %s", name, r.Path)
	r.Review(s.term.warn)
	return nil
}
