package scene

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"deskbot/internal/desktop"
	"deskbot/internal/textmetric"
)

// offscreenBudget is the size in tokens up to which an outline also lists what is scrolled out of view.
const offscreenBudget = 1000

// Outline is a scene for a model that is shown one at every step. It is kept in lines, so that a Digest can leave out
// those that the model has read already.
type Outline struct {
	Head    string          // the monitors and the other windows
	Windows []OutlineWindow // the topmost first
	Omitted int             // lines that did not fit

	Area         image.Rectangle // that the windows cover
	NeedsPicture bool            // the lines do not tell what the front window shows
}

// OutlineWindow is one window of an Outline.
type OutlineWindow struct {
	Line
	Blocked  bool // a dialog blocks it, so its elements are not listed
	Elements []Line
	Note     string // why elements may be missing
}

// Line is the text of a window or an element, without a line break.
type Line struct{ Ref, Text string }

// Outline describes a scene that has been named, in so many tokens or else in DefaultBudget.
func (s *Scene) Outline(budget int) Outline {
	outline := Outline{Head: s.head()}
	var lines []*line
	for _, pane := range s.Panes {
		if _, blocked := s.Windows.Blocker(pane.Window); !blocked {
			lines = appendLines(lines, pane.Top, 1, false, Layout{})
		}
	}
	budget = s.roomForLines(cmp.Or(budget, DefaultBudget), outline.Head)
	used := 0
	for _, l := range byRank(lines, s.Panes) {
		used += textmetric.Tokens(l.text)
		if used > budget || l.rank == rankOffscreen && used > offscreenBudget {
			outline.Omitted++
		} else {
			l.page = 1
		}
	}
	for _, pane := range s.Panes {
		w := OutlineWindow{Line: Line{s.WindowRef(pane.Window.ID), "- " + s.windowLine(pane.Window)}}
		_, w.Blocked = s.Windows.Blocker(pane.Window)
		if !w.Blocked {
			w.Note = pane.note()
			outline.NeedsPicture = outline.NeedsPicture || pane.needsPicture()
		}
		for _, l := range lines {
			if l.pane == pane && l.page == 1 {
				w.Elements = append(w.Elements, Line{l.ref, strings.TrimSuffix(l.text, "\n")})
			}
		}
		if !pane.Window.Minimized {
			outline.Area = outline.Area.Union(pane.Window.Frame)
		}
		outline.Windows = append(outline.Windows, w)
	}
	return outline
}

// needsPicture reports whether words fail the pane: nothing in it can be read, a quarter of it is a drawing without
// text, or most of its controls have no name.
func (p *Pane) needsPicture() bool {
	if p.Window.Minimized {
		return false
	}
	var drawings, controls, unnamed int
	for _, e := range p.Elements {
		switch {
		case e.State.Has(desktop.Offscreen) || len(e.Children) > 0:
		case e.Is(desktop.RoleCanvas, desktop.RoleImage):
			drawings += area(e.Box)
		case e.Is(desktop.RoleButton, desktop.RoleLink, desktop.RoleTab, desktop.RoleCheckBox, desktop.RoleRadio):
			controls++
			if e.Name == "" && e.Row == "" {
				unnamed++
			}
		}
	}
	return len(p.Elements) == 0 || 4*drawings > area(p.Window.Client) || unnamed > 1 && 2*unnamed > controls
}

// Digest writes a series of outlines for one reader: a window in full the first time, and then what has changed in it.
// The zero value has written nothing yet.
type Digest struct {
	head     string
	windows  map[string][]Line // as each was last listed
	rendered map[string]string // by ref, the lines that the reader has seen elsewhere since
}

// Saw notes that the reader was given this text of Render.
func (d *Digest) Saw(rendered string) {
	if d.rendered == nil {
		d.rendered = map[string]string{}
	}
	for text := range strings.SplitSeq(rendered, "\n") {
		_, rest, _ := strings.Cut(text, "[ref=")
		ref, _, _ := strings.Cut(rest, "]")
		d.rendered[ref] = text
	}
}

// Next writes the next outline.
func (d *Digest) Next(outline Outline) string {
	if d.windows == nil {
		d.windows = map[string][]Line{}
	}
	var out []string
	for _, w := range outline.Windows {
		if w.Blocked {
			out = append(out, w.Text)
			continue
		}
		changes, brief := d.changes(w, outline.Omitted > 0)
		switch {
		case !brief:
			out = append(out, w.Text+":")
			out = append(out, lineTexts(w.Elements)...)
		case len(changes) == 0:
			out = append(out, w.Text+" is as last listed")
		default:
			out = append(out, w.Text+" is as last listed, except:")
			out = append(out, changes...)
		}
		if w.Note != "" {
			out = append(out, "  "+w.Note)
		}
		d.windows[w.Ref] = w.Elements
	}
	if outline.Omitted > 0 {
		out = append(out, fmt.Sprintf(`(partial: %d more lines. To see them, observe with "find" and a text, or by "page")`, outline.Omitted))
	}
	if outline.Head != d.head {
		out = append(out, strings.TrimSuffix(outline.Head, "\n"))
		if strings.Contains(d.head, otherWindows) && !strings.Contains(outline.Head, otherWindows) {
			out = append(out, otherWindows+" none")
		}
	}
	d.head, d.rendered = outline.Head, nil
	if len(out) == 0 {
		return noWindow
	}
	return strings.Join(out, "\n")
}

// changes lists what the reader does not know of a window. It reports false if the whole is easier to read: because
// it is not much longer, or because the elements have changed places.
func (d *Digest) changes(w OutlineWindow, partial bool) (changes []string, brief bool) {
	before := d.windows[w.Ref]
	places := map[string]int{}
	for i, l := range before {
		places[l.Ref] = i
	}
	last, follows := -1, false // the place of the last old line; whether the line above is among the changes
	for i, l := range w.Elements {
		known, seen := d.rendered[l.Ref]
		place, old := places[l.Ref]
		if old {
			if place < last {
				return nil, false
			}
			last = place
			known = cmp.Or(known, before[place].Text)
			delete(places, l.Ref)
		}
		switch {
		case known == l.Text:
		case old || seen || follows:
			changes = append(changes, l.Text)
		case i == 0:
			changes = append(changes, "  at the top:", l.Text)
		default:
			changes = append(changes, "  after "+w.Elements[i-1].Ref+":", l.Text)
		}
		follows = known != l.Text
	}
	var gone []string
	for _, l := range before {
		if _, missing := places[l.Ref]; missing {
			gone = append(gone, l.Ref)
		}
	}
	if len(gone) > 0 {
		label := "  gone: "
		if partial {
			label = "  gone, or among the lines not listed: "
		}
		changes = slices.Insert(changes, 0, label+strings.Join(gone, " "))
	}
	return changes, 3*len(strings.Join(changes, "")) < 2*len(strings.Join(lineTexts(w.Elements), ""))
}

func lineTexts(lines []Line) []string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.Text
	}
	return texts
}
