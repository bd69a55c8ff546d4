package routine

import (
	"context"
	"maps"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/journal"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

// setUp runs the setup before the first pass, and again once the program has gone.
func (p *pass) setUp(ctx context.Context) *Halt {
	if p.routine.setup == nil || p.isSetUp && !p.lostProgram(ctx) {
		return nil
	}
	if p.isSetUp {
		p.outer.Notice("the program has gone, so the setup runs again")
	}
	for _, s := range p.sessions() {
		s.isSetUp, s.pending = false, nil
		s.releaseLostWindows(ctx)
	}
	aside := p.aside(inSetup)
	halt := aside.runBlock(ctx, p.routine.setup)
	p.sentAside = p.sentAside || aside.sent
	p.observer().ForgetEntries()
	p.isSetUp, p.atStart = halt == nil, p.windowsNow(ctx)
	return halt
}

// sessions lists the session and those of the routines that it calls.
func (s *Session) sessions() []*Session {
	all := []*Session{s}
	for _, c := range s.routine.calls {
		all = append(all, s.callees[c].sessions()...)
	}
	return all
}

// windowsNow is nil if the windows cannot be listed, or if none is held: a routine with no desktop never opens one.
func (s *Session) windowsNow(ctx context.Context) scene.Windows {
	if !slices.ContainsFunc(s.sessions(), func(s *Session) bool { return s.routine.Windows != nil || s.routine.Apps != nil }) {
		return nil
	}
	all, err := s.observer().Windows(ctx)
	if err != nil { // the next step reports it
		return nil
	}
	return append(scene.Windows{}, all...)
}

func running(all scene.Windows, held action.Binding) bool {
	return slices.ContainsFunc(all, func(w desktop.Window) bool { return w.PID == held.Window.PID })
}

// lostProgram reports that a program which the routine works in has no window left. One that the row's own steps
// start counts only if it was open after the setup.
func (s *Session) lostProgram(ctx context.Context) bool {
	now := s.windowsNow(ctx)
	if now == nil || s.planned {
		return false
	}
	launches := slices.ContainsFunc(actionsOf(s.routine.body), func(step *Step) bool { return s.tools[step.Action].OpensWindow })
	for _, inner := range s.sessions() {
		if inner.lock == nil {
			continue
		}
		anyOpen := false
		for _, name := range inner.lock.Names {
			held, bound := inner.lock.Held[name]
			if bound && running(s.atStart, held) && !running(now, held) {
				return true
			}
			anyOpen = anyOpen || bound && running(now, held) || len(now.Named(name)) > 0
		}
		if inner == s && len(inner.lock.Names) > 0 && !anyOpen && !launches {
			return true
		}
	}
	return false
}

// releaseLostWindows lets a window's name go to the program that is started next. While a look-alike is open the name
// stays held, so that only a program which the routine launches can take it.
func (s *Session) releaseLostWindows(ctx context.Context) {
	if s.lock == nil || s.lock.Held == nil {
		return
	}
	now := s.windowsNow(ctx)
	maps.DeleteFunc(s.lock.Held, func(name string, held action.Binding) bool {
		return now != nil && !running(now, held) && len(now.Named(name)) == 0
	})
}

// Recovery says how things stand after a pass that did not go in.
type Recovery struct {
	Ready bool  // another pass may follow
	Again bool  // what was in the way has gone, so the same values are worth another pass
	Halt  *Halt // of the recover steps
}

// Recover goes back to the starting screen after a pass that was rejected, or that failed and stored nothing.
func (s *Session) Recover(ctx context.Context, outcome Outcome) Recovery {
	p, rejected := s.lastPass, outcome.Status == journal.Rejected
	if !outcome.Repeatable || outcome.Halt == nil || outcome.Halt.pass.section != inSteps || !rejected && outcome.Status != journal.Failed {
		return Recovery{}
	}
	if s.routine.setup != nil && s.lostProgram(ctx) {
		return Recovery{Ready: true, Again: !rejected}
	}
	// A dialog that was there before the row may be the program's word on the last one.
	if dialog := outcome.Halt.Dialog; dialog != nil && !p.sent && (s.passes > 1 || !p.isRefusal(dialog)) {
		return Recovery{}
	}
	recovery := Recovery{Ready: rejected}
	for owner := outcome.Halt.pass; owner != nil; owner = owner.caller {
		if owner.routine.recover == nil {
			continue
		}
		aside := owner.aside(inRecover)
		aside.excused = func(verify.Box) bool { return true }
		s.observer().ForgetEntries()
		if halt := aside.runBlock(ctx, owner.routine.recover); halt != nil {
			return Recovery{Halt: halt}
		}
		recovery.Ready = true
		recovery.Again = !p.sent && !rejected && aside.sent
	}
	return recovery
}

// isRefusal reports a dialog that some step knows as a refusal. One is left open if deskbot is killed before it recovers.
func (p *pass) isRefusal(dialog *Dialog) bool {
	box := scene.PaneText{Window: desktop.Window{Title: dialog.Title, Kind: desktop.KindDialog}, Message: dialog.Message}
	screen := verify.Screen{Text: &scene.Text{Panes: []scene.PaneText{box}}}
	return slices.ContainsFunc(actionsOf(p.routine.body), func(step *Step) bool {
		_, found := messageFor(screen, p.Values, step.rejected...)
		return found
	})
}

// recovers reports a routine that has a way back from a form that is half filled in.
func (p *pass) recovers(ctx context.Context, halt *Halt) bool {
	for owner := halt.pass; owner != nil; owner = owner.caller {
		if owner.routine.recover != nil {
			return true
		}
	}
	return p.routine.setup != nil && p.lostProgram(ctx)
}
