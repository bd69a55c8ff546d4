package verify

import (
	"fmt"
	"image"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

const maxChanges = 8

// Effect is what was observed of a write.
type Effect struct {
	Before, After *scene.Scene
	Changes       []scene.Change
	Form          *scene.Pane // whose fields the write acted on, or nil
	Entered       Entered     // besides what the fields of Before hold
	Picture       *image.RGBA // of After, with its secrets blanked, or nil
}

// Report puts the effect into a result.
func (e Effect) Report(result *action.Result) {
	var area image.Rectangle
	before, after := e.Before.Text(), e.After.Text()
	entered := e.Entered.With(inputsOf(before)...)
	for _, pane := range newBoxes(before, after) {
		result.Evidence.Message = pane.Message
		result.Evidence.Failed = Box{pane.Window.Title, pane.Message, entered}.Fails()
	}
	for i, change := range e.Changes {
		area = area.Union(change.Box)
		if i < maxChanges {
			result.Changes = append(result.Changes, change.Text)
			result.Diff = append(result.Diff, change.Change)
		}
		if change.Check != nil && !shows(after, change.Check.Gone) && len(result.Evidence.Checks) < maxChanges {
			result.Evidence.Checks = append(result.Evidence.Checks, *change.Check)
		}
	}
	for _, text := range receipts(before, after, entered) {
		if check := (action.Expect{Text: text}); !slices.Contains(result.Evidence.Checks, check) {
			result.Evidence.Checks = append(result.Evidence.Checks, check)
		}
	}
	if len(e.Changes) > maxChanges {
		result.Changes = append(result.Changes, fmt.Sprintf("and %d more", len(e.Changes)-maxChanges))
	}
	if e.Form != nil {
		result.Evidence.Response = scene.Response(e.Before, e.After, e.Form)
	}
	if !area.Empty() {
		result.Evidence.Area = new(action.BoxOf(area))
	}
	if e.Picture != nil {
		result.Evidence.After = e.Picture
	}
}

// maxReceipt is the length in bytes of the longest message that can serve as a proof.
const maxReceipt = 400

// receipts lists the new texts that could prove a save, each as a whole: messages of success, and entered values that
// now show outside their fields. A page that changes all over has them far down among its changes.
func receipts(before, after *scene.Text, entered Entered) (texts []string) {
	for _, pane := range after.Panes {
		old, known := paneOf(before, pane.Window.ID)
		if !known || !old.Legible {
			continue
		}
		for _, phrase := range phrasesBeyond(pane, slices.Concat(old.Lines...)) {
			if phrase.Input || len(phrase.Text) > maxReceipt || len(texts) == maxChanges {
				continue
			}
			if slices.Contains(entered, normalize(phrase.Text)) || phrase.Notice && vocab.SaysSuccess(entered.wording(phrase.Text)) {
				texts = append(texts, phrase.Text)
			}
		}
	}
	return texts
}
