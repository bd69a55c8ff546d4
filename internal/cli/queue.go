package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"deskbot/internal/action"
	"deskbot/internal/batch"
	"deskbot/internal/journal"
	"deskbot/internal/queue"
	"deskbot/internal/routine"
)

func (s *session) queueCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "queue",
		Short: "Share a batch of rows between many desktops",
		Example: `  deskbot queue add add-customer --rows customers.xlsx
  deskbot queue work
  deskbot queue status --results customers.results.csv`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(s.queueAddCommand(), s.queueWorkCommand(), s.queueStatusCommand(), s.queueDecideCommand(), s.queueListCommand(), s.queueCancelCommand())
	return cmd
}

// withQueue runs a command with the app open and the server connected.
func (s *session) withQueue(ctx context.Context, run func(*queue.Queue) error) error {
	return s.connected(ctx, false, run)
}

func (s *session) connected(ctx context.Context, patient bool, run func(*queue.Queue) error) error {
	a, err := s.open(ctx)
	if err != nil {
		return err
	}
	q, err := a.Queue(ctx, patient)
	if err == nil {
		defer q.Close()
		if q.Exposed() {
			s.term.warn("the queue's token and rows cross the network unencrypted; give its server a certificate, and start queue.url with tls://")
		}
		err = run(q)
	}
	if action.CodeOf(err) == action.BadArguments {
		return usage(err)
	}
	return err
}

func (s *session) queueAddCommand() *cobra.Command {
	var set []string
	var f rowFlags
	cmd := &cobra.Command{
		Use:   "add FILE_OR_NAME --rows FILE",
		Short: "Check a file, and share a routine and its rows",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if f.Path == "" || f.Results != "" {
				return usage(errors.New("give the file with --rows; `deskbot queue status --results FILE` writes its results"))
			}
			if err := f.check(cmd); err != nil {
				return err
			}
			if f.Set, err = assignments("set", set); err != nil {
				return err
			}
			return s.withQueue(cmd.Context(), func(q *queue.Queue) error { return s.share(cmd.Context(), q, args[0], f.Options) })
		},
	}
	cmd.Flags().StringArrayVar(&set, "set", nil, "give a parameter, as `NAME=VALUE`")
	f.addTo(cmd)
	cmd.Flags().Lookup("results").Hidden = true
	return cmd
}

func (s *session) share(ctx context.Context, q *queue.Queue, fileOrName string, opts batch.Options) error {
	r, err := s.app.Routines().Find(fileOrName)
	if err != nil {
		return usage(err)
	}
	job, err := s.app.Engine.Start(s.jobOptions("queue", r.Name))
	if err != nil {
		return err
	}
	added, err := batch.Share(ctx, s.app.RoutineRunner(false), job, r, q, opts)
	if err != nil {
		job.End(routine.NotStarted(err).End)
		return err
	}
	summary := fmt.Sprintf("%d of %d rows are queued as the batch %s", added.Rows, added.Total, added.Batch)
	if s.dryRun {
		summary = fmt.Sprintf("%d of %d rows are new", added.Rows, added.Total)
	}
	job.End(journal.End{Status: journal.Done, Summary: summary})
	if added.Known > 0 {
		s.term.say("%d rows were added or entered before, and are not queued again", added.Known)
	}
	if s.json {
		err = s.printJSON(added)
	} else {
		err = s.printText("%s", s.term.lang.Translate(summary))
	}
	if added.Decide != nil {
		s.sayDecide(added.Batch, added.Decide)
		return cmp.Or[error](err, exitFailed)
	}
	return err
}

func (s *session) sayDecide(id string, lines []int) {
	s.term.say("Rows that are in doubt, edited or duplicates, on lines %s, wait for you. Look for them in the program, then run "+
		"`deskbot queue decide %s` with --in-doubt redo or skip.", batch.Ranges(lines), cmp.Or(id, "BATCH"))
}

func (s *session) queueStatusCommand() *cobra.Command {
	var results string
	cmd := &cobra.Command{
		Use:   "status [BATCH]",
		Short: "Show how a batch stands, and who is at work; the newest by default",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return s.withQueue(cmd.Context(), func(q *queue.Queue) error {
				status, err := batch.StatusOf(cmd.Context(), q, cmp.Or(args...))
				if err == nil && results != "" {
					err = status.WriteResults(results)
				}
				if err != nil {
					return err
				}
				return s.printStatus(status)
			})
		},
	}
	cmd.Flags().StringVar(&results, "results", "", "write each row's status to a .csv or .xlsx `FILE`")
	return cmd
}

func (s *session) printStatus(status *batch.Shared) error {
	if s.json {
		return s.printJSON(status)
	}
	var counts []string
	for _, name := range slices.Sorted(maps.Keys(status.Counts)) {
		counts = append(counts, fmt.Sprintf("%s %d", name, status.Counts[name]))
	}
	err := s.printText("%s  %s  %s\n%d rows: %s", status.Batch, status.Routine, status.File, status.Total, strings.Join(counts, ", "))
	for _, w := range status.Workers {
		doing := s.term.lang.Translate(w.Waiting)
		if w.Waiting == "" && w.Batch != "" {
			doing = s.term.lang.Say("line %d of %s", w.Line, w.Batch)
		}
		err = cmp.Or(err, s.printText("desktop %s: %d done  %s", w.Name, w.Done, doing))
	}
	if status.Decide != nil {
		s.sayDecide(status.Batch, status.Decide)
	}
	return err
}

// changedRows is the answer of decide and cancel.
type changedRows struct {
	Batch string `json:"batch"`
	Rows  int    `json:"rows"`
}

func (s *session) queueDecideCommand() *cobra.Command {
	var decision string
	var lines []int
	cmd := &cobra.Command{
		Use:   "decide BATCH --in-doubt redo|skip",
		Short: "Decide the rows that are in doubt, edited or duplicates",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if decision != string(batch.Redo) && decision != string(batch.Skip) {
				return usage(errors.New("--in-doubt is redo or skip"))
			}
			return s.changeRows(cmd.Context(), args[0], func(q *queue.Queue) (int, error) {
				return batch.Decide(cmd.Context(), q, args[0], batch.Decision(decision), lines)
			})
		},
	}
	cmd.Flags().StringVar(&decision, "in-doubt", "", "what to do with rows that are in doubt, edited or duplicates: redo or skip")
	cmd.Flags().IntSliceVar(&lines, "row", nil, "limit --in-doubt to the rows on these `LINES`")
	return cmd
}

func (s *session) queueCancelCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "cancel BATCH",
		Short: "Withdraw the rows that no desktop has begun",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return s.changeRows(cmd.Context(), args[0], func(q *queue.Queue) (int, error) { return batch.Cancel(cmd.Context(), q, args[0]) })
		},
	}
}

func (s *session) changeRows(ctx context.Context, id string, change func(*queue.Queue) (int, error)) error {
	if s.dryRun {
		return usage(errNoDryRun)
	}
	if id == "" {
		return usage(errors.New("name the batch; `deskbot queue list` shows them"))
	}
	return s.withQueue(ctx, func(q *queue.Queue) error {
		count, err := change(q)
		switch {
		case err != nil:
			return err
		case s.json:
			return s.printJSON(changedRows{id, count})
		}
		return s.printText("rows changed: %d", count)
	})
}

func (s *session) queueListCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the batches",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return s.withQueue(cmd.Context(), func(q *queue.Queue) error {
				batches, err := q.Batches(cmd.Context())
				if err == nil && s.json {
					return s.printJSON(append([]queue.Batch{}, batches...))
				}
				for _, b := range batches {
					err = cmp.Or(err, s.printText("%s  %s  %s  %s", b.ID, b.Added.Local().Format(time.DateTime), b.Routine, b.File))
				}
				return err
			})
		},
	}
}
