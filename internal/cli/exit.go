package cli

import (
	"context"
	"errors"
	"strconv"

	"deskbot/internal/action"
	"deskbot/internal/journal"
)

// exitStatus ends the process with a status, when all that there is to say has been printed.
type exitStatus int

const (
	exitFailed  exitStatus = 1
	exitUsage   exitStatus = 2
	exitRefused exitStatus = 3
	exitStopped exitStatus = 130
)

func (e exitStatus) Error() string { return "exit status " + strconv.Itoa(int(e)) }

// usageError is a wrong command line or configuration.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usage(err error) error { return usageError{err} }

// statusOf returns the exit status of a run that ended so, or nil for 0.
func statusOf(status journal.Status) error {
	switch status {
	case journal.Done, journal.Planned:
		return nil
	case journal.Refused:
		return exitRefused
	case journal.Stopped:
		return exitStopped
	default:
		return exitFailed
	}
}

// exit shows a command's error, and returns the process's exit status.
func (s *session) exit(ctx context.Context, err error) int {
	if err == nil {
		return 0
	}
	if status, said := errors.AsType[exitStatus](err); said {
		return int(status)
	}
	var failure action.Result
	failure.Fail(err)
	status, _ := errors.AsType[exitStatus](statusOf(journal.EndOf(failure).Status))
	if _, wrong := errors.AsType[usageError](err); wrong {
		status, failure.Error = exitUsage, action.BadArguments
	} else if ctx.Err() != nil {
		status = exitStopped
	}
	if failure.Error == action.ToolFailed || status == exitUsage {
		s.term.fail("%v", err)
	} else {
		s.term.fail("%s", s.term.lang.Translate(failure.Failure()))
	}
	if !s.parsed {
		s.term.say("Run `deskbot --help` for the commands and flags.")
	} else if s.json {
		_ = s.printJSON(errorDocument{failure.Error, failure.Detail, failure.Candidates}) // it is on standard error too
	}
	return int(status)
}

// errorDocument is what --json prints in place of a command's answer.
type errorDocument struct {
	Error      action.Code        `json:"error"`
	Detail     string             `json:"detail"`
	Candidates []action.Candidate `json:"candidates,omitempty"`
}
