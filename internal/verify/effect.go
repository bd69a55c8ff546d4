package verify

import (
	"fmt"
	"image"

	"deskbot/internal/action"
	"deskbot/internal/scene"
)

const maxChanges = 8

// Effect is what was observed of a write.
type Effect struct {
	Before, After *scene.Scene
	Changes       []scene.Change
	Form          *scene.Pane // whose fields the write acted on, or nil
	Picture       *image.RGBA // of After, with its secrets blanked, or nil
}

// Report puts the effect into a result.
func (e Effect) Report(result *action.Result) {
	var area image.Rectangle
	after := e.After.Text()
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
