package guide

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"deskbot/internal/desktop"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

// page is the window in front, as far as a task can use it.
type page struct {
	scene    *scene.Scene
	window   desktop.Window
	controls []*control // those of its other tabs too, once they have been looked at
	menuBar  []*control
}

// control is an element with the way to it.
type control struct {
	*scene.Element
	label string
	key   string   // the same for the same control in a later look
	tab   *control // the tab that must be chosen for it to show, if it has one

	elsewhere bool // its tab is not the chosen one
}

// pageOf picks the topmost window that takes input. In a browser only the document counts.
func pageOf(s *scene.Scene) *page {
	p := &page{scene: s}
	at := slices.IndexFunc(s.Panes, func(pane *scene.Pane) bool {
		_, blocked := s.Windows.Blocker(pane.Window)
		return scene.Workable(pane.Window) && !blocked && !pane.Window.Own
	})
	if at < 0 {
		return p
	}
	pane := s.Panes[at]
	p.window = pane.Window
	paged := browsers.In(strings.TrimSuffix(p.window.App, ".exe")) && slices.ContainsFunc(pane.Elements, func(e *scene.Element) bool { return e.Paged })
	seen := map[string]int{}
	for _, e := range pane.Elements {
		// Beside a tree, a nameless box in the pixels is more often a frame than a field.
		if paged && !e.Paged || e.IsLabel() || pane.HasTree && e.Drawn && e.Is(desktop.RoleTextBox) && e.Name == "" {
			continue
		}
		c := &control{Element: e, label: cleanLabel(e.Name)}
		if e.OpensMenu() {
			p.menuBar = append(p.menuBar, c)
			continue
		}
		if e.Is(desktop.RoleText) {
			c.label = strings.TrimRight(c.label, ".,")
		}
		if e.Is(desktop.RoleRadio, desktop.RoleCheckBox) {
			c.label = cmp.Or(c.label, e.Row)
		}
		c.key = fmt.Sprintf("%s %q", e.Role, c.label)
		if e.Is(desktop.RoleRow) || e.Parent.Is(desktop.RoleRow) {
			c.key += e.Row
		}
		seen[c.key]++
		c.key += fmt.Sprint(" ", seen[c.key])
		p.controls = append(p.controls, c)
	}
	return p
}

// dropEcho leaves out texts that repeat the task, as a note or a chat may. They name everything, and are no controls.
func (p *page) dropEcho(task string) {
	const least = 16 // bytes
	said := scene.Fold(task)
	var echoes []*control
	for start := range p.controls {
		run, end := "", start
		for ; end < len(p.controls); end++ {
			c := p.controls[end]
			if c.Is(desktop.RoleButton, desktop.RoleCheckBox, desktop.RoleRadio) || c.Name == "" || !strings.Contains(said, run+scene.Fold(c.Name)) {
				break
			}
			run += scene.Fold(c.Name)
		}
		if len(run) >= least && len(vocab.Parse(run).Tokens) > 0 && (strings.HasPrefix(said, run) || len(run) >= 2*least || end-start > 1) {
			echoes = append(echoes, p.controls[start:end]...)
		}
	}
	p.controls = slices.DeleteFunc(p.controls, func(c *control) bool {
		echo := slices.Contains(echoes, c)
		if echo && !c.Is(desktop.RoleText) {
			c.label = ""
		}
		return echo && c.Is(desktop.RoleText)
	})
}

var labelEnding = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)[\t\n].*|。.+|\. [A-Z].{12,}|[(（]&?[A-Za-z0-9][)）]|[\s:：…]+$|\.\.\.$`)
})

// cleanLabel drops a mnemonic, a shortcut and closing punctuation.
func cleanLabel(name string) string {
	return scene.Shorten(strings.TrimSpace(labelEnding().ReplaceAllString(labelEnding().ReplaceAllString(name, ""), "")), 80)
}

func (c *control) enabled() bool { return !c.State.Has(desktop.Disabled) }

func (c *control) chosen() bool {
	return c.State.Has(desktop.Checked|desktop.Selected) || c.Is(desktop.RoleRow) &&
		slices.ContainsFunc(c.Children, func(cell *scene.Element) bool { return cell.State.Has(desktop.Selected) })
}

func (p *page) where(roles ...desktop.Role) []*control {
	return slices.DeleteFunc(slices.Clone(p.controls), func(c *control) bool { return !c.Is(roles...) })
}

// again returns this page's observation of a control of an earlier look, or nil.
func (p *page) again(old *control) *control {
	for _, same := range []func(*control) bool{
		func(c *control) bool { return old.Node != "" && c.Node == old.Node && c.Role == old.Role },
		func(c *control) bool { return c.key == old.key },
	} {
		if at := slices.IndexFunc(p.controls, same); at >= 0 {
			return p.controls[at]
		}
	}
	return nil
}

func (p *page) hasTwin(c *control) bool {
	return slices.ContainsFunc(p.controls, func(o *control) bool {
		return o.Element != c.Element && o.Role == c.Role && o.label == c.label && o.Row != c.Row
	})
}

func (p *page) of(e *scene.Element) *control {
	if at := slices.IndexFunc(p.controls, func(c *control) bool { return c.Element == e }); at >= 0 {
		return p.controls[at]
	}
	return nil
}

// buttons lists what can be pressed outside the records of a table. In pixels, a flat button looks like any text.
func (p *page) buttons() []*control {
	return slices.DeleteFunc(slices.Clone(p.controls), func(c *control) bool {
		flat := c.Drawn && c.Is(desktop.RoleText) && len(vocab.Parse(c.label).Tokens) <= 3 && !c.Pane.HasTree
		return c.label == "" || !c.Is(desktop.RoleButton) && !flat || c.Parent.Is(desktop.RoleRow) && (p.hasTwin(c) || len(c.Parent.Children) > 4)
	})
}

// isDialog reports a window that waits for an answer.
func (p *page) isDialog() bool {
	return p.window.Kind == desktop.KindDialog || p.window.Modal || p.window.ID != 0 && p.scene.Windows.Main(p.window).ID != p.window.ID
}

// isMessage reports a dialog that holds only words and a few buttons.
func (p *page) isMessage() bool {
	inputs := p.where(desktop.RoleTextBox, desktop.RoleComboBox, desktop.RoleRadio, desktop.RoleList, desktop.RoleTable,
		desktop.RoleTree, desktop.RoleTab)
	inputs = slices.DeleteFunc(inputs, func(c *control) bool { return c.State.Has(desktop.ReadOnly) && c.Is(desktop.RoleTextBox) })
	return p.isDialog() && len(inputs) == 0 && len(p.where(desktop.RoleCheckBox)) <= 1 && len(p.where(desktop.RoleButton)) <= 4
}

// message returns what a dialog says.
func (p *page) message() string {
	var parts []string
	for _, c := range p.where(desktop.RoleText, desktop.RoleTextBox) {
		parts = append(parts, c.Text())
	}
	return cmp.Or(strings.Join(parts, " "), p.window.Title)
}

// identity lists the texts that say where the page is and which record it shows. Loosely, any short text may.
func (p *page) identity(loosely bool) []string {
	texts := []string{strings.TrimSuffix(p.window.App, ".exe")}
	for _, pane := range p.scene.Panes {
		texts = append(texts, pane.Window.Title)
	}
	for _, c := range p.controls {
		switch {
		case c.Is(desktop.RoleTextBox, desktop.RoleComboBox):
			texts = append(texts, c.label)
			if !c.State.Has(desktop.Multiline) && !vocab.Searching.In(c.label) {
				texts = append(texts, c.Value)
			}
		case c.Is(desktop.RoleRow, desktop.RoleOption, desktop.RoleTreeItem, desktop.RoleTab) && c.chosen():
			texts = append(texts, c.Text())
		case c.Is(desktop.RoleGroup, desktop.RoleHeader), loosely && c.Is(desktop.RoleText) && len(vocab.Parse(c.Name).Tokens) <= maxIdentity/2:
			texts = append(texts, c.Name)
		}
	}
	return texts
}

// signature is the same for two looks at a page that shows the same.
func (p *page) signature() string {
	var b strings.Builder
	for _, pane := range p.scene.Panes {
		fmt.Fprintln(&b, pane.Window.ID, withoutDigits(pane.Window.Title))
	}
	for _, c := range p.controls {
		fmt.Fprintln(&b, withoutDigits(c.key), c.State&^desktop.Focused)
	}
	return b.String()
}

// withoutDigits keeps a clock from making a page look new.
func withoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return '0' <= r && r <= '9' }), "")
}

// place names the page among those that a run visits.
func (p *page) place() string {
	return fmt.Sprint(p.window.App, " ", p.isDialog(), " ", strings.Trim(p.window.Title, "* "))
}

// unsaved reports the star that editors put in their title.
func (p *page) unsaved() bool { return strings.Contains(p.scene.Windows.Main(p.window).Title, "*") }
