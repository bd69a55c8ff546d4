package verify

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"deskbot/internal/desktop"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

// answerTime is how long a form that has closed or been cleared is given to say what became of it.
const answerTime = 300 * time.Millisecond

// awaitsAnswer reports whether the changes so far only lead up to the effect, which a saved routine needs as its proof.
func (s *Settler) awaitsAnswer() bool {
	if s.overdue() {
		return false
	}
	if slices.ContainsFunc(s.latest.Panes, s.loading) {
		return true
	}
	pressed := s.Cause.Pressed
	if !pressed.Is(desktop.RoleButton) || !(vocab.Submitting + " " + vocab.Accepting).In(pressed.Name) {
		return false
	}
	before, after := s.Before.Text(), s.latest.Text()
	form, _ := paneOf(before, pressed.Pane.Window.ID)
	if countInputs(form) == 0 || slices.ContainsFunc(after.Panes, func(p scene.PaneText) bool { return answers(before, p) }) {
		return false
	}
	now, _ := paneOf(after, form.Window.ID)
	return countInputs(now) == countInputs(form) || s.latest.Ended-s.firstFirm < answerTime
}

// answers reports a window that is new, or that has a new message or row. "Saving…" is no answer yet, nor is a sign that is
// left of a page which was read as it went.
func answers(before *scene.Text, pane scene.PaneText) bool {
	old, known := paneOf(before, pane.Window.ID)
	return !known || slices.ContainsFunc(phrasesBeyond(pane, slices.Concat(old.Lines...)), func(p scene.Phrase) bool {
		return (p.Notice || p.Listed) && scene.HasWord(p.Text) && !strings.HasSuffix(scene.Fold(p.Text), "...")
	})
}

var address = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:https?://)?[\w-]+(?:\.[\w-]+)+(?::\d+)?/`) })

// loading reports a browser between two pages: it has none, or a part of one, or has only the address for a title.
func (s *Settler) loading(pane *scene.Pane) bool {
	hasPage := func(p *scene.Pane) bool {
		return slices.ContainsFunc(p.Elements, func(e *scene.Element) bool { return e.Paged })
	}
	old := s.Before.Pane(pane.Window.ID)
	return old != nil && hasPage(old) && (!hasPage(pane) || pane.Loading && !old.Loading || old.Window.Title != pane.Window.Title && address().MatchString(pane.Window.Title))
}
