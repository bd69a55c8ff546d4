package cli

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"deskbot/internal/config"
	"deskbot/internal/journal"
	"deskbot/internal/lang"
	"deskbot/internal/replay"
)

func (s *session) runsCommand() *cobra.Command {
	list := s.listRunsCommand()
	cmd := &cobra.Command{Use: "runs", Short: "List, show and export past runs", Args: cobra.NoArgs, RunE: list.RunE}
	cmd.AddCommand(list, s.showRunCommand(), s.exportRunCommand())
	return cmd
}

// logsDir needs no configuration, so that runs can be read while it is broken.
func logsDir() (string, error) {
	home, err := config.Home()
	return config.Default(home).LogsDir(), err
}

// readRun opens the run that args name, or else the last.
func readRun(args []string, l lang.Lang) (*replay.Story, error) {
	logs, err := logsDir()
	if err != nil {
		return nil, err
	}
	return replay.Read(logs, cmp.Or(strings.Join(args, ""), "last"), l)
}

// outputLang is the language of standard output, which for programs is English.
func (s *session) outputLang() lang.Lang {
	if s.json {
		return lang.English
	}
	return s.term.lang
}

// runEntry is a run as `runs list --json` gives it.
type runEntry struct {
	Run      string         `json:"run"`
	Kind     string         `json:"kind"`
	Task     string         `json:"task"`
	Started  time.Time      `json:"started"`
	Millis   int64          `json:"ms"`
	Status   journal.Status `json:"status"` // also running, or cut_short after a kill
	Verified bool           `json:"verified"`
}

func entryOf(story *replay.Story) runEntry {
	entry := runEntry{
		Run: story.ID, Kind: story.Start().Kind, Task: story.Title(), Started: story.Events[0].Time,
		Millis: story.Took().Milliseconds(), Status: "cut_short",
	}
	if end := story.End(); end != nil {
		entry.Status, entry.Verified = end.Status, end.Verified
	} else if story.Live {
		entry.Status = "running"
	}
	return entry
}

func (s *session) listRunsCommand() *cobra.Command {
	var limit uint
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the runs, the newest first",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return s.listRuns(int(limit)) },
	}
	cmd.Flags().UintVarP(&limit, "limit", "n", 50, "list at most `N` runs; 0 is all")
	return cmd
}

func (s *session) listRuns(limit int) error {
	logs, err := logsDir()
	if err != nil {
		return err
	}
	ids, err := journal.List(logs)
	switch {
	case err != nil:
		return err
	case len(ids) == 0:
		s.term.say("There are no runs yet.")
	case limit > 0 && len(ids) > limit:
		s.term.say("The newest %d of %d runs; --limit 0 lists all.", limit, len(ids))
		ids = ids[:limit]
	}
	entries := []runEntry{}
	for _, id := range ids {
		if story, err := replay.Read(logs, id, s.outputLang()); err != nil {
			s.term.warn("%v", err)
		} else {
			entries = append(entries, entryOf(story))
		}
	}
	if s.json {
		return s.printJSON(entries)
	}
	for _, e := range entries {
		status := s.term.lang.Term(string(e.Status))
		took := replay.Duration(millis(e.Millis))
		if err := s.printText("%s  %-12s %-8s %11s  %s", e.Run, status, e.Kind, took, excerpt(e.Task)); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) showRunCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show [RUN]",
		Short: "Print a run's steps; last names the newest",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			story, err := readRun(args, s.outputLang())
			switch {
			case err != nil:
				return err
			case s.json:
				return s.printJSON(struct {
					runEntry
					Events []journal.Event `json:"events"`
				}{entryOf(story), story.Events})
			}
			return s.printText("%s", story.Text())
		},
	}
}

func (s *session) exportRunCommand() *cobra.Command {
	var output, format string
	cmd := &cobra.Command{
		Use:     "export [RUN] [FILE]",
		Short:   "Write a run as one HTML file, or as a video with captions",
		Example: "  deskbot runs export last\n  deskbot runs export last -o run.mp4",
		Args:    cobra.MaximumNArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 2 {
				args, output = args[:1], args[1]
			}
			kind, err := replay.ParseFormat(cmp.Or(format, strings.TrimPrefix(filepath.Ext(output), "."), "html"))
			if err != nil {
				return usage(err)
			}
			story, err := readRun(args, s.term.lang)
			if err != nil {
				return err
			}
			return s.exportRun(story, cmp.Or(output, story.FileName(kind)), kind)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `FILE` to write; by default it is named after the run")
	cmd.Flags().StringVar(&format, "format", "", "html, mp4 or gif; by default the file's extension, or html")
	return cmd
}

func (s *session) exportRun(story *replay.Story, path string, format replay.Format) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	draft, err := story.Export(filepath.Dir(path), format)
	if errors.Is(err, replay.ErrLacksFont) {
		s.term.warn("%v", err)
	} else if err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	if s.json {
		return s.printJSON(struct {
			Path string `json:"path"`
		}{path})
	}
	return s.printText("%s", path)
}
