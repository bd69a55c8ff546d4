package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"deskbot/internal/app"
	"deskbot/internal/autostart"
	"deskbot/internal/journal"
	"deskbot/internal/routine"
	"deskbot/internal/schedule"
)

// keepSchedules runs the schedules beside the server. The function that it returns ends them, and waits for that.
func (s *session) keepSchedules(ctx context.Context, live *app.Live) (stop func()) {
	if s.dryRun {
		return func() {} // a run that is only planned would count as having taken place
	}
	for _, entry := range live.App().Config.Schedules {
		if _, err := live.App().ScheduledRoutine(entry.Routine); err != nil {
			s.term.warn("%v", err)
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	gone := make(chan struct{})
	tell := func(routine string, r schedule.Report) {
		s.term.say("%s: %s: %s", routine, r.Status, s.term.lang.Translate(r.Summary))
	}
	go func() {
		defer close(gone)
		live.KeepSchedules(ctx, s.jobOptions("", ""), tell, func(err error) { s.term.warn("%v", err) })
	}()
	return func() { cancel(); <-gone }
}

func (s *session) schedulesCommand() *cobra.Command {
	var test bool
	cmd := &cobra.Command{
		Use:   "schedules",
		Short: "Show the schedules, with their next and last runs",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a, err := s.open(cmd.Context())
			if err != nil {
				return err
			}
			if test && a.Config.Notify.Webhook+a.Config.Notify.WebhookEnv == "" {
				return usage(errors.New("no webhook is configured; give notify.webhook"))
			}
			if test {
				return a.Notify(cmd.Context(), "test", schedule.Report{Status: "test", Summary: "This message is only a test."})
			}
			all, err := schedule.List(a.Config)
			if err == nil && s.json {
				return s.printJSON(all)
			}
			for _, status := range all {
				err = cmp.Or(err, s.printSchedule(status))
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&test, "test-webhook", false, "send a test message to the webhook")
	return cmd
}

func (s *session) printSchedule(status schedule.Status) error {
	err := s.printText("%s  %s", status.Routine, cmp.Or(status.Cron, status.Watch))
	if !status.Next.IsZero() {
		err = cmp.Or(err, s.printText("  next: %s", status.Next.Local().Format(time.DateTime)))
	}
	if last := status.Last; last != nil {
		err = cmp.Or(err, s.printText("  last: %s, %s: %s", last.Time.Local().Format(time.DateTime), last.Status, s.term.lang.Translate(last.Summary)))
	}
	return err
}

func (s *session) routineApproveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "approve FILE_OR_NAME",
		Short: "Approve a routine for unattended runs, without running it",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if s.yes || s.dryRun {
				return usage(errors.New("only your own answer is stored; leave --yes and --dry-run out, or list the routine in serve.auto_approve"))
			}
			return s.approveRoutine(cmd.Context(), args[0])
		},
	}
}

func (s *session) approveRoutine(ctx context.Context, fileOrName string) error {
	a, err := s.open(ctx)
	if err != nil {
		return err
	}
	r, err := a.Routines().Find(fileOrName)
	if err != nil {
		return usage(err)
	}
	job, err := a.Engine.Start(s.jobOptions("approval", r.Name))
	if err != nil {
		return err
	}
	opened, err := a.RoutineRunner(false).Open(ctx, job, r)
	if err == nil {
		err = opened.Approve(ctx)
	}
	if err != nil {
		return s.finish(job.End(routine.NotStarted(err).End))
	}
	return s.finish(job.End(journal.End{Status: journal.Done, Summary: "the routine may run unattended until it changes"}))
}

// startPlace carries the working folder and the state folder into a start at sign-in, which has neither.
type startPlace struct{ folder, home string }

func (p *startPlace) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&p.folder, "in", "", "start in this `FOLDER`")
	cmd.Flags().StringVar(&p.home, "home", "", "the state `FOLDER`, in place of DESKBOT_HOME")
}

func (p *startPlace) enter() (err error) {
	if p.home != "" {
		err = os.Setenv("DESKBOT_HOME", p.home)
	}
	if p.folder != "" {
		err = cmp.Or(err, os.Chdir(p.folder))
	}
	return err
}

func (s *session) autostartCommand() *cobra.Command {
	var work bool
	cmd := &cobra.Command{
		Use:       "autostart on|off",
		Short:     "Start deskbot serve whenever you sign in",
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		ValidArgs: []string{"on", "off"},
		RunE: func(cmd *cobra.Command, args []string) error {
			entry := autostart.Entry{Name: "deskbot-serve", Args: []string{"serve"}}
			if work {
				entry = autostart.Entry{Name: "deskbot-work", Args: []string{"queue", "work"}}
			}
			switch {
			case s.dryRun:
				return usage(errNoDryRun)
			case args[0] == "on":
				return s.startAtSignIn(cmd.Context(), entry)
			}
			if err := entry.Disable(); err != nil {
				return err
			}
			s.term.say("It no longer starts when you sign in.")
			return nil
		},
	}
	cmd.Flags().BoolVar(&work, "work", false, "start deskbot queue work instead")
	return cmd
}

func (s *session) startAtSignIn(ctx context.Context, entry autostart.Entry) error {
	cfg, err := s.load(s.source(ctx))
	if err != nil {
		return err
	}
	exe, err := os.Executable()
	folder, folderErr := os.Getwd()
	if err := cmp.Or(err, folderErr); err != nil {
		return err
	}
	entry.Args = append(append([]string{exe}, entry.Args...), "--in", folder)
	if s.configFile != "" || os.Getenv("DESKBOT_CONFIG") != "" { // any other is found as it was now, and must still be trusted
		entry.Args = append(entry.Args, "--config", cfg.Path)
	}
	if os.Getenv("DESKBOT_HOME") != "" {
		entry.Args = append(entry.Args, "--home", cfg.Home)
	}
	where, err := entry.Enable()
	if err == nil {
		s.term.say("It starts whenever you sign in, by the entry %s. `deskbot autostart off` removes that.", where)
	}
	return err
}
