package verify

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

// A program that saves twice may leave the same message standing. It counts again if something else shows that the
// input was taken, and if that stays so for long enough for an error to come, or for a clock to tick.
const (
	takenTime  = 2 * time.Second
	figureTime = 5 * time.Second
)

// repeatWatch follows the signs that go with a message of success that has not changed.
type repeatWatch struct {
	takenSince time.Duration
	taken      bool

	figures      string // the texts whose numbers have changed
	figuresSince time.Duration
	ticking      bool // they changed late, or more than once
}

// signs are what has changed around such a message.
type signs struct {
	taken   bool // a field was cleared, the form closed, an entered value shows anew, or the message was put up again
	figures string
	doubt   bool // there is a new text that may be a refusal
}

// saidAgain reports whether matches that were already showing speak of this write too.
func (e *Expectation) saidAgain(s *scene.Text, old []match, elapsed time.Duration) bool {
	if e.before == nil || !slices.ContainsFunc(old, func(m match) bool { return vocab.SaysSuccess(e.Entered.wording(m.message())) }) {
		return false
	}
	seen, w := e.signsIn(s, old), &e.repeat
	if !w.taken || seen.doubt {
		w.takenSince = elapsed
	}
	w.taken = seen.taken && !seen.doubt
	if seen.figures != w.figures {
		w.ticking = w.ticking || w.figures != "" || elapsed > takenTime
		w.figures, w.figuresSince = seen.figures, elapsed
	}
	counted := w.figures != "" && !w.ticking && !seen.doubt && elapsed-w.figuresSince >= figureTime
	return counted || w.taken && elapsed-w.takenSince >= takenTime
}

func (e *Expectation) signsIn(s *scene.Text, old []match) (seen signs) {
	seen.doubt = slices.ContainsFunc(e.painted.added(), func(line string) bool { return vocab.Objects(e.Entered.wording(line)) })
	for _, was := range e.before.Panes {
		seen.taken = seen.taken || !s.Windows.Has(was.Window.ID) && countInputs(was) > 0
	}
	for _, pane := range s.Panes {
		was, known := paneOf(e.before, pane.Window.ID)
		if !known && scene.Workable(pane.Window) || pane.Unsure {
			return signs{doubt: true}
		}
		message := messageIn(pane, old)
		replaced := message.Node != "" && !slices.ContainsFunc(slices.Concat(was.Lines...), func(p scene.Phrase) bool { return p.Node == message.Node })
		seen.taken = seen.taken || known && (replaced || !pane.Covered && countInputs(pane) < countInputs(was))
		for _, phrase := range e.newPhrases(pane) {
			e.weigh(&seen, phrase, message, slices.Concat(was.Lines...))
		}
	}
	return seen
}

// weigh adds one new text to the signs.
func (e *Expectation) weigh(seen *signs, phrase, message scene.Phrase, before []scene.Phrase) {
	says := e.Entered.wording(phrase.Text)
	sameWords := func(old scene.Phrase) bool {
		return old.Text != phrase.Text && letters(old.Text) == letters(phrase.Text)
	}
	switch {
	case vocab.Objects(says):
		seen.doubt = true
	case tellsTime().MatchString(phrase.Text):
	case phrase.Listed:
		seen.taken = seen.taken || says != normalize(phrase.Text) || vocab.SaysSuccess(says)
	case slices.ContainsFunc(before, sameWords):
		seen.figures += phrase.Text + "\n"
	case phrase.Node != "" && phrase.Node == message.Node, vocab.SaysSuccess(says):
		seen.taken = true
	case phrase.Notice:
		seen.doubt = true
	}
}

// tellsTime matches what may change only once a minute, which no wait could tell from an effect.
var tellsTime = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[^:\d])\d\d?:\d\d(?:$|[^:\d])|\bago\b|前$`) })

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, text)
}

// messageIn returns the phrase of a window that holds one of the matches, or a blank one.
func messageIn(pane scene.PaneText, matches []match) scene.Phrase {
	for _, phrase := range slices.Concat(pane.Lines...) {
		if slices.ContainsFunc(matches, func(m match) bool { return normalize(m.message()) == strings.TrimSpace(normalize(phrase.Text)) }) {
			return phrase
		}
	}
	return scene.Phrase{}
}

func countInputs(pane scene.PaneText) int {
	return len(slices.DeleteFunc(slices.Concat(pane.Lines...), func(p scene.Phrase) bool { return !p.Input }))
}
