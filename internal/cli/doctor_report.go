package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"deskbot/internal/config"
	"deskbot/internal/health"
	"deskbot/internal/report"
)

func (s *session) checkReportFlags(file string) error {
	switch {
	case !strings.EqualFold(filepath.Ext(file), ".zip"): // so that a slip replaces no other file
		return errors.New("--report takes the name of a zip file, such as report.zip")
	case len(s.windows) > 1 || len(s.windows) == 1 && strings.TrimSpace(s.windows[0]) == "":
		return errors.New("a report holds one window; give --window once, with a part of its title")
	}
	return nil
}

// writeReport saves the report, and then prints the findings as doctor does.
func (s *session) writeReport(ctx context.Context, file string, findings health.Findings) error {
	files, err := report.Gather(ctx, s.app, findings, strings.Join(s.windows, ""))
	if err := s.saveReport(file, files, err); err != nil {
		return err
	}
	if len(s.windows) > 0 {
		s.term.warn("it holds what that window shows, which may be customers' data")
	}
	return s.report(findings, exitFailed)
}

func (s *session) reportUnconfigured(file string, fault error) error {
	home, err := config.Home()
	if err != nil {
		return err
	}
	files, err := report.Unconfigured(home, fault)
	if err := s.saveReport(file, files, err); err != nil {
		return err
	}
	return s.report(health.Findings{health.Unreadable(fault)}, exitUsage)
}

// saveReport writes the files, unless gathering them failed.
func (s *session) saveReport(file string, files report.Files, err error) error {
	if err == nil {
		err = files.Save(file)
	}
	if err != nil {
		return fmt.Errorf("no report was written: %w", err)
	}
	s.term.say("Wrote %s, with %s. Look through it before you send it.", file, strings.Join(files.Names(), ", "))
	return nil
}
