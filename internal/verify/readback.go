package verify

import (
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/notation"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// Typed is text that was typed into a field.
type Typed struct {
	Text      string
	Before    string // what the field held beforehand
	Append    bool
	AtCaret   bool // no target was given, so the text went wherever the caret was
	Multiline bool
	Secret    bool          // Text holds a secret
	Elapsed   time.Duration // since it was sent
}

// Wanted is what a targeted field must hold afterwards.
func (t Typed) Wanted() string {
	if t.Append {
		return t.Before + t.Text
	}
	return t.Text
}

// ReadBack sets a result's outcome from the field as it is now, which is nil if it has gone. A wrong value is a
// poll.NotYet error, since a program may be slow to take the text.
func (t Typed) ReadBack(result *action.Result, field *scene.Element) error {
	result.Outcome = action.Unverified
	switch {
	case field == nil:
		result.Detail = "the field has gone, so the text cannot be read back"
		return nil
	case field.Pane.Torn:
		return poll.NotYet(action.Timeout, "%s", field.Pane.Partial)
	case field.State.Has(desktop.Secret):
		result.Detail = "a password field cannot be read back"
		return nil
	}
	have := strings.ReplaceAll(field.Value, "\r\n", "\n")
	exact, doubt := t.holds(have), ""
	if field.Drawn {
		exact, doubt = t.holdsByOCR(field)
	}
	switch {
	case exact:
		result.Outcome, result.Detail = action.Confirmed, ""
		return nil
	case doubt != "":
		result.Detail = doubt
		return nil
	case have != t.Before:
		result.Outcome = action.Changed
	default:
		result.Outcome = action.Unchanged
	}
	return poll.Retry(t.differs(field.String(), have))
}

func (t Typed) differs(field, have string) error {
	differs := action.Errorf(action.ExpectationFailed, "%s does not hold what was typed", field)
	if !t.Secret { // a part of a secret would not be recognised as one
		differs.Actual = &have
		differs.Detail += ", but " + scene.Quote(scene.Shorten(have, 200))
	}
	return differs
}

// holds reports whether a value is what typing should have left. At the focus, text lands wherever the caret was, and in
// place of any selection.
func (t Typed) holds(value string) bool {
	held := strings.ReplaceAll(t.Before, "\r\n", "\n")
	if !t.AtCaret {
		// A value that has not changed yet may be the old one, in a program that is slow to take the keys.
		return value == strings.ReplaceAll(t.Wanted(), "\r\n", "\n") || t.isReformatted(value) && (value != held || t.Elapsed > FollowUp)
	}
	if value == held { // right only if the text took the place of itself, which time alone can show
		return value == t.Text && t.Elapsed > FollowUp
	}
	for at := range len(value) - len(t.Text) + 1 {
		if strings.HasPrefix(value[at:], t.Text) && strings.HasPrefix(held, value[:at]) && strings.HasSuffix(held, value[at+len(t.Text):]) {
			return true
		}
	}
	return t.isReformatted(value)
}

// isReformatted reports the wanted value in the field's own format.
func (t Typed) isReformatted(value string) bool {
	return !t.Multiline && notation.Same(t.Wanted(), value, t.Before)
}

// Completed reports a value that is the text with an ending that nobody typed.
func (t Typed) Completed(value string) bool {
	have, want := scene.Fold(value), scene.Fold(t.Wanted())
	taken := value != t.Before || t.Elapsed > FollowUp
	return taken && want != "" && have != want && strings.HasPrefix(have, want)
}

// stillIn reports whether a field that may have been left holds the whole Text.
func (t Typed) stillIn(field *scene.Element) bool {
	value := ValueOf(field)
	if notation.Same(t.Text, value, t.Before) || t.AtCaret && t.holds(value) {
		return true
	}
	if !field.Drawn {
		return false
	}
	read := *field
	read.Value = value
	exact, doubt := t.holdsByOCR(&read)
	return exact || doubt != "" || t.overflows(&read) && t.showsEnd(value, strings.HasPrefix)
}

// lookAlikes are the characters that small type draws alike, each replaced by the first of its kind.
var lookAlikes = strings.NewReplacer("o", "0", "l", "1", "i", "1", "|", "1", "—", "-", "一", "-", "_", "", "。", ".", ",", ".")

// holdsByOCR compares by OCR, which sees no spaces and not every character apart. It returns a doubt where the pixels
// can show neither that the text is right nor that it is wrong.
func (t Typed) holdsByOCR(field *scene.Element) (exact bool, doubt string) {
	have, want := scene.Fold(field.Value), scene.Fold(t.Wanted())
	matches := func(have, want string) bool {
		return have == want || t.AtCaret && have != scene.Fold(t.Before) && strings.Contains(have, want)
	}
	switch {
	case matches(have, want), field.Value != t.Before && t.isReformatted(field.Value):
		return true, ""
	case notation.DifferentNumbers(t.Wanted(), field.Value) && !t.overflows(field):
		return false, ""
	}
	have, want = lookAlikes.Replace(have), lookAlikes.Replace(want)
	if matches(have, want) {
		return false, "the field reads " + scene.Quote(field.Value) + ", which differs only in characters that look alike"
	}
	// The caret is at the end of what was typed, so a field that has taken it all shows that end.
	if t.overflows(field) && (t.showsEnd(field.Value, strings.HasSuffix) || (t.AtCaret || t.Multiline) && t.showsEnd(field.Value, strings.Contains)) {
		return false, "the text is longer than the field shows; what shows of it is right"
	}
	return false, ""
}

// showsEnd reports whether what OCR read stands in the wanted text where has says. The characters at a field's edges may
// be cut through, and a grid ends a long text with dots.
func (t Typed) showsEnd(value string, has func(text, part string) bool) bool {
	have, want := []rune(lookAlikes.Replace(scene.Fold(value))), lookAlikes.Replace(scene.Fold(t.Wanted()))
	have = []rune(strings.TrimSuffix(string(have), "..."))
	if len(have) <= 4 {
		return false
	}
	return has(want, string(have[1:])) || has(want, string(have[:len(have)-1])) || has(want, string(have[1:len(have)-1]))
}

// overflows estimates whether the text is too long to show whole in a drawn field, even in small type.
func (t Typed) overflows(field *scene.Element) bool {
	width := func(text string) int { return 7 * (len(text) + len([]rune(text))) / 2 }
	room := int(float64(field.Box.Dx()) / max(field.Pane.Window.Scale, 1))
	return t.Multiline || width(t.Wanted()) > room*3/4 && width(field.Value) > room/2
}
