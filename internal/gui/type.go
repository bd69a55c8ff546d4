package gui

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"deskbot/internal/action"
	"deskbot/internal/deadline"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
	"deskbot/internal/secret"
	"deskbot/internal/verify"
)

// maxTyped is the most characters in one type action.
const maxTyped = 20_000

// timePerCharacter is what a text adds to its action's deadline.
const timePerCharacter = 50 * time.Millisecond

// TypeArgs are the arguments of type.
type TypeArgs struct {
	Text   string         `json:"text"`
	Target *action.Target `json:"target,omitempty" jsonschema:"the field; by default the focus"`
	Append bool           `json:"append,omitempty" jsonschema:"keep what the target holds"`
}

// typing is one type action.
type typing struct {
	*operation
	TypeArgs
	at    *locate.Spot
	typed verify.Typed // its Text has the secrets filled in

	sentAt time.Time
	unsure bool // what is read back of a cell may not be what its editor holds
}

var toType = locate.Criteria{
	Prefer: func(e *scene.Element) bool { return e.Editable() },
	Checks: []locate.Check{locate.Answering, locate.Unblocked, locate.Enabled, writable, locate.NotBehindMenu, reachable},
}

// writable refuses what is no field: a click on a label would leave the keys to whatever has the focus.
func writable(o *locate.Locator, at *locate.Spot) error {
	switch e := at.Element; {
	case e != nil && e.Role == desktop.RoleTextBox && e.State.Has(desktop.ReadOnly):
		return poll.NotYet(action.TargetDisabled, "%s is read-only", o.DescribeSpot(at))
	case e == nil || e.Editable() || e.Is(desktop.RoleCell, desktop.RoleCanvas) || at.Window.Terminal:
		return nil
	case e.Drawn && (at.Target != nil || e.Role == desktop.RoleComboBox), at.Target != nil && e.Is(desktop.RoleTable, desktop.RoleGroup):
		return nil
	}
	return action.Errorf(action.BadArguments, "%s takes no text; aim at a field, or use click or select", o.DescribeSpot(at))
}

func (c *Controller) typeTool() action.Tool {
	traits := action.Traits{
		Gesture: action.Typing, ReadsBack: true, Cancellable: true, Secrets: []string{"text"}, Usual: []string{"target", "text", "append"},
		Brief: "Replace a target's text, or type at the caret. It presses no Enter or Tab.",
	}
	return defineChecked(c, "type", action.Write, traits,
		"Enter text and read it back. With a target, its content is replaced unless append is true. Tabs and line breaks "+
			"press no key, and a one-line field refuses them: use key for Enter. {{secret:NAME}} enters a configured secret.",
		TypeArgs.intent, func(ctx context.Context, o *operation, args TypeArgs) (_ *action.Step, err error) {
			t := &typing{operation: o, TypeArgs: args}
			t.typed = verify.Typed{Append: args.Append, AtCaret: args.Target == nil, Secret: secret.Mentioned(args.Text)}
			if err := t.findField(ctx); err != nil {
				return nil, err
			}
			step := &action.Step{Intent: o.known, Ready: t.ready, Perform: t.perform, Verify: t.verify}
			if e := t.at.Element; e != nil && e.State.Has(desktop.Secret) && !t.typed.Secret {
				step.Intent.Summary = "type a password"
			}
			o.aimAt(&step.Intent, step.Intent.Summary+" into", t.at)
			step.Intent.Replace = step.Intent.Replace && !t.at.Window.Terminal
			t.typed.Text, err = o.Scope.Reveal(step.Intent.Text, t.at.Window.App)
			if err != nil {
				return step, err
			}
			t.orderDate()
			return step, cmp.Or(t.checkLines(), t.checkParts())
		})
}

func (a TypeArgs) intent() (action.Intent, error) {
	a.Text = strings.ReplaceAll(a.Text, "\r\n", "\n")
	intent := action.Intent{Text: a.Text, Replace: a.Target != nil && !a.Append, Input: true, Summary: "type " + scene.Quote(a.Text)}
	return intent, checkText(a)
}

func checkText(args TypeArgs) error {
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

func (t *typing) findField(ctx context.Context) (err error) {
	if t.Target != nil {
		t.at, err = t.Find(ctx, *t.Target, toType)
		return err
	}
	t.at, err = t.FindFocus(ctx, toKey)
	if err == nil && t.at.Element.Is(desktop.RoleTextBox) {
		err = t.Check(t.at, []locate.Check{locate.Enabled, writable})
	}
	return err
}

// field is the element that will hold the text, or nil if that is not known.
func (t *typing) field() *scene.Element {
	if e := t.at.Element; e != nil && (e.Editable() || e.Role == desktop.RoleComboBox && e.Drawn) && !t.at.Window.Terminal &&
		e.Role != desktop.RoleTerminal && e.Role != desktop.RoleCell {
		return e
	}
	return nil
}

func isMultiline(e *scene.Element) bool {
	return e != nil && (e.State.Has(desktop.Multiline) || e.Drawn && float64(e.Box.Dy()) > 44*max(e.Pane.Window.Scale, 1))
}

// checkLines refuses tabs and line breaks wherever they would act as keys.
func (t *typing) checkLines() error {
	unknown := t.at.Element == nil && !t.at.Window.Terminal
	if strings.ContainsAny(t.typed.Text, "\n\t") && !isMultiline(t.field()) && !unknown {
		return action.Errorf(action.BadArguments, "%s takes one line, and the text holds a tab or line break; "+
			"leave it out, and use key to press Enter or Tab", t.DescribeSpot(t.at))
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
		t.typed.Before = e.Value
	}
	return t.checkLines()
}

func (t *typing) perform(ctx context.Context, result *action.Result) error {
	t.reportTarget(result, t.at)
	e := t.field()
	if t.Background() && t.Target != nil && e != nil && e.Node != "" && (!t.Append || !e.State.Has(desktop.Secret)) {
		err := t.sent.note(t.Desk.SetValue(ctx, t.at.Window, e.Node, t.typed.Wanted()))
		if !errors.Is(err, desktop.ErrUnsupported) {
			return err
		}
	}
	if t.Target != nil {
		if err := t.abandonEditing(ctx); err != nil {
			return err
		}
		if err := t.focus(ctx); err != nil {
			return err
		}
		if err := t.pressKeys(ctx, t.at.Window, t.clearingKeys()...); err != nil {
			return err
		}
	}
	if t.inParts() {
		return t.typeParts(ctx)
	}
	if e := t.field(); e != nil && e.Segments > 0 {
		return t.sendText(ctx, segmentKeys(t.typed.Text))
	}
	if t.cell() == nil {
		return t.sendText(ctx, t.typed.Text)
	}
	rest, err := t.startEditing(ctx)
	if err != nil {
		return err
	}
	return t.sendText(ctx, rest)
}

var loneDigit = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b\d\b`) })

// segmentKeys is a date or time as a field in parts takes it: it moves on after two digits, and a space opens its calendar.
func segmentKeys(text string) string {
	return strings.ReplaceAll(loneDigit().ReplaceAllString(text, "0$0"), " ", "")
}

func (t *typing) sendText(ctx context.Context, text string) error {
	input, err := t.input(t.at.Window)
	if err == nil {
		err = t.hasKeyboard(ctx, t.at.Window)
	}
	if err != nil || text == "" {
		return err
	}
	hidden := t.at.Element != nil && t.at.Element.State.Has(desktop.Secret)
	deadline.Extend(ctx, time.Duration(len([]rune(text)))*timePerCharacter)
	return input.Text(ctx, text, desktop.TextOptions{Secret: hidden || t.typed.Secret})
}

// focus clicks the target, and waits until the program says that it has the keyboard, where it says such things.
func (t *typing) focus(ctx context.Context) error {
	e := t.field()
	if e != nil && e.State.Has(desktop.Focused) && e.Segments == 0 {
		return nil
	}
	t.stepAside(t.at)
	if err := t.click(ctx, t.at, leftClick); err != nil {
		return err
	}
	if e == nil || e.Drawn {
		return poll.Sleep(ctx, hoverRest)
	}
	began := time.Now()
	brief, cancel := context.WithTimeout(ctx, focusLag)
	defer cancel()
	if t.Desk.HasFocus(brief, t.at.Window, e.Node) {
		return nil
	}
	return poll.Until(ctx, t.SettleLimit(), func() error {
		s, err := t.readTree(ctx, t.at.Window)
		if err != nil {
			return err
		}
		now := s.Again(e)
		silent := s.Focus() == nil && e.Pane.Focus() == nil && time.Since(began) > focusLag
		if now != nil && now.State.Has(desktop.Focused) || silent {
			return nil
		}
		return poll.NotYet(action.FocusLost, "%s was clicked but did not take the focus, so nothing was typed", t.DescribeSpot(t.at))
	})
}

// readTree reads one window's tree, and leaves the operation's observation as it is.
func (o *operation) readTree(ctx context.Context, w desktop.Window) (*scene.Pane, error) {
	s, err := o.Observer.Observe(ctx, o.Now.Windows, scene.Windows{w}, scene.TreeOnly)
	if err != nil {
		return nil, err
	}
	return s.Panes[0], nil
}

// clearingKeys returns the keys that clear the field, or go to its end. Ctrl+A is not among them: old edit controls ignore
// it, and to Tk it means Home.
func (t *typing) clearingKeys() []desktop.Chord {
	e := t.field()
	switch {
	case t.at.Window.Terminal || t.at.Element.Is(desktop.RoleCell, desktop.RoleTable, desktop.RoleCanvas, desktop.RoleTerminal):
		return nil // typing replaces a cell by itself, and these keys would move about the grid
	case e != nil && e.Segments > 0 && t.Text == "":
		return slices.Repeat([]desktop.Chord{{desktop.Backspace}, {desktop.ArrowRight}}, e.Segments)
	case e != nil && e.Segments > 0: // each part is replaced as it is typed
		return nil
	case e != nil && e.Value == "" && !e.Drawn && !e.State.Has(desktop.Secret):
		return nil
	case isMultiline(e):
		return lineKeys(t.Append, desktop.Ctrl)
	}
	return lineKeys(t.Append)
}

// lineKeys clear a line or go to its end. With Ctrl held they do so for all lines.
func lineKeys(appends bool, held ...desktop.Key) []desktop.Chord {
	with := func(keys ...desktop.Key) desktop.Chord { return slices.Concat(held, keys) }
	if appends {
		return []desktop.Chord{with(desktop.End)}
	}
	return []desktop.Chord{with(desktop.Home), with(desktop.Shift, desktop.End), {desktop.Backspace}}
}
