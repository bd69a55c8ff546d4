package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/model"
	"deskbot/internal/scene"
	"deskbot/internal/textmetric"
)

// writer turns a history into messages for one model. What it writes of a turn depends on no later turn.
type writer struct {
	profile model.Profile
	redact  func(string) string
	most    int // tokens of any one result or scene

	digest scene.Digest
	frame  *model.Frame
}

// write also returns how many of the messages came before the last turn, where the previous request ended.
func (w *writer) write(h *history) (messages []model.Message, settled int) {
	w.digest, w.frame = scene.Digest{}, nil
	for i, t := range h.turns {
		settled = len(messages)
		most := w.most
		if i < h.whole {
			most = briefResult
		}
		results := w.results(t, most, i >= h.shown)
		var screen string
		if i >= h.shown {
			screen = w.screen(t)
		}
		var parts []string
		switch {
		case i == 0:
			parts = append(h.beginning(), screen)
		case w.profile.Tools && len(t.reply.Calls) > 0:
			// Some models keep their reasoning only since the last user's message, so the screen is not made one.
			results[len(results)-1] = paragraphs(results[len(results)-1], screen)
			messages = append(messages, t.reply)
			for j, d := range t.calls {
				messages = append(messages, model.Message{
					Role: model.ToolRole, Answers: t.reply.Calls[j], Failed: d.result == nil || !d.result.OK, Text: results[j],
				})
			}
		default:
			messages = append(messages, t.inWords())
			for j, d := range t.calls {
				parts = append(parts, fmt.Sprintf("Result of %s: %s", d.call.Name, results[j]))
			}
			parts = append(parts, screen)
		}
		if next := w.remarks(t, parts); next.Text != "" {
			messages = append(messages, next)
		}
	}
	return messages, settled
}

// results reports each call of a turn in at most so many tokens. With current, the scenes among them count as read.
func (w *writer) results(t *turn, most int, current bool) []string {
	texts := make([]string, len(t.calls))
	for i, d := range t.calls {
		whole := w.redact(report(d.result))
		texts[i] = clip(whole, most)
		if current && texts[i] == whole && d.result != nil && d.result.Action == "observe" {
			w.digest.Saw(d.result.Text)
		}
	}
	return texts
}

// screen describes the screen after a turn, as far as the messages before it have not.
func (w *writer) screen(t *turn) string {
	if t.unseen != nil {
		return w.redact("The screen cannot be read: " + t.unseen.Error())
	}
	if t.scene == "" {
		return ""
	}
	whole := w.redact(w.digest.Next(t.outline))
	text := clip(whole, w.most)
	if text != whole {
		w.digest = scene.Digest{} // the next one cannot build on lines that were cut
	}
	return "The screen:\n" + text
}

// remarks is what the user's side says after a turn, beginning with parts. After native calls that is mostly nothing.
func (w *writer) remarks(t *turn, parts []string) model.Message {
	m := model.Message{Role: model.User}
	if t.complaint != "" {
		parts = append(parts, fmt.Sprintf("Your reply could not be used: %s. You wrote:\n%s", t.complaint,
			clip(cmp.Or(t.reply.Text, "(nothing)"), 3*briefResult)))
	}
	if w.profile.Vision {
		for _, p := range t.pictures {
			m.Pictures = append(m.Pictures, p.within(w.profile.Limits))
		}
		if len(m.Pictures) > 0 {
			parts = append(parts, fmt.Sprintf("Pictures from the tools: %d.", len(m.Pictures)))
		}
		if t.screen != nil {
			w.frame = &model.Frame{Picture: t.screen.within(w.profile.Limits), Convention: w.profile.Coordinates}
			m.Pictures = append(m.Pictures, w.frame.Picture)
			what := "the window"
			if t.screen.asked {
				what = "what you asked to see"
			}
			parts = append(parts, fmt.Sprintf("The last picture shows %s, with %s.", what, w.frame))
		}
	}
	m.Text = w.redact(paragraphs(append(parts, t.newTools, t.advice)...))
	return m
}

// paragraphs joins the texts that are not empty.
func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}

func (h *history) beginning() []string {
	if len(h.lines)+h.forgotten == 0 {
		return []string{h.opening}
	}
	heading := "Done so far:\n"
	if h.forgotten > 0 {
		heading = fmt.Sprintf("Done so far, after %d earlier actions:\n", h.forgotten)
	}
	return []string{h.opening, heading + strings.Join(h.lines, "\n")}
}

// inWords returns the turn's reply for a model without native calls.
func (t *turn) inWords() model.Message {
	if len(t.reply.Calls) == 0 {
		return t.reply
	}
	var calls []action.Call
	for _, d := range t.calls {
		calls = append(calls, d.call)
	}
	return model.Message{Role: model.Assistant, Text: string(action.Encode(calls))}
}

// mostChanges of a result are enough, since the most telling come first and the screen follows.
const mostChanges = 3

// report is a result as a model reads it: JSON, so that nothing in it can pass for our words. Desktop pixels are left
// out, since the model's own coordinates are those of its picture.
func report(result *action.Result) string {
	if result == nil {
		return `{"ok":false,"sent":false,"detail":"not run, because an earlier call failed"}`
	}
	type candidate struct {
		action.Candidate
		Box *struct{} `json:"bounding_box,omitempty"`
	}
	shown := struct {
		action.Result
		Action     string          `json:"action,omitempty"`
		Candidates []candidate     `json:"candidates,omitempty"`
		Data       json.RawMessage `json:"data,omitempty"`
	}{Result: *result}
	shown.Point, shown.Via, shown.Diff = nil, "", nil
	if len(result.Changes) > mostChanges+1 {
		shown.Changes = append(slices.Clone(result.Changes[:mostChanges]), "and more")
	}
	if result.Text == "" {
		shown.Data = result.Data
	}
	for _, c := range result.Candidates {
		shown.Candidates = append(shown.Candidates, candidate{Candidate: c})
	}
	return string(action.Encode(shown))
}

// clip cuts the middle out of a text that is longer than so many tokens.
func clip(text string, tokens int) string {
	size := textmetric.Tokens(text)
	if size <= tokens {
		return text
	}
	runes := []rune(text)
	keep := len(runes) * tokens / size
	return fmt.Sprintf("%s[… %d characters left out …]%s",
		string(runes[:keep-keep/4]), len(runes)-keep, string(runes[len(runes)-keep/4:]))
}
