package verify

import (
	"cmp"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/scene"
)

// Screen is one observation, of which a routine asks what shows. It waits for nothing.
type Screen struct {
	*scene.Text
	before  *scene.Text // if set, only what is new since then is a message
	painted Painted
	entered Entered
}

// Screen returns an observation with the expectation's baseline and pixels.
func (e *Expectation) Screen(now *scene.Text) Screen {
	return Screen{Text: now, before: e.before, painted: e.painted, entered: e.Entered}
}

// Shows reports whether every part of expect holds. A field that only holds one of the typed texts does not count.
func (s Screen) Shows(expect action.Expect, typed []string) bool {
	if expect.Window != "" && len((&Expectation{expect: expect}).titled(s.Windows)) == 0 {
		return false
	}
	echoes := func(p scene.Phrase) bool { return p.Input && slices.Contains(typed, p.Text) }
	for _, c := range newCounters(expect, s.entered) {
		found, _ := c.find(s.painted.After, s.painted.After)
		for _, pane := range s.Panes {
			pane.Lines = without(pane.Lines, echoes)
			_, inPane, _ := c.read(pane)
			found = append(found, inPane...)
		}
		if len(found) == 0 {
			return false
		}
	}
	return true
}

// Message returns the whole of the program's message that has these words, or of its window with this title. Fields,
// lists and entered values are no messages. The text is empty for a window that says nothing yet.
func (s Screen) Message(expect action.Expect) (text string, found bool) {
	counters := newCounters(expect, s.entered)
	for _, pane := range s.Panes {
		if expect.Window != "" && len(scene.Windows{pane.Window}.Named(expect.Window)) == 0 {
			continue
		}
		var old scene.PaneText
		if s.before != nil {
			old, _ = paneOf(s.before, pane.Window.ID)
		}
		if counters == nil && (s.before == nil || !s.before.Windows.Has(pane.Window.ID) || old.Message != pane.Message) {
			return strings.Join(notices(pane), " "), true
		}
		if counters == nil && old.Lines != nil && len(scene.Windows{old.Window}.Named(expect.Window)) == 0 { // a page with a new title
			return cmp.Or(strings.Join(newTexts(notices(old), notices(pane)), " "), pane.Window.Title), true
		}
		if text := s.newMessage(counters, notices(old), notices(pane)); text != "" {
			return text, true
		}
	}
	if expect.Window == "" {
		text = s.newMessage(counters, s.painted.Before, s.painted.After)
	}
	return text, text != ""
}

// notices lists what a window tells the person.
func notices(pane scene.PaneText) (texts []string) {
	if pane.Message != "" {
		return []string{pane.Message}
	}
	for _, phrase := range slices.Concat(pane.Lines...) {
		if !phrase.Input && phrase.Text != pane.Window.Title && (phrase.Notice || phrase.Listed && phrase.Grid == "") {
			texts = append(texts, phrase.Text)
		}
	}
	return texts
}

// newMessage returns the texts that meet every counter, if there are more of them than there were.
func (s Screen) newMessage(counters []*counter, before, now []string) string {
	differs := func(text string) bool {
		return len(counters) == 0 || slices.ContainsFunc(counters, func(c *counter) bool { return !s.mentions(c, text) })
	}
	return strings.Join(newTexts(before, slices.DeleteFunc(slices.Clone(now), differs)), " ")
}

// newTexts takes each of the earlier texts out of fresh, once.
func newTexts(before, fresh []string) []string {
	for _, old := range before {
		if at := slices.IndexFunc(fresh, func(text string) bool { return scene.Fold(text) == scene.Fold(old) }); at >= 0 {
			fresh = slices.Delete(fresh, at, at+1)
		}
	}
	return fresh
}

func (s Screen) mentions(c *counter, text string) bool {
	return slices.ContainsFunc(c.search([]string{text}, false), func(m match) bool {
		return !slices.ContainsFunc(s.entered, func(value string) bool {
			return strings.Contains(value, m.text) && strings.Contains(m.message(), value) && value != m.message()
		})
	})
}

// Proves reports whether the expected words are new, are the program's own, and stand outside a message.
func (s Screen) Proves(expect action.Expect, outside string) bool {
	if s.before == nil {
		return false
	}
	e := OfWait(expect, s.before, nil, Memory{Entered: s.entered})
	return slices.ContainsFunc(e.counters, func(c *counter) bool {
		return slices.ContainsFunc(c.observe(s.Text).fresh, func(m match) bool {
			return !s.entered.onlyValues(m.text) && !strings.Contains(scene.Fold(normalize(outside)), scene.Fold(m.text))
		})
	})
}
