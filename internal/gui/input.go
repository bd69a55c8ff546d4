package gui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/scene"
)

// sentFlag says whether an action's input may have reached a program. It alone sets a desktop write's Result.Sent.
type sentFlag struct {
	sent    bool
	refused bool // the latest input was kept back
}

// around wraps a step's Perform. What Ready does, such as opening a menu again, does not count.
func (f *sentFlag) around(perform func(context.Context, *action.Result) error) func(context.Context, *action.Result) error {
	return func(ctx context.Context, result *action.Result) error {
		*f = sentFlag{}
		defer func() { result.Sent = f.sent }()
		return perform(ctx, result)
	}
}

// note takes the result of a call that sends input, and returns it.
func (f *sentFlag) note(err error) error {
	f.refused = refused(err)
	f.sent = f.sent || !f.refused
	return err
}

// refused reports an error after which the input is known not to have gone out. After any other it may have.
func refused(err error) bool {
	return slices.Contains([]action.Code{action.TargetCovered, action.FocusLost, action.Unsupported}, action.CodeOf(err)) &&
		!errors.Is(err, desktop.ErrIntercepted)
}

// trackedInput is a back end's input that notes what it sends. A move of the pointer alone does not count.
type trackedInput struct {
	desktop.Input
	*sentFlag
	tracker *locate.Tracker
}

func (o *operation) input(w desktop.Window) (desktop.Input, error) {
	input, err := openInput(&o.Locator, w)
	return trackedInput{input, &o.sent, &o.Tracker}, err
}

func openInput(o *locate.Locator, w desktop.Window) (desktop.Input, error) {
	if o.Background() {
		return o.Desk.Background(w)
	}
	return o.Desk.Input(w)
}

func (in trackedInput) Button(ctx context.Context, b desktop.Button, down bool) error {
	if !down {
		return in.Input.Button(ctx, b, false)
	}
	return in.nameInterceptor(ctx, in.note(in.Input.Button(ctx, b, true)))
}

// nameInterceptor adds the title of a window that may have taken a press. The tracker leaves out a hidden program's.
func (in trackedInput) nameInterceptor(ctx context.Context, err error) error {
	intercepted, ok := errors.AsType[desktop.InterceptedError](err)
	if !ok {
		return err
	}
	all, _ := in.tracker.Windows(ctx)
	if w, open := all.ByID(intercepted.By); open {
		return fmt.Errorf("%w: %s", err, scene.Title(w))
	}
	return err
}

// Wheel sends the first notch by itself, because a back end that stops does not say how far it got.
func (in trackedInput) Wheel(ctx context.Context, dx, dy int) error {
	x, y := cmp.Compare(dx, 0), cmp.Compare(dy, 0)
	if err := in.note(in.Input.Wheel(ctx, x, y)); err != nil || x == dx && y == dy {
		return err
	}
	return in.Input.Wheel(ctx, dx-x, dy-y)
}

// Key counts a modifier when it is let go, as Alt alone then opens a menu, unless it was held for input that was refused.
func (in trackedInput) Key(ctx context.Context, k desktop.Key, down bool) error {
	err := in.Input.Key(ctx, k, down)
	if down && !k.IsModifier() || !down && k.IsModifier() && !in.refused {
		return in.note(err)
	}
	return err
}

// Text counts whatever happens, since it may stop part-way.
func (in trackedInput) Text(ctx context.Context, text string, opts desktop.TextOptions) error {
	in.sent = true
	return in.Input.Text(ctx, text, opts)
}

// withButton holds a button during do, and lets go of it whatever happens.
func withButton(ctx context.Context, input desktop.Input, button desktop.Button, do func() error) error {
	err := input.Button(ctx, button, true)
	if refused(err) {
		return err
	} else if err == nil {
		err = do()
	}
	release, cancel := context.WithTimeout(context.WithoutCancel(ctx), locate.CallLimit)
	defer cancel()
	return cmp.Or(err, input.Button(release, button, false))
}

// holding holds keys during do, and lets go of them whatever happens.
func holding(ctx context.Context, input desktop.Input, keys desktop.Chord, do func() error) error {
	if len(keys) == 0 {
		return do()
	}
	err := input.Key(ctx, keys[0], true)
	if refused(err) { // some keys act when they are let go
		return err
	} else if err == nil {
		err = holding(ctx, input, keys[1:], do)
	}
	release, cancel := context.WithTimeout(context.WithoutCancel(ctx), locate.CallLimit)
	defer cancel()
	return cmp.Or(err, input.Key(release, keys[0], false))
}

// pressKeys presses chords one after another, each only if w still has the keyboard.
func (o *operation) pressKeys(ctx context.Context, w desktop.Window, chords ...desktop.Chord) error {
	input, err := o.input(w)
	for _, chord := range chords {
		if err == nil {
			err = o.hasKeyboard(ctx, w)
		}
		if err == nil {
			err = holding(ctx, input, chord, func() error { return nil })
		}
	}
	return err
}

func (o *operation) hasKeyboard(ctx context.Context, w desktop.Window) error {
	if o.Background() {
		return nil
	}
	all, err := o.Windows(ctx)
	if err != nil {
		return err
	}
	active, found := all.First(func(w desktop.Window) bool { return w.Active })
	_, menuOpen := all.Family(w).First(scene.IsMenu)
	if active.ID == w.ID && all.Has(w.ID) || menuOpen && (!found || all.Family(w).Has(active.ID)) {
		return nil
	}
	return action.Errorf(action.FocusLost, "%s has lost the keyboard, so the keys were not sent; observe again", scene.Title(w))
}
