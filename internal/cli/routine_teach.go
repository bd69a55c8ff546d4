package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/compile"
	"deskbot/internal/disk"
	"deskbot/internal/engine"
	"deskbot/internal/routine"
)

// offerToRemember shows a dialog that the routine does not know, and the ways to teach it. Only the person's own yes
// changes the file.
func (s *session) offerToRemember(ctx context.Context, e *routine.Encounter, proposals []compile.Proposal) {
	s.term.line(yellow, "The routine does not know the dialog %q, which says %q.", e.Title, e.Message)
	if e.Picture != "" {
		s.term.say("Its picture is %s", e.Picture)
	}
	for i, p := range proposals {
		if p.As == compile.Refusal {
			s.term.say("  %d. Remember it as a refusal: the row is rejected, %q is clicked, and the next row follows.", i+1, p.Button)
		} else {
			s.term.say("  %d. Remember it as a pop-up: %q is clicked whenever it shows, and the row goes on.", i+1, p.Button)
		}
		if !s.term.interactive {
			s.leaveProposal(e, p, i+1)
		}
	}
	if !s.term.interactive || proposals == nil {
		return
	}
	answer, _ := s.term.readLine(ctx, "Give a number, or press Enter to change nothing: ")
	chosen, _ := strconv.Atoi(answer)
	if chosen < 1 || chosen > len(proposals) {
		return
	}
	p := proposals[chosen-1]
	s.term.say("%s", p.Diff)
	if !s.term.confirm(ctx, "Change %s so?", p.Path) {
		return
	}
	if err := disk.WriteFile(p.Path, p.File, 0o600); err != nil {
		s.term.warn("%v", err)
		return
	}
	s.term.say("The routine knows the dialog now. Close it, go back to the starting screen, and run again.")
}

// leaveProposal writes the changed routine beside the dialog's picture, where there is nobody to ask.
func (s *session) leaveProposal(e *routine.Encounter, p compile.Proposal, number int) {
	s.term.say("%s", p.Diff)
	path := filepath.Join(filepath.Dir(e.Picture), fmt.Sprintf("%d-%s.yaml", number, p.As))
	if e.Picture != "" && disk.WriteFile(path, p.File, 0o600) == nil {
		s.term.say("To take this change, put %s in the routine's place.", path)
	}
}

// stepByStep returns a pause that asks before each step, until the person lets the routine run on.
func (s *session) stepByStep() func(context.Context, *engine.Job, routine.Upcoming) error {
	running := false
	return func(ctx context.Context, job *engine.Job, next routine.Upcoming) error {
		for !running {
			answer, err := job.Ask(ctx, s.term.lang.Say("Next, line %d of %s: %s\n  Enter = take it, c = run on, q = stop", next.Line, next.Routine, next.Step))
			answer = strings.ToLower(answer)
			switch {
			case err != nil || answer == "":
				return err
			case answer == "q":
				return action.Errorf(action.Stopped, "stopped by the caller")
			}
			running = answer == "c"
		}
		return nil
	}
}
