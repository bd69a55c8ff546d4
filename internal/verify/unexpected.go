package verify

import (
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

// maxNotices is how many new texts a program's answer has at most. More are another page, whose help may mention errors.
const maxNotices = 4

// strength is how much the proof of an expectation says.
type strength int

const (
	weak    strength = iota // only a value that was entered, or a text that went: a refusal can show the same
	neutral                 // words of the program's own, or a window
	success                 // the program says that it has done something
)

// judgeUnexpected reports a message box or error message that the step did not expect. Met says that all else holds.
func (e *Expectation) judgeUnexpected(s *scene.Text, proof []match, met bool) error {
	if e.before == nil || e.expectsTrouble(proof) {
		return nil
	}
	proven := e.strengthOf(proof)
	for _, box := range newBoxes(e.before, s) {
		says := e.Entered.wording(box.Message)
		if isFailure(e.Entered.wording(box.Window.Title), says) && (proven == weak || !e.quotes(box)) {
			return action.Errorf(action.ExpectationFailed, "the program reports an error: %s", quoteShort(box.Message))
		}
		if met && proven != success && e.isSurprise(box, says, proven) {
			return poll.NotYet(action.ExpectationFailed, "%s says %s, which the step did not expect", scene.Title(box.Window), quoteShort(box.Message))
		}
	}
	if objection := e.objection(s, proof, proven, met); objection != "" {
		return poll.NotYet(action.ExpectationFailed, "the program says %s, which the step did not expect", quoteShort(objection))
	}
	return nil
}

// isFailure reports a message box that tells of an error. Some programs give every box the title "Error".
func isFailure(title, message string) bool {
	return vocab.SaysFailure(message) || vocab.SaysFailure(title) && !vocab.SaysSuccess(message)
}

// expectsTrouble reports a step that is meant to bring up an error.
func (e *Expectation) expectsTrouble(proof []match) bool {
	texts := []string{e.expect.Text, e.expect.Matches}
	for _, m := range proof {
		texts = append(texts, m.text)
	}
	return vocab.SaysFailure(e.Entered.wording(e.expect.Window)) || vocab.Objects(e.Entered.wording(strings.Join(texts, "\n")))
}

func (e *Expectation) strengthOf(proof []match) strength {
	switch {
	case slices.ContainsFunc(proof, func(m match) bool { return vocab.SaysSuccess(e.Entered.wording(m.message())) }):
		return success
	case e.expect.Window != "" || slices.ContainsFunc(proof, func(m match) bool { return !e.Entered.onlyValues(m.text) }):
		return neutral
	}
	return weak
}

// newBoxes lists the message boxes that have opened, or that say something else than they did.
func newBoxes(before, now *scene.Text) []scene.PaneText {
	return slices.DeleteFunc(slices.Clone(now.Panes), func(pane scene.PaneText) bool {
		old, known := paneOf(before, pane.Window.ID)
		return pane.Message == "" || old.Message == pane.Message || !known && before.Windows.Has(pane.Window.ID)
	})
}

func paneOf(s *scene.Text, id desktop.WindowID) (scene.PaneText, bool) {
	at := slices.IndexFunc(s.Panes, func(p scene.PaneText) bool { return p.Window.ID == id })
	if at < 0 {
		return scene.PaneText{}, false
	}
	return s.Panes[at], true
}

// isSurprise judges a message box that reports no plain error, where nothing reports success either.
func (e *Expectation) isSurprise(box scene.PaneText, says string, proven strength) bool {
	switch {
	case vocab.SaysSuccess(says):
		return false
	case proven != weak && e.quotes(box):
		return false
	case len(e.titled(scene.Windows{box.Window})) > 0:
		return vocab.Objects(says) && !vocab.Asks(says) && !vocab.Objects(e.expect.Window)
	}
	return !e.Script.PopUps || vocab.Objects(says) && !vocab.Asks(says) || e.quotes(box)
}

// quotes reports whether the expected text is in a message box.
func (e *Expectation) quotes(box scene.PaneText) bool {
	return slices.ContainsFunc(e.counters, func(c *counter) bool {
		_, found, _ := c.read(box)
		return found != nil
	})
}

// objection returns a new text in the windows that speaks against the proof, or "".
func (e *Expectation) objection(s *scene.Text, proof []match, proven strength, met bool) string {
	notices := e.newNotices(s)
	few := len(notices) <= maxNotices
	if !few && (!met || proven != weak) {
		return ""
	}
	for _, notice := range notices {
		says := e.Entered.wording(notice)
		switch {
		case slices.ContainsFunc(proof, func(m match) bool { return m.message() == normalize(notice) }):
		case vocab.SaysFailure(says) && few:
			e.failure = notice
			return notice
		case vocab.SaysFailure(says) && len(proof) > 0, met && few && proven == weak && vocab.Objects(says) && !vocab.SaysSuccess(says):
			return notice
		}
	}
	if met && proven == weak {
		return e.failure
	}
	return ""
}

// newNotices lists the loose texts that are new since the baseline, outside message boxes.
func (e *Expectation) newNotices(s *scene.Text) (notices []string) {
	for _, pane := range s.Panes {
		if pane.Message != "" || pane.Window.Terminal || !e.before.Windows.Has(pane.Window.ID) {
			continue
		}
		for _, phrase := range e.newPhrases(pane) {
			if phrase.Notice {
				notices = append(notices, phrase.Text)
			}
		}
	}
	return append(notices, e.painted.added()...)
}

func (p Painted) added() []string {
	return slices.DeleteFunc(slices.Clone(p.After), func(line string) bool { return slices.Contains(p.Before, line) })
}

// oldPhrases returns what a window showed in the baseline, with what a dialog may have hidden then.
func (e *Expectation) oldPhrases(id desktop.WindowID) []scene.Phrase {
	old, _ := paneOf(e.before, id)
	if old.Covered {
		return slices.Concat(slices.Concat(old.Lines...), slices.Concat(e.Uncovered[id].Lines...))
	}
	return slices.Concat(old.Lines...)
}

// newPhrases lists what a window shows more often than in the baseline. A window that was not read then has none.
func (e *Expectation) newPhrases(pane scene.PaneText) []scene.Phrase {
	old := e.oldPhrases(pane.Window.ID)
	if old == nil || !pane.Legible {
		return nil
	}
	return phrasesBeyond(pane, old)
}

func phrasesBeyond(pane scene.PaneText, old []scene.Phrase) []scene.Phrase {
	known := map[scene.Phrase]int{}
	for _, phrase := range old {
		known[scene.Phrase{Text: scene.Fold(phrase.Text), Input: phrase.Input}]++
	}
	return slices.DeleteFunc(slices.Concat(pane.Lines...), func(phrase scene.Phrase) bool {
		key := scene.Phrase{Text: scene.Fold(phrase.Text), Input: phrase.Input}
		known[key]--
		return known[key] >= 0
	})
}

// Box is a message box that a step is about to act in.
type Box struct {
	Title, Message string
	Entered        Entered
}

// Fails reports whether the box tells of an error.
func (b Box) Fails() bool { return isFailure(b.Entered.wording(b.Title), b.Entered.wording(b.Message)) }

// Succeeds reports whether the box says that something was done.
func (b Box) Succeeds() bool { return vocab.SaysSuccess(b.Entered.wording(b.Message)) }

// Says reports whether the box has the text and the pattern of expect, and no objection besides.
func (b Box) Says(expect action.Expect) bool {
	counters := newCounters(expect, b.Entered)
	return counters != nil && !slices.ContainsFunc(counters, func(c *counter) bool {
		found, _ := c.find([]string{b.Message}, []string{b.Message})
		return !slices.ContainsFunc(found, func(m match) bool {
			return vocab.Objects(b.Entered.wording(m.text)) || !vocab.Objects(b.Entered.wording(m.before+" "+m.after))
		})
	})
}
