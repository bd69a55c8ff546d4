package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"deskbot/internal/health"
	"deskbot/internal/lang"
)

func (s *session) doctorCommand() *cobra.Command {
	var testModels, selfTest bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check that deskbot can work here, and say how to mend what cannot",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a, err := s.open(cmd.Context())
			if err != nil {
				return s.report(health.Findings{health.Unreadable(err)}, exitUsage)
			}
			switch {
			case testModels:
				return s.report(health.TestModels(cmd.Context(), a), exitFailed)
			case selfTest:
				return s.report(health.SelfTest(cmd.Context(), a), exitFailed)
			}
			return s.report(health.Check(cmd.Context(), a, ""), exitFailed)
		},
	}
	cmd.Flags().BoolVar(&testModels, "model", false, "instead, test whether each model answers, calls tools and sees")
	cmd.Flags().BoolVar(&selfTest, "self-test", false,
		"instead, open a window on each monitor and prove capture, clicks, typing and the control tree")
	cmd.MarkFlagsMutuallyExclusive("model", "self-test")
	return cmd
}

// report prints findings, and returns the given status unless they are ready.
func (s *session) report(findings health.Findings, otherwise exitStatus) error {
	var err error
	if s.json {
		err = s.printJSON(struct {
			Ready  bool            `json:"ready"`
			Checks health.Findings `json:"checks"`
		}{findings.Ready(), findings})
	} else {
		err = s.printText("%s", describeFindings(findings, s.term.lang))
	}
	if err == nil && !findings.Ready() {
		return otherwise
	}
	return err
}

func describeFindings(findings health.Findings, l lang.Lang) string {
	const indent = "\n         "
	var text strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&text, "%-8s %s: %s", l.Term(string(f.Level)), f.Title.In(l), strings.ReplaceAll(f.Detail.In(l), "\n", indent))
		if f.Level != health.OK {
			text.WriteString(indent + l.Say("Effect: ") + f.Effect.In(l) + indent + l.Say("Remedy: ") + f.Fix.In(l))
		}
		text.WriteString("\n")
	}
	if findings.Ready() {
		return text.String() + l.Say("Ready")
	}
	return text.String() + l.Say("Not ready")
}
