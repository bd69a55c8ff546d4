package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"deskbot/internal/action"
	"deskbot/internal/journal"
)

const maxActionBytes = 16 << 20

func (s *session) doCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "do JSON",
		Short: "Perform one action or an array of them, with no model",
		Long:  "Perform one action or an array of them, with no model. The first error ends an array. - reads standard input.",
		Example: `  deskbot do '{"action":"click","target":{"text":"Save","type":"button"},"expect":{"text":"Saved"}}'
  deskbot do - < actions.json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			calls, err := s.readCalls(args[0])
			if err != nil {
				return usage(err)
			}
			return s.do(cmd.Context(), calls)
		},
	}
}

func (s *session) readCalls(arg string) ([]action.Call, error) {
	var source io.Reader = strings.NewReader(arg)
	if arg == "-" {
		source = transform.NewReader(s.term.in, unicode.BOMOverride(transform.Nop))
	}
	data, err := io.ReadAll(io.LimitReader(source, maxActionBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxActionBytes {
		return nil, fmt.Errorf("the actions are over the limit of %d MB", maxActionBytes>>20)
	}
	calls, _, err := action.ParseBatch(data)
	return calls, err
}

func (s *session) do(ctx context.Context, calls []action.Call) error {
	a, err := s.open(ctx)
	if err != nil {
		return err
	}
	job, err := a.Engine.Start(s.jobOptions("do", ""))
	if err != nil {
		return err
	}
	var result action.Result
	for _, call := range calls {
		result = job.Do(ctx, call)
		err = s.printResult(result)
		if err != nil || !result.OK {
			break
		}
	}
	end := job.End(journal.EndOf(result))
	if err != nil {
		return err
	}
	return statusOf(end.Status)
}

// printResult prints the whole result with --json, and otherwise only what was read: the rest has been narrated.
func (s *session) printResult(result action.Result) error {
	switch {
	case s.json:
		return s.printJSON(result)
	case result.Text != "":
		return s.printText("%s", strings.TrimSuffix(result.Text, "\n"))
	case result.Path != "":
		return s.printText("%s", result.Path)
	}
	return nil
}
