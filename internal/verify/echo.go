package verify

import (
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/notation"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// FindEcho looks for text that went into no known field. It returns the one new text that stands for it, if there is
// one. Its poll.NotYet error is EXPECTATION_FAILED if that text is another value, and NO_CHANGE if nothing can be told.
func (t Typed) FindEcho(before, after *scene.Scene) (*scene.Element, error) {
	echoes := slices.DeleteFunc(after.Elements(), func(e *scene.Element) bool {
		return !e.Is(desktop.RoleText, desktop.RoleCell) || e.Pane.Window.Terminal || scene.IsMenu(e.Pane.Window) ||
			!t.isEcho(e.Name) || stoodThere(before, e)
	})
	whole := Typed{Text: t.Text, Secret: t.Secret}
	switch {
	case len(echoes) == 1 && whole.stillIn(echoes[0]):
		return echoes[0], nil
	case len(echoes) == 1 && notation.IsFigure(t.Text):
		return echoes[0], poll.Retry(t.differs(string(echoes[0].Role), echoes[0].Name))
	case after.Count(t.Text) > before.Count(t.Text):
		return nil, nil
	}
	return nil, poll.NotYet(action.NoChange, "the text does not show")
}

// Line is what OCR reads where typing has changed the pixels.
type Line struct{ Before, Now string }

// ReadLines is FindEcho for changed pixels. It also reports an ending that the program has added.
func (t Typed) ReadLines(lines []Line) (completed bool, err error) {
	err = poll.NotYet(action.NoChange, "the text does not show")
	want := lookAlikes.Replace(scene.Fold(t.Text))
	for _, line := range lines {
		have := lookAlikes.Replace(scene.Fold(line.Now))
		ending, starts := strings.CutPrefix(have, want)
		ending = strings.Trim(ending, "1.:[]") // a caret or a border may read as one of these
		switch {
		case line.Now == line.Before:
		case scene.Fold(line.Now) == scene.Fold(t.Text) || notation.Same(t.Text, line.Now, ""):
			err = nil
		case starts && ending != "" && !pushedAlong(ending, line.Before):
			return true, poll.Retry(t.differs(string(desktop.RoleText), line.Now))
		}
	}
	return false, err
}

// pushedAlong reports an ending that may be older text, which the typing has moved to the right.
func pushedAlong(ending, before string) bool {
	runes, old := []rune(ending), lookAlikes.Replace(scene.Fold(before))
	return strings.Contains(old, string(runes[max(len(runes)-2, 0):])) || strings.Contains(old, string(runes[:min(len(runes), 2)]))
}

// isEcho reports a text that is the typed one, or a number or date that the program may have made of it.
func (t Typed) isEcho(text string) bool {
	if notation.Same(t.Text, text, "") {
		return true
	}
	length := len([]rune(t.Text))
	return notation.IsFigure(t.Text) && notation.IsFigure(text) && scene.Distance(text, t.Text) <= (length-1)/3
}

func stoodThere(before *scene.Scene, e *scene.Element) bool {
	old := before.Pane(e.Pane.Window.ID).Again(e)
	return old != nil && old.Name == e.Name
}

// ReadLeftCell judges what OCR reads where an editor stood before it moved on, and in the whole of that line, which may
// have scrolled. A cell may show no more than the start of a text, so that counts as cut only if the cell has room to spare.
func (t Typed) ReadLeftCell(cell, line []string, roomy bool) error {
	shown, typed := scene.FoldLookAlikes(strings.Join(cell, " ")), scene.FoldLookAlikes(t.Text)
	ending, starts := strings.CutPrefix(typed, shown)
	if roomy && starts && scene.HasWord(ending) && !notation.IsFigure(t.Text) {
		return poll.Retry(t.differs(string(desktop.RoleCell), strings.Join(cell, " ")))
	}
	words := func(texts []string) []string { return slices.Concat(texts, strings.Fields(strings.Join(texts, " "))) }
	same := func(word string) bool { return notation.Same(t.Text, word, "") || scene.LooksAlike(word, t.Text) }
	other := slices.IndexFunc(words(cell), notation.IsFigure)
	if !notation.IsFigure(t.Text) || other < 0 || slices.ContainsFunc(words(line), same) {
		return nil
	}
	return poll.Retry(t.differs(string(desktop.RoleCell), words(cell)[other]))
}
