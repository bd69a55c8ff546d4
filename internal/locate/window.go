package locate

import (
	"context"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// ChooseHome decides which window the action works in: the one that is named, else the one that the job has been
// working in, else the locked one, else the one in front. The home has ID 0 if the desktop is empty.
func (t *Tracker) ChooseHome(ctx context.Context, all scene.Windows, name string) error {
	allowed, err := t.allowed(ctx, all)
	if err != nil {
		return err
	}
	if name != "" {
		return t.chooseNamed(ctx, all, allowed, name)
	}
	attention := *t.Scope.Attention
	usable := allowed.Where(scene.Workable)
	w, found := usable.First(func(w desktop.Window) bool { return w.ID == attention.Window && w.PID == attention.PID })
	if !found && attention.PID != 0 {
		w, found = usable.First(func(w desktop.Window) bool { return w.PID == attention.PID })
	}
	if !found && len(t.Scope.Locks) > 0 {
		w, found = usable.First(func(desktop.Window) bool { return true })
	}
	if !found && attention.Window != 0 && t.Writes {
		return poll.NotYet(action.FocusLost, "the window that this job worked in has closed, and nothing is sent to whatever "+
			`is in front now; observe, or name a "window"`)
	}
	if !found {
		w = inFront(usable)
	}
	t.Home = all.Main(w)
	if !allowed.Has(t.Home.ID) {
		t.Home = w
	}
	return nil
}

// chooseNamed makes a named window the home. A name that the job has already written under stays with that process.
func (t *Tracker) chooseNamed(ctx context.Context, all, allowed scene.Windows, name string) (err error) {
	t.homeName = name
	attention := *t.Scope.Attention
	if !t.Writes || name != attention.Name || len(t.Scope.Locks) > 0 {
		t.Home, err = t.namedWithin(ctx, all, allowed, name)
		return err
	}
	own := allowed.Where(func(w desktop.Window) bool { return w.PID == attention.PID })
	if len(own.Named(name)) > 0 {
		t.Home, err = t.named(ctx, all, own, name)
		return err
	}
	if t.Home, err = t.named(ctx, all, all, name); err != nil || action.IsRef(name) {
		return err
	}
	return poll.NotYet(action.TargetNotFound, "the window %q that this job worked in has gone, and nothing is sent to %s in its "+
		"place; observe that window first if it is the right one", name, scene.Title(t.Home))
}

// inFront is the window that the person is working in, apart from deskbot's own.
func inFront(windows scene.Windows) desktop.Window {
	shown := windows.Where(func(w desktop.Window) bool { return !w.Own && !w.Minimized })
	w, active := shown.First(func(w desktop.Window) bool { return w.Active })
	if !active && len(shown) > 0 {
		return shown[0]
	}
	return w
}

// WorkIn makes w's main window the one that the job works in from now on.
func (t *Tracker) WorkIn(all scene.Windows, w desktop.Window) {
	main, attention := all.Main(w), t.Scope.Attention
	if !scene.Workable(main) || main.Own {
		return
	}
	if t.homeName != "" || main.PID != attention.PID {
		attention.Name = t.homeName
	}
	attention.Window, attention.PID = main.ID, main.PID
}

// namedWithin finds a window by name among those allowed, and tells one that is outside from one that does not exist.
func (t *Tracker) namedWithin(ctx context.Context, all, allowed scene.Windows, name string) (desktop.Window, error) {
	for _, lock := range t.Scope.Locks {
		if w, held := heldWindow(allowed, lock, name); held {
			return w, nil
		}
	}
	if len(allowed.Named(name)) > 0 {
		return t.named(ctx, all, allowed, name)
	}
	w, err := t.named(ctx, all, all, name)
	if err == nil && !allowed.Has(w.ID) {
		err = t.outside(scene.Title(w))
	}
	return w, err
}

// named finds the one window among some that has a ref, a part of a title or a program's name.
func (t *Tracker) named(ctx context.Context, all, among scene.Windows, name string) (desktop.Window, error) {
	matches := among.Named(name)
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return desktop.Window{}, t.withCandidates(ctx, all, matches, action.Errorf(action.AmbiguousTarget,
			"%d windows match %q; give more of the title, or a window's ref", len(matches), name))
	case action.IsRef(name):
		w, _, err := t.Observer.WindowOf(ctx, all, name)
		return w, err
	}
	return desktop.Window{}, poll.Retry(t.withCandidates(ctx, all, all.Where(scene.Workable), action.Errorf(action.TargetNotFound,
		"no window has %q in its title or as its program's name", name)))
}

// withCandidates adds windows to an error as its candidates.
func (t *Tracker) withCandidates(ctx context.Context, all, windows scene.Windows, failure *action.Error) error {
	s := &scene.Scene{Windows: all}
	if err := t.Observer.Name(ctx, s); err != nil {
		return err
	}
	for _, w := range windows {
		failure.Candidates = append(failure.Candidates, action.Candidate{
			Ref: s.WindowRef(w.ID), Role: string(w.Kind), Name: w.Title, Box: action.BoxOf(w.Frame),
		})
	}
	return failure
}

// Enter chooses the home window and observes it.
func (t *Tracker) Enter(ctx context.Context, name string) error {
	all, err := t.Windows(ctx)
	if err == nil {
		err = t.ChooseHome(ctx, all, name)
	}
	if err != nil {
		return err
	}
	if t.Writes && t.Observer.Hidden(t.Home) {
		return denyHidden(t.Home)
	}
	if t.Writes && t.Now == nil && t.ReuseSettled(ctx, all) {
		return nil
	}
	return t.observe(ctx, all)
}

func denyHidden(w desktop.Window) error {
	if w.Own {
		return action.Errorf(action.Denied, `%s is deskbot's own console or terminal, which it never operates; name another "window"`,
			scene.Title(w))
	}
	return action.Errorf(action.Denied, "%s is listed in safety.hide_apps, and is neither seen nor operated", w.App)
}

// moveTo makes w's main window the home, if the lock allows w, and observes it.
func (t *Tracker) moveTo(ctx context.Context, all scene.Windows, w desktop.Window) error {
	if err := t.Confine(ctx, all, w); err != nil {
		return err
	}
	if t.Observer.Hidden(w) {
		return denyHidden(w)
	}
	t.Home = all.Main(w)
	if t.Confine(ctx, all, t.Home) != nil || !all.Family(t.Home).Has(w.ID) {
		t.Home = w
	}
	return t.observe(ctx, all)
}
