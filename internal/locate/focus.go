package locate

import (
	"context"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// FindFocus returns where keys would go: the focus of the job's window or of the dialog over it, even if something else
// has taken the keyboard meanwhile.
func (l *Locator) FindFocus(ctx context.Context, wanted Criteria) (at *Spot, err error) {
	err = l.Await(ctx, l.TargetTimeout, func() error {
		if err := l.Enter(ctx, l.Window); err != nil {
			return err
		}
		unaimed := l.Window == "" && len(l.Scope.Locks) == 0 && l.Scope.Attention.Window == 0
		active, _ := l.Now.Windows.First(func(w desktop.Window) bool { return w.Active })
		if unaimed && active.Own {
			return denyHidden(active)
		}
		at = l.FocusSpot()
		if at == nil {
			return poll.NotYet(action.FocusLost, "no window is open to take keys")
		}
		return l.Check(at, wanted.Checks)
	})
	return at, err
}

// FocusSpot returns where keys would go in the latest observation, or nil.
func (l *Locator) FocusSpot() *Spot {
	family := l.Family(l.Now.Windows).Where(func(w desktop.Window) bool {
		_, blocked := l.Now.Windows.Blocker(w)
		return scene.Workable(w) && !blocked
	})
	if len(family) == 0 {
		return nil
	}
	w, active := family.First(func(w desktop.Window) bool { return w.Active })
	if !active {
		w = family[0]
	}
	at := &Spot{Window: w}
	if pane := l.Now.Pane(w.ID); pane != nil {
		at.Element = pane.Focus()
	}
	if top := l.Now.Panes[0]; scene.IsMenu(top.Window) {
		for _, e := range top.Elements {
			if e.Role == desktop.RoleMenuItem && e.State.Has(desktop.Selected|desktop.Focused) {
				at.Element = e
			}
		}
	}
	return at
}
