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
	var reportFile string
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check that deskbot can work here, and say how to mend what cannot",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, reporting := cmd.Context(), cmd.Flags().Changed("report")
			if reporting {
				if err := s.checkReportFlags(reportFile); err != nil {
					return usage(err)
				}
			}
			a, err := s.open(ctx)
			if err != nil && reporting {
				return s.reportUnconfigured(reportFile, err)
			} else if err != nil {
				return s.report(health.Findings{health.Unreadable(err)}, exitUsage)
			}
			var findings health.Findings
			switch {
			case testModels:
				findings = health.TestModels(ctx, a)
			case selfTest:
				findings = health.SelfTest(ctx, a)
			default:
				findings = health.Check(ctx, a, "")
			}
			if reporting {
				return s.writeReport(ctx, reportFile, findings)
			}
			return s.report(findings, exitFailed)
		},
	}
	cmd.Flags().BoolVar(&testModels, "model", false, "instead, test whether each model answers, calls tools and sees")
	cmd.Flags().BoolVar(&selfTest, "self-test", false,
		"instead, open a window on each monitor and prove capture, clicks, typing and the control tree")
	cmd.Flags().StringVar(&reportFile, "report", "",
		"also write a zip `FILE` for a bug report, without secrets; with --window it has that window's controls and picture")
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
