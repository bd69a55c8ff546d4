package cli

import (
	"context"
	"fmt"
	"io"

	"deskbot/internal/action"
	"deskbot/internal/app"
	"deskbot/internal/config"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
)

// session is one run of the executable: its common flags, its streams, and the app once a command needs it.
type session struct {
	configFile string
	windows    []string
	yes        bool
	dryRun     bool
	json       bool
	verbose    bool

	stdout io.Writer // results only
	term   *terminal // progress and prompts
	parsed bool      // the command line was understood
	app    *app.App
}

// source says where the configuration is looked for. Not even --yes trusts a folder's file.
func (s *session) source(ctx context.Context) config.Source {
	source := config.Source{Flag: s.configFile}
	if s.term.interactive {
		source.Trust = func(path string) bool {
			return s.term.confirm(ctx, "%s can start programs. Trust it?", path)
		}
	}
	return source
}

// load reads the configuration, and shows its warnings.
func (s *session) load(source config.Source) (*config.Config, error) {
	cfg, err := config.Load(source)
	if err != nil {
		return nil, usage(err)
	}
	if cfg.Created {
		s.term.say("There was no configuration, so defaults apply. A template is now at %s", cfg.Path)
	}
	for _, warning := range cfg.Warnings {
		s.term.warn("%s", s.term.lang.Translate(warning))
	}
	return cfg, nil
}

// open assembles the app from the usual configuration. Main closes it.
func (s *session) open(ctx context.Context) (*app.App, error) {
	return s.openFrom(ctx, s.source(ctx))
}

func (s *session) openFrom(ctx context.Context, source config.Source) (*app.App, error) {
	cfg, err := s.load(source)
	if err != nil {
		return nil, err
	}
	l := s.term.lang
	opts := app.Options{
		Say:      func(line string) { s.term.say("%s", l.Translate(line)) },
		Progress: func(done, total int64) { s.term.progress(l.Say("OCR models"), done, total, "") },
	}
	opts.OfferDownload = func(bytes int64) bool {
		return s.yes || s.term.confirm(ctx, "Reading the screen needs the OCR models (%d MB). Download them?", bytes>>20)
	}
	if s.app, err = app.New(cfg, opts); err != nil {
		return nil, usage(err)
	}
	return s.app, nil
}

func (s *session) close() {
	if s.app == nil {
		return
	}
	if err := s.app.Close(); err != nil {
		s.term.warn("%v", err)
	}
}

// jobOptions describes a job by the common flags. It asks at the terminal if there is one, and shows each step there.
func (s *session) jobOptions(kind, task string) engine.Options {
	opts := engine.Options{
		Kind: kind, Task: task, Windows: s.windows, Yes: s.yes, DryRun: s.dryRun, Listener: s.term.narrate,
	}
	if s.term.interactive {
		opts.Approver = s.term
	}
	return opts
}

// printJSON writes v to standard output as one line.
func (s *session) printJSON(v any) error {
	_, err := fmt.Fprintf(s.stdout, "%s\n", action.Encode(v))
	return err
}

// printText writes a line to standard output, without letting it drive the terminal.
func (s *session) printText(format string, args ...any) error {
	_, err := fmt.Fprintln(s.stdout, plain(s.term.lang.Say(format, args...)))
	return err
}

// streamEvents makes a job's events the lines of standard output, if --json was given. Its end is left to finish.
func (s *session) streamEvents(opts *engine.Options) {
	if !s.json {
		return
	}
	opts.Listener = func(event journal.Event) {
		s.term.narrate(event)
		if event.End == nil {
			_ = s.printJSON(event) // a closed pipe ends the process by its signal
		}
	}
}

// finish prints how a run ended, and returns the matching exit status.
func (s *session) finish(end journal.End) error {
	var err error
	if s.json {
		err = s.printJSON(end)
	} else {
		err = s.printText("%s", s.term.conclusion(end))
	}
	if err != nil {
		return err
	}
	return statusOf(end.Status)
}
