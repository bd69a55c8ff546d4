package system

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"deskbot/internal/action"
)

func TestEditsAtTheSameTimeAreAllKept(t *testing.T) {
	const callers, edits = 8, 6
	w := newWorkspace(t)
	w.do("", "write_file", `{"path":"list.txt","content":"END"}`)
	var group sync.WaitGroup
	for caller := range callers {
		group.Go(func() {
			for edit := range edits {
				step, err := w.prepare("edit_file", fmt.Sprintf(`{"path":"list.txt","old_text":"END","new_text":"%d.%d\nEND"}`, caller, edit))
				if err == nil {
					err = step.Perform(t.Context(), &action.Result{})
				}
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	if data, _ := os.ReadFile("list.txt"); strings.Count(string(data), "\n") != callers*edits {
		t.Errorf("the file holds %q", data)
	}
}
