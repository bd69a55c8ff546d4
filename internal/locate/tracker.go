// Package locate finds what an action is aimed at. A Tracker chooses the window, within the job's lock, and observes it;
// a Locator resolves targets in it and checks that input would reach them. Neither presses anything.
package locate

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

const (
	// DefaultSettle is the default of gui.settle.
	DefaultSettle = 2 * time.Second
	// CallLimit bounds a call into the window system, which a hung program or server can hold up.
	CallLimit = 5 * time.Second
	// MaxAge is how long elements are trusted without being read again, as long as their pixels stay the same.
	MaxAge = 250 * time.Millisecond
	// TreePoll is MaxAge while an effect is awaited.
	TreePoll = 60 * time.Millisecond

	// ConsoleTitle is in the title of every page of the console. A window that has it is never operated.
	ConsoleTitle = "deskbot console"
)

// Tracker keeps an up-to-date scene of the window that one action works in.
type Tracker struct {
	action.Request
	Desk     desktop.Desktop
	Observer *scene.Observer
	Settings config.GUI
	History  *History
	Writes   bool // the action will send input

	Home  desktop.Window // it is observed with its dialogs and menus
	Sense scene.Sense
	Now   *scene.Scene // the latest observation

	homeName string    // by which the action named it, if it did
	readAt   time.Time // when its elements were read; zero once they are known to be stale
}

// SettleLimit is gui.settle.
func (t *Tracker) SettleLimit() time.Duration { return t.Settings.Settle.Or(DefaultSettle) }

// TargetTimeout is how long a missing target is waited for.
func (t *Tracker) TargetTimeout() time.Duration {
	return cmp.Or(t.Scope.TargetTimeout, t.SettleLimit())
}

// Background reports whether input is posted to windows, and so needs none to be in front.
func (t *Tracker) Background() bool { return t.Settings.Input == "background" }

// Invalidate makes the next Refresh read the elements again.
func (t *Tracker) Invalidate() { t.readAt = time.Time{} }

// Windows lists the windows, with the console's marked as deskbot's own and hidden programs' titles left out.
func (t *Tracker) Windows(ctx context.Context) (scene.Windows, error) {
	ctx, cancel := context.WithTimeout(ctx, CallLimit)
	defer cancel()
	list, err := t.Desk.Windows(ctx)
	all := scene.Windows(list)
	for _, w := range all {
		if !w.Own && !w.Hidden && t.Observer.Hidden(w) {
			family := all.Family(w)
			for i, member := range all {
				if member.ID == w.ID || family.Has(member.ID) {
					all[i].Hidden, all[i].Title = true, ""
				}
			}
		}
		if w.Own || strings.Contains(w.Title, ConsoleTitle) {
			for _, member := range all.Family(w) {
				all[slices.IndexFunc(all, func(other desktop.Window) bool { return other.ID == member.ID })].Own = true
			}
		}
	}
	return all, err
}

// Family lists what is observed: the home window with its dialogs and menus, as far as they are still open and not minimised.
func (t *Tracker) Family(all scene.Windows) scene.Windows {
	if home, open := all.ByID(t.Home.ID); open {
		return all.Family(home).Where(func(w desktop.Window) bool { return !w.Minimized || w.ID == home.ID })
	}
	if t.Home.ID == 0 && t.Home.Kind == desktop.KindShell { // the bare desktop
		return scene.Windows{t.Home}
	}
	return nil
}

// observe reads the home window's family again.
func (t *Tracker) observe(ctx context.Context, all scene.Windows) error {
	return t.ObserveThese(ctx, all, t.Family)
}

// ObserveThese reads the windows that choose picks.
func (t *Tracker) ObserveThese(ctx context.Context, all scene.Windows, choose func(scene.Windows) scene.Windows) error {
	s, err := t.Observer.ObserveSteady(ctx, all, t.Windows, choose, t.Sense)
	if err != nil {
		return err
	}
	t.Now, t.readAt = s, time.Now()
	if slices.ContainsFunc(s.Panes, func(p *scene.Pane) bool { return p.Torn }) {
		t.Invalidate()
	}
	return nil
}

// Reread lists the windows and observes.
func (t *Tracker) Reread(ctx context.Context) error {
	all, err := t.Windows(ctx)
	if err != nil {
		return err
	}
	return t.observe(ctx, all)
}

// Refresh brings the observation up to date. Reading the tree is slow, so elements read within maxAge are kept if
// the windows are the same and only tints and carets have changed in their pictures.
func (t *Tracker) Refresh(ctx context.Context, maxAge time.Duration) error {
	all, err := t.Windows(ctx)
	if err != nil {
		return err
	}
	if time.Since(t.readAt) > maxAge || !slices.Equal(all, t.Now.Windows) {
		return t.observe(ctx, all)
	}
	for _, pane := range t.Now.Panes {
		if pane.Picture == nil {
			continue
		}
		picture, err := t.Observer.Capture(ctx, all, pane.Window)
		if err != nil || slices.ContainsFunc(scene.Patches(pane.Picture, picture, pane.Window.Scale), scene.Patch.Solid) {
			return t.observe(ctx, all)
		}
	}
	return nil
}

// RefreshSteady is Refresh for a baseline, which must not be torn.
func (t *Tracker) RefreshSteady(ctx context.Context) error {
	if err := t.Refresh(ctx, MaxAge); err != nil {
		return err
	}
	for _, pane := range t.Now.Panes {
		if pane.Torn {
			return poll.NotYet(action.Timeout, "%s keeps moving, so nothing was sent", scene.Title(pane.Window))
		}
	}
	return nil
}

// Recapture renews the latest observation's pictures, and keeps its elements. It reports whether any has changed.
func (t *Tracker) Recapture(ctx context.Context) (changed bool) {
	for _, pane := range t.Now.Panes {
		if pane.Picture == nil {
			continue
		}
		if picture, err := t.Observer.Capture(ctx, t.Now.Windows, pane.Window); err == nil {
			changed = changed || scene.Differs(pane.Picture, picture, picture.Rect)
			pane.Picture = picture
		}
	}
	return changed
}

// Menus lists the open menus of the home window.
func (t *Tracker) Menus(all scene.Windows) scene.Windows { return t.Family(all).Where(scene.IsMenu) }

// Hung reports a program that did not answer.
func (t *Tracker) Hung() error {
	for _, pane := range t.Now.Panes {
		if pane.Hung {
			return action.Errorf(action.Timeout, "%s", pane.Partial)
		}
	}
	return nil
}
