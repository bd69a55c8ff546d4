package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"deskbot/internal/compile"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
)

func (s *session) routineRecordCommand() *cobra.Command {
	var flags savingFlags
	cmd := &cobra.Command{
		Use:     "record NAME",
		Short:   "Make a routine by doing the job yourself",
		Long:    "Make a routine by doing the job yourself. The stop key, Ctrl+C or `deskbot stop` ends the recording and saves it.",
		Example: "  deskbot routine record add-customer --window 客户管理 --param name=张三",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			as, err := flags.saving(args[0])
			if err != nil {
				return err
			}
			if s.dryRun {
				return usage(errors.New("a recording performs nothing itself, so it has no dry run"))
			}
			return s.record(cmd.Context(), as)
		},
	}
	flags.addTo(cmd)
	return cmd
}

func (s *session) record(ctx context.Context, as compile.Options) error {
	a, err := s.open(ctx)
	if err != nil {
		return err
	}
	if err := as.Check(a.Routines()); err != nil {
		return usage(err)
	}
	job, err := a.Engine.Start(engine.Options{Kind: "record", Windows: s.windows})
	if err != nil {
		return err
	}
	end := job.End(a.Record(ctx, job, func() {
		s.term.say("Recording. Do the job, with a short pause before each step; then press %s, or Ctrl+C here.", a.Config.Safety.StopKey)
	}))
	if end.Status != journal.Done {
		return s.finish(end)
	}
	s.term.say("%s, as run %s", s.term.lang.Translate(end.Summary), end.Run)
	return s.saveRoutine(context.WithoutCancel(ctx), a, end.Run, as)
}
