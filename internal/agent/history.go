package agent

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/model"
	"deskbot/internal/scene"
)

// turn is a reply of the model with all that came of it. The first turn of a run has only the screen.
type turn struct {
	reply     model.Message
	calls     []*turnCall
	complaint string // why the reply could not be used
	advice    string
	newTools  string

	scene    string            // all of it
	outline  scene.Outline     // what the model is told of it
	names    map[string]string // of its elements, by ref
	unseen   error             // why there is no scene
	screen   *picture          // the screen, or the part of it that the model asked to see
	pictures []*picture        // from other tools
}

// turnCall is one call of a turn.
type turnCall struct {
	call    action.Call
	garbled error          // why it cannot be performed
	bySight bool           // it was aimed at a place in a picture
	result  *action.Result // nil if an earlier call ended the turn
}

func (t *turn) has(test func(*action.Result) bool) bool {
	return slices.ContainsFunc(t.calls, func(d *turnCall) bool { return d.result != nil && test(d.result) })
}

func (t *turn) failure() error {
	if t.complaint != "" {
		return errors.New("its reply could not be used: " + t.complaint)
	}
	for _, d := range t.calls {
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
	// Providers limit the pictures of a request, and Anthropic's limit on their size tightens beyond 20.
	mostPictures     = 20
	mostToolPictures = 4 // in one turn

	briefResult  = 100    // tokens of an old result, once the context is short of room
	roomyContext = 16_000 // tokens; below this a scene gets a budget of its own
)

// history is the conversation. It only grows, until it no longer fits. It then gives up old screens, then the bulk of
// old results, then old turns but for a line each, and last those lines. It never gives up the task.
type history struct {
	opening   string   // the task with its circumstances
	forgotten int      // lines that are gone
	lines     []string // of the turns that have been folded
	turns     []*turn  // the first stands for the opening, and holds the last folded turn's screen
	shown     int      // the first turn that still has its screen
	whole     int      // the first turn whose results are whole
}

func (h *history) last() *turn { return h.turns[len(h.turns)-1] }

func (h *history) add(t *turn) {
	t.pictures = t.pictures[max(0, len(t.pictures)-mostToolPictures):]
	h.turns = append(h.turns, t)
	pictures := 0
	for _, t := range h.turns {
		pictures += len(t.pictures)
		if t.screen != nil {
			pictures++
		}
	}
	if pictures > mostPictures {
		h.dropScreens()
	}
}

// lastPicture returns the newest picture of the screen that is still in the conversation, or nil.
func (h *history) lastPicture() *picture {
	for _, t := range slices.Backward(h.turns) {
		if t.screen != nil {
			return t.screen
		}
	}
	return nil
}

func (h *history) dropScreens() {
	if last := h.last(); last.outline.NeedsPicture { // its own was left out if an earlier one was the same
		last.screen = h.lastPicture()
	}
	for ; h.shown < len(h.turns)-1; h.shown++ {
		t := h.turns[h.shown]
		t.scene, t.outline, t.names, t.screen, t.pictures = "", scene.Outline{}, nil, nil, nil
	}
}

// record adds a line about something that was done.
func (h *history) record(what, result string) {
	h.lines = append(h.lines, clip(what, briefResult)+" → "+clip(result, briefResult))
}

// fold reduces the oldest turn to a line for each call.
func (h *history) fold() {
	t := h.turns[1]
	for _, d := range t.calls {
		if d.result != nil {
			h.record(string(action.Encode(d.call)), report(d.result))
		}
	}
	t.reply, t.calls = model.Message{}, nil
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
		w.most = w.most * 3 / 4
		if w.most < briefResult {
			return nil, &model.Error{Kind: model.Overflow, Detail: fmt.Sprintf(
				"the task, the tools and the screen need about %d tokens, and there is room for %d", req.Tokens(), room)}
		}
	}
	return w.frame, nil
}
