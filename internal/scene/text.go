package scene

import (
	"strings"

	"deskbot/internal/desktop"
)

// Text is what a scene says, without its pictures and elements. It is small enough to keep.
type Text struct {
	Windows Windows
	Panes   []PaneText
	Partial string
}

// PaneText is one window's part of a Text.
type PaneText struct {
	Window  desktop.Window
	Lines   []TextLine
	Message string                 // see Pane.Message
	Counts  map[desktop.NodeID]int // the rows of each list and grid
	Partial string
	Long    bool
	Drawn   bool
	Legible bool
	Unsure  bool
	Covered bool // it was read from pixels, and other windows may have hidden some
}

// Text returns what the scene says.
func (s *Scene) Text() *Text {
	t := &Text{Windows: s.Windows, Partial: s.Partial()}
	for _, p := range s.Panes {
		t.Panes = append(t.Panes, PaneText{
			Window: p.Window, Lines: p.Phrases(), Message: p.Message(), Counts: p.counts(), Drawn: p.Drawn,
			Partial: p.Partial, Long: p.Long,
			Legible: p.Legible(), Unsure: p.Unsure(), Covered: s.BehindOthers(p),
		})
	}
	return t
}

func (p *Pane) counts() map[desktop.NodeID]int {
	counts := map[desktop.NodeID]int{}
	for _, e := range p.Elements {
		if e.Count > 0 {
			counts[e.Node] = e.Count
		}
	}
	return counts
}

// Count counts a text in the whole scene, also where it runs over the end of a line.
func (s *Scene) Count(text string) (count int) {
	for _, pane := range s.Panes {
		count += strings.Count(Fold(strings.Join(pane.Lines(), "")), Fold(text))
	}
	return count
}
