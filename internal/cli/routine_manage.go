package cli

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"deskbot/internal/app"
	"deskbot/internal/routine"
)

// withApp makes a command of work that needs the app. What is wrong with its arguments is a usage error.
func (s *session) withApp(work func(cmd *cobra.Command, a *app.App, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		a, err := s.open(cmd.Context())
		if err != nil {
			return err
		}
		return usageIfBadArguments(work(cmd, a, args))
	}
}

// shownRoutine is a routine with its steps, in --json.
type shownRoutine struct {
	routineEntry
	Outline      []routine.Line        `json:"outline"`
	Destinations []routine.Destination `json:"destinations,omitempty"`
	Source       string                `json:"source"`
}

func (s *session) routineShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show FILE_OR_NAME",
		Short: "Show a routine's steps, with those of the routines that it runs",
		Args:  cobra.ExactArgs(1),
		RunE: s.withApp(func(_ *cobra.Command, a *app.App, args []string) error {
			r, err := a.Routines().Find(args[0])
			if err != nil {
				return err
			}
			if err := r.Link(a.Routines()); err != nil {
				s.term.warn("%v", err)
			}
			entry := routineEntryOf(routine.Entry{Name: r.Name, Path: r.Path, Routine: r})
			if s.json {
				return s.printJSON(shownRoutine{entry, r.Outline(), r.Destinations(), string(r.Source)})
			}
			lines := []string{s.describeRoutine(entry), r.Path}
			for _, line := range r.Outline() {
				lines = append(lines, "  "+line.String())
			}
			return s.printText("%s", strings.Join(lines, "\n"))
		}),
	}
}

func (s *session) routineCheckCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check FILE_OR_NAME...",
		Short: "Check routines without running them",
		Args:  cobra.MinimumNArgs(1),
		RunE: s.withApp(func(cmd *cobra.Command, a *app.App, args []string) (status error) {
			for _, name := range args {
				entry := routine.Entry{Name: name}
				entry.Routine, entry.Err = a.Routines().Find(name)
				if entry.Err == nil {
					entry.Path, entry.Err = entry.Routine.Path, a.CheckRoutine(cmd.Context(), entry.Routine)
				}
				if entry.Err != nil {
					status = exitUsage
				}
				if err := s.showChecked(entry); err != nil {
					return err
				}
			}
			return status
		}),
	}
}

func (s *session) showChecked(entry routine.Entry) error {
	if entry.Err != nil {
		s.term.fail("%v", entry.Err)
	} else {
		entry.Routine.Review(s.term.warn)
	}
	switch {
	case s.json:
		return s.printJSON(routineEntryOf(entry))
	case entry.Err != nil:
		return nil
	}
	return s.printText("%s has no fault", entry.Name)
}

func (s *session) routineRenameCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rename NAME NEW_NAME",
		Short: "Rename a saved routine, which still knows the rows that it has entered",
		Args:  cobra.ExactArgs(2),
		RunE: s.withApp(func(_ *cobra.Command, a *app.App, args []string) error {
			if s.dryRun {
				return usage(errNoDryRun)
			}
			r, err := a.RenameRoutine(args[0], args[1])
			if err != nil {
				return err
			}
			if s.json {
				return s.printJSON(routineEntryOf(routine.Entry{Name: r.Name, Path: r.Path, Routine: r}))
			}
			return s.printText("%s", r.Path)
		}),
	}
}

var errNoDryRun = errors.New("this command has no dry run")

func (s *session) routineDeleteCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "delete NAME",
		Short: "Delete a saved routine and its pictures, and keep its ledger",
		Args:  cobra.ExactArgs(1),
		RunE: s.withApp(func(cmd *cobra.Command, a *app.App, args []string) error {
			if s.dryRun {
				return usage(errNoDryRun)
			}
			if s.term.interactive && !s.yes && !s.term.confirm(cmd.Context(), "Delete the routine %s?", args[0]) {
				return exitRefused
			}
			path, err := a.Routines().Delete(args[0])
			if err != nil {
				return err
			}
			if s.json {
				return s.printJSON(routineEntry{Name: args[0], Path: path, Params: []string{}})
			}
			return s.printText("deleted %s", path)
		}),
	}
}

func (s *session) routineSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema by which an editor completes and checks a routine",
		Args:  cobra.NoArgs,
		RunE: s.withApp(func(cmd *cobra.Command, a *app.App, _ []string) error {
			encoder := json.NewEncoder(s.stdout)
			encoder.SetIndent("", " ")
			return encoder.Encode(a.RoutineSchema(cmd.Context()))
		}),
	}
}
