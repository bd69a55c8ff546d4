package guide

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/gui"
	"deskbot/internal/journal"
	"deskbot/internal/scene"
	"deskbot/internal/secret"
	"deskbot/internal/vocab"
)

// maxRounds is how often the model is asked about one page of a form.
const maxRounds = 2

// form is what has been entered since the last commit.
type form struct {
	place   string // the page that rounds counts for
	rounds  int
	asked   string
	entries []*entry
	sent    bool       // some entry changed a field
	grey    []*control // the buttons that were disabled before the first entry
	picked  bool       // the run chose the record that it shows
}

func (f *form) has(field *field) bool {
	return slices.ContainsFunc(f.entries, func(e *entry) bool {
		return field.Node != "" && e.field.Node == field.Node || e.field.key == field.key && e.field.Pane.Window.ID == field.Pane.Window.ID && tabKey(e.field.control) == tabKey(field.control)
	})
}

func (g *guide) enterAll(ctx context.Context, entries []*entry) error {
	for _, e := range entries {
		if err := g.enter(ctx, e); err != nil {
			return err
		}
		g.form.entries = append(g.form.entries, e)
		g.task.credit(e)
		if e.value != e.field.value {
			g.done = append(g.done, fmt.Sprintf("%s = %s", e.field.name, e.shown()))
		}
	}
	return nil
}

// credit accounts for the parts of the task that gave a value and named its field.
func (t *task) credit(e *entry) {
	t.labels = append(t.labels, t.mention(e.field.words()).Spans...)
	if e.at != (span{}) {
		t.values = append(t.values, e.at)
	} else {
		t.copied = true
	}
	if e.field.kind != textField || e.value == e.field.value {
		return
	}
	t.typed = true
	if tokens := t.tokensIn(e.at); len(tokens) > 0 && tokens[len(tokens)-1].Kind != vocab.Code && !t.quoted(e.at) {
		t.texts = append(t.texts, e.at)
	}
}

func (e *entry) shown() string {
	if e.field.is(desktop.Secret) {
		return "••••"
	}
	return scene.Shorten(e.value, 80)
}

func (g *guide) enter(ctx context.Context, e *entry) error {
	f := e.field
	if f.kind == textField && (f.value == e.value || strings.EqualFold(f.value, e.value) && !g.task.isLiteral(e.at)) {
		return nil
	}
	c, call, err := g.entering(e)
	if err != nil {
		return err
	}
	result, err := g.doAt(ctx, c, call)
	if err == nil && isMishap(e, result) {
		if err = g.closeSuggestions(ctx); err == nil {
			result, err = g.doAt(ctx, c, call)
		}
	}
	if err != nil {
		return err
	}
	g.form.sent = g.form.sent || result.Sent
	if !result.OK && (result.Actual == nil || !g.sameValue(*result.Actual, e.value)) {
		return g.halt(journal.Failed, "%q did not take %q, so the form was not saved: %s.",
			f.name, e.shown(), result.Detail)
	}
	if f.kind == textField && result.Evidence.Response != nil && result.Evidence.Response.Menu {
		return g.closeSuggestions(ctx)
	}
	return nil
}

// isMishap reports an entry that can safely be made once more: a late list of suggestions took the click, or the program
// filled the field in as it got the focus. Typing replaces what a field holds.
func isMishap(e *entry, result action.Result) bool {
	oneLine := e.field.kind == textField && !e.field.is(desktop.Multiline)
	prefilled := result.Actual != nil && *result.Actual != e.value && strings.HasSuffix(*result.Actual, e.value)
	return oneLine && (prefilled || result.Error == action.FocusLost) || result.Error == action.TargetCovered && !result.Sent
}

// entering returns the control that takes an entry, and the action that gives it.
func (g *guide) entering(e *entry) (*control, func(action.Target) action.Call, error) {
	f := e.field
	if f.kind != textField {
		c, value := f.control, e.value
		if at := slices.IndexFunc(f.options, func(o option) bool { return o.name == e.value && o.control != nil }); at >= 0 {
			c, value = f.options[at].control, "true"
		}
		return c, func(target action.Target) action.Call {
			return action.NewCall("select", gui.SelectArgs{Target: &target, Value: gui.Path(value)})
		}, nil
	}
	args := gui.TypeArgs{Text: e.value}
	switch {
	case !f.is(desktop.Multiline) || f.value == "":
	case g.task.asksFor(appending):
		if !strings.HasSuffix(f.value, "\n") {
			args.Text = "\n" + e.value
		}
		args.Append, e.value = true, f.value+args.Text
	case g.page.isEditor() || !g.task.follows(becoming, e.at):
		return nil, nil, g.halt(journal.Failed, "%q already holds text, and the task does not say to replace it. Say what it is to be changed to.", f.name)
	}
	return f.control, func(target action.Target) action.Call {
		args.Target = &target
		return action.NewCall("type", args)
	}, nil
}

// sameValue allows for a field that writes a number in its own way, and for a ledger that gives an expense its sign.
func (g *guide) sameValue(held, wanted string) bool {
	return scene.Fold(held) == scene.Fold(wanted) || sameNumber(held, wanted) || sameNumber(held, "-"+wanted) && spending.In(g.task.Text)
}

// rewritten returns the entry that has kept a press back because the program gave it its sign, or nil. Entered that way,
// it stays.
func (g *guide) rewritten(press action.Result) *entry {
	for _, e := range g.form.entries {
		if !press.Sent && press.Actual != nil && *press.Actual != e.value && g.sameValue(*press.Actual, e.value) {
			return e
		}
	}
	return nil
}

// closeSuggestions puts away the list that typing has opened, which would swallow the next click.
func (g *guide) closeSuggestions(ctx context.Context) error {
	p, err := g.look(ctx, "")
	if err == nil && slices.ContainsFunc(p.scene.Panes, func(pane *scene.Pane) bool { return scene.IsMenu(pane.Window) }) {
		_, err = g.do(ctx, keyCall("escape"))
	}
	return err
}

func keyCall(key string) action.Call {
	return action.NewCall("key", gui.KeyArgs{Keys: []string{key}})
}

// checkEntries reads the form again, since a program may change a field once it has been left.
func (g *guide) checkEntries(p *page) error {
	for _, e := range g.form.entries {
		now := p.again(e.field.control)
		if now == nil || now.Pane.Window.ID != e.field.Pane.Window.ID || tabKey(now) != tabKey(e.field.control) ||
			now.State.Has(desktop.Secret) || now.Drawn || now.label != e.field.label {
			continue
		}
		held := now.Value
		if e.field.kind == checkField {
			held = fmt.Sprint(now.chosen())
		}
		if (e.field.kind != choiceField || now.Is(desktop.RoleComboBox)) && !g.sameValue(held, e.value) && !secret.Mentioned(e.value) {
			return g.halt(journal.Failed, "%q now holds %q in place of %q, so the form was not saved. Check what the program allows there.", e.field.name, held, e.shown())
		}
	}
	return nil
}

// askFor has the person give a field's value, and reports whether they did.
func (g *guide) askFor(ctx context.Context, f *field) (*entry, error) {
	answer, err := g.askPerson(ctx, "The task gives no value for %q. What should it be?", f.name)
	if err != nil || answer == "" {
		return nil, err
	}
	return &entry{field: f, value: answer}, nil
}
