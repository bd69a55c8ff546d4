package approval

import (
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/lang"
	"deskbot/internal/notation"
)

// Difference is a value that is no longer the one that the person saw.
type Difference struct {
	action.Shown
	Was string
}

// Compare lists how a window's values differ from those that it showed before.
func Compare(before, now []action.Shown) (differences []Difference) {
	old := map[string]action.Shown{}
	for _, value := range before {
		old[value.Name] = value
	}
	for _, value := range now {
		was, known := old[value.Name]
		delete(old, value.Name)
		reformatted := value.Kind == action.Entered && notation.Same(was.Value, value.Value, "")
		if !reformatted && value.Value != was.Value && value.Timeless != was.Timeless && (known || value.Kind != action.Caption) {
			differences = append(differences, Difference{value, was.Value})
		}
	}
	for _, was := range before {
		if _, gone := old[was.Name]; gone && was.Value != "" && was.Kind != action.Caption {
			differences = append(differences, Difference{action.Shown{Kind: was.Kind, Name: was.Name}, was.Value})
		}
	}
	return differences
}

// mostDetails is how many fields, and how many differences, a question lists.
const mostDetails = 12

// Changes says what has changed since an earlier yes.
func (r Request) Changes() (lines []lang.Text) {
	for _, d := range r.Changed[:min(len(r.Changed), mostDetails)] {
		lines = append(lines, lang.Textf("Changed since you were asked: %s was %.80q, and is now %.80q", d.Name, d.Was, d.Value))
	}
	return lines
}

// Details is Changes, followed by what the form holds. It is for a question that comes without a picture.
func (r Request) Details() []lang.Text {
	lines := r.Changes()
	entries := slices.DeleteFunc(slices.Clone(r.Shown), func(v action.Shown) bool { return v.Kind != action.Entered || v.Value == "" })
	for _, entry := range entries[:min(len(entries), mostDetails)] {
		lines = append(lines, lang.Textf("%s holds %.80q", entry.Name, entry.Value))
	}
	if more := len(entries) - mostDetails; more > 0 {
		lines = append(lines, lang.Textf("and %d more fields", more))
	}
	return lines
}
