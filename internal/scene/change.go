package scene

import (
	"cmp"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
)

// Weight says how surely a change shows that an action had an effect.
type Weight int

// The weights, the lightest first.
const (
	// Foreign is another program's window opening, which may have nothing to do with the action.
	Foreign Weight = iota
	// Soft may be a clock, a counter or a spinner: it counts only once it has stayed as it is.
	Soft
	// Passing is real, but usually only leads to the effect: a menu that closed, the focus that moved, a window that
	// grew to fit its message.
	Passing
	// Firm is an effect.
	Firm
)

// part is what a change is of. It orders the changes of one weight, the most telling first.
type part int

const (
	ofWindow part = iota
	ofMessage
	ofControl
	ofLayout
)

// Change is one difference between two scenes.
type Change struct {
	action.Change
	Text   string // the same in words
	Weight Weight
	Window desktop.WindowID
	Box    image.Rectangle // empty for a change of a whole window
	Check  *action.Expect  // an expectation that this change meets

	part part
}

// Cause is the input between two scenes, whose own looks are no change.
type Cause struct {
	Pressed *Element // the element under the pointer
	Pointer bool     // it was a click or a hover, after which controls light up and fade
	Hover   bool     // a tooltip is then an effect
	Typed   bool     // text was typed into a field, which took the focus for that
}

// Compare lists what changed, the weightiest first. A message comes before other elements, and those before a resize.
func Compare(before, after *Scene, cause Cause) []Change {
	changes := CompareWindows(before, after, cause)
	for _, now := range after.Panes {
		if old := before.Pane(now.Window.ID); old != nil && old.Legible() && now.Legible() {
			changes = append(changes, comparePane(before, after, old, now, cause)...)
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Or(int(b.Weight-a.Weight), int(a.part-b.part)) })
	return slices.CompactFunc(changes, func(a, b Change) bool { return a.Text == b.Text })
}

// comparePane compares two observations of a window as if it had always stood where it does now.
func comparePane(before, after *Scene, old, now *Pane, cause Cause) []Change {
	shift := now.Window.Client.Min.Sub(old.Window.Client.Min)
	c := comparison{old: old.shifted(shift), now: now, cause: cause, resized: resized(old, now)}
	if pressed := cause.Pressed; pressed != nil && pressed.Pane.Window.ID == old.Window.ID {
		c.cause.Pressed = pressed.shifted(shift)
	}
	c.hidden = func(box image.Rectangle) bool {
		return covered(before, old, box.Sub(shift)) || covered(after, now, box)
	}
	c.patches = slices.DeleteFunc(Patches(c.old.Picture, now.Picture, now.Window.Scale), func(p Patch) bool {
		return p.Hollow || c.hidden(p.Box)
	})
	c.elements()
	if old.Window.Client == now.Window.Client && !slices.ContainsFunc(c.changes, func(c Change) bool { return c.Weight > Soft }) {
		c.pixels()
	}
	return c.changes
}

func resized(old, now *Pane) bool { return old.Window.Client.Size() != now.Window.Client.Size() }

// shifted returns the pane with its picture and its elements' boxes moved.
func (p *Pane) shifted(by image.Point) *Pane {
	if by == (image.Point{}) {
		return p
	}
	moved, picture := *p, *p.Picture
	picture.Rect = picture.Rect.Add(by)
	moved.Picture, moved.Elements = &picture, nil
	for _, e := range p.Elements {
		moved.Elements = append(moved.Elements, e.shifted(by))
	}
	return &moved
}

func (e *Element) shifted(by image.Point) *Element {
	moved := *e
	moved.Box = e.Box.Add(by)
	return &moved
}

// covered reports whether another window or a status bubble lay over a part of a pane, whose pixels there may be theirs.
func covered(s *Scene, pane *Pane, box image.Rectangle) bool {
	return pane.mayBeStatusBubble(box) ||
		slices.ContainsFunc(s.Windows.Above(pane.Window), func(w desktop.Window) bool { return box.In(w.Frame.Inset(-8)) })
}

// CompareWindows lists the windows that opened, closed or changed as a whole.
func CompareWindows(before, after *Scene, cause Cause) []Change {
	ours := func(w desktop.Window) bool {
		return before.Pane(w.ID) != nil || after.Pane(w.ID) != nil ||
			w.PID != 0 && slices.ContainsFunc(before.Panes, func(p *Pane) bool { return p.Window.PID == w.PID })
	}
	var changes []Change
	for _, w := range after.Windows {
		old, known := before.Windows.ByID(w.ID)
		switch {
		case w.Kind == desktop.KindTooltip && !cause.Hover, w.Kind == desktop.KindShell:
		case known && ours(w):
			changes = append(changes, compareWindow(old, w)...)
		case known, slices.ContainsFunc(after.Panes, func(p *Pane) bool { return p.isStatusBubble(w) }):
		case ours(w) || w.Kind == desktop.KindTooltip:
			changes = append(changes, Opened(w))
		case w.Kind != desktop.KindAlert:
			changes = append(changes, windowChange(w, Foreign, action.ForeignOpened, "", action.Expect{}))
		}
	}
	for _, w := range before.Windows {
		if !after.Windows.Has(w.ID) && ours(w) && (Workable(w) || IsMenu(w)) {
			changes = append(changes, windowChange(w, pick(IsMenu(w), Passing, Firm), action.WindowClosed, "", action.Expect{Gone: w.Title}))
		}
	}
	return changes
}

func compareWindow(old, w desktop.Window) (changes []Change) {
	if old.Minimized != w.Minimized {
		return []Change{windowChange(w, Firm, pick(w.Minimized, action.WindowMinimised, action.WindowRestored), "", action.Expect{})}
	}
	if old.Title != w.Title && !isClock(old.Title, w.Title) {
		changes = append(changes, windowChange(old, textWeight(old.Title, w.Title), action.WindowRetitled, w.Title, action.Expect{Window: w.Title}))
	}
	if old.Frame != w.Frame {
		change := windowChange(w, Passing, pick(old.Frame.Size() == w.Frame.Size(), action.WindowMoved, action.WindowResized), "", action.Expect{})
		change.part = ofLayout
		changes = append(changes, change)
	}
	return changes
}

// Opened is the change of a window that the action opened.
func Opened(w desktop.Window) Change {
	return windowChange(w, Firm, action.WindowOpened, "", action.Expect{Window: w.Title})
}

func windowChange(w desktop.Window, weight Weight, kind action.ChangeKind, now string, check action.Expect) Change {
	what := action.Change{Kind: kind, WindowKind: w.Kind, Name: pick(IsMenu(w), "", w.Title), Now: now}
	change := Change{Change: what, Text: wording(what, Title(w), w.App), Weight: weight, Window: w.ID}
	if check.OnScreen() && Workable(w) {
		change.Check = &check
	}
	return change
}

// wording says a change of a window of this program, or of an element.
func wording(c action.Change, subject, app string) string {
	switch c.Kind {
	case action.ForeignOpened:
		return subject + " of another program, " + app + ", opened"
	case action.WindowRetitled:
		return subject + " is now titled " + Quote(c.Now)
	case action.WindowMinimised, action.WindowRestored, action.WindowMoved, action.WindowResized:
		return subject + " was " + string(c.Kind)
	case action.ElementGone:
		return subject + " is gone"
	case action.TextChanged:
		return subject + " is now " + Quote(c.Now)
	case action.StateChanged:
		return subject + " is now " + pick(c.Now == action.NowUnselected, "not selected", c.Now)
	case action.FocusMoved:
		return "the focus moved to " + subject
	}
	return subject + " " + string(c.Kind)
}

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// comparison is two observations of one window.
type comparison struct {
	old, now *Pane
	cause    Cause
	resized  bool
	hidden   func(image.Rectangle) bool // under another window, before or after
	patches  []Patch
	ignored  []image.Rectangle // clocks
	changes  []Change
}

// add notes a change of e, which it calls by the role and name of was.
func (c *comparison) add(e, was *Element, weight Weight, shows string, kind action.ChangeKind, now string) {
	// OCR is not perfectly steady, so what it reads counts only where the pixels changed too.
	pictured := e.Box.In(c.old.Picture.Rect) && e.Box.In(c.now.Picture.Rect)
	if e.Drawn && (pictured || !c.resized) && !slices.ContainsFunc(c.patches, func(p Patch) bool { return p.Box.Overlaps(e.Box) }) {
		return
	}
	if e.Drawn && c.hidden(e.Box) {
		return
	}
	what := action.Change{Kind: kind, Role: was.Role, Name: Shorten(was.Name, 80), Now: Shorten(now, 80)}
	change := Change{Change: what, Text: wording(what, brief(was), ""), Weight: weight, Window: c.now.Window.ID, Box: e.Box}
	change.part = pick(shows != "" && e.Role == desktop.RoleText, ofMessage, ofControl)
	if shows != "" && !strings.Contains(shows, "\n") && len([]rune(shows)) <= maxLabel {
		change.Check = &action.Expect{Text: shows}
	}
	c.changes = append(c.changes, change)
}

func (c *comparison) elements() {
	pairs, gone := pair(c.old, c.now)
	moved := 0
	for _, e := range c.now.Elements {
		switch old := pairs[e]; {
		case e.Role == desktop.RoleRow || e.inField():
		case old == nil && !c.old.TimedOut && !c.isPressedLook(e):
			c.add(e, e, Firm, pick(e.field(), "", e.Name), action.ElementAppeared, "")
		case old != nil:
			c.element(old, e)
			if shift := e.Box.Min.Y - old.Box.Min.Y; !e.Drawn && max(shift, -shift) > c.now.px(4) {
				moved++
			}
		}
	}
	for _, e := range gone {
		if e.Role != desktop.RoleRow && !e.inField() && !c.now.TimedOut && !c.isPressedLook(e) {
			c.add(e, e, Firm, "", action.ElementGone, "")
		}
	}
	if moved > 1 && !c.resized {
		c.changes = append(c.changes, Change{
			Change: action.Change{Kind: action.ContentMoved}, Text: "the content moved", Weight: Firm, Window: c.now.Window.ID, part: ofLayout,
		})
	}
}

// isPressedLook reports whether OCR found or lost e only because the pointer is on it.
func (c *comparison) isPressedLook(e *Element) bool {
	pressed := c.cause.Pressed
	return e.Drawn && pressed.Is(desktop.RoleButton, desktop.RoleText) && Centre(e.Box).In(pressed.Box)
}

func (c *comparison) element(old, e *Element) {
	switch {
	case !e.State.Has(desktop.Focused) && isClock(old.Name+old.Value, e.Name+e.Value):
		c.ignored = append(c.ignored, old.Box.Union(e.Box))
	case old.Value != e.Value:
		weight := pick(e.State.Has(desktop.Focused) || e.Role == desktop.RoleComboBox, Firm, textWeight(old.Value, e.Value))
		c.add(e, e, weight, e.Value, action.TextChanged, e.Value)
	case old.Name != e.Name && !e.field() && (!c.isPressedLook(e) || Distance(old.Name, e.Name) > 1):
		c.add(e, old, textWeight(old.Name, e.Name), e.Name, action.TextChanged, e.Name)
	}
	flipped := old.State ^ e.State
	for _, s := range []struct {
		state   desktop.State
		on, off string
	}{
		{desktop.Checked, action.NowChecked, action.NowUnchecked}, {desktop.Selected, action.NowSelected, action.NowUnselected},
		{desktop.Expanded, action.NowExpanded, action.NowCollapsed}, {desktop.Disabled, action.NowDisabled, action.NowEnabled},
	} {
		if highlight := s.state == desktop.Selected && e.Role == desktop.RoleMenuItem && c.cause.Pointer; flipped.Has(s.state) && !highlight {
			c.add(e, e, Firm, "", action.StateChanged, pick(e.State.Has(s.state), s.on, s.off))
		}
	}
	if flipped.Has(desktop.Focused) && e.State.Has(desktop.Focused) && c.isFocusMove(e) {
		c.add(e, e, pick(e.Editable(), Firm, Passing), "", action.FocusMoved, "")
	}
}

// isFocusMove tells a move of the focus from a button taking it as it is pressed, and from a window that has just been
// raised getting it back.
func (c *comparison) isFocusMove(e *Element) bool {
	if c.cause.Pointer && c.now.Again(c.cause.Pressed) == e {
		return e.Editable()
	}
	return c.old.Focus() != nil && !c.cause.Typed && (e.Editable() || !c.cause.Pointer)
}

func brief(e *Element) string {
	short := Element{Role: e.Role, Name: Shorten(e.Name, 80)}
	return short.String()
}

// pair finds each new element's old self: by its node, by its name where it was, by its name alone, then by its place.
func pair(old, now *Pane) (pairs map[*Element]*Element, gone []*Element) {
	pairs, gone = map[*Element]*Element{}, slices.Clone(old.Elements)
	byNode := map[desktop.NodeID]int{}
	for i, e := range gone {
		byNode[e.Node] = i
	}
	for _, e := range now.Elements {
		if i, ok := byNode[e.Node]; ok && e.Node != "" && gone[i] != nil {
			pairs[e], gone[i] = gone[i], nil
		}
	}
	gone = slices.DeleteFunc(gone, func(e *Element) bool { return e == nil })
	for _, same := range []func(a, b *Element) bool{
		func(a, b *Element) bool {
			return a.Name == b.Name && a.Box.Overlaps(b.Box) && (a.Role == b.Role || a.Drawn)
		},
		func(a, b *Element) bool {
			return a.Role == b.Role && a.Name == b.Name && pick(a.Drawn, resized(old, now), a.Row == b.Row)
		},
		func(a, b *Element) bool { return a.Role == b.Role && a.Box.Overlaps(b.Box) && level(a.Box, b.Box) },
	} {
		for _, e := range now.Elements {
			if i := slices.IndexFunc(gone, func(o *Element) bool { return pairs[e] == nil && same(o, e) }); i >= 0 {
				pairs[e] = gone[i]
				gone = slices.Delete(gone, i, i+1)
			}
		}
	}
	return pairs, gone
}

// pixels adds the patches that no element accounts for.
func (c *comparison) pixels() {
	for _, patch := range c.patches {
		box := patch.Box
		named := func(r image.Rectangle) bool { return r.Inset(-2).Overlaps(box) }
		scrollbar := min(box.Dx(), box.Dy()) <= c.now.px(16) && box.Dy() > 4*box.Dx() && c.cause.Pointer
		if scrollbar || slices.ContainsFunc(c.ignored, named) || slices.ContainsFunc(c.now.Elements, func(e *Element) bool { return c.explains(e, box) }) ||
			slices.ContainsFunc(c.changes, func(change Change) bool { return named(change.Box) }) {
			continue
		}
		c.changes = append(c.changes, Change{
			Change: action.Change{Kind: action.PixelsChanged},
			Text:   fmt.Sprintf("the picture changed at [%d,%d,%d,%d]", box.Min.X, box.Min.Y, box.Max.X, box.Max.Y),
			Weight: Soft, Window: c.now.Window.ID, Box: box,
		})
	}
}

// explains reports whether a patch is only a look of e, whose real changes would show in its name, value or state.
func (c *comparison) explains(e *Element, box image.Rectangle) bool {
	if !box.In(e.Box.Inset(-c.now.px(5))) || e.container() && e.Role != desktop.RoleTabList || e.Role == desktop.RoleImage {
		return false
	}
	pressed := c.cause.Pressed != nil && Centre(c.cause.Pressed.Box).In(e.Box)
	switch {
	case e.Editable(): // a selection shows in the pixels alone
		return c.cause.Pointer && !pressed
	case e.Drawn:
		return e.Role == desktop.RoleButton || pressed && c.cause.Hover
	}
	return true
}

// textWeight makes little of a text whose letters stayed the same, as a counter's, a gauge's or a spinner's do. One that
// grew by a digit is being typed.
func textWeight(old, now string) Weight {
	letters := func(text string) string {
		return strings.Map(func(r rune) rune { return pick(unicode.IsLetter(r), r, -1) }, text)
	}
	rest, grew := strings.CutPrefix(now, old)
	if old == "" || letters(old) != letters(now) || grew && strings.ContainsFunc(rest, unicode.IsDigit) {
		return Firm
	}
	return Soft
}

var timeOfDay = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d{1,2}[:：]\d\d([:：]\d\d)?([.,]\d+)?`) })

// isClock reports whether two texts differ only in a time of day.
func isClock(old, now string) bool {
	if old == now || !strings.ContainsAny(now, ":：") || timeOfDay().ReplaceAllString(old, "") != timeOfDay().ReplaceAllString(now, "") {
		return false
	}
	return timeOfDay().MatchString(old) && timeOfDay().MatchString(now)
}
