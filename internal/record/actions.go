package record

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"
	"unicode"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/gui"
	"deskbot/internal/locate"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

// actions says what the gestures meant. It refuses a recording in which one cannot be told for sure.
func (r *recorder) actions() (actions []Action, err error) {
	var opener *gesture // what opened the menu that is open
	openerAt := 0
	for i, g := range r.gestures {
		var found []Action
		pane := g.before.Pane(g.window)
		kind := g.first().Kind
		switch {
		case kind == desktop.KeyDown:
			found, err = r.keyActions(g, r.gestures[max(i-1, 0)])
		case pane == nil || !g.fresh && r.gestures[i-1].rearranges():
			err = errTooQuick
		case kind == desktop.Scrolled && !scene.IsMenu(pane.Window):
			found = []Action{r.scrollAction(g)}
		case kind == desktop.Scrolled:
		case scene.IsMenu(pane.Window) && opener != nil:
			if choice, made := r.choiceAction(opener, g); made {
				actions = append(actions[:openerAt], choice)
			}
		default:
			opener, openerAt, found = g, len(actions), r.pointerActions(g)
		}
		if err != nil {
			return nil, fmt.Errorf("click or entry %d of %d %w", i+1, len(r.gestures), err)
		}
		actions = append(actions, found...)
		if g.first().Kind == desktop.KeyDown {
			opener = nil
		}
	}
	return actions, nil
}

var errTooQuick = action.Errorf(action.ToolFailed, "came before the window had been seen, so it is not known what it "+
	"was aimed at; record again, and pause for a moment before each step")

// rearranges reports a gesture after which other things may lie under the pointer.
func (g *gesture) rearranges() bool { return g.first().Kind != desktop.KeyDown || !edits(g.first()) }

// spot returns what lay at a point when the gesture began.
func (g *gesture) spot(point image.Point) *locate.Spot {
	at := &locate.Spot{Point: point, Via: "point"}
	if i := slices.IndexFunc(g.before.Panes, func(p *scene.Pane) bool { return point.In(p.Window.Frame) }); i >= 0 {
		at.Window, at.Element = g.before.Panes[i].Window, g.before.Panes[i].At(point)
	}
	if e := at.Element; e != nil && len(e.Children) == 0 && !e.Is(desktop.RoleCanvas, desktop.RoleSlider, desktop.RoleTable, desktop.RoleImage) {
		at.Point = e.Point()
	}
	return at
}

func pixel(at *locate.Spot) *action.Target { return &action.Target{X: &at.Point.X, Y: &at.Point.Y} }

// describe builds the action at a spot. Its result is all that changed between the gesture and the next.
func (r *recorder) describe(g *gesture, from *snapshot, at *locate.Spot, tool string, args any) Action {
	d := Action{Call: action.NewCall(tool, args), Intent: action.Intent{Tool: tool, Effect: action.Write}}
	d.Result = action.Result{Action: tool, OK: true, Sent: true, Outcome: action.Unverified}
	r.Now = from.Scene
	form := r.FillIntent(&d.Intent, tool, at)
	if g.after == nil {
		return d
	}
	before, after := g.before.Scene, g.after.Scene
	changes := scene.Compare(before, after, scene.Cause{Pressed: at.Element, Pointer: g.first().Kind != desktop.KeyDown})
	d.Result.Outcome = action.Changed
	if len(changes) == 0 {
		d.Result.Outcome = action.Unchanged
	}
	verify.Effect{Before: before, After: after, Changes: changes, Form: form, Picture: r.Observer.Composite(after)}.Report(&d.Result)
	return d
}

func (r *recorder) pointerActions(g *gesture) []Action {
	press := g.first()
	at := g.spot(press.Point)
	switch {
	case !press.Point.In(at.Window.Client): // the frame, by which a window is only moved or closed
		if g.after == nil || g.after.Windows.Has(at.Window.ID) {
			return nil
		}
		at.Element = nil
		return []Action{r.describe(g, g.before, at, "window", gui.WindowArgs{Op: "close", Window: at.Window.Title})}
	case g.drop != nil && !at.Element.Is(desktop.RoleTextBox, desktop.RoleButton):
		to := g.spot(*g.drop)
		if to.Window.ID == 0 {
			return nil
		}
		d := r.describe(g, g.before, at, "drag", gui.DragArgs{Target: *pixel(at), To: *pixel(to)})
		d.Intent.Drop = r.Place(to)
		return []Action{d}
	case g.drop != nil && at.Element.Is(desktop.RoleButton) && !g.drop.In(at.Element.Box):
		return nil // let go outside, which presses nothing
	}
	args := gui.ClickArgs{Target: *pixel(at), Modifiers: keyNamesOf(press.Chord)}
	if press.Button != desktop.Left {
		args.Button = string(press.Button)
	}
	if len(g.events) > 1 {
		args.Count = len(g.events)
	}
	d := r.describe(g, g.before, at, "click", args)
	d.Intent.Button, d.Intent.Keys = string(press.Button), press.Chord
	d.Intent.Clicks = args.Count
	if d.Result.Outcome == action.Unchanged && !at.Element.Is(desktop.RoleButton, desktop.RoleTab, desktop.RoleRadio) {
		return nil
	}
	return []Action{d}
}

func keyNamesOf(chord desktop.Chord) (names []string) {
	for _, key := range chord {
		names = append(names, string(key))
	}
	return names
}

func (r *recorder) scrollAction(g *gesture) Action {
	var turned image.Point
	for _, event := range g.events {
		turned = turned.Add(event.Wheel)
	}
	at := g.spot(g.first().Point)
	for at.Element != nil && at.Element.Parent != nil && !at.Element.Is(desktop.RoleList, desktop.RoleTable, desktop.RoleTree) {
		at.Element = at.Element.Parent // what was under the pointer scrolls away
	}
	args := gui.ScrollArgs{Target: pixel(at), Amount: min(max(turned.X, -turned.X, turned.Y, -turned.Y), gui.MaxNotches)}
	for name, direction := range gui.Directions {
		if direction.X*turned.X+direction.Y*turned.Y > 0 {
			args.Direction = name
		}
	}
	return r.describe(g, g.before, at, "scroll", args)
}

// choiceAction makes one select of the click that opened a menu and this one in it, unless this only opens a submenu.
func (r *recorder) choiceAction(opener, g *gesture) (Action, bool) {
	item, start := g.spot(g.first().Point).Element, opener.spot(opener.first().Point)
	if item == nil || item.Name == "" || g.after != nil && g.after.Windows.Has(g.window) {
		return Action{}, false
	}
	// The pointer opens a submenu by resting, so the way there is read from the menus that are open.
	path, panes := []string{item.Name}, g.before.Panes
	for i := slices.Index(panes, item.Pane); i+1 < len(panes) && scene.IsMenu(panes[i+1].Window); i++ {
		path = slices.Insert(path, 0, itemBeside(panes[i+1], panes[i].Window))
	}
	args := gui.SelectArgs{Target: pixel(start), Context: opener.first().Button == desktop.Right}
	if start.Element.Is(desktop.RoleMenuItem) {
		args.Target, path = nil, slices.Insert(path, 0, start.Element.Name)
	}
	args.Value = gui.PathOf(path)
	whole := *g
	whole.before = opener.before
	return r.describe(&whole, opener.before, start, "select", args), true
}

// itemBeside names the item of a menu that a submenu hangs from.
func itemBeside(menu *scene.Pane, submenu desktop.Window) string {
	items := slices.DeleteFunc(slices.Clone(menu.Elements), func(e *scene.Element) bool { return e.Name == "" })
	if len(items) == 0 {
		return ""
	}
	distance := func(e *scene.Element) int {
		if e.State.Has(desktop.Expanded | desktop.Selected) {
			return -1
		}
		return max(e.Box.Min.Y-submenu.Frame.Min.Y, submenu.Frame.Min.Y-e.Box.Min.Y)
	}
	return slices.MinFunc(items, func(a, b *scene.Element) int { return distance(a) - distance(b) }).Name
}

func (r *recorder) keyActions(g, previous *gesture) (actions []Action, err error) {
	window, _ := g.before.Windows.ByID(g.window)
	if active, ok := g.before.Windows.First(func(w desktop.Window) bool { return w.Active }); ok && g.fresh && g.before.Pane(active.ID) != nil {
		window = active // the key may have closed it before anyone could ask
	}
	if g.before.Pane(window.ID) == nil {
		return nil, errTooQuick
	}
	field, keys := g.field(window.ID, previous), g.typed()
	if edits(g.first()) && field != nil {
		return r.typeActions(g, field, keys)
	}
	at := &locate.Spot{Window: window, Element: focusIn(g.before, window.ID)}
	if strings.TrimSpace(keys) != "" {
		return []Action{r.describe(g, g.before, at, "type", gui.TypeArgs{Text: g.ifShown(keys)})}, nil
	}
	for _, event := range g.events {
		d := r.describe(g, g.before, at, "key", gui.KeyArgs{Keys: keyNamesOf(event.Chord)})
		d.Intent.Keys = event.Chord
		actions = append(actions, d)
	}
	return actions, nil
}

// typed is what a run of keys spells.
func (g *gesture) typed() string {
	var text []rune
	for _, event := range g.events {
		text = append(text, []rune(event.Text)...)
		if event.Chord.String() == "backspace" {
			text = text[:max(len(text)-1, 0)]
		}
	}
	return string(text)
}

// field returns the field that a run of keys went to, as it was before: the one with the focus, else the one that was
// just clicked, else the only one that changed.
func (g *gesture) field(id desktop.WindowID, previous *gesture) *scene.Element {
	pane := g.before.Pane(id)
	focus := pane.Again(focusIn(g.after, id))
	if focus == nil && g.fresh {
		focus = pane.Focus()
	}
	if focus == nil && previous.first().Kind == desktop.ButtonDown {
		focus = pane.At(previous.first().Point)
	}
	if focus.Is(desktop.RoleTextBox, desktop.RoleComboBox) && focus.Editable() {
		return focus
	}
	changed := slices.DeleteFunc(slices.Clone(pane.Elements), func(e *scene.Element) bool {
		now := g.again(e)
		return e.Role != desktop.RoleTextBox || now == nil || now.Value == e.Value
	})
	if len(changed) == 1 && !pane.Window.Terminal {
		return changed[0]
	}
	return nil
}

// again returns an element as the gesture left it, or nil if that was not seen.
func (g *gesture) again(e *scene.Element) *scene.Element {
	if seen := cmp.Or(g.after, g.late); seen != nil {
		return seen.Pane(e.Pane.Window.ID).Again(e)
	}
	return nil
}

// typeActions takes the text from the field wherever it can, since keys do not show what an input method or a paste made.
func (r *recorder) typeActions(g *gesture, field *scene.Element, keys string) ([]Action, error) {
	now, text := g.again(field), keys
	foreign := func(r rune) bool { return r > unicode.MaxLatin1 && unicode.IsLetter(r) }
	switch {
	case field.State.Has(desktop.Secret) || now != nil && now.State.Has(desktop.Secret):
		text = secretFor(field.Name)
	case now != nil && !now.Drawn:
		text = now.Value
		if text == field.Value && keys == "" {
			return nil, nil
		}
	case now != nil && strings.ContainsFunc(now.Value, foreign) && !strings.ContainsFunc(keys, foreign):
		text = now.Value
	case field.Drawn: // pixels do not say that a field is for a password, so only what shows there is kept
		if now == nil || 3*scene.Distance(now.Value, keys) > len([]rune(keys)) {
			text = secretFor(field.Name)
		}
	case slices.ContainsFunc(g.events, func(e desktop.Event) bool { return e.Text == "" }):
		return nil, errTooQuick // it was edited, and gone before it could be read
	}
	at := locate.SpotOf(field)
	d := r.describe(g, g.before, at, "type", gui.TypeArgs{Text: text, Target: pixel(at)})
	d.Intent.Text, d.Intent.Replace = text, true
	return []Action{d}, nil
}

// ifShown returns text that went into no known field if the screen then showed it. What it hid may be a password.
func (g *gesture) ifShown(text string) string {
	if seen := cmp.Or(g.after, g.late); seen != nil && seen.Count(text) > g.before.Count(text) {
		return text
	}
	return secretFor("")
}

func secretFor(label string) string {
	words := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return "{{secret:" + cmp.Or(strings.Join(words, "_"), "password") + "}}"
}
