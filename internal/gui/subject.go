package gui

import (
	"context"
	"slices"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// chooseHome decides which window the operation works in: the one that is named, else the one that the job has been
// working in, else the locked one, else the one in front. The home has ID 0 if the desktop is empty.
func (o *operation) chooseHome(ctx context.Context, all scene.Windows, name string) error {
	allowed, err := o.allowed(ctx, all)
	if err != nil {
		return err
	}
	if name != "" {
		o.home, err = o.namedWithin(ctx, all, allowed, name)
		return err
	}
	attention := *o.Scope.Attention
	usable := allowed.Where(scene.Workable)
	w, found := usable.ByID(attention.Window)
	if !found && attention.PID != 0 {
		w, found = usable.First(func(w desktop.Window) bool { return w.PID == attention.PID })
	}
	if !found && len(o.Scope.Locks) > 0 {
		w, found = usable.First(func(desktop.Window) bool { return true })
	}
	if !found && attention.Window != 0 && o.writes {
		return poll.NotYet(action.FocusLost, "the window that this job worked in has closed, and nothing is sent to whatever "+
			`is in front now; observe, or name a "window"`)
	}
	if !found {
		w = inFront(usable)
	}
	if o.home = all.Main(w); !allowed.Has(o.home.ID) {
		o.home = w
	}
	return nil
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

// attend makes w's main window the one that the job works in.
func (o *operation) attend(all scene.Windows, w desktop.Window) {
	if main := all.Main(w); scene.Workable(main) && !main.Own {
		*o.Scope.Attention = action.Attention{Window: main.ID, PID: main.PID}
	}
}

// allowed lists the windows that lie within every lock.
func (o *operation) allowed(ctx context.Context, all scene.Windows) (scene.Windows, error) {
	allowed := all
	for _, lock := range o.Scope.Locks {
		var inside scene.Windows
		var missing error
		for _, name := range lock.Names {
			w, held := all.ByID(lock.Held[name])
			if !held {
				var err error
				if w, err = o.named(ctx, all, all, name); action.CodeOf(err) == action.TargetNotFound {
					missing = err
					continue
				} else if err != nil {
					return nil, err
				}
				lock.Held[name] = w.ID
			}
			inside = append(inside, all.Family(w)...)
		}
		if len(inside) == 0 {
			return nil, missing
		}
		allowed = allowed.Where(func(w desktop.Window) bool { return inside.Has(w.ID) })
	}
	if len(allowed) == 0 && len(o.Scope.Locks) > 0 {
		return nil, o.outside("that window")
	}
	return allowed, nil
}

func (o *operation) outside(what string) error {
	names := o.Scope.Locks[0].Names
	return action.Errorf(action.OutsideWindow, "%s is outside the window that this job is locked onto (%s); nothing is done there",
		what, strings.Join(names, ", "))
}

// confine reports a window that lies outside the lock.
func (o *operation) confine(ctx context.Context, all scene.Windows, w desktop.Window) error {
	allowed, err := o.allowed(ctx, all)
	if err == nil && len(o.Scope.Locks) > 0 && !allowed.Has(w.ID) {
		return o.outside(scene.Title(w))
	}
	return err
}

// namedWithin finds a window by name among those allowed, and tells one that is outside from one that does not exist.
func (o *operation) namedWithin(ctx context.Context, all, allowed scene.Windows, name string) (desktop.Window, error) {
	for _, lock := range o.Scope.Locks {
		if w, held := allowed.ByID(lock.Held[name]); held {
			return w, nil
		}
	}
	if len(allowed.Named(name)) > 0 {
		return o.named(ctx, all, allowed, name)
	}
	w, err := o.named(ctx, all, all, name)
	if err == nil && !allowed.Has(w.ID) {
		err = o.outside(scene.Title(w))
	}
	return w, err
}

// named finds the one window among some that has a ref, a part of a title or a program's name.
func (o *operation) named(ctx context.Context, all, among scene.Windows, name string) (desktop.Window, error) {
	matches := among.Named(name)
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return desktop.Window{}, o.listing(ctx, all, matches, action.Errorf(action.AmbiguousTarget,
			"%d windows match %q; give more of the title, or a window's ref", len(matches), name))
	case action.IsRef(name):
		w, _, err := o.eyes.WindowOf(ctx, all, name)
		return w, err
	}
	return desktop.Window{}, poll.Retry(o.listing(ctx, all, all.Where(scene.Workable), action.Errorf(action.TargetNotFound,
		"no window has %q in its title or as its program's name", name)))
}

// listing adds windows to an error as its candidates.
func (o *operation) listing(ctx context.Context, all, windows scene.Windows, failure *action.Error) error {
	s := &scene.Scene{Windows: all}
	if err := o.eyes.Name(ctx, s); err != nil {
		return err
	}
	for _, w := range windows {
		failure.Candidates = append(failure.Candidates, action.Candidate{
			Ref: s.WindowRef(w.ID), Role: string(w.Kind), Name: w.Title, Box: action.BoxOf(w.Frame),
		})
	}
	return failure
}

// enter chooses the home window and observes it.
func (o *operation) enter(ctx context.Context, name string) error {
	all, err := o.windows(ctx)
	if err == nil {
		err = o.chooseHome(ctx, all, name)
	}
	if err != nil {
		return err
	}
	if o.writes && o.eyes.Hidden(o.home) {
		return denyHidden(o.home)
	}
	if o.carryOn(ctx, all) {
		return nil
	}
	return o.observe(ctx, all)
}

// carryOn starts a write from the observation that the job's last one has just settled on, if not even a caret has
// changed since. It reports whether it did.
func (o *operation) carryOn(ctx context.Context, all scene.Windows) bool {
	last := o.recall(o.Scope.Attention)
	recent := last.after != nil && last.sense == o.sense && time.Since(last.settled) <= treePoll
	if !o.writes || o.now != nil || !recent || !o.stillShows(ctx, all, last.after) {
		return false
	}
	o.now, o.readAt = last.after, last.settled
	return true
}

// stillShows reports whether the windows and every pixel of the home's are as in s.
func (o *operation) stillShows(ctx context.Context, all scene.Windows, s *scene.Scene) bool {
	return slices.Equal(all, s.Windows) && slices.EqualFunc(o.family(all), s.Panes, func(w desktop.Window, pane *scene.Pane) bool {
		if w != pane.Window || pane.Picture == nil || pane.Unsure() {
			return false
		}
		picture, err := o.eyes.Capture(ctx, all, w)
		return err == nil && !scene.Differs(pane.Picture, picture, picture.Rect)
	})
}

func denyHidden(w desktop.Window) error {
	if w.Own {
		return action.Errorf(action.Denied, `%s is deskbot's own console or terminal, which it never operates; name another "window"`,
			scene.Title(w))
	}
	return action.Errorf(action.Denied, "%s is listed in safety.hide_apps, and is neither seen nor operated", w.App)
}
