package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"deskbot/internal/demo"
)

// demoLinger leaves a person the time to read the form's verdict.
const demoLinger = 2 * time.Second

func (s *session) demoCommand() *cobra.Command {
	var scripted bool
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Watch deskbot fill in a practice form",
		Long: "Open a practice form in a browser window, and have the model fill it in; the form checks the result.\n" +
			"Where no model is found, a shipped routine does the job through the same engine.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return s.demo(cmd.Context(), scripted) },
	}
	cmd.Flags().BoolVar(&scripted, "no-model", false, "run the shipped routine even where there is a model")
	return cmd
}

func (s *session) demo(ctx context.Context, scripted bool) error {
	a, err := s.open(ctx)
	if err != nil {
		return err
	}
	s.term.say("Opening the practice form…")
	practice, err := demo.Open(ctx, a, s.term.lang)
	if err != nil {
		return err
	}
	defer practice.Close()
	practice.Scripted = scripted

	opts := practice.Options(s.jobOptions("", ""))
	s.streamEvents(&opts)
	job, err := a.Engine.Start(opts)
	if err != nil {
		return err
	}
	s.term.line(bold, "Task: %s", opts.Task)
	err = s.finish(job.End(practice.Run(ctx, a, job)))
	s.term.say("To see each step with its pictures: deskbot runs export last")
	if s.term.interactive && ctx.Err() == nil {
		time.Sleep(demoLinger)
	}
	return err
}
