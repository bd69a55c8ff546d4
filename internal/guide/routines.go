package guide

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/journal"
	"deskbot/internal/vocab"
)

// Routine is a saved routine that could do a task.
type Routine struct {
	Tool, Name, Description string
	Params                  []Param
}

// Param is a value that a routine takes.
type Param struct {
	Name, Description string
	Optional          bool
}

const (
	maxRoutines  = 5 // in one question
	routineRules = "Choose the saved routine that does the user's task."
	noneOfThese  = "none of these"
)

func (r Routine) words() string {
	return strings.NewReplacer("-", " ", "_", " ", "{{", "", "}}", "").Replace(r.Name + ": " + r.Description)
}

// caption is the routine as the model gets it.
func (r Routine) caption() string {
	var names []string
	for _, p := range r.Params {
		names = append(names, p.Name)
	}
	return strings.TrimSuffix(fmt.Sprintf("%s (%s)", cmp.Or(r.Description, r.Name), strings.Join(names, ", ")), " ()")
}

// tryRoutine runs the saved routine that does all of the task, and reports whether there was one.
func (g *guide) tryRoutine(ctx context.Context) (bool, error) {
	likely := g.likelyRoutines()
	if len(likely) == 0 {
		return false, nil
	}
	var choices []string
	for _, r := range likely {
		choices = append(choices, r.caption())
	}
	at, err := g.choose(ctx, routineRules, "Task: "+g.task.Text, "routine", append(choices, noneOfThese))
	if err != nil || at < 0 || at == len(likely) {
		return false, err
	}
	r := likely[at]
	g.guesses = maxGuesses // where the routine falls short, only what the task names is tried
	values, err := g.routineValues(ctx, r)
	if err != nil || values == nil {
		g.task = readTask(g.task.Text)
		return false, err
	}
	result, err := g.do(ctx, action.NewCall(r.Tool, values))
	switch {
	case err != nil || result.Outcome == action.Planned:
		return false, g.planned(err)
	case !result.OK && !result.Sent:
		g.task = readTask(g.task.Text)
		return false, nil
	case !result.OK:
		return false, g.halt(journal.Failed, "The routine %s halted: %s", r.Name, result.Detail)
	}
	g.end = journal.End{Status: journal.Done, Verified: result.Outcome == action.Confirmed}
	g.end.Summary = strings.TrimSpace(g.task.lang.Say("Ran the routine %s with %s. %s",
		r.Name, strings.Join(g.done, ", "), result.Text)) + g.skipped()
	return true, nil
}

// likelyRoutines lists those that have words in common with the task, and do not do something of another kind.
func (g *guide) likelyRoutines() []Routine {
	t := g.task
	scores := map[string]float64{}
	likely := slices.DeleteFunc(slices.Clone(g.Routines), func(r Routine) bool {
		words := r.words()
		for _, p := range r.Params {
			words += " " + strings.ReplaceAll(p.Name, "_", " ") + " " + p.Description
		}
		scores[r.Tool] = t.mention(r.words()).Share + t.mention(words).Share
		adds, edits := vocab.Adding.In(r.words()), vocab.Editing.In(r.words())
		onlyEdits := t.asksFor(vocab.Editing) && !t.asksFor(vocab.Adding)
		onlyAdds := t.asksFor(vocab.Adding) && !t.asksFor(vocab.Editing) && len(t.words(vocab.Adding)) > len(t.words("new")) // "new price" may be an edit
		return t.asksFor(vocab.Removing) != vocab.Removing.In(r.words()) || adds && !edits && onlyEdits || edits && !adds && onlyAdds
	})
	slices.SortStableFunc(likely, func(a, b Routine) int { return cmp.Compare(scores[b.Tool], scores[a.Tool]) })
	return likely[:min(len(likely), maxRoutines)]
}

// routineValues takes a routine's parameters from the task. It returns nil if the routine would leave some of the task
// undone.
func (g *guide) routineValues(ctx context.Context, r Routine) (map[string]string, error) {
	t := g.task
	var fields []*field
	for _, p := range r.Params {
		fields = append(fields, &field{name: p.Name, hint: p.Description})
	}
	entries, err := g.readParams(ctx, r, fields)
	if err != nil || len(entries) == 0 && len(fields) > 0 || len(t.open()) > 0 {
		return nil, err
	}
	for i, f := range fields {
		if r.Params[i].Optional || slices.ContainsFunc(entries, func(e *entry) bool { return e.field == f }) {
			continue
		}
		e, err := g.askFor(ctx, f)
		if e == nil || err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	values := map[string]string{}
	for _, e := range entries {
		values[e.field.name] = e.value
		g.done = append(g.done, fmt.Sprintf("%s = %s", e.field.name, e.shown()))
	}
	return values, nil
}

// readParams asks for a routine's parameters, and once more for the required ones that got no value.
func (g *guide) readParams(ctx context.Context, r Routine, fields []*field) (entries []*entry, err error) {
	t := g.task
	text, missing := t.Text, fields
	for round := 0; round < maxRounds && len(missing) > 0 && text != ""; round++ {
		found, err := g.readValues(ctx, cmp.Or(r.Description, r.Name), text, missing)
		if err != nil || len(found) == 0 && round == 0 {
			return nil, err
		}
		for _, e := range found {
			t.credit(e)
		}
		entries, missing = append(entries, found...), nil
		for i, f := range fields {
			if !r.Params[i].Optional && !slices.ContainsFunc(entries, func(e *entry) bool { return e.field == f }) {
				missing = append(missing, f)
			}
		}
		text = t.rest(slices.Concat(t.open(), t.values))
	}
	t.pressed = slices.Concat(t.mention(r.words()).Spans, t.words(vocab.Saving+" submit fix 提交"))
	return entries, nil
}
