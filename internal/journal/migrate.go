package journal

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
)

// The first release's wording of a change: what changed, its name, what happened, and its new text. These words are
// those of stored files, so they stay as they are when today's are reworded.
var (
	releasedChange = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\S+)(?: ("(?:[^"\\]|\\.)*"))? ([a-z ]+?)(?: (".*"))?$`)
	})
	releasedWindowChanges = map[string]action.ChangeKind{
		"opened": action.WindowOpened, "closed": action.WindowClosed, "is now titled": action.WindowRetitled,
		"was minimised": action.WindowMinimised, "was restored": action.WindowRestored,
		"was moved": action.WindowMoved, "was resized": action.WindowResized,
	}
	releasedElementChanges = map[string]action.ChangeKind{
		"appeared": action.ElementAppeared, "is gone": action.ElementGone, "is now": action.TextChanged,
	}
)

// migrate adds to an event the fields that the first release did not write.
func (e *Event) migrate() {
	switch {
	case e.Result != nil && e.Result.Diff == nil:
		for _, text := range e.Result.Changes {
			if change := parseChange(text); change.Kind != "" {
				e.Result.Diff = append(e.Result.Diff, change)
			}
		}
	case e.Action != nil && e.Action.Intent != nil && e.Action.Call.Name == "click":
		var args struct{ Count int }
		if json.Unmarshal(e.Action.Call.Args, &args) == nil && args.Count > 1 {
			e.Action.Intent.Clicks = args.Count
		}
	case e.Resumes == "":
		if id, ok := strings.CutPrefix(e.Notice, "resuming run "); ok {
			e.Resumes = id
		}
	}
}

// parseChange reads a change of a window or an element. Any other, such as a move of the focus, gets no kind.
func parseChange(text string) action.Change {
	parts := releasedChange().FindStringSubmatch(text)
	if parts == nil {
		return action.Change{}
	}
	subject, what := parts[1], parts[3]
	name, _ := strconv.Unquote(parts[2]) // either may be absent
	now, _ := strconv.Unquote(parts[4])
	if kind, ok := releasedWindowChanges[what]; ok {
		return action.Change{Kind: kind, WindowKind: desktop.Kind(subject), Name: name, Now: now}
	}
	change := action.Change{Kind: releasedElementChanges[what], Role: desktop.Role(subject), Name: name, Now: now}
	if state, ok := strings.CutPrefix(what, "is now "); ok {
		change.Kind, change.Now = action.StateChanged, strings.Replace(state, "not ", "un", 1)
	}
	return change
}
