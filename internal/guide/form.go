package guide

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"deskbot/internal/desktop"
	"deskbot/internal/lang"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

const (
	maxFields    = 12 // in one question
	maxOptions   = 12
	maxDropDowns = 8 // that are opened to see their choices
)

const formRules = "Fill in the form from the task. Copy each value exactly from the task. " +
	"Give null for each field that the task says nothing about. Reply with one JSON object."

var formExamples = map[lang.Lang][2]string{
	lang.English: {
		"Form: Course booking\n- Attendee\n- Company\n- Phone\n- Day (Monday / Tuesday)\n- Lunch (true or false)\n- Remarks\n" +
			"Task: Sign up Lena Ortiz of the Oakfield firm for the Tuesday course, with lunch.",
		`{"Attendee": "Lena Ortiz", "Company": "Oakfield", "Phone": null, "Day": "Tuesday", "Lunch": true, "Remarks": null}`,
	},
	lang.Chinese: {
		"Form: 工具借用\n- 借用人\n- 工具\n- 部门\n- 电话\n- 收押金 (true or false)\n- 说明\nTask: 借一把电钻给赵敏，她在二号车间，不用押金。",
		`{"借用人": "赵敏", "工具": "电钻", "部门": "二号车间", "电话": null, "收押金": false, "说明": null}`,
	},
}

// fill asks the model for the fields that it has not been asked about, and enters what the task bears out. It reports
// whether there was anything to ask.
func (g *guide) fill(ctx context.Context, p *page) (bool, error) {
	fields := slices.DeleteFunc(g.dataFields(p), func(f *field) bool { return g.form.has(f) })
	text := g.task.Text
	if slices.ContainsFunc(g.dataFields(p), g.form.has) {
		text = g.task.rest(g.task.unplaced())
	} else if g.commits > 0 || len(g.form.entries) > 0 {
		text = g.task.rest(g.task.open())
	}
	if text == "" || g.form.rounds >= maxRounds {
		return false, nil
	}
	if err := g.listOptions(ctx, p, fields); err != nil {
		return false, err
	}
	if !g.form.sent {
		g.form.grey = slices.DeleteFunc(p.buttons(), (*control).enabled)
	}
	g.task.noteHints(fields)
	fields = g.shortlist(fields)
	asked := text + describe(fields)
	if len(fields) == 0 || g.form.rounds > 0 && asked == g.form.asked {
		return false, nil
	}
	entries, err := g.readValues(ctx, p.window.Title, text, fields)
	g.form.rounds, g.form.asked = g.form.rounds+1, asked
	if err != nil {
		return false, err
	}
	return true, g.enterAll(ctx, entries)
}

// readValues has the model fill in the fields, and returns the entries that the task or the screen bears out.
func (g *guide) readValues(ctx context.Context, title, text string, fields []*field) ([]*entry, error) {
	order, properties := []string{}, map[string]*jsonschema.Schema{}
	for _, f := range fields {
		// A model that is held to a string where it wants to write a number writes nonsense.
		kinds := []*jsonschema.Schema{{Type: "string"}, {Type: "number"}}
		if f.kind == checkField {
			kinds = []*jsonschema.Schema{{Type: "boolean"}}
		} else if len(f.options) > 0 {
			kinds = []*jsonschema.Schema{oneOf(namesOf(f.options))}
		}
		order = append(order, f.name)
		properties[f.name] = &jsonschema.Schema{AnyOf: append(kinds, &jsonschema.Schema{Type: "null"})}
	}
	if g.page != nil && g.page.isEditor() {
		title = "What to write"
	}
	request := fmt.Sprintf("Form: %s\n%s", scene.Shorten(title, 60), describe(fields))
	if len(g.notes) > 0 && !slices.ContainsFunc(g.form.entries, func(e *entry) bool { return e.at == span{} }) {
		request += "On the screen:\n" + describeNotes(g.notes)
	}
	answer, err := g.ask(ctx, question{formRules, formExamples[g.task.lang], request + "Task: " + text, object(order, properties)})
	if err != nil {
		return nil, err
	}
	proposed := map[*field]string{}
	for _, f := range fields {
		proposed[f] = textOf(answer[f.name])
	}
	entries, rivals := g.ground(fields, proposed)
	for _, tie := range rivals {
		tie = g.inSameForm(tie, entries)
		if len(tie) == 1 {
			entries = append(entries, tie[0])
			continue
		}
		situation := fmt.Sprintf("Task: %s\nWhich field is %s for?", text, scene.Quote(tie[0].value))
		at, err := g.choose(ctx, "Choose the field of the form that a value belongs in.", situation, "field", fieldNames(tie))
		if err != nil {
			return nil, err
		}
		if at >= 0 {
			entries = append(entries, tie[at])
		}
	}
	entries = withNameSplit(entries, fields)
	slices.SortStableFunc(entries, func(a, b *entry) int { return slices.Index(fields, a.field) - slices.Index(fields, b.field) })
	return entries, nil
}

func describe(fields []*field) string {
	var b strings.Builder
	for _, f := range fields {
		b.WriteString("- " + f.name)
		switch {
		case f.kind == checkField:
			b.WriteString(" (true or false)")
		case len(f.options) > 0:
			fmt.Fprintf(&b, " (%s)", strings.Join(namesOf(f.options), " / "))
		case f.hint != "":
			fmt.Fprintf(&b, " (%s)", f.hint)
		case f.value != "" && !f.is(desktop.Multiline):
			fmt.Fprintf(&b, " (now %s)", scene.Quote(scene.Shorten(f.value, 40)))
		}
		b.WriteString("\n")
	}
	return b.String()
}

func describeNotes(notes [][]string) string {
	var b strings.Builder
	for _, cells := range notes {
		fmt.Fprintf(&b, "%s: %s\n", cells[0], strings.Join(cells[1:], ", "))
	}
	return b.String()
}

func namesOf(options []option) (names []string) {
	for _, o := range options {
		names = append(names, o.name)
	}
	return names
}

func fieldNames(entries []*entry) (names []string) {
	for _, e := range entries {
		names = append(names, e.field.name)
	}
	return names
}

// shortlist keeps the fields that the task may be about, in their order, and of a long list the likely options.
func (g *guide) shortlist(fields []*field) []*field {
	scores := map[*field]float64{}
	kept := slices.DeleteFunc(slices.Clone(fields), func(f *field) bool {
		scores[f] = g.relevance(f)
		return scores[f] <= 0
	})
	ranked := slices.Clone(kept)
	slices.SortStableFunc(ranked, func(a, b *field) int { return cmp.Compare(scores[b], scores[a]) })
	kept = slices.DeleteFunc(kept, func(f *field) bool { return slices.Index(ranked, f) >= maxFields })
	for _, f := range kept {
		if len(f.options) > maxOptions {
			slices.SortStableFunc(f.options, func(a, b option) int { return cmp.Compare(g.fit(b.name), g.fit(a.name)) })
			f.options = f.options[:maxOptions]
		}
	}
	return kept
}

// fit says how much of an option's name is in the task; over 1 if all of it is, word for word.
func (g *guide) fit(name string) float64 {
	if slices.ContainsFunc(g.task.names(name), func(s span) bool { return !overlapsAny(g.task.values, s) }) {
		return 2
	}
	return g.wants(name).Share
}

// relevance is above 0 for a field that is worth the model's time.
func (g *guide) relevance(f *field) float64 {
	named := g.task.mention(f.words()).Share
	near := 0.1
	if f.control != nil && f.elsewhere || f.is(desktop.Offscreen) {
		near = 0.01
	}
	foreign := g.task.foreign(f.name)
	switch {
	case f.kind == choiceField && len(f.options) > 0:
		best := 0.0
		for _, o := range f.options {
			best, foreign = max(best, g.fit(o.name)), foreign && g.task.foreign(o.name)
		}
		if best > 1 || best >= enough && len(f.options) <= maxOptions || named >= enough {
			return best + named
		}
	case named >= enough || f.kind == checkField && g.task.mention(f.name).Words >= 2:
		return named + near
	case f.kind == textField && (near > 0.01 || g.form.rounds > 0):
		return named + near
	}
	if foreign && near > 0.01 && (f.kind != choiceField || len(f.options) > 0) {
		return near / 2
	}
	return 0
}

// enough is the share of a label's words that makes a mention of it.
const enough = 0.5

// isForm reports a page that is there to be filled in.
func (g *guide) isForm(p *page) bool {
	fields := g.dataFields(p)
	if len(fields) == 0 || p.isMessage() || p.isDialog() && vocab.Searching.In(p.window.Title) && !g.task.asksFor(vocab.Searching+" "+altering) {
		return false
	}
	buttons := p.buttons()
	return p.isDialog() || p.commitButton(g.task) != nil || p.nextButton() != nil ||
		len(buttons) <= 3 && p.menuBar == nil && slices.ContainsFunc(fields, func(f *field) bool { return !f.is(desktop.Multiline) })
}
