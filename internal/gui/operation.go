package gui

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

const defaultSettle = 2 * time.Second

// operation is one desktop action from its preparation to its verdict.
type operation struct {
	*Hands
	action.Request
	desk   desktop.Desktop
	eyes   *scene.Observer
	writes bool

	home   desktop.Window // the window whose family is observed
	sense  scene.Sense
	now    *scene.Scene // the latest observation
	readAt time.Time    // when the reading of its elements ended
	before *scene.Scene // the observation just before the input
	form   *scene.Pane  // whose fields the input acts on
}

func (h *Hands) begin(ctx context.Context, req action.Request, writes bool) (*operation, error) {
	desk, err := h.Desktop()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	if err := desk.Ready(ctx); err != nil {
		return nil, err
	}
	eyes := &scene.Observer{
		Desk: desk, Reader: h.opts.Reader, Shared: h.opts.Shared, Hides: h.opts.Hides,
		Redact: h.opts.Vault.Redact, TreeLimit: max(defaultSettle, time.Duration(h.opts.Config.GUI.Settle)),
	}
	return &operation{Hands: h, Request: req, desk: desk, eyes: eyes, writes: writes, sense: scene.AsNeeded}, nil
}

func (o *operation) windows(ctx context.Context) (scene.Windows, error) {
	return listWindows(ctx, o.eyes)
}

func (o *operation) settleLimit() time.Duration { return o.opts.Config.GUI.Settle.Or(defaultSettle) }

func (o *operation) patience() time.Duration { return cmp.Or(o.Scope.Patience, o.settleLimit()) }

func (o *operation) background() bool { return o.opts.Config.GUI.Input == "background" }

func (o *operation) input(w desktop.Window) (desktop.Input, error) {
	if o.background() {
		return o.desk.Background(w)
	}
	return o.desk.Input(w)
}

// family lists what is observed: the home window with its dialogs and menus, as far as they are still open.
func (o *operation) family(all scene.Windows) scene.Windows {
	if home, open := all.ByID(o.home.ID); open {
		return all.Family(home)
	}
	if o.home.ID == 0 && o.home.Kind == desktop.KindShell { // the bare desktop
		return scene.Windows{o.home}
	}
	return nil
}

// observe reads the home window's family afresh.
func (o *operation) observe(ctx context.Context, all scene.Windows) error {
	s, err := o.eyes.ObserveSteady(ctx, all, o.windows, o.family, o.sense)
	if err == nil {
		o.now, o.readAt = s, time.Now()
	}
	return err
}

// look lists the windows and observes.
func (o *operation) look(ctx context.Context) error {
	all, err := o.windows(ctx)
	if err != nil {
		return err
	}
	return o.observe(ctx, all)
}

// refresh brings the observation up to date. Reading elements is the dear part, so those read within maxAge are kept if
// the windows are the same and nothing but tints and carets have changed in their pictures.
func (o *operation) refresh(ctx context.Context, maxAge time.Duration) error {
	all, err := o.windows(ctx)
	if err != nil {
		return err
	}
	if time.Since(o.readAt) > maxAge || !slices.Equal(all, o.now.Windows) {
		return o.observe(ctx, all)
	}
	for _, pane := range o.now.Panes {
		if pane.Picture == nil {
			continue
		}
		picture, err := o.eyes.Capture(ctx, all, pane.Window)
		if err != nil || slices.ContainsFunc(scene.Patches(pane.Picture, picture, pane.Window.Scale), scene.Patch.Solid) {
			return o.observe(ctx, all)
		}
	}
	return nil
}

// refreshSteady is refresh for a baseline, which must not be torn.
func (o *operation) refreshSteady(ctx context.Context) error {
	if err := o.refresh(ctx, fresh); err != nil {
		return err
	}
	for _, pane := range o.now.Panes {
		if pane.Torn {
			o.readAt = time.Time{}
			return poll.NotYet(action.Timeout, "%s keeps moving, so nothing was sent", scene.Title(pane.Window))
		}
	}
	return nil
}

// describeWindow is a window as the gate and the journal get it.
func describeWindow(all scene.Windows, w desktop.Window) *action.Window {
	main := all.Main(w)
	described := &action.Window{
		ID: w.ID, Title: w.Title, App: cmp.Or(w.App, main.App), Class: w.Class, Kind: w.Kind, Frame: action.BoxOf(w.Frame),
		Scale: w.Scale, Terminal: w.Terminal, Own: w.Own,
	}
	if main.ID != w.ID {
		described.Main = main.Title
	}
	return described
}

// describeControl is an element as the gate and the journal get it.
func describeControl(s *scene.Scene, e *scene.Element) *action.Control {
	if e == nil {
		return nil
	}
	return &action.Control{
		Role: e.Role, Name: e.Name, Value: scene.Shorten(e.Value, 2000), Row: e.Row, Box: action.BoxOf(e.Box),
		Secret: e.State.Has(desktop.Secret), Ways: s.Ways(e),
	}
}

// aimAt completes a write's intent with where it would land. Doing is a verb phrase that the place can follow.
func (o *operation) aimAt(intent *action.Intent, doing string, at *spot) {
	intent.Input, intent.Window = true, describeWindow(o.now.Windows, at.window)
	intent.Control = describeControl(o.now, at.element)
	o.form = o.now.FormPane(at.window)
	intent.Form = o.form.Form(at.element)
	intent.Summary = doing + " " + o.describeSpot(at)
	if at.via != "" {
		intent.Point = action.PointOf(at.point)
	}
	if picture := o.eyes.Collage(o.now); picture != nil {
		intent.Picture = picture
	}
}

// report says in a result where input goes. From here on the job's attention is on that window.
func (o *operation) report(result *action.Result, at *spot) {
	if result.Via = at.via; at.via != "" {
		result.Point = action.PointOf(at.point)
	}
	o.attend(o.now.Windows, at.window)
}

// baseline makes the latest observation the one that effects are measured against, with pictures of this instant.
func (o *operation) baseline(ctx context.Context) {
	o.retake(ctx)
	o.before = o.now
	o.addToBackdrop()
	if backdrop := o.Scope.Backdrop; backdrop != nil {
		backdrop.Fixed = true
	}
	o.remember(o.Scope.Attention, func(m *memory) {
		m.before, m.after, m.readied, m.sense = o.now, nil, time.Now(), o.sense
		maps.DeleteFunc(m.inSight, func(id desktop.WindowID, _ []string) bool { return !o.now.Windows.Has(id) })
		for _, pane := range o.now.Panes {
			if pane.Drawn && !o.now.BehindOthers(pane) {
				m.inSight[pane.Window.ID] = pane.Lines()
			}
		}
	})
}

// retake renews the latest observation's pictures, and keeps its elements. It reports whether any has changed.
func (o *operation) retake(ctx context.Context) (changed bool) {
	for _, pane := range o.now.Panes {
		if pane.Picture == nil {
			continue
		}
		if picture, err := o.eyes.Capture(ctx, o.now.Windows, pane.Window); err == nil {
			changed = changed || scene.Differs(pane.Picture, picture, picture.Rect)
			pane.Picture = picture
		}
	}
	return changed
}
