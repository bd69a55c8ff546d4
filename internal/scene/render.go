package scene

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"deskbot/internal/desktop"
	"deskbot/internal/textmetric"
)

const (
	// DefaultBudget is the most tokens that a scene's text takes, unless the caller says otherwise.
	DefaultBudget = 3500
	// blockedBudget is the part of a first page for what a dialog blocks.
	blockedBudget = 600
	maxWindows    = 20
	maxBlankRows  = 2 // one after another; a spreadsheet is mostly these
	maxName       = 240
	maxValue      = 600

	otherWindows = "other windows:"
	noWindow     = "(no window to work in is open)"
)

// Layout says which part of a scene is written, and how.
type Layout struct {
	Budget int    // in tokens
	Page   int    // from 1
	Find   string // only the lines that hold this text
	Boxes  bool   // with each element's place
}

// line is an element as it is written.
type line struct {
	pane *Pane
	ref  string
	text string
	rank int // when the budget is short, lower ranks come first
	page int
}

// Render writes a scene that has been named, and reports whether all of it fits. Controls come before the rows of a
// long list, and the topmost pane's before the others'; what is left goes on further pages.
func (s *Scene) Render(layout Layout) (text string, whole bool) {
	head := s.head()
	var lines []*line
	for _, pane := range slices.Backward(s.Panes) {
		_, blocked := s.Windows.Blocker(pane.Window)
		lines = appendLines(lines, pane.Top, 1, blocked, layout)
	}
	pages := paginate(lines, s.Panes, s.roomForLines(cmp.Or(layout.Budget, DefaultBudget), head))
	page := max(layout.Page, 1)

	var out strings.Builder
	out.WriteString(head)
	for _, pane := range s.inWritingOrder() {
		fmt.Fprintf(&out, "- %s:\n", s.windowLine(pane.Window))
		for _, l := range lines {
			if l.pane == pane && l.page == page {
				out.WriteString(l.text)
			}
		}
		if note := pane.note(); note != "" {
			fmt.Fprintf(&out, "  %s\n", note)
		}
	}
	if pages > 1 || page > 1 {
		fmt.Fprintf(&out, "(partial: page %d of %d. To see the rest, observe with \"page\", or with \"find\" and a text)\n", page, pages)
	}
	return strings.TrimSuffix(out.String(), "\n"), pages == 1
}

// inWritingOrder lists the panes from the bottom up, but those that a dialog blocks last.
func (s *Scene) inWritingOrder() []*Pane {
	var free, blocked []*Pane
	for _, pane := range slices.Backward(s.Panes) {
		if _, is := s.Windows.Blocker(pane.Window); is {
			blocked = slices.Insert(blocked, 0, pane)
		} else {
			free = append(free, pane)
		}
	}
	return append(free, blocked...)
}

// roomForLines is what is left of a budget for the elements.
func (s *Scene) roomForLines(budget int, head string) int {
	return max(budget-textmetric.Tokens(head)-60*len(s.Panes), 200)
}

// note says why elements may be missing.
func (p *Pane) note() string {
	switch {
	case p.Partial != "":
		return "(partial: " + p.Partial + ")"
	case p.Loading:
		return "(its page is still loading)"
	case len(p.Elements) == 0:
		return "(nothing can be read in it; it may still be loading)"
	}
	return ""
}

func (s *Scene) head() string {
	var out strings.Builder
	for i, m := range s.Monitors {
		fmt.Fprintf(&out, "monitor %d: %dx%d at (%d,%d), %.0f%%\n", i, m.Bounds.Dx(), m.Bounds.Dy(), m.Bounds.Min.X, m.Bounds.Min.Y, m.Scale*100)
	}
	others := s.Windows.Where(func(w desktop.Window) bool { return Workable(w) && s.Pane(w.ID) == nil })
	if len(others) > 0 {
		out.WriteString(otherWindows + "\n")
	}
	for _, w := range others[:min(len(others), maxWindows)] {
		fmt.Fprintf(&out, "  - %s\n", s.windowLine(w))
	}
	if len(others) > maxWindows {
		fmt.Fprintf(&out, "  (and %d more)\n", len(others)-maxWindows)
	}
	if len(s.Panes) == 0 {
		out.WriteString(noWindow + "\n")
	}
	return out.String()
}

func (s *Scene) windowLine(w desktop.Window) string {
	text := fmt.Sprintf("%s %s [app=%s]", w.Kind, Quote(Shorten(w.Title, 100)), strings.Trim(Quote(w.App), `"`))
	for _, flag := range s.windowFlags(w) {
		text += " [" + flag + "]"
	}
	return text + " [ref=" + s.WindowRef(w.ID) + "]"
}

func (s *Scene) windowFlags(w desktop.Window) []string {
	_, blocked := s.Windows.Blocker(w)
	var flags []string
	for _, f := range []struct {
		set  bool
		word string
	}{{w.Minimized, "minimised"}, {blocked, "blocked by a dialog"}, {w.Own, "deskbot's own"}} {
		if f.set {
			flags = append(flags, f.word)
		}
	}
	return flags
}

func appendLines(lines []*line, elements []*Element, depth int, blocked bool, layout Layout) []*line {
	blanks := 0
	for _, e := range elements {
		blanks++
		if !isBlankRow(e) {
			blanks = 0
		}
		if e.label || blanks > maxBlankRows {
			continue
		}
		text := elementLine(e, layout.Boxes)
		if layout.Find == "" || strings.Contains(Fold(text), Fold(layout.Find)) {
			lines = append(lines, &line{pane: e.Pane, ref: e.Ref, text: strings.Repeat("  ", depth) + "- " + text + "\n", rank: rank(e, blocked)})
		}
		if e.Role != desktop.RoleRow && !e.field() {
			lines = appendLines(lines, e.Children, depth+1, blocked, layout)
		}
	}
	return lines
}

// isBlankRow reports whether e is a row of empty cells, apart from its number.
func isBlankRow(e *Element) bool {
	return e.Role == desktop.RoleRow && len(e.Children) > 2 && strings.Trim(e.Children[0].Name, "0123456789") == "" &&
		!slices.ContainsFunc(e.Children[1:], func(cell *Element) bool { return cell.Role != desktop.RoleCell || cell.Name != "" })
}

const (
	rankControl = iota
	rankItem
	rankOffscreen
	rankBlocked
)

func rank(e *Element, blocked bool) int {
	switch {
	case blocked || e.Modal() != nil:
		return rankBlocked
	case e.State.Has(desktop.Offscreen):
		return rankOffscreen
	case e.Is(desktop.RoleRow, desktop.RoleOption, desktop.RoleTreeItem):
		return rankItem
	}
	return rankControl
}

func byRank(lines []*line, panes []*Pane) []*line {
	ranked := slices.Clone(lines)
	slices.SortStableFunc(ranked, func(a, b *line) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(slices.Index(panes, a.pane), slices.Index(panes, b.pane)))
	})
	return ranked
}

// paginate gives each line its page, and returns how many there are.
func paginate(lines []*line, panes []*Pane, budget int) int {
	page, used, blocked := 1, 0, 0
	for _, l := range byRank(lines, panes) {
		cost := textmetric.Tokens(l.text)
		if l.rank == rankBlocked {
			blocked += cost
		}
		if used > 0 && (used+cost > budget || page == 1 && blocked > blockedBudget) {
			page, used = page+1, 0
		}
		l.page, used = page, used+cost
	}
	return page
}

var stateWords = []struct {
	state desktop.State
	word  string
}{
	{desktop.Disabled, "disabled"}, {desktop.Focused, "focused"}, {desktop.Checked, "checked"},
	{desktop.Selected, "selected"}, {desktop.Expanded, "expanded"}, {desktop.ReadOnly, "readonly"},
	{desktop.Secret, "secret"}, {desktop.Multiline, "multiline"}, {desktop.Offscreen, "offscreen"},
	{desktop.Modal, "modal"},
}

// flags lists the element's states, as far as they mean anything for its role.
func (e *Element) flags() []string {
	state := e.State
	if e.Role != desktop.RoleTextBox {
		state &^= desktop.ReadOnly | desktop.Multiline
	}
	if e.Parent.Is(desktop.RoleRow) {
		state &^= e.Parent.State & (desktop.Offscreen | desktop.Selected)
	}
	var words []string
	for _, s := range stateWords {
		if state.Has(s.state) {
			words = append(words, s.word)
		}
	}
	if e.State.Has(desktop.HasPopup) && e.Role == desktop.RoleMenuItem && IsMenu(e.Pane.Window) {
		words = append(words, "submenu")
	}
	if e.isUnread() {
		words = append(words, "unread")
	}
	if (e.Drawn || e.State.Has(desktop.Unsure)) && !e.Parent.Is(desktop.RoleRow) {
		words = append(words, "ocr")
	}
	return words
}

func elementLine(e *Element, boxes bool) string {
	var parts []string
	if e.Role != desktop.RoleCell {
		parts = append(parts, string(e.Role))
	} else if e.Address != "" {
		parts = append(parts, e.Address)
	}
	if e.Name != "" && e.Role != desktop.RoleRow || e.Is(desktop.RoleCell, desktop.RoleHeader) {
		parts = append(parts, Quote(Shorten(e.Name, maxName)))
	}
	for _, flag := range e.flags() {
		parts = append(parts, "["+flag+"]")
	}
	if boxes {
		parts = append(parts, fmt.Sprintf("[box=%d,%d,%d,%d]", e.Box.Min.X, e.Box.Min.Y, e.Box.Max.X, e.Box.Max.Y))
	}
	text := strings.Join(append(parts, "[ref="+e.Ref+"]"), " ")
	switch {
	case e.Role == desktop.RoleRow:
		var cells []string
		for i, cell := range e.Children {
			if i == 0 || cell.Address == "" || cell.Name != "" || cell.State.Has(desktop.Focused) { // a sheet's have their addresses
				cells = append(cells, strings.TrimPrefix(elementLine(cell, boxes), string(desktop.RoleHeader)+" "))
			}
		}
		if len(e.Children) > 0 && e.Children[len(e.Children)-1].Role == desktop.RoleHeader {
			text = "header " + text
		}
		return text + ": " + strings.Join(cells, rowSeparator)
	case e.Value != "":
		return text + ": " + Quote(Shorten(e.Value, maxValue))
	case len(e.Children) > 0 && !e.field():
		return text + ":"
	}
	return text
}

// Names returns the name that each ref is shown with, once the scene has been rendered.
func (s *Scene) Names() map[string]string {
	names := map[string]string{}
	for _, e := range s.Elements() {
		if e.Ref != "" {
			names[e.Ref] = Shorten(e.Name, maxName)
		}
	}
	return names
}
