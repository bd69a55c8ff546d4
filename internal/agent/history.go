package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/model"
)

// turn is a reply of the model with all that came of it. The first turn of a run has only the screen.
type turn struct {
	reply     model.Message
	deeds     []*deed
	complaint string // why the reply could not be used
	advice    string

	scene    string
	unseen   error      // why there is no scene
	screen   *picture   // the screen, or the part of it that the model asked to see
	pictures []*picture // from other tools
}

// deed is one call of a turn.
type deed struct {
	call    action.Call
	garbled error          // why it cannot be performed
	result  *action.Result // nil if an earlier call ended the turn
}

func (t *turn) has(test func(*action.Result) bool) bool {
	return slices.ContainsFunc(t.deeds, func(d *deed) bool { return d.result != nil && test(d.result) })
}

func (t *turn) failure() error {
	if t.complaint != "" {
		return errors.New("its reply could not be used: " + t.complaint)
	}
	for _, d := range t.deeds {
		if d.result != nil && !d.result.OK {
			return d.result.Err()
		}
	}
	return nil
}

// picture is an image, and the form in which it was last sent.
type picture struct {
	source image.Image
	zoom   int
	asked  bool // the model asked for it, so it may be any part of the screen
	limits model.Limits
	sized  *model.Picture
}

func (p *picture) within(limits model.Limits) *model.Picture {
	if p.sized == nil || p.limits != limits {
		p.sized, p.limits = model.NewPicture(p.source, p.zoom, limits), limits
	}
	return p.sized
}

const (
	// Old screens go several at a time, and not one with each step: a cache serves a request only up to the first
	// thing that has changed.
	mostScreens  = 3
	mostPictures = 4 // from tools, in one turn

	briefResult  = 100    // tokens of an old result, once the context is short of room
	roomyContext = 16_000 // tokens; below this a scene gets a budget of its own
)

// history is the conversation. It gives things up only to fit: first old screens, then the bulk of old results, then
// old turns but for a line each, and last those lines. It never gives up the task.
type history struct {
	task      string
	opening   string   // the task with its circumstances
	forgotten int      // lines that are gone
	lines     []string // of the turns that have been folded
	turns     []*turn  // the first stands for the opening, and holds the last folded turn's screen
	shown     int      // the first turn that still has its screen
	whole     int      // the first turn whose results are whole
}

func (h *history) last() *turn { return h.turns[len(h.turns)-1] }

func (h *history) add(t *turn) {
	if h.turns = append(h.turns, t); len(h.turns)-h.shown > mostScreens {
		h.dropScreens()
	}
}

func (h *history) dropScreens() {
	for ; h.shown < len(h.turns)-1; h.shown++ {
		t := h.turns[h.shown]
		t.scene, t.screen, t.pictures = "", nil, nil
	}
}

// record adds a line about something that was done.
func (h *history) record(what, result string) {
	h.lines = append(h.lines, clip(what, briefResult)+" → "+clip(result, briefResult))
}

// fold reduces the oldest turn to a line for each call.
func (h *history) fold() {
	t := h.turns[1]
	for _, d := range t.deeds {
		if d.result != nil {
			h.record(string(action.Encode(d.call)), report(d.result))
		}
	}
	t.reply, t.deeds = model.Message{}, nil
	h.turns, h.shown, h.whole = h.turns[1:], max(0, h.shown-1), max(0, h.whole-1)
}

// shrink gives up the next thing, and reports false if only the opening and the last turn are left.
func (h *history) shrink() bool {
	switch last := len(h.turns) - 1; {
	case h.shown < last:
		h.dropScreens()
	case h.whole < last:
		h.whole++
	case last > 1:
		h.fold()
	case len(h.lines) > 0:
		gone := (len(h.lines) + 3) / 4
		h.lines, h.forgotten = h.lines[gone:], h.forgotten+gone
	default:
		return false
	}
	return true
}

// fit adds the conversation to a request, within the model's context. It returns the last picture of the screen in it.
func (h *history) fit(req *model.Request, profile model.Profile, redact func(string) string) (*model.Frame, error) {
	room := profile.Context - min(profile.Context/5, 16_000)      // the rest is for the reply
	w := writer{profile: profile, redact: redact, most: room / 2} // or one huge result would push out all the others
	fits := func(limit int) bool {
		req.Messages, req.Settled = w.write(h)
		return req.Tokens() <= limit
	}
	if !fits(room) {
		// Make more room than is needed now, so that the next requests begin as this one does.
		for h.shrink() {
			if fits(room*3/4) || len(h.turns) <= 2 && fits(room) {
				break
			}
		}
	}
	for !fits(room) {
		if w.most = w.most * 3 / 4; w.most < briefResult {
			return nil, &model.Error{Kind: model.Overflow, Detail: fmt.Sprintf(
				"the task, the tools and the screen need about %d tokens, and there is room for %d", req.Tokens(), room)}
		}
	}
	return w.frame, nil
}

// writer turns a history into messages for one model.
type writer struct {
	profile model.Profile
	redact  func(string) string
	most    int // tokens of any one result or scene
	frame   *model.Frame
}

func (w *writer) write(h *history) (messages []model.Message, settled int) {
	w.frame = nil
	for i, t := range h.turns {
		if i == h.shown {
			settled = len(messages)
		}
		most := w.most
		if i < h.whole {
			most = briefResult
		}
		var parts []string
		switch {
		case i == 0:
			parts = h.beginning()
		case w.profile.Tools && len(t.reply.Calls) > 0:
			messages = append(messages, t.reply)
			for j, d := range t.deeds {
				messages = append(messages, model.Message{
					Role: model.ToolRole, Answers: t.reply.Calls[j], Failed: d.result == nil || !d.result.OK,
					Text: clip(w.redact(report(d.result)), most),
				})
			}
		default:
			messages = append(messages, t.inWords())
			for _, d := range t.deeds {
				parts = append(parts, fmt.Sprintf("Result of %s: %s", d.call.Name, clip(w.redact(report(d.result)), most)))
			}
		}
		next := w.observation(t, parts)
		if next.Text != "" {
			messages = append(messages, next)
		}
	}
	return messages, settled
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
	for _, d := range t.deeds {
		calls = append(calls, d.call)
	}
	return model.Message{Role: model.Assistant, Text: string(action.Encode(calls))}
}

// observation is what the user's side says after a turn, beginning with parts.
func (w *writer) observation(t *turn, parts []string) model.Message {
	m := model.Message{Role: model.User}
	if t.complaint != "" {
		parts = append(parts, fmt.Sprintf("Your reply could not be used: %s. You wrote:\n%s", t.complaint,
			clip(cmp.Or(t.reply.Text, "(nothing)"), 3*briefResult)))
	}
	if t.scene != "" {
		parts = append(parts, "The screen:\n"+clip(w.redact(t.scene), w.most))
	}
	if w.profile.Vision {
		for _, p := range t.pictures[max(0, len(t.pictures)-mostPictures):] {
			m.Pictures = append(m.Pictures, p.within(w.profile.Limits))
		}
		if len(m.Pictures) > 0 {
			parts = append(parts, fmt.Sprintf("Pictures from the tools: %d.", len(m.Pictures)))
		}
		if t.screen != nil {
			w.frame = &model.Frame{Picture: t.screen.within(w.profile.Limits), Convention: w.profile.Coordinates}
			m.Pictures = append(m.Pictures, w.frame.Picture)
			what := "the screen"
			if t.screen.asked {
				what = "the part of the screen that you asked for"
			}
			parts = append(parts, fmt.Sprintf("The last picture shows %s, with %s.", what, w.frame))
		}
	}
	m.Text = w.redact(strings.TrimSpace(strings.Join(append(parts, t.advice), "\n\n")))
	return m
}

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
	shown.Point, shown.Via = nil, ""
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
	size := model.Tokens(text)
	if size <= tokens {
		return text
	}
	runes := []rune(text)
	keep := len(runes) * tokens / size
	return fmt.Sprintf("%s[… %d characters left out …]%s",
		string(runes[:keep-keep/4]), len(runes)-keep, string(runes[len(runes)-keep/4:]))
}
