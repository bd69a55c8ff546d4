package compile

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/journal"
	"deskbot/internal/scene"
)

// writer turns actions into steps.
type writer struct {
	*Compiler
	actions   []*recordedAction
	bound     bindings // the parameters, and the variables that have been read so far
	variables bindings
	windows   map[*recordedAction]string // set where the routine works in several
	folder    string                     // of the pictures, beside the file
	pictures  map[string][]byte          // by their names in the file
}

func (c *Compiler) writer(folder string, actions []*recordedAction, params, variables bindings) *writer {
	return &writer{
		Compiler: c, actions: actions, bound: slices.Clone(params), variables: variables, folder: folder + ".pictures",
		pictures: map[string][]byte{},
	}
}

// fixedArguments are words of deskbot's own, which no parameter can stand for.
var fixedArguments = []string{"button", "keys", "modifiers", "op", "direction", "encoding", "server", "tool"}

// adoptFinalExpect lets the expectation that a model ended with stand for the last write's, if that has none of its own.
func (w *writer) adoptFinalExpect(run *journal.Run) {
	attempts := run.Attempts()
	last, final := attempts[len(attempts)-1], len(w.actions)-1
	common, _, err := last.Call.Split()
	a := w.actions[final]
	if err == nil && last.Call.Name == "done" && run.End().Verified && common.Expect != nil &&
		a.writes() && a.result.Outcome != action.Confirmed && w.check(final) == nil {
		a.expect = common.Expect
	}
}

// nameWindows returns the routine's lock. A window is named as the run's lock named it, else by its title, else, where
// that changes with the work, by its program.
func (w *writer) nameWindows(lock []string) (names []string) {
	retitled := map[string]bool{}
	for _, a := range w.actions {
		if in := a.intent.Window; in != nil && a.changed(action.WindowRetitled) {
			retitled[in.App] = true
		}
	}
	titles := map[desktop.WindowID][]string{}
	for _, a := range w.actions {
		if in := a.intent.Window; in != nil && in.Main == "" && !slices.Contains(titles[in.ID], in.Title) {
			titles[in.ID] = append(titles[in.ID], in.Title)
		}
	}
	lock = slices.DeleteFunc(slices.Clone(lock), w.tooLoose)
	w.windows = map[*recordedAction]string{}
	for _, a := range w.actions {
		in := a.intent.Window
		if in == nil || a.traits.OpensWindow {
			continue
		}
		title := cmp.Or(in.Main, in.Title)
		name := escapeBraces(title)
		at := slices.IndexFunc(lock, func(name string) bool {
			return len(scene.Windows{{Kind: desktop.KindWindow, Title: title, App: in.App, Class: in.Class}}.Named(name)) > 0
		})
		switch {
		case at >= 0:
			name = w.bound.plain(lock[at])
		case len(lock) == 1:
			name = w.bound.plain(lock[0])
		case w.commonPart(titles, title) != "":
			name = escapeBraces(w.commonPart(titles, title))
		case title == "" || len(titles[in.ID]) > 1 || retitled[in.App] || w.bound.mentions(title):
			name = in.App
		}
		w.windows[a] = name
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) < 2 {
		w.windows = nil
	}
	return names
}

// commonPart returns the last part of a title, such as "Shop" of "Orders | Shop", if the window had other titles that
// end in it too; or "".
func (w *writer) commonPart(titles map[desktop.WindowID][]string, title string) string {
	parts := regexp.MustCompile(`\s[-–—|]\s`).Split(title, -1)
	last := parts[len(parts)-1]
	for _, all := range titles {
		differs := func(other string) bool { return !scene.SurelyNamed(desktop.Window{Title: other}, last) }
		if len(all) > 1 && slices.Contains(all, title) && !slices.ContainsFunc(all, differs) && !w.bound.mentions(last) {
			return last
		}
	}
	return ""
}

// apps lists the programs that the actions worked in. It is nil unless each is known by name.
func (w *writer) apps() (names []string) {
	for _, a := range w.actions {
		in := a.intent.Window
		switch {
		case in == nil || a.traits.OpensWindow || slices.Contains(names, in.App):
		case in.App == "":
			return nil
		default:
			names = append(names, in.App)
		}
	}
	return names
}

// tooLoose reports a name that matched a window in the run, but would not as a routine's.
func (w *writer) tooLoose(name string) bool {
	for _, a := range w.actions {
		in := a.intent.Window
		if in == nil {
			continue
		}
		window := desktop.Window{Kind: desktop.KindWindow, Title: cmp.Or(in.Main, in.Title), App: in.App, Class: in.Class}
		if len(scene.Windows{window}.Named(name)) > 0 {
			return !scene.SurelyNamed(window, name)
		}
	}
	return false
}

func (w *writer) steps(ctx context.Context) (steps []*yaml.Node, err error) {
	for i, a := range w.actions {
		step, err := w.step(ctx, i)
		if err != nil {
			return nil, action.Errorf(action.BadArguments, "%s cannot be saved: %v", a.intent.Summary, err)
		}
		steps = append(steps, step)
		if a.into != "" {
			w.bound = append(w.bound, w.variables[slices.IndexFunc(w.variables, func(b *binding) bool { return b.name == a.into })])
		}
	}
	return steps, nil
}

func (w *writer) step(ctx context.Context, i int) (*yaml.Node, error) {
	a, step := w.actions[i], &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
	add := func(key string, value any) {
		if data := action.Encode(value); !slices.Contains([]string{`null`, `""`, `0`}, string(data)) {
			step.Content = append(step.Content, text(key), nodeOf(data))
		}
	}
	add("action", a.tool)
	add("window", w.windows[a])
	add("dialog", w.dialog(a))
	for _, end := range a.places() {
		target, err := w.aim(ctx, a, end.place)
		if err != nil {
			return nil, err
		}
		add(end.key, target)
		if target != nil && target.Or != nil { // one way a line
			node := field(step, end.key)
			step.Style, node.Style, field(node, "or").Style = 0, 0, 0
		}
	}
	for _, name := range slices.Sorted(maps.Keys(a.args)) {
		rewrite := w.bound.at(a).plain
		if slices.Contains(fixedArguments, name) || a.tool == "select" && a.on(desktop.RoleTab) {
			rewrite = escapeBraces
		}
		step.Content = append(step.Content, text(name), nodeOf(action.MapStrings(a.args[name], rewrite)))
	}
	add("expect", w.check(i))
	add("timeout", a.timeout)
	add("extract", a.extract)
	add("into", a.into)
	return step, nil
}

type keyedPlace struct {
	key string
	place
}

// places returns where the action was aimed, and where it dropped what it dragged.
func (a *recordedAction) places() (all []keyedPlace) {
	if a.target == nil {
		return nil
	}
	at := place{asked: *a.target, control: a.intent.Control, window: a.intent.Window, picture: a.picture()}
	if a.intent.Point != nil {
		at.point = a.intent.Point.Pt()
	} else if at.control != nil {
		at.point = scene.Centre(at.control.Box.Rect())
	}
	all = append(all, keyedPlace{"target", at})
	if drop := a.intent.Drop; drop != nil && a.to != nil {
		all = append(all, keyedPlace{"to", place{*a.to, drop.Control, drop.Window, drop.Point.Pt(), at.picture}})
	}
	return all
}

// aim returns an action's target, or nil where the action needs none.
func (w *writer) aim(ctx context.Context, a *recordedAction, p place) (*action.Target, error) {
	c := p.control
	switch {
	case c == nil:
	case a.tool == "select" && a.args["context"] == nil && !isField(c.Role) && scene.SameName(c.Name, a.text("value")):
		if p.asked.Form() != action.ByText {
			return nil, nil // what was observed is the item, which its value names
		}
		p.control, p.window = nil, nil
	case a.tool == "read_text" && c.Name == strings.TrimSpace(a.result.Text) && !p.asked.Partial:
		// Its name is the very thing that differs from one pass to the next.
		if label := stablePart(c.Name); label != "" && label != c.Name {
			return &action.Target{Text: escapeBraces(label), Partial: true}, nil
		}
		if p.window == nil {
			return nil, fmt.Errorf("nothing is known of where %q is", c.Name)
		}
		return new(w.byAnchor(ctx, p)), nil
	}
	target, err := w.targetFor(ctx, p)
	return &target, err
}
