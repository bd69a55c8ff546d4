package scene

import (
	"cmp"
	"image"
	"math"
	"slices"
	"strings"
	"unicode"

	"deskbot/internal/desktop"
)

// How far a label may stand from its field, in pixels at 96 DPI.
const (
	labelBeside = 260
	labelAbove  = 28
	maxLabel    = 60 // characters; anything longer is a sentence
)

// arrange puts a pane's elements in reading order, and gives them their labels and rows.
func (p *Pane) arrange() {
	p.Top = slices.DeleteFunc(p.Top, p.isLinkAddress)
	p.order(p.Top, nil)
	walk(p.Top, func(e *Element) { p.Elements = append(p.Elements, e) })
	p.noteLayers()
	texts := p.where(func(e *Element) bool { return e.Role == desktop.RoleText && !e.inField() })
	p.labelByCells()
	p.label(texts)
	for _, e := range p.Elements {
		e.Row = rowText(e, texts)
	}
}

func (p *Pane) where(test func(*Element) bool) []*Element { return filter(p.Elements, test) }

func filter(elements []*Element, test func(*Element) bool) []*Element {
	var passed []*Element
	for _, e := range elements {
		if test(e) {
			passed = append(passed, e)
		}
	}
	return passed
}

// order sorts siblings into lines from the top, and each line from the left.
func (p *Pane) order(siblings []*Element, parent *Element) {
	// The pieces of a sentence that wraps have boxes that overlap. They keep their order, at the place of the first.
	places := make(map[*Element]image.Rectangle, len(siblings))
	for i, e := range siblings {
		places[e] = p.firstLine(e.Box)
		if last := siblings[max(i-1, 0)]; i > 0 && last.prose() && e.prose() && !e.Drawn && gap(last.Box, e.Box) <= 1 &&
			e.Box.Min.Y >= last.Box.Min.Y && (e.Box.Min.X >= last.Box.Min.X || e.Box.Max.Y > last.Box.Max.Y) {
			places[e] = places[last]
		}
	}
	slices.SortStableFunc(siblings, func(a, b *Element) int { return cmp.Compare(places[a].Min.Y, places[b].Min.Y) })
	for start := 0; start < len(siblings); {
		end := start + 1
		for end < len(siblings) && level(places[siblings[start]], places[siblings[end]]) {
			end++
		}
		slices.SortStableFunc(siblings[start:end], func(a, b *Element) int { return cmp.Compare(places[a].Min.X, places[b].Min.X) })
		start = end
	}
	for _, e := range siblings {
		e.Pane, e.Parent = p, parent
		p.order(e.Children, e)
	}
}

// firstLine is the top of a box, where the eye meets it.
func (p *Pane) firstLine(box image.Rectangle) image.Rectangle {
	box.Max.Y = min(box.Max.Y, box.Min.Y+p.px(36))
	return box
}

// label gives each nameless field the text beside it or else above it, the closest pairs first. A text that repeats a
// field's own name is its label too.
func (p *Pane) label(texts []*Element) {
	type pairing struct {
		control, text *Element
		cost          int
	}
	controls := p.where(func(e *Element) bool {
		return e.field() || e.IsGrid() || e.Is(desktop.RoleCheckBox, desktop.RoleRadio, desktop.RoleGroup)
	})
	var pairings []pairing
	for _, control := range controls {
		for _, text := range texts {
			cost := p.labelCost(control, text)
			if cost != math.MaxInt && (control.Name == "" && !p.separated(control, text) || SameName(control.Name, text.Name)) {
				pairings = append(pairings, pairing{control, text, cost})
			}
		}
	}
	slices.SortStableFunc(pairings, func(a, b pairing) int { return cmp.Compare(a.cost, b.cost) })
	labelled := map[*Element]bool{}
	var drawn []pairing
	for _, pair := range pairings {
		if !labelled[pair.control] && !pair.text.label {
			labelled[pair.control], pair.text.label = true, true
			pair.control.labelDrawn = pair.control.Name == "" && pair.text.Drawn
			pair.control.Name = cmp.Or(pair.control.Name, strings.TrimRight(pair.text.Name, ":： "))
			if pair.control.labelDrawn {
				drawn = append(drawn, pair)
			}
		}
	}
	for _, pair := range drawn {
		if level(pair.control.Box, pair.text.Box) && pair.text.Box.Min.X < pair.control.Box.Min.X {
			pair.control.Name = p.wholeLabel(pair.text, texts)
		}
	}
}

// wholeLabel joins the pieces into which OCR has cut a label left of its field, and drops the field's edge that it may have
// read as a bar.
func (p *Pane) wholeLabel(last *Element, texts []*Element) string {
	name := strings.TrimRight(last.Name, ":： |_")
	for first := last; first != nil; {
		pieces := filter(texts, func(t *Element) bool { return t.Drawn && !t.label && p.precedes(t, first) })
		first = nil
		if len(pieces) == 1 {
			first = pieces[0]
			first.label, name = true, first.Name+" "+name
		}
	}
	return strings.TrimSpace(name)
}

// precedes reports a text that is a space before another. Chinese forms also spread a short label out, as in 姓　名.
func (p *Pane) precedes(piece, next *Element) bool {
	space, em := next.Box.Min.X-piece.Box.Max.X, max(piece.Box.Dy(), next.Box.Dy())
	isSingle := func(text string) bool {
		letters := []rune(strings.TrimRight(text, ":： |_"))
		return len(letters) == 1 && unicode.Is(unicode.Han, letters[0])
	}
	reach := 3 * em / 2
	if isSingle(piece.Name) && (isSingle(next.Name) || strings.Contains(next.Name, " ")) {
		reach = 3 * em
	}
	isUnit := slices.ContainsFunc(p.Elements, func(e *Element) bool { // of the field before it
		after := piece.Box.Min.X - e.Box.Max.X
		return e.field() && level(e.Box, piece.Box) && after > -p.px(6) && after < min(space, 2*em/3)
	})
	return level(piece.Box, next.Box) && space > -em/2 && space <= reach && piece.Box.Min.X < next.Box.Min.X && !isUnit &&
		!strings.HasSuffix(piece.Name, ":") && !strings.HasSuffix(piece.Name, "：") && !p.separated(next, piece)
}

// labelByCells names each nameless field of a web form that is laid out as a table after the cell to its left.
func (p *Pane) labelByCells() {
	for _, e := range p.where(func(e *Element) bool { return e.Paged && e.Name == "" && e.Parent.Is(desktop.RoleRow) }) {
		left := filter(e.Parent.Children, func(cell *Element) bool { return cell.Box.Max.X <= e.Box.Min.X+p.px(2) })
		if len(left) == 0 || !e.field() && !e.Is(desktop.RoleCheckBox) {
			continue
		}
		if cell := left[len(left)-1]; cell.Is(desktop.RoleCell, desktop.RoleHeader) && len([]rune(cell.Name)) <= maxLabel {
			e.Name = strings.TrimRight(cell.Name, ":： ")
		}
	}
}

// labelCost is how unlikely it is that text is control's label; math.MaxInt if it cannot be.
func (p *Pane) labelCost(control, text *Element) int {
	c, t, slack := control.Box, text.Box, p.px(6)
	left, right, above := c.Min.X-t.Max.X, t.Min.X-c.Max.X, c.Min.Y-t.Max.Y
	switch {
	case control.layer != text.layer:
	case len([]rune(text.Name)) > maxLabel, control.Drawn && !text.Drawn && !control.IsGrid(): // a tree that has the label would have its field
	case control.Role == desktop.RoleGroup:
		if Centre(t).In(p.firstLine(c)) {
			return 0
		}
	case control.Is(desktop.RoleCheckBox, desktop.RoleRadio) && level(c, t) && right > -slack && right < p.px(24):
		return right
	case level(c, t) && left > -slack && left < p.px(labelBeside):
		return left + max(t.Min.Y-c.Min.Y-p.px(12), 0)
	case text.Drawn && Centre(t).Y < p.Window.Client.Min.Y+p.px(16): // a menu bar
	case above > -slack && above < p.px(labelAbove) && t.Min.X < c.Max.X && t.Min.X > c.Min.X-p.px(24):
		return p.px(labelBeside) + above + max(t.Min.X-c.Min.X, 0)
	}
	return math.MaxInt
}

// separated reports whether something else stands between a control and a text beside it.
func (p *Pane) separated(control, text *Element) bool {
	gap := image.Rect(text.Box.Max.X, text.Box.Min.Y, control.Box.Min.X, text.Box.Max.Y)
	return level(control.Box, text.Box) && slices.ContainsFunc(p.Elements, func(e *Element) bool {
		return e != control && e != text && e.layer == control.layer && !e.container() && level(e.Box, gap) &&
			e.Box.Min.X >= gap.Min.X && e.Box.Max.X <= gap.Max.X
	})
}

// rowText is what tells an element from its twins: its row's cells, its list item, or the loose text on its line.
func rowText(e *Element, texts []*Element) string {
	var words []*Element
	switch {
	case e.Role == desktop.RoleRow:
		words = e.Children
	case e.Parent.Is(desktop.RoleRow):
		words = e.Parent.Children
	case e.Parent.Is(desktop.RoleOption, desktop.RoleTreeItem):
		return e.Parent.Name
	case e.container() || e.Is(desktop.RoleMenuItem, desktop.RoleTab, desktop.RoleOption, desktop.RoleTreeItem):
	case e.Role != desktop.RoleText || e.Drawn:
		words = filter(texts, func(t *Element) bool {
			return t != e && t.layer == e.layer && !t.label && t.Box.Max.X <= Centre(e.Box).X && level(t.Box, e.Box) && e.Box.Dy() < 4*t.Box.Dy()
		})
	}
	var names []string
	for _, word := range words {
		if word.Name != "" && word.Is(desktop.RoleText, desktop.RoleCell, desktop.RoleHeader, desktop.RoleLink) {
			names = append(names, word.Name)
		}
	}
	return strings.Join(names, rowSeparator)
}

const rowSeparator = " | "
