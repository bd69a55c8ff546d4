package console

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"deskbot/internal/markup"
	"deskbot/internal/routine"
	"deskbot/internal/theme"
)

// stepList shows a routine's steps.
type stepList struct {
	*visit
	routine *routine.Routine
	values  routine.Values
	// complete makes it a list to approve: it has the steps of the routines that are run, and nothing to edit.
	complete bool
}

// stepID names a statement by its place in one version of the file.
func stepID(step *routine.Step) string {
	return fmt.Sprintf("%d-%d", step.Source.At[0], step.Source.At[1])
}

func stepPath(r *routine.Routine, step *routine.Step) string {
	return routinePath(r.Name) + "/steps/" + stepID(step)
}

func versionOf(r *routine.Routine) string { return digest(string(r.Source)) }

// scopeOf says where a routine works, or nothing if it does not say.
func (v *visit) scopeOf(r *routine.Routine) string {
	if r.Windows == nil {
		return ""
	}
	return escapeInvisible(v.say("It works in the window %s.", strings.Join(r.Windows, ", ")))
}

func (l stepList) sections() markup.HTML {
	tree, selector := l.routine.Tree(), "ol.card.list.program"
	if l.complete {
		selector = "ol.program"
	}
	section := func(title string, nodes []routine.Node) markup.HTML {
		return markup.If(nodes != nil, markup.Join(text("h3.field", title), l.block(selector, nodes)))
	}
	if tree.Setup == nil && tree.Popups == nil && tree.Recover == nil {
		return l.block(selector, tree.Steps)
	}
	return markup.Join(
		section(l.say("Once, at the start"), tree.Setup), section(l.say("For each row"), tree.Steps),
		section(l.say("When something pops up"), tree.Popups), section(l.say("After a row that did not go in"), tree.Recover))
}

func (l stepList) block(selector string, nodes []routine.Node) markup.HTML {
	items := make([]markup.HTML, len(nodes))
	for i, n := range nodes {
		items[i] = el("li", l.step(n, i == 0, i == len(nodes)-1), l.inside(n))
	}
	return el(selector, markup.Join(items...))
}

func (l stepList) inside(n routine.Node) markup.HTML {
	var parts []markup.HTML
	for i, inner := range n.Blocks {
		if inner != nil {
			parts = append(parts, markup.If(i > 0, text("p.quiet", l.say("Otherwise:"))), l.block("ol.inner", inner))
		}
	}
	if l.complete && n.Callee != nil {
		callee := stepList{visit: l.visit, routine: n.Callee, complete: true}
		parts = append(parts, el("div.inner", text("p.quiet.small", l.scopeOf(n.Callee)), callee.sections()))
	}
	return markup.Join(parts...)
}

func (l stepList) step(n routine.Node, first, last bool) markup.HTML {
	does, notes := stepWords{l.lang, l.values}.step(n)
	show := func(words string) string { return escapeInvisible(l.app.Vault.Redact(words)) }
	number := strconv.Itoa(n.Number)
	if n.Control {
		number = "·"
	}
	words := el("div.grow", text("p", show(does)), text("p.quiet.small", show(strings.Join(notes, " "))),
		markup.If(!l.complete && !n.Control, l.weakness(n)))
	if l.complete {
		return el("div.step", text("span.number", number), words)
	}
	move := func(order, label string, icon theme.Icon, off bool) markup.HTML {
		return el("button.icon-only", attr("name", "do"), attr("value", order), attr("title", label), attr("aria-label", label+" "+number),
			markup.Flag("disabled", off), icon.HTML())
	}
	path := stepPath(l.routine, n.Step)
	return el("div.step", text("span.number", number), words, l.thumbnailOf(l.routine, n),
		l.form("form", path, hidden("version", versionOf(l.routine)),
			move("up", l.say("Move up"), theme.Up, first), move("down", l.say("Move down"), theme.Down, last),
			el("a.button.minor", attr("href", path+"?version="+versionOf(l.routine)), attr("aria-label", l.say("Edit")+" "+number), markup.Text(l.say("Edit")))))
}

func (l stepList) weakness(n routine.Node) markup.HTML {
	weak := slices.DeleteFunc(l.routine.WeakSteps(), func(w routine.WeakStep) bool { return w.Step != n.Number })
	return markup.Each(weak, func(w routine.WeakStep) markup.HTML {
		return text("p.notice.warn", map[routine.Weakness]string{
			routine.ByPosition: l.say("It is known only by its position. Give its name, if it has one."),
			routine.NoProof:    l.say("Nothing shows whether this worked. Give the text that should show afterwards."),
			routine.NoMessage:  l.say("The program does not say that it has saved. Check the first rows there."),
		}[w.Weakness])
	})
}
