package scene

import (
	"cmp"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
)

const maxCandidates = 8

// roleWords are the other words that people and models use for a role.
var roleWords = map[string]desktop.Role{
	"input": desktop.RoleTextBox, "edit": desktop.RoleTextBox, "field": desktop.RoleTextBox, "entry": desktop.RoleTextBox,
	"textfield": desktop.RoleTextBox, "textarea": desktop.RoleTextBox, "spinbutton": desktop.RoleTextBox,
	"label": desktop.RoleText, "menu": desktop.RoleMenuItem, "radiobutton": desktop.RoleRadio,
	"dropdown": desktop.RoleComboBox, "select": desktop.RoleComboBox, "listbox": desktop.RoleList,
	"listitem": desktop.RoleOption, "item": desktop.RoleOption, "grid": desktop.RoleTable, "icon": desktop.RoleImage,
}

func parseRole(word string) desktop.Role {
	word = strings.NewReplacer("_", "", "-", "").Replace(Fold(word))
	return cmp.Or(roleWords[word], desktop.Role(word))
}

// Miss is a target that names no element, or several. Observer.Explain turns it into the caller's error.
type Miss struct {
	Code     action.Code
	Detail   string
	Elements []*Element // the matches, or the near misses
}

func (m *Miss) Error() string { return m.Detail }

// Find returns the one element that a text target names, or a *Miss. Where some matches pass prefer, only those count.
func (s *Scene) Find(t action.Target, prefer func(*Element) bool) (*Element, error) {
	all := s.Elements()
	if t.Row != "" {
		return findCell(s.operable(all), t)
	}
	matches := s.operable(ofRole(named(all, t), t.Type))
	if t.Cell != "" {
		matches = filter(matches, func(e *Element) bool { return strings.EqualFold(e.Address, t.Cell) })
	}
	if prefer != nil {
		matches = narrow(matches, prefer)
	}
	// A text that the tree calls a mere text cannot be what an action on a control of the same name means.
	matches = narrow(matches, func(e *Element) bool {
		return e.Drawn && !e.label || !e.Is(desktop.RoleText, desktop.RoleGroup, desktop.RoleDialog, desktop.RoleImage)
	})
	if len(matches) == 0 {
		return nil, &Miss{action.TargetNotFound, "nothing is " + describe(t), nearMisses(all, t)}
	}
	if t.Near != nil {
		found := matches
		matches = near(matches, all, *t.Near)
		if len(matches) == 0 {
			return nil, &Miss{action.TargetNotFound, "nothing " + describe(t) + " is near " + Quote(t.Near.Text+t.Near.Ref), found}
		}
	}
	switch {
	case t.Nth != nil && *t.Nth <= len(matches):
		return matches[*t.Nth-1], nil
	case t.Nth != nil:
		return nil, &Miss{action.TargetNotFound, "only " + count(matches) + " " + describe(t), matches}
	case len(matches) > 1:
		if enabled := soleEnabled(matches); enabled != nil {
			return enabled, nil
		}
		return nil, &Miss{action.AmbiguousTarget, count(matches) + " " + describe(action.Target{Text: t.Text}) +
			"; choose one by its ref, or add near, type or nth", matches}
	}
	return matches[0], nil
}

// soleEnabled returns the one match that is enabled, if the others lie in a window behind it. Within one window a disabled
// twin may be the one that is meant, as in two rows or two forms.
func soleEnabled(matches []*Element) *Element {
	enabled := filter(matches, func(e *Element) bool { return !e.State.Has(desktop.Disabled) })
	if len(enabled) != 1 || enabled[0] != matches[0] || matches[1].Pane == matches[0].Pane {
		return nil
	}
	return enabled[0]
}

func describe(t action.Target) string {
	switch {
	case t.Text == "":
		return "of the type " + cmp.Or(t.Type, "asked for")
	case t.Type == "":
		return "named " + Quote(t.Text)
	}
	return "of the type " + t.Type + " and named " + Quote(t.Text)
}

func count(matches []*Element) string {
	kind := string(matches[0].Role)
	if slices.ContainsFunc(matches, func(e *Element) bool { return e.Role != matches[0].Role }) {
		kind = "element"
	}
	switch {
	case len(matches) == 1:
		return "1 " + kind + " is"
	case strings.HasSuffix(kind, "x"):
		kind += "e"
	}
	return strconv.Itoa(len(matches)) + " " + kind + "s are"
}

// narrow keeps the elements that pass the test, unless none does.
func narrow(elements []*Element, test func(*Element) bool) []*Element {
	if passed := filter(elements, test); len(passed) > 0 {
		return passed
	}
	return elements
}

func named(elements []*Element, t action.Target) []*Element {
	if t.Text == "" {
		return elements
	}
	want := parseName(t.Text)
	matches := filter(elements, func(e *Element) bool { return e.Name != "" && parseName(e.Name).equals(want) })
	if t.Partial && len(matches) == 0 {
		return filter(elements, func(e *Element) bool { return strings.Contains(Fold(e.Name), want.core) })
	}
	if len(matches) == 0 { // a drop-down is often known only by what it shows
		matches = filter(elements, func(e *Element) bool { return e.Role == desktop.RoleComboBox && SameName(e.Value, t.Text) })
	}
	if len(matches) == 0 {
		return soleLookAlike(elements, want)
	}
	return matches
}

// ofRole keeps the elements of a role. Pixels do not show what a bare text is, so it may be anything that is clicked.
func ofRole(elements []*Element, word string) []*Element {
	if word == "" {
		return elements
	}
	role := parseRole(word)
	if role == "sheet" {
		return filter(elements, func(e *Element) bool { return e.State.Has(desktop.Sheet) })
	}
	if exact := filter(elements, func(e *Element) bool { return e.Role == role }); len(exact) > 0 {
		return exact
	}
	return filter(elements, func(e *Element) bool {
		if role == desktop.RoleCheckBox && e.MayHoldTick() {
			return true
		}
		wanted := Element{Role: role}
		return e.Drawn && !e.label && e.Is(desktop.RoleText, desktop.RoleButton) && !wanted.field() && !wanted.container()
	})
}

// operable leaves out the matches that cannot take input just now, if others can: those behind an open menu or a modal
// dialog.
func (s *Scene) operable(matches []*Element) []*Element {
	blocked := map[*Pane]bool{}
	for _, pane := range s.Panes {
		_, blocked[pane] = s.Windows.Blocker(pane.Window)
	}
	matches = narrow(matches, func(e *Element) bool { return IsMenu(e.Pane.Window) })
	matches = narrow(matches, func(e *Element) bool { return !blocked[e.Pane] })
	return narrow(matches, func(e *Element) bool { return !e.behindModal() })
}

// near keeps the matches that belong with a landmark: in its row or group, on its line, or else clearly closest to it.
// One that has a row of its own belongs to that row, and is never taken for a neighbour's.
func near(matches, all []*Element, landmark action.Target) []*Element {
	marks := filter(all, func(e *Element) bool { return e.Ref != "" && e.Ref == landmark.Ref })
	if landmark.Text != "" {
		marks = ofRole(named(all, landmark), landmark.Type)
	}
	related := func(relation func(e, mark *Element) bool) []*Element {
		return filter(matches, func(e *Element) bool {
			return slices.ContainsFunc(marks, func(mark *Element) bool { return e.Pane == mark.Pane && relation(e, mark) })
		})
	}
	if found := related(func(e, mark *Element) bool {
		return e.within(mark) || e.Parent == mark.Parent && e.Parent.Is(desktop.RoleRow)
	}); len(found) > 0 {
		return found
	}
	if found := related(func(e, mark *Element) bool { return e != mark && level(e.Box, mark.Box) }); len(found) > 0 {
		return closest(found, marks)
	}
	return closest(related(func(e, mark *Element) bool { return e != mark && e.Row == "" }), marks)
}

func (e *Element) within(ancestor *Element) bool {
	return e.Parent != nil && (e.Parent == ancestor || e.Parent.within(ancestor))
}

// closest keeps the elements that are about as close to a mark as the closest one is. With several marks, each has its own.
func closest(elements, marks []*Element) []*Element {
	return filter(elements, func(e *Element) bool {
		return slices.ContainsFunc(marks, func(mark *Element) bool {
			return e.Pane == mark.Pane && !slices.ContainsFunc(elements, func(other *Element) bool {
				return other.Pane == mark.Pane && 1.5*gap(other.Box, mark.Box)+4 < gap(e.Box, mark.Box)
			})
		})
	})
}

// gap is the distance between two boxes' nearest edges.
func gap(a, b image.Rectangle) float64 {
	return math.Hypot(float64(max(a.Min.X-b.Max.X, b.Min.X-a.Max.X, 0)), float64(max(a.Min.Y-b.Max.Y, b.Min.Y-a.Max.Y, 0)))
}

// nearMisses lists the elements whose names are like the one wanted, the most alike first.
func nearMisses(elements []*Element, t action.Target) []*Element {
	want := parseName(t.Text).core
	length := len([]rune(want))
	distances := map[*Element]int{}
	misses := filter(elements, func(e *Element) bool {
		have := parseName(Shorten(e.Name, 200)).core
		if have == "" || want == "" || e.label {
			return false
		}
		distances[e] = Distance(have, want)
		return strings.Contains(have, want) || strings.Contains(want, have) && 2*distances[e] <= length+1 ||
			distances[e] <= (length+1)/3
	})
	slices.SortStableFunc(misses, func(a, b *Element) int { return cmp.Compare(distances[a], distances[b]) })
	return misses
}

// Ways lists targets that find e and nothing else, with no ref or pixel in them, the most durable first.
func (s *Scene) Ways(e *Element) []action.Target {
	own := action.Target{Text: e.Name, Type: string(e.Role)}
	finds := func(t action.Target, want *Element) bool {
		found, _ := s.Find(t, nil)
		return found == want
	}
	if finds(own, e) {
		return []action.Target{own}
	}
	landmarks := strings.Split(e.Row, rowSeparator)
	for parent := e.Parent; parent != nil; parent = parent.Parent {
		landmarks = append(landmarks, parent.Name)
	}
	for _, landmark := range landmarks {
		own.Near = (&action.Target{Text: landmark})
		if landmark != "" && finds(own, e) {
			return []action.Target{own}
		}
	}
	return nil
}

// Within returns a scene of one pane in which only what lies in holder can be found; with a nil holder, everything.
func (s *Scene) Within(holder *Element) *Scene {
	if holder == nil {
		return s
	}
	inside := holder.Pane.where(func(e *Element) bool { return e.within(holder) || e.Drawn && Centre(e.Box).In(holder.Box) })
	return s.Only(&Pane{Window: holder.Pane.Window, Elements: inside})
}
