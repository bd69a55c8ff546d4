package locate

import (
	"context"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// allowed lists the windows that lie within every lock.
func (t *Tracker) allowed(ctx context.Context, all scene.Windows) (scene.Windows, error) {
	allowed := all
	for _, lock := range t.Scope.Locks {
		var inside scene.Windows
		var missing error
		for _, name := range lock.Names {
			w, err := t.hold(ctx, all, lock, name)
			if action.CodeOf(err) == action.TargetNotFound {
				missing = err
				continue
			} else if err != nil {
				return nil, err
			}
			inside = append(inside, all.Family(w)...)
		}
		if len(inside) == 0 {
			return nil, missing
		}
		allowed = allowed.Where(func(w desktop.Window) bool { return inside.Has(w.ID) })
	}
	if len(allowed) == 0 && len(t.Scope.Locks) > 0 {
		return nil, t.outside("that window")
	}
	return allowed, nil
}

// hold returns the window that one of a lock's names stands for. It binds the name when it is first used, and again if
// its window has closed.
func (t *Tracker) hold(ctx context.Context, all scene.Windows, lock *action.Lock, name string) (desktop.Window, error) {
	w, open := heldWindow(all, lock, name)
	if !open {
		var err error
		if w, err = t.bind(ctx, all, lock, name); err != nil {
			return w, err
		}
	}
	if lock.Held == nil {
		lock.Held = map[string]action.Binding{}
	}
	lock.Held[name] = action.Binding{Window: w, Beside: all}
	return w, nil
}

// heldWindow compares the process too, since X11 gives a dead program's window numbers to the next one.
func heldWindow(all scene.Windows, lock *action.Lock, name string) (desktop.Window, bool) {
	held := lock.Held[name].Window
	return all.First(func(w desktop.Window) bool { return w.ID == held.ID && w.PID == held.PID })
}

// bind finds the window for a name that has none, and says why a look-alike will not do.
func (t *Tracker) bind(ctx context.Context, all scene.Windows, lock *action.Lock, name string) (desktop.Window, error) {
	fitting := all.Where(func(w desktop.Window) bool { return t.refusal(lock, name, w) == nil })
	if len(fitting.Named(name)) > 0 {
		return t.named(ctx, all, fitting, name)
	}
	if alike := all.Named(name); len(alike) > 0 {
		return desktop.Window{}, poll.Retry(t.withCandidates(ctx, all, alike, t.refusal(lock, name, alike[0])))
	}
	w, err := t.named(ctx, all, all, name)
	if refusal := t.refusal(lock, name, w); err == nil && refusal != nil { // the name is a ref
		return w, refusal
	}
	return w, err
}

// refusal says why a name may not be bound to w, or is nil if it may.
func (t *Tracker) refusal(lock *action.Lock, name string, w desktop.Window) *action.Error {
	held, wasBound := lock.Held[name]
	switch {
	case len(lock.Apps) > 0 && !slices.ContainsFunc(lock.Apps, func(app string) bool { return scene.IsProgram(w, app) }):
		return action.Errorf(action.TargetNotFound, "%s belongs to %s, and this job works only in %s; open that program's window %q",
			scene.Title(w), w.App, strings.Join(lock.Apps, ", "), name)
	case w.PID != 0 && w.PID == t.Scope.Attention.Launched && w.PID != held.Window.PID:
		return nil
	case wasBound && !t.succeeds(w, name, held):
		return action.Errorf(action.TargetNotFound, "%s has closed, and nothing is sent to %s in its place; "+
			"open the right window and start again", scene.Title(held.Window), scene.Title(w))
	case lock.Saved && !scene.SurelyNamed(w, name):
		return action.Errorf(action.TargetNotFound, "%s is not %q and may be another program's, so nothing is sent to it; open the "+
			`right window, or give this one's whole title or its program's name as the routine's "window"`, scene.Title(w), name)
	}
	return nil
}

// succeeds reports whether w may take the place of a window that has closed.
func (t *Tracker) succeeds(w desktop.Window, name string, held action.Binding) bool {
	old := held.Window
	sibling := scene.Windows(held.Beside).Has(w.ID) && w.ID != old.ID
	if w.PID == old.PID {
		return !sibling || scene.Fold(w.Title) == scene.Fold(old.Title) || scene.IsProgram(w, name)
	}
	// A helper program, such as a viewer, may be started anew by each of the job's writes in another window.
	before := t.History.Before
	return w.App == old.App && before != nil && !before.Windows.Has(old.ID) && !before.Windows.Has(w.ID)
}

func (t *Tracker) outside(what string) error {
	names := t.Scope.Locks[0].Names
	return action.Errorf(action.OutsideWindow, "%s is outside the window that this job is locked onto (%s); nothing is done there",
		what, strings.Join(names, ", "))
}

// Confine reports a window that lies outside the lock.
func (t *Tracker) Confine(ctx context.Context, all scene.Windows, w desktop.Window) error {
	allowed, err := t.allowed(ctx, all)
	if err == nil && len(t.Scope.Locks) > 0 && !allowed.Has(w.ID) {
		return t.outside(scene.Title(w))
	}
	return err
}
