package gui

import (
	"context"
	"regexp"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/commit"
	"deskbot/internal/desktop"
	"deskbot/internal/notation"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
	"deskbot/internal/vocab"
)

// entryGuard keeps one action from committing a form whose values are no longer those that the job entered.
type entryGuard struct {
	*operation
	entries *verify.Entries
	intent  *action.Intent
	purpose commit.Purpose
	aim     *scene.Element // what the action is aimed at, or nil
	window  desktop.Window // where its input goes

	revisited bool // see revisitCell
}

// ForgetEntries starts a new record, which what was entered for earlier ones cannot hold up.
func (s *State) ForgetEntries() { s.entries = verify.Entries{} }

// guardEntries wraps a step that works a form.
func (o *operation) guardEntries(step *action.Step, gesture action.Gesture) {
	if gesture == action.NoGesture || o.aimedAt == nil || step.Ready == nil || step.Verify == nil {
		return
	}
	step.Intent.Gesture = gesture
	g := &entryGuard{operation: o, entries: &o.state.entries, intent: &step.Intent, aim: o.aimedAt.Element, window: o.aimedAt.Window}
	g.purpose = commit.PurposeOf(step.Intent)
	ready, verifyStep := step.Ready, step.Verify
	step.Ready = func(ctx context.Context) error {
		o.noteGrids(ctx, g.purpose)
		return g.ready(ctx, ready)
	}
	step.Verify = func(ctx context.Context, result *action.Result, wait bool) error {
		current := g.entries.Current(o.before)
		if gesture != action.Typing {
			g.entries.Leave()
		}
		err := verifyStep(ctx, result, wait)
		g.noteEffect(result, current)
		if err == nil && current.Is(desktop.RoleCell) && gesture == action.Pressing && endsEditing(step.Intent.Keys) {
			return g.checkLeftCell(ctx, current)
		}
		if err == nil && current != nil && gesture != action.Typing && !g.revisited && (g.Expect == nil || !g.purpose.MayCommit() || current.Name == "") {
			return g.checkMovedEditor(ctx, current)
		}
		return err
	}
}

// endsEditing reports a chord that hands a cell's text to its grid.
func endsEditing(chord desktop.Chord) bool {
	return slices.Contains([]desktop.Key{desktop.Enter, desktop.Tab}, chord[len(chord)-1])
}

// ready finishes the last entry, runs the step's own Ready, and checks the entries in the scene which that has read.
func (g *entryGuard) ready(ctx context.Context, ready func(context.Context) error) error {
	if g.entries.Empty() {
		return ready(ctx)
	}
	if g.purpose.MayCommit() && slices.ContainsFunc(g.Now.Panes, g.entries.NeedPixels) {
		g.Sense = scene.AllSenses
		if err := g.Reread(ctx); err != nil {
			return err
		}
	}
	if err := g.finishEntry(ctx); err != nil {
		return err
	}
	// A second look tells a changed value from one that the program is still writing, or that a caret hides.
	return poll.Until(ctx, focusLag, func() error {
		if err := ready(ctx); err != nil {
			return err
		}
		g.entries.Observe(g.Now)
		err := g.check()
		if err != nil {
			g.Invalidate()
		}
		return err
	})
}

// check covers the form that the press is in. Save or Yes in a question also covers the form below.
func (g *entryGuard) check() error {
	form := g.Now.FormPane(g.window)
	if form == nil || !g.purpose.MayCommit() {
		return nil
	}
	control := g.intent.Control
	agrees := g.purpose == commit.Saves || control != nil && commit.Agrees(control.Name)
	isQuestion := form.Window.Kind == desktop.KindDialog && !slices.ContainsFunc(form.Elements, (*scene.Element).Editable)
	for _, pane := range g.Now.Panes {
		if pane != form && (!agrees || !isQuestion) {
			continue
		}
		if err := g.entries.Check(pane, g.purpose != commit.Browses && g.purpose != commit.LooksUp); err != nil {
			return err
		}
	}
	return nil
}

// noteEffect tells the entries which changes the action has asked for. Current is the field that had not been left.
func (g *entryGuard) noteEffect(result *action.Result, current *scene.Element) {
	if g.intent.Gesture != action.Typing && !slices.Contains(g.intent.Keys, desktop.Tab) {
		g.entries.ForgetTexts()
	}
	switch {
	case g.intent.Gesture == action.Typing:
	case scene.IsMenu(g.window) && !g.aim.Is(desktop.RoleMenuItem):
		g.notePick()
	case g.purpose == commit.NoPress:
		g.noteEdit(current)
	default:
		g.notePress(result.Evidence.Response)
	}
	if expect := g.Expect; expect != nil {
		g.entries.Excuse(func(value string) bool { return isExpected(value, *expect) })
	}
	g.entries.Observe(g.Now)
}

// isExpected reports a value that an action's own expectation names.
func isExpected(value string, expect action.Expect) bool {
	matches, _ := regexp.MatchString(expect.Matches, value) // it was compiled when it was read
	return expect.Matches != "" && matches || scene.Occurrences(value, expect.Text) > 0
}

// notePick follows a click in a list that has popped up: a drop-down's, a suggestion, a calendar's day.
func (g *entryGuard) notePick() {
	g.entries.ExcuseLatest()
	g.excuseCopies()
}

// excuseCopies lets fields take on the text of the item that was clicked.
func (g *entryGuard) excuseCopies() {
	if g.aim == nil || g.intent.Gesture != action.Clicking {
		return
	}
	name, row := g.aim.Name, g.aim.Row
	g.entries.Excuse(func(value string) bool {
		return scene.Occurrences(name+" | "+row, value) > 0 || scene.Occurrences(value, name) > 0
	})
}

// noteEdit follows an action that presses nothing. What it makes of the field that it works on is the new entry.
func (g *entryGuard) noteEdit(current *scene.Element) {
	field, byKey := g.aim, g.intent.Gesture == action.Pressing
	if byKey && field == nil {
		field = current
	}
	switch {
	case field == nil:
		return
	case g.intent.Form != nil && g.intent.Form.Item != "" && !byKey:
		g.excuseCopies()
		if field.Is(desktop.RoleOption) && g.intent.Gesture == action.Clicking {
			g.entries.Remove(field)
		}
		return
	case g.intent.Gesture == action.Choosing, byKey && commit.MovesOn(*g.intent) && !g.keepsFocus(field):
		return
	case !field.Is(desktop.RoleTextBox, desktop.RoleComboBox, desktop.RoleCheckBox, desktop.RoleRadio, desktop.RoleCell):
		return
	}
	g.noteValue(field, current)
}

// noteValue follows an edit of a field that holds a value.
func (g *entryGuard) noteValue(field, current *scene.Element) {
	byKey := g.intent.Gesture == action.Pressing
	now := g.Now.Pane(field.Pane.Window.ID).Again(field)
	if now == nil || now.State.Has(desktop.Secret) {
		return
	}
	was, value := verify.ValueOf(field), verify.ValueOf(now)
	changed := !notation.Same(was, value, "")
	switch {
	case field.Is(desktop.RoleCell):
		if byKey && !endsEditing(g.intent.Keys) {
			g.entries.Remove(field)
		}
	case changed && field.Is(desktop.RoleCheckBox, desktop.RoleRadio):
		g.noteChoice(field, value)
	case changed && (byKey || slices.Contains(g.entries.Fields(field.Pane), field)):
		g.noteText(field, value, verify.Typed{Multiline: field.State.Has(desktop.Multiline), Secret: g.entries.IsSecret(field)})
	case current != nil && field.Same(current):
		g.entries.Resume()
	}
}

func (g *entryGuard) keepsFocus(field *scene.Element) bool {
	now := g.Now.Pane(field.Pane.Window.ID).Again(field)
	return now != nil && now.State.Has(desktop.Focused)
}

// notePress follows the press of a button or a key.
func (g *entryGuard) notePress(response *action.Response) {
	if response == nil {
		response = &action.Response{}
	}
	refused := slices.ContainsFunc(response.Shown, vocab.SaysTrouble)
	asks := response.Dialog != nil && slices.ContainsFunc(response.Shown, vocab.Asks)
	stored := g.purpose == commit.Saves || slices.ContainsFunc(response.Shown, vocab.SaysStored)
	switch {
	case stored && !refused && !asks && g.form != nil:
		g.entries.Forget(g.form.Window.ID)
		g.entries.ExcuseAll(g.Now)
	case g.purpose == commit.Discards && (asks || g.intent.Gesture == action.Pressing && g.closedMenu()):
	case g.purpose == commit.LooksUp:
		g.entries.ExcuseLatest()
	case g.purpose != commit.Unknown, response.Dialog != nil, response.Form == nil:
		g.entries.ExcuseAll(g.Now)
	default:
		answered := len(response.Shown) > 0 || g.Expect != nil || g.entries.LatestCleared(g.Now)
		g.entries.ExcuseClearing(!answered)
		g.excuseCopies()
		if g.aim == nil || g.aim.Name == "" && g.intent.Gesture == action.Clicking { // such as a spinner's arrow
			g.excuseBeside()
		}
	}
}

func (g *entryGuard) closedMenu() bool {
	return len(g.Menus(g.Now.Windows)) < len(g.Menus(g.before.Windows))
}

// excuseBeside drops the entry of a field that a nameless button on its line has changed.
func (g *entryGuard) excuseBeside() {
	if g.intent.Point == nil || g.form == nil {
		return
	}
	y := g.intent.Point.Pt().Y
	for _, field := range g.entries.Fields(g.form) {
		now := g.Now.Pane(g.form.Window.ID).Again(field)
		if y >= field.Box.Min.Y && y < field.Box.Max.Y && now != nil && now.Value != field.Value {
			g.entries.Remove(field)
		}
	}
}

// noteText adds the text that a field is to hold. A search box is no part of a record, and a formula shows as its result.
func (o *operation) noteText(field *scene.Element, value string, typed verify.Typed) {
	isCell := field.Is(desktop.RoleCell)
	if field.State.Has(desktop.Secret) || !isCell && vocab.Searching.In(field.Name) || isCell && len(value) > 1 && value[0] == '=' {
		o.state.entries.Remove(field)
		o.state.entries.Leave()
		return
	}
	o.state.entries.AddTyped(field, value, typed)
	o.state.below = textsBelow(field)
	if !typed.Secret { // its editor may have gone by the next write
		o.state.memory.Entered = o.state.memory.Entered.With(value)
	}
}

// noteChoice adds the choice that a drop-down, list, check box or radio button is to keep.
func (o *operation) noteChoice(field *scene.Element, value string) {
	for _, rival := range o.state.entries.Fields(field.Pane) {
		now := o.Now.Pane(field.Pane.Window.ID).Again(rival)
		if field.Is(desktop.RoleRadio) && now.Is(desktop.RoleRadio) && now.State != rival.State {
			o.state.entries.Remove(rival)
		}
	}
	o.state.entries.Add(field, value)
}
