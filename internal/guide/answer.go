package guide

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"deskbot/internal/journal"
	"deskbot/internal/lang"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

const answerRules = "Choose the line of the screen that answers the user's question."

// isQuestion reports a task that only wants something read.
func (t *task) isQuestion() bool {
	begins := t.lang == lang.Chinese || len(t.Tokens) > 0 && t.says(enquiring, t.Tokens[0].Span)
	return begins && vocab.Asks(t.Text) && t.asksFor(enquiring) && !t.asksFor(vocab.Adding+" "+altering+" "+acting+" "+pressing)
}

// answer quotes the line of the page that the model takes for the answer. The model's own words are never passed on.
func (g *guide) answer(ctx context.Context, p *page) error {
	shown, _ := lines(p.scene)
	for _, cells := range p.facts() {
		shown = append(shown, strings.Join(cells, " | "))
	}
	shown = slices.DeleteFunc(shown, func(line string) bool { return len(g.task.mention(line).Spans) == 0 })
	slices.SortStableFunc(shown, func(a, b string) int { return cmp.Compare(g.task.mention(b).Words, g.task.mention(a).Words) })
	shown = shown[:min(len(shown), maxMoves)]
	for i := range shown {
		shown[i] = scene.Shorten(shown[i], 200)
	}
	at := -1
	if len(shown) > 0 {
		var err error
		if at, err = g.choose(ctx, answerRules, "Question: "+g.task.Text, "line", append(slices.Clone(shown), noneOfThese)); err != nil {
			return err
		}
	}
	if at < 0 || at == len(shown) {
		return g.halt(journal.Failed, "The window %q does not show the answer. Open the page that does, and ask again.", p.window.Title)
	}
	g.end = journal.End{Status: journal.Done, Summary: g.task.lang.Say("The screen shows %q.", shown[at])}
	return nil
}
