package gui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"runtime"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// follow presses the item with this name in the menu that the last click opened.
func (s *selection) follow(ctx context.Context, result *action.Result, name string, known scene.Windows) error {
	item, err := s.findItem(ctx, name, known)
	if err == nil && s.browsing && !s.origin.Is(desktop.RoleComboBox) {
		err = opensMenu(item)
	}
	if err != nil {
		return err
	}
	at := locate.SpotOf(item)
	intent := action.Intent{Tool: "select", Effect: action.Write, Choice: []string{name}}
	s.aimAt(&intent, "select", at)
	if err := cmp.Or(s.Scope.Permit(intent), s.Check(at, toPress.Checks)); err != nil {
		return action.AsError(err)
	}
	if s.last, err = s.operation.ready(ctx, at, toPress); err != nil {
		return err
	}
	s.reportTarget(result, s.last)
	return s.click(ctx, s.last, leftClick)
}

// findItem waits for a new menu with the item in it. A long list is scrolled to its top, and then through.
func (s *selection) findItem(ctx context.Context, name string, known scene.Windows) (item *scene.Element, err error) {
	var menu *scene.Pane
	search := func() error {
		if err := cmp.Or(s.AwaitPaint(ctx), s.Reread(ctx), s.Hung()); err != nil {
			return err
		}
		if len(s.Now.Panes) == 0 {
			return action.Errorf(action.TargetNotFound, "the window closed before %q could be chosen", name)
		}
		target := action.Target{Text: name}
		menu = s.Now.Panes[0]
		if !scene.IsMenu(menu.Window) || known.Has(menu.Window.ID) {
			item = s.newItem(menu, name)
			if item != nil {
				return nil
			}
			target.Type = string(desktop.RoleOption) // a web page draws its lists itself
		}
		if item, err = s.Now.Only(menu).Find(target, nil); err != nil {
			if s.leftOpen() {
				err = &scene.Miss{Code: action.TargetNotFound, Detail: "nothing is named " + scene.Quote(name)}
			}
			return poll.Retry(s.Observer.Explain(ctx, s.Now, listing(err, menu, target.Type == "" || s.leftOpen())))
		}
		return nil
	}
	err = poll.Until(ctx, s.SettleLimit(), search)
	if action.CodeOf(err) != action.TargetNotFound || s.reached == nil || menu == nil || !scene.IsMenu(menu.Window) {
		return item, err
	}
	for notches := -MaxNotches; action.CodeOf(err) == action.TargetNotFound; notches = 2 {
		was := menu
		if err := s.scrollList(ctx, menu.Window, notches); err != nil {
			return nil, action.AsError(err)
		}
		err = search()
		if notches > 0 && slices.Equal(was.Lines(), menu.Lines()) {
			break
		}
	}
	if err != nil {
		return nil, action.AsError(err)
	}
	return item, nil
}

// newItem returns the one item with this name that the last click has brought up inside a window, or nil.
func (s *selection) newItem(pane *scene.Pane, name string) *scene.Element {
	items := slices.DeleteFunc(slices.Clone(pane.Elements), func(e *scene.Element) bool {
		return !e.Is(desktop.RoleMenuItem, desktop.RoleOption) || !scene.SameName(e.Name, name) ||
			slices.ContainsFunc(s.before.Elements(), func(old *scene.Element) bool { return old.Same(e) && old.Box == e.Box })
	})
	if len(items) != 1 {
		return nil
	}
	return items[0]
}

// leftOpen reports a menu inside the window that was not there before the first click.
func (s *selection) leftOpen() bool {
	return s.Now.Pane(s.at.Window.ID).HasOpenMenu() && s.origin != nil && !s.origin.Pane.HasOpenMenu()
}

// closeInnerMenus presses Escape while such a menu shows.
func (s *selection) closeInnerMenus(ctx context.Context) error {
	for range len(s.path) {
		if s.Reread(ctx) != nil || !s.leftOpen() {
			break // the failure that led here is the one to report
		}
		if err := cmp.Or(s.pressKeys(ctx, s.at.Window, desktop.Chord{desktop.Escape}), s.AwaitStill(ctx, s.at.Window)); err != nil {
			return err
		}
	}
	return nil
}

func (s *selection) scrollList(ctx context.Context, list desktop.Window, notches int) error {
	over := &locate.Spot{Window: list, Point: scene.Centre(list.Client)}
	if err := s.OnTop(ctx, over); err != nil {
		return err
	}
	s.scrolled = true
	if err := s.wheel(ctx, over, image.Pt(0, notches)); err != nil {
		return err
	}
	return s.AwaitStill(ctx, list)
}

// listing makes an open menu's items the candidates of a miss in it.
func listing(err error, menu *scene.Pane, opened bool) error {
	miss, ok := errors.AsType[*scene.Miss](err)
	switch {
	case !ok || miss.Code != action.TargetNotFound:
	case opened:
		miss.Detail, miss.Elements = miss.Detail+" in the menu that opened", append(miss.Elements, menu.MenuItems()...)
	default:
		miss.Detail = "no menu or list opened, and " + miss.Detail
	}
	return err
}

const (
	minTitleBar = 14 // pixels
	// menuGrace is how long after opening a GTK menu takes no click outside it for a dismissal.
	menuGrace = 600 * time.Millisecond
)

// closeMenus leaves no menu open after a path that led nowhere. It sends input only while one is.
func (s *selection) closeMenus(ctx context.Context) error {
	return cmp.Or(s.closeUpTo(ctx, len(s.path)+2), s.closeInnerMenus(ctx))
}

// closeUpTo tries this many times to close the topmost menu.
func (s *selection) closeUpTo(ctx context.Context, tries int) error {
	// After Escape, Windows keeps the keyboard in the menu bar. A second click on the entry leaves it altogether.
	fromBar := runtime.GOOS == "windows" && s.first.button == desktop.Left && s.origin.Is(desktop.RoleMenuItem, desktop.RoleText) && !scene.IsMenu(s.at.Window)
	// Some dialogs take Escape for Cancel even while their list is open. A click on the title closes only the list.
	w := s.at.Window
	if scene.IsMenu(w) {
		w = s.Now.Windows.Main(w)
	}
	title := &locate.Spot{Window: w, Point: image.Pt(scene.Centre(w.Frame).X, (w.Frame.Min.Y+w.Client.Min.Y)/2)}
	byTitle := w.Kind == desktop.KindDialog && w.Client.Min.Y-w.Frame.Min.Y >= minTitleBar && !s.Background()
	for range tries {
		all, err := s.Windows(ctx)
		menus := s.Menus(all)
		switch {
		case err != nil || len(menus) == 0:
			return nil // the failure that led here is the one to report
		case fromBar && s.hoverOver(ctx, s.at) == nil:
			fromBar, err = false, s.press(ctx, s.at, leftClick)
		case byTitle && s.hoverOver(ctx, title) == nil:
			byTitle, err = false, cmp.Or(poll.Sleep(ctx, menuGrace-time.Since(s.openedAt)), s.press(ctx, title, leftClick))
		case byTitle && s.origin.Is(desktop.RoleComboBox) && s.origin.Value != "": // the list lies over the title
			byTitle = false
			_ = s.follow(ctx, &action.Result{}, s.origin.Value, nil) // if it is not there, Escape is next
		default:
			err = s.pressKeys(ctx, w, desktop.Chord{desktop.Escape})
		}
		if err != nil {
			return err
		}
		_ = poll.Until(ctx, s.SettleLimit(), func() error { // one that stays is the next round's
			if all, err := s.Windows(ctx); err != nil || !all.Has(menus[0].ID) {
				return err
			}
			return poll.NotYet(action.TargetCovered, "the menu is still open")
		})
	}
	return nil
}

// restoreChoice puts back the value of a drop-down whose list was searched in vain, since in some the wheel moves the choice.
// If that fails, the result says what it holds now.
func (s *selection) restoreChoice(ctx context.Context, result *action.Result) error {
	if !s.scrolled {
		return nil
	}
	now, err := s.changedChoice(ctx)
	if now != nil && s.origin.Value != "" {
		err = s.chooseAgain(ctx)
		_ = poll.Until(ctx, s.SettleLimit(), func() error { // the last look that worked decides
			seen, err := s.changedChoice(ctx)
			if err != nil {
				return err
			}
			now = seen
			if now != nil {
				return poll.NotYet(action.NoChange, "the value is not back")
			}
			return nil
		})
	}
	switch {
	case now != nil:
		result.Outcome = action.Changed
		result.Changes = append(result.Changes, fmt.Sprintf("the search left %s at %s", s.origin, scene.Quote(now.Value)))
		result.Diff = append(result.Diff, action.Change{Kind: action.TextChanged, Role: now.Role, Name: now.Name, Now: now.Value})
	case err != nil:
		return fmt.Errorf("the search may have changed %s: %w", s.origin, err)
	}
	return err
}

// changedChoice looks again, and returns the drop-down if it no longer holds its value.
func (s *selection) changedChoice(ctx context.Context) (*scene.Element, error) {
	if err := s.Reread(ctx); err != nil {
		return nil, err
	}
	if now := s.Now.Pane(s.origin.Pane.Window.ID).Again(s.origin); now != nil && now.Value != s.origin.Value {
		return now, nil
	}
	return nil, nil
}

// chooseAgain picks the value that the drop-down had, or at least leaves no list open.
func (s *selection) chooseAgain(ctx context.Context) error {
	known := s.Menus(s.Now.Windows)
	if s.hoverOver(ctx, s.at) != nil || s.press(ctx, s.at, leftClick) != nil || s.follow(ctx, &action.Result{}, s.origin.Value, known) != nil {
		return s.closeMenus(ctx)
	}
	return nil
}
