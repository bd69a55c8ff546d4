package verify

import (
	"maps"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
)

// Own is the text that a job has itself entered.
type Own struct {
	Typed  []string // the texts that it typed into fields
	Values []string // what its fields held afterwards, as a Form has it
	Loose  []string // the texts that it typed elsewhere
}

// AddToBackdrop adds a scene to what a task has seen. Outside a task b is nil.
func AddToBackdrop(b *action.Backdrop, s *scene.Scene) {
	if b == nil {
		return
	}
	if b.Always == nil {
		b.Always, b.Titles, b.Ever = map[desktop.WindowID][]string{}, map[desktop.WindowID]string{}, map[string]bool{}
		for _, w := range s.Windows {
			b.Titles[w.ID] = w.Title
		}
	}
	maps.DeleteFunc(b.Titles, func(id desktop.WindowID, title string) bool {
		w, open := s.Windows.ByID(id)
		return !open || w.Title != title
	})
	for _, pane := range s.Panes {
		id, lines := pane.Window.ID, Lines(pane.Phrases())
		left := map[string]int{}
		for _, line := range lines {
			b.Ever[line] = true
			left[line]++
		}
		always, known := b.Always[id]
		switch {
		case !known && !b.Fixed && pane.Legible():
			b.Always[id] = lines
		case known && pane.Legible() && !pane.Unsure() && !s.BehindOthers(pane):
			b.Always[id] = slices.DeleteFunc(always, func(line string) bool {
				left[line]--
				return left[line] < 0
			})
		}
	}
}

// ProvesTask reports whether s meets some part of the expectation by more than the job's own typing, and by more than
// what stood on the screen throughout the task. Backdrop is nil if the task wrote nothing.
func (e *Expectation) ProvesTask(s *scene.Scene, backdrop *action.Backdrop, own Own) bool {
	if backdrop == nil {
		backdrop = &action.Backdrop{Ever: map[string]bool{e.expect.Gone: true}}
	}
	for _, pane := range s.Panes {
		lines := own.without(pane)
		for _, c := range e.counters {
			always := c.countIn(backdrop.Always[pane.Window.ID])
			for found, count := range c.countIn(lines) {
				if count > always[found] {
					return true
				}
			}
		}
	}
	opened := slices.ContainsFunc(e.titled(s.Windows), func(win desktop.Window) bool { return backdrop.Titles[win.ID] != win.Title })
	return opened || occurrences(slices.Collect(maps.Keys(backdrop.Ever)), e.expect.Gone) > 0
}

// without returns a pane's lines, less the fields that hold what the job entered, and less one echo of what it typed
// elsewhere.
func (own Own) without(pane *scene.Pane) []string {
	rest := *pane
	rest.Elements = slices.DeleteFunc(slices.Clone(pane.Elements), own.fills)
	lines := Lines(rest.Phrases())
	for _, text := range own.Loose {
		for typed := range strings.Lines(text) {
			at := slices.IndexFunc(lines[1:], func(line string) bool { return holdsText(line, typed) })
			if at >= 0 {
				lines = slices.Delete(lines, at+1, at+2)
			}
		}
	}
	return lines
}

func (own Own) fills(e *scene.Element) bool {
	if !e.Is(desktop.RoleTextBox, desktop.RoleComboBox) || e.State.Has(desktop.ReadOnly) && e.Role == desktop.RoleTextBox {
		return false
	}
	return slices.Contains(own.Values, e.FormValue()) ||
		slices.ContainsFunc(slices.Concat(own.Typed, own.Loose), func(text string) bool { return holdsText(e.Value, text) })
}

func holdsText(value, text string) bool { return scene.Occurrences(value, text) > 0 }
