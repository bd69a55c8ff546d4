package routine

import (
	"fmt"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/commit"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
	"deskbot/internal/vocab"
)

const (
	savedWords  vocab.Set = "saved stored posted submitted 已保存 保存成功 已提交 提交成功"
	lineWords   vocab.Set = "line row item 行 明细"
	signInWords vocab.Set = "login log-in sign-in 登录"
)

// write is an input that a step has sent.
type write struct {
	step   *Step
	tool   stepTool
	intent action.Intent
	call   action.Call
	round  string   // which line of which loop it is for
	says   []string // what the program showed then, and what the step expected
	values verify.Entered
	result action.Result
}

// commits follows what a pass may have stored. A row can be run again only if that is nothing.
type commits struct {
	stored *Step // has stored something, as far as can be told
	handed *Step // the last write may have, and the program has not said yet

	// unsure says that something may have been stored, unless the program itself refuses the row. Pressed is the same
	// until a field is filled in, which shows that the presses only led to a form.
	unsure, pressed bool

	entries map[string]string // what was last entered or picked, by field
	windows []desktop.WindowID
	fresh   bool            // some of it since the last press
	sent    map[string]bool // the commits that must not be sent again, by key
}

func (c *commits) none() bool { return c.stored == nil && c.handed == nil && !c.unsure && !c.pressed }

// storedBefore returns the step that had stored something before this write, or nil.
func (c *commits) storedBefore(intent action.Intent) *Step {
	if c.stored == nil && intent.Message == "" {
		return c.handed
	}
	return c.stored
}

func (w write) any(says func(verify.Box) bool) bool {
	return slices.ContainsFunc(w.says, func(text string) bool { return says(verify.Box{Message: text, Entered: w.values}) })
}

func (w write) name() string {
	if w.intent.Control == nil {
		return ""
	}
	return w.intent.Control.Name
}

// isCommit judges a write by what it pressed, and by what the program said to that.
func (c *commits) isCommit(w write) bool {
	purpose, at := commit.PurposeOf(w.intent), w.step.place
	switch {
	case w.step.commits != nil:
		return *w.step.commits
	case !w.tool.Desktop, purpose == commit.Saves, c.handed != nil && w.intent.Message != "":
		return true
	case w.tool.OpensWindow, w.intent.Message != "" && !commit.Agrees(w.name()) && !vocab.Asks(w.intent.Message), signInWords.In(w.name()):
		return false
	case w.step.fills(w.tool) && !purpose.MayCommit():
		return false
	case w.any(func(b verify.Box) bool { return b.Succeeds() && savedWords.In(b.Message) }):
		return true
	case at.entersLines, at.beforeOK && lineWords.In(w.name()): // a line of a document that is still to be saved
		return false
	case purpose == commit.Discards:
		return vocab.Removing.In(w.name())
	case purpose != commit.Accepts && purpose != commit.Unknown:
		return false
	}
	return w.any(verify.Box.Succeeds) || c.fresh && (purpose == commit.Accepts || !at.examined && !at.beforeSave)
}

// note takes in a write that was sent.
func (c *commits) note(w write) {
	isCommit, purpose := c.isCommit(w), commit.PurposeOf(w.intent)
	c.stored, c.handed = c.storedBefore(w.intent), nil
	switch {
	case isCommit:
		c.noteCommit(w)
	case w.step.commits != nil, w.tool.OpensWindow:
	case purpose == commit.NoPress:
		c.noteEntry(w)
		return
	case purpose == commit.Accepts, purpose == commit.Unknown:
		c.pressed = true
		c.unsure = c.unsure || !w.result.OK
	}
	c.fresh = false
}

func (c *commits) noteCommit(w write) {
	succeeded := w.any(verify.Box.Succeeds)
	box := w.result.Evidence.Message
	open := vocab.Asks(box) || !w.step.expectsOneAnswer() && (w.step.place.examined || box != "" || w.intent.Message != "")
	clean := w.result.OK && (!w.tool.Desktop || succeeded || w.result.Outcome == action.Confirmed && !open && !w.any(verify.Box.Fails))
	switch {
	case clean:
		c.stored = w.step
	case w.result.OK && w.any(verify.Box.Fails):
		c.unsure = true
	default:
		c.handed = w.step
	}
	if c.sent == nil {
		c.sent = map[string]bool{}
	}
	// A press that is proven and hands over no values may work through a list, one item each time.
	handsValues := w.tool.Desktop && (c.fresh || len(c.entries) > 0 && commit.PurposeOf(w.intent) == commit.Saves)
	if w.intent.Message == "" && (!clean || handsValues) {
		c.sent[c.key(w)] = true
	}
}

// noteWait takes in a wait that came true, and so proves the write before it unless a condition is still to judge that.
func (c *commits) noteWait(step *Step) {
	if c.handed != nil && (step.expectsOneAnswer() || !step.place.examined && step.expect.Get("window") == nil) {
		c.stored, c.handed = c.handed, nil
	}
}

// expectsOneAnswer reports an expectation that only the program's yes would meet.
func (s *Step) expectsOneAnswer() bool {
	pattern := s.expect.Get("matches")
	return s.expect.Get("text") != nil || pattern != nil && !strings.Contains(pattern.Text, "|")
}

func (c *commits) noteEntry(w write) {
	form := w.intent.Form
	field, inField := form.Field(w.aim())
	isForm := inField && field.Role != desktop.RoleCell && !field.EditLine
	if w.intent.Gesture == action.Typing && !isForm || w.intent.Gesture == action.Dragging || form == nil && w.intent.Gesture != action.Scrolling {
		c.unsure = true // a sheet or a terminal has no Save to wait for
	}
	if w.aim() == "" && w.intent.Gesture != action.Typing && (form == nil || form.Item == "") {
		return
	}
	if c.entries == nil {
		c.entries = map[string]string{}
	}
	c.entries[w.aim()] = fmt.Sprint(w.intent.Text, w.intent.Choice, w.item())
	c.fresh = c.fresh || inField || w.intent.Gesture == action.Typing
	if window := w.intent.Window; window != nil && !slices.Contains(c.windows, window.ID) {
		c.windows = append(c.windows, window.ID)
	}
}

func (w write) aim() string {
	if w.intent.Form == nil {
		return ""
	}
	return w.intent.Form.Aim
}

func (w write) item() string {
	if w.intent.Form == nil {
		return ""
	}
	return w.intent.Form.Item
}

// key is the same for two commits of the same values. Every way of saving counts as one.
func (c *commits) key(w write) string {
	pressed := fmt.Sprint(w.name(), w.intent.Keys, w.intent.Choice)
	switch {
	case !w.tool.Desktop:
		pressed = w.call.Name + string(w.call.Args)
	case commit.PurposeOf(w.intent) == commit.Saves && !vocab.Sending.In(w.name()):
		pressed = ""
	}
	return fmt.Sprintf("%q %q %q %q", pressed, w.item(), w.round, c.entries)
}

// refuseRepeat keeps a branch, a loop or another routine from sending a commit again.
func (c *commits) refuseRepeat(w write) error {
	if w.tool.Desktop && commit.PurposeOf(w.intent) == commit.NoPress || !c.sent[c.key(w)] {
		return nil
	}
	return action.Errorf(action.AlreadyDone, "these values were committed earlier in this pass, so they are not sent again; "+
		"look in the program for what became of them")
}

// wouldSave reports a press by which a pop-up's steps or recover would commit the row's form.
func (c *commits) wouldSave(w write, body []statement, in section) bool {
	purpose := commit.PurposeOf(w.intent)
	switch {
	case w.intent.Message != "":
		return in == inRecover && vocab.Submitting.In(w.intent.Message) && vocab.Asks(w.intent.Message) &&
			!vocab.Dismissing.In(w.intent.Message) && purpose >= commit.Accepts || in == inRecover && purpose == commit.Saves
	case purpose == commit.Saves:
		return true
	case purpose != commit.Accepts && purpose != commit.Unknown || !slices.Contains(c.windows, w.intent.Window.ID):
		return false
	}
	return w.intent.Gesture == action.Pressing || slices.ContainsFunc(actionsOf(body), func(s *Step) bool {
		return !s.Optional && s.dialog == nil && (s.saves() || s.rejected != nil) && scene.SameName(s.caption(), w.name())
	})
}
