package gui

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
	"deskbot/internal/secret"
)

// maxTyped is the most characters in one type action.
const maxTyped = 20_000

type typeArgs struct {
	Text   string         `json:"text"`
	Target *action.Target `json:"target,omitempty" jsonschema:"the field; by default the focus"`
	Append bool           `json:"append,omitempty" jsonschema:"keep what the target holds"`
}

// typing is one type action.
type typing struct {
	*operation
	typeArgs
	at   *spot
	text string // with its secrets filled in
	held string // by the field beforehand

	sentAt time.Time
}

var toType = aim{
	prefer: func(e *scene.Element) bool { return e.Editable() },
	checks: []check{answering, unblocked, enabled, writable, notBehindMenu, reachable},
}

// writable refuses what is no field: a click on a label would leave the keys to whatever has the focus.
func writable(o *operation, at *spot) error {
	switch e := at.element; {
	case e != nil && e.Role == desktop.RoleTextBox && e.State.Has(desktop.ReadOnly):
		return poll.NotYet(action.TargetDisabled, "%s is read-only", o.describeSpot(at))
	case e == nil || e.Editable() || e.Is(desktop.RoleCell, desktop.RoleCanvas) || at.window.Terminal:
		return nil
	case e.Drawn && (at.target != nil || e.Role == desktop.RoleComboBox), at.target != nil && e.Is(desktop.RoleTable, desktop.RoleGroup):
		return nil
	}
	return action.Errorf(action.BadArguments, "%s takes no text; aim at a field, or use click or select", o.describeSpot(at))
}

func (h *Hands) typeTool() action.Tool {
	tool := action.Define("type", action.Write,
		"Enter text and read it back. With a target, its content is replaced unless append is true. Tabs and line breaks "+
			"press no key, and a one-line field refuses them: use key for Enter. {{secret:NAME}} enters a configured secret.",
		func(ctx context.Context, req action.Request, args typeArgs) (*action.Step, error) {
			args.Text = strings.ReplaceAll(args.Text, "\r\n", "\n")
			if err := checkText(args); err != nil {
				return nil, err
			}
			step := &action.Step{Intent: action.Intent{
				Text: args.Text, Replace: args.Target != nil && !args.Append, Input: true, Summary: "type " + scene.Quote(args.Text),
			}}
			o, err := h.begin(ctx, req, true)
			if err != nil {
				return step, err
			}
			t := &typing{operation: o, typeArgs: args}
			if err := t.locate(ctx); err != nil {
				return step, err
			}
			if e := t.at.element; e != nil && e.State.Has(desktop.Secret) && !secret.Mentioned(args.Text) {
				step.Intent.Summary = "type a password"
			}
			o.aimAt(&step.Intent, step.Intent.Summary+" into", t.at)
			step.Intent.Replace = step.Intent.Replace && !t.at.window.Terminal
			step.Ready, step.Perform, step.Verify = t.ready, t.perform, t.verify
			t.text, err = req.Scope.Reveal(args.Text, t.at.window.App)
			if err == nil {
				err = t.checkLines()
			}
			return step, err
		})
	tool.Desktop = true
	return tool
}

func checkText(args typeArgs) error {
	switch {
	case len([]rune(args.Text)) > maxTyped:
		return action.Errorf(action.BadArguments, "the text is over the limit of %d characters; write a file instead", maxTyped)
	case args.Text == "" && (args.Target == nil || args.Append):
		return action.Errorf(action.BadArguments, "the text is empty; with a target, that clears the field")
	case strings.ContainsFunc(args.Text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }):
		return action.Errorf(action.BadArguments, "the text holds a control character; use key to press keys")
	}
	return nil
}

func (t *typing) locate(ctx context.Context) (err error) {
	if t.Target != nil {
		t.at, err = t.find(ctx, *t.Target, toType)
		return err
	}
	t.at, err = t.findFocus(ctx, toKey)
	if err == nil && t.at.element.Is(desktop.RoleTextBox) {
		err = t.check(t.at, []check{enabled, writable})
	}
	return err
}

// field is the element that will hold the text, or nil if that is not known.
func (t *typing) field() *scene.Element {
	if e := t.at.element; e != nil && (e.Editable() || e.Role == desktop.RoleComboBox && e.Drawn) && !t.at.window.Terminal &&
		e.Role != desktop.RoleTerminal && e.Role != desktop.RoleCell {
		return e
	}
	return nil
}

func (t *typing) multiline() bool {
	e := t.field()
	return e != nil && (e.State.Has(desktop.Multiline) || e.Drawn && float64(e.Box.Dy()) > 44*max(t.at.window.Scale, 1))
}

// checkLines refuses tabs and line breaks wherever they would act as keys.
func (t *typing) checkLines() error {
	unknown := t.at.element == nil && !t.at.window.Terminal
	if strings.ContainsAny(t.text, "\n\t") && !t.multiline() && !unknown {
		return action.Errorf(action.BadArguments, "%s takes one line, and the text holds a tab or line break; "+
			"leave it out, and use key to press Enter or Tab", t.describeSpot(t.at))
	}
	return nil
}

func (t *typing) ready(ctx context.Context) (err error) {
	if t.Target == nil {
		t.at, err = t.readyFocus(ctx, t.at)
	} else {
		t.at, err = t.operation.ready(ctx, t.at, toType)
	}
	if err != nil {
		return err
	}
	if e := t.field(); e != nil {
		t.held = e.Value
	}
	return t.checkLines()
}

func (t *typing) perform(ctx context.Context, result *action.Result) error {
	t.report(result, t.at)
	result.Sent = true
	if e := t.field(); t.background() && t.Target != nil && e != nil && e.Node != "" && (!t.Append || !e.State.Has(desktop.Secret)) {
		if err := t.desk.SetValue(ctx, t.at.window, e.Node, t.wanted()); !errors.Is(err, desktop.ErrUnsupported) {
			return err
		}
	}
	if t.Target != nil {
		if err := t.focus(ctx); err != nil {
			return err
		}
		if err := t.strike(ctx, t.at.window, t.makeRoom()...); err != nil {
			return err
		}
	}
	input, err := t.input(t.at.window)
	if err == nil {
		err = t.hasKeyboard(ctx, t.at.window)
	}
	if err != nil || t.text == "" {
		return err
	}
	hidden := t.at.element != nil && t.at.element.State.Has(desktop.Secret)
	return input.Text(ctx, t.text, desktop.TextOptions{Secret: hidden || secret.Mentioned(t.Text)})
}

// focus clicks the target, and waits until the program says that it has the keyboard, where it says such things.
func (t *typing) focus(ctx context.Context) error {
	e := t.field()
	if e != nil && e.State.Has(desktop.Focused) {
		return nil
	}
	if err := t.click(ctx, &action.Result{}, t.at, leftClick); err != nil {
		return err
	}
	if e == nil || e.Drawn {
		return poll.Sleep(ctx, hoverRest)
	}
	began := time.Now()
	brief, cancel := context.WithTimeout(ctx, focusLag)
	defer cancel()
	if t.desk.HasFocus(brief, t.at.window, e.Node) {
		return nil
	}
	return poll.Until(ctx, t.settleLimit(), func() error {
		s, err := t.glance(ctx, t.at.window)
		if err != nil {
			return err
		}
		now := s.Again(e)
		silent := s.Focus() == nil && e.Pane.Focus() == nil && time.Since(began) > focusLag
		if now != nil && now.State.Has(desktop.Focused) || silent {
			return nil
		}
		return poll.NotYet(action.FocusLost, "%s was clicked but did not take the focus, so nothing was typed", t.describeSpot(t.at))
	})
}

// glance reads one window's tree, and leaves the operation's observation as it is.
func (o *operation) glance(ctx context.Context, w desktop.Window) (*scene.Pane, error) {
	s, err := o.eyes.Observe(ctx, o.now.Windows, scene.Windows{w}, scene.TreeOnly)
	if err != nil {
		return nil, err
	}
	return s.Panes[0], nil
}

// makeRoom returns the keys that clear the field, or go to its end. Ctrl+A is not among them: old edit controls ignore
// it, and to Tk it means Home.
func (t *typing) makeRoom() []desktop.Chord {
	home, end := desktop.Chord{desktop.Home}, desktop.Chord{desktop.End}
	toEnd := desktop.Chord{desktop.Shift, desktop.End}
	if t.multiline() {
		home, end = desktop.Chord{desktop.Ctrl, desktop.Home}, desktop.Chord{desktop.Ctrl, desktop.End}
		toEnd = desktop.Chord{desktop.Ctrl, desktop.Shift, desktop.End}
	}
	e := t.field()
	switch {
	case t.at.window.Terminal || t.at.element.Is(desktop.RoleCell, desktop.RoleTable, desktop.RoleCanvas, desktop.RoleTerminal):
		return nil // typing replaces a cell by itself, and these keys would move about the grid
	case e != nil && e.Value == "" && !e.Drawn && !e.State.Has(desktop.Secret):
		return nil
	case t.Append:
		return []desktop.Chord{end}
	}
	return []desktop.Chord{home, toEnd, {desktop.Backspace}}
}

// wanted is what a targeted field must hold afterwards.
func (t *typing) wanted() string {
	if t.Append {
		return t.held + t.text
	}
	return t.text
}
