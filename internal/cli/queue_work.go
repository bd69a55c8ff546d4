package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"deskbot/internal/batch"
	"deskbot/internal/journal"
	"deskbot/internal/queue"
	"deskbot/internal/schedule"
)

func (s *session) queueWorkCommand() *cobra.Command {
	var untilEmpty bool
	var place startPlace
	cmd := &cobra.Command{
		Use:   "work",
		Short: "Take rows on this desktop until it is stopped",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if s.dryRun {
				return usage(errNoDryRun)
			}
			if err := place.enter(); err != nil {
				return err
			}
			return s.connected(cmd.Context(), !untilEmpty, func(q *queue.Queue) error { return s.work(cmd.Context(), q, untilEmpty) })
		},
	}
	cmd.Flags().BoolVar(&untilEmpty, "until-empty", false, "end when no row is left to take")
	place.addTo(cmd)
	return cmd
}

func (s *session) work(ctx context.Context, q *queue.Queue, untilEmpty bool) error {
	a := s.app
	notify := func(head queue.Batch, end journal.End) {
		report := schedule.Report{Status: string(end.Status), Summary: end.Summary, Run: end.Run, File: head.File}
		if err := a.Notify(ctx, head.Routine, report); err != nil {
			s.term.warn("%v", err)
		}
	}
	worker := batch.Worker{
		Queue: q, Runner: a.RoutineRunner(false), Engine: a.Engine, Job: s.routineOptions("", true), UntilEmpty: untilEmpty,
		OnRow: func(r batch.TakenRow) {
			s.term.say("%s, line %d: %s %s", r.Batch, r.Line, r.Status, s.term.lang.Translate(r.Detail))
		},
		OnTrouble: func(head queue.Batch, end journal.End) {
			s.term.warn("the batch %s: %s", head.ID, s.term.lang.Translate(end.Summary))
			notify(head, end)
		},
	}
	worker.Job.AutoApprove = a.Config.Serve.AutoApprove
	worked := worker.Run(ctx)
	if worked.At != nil && worked.Status != journal.Done && (worked.Status != journal.Stopped || worked.Counts["in_doubt"] > 0) {
		notify(*worked.At, worked.End)
	}
	if s.json {
		return cmp.Or(s.printJSON(worked), statusOf(worked.Status))
	}
	if worked.Run == "" { // it has left its last batch, so there is no run to name
		return cmp.Or(s.printText("%s", s.term.lang.Translate(worked.Summary)), statusOf(worked.Status))
	}
	return s.finish(worked.End)
}
