package guide

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/gui"
	"deskbot/internal/journal"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

const (
	maxTabs  = 12
	maxNotes = 6

	settleTime = 5 * time.Second
)

func (g *guide) look(ctx context.Context, window string) (*page, error) {
	return g.observe(ctx, gui.Look{Window: window})
}

func (g *guide) observe(ctx context.Context, look gui.Look) (*page, error) {
	s, err := g.Look(ctx, look)
	if err != nil {
		return nil, err
	}
	p := pageOf(s)
	p.markTabs()
	p.dropEcho(g.task.Text)
	g.page = p
	return p, nil
}

// lookSettled looks until the page stands still and has something in it.
func (g *guide) lookSettled(ctx context.Context) (p *page, err error) {
	last := ""
	err = g.await(ctx, settleTime, func(now *page) bool {
		still := now.signature() == last
		p, last = now, now.signature()
		return still && (len(p.controls) > 0 || p.window.ID == 0)
	})
	return p, err
}

// await looks until a condition holds or the time is over.
func (g *guide) await(ctx context.Context, limit time.Duration, holds func(*page) bool) error {
	for deadline := time.Now().Add(limit); ; {
		p, err := g.look(ctx, "")
		if err != nil || holds(p) || time.Now().After(deadline) {
			return err
		}
		if err := poll.Sleep(ctx, lookGap); err != nil {
			return err
		}
	}
}

const lookGap = 150 * time.Millisecond

// tabs lists the tabs of the page's first row of them. Those of documents, whose names are in the title, do not count.
func (p *page) tabs() []*control {
	tabs := p.where(desktop.RoleTab)
	tabs = slices.DeleteFunc(tabs, func(c *control) bool { return c.Parent != tabs[0].Parent })
	current := slices.IndexFunc(tabs, (*control).chosen)
	if current < 0 || len(tabs) > maxTabs || !p.isDialog() && scene.Occurrences(p.window.Title, tabs[current].label) > 0 {
		return nil
	}
	return tabs
}

// markTabs takes every control to be on the chosen tab. A survey finds those that show on all of them.
func (p *page) markTabs() {
	tabs := p.tabs()
	if at := slices.IndexFunc(tabs, (*control).chosen); at >= 0 {
		for _, c := range p.controls {
			if !slices.Contains(tabs, c) {
				c.tab = tabs[at]
			}
		}
	}
}

func tabKey(c *control) string {
	if c.tab == nil {
		return ""
	}
	return c.tab.key
}

// survey returns the page with the controls of its other tabs. It opens each at most once, and no more of them than the
// task needs, since some programs store a tab's defaults once it has been shown.
func (g *guide) survey(ctx context.Context, p *page) (*page, error) {
	tabs := p.tabs()
	if tabs == nil || g.DryRun {
		return p, nil
	}
	current := tabs[slices.IndexFunc(tabs, (*control).chosen)]
	if g.tabs[p.place()] == nil {
		g.tabs[p.place()] = map[string][]*control{}
	}
	seen := g.tabs[p.place()]
	seen[current.key] = p.controls
	if g.tried[p.place()+"tabs"] || !g.needsOtherTabs(p) {
		return p.withTabs(seen), nil
	}
	named := func(c *control) int { return min(len(g.task.names(c.label)), 1) }
	slices.SortStableFunc(tabs, func(a, b *control) int { return named(b) - named(a) })
	for _, tab := range tabs {
		if _, known := seen[tab.key]; known || !tab.enabled() || g.hasFieldsForTask(p.withTabs(seen)) {
			continue
		}
		opened, err := g.openTab(ctx, tab)
		if err != nil {
			return nil, err
		}
		if !opened { // they are no tabs to leaf through
			g.tried[p.place()+"tabs"] = true
			break
		}
		seen[tab.key], g.form.rounds = g.page.controls, min(g.form.rounds, maxRounds-1)
	}
	if _, err := g.openTab(ctx, current); err != nil {
		return nil, err
	}
	return g.page.withTabs(seen), nil
}

// withTabs returns the page with the controls that were seen on its other tabs.
func (p *page) withTabs(seen map[string][]*control) *page {
	whole := &page{scene: p.scene, window: p.window, menuBar: p.menuBar, controls: slices.Clone(p.controls)}
	for _, tab := range p.tabs() {
		for _, c := range seen[tab.key] {
			common := slices.ContainsFunc(p.controls, func(o *control) bool { return o.key == c.key && (o.Box == c.Box || o.Node != "" && o.Node == c.Node) })
			if !tab.chosen() && !common {
				hidden := *c
				hidden.elsewhere = true
				whole.controls = append(whole.controls, &hidden)
			}
		}
	}
	return whole
}

// hasFieldsForTask reports that each part of the task which is still open names a field of the page, if a disabled one.
func (g *guide) hasFieldsForTask(p *page) bool {
	t := g.task
	var named []span
	for _, c := range p.where(desktop.RoleTextBox, desktop.RoleComboBox, desktop.RoleCheckBox, desktop.RoleRadio) {
		if m := t.mention(c.label); m.Share >= enough && !g.form.has(&field{control: c}) {
			named = append(named, m.Spans...)
		}
	}
	return len(named) > 0 && !slices.ContainsFunc(t.clauses, func(c clause) bool {
		open := overlapsAny(t.unplaced(), c.span) || len(t.values) == 0 && !t.passive(c) && !t.isRemark(c.span) && !t.says(acting+" "+pressing, c.span)
		return open && !overlapsAny(named, c.span)
	})
}

// needsOtherTabs reports that the chosen tab does not do for the task.
func (g *guide) needsOtherTabs(p *page) bool {
	t := g.task
	switch {
	case g.form.sent:
		_, remarks := t.leftovers()
		return len(t.unplaced())+len(remarks) > 0
	case slices.ContainsFunc(g.usable(p, g.controlMoves(p)), func(m *move) bool { return m.exact || m.score >= 1 && !m.control.Is(desktop.RoleTab) }) && !g.isForm(p):
		return false
	case g.form.rounds > 0 || !g.isForm(p):
		return true
	}
	named := slices.ContainsFunc(p.tabs(), func(c *control) bool { return !c.chosen() && len(t.names(c.label)) > 0 })
	return named || !slices.ContainsFunc(g.dataFields(p), func(f *field) bool {
		return t.mention(f.name).Share >= enough || f.kind == textField && f.value == "" && f.is(desktop.Focused)
	})
}

// openTab reports whether the tab is now the chosen one.
func (g *guide) openTab(ctx context.Context, tab *control) (bool, error) {
	now := g.page.again(tab)
	if now == nil || now.chosen() {
		return now != nil, nil
	}
	result, err := g.do(ctx, action.NewCall("select", gui.SelectArgs{Target: &action.Target{Ref: now.Ref}, Value: "true"}))
	if err != nil {
		return false, err
	}
	_, err = g.look(ctx, "")
	return result.OK, err
}

// doAt performs an action on a control of an earlier look, after opening its tab.
func (g *guide) doAt(ctx context.Context, c *control, call func(action.Target) action.Call) (action.Result, error) {
	if c.tab != nil && !slices.Contains(g.page.controls, c) {
		if _, err := g.openTab(ctx, c.tab); err != nil {
			return action.Result{}, err
		}
	}
	if now := g.page.again(c); now != nil {
		c = now
	}
	result, err := g.do(ctx, call(action.Target{Ref: c.Ref}))
	if err != nil || result.Error != action.StaleRef || result.Sent {
		return result, err
	}
	p, err := g.look(ctx, "")
	if err != nil || p.again(c) == nil {
		return result, err
	}
	return g.do(ctx, call(action.Target{Ref: p.again(c).Ref}))
}

// scrollOn moves down a form whose toolkit lists only the fields in view, until one comes that the rest of the task names.
// The wheel turns over a label or a check box, since over other fields it may change the value.
func (g *guide) scrollOn(ctx context.Context, p *page, rest string) (bool, error) {
	if g.DryRun || slices.ContainsFunc(p.controls, func(c *control) bool { return c.State.Has(desktop.Offscreen) }) {
		return false, nil
	}
	for range maxScrolls {
		before := g.page
		labels := slices.DeleteFunc(before.scene.Elements(), func(e *scene.Element) bool {
			return !e.IsLabel() && !e.Is(desktop.RoleCheckBox) || e.Pane.Window.ID != p.window.ID
		})
		if len(labels) < minScrolling {
			break
		}
		result, err := g.do(ctx, action.NewCall("scroll", gui.ScrollArgs{Target: &action.Target{Ref: labels[len(labels)-1].Ref}}))
		if result.Actual != nil {
			return false, g.halt(journal.Failed, "The form was not saved: %s.", result.Detail)
		}
		if err != nil || !result.OK {
			return false, err
		}
		now, err := g.lookSettled(ctx)
		if err != nil {
			return false, err
		}
		if slices.ContainsFunc(now.fields(), func(f *field) bool {
			return before.again(f.control) == nil && vocab.Parse(rest).Mention(vocab.Parse(f.name), nil).Share >= enough
		}) {
			g.form.rounds = min(g.form.rounds, maxRounds-1)
			return true, nil
		}
	}
	return false, nil
}

const (
	minScrolling = 5 // labels of a form that may go on below its window
	maxScrolls   = 10
)

func choicesOf(result action.Result) (choices []gui.Choice) {
	_ = json.Unmarshal(result.Data, &choices) // a list that did not open has none
	return slices.DeleteFunc(choices, func(c gui.Choice) bool { return c.Disabled })
}

// listOptions opens the drop-downs that the task may be about, to learn their options.
func (g *guide) listOptions(ctx context.Context, p *page, fields []*field) error {
	opened := 0
	for _, f := range fields {
		if f.kind != choiceField || !f.Is(desktop.RoleComboBox) {
			continue
		}
		key := p.place() + tabKey(f.control) + f.key
		if _, known := g.options[key]; !known && opened < maxDropDowns && !g.DryRun && (!f.elsewhere || g.form.rounds > 0 || g.relevance(f) > 0) {
			opened++
			result, err := g.doAt(ctx, f.control, func(target action.Target) action.Call {
				return action.NewCall("list_choices", gui.ChoicesArgs{Target: &target})
			})
			if err != nil {
				return err
			}
			g.options[key] = choicesOf(result)
		}
		for _, c := range g.options[key] {
			f.options = append(f.options, option{name: c.Name})
		}
	}
	return nil
}

// menu lists a menu's entries, once for each state of the window.
func (g *guide) menu(ctx context.Context, p *page, path []string) ([]gui.Choice, error) {
	key := p.place() + strings.Join(path, menuSeparator)
	if _, known := g.menus[key]; !known && !g.DryRun {
		result, err := g.do(ctx, action.NewCall("list_choices", gui.ChoicesArgs{Menu: menuPath(path)}))
		if err != nil {
			return nil, err
		}
		g.menus[key] = choicesOf(result)
	}
	return g.menus[key], nil
}

const menuSeparator = " > "

func menuPath(names []string) gui.Path { return gui.Path(strings.Join(names, menuSeparator)) }
