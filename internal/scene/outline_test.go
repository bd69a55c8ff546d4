package scene

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"deskbot/internal/desktop"
)

// replay applies a digest's text about one window to the lines that a reader knew.
func replay(known []string, text string) []string {
	refOf := func(line string) string { return line[strings.Index(line, "[ref=")+5 : strings.Index(line, "]")] }
	find := func(ref string) int { return slices.IndexFunc(known, func(l string) bool { return refOf(l) == ref }) }
	lines := strings.Split(text, "\n")
	if !strings.Contains(lines[0], "as last listed") {
		return lines[1:]
	}
	next := 0
	for _, line := range lines[1:] {
		switch words := strings.Fields(line); {
		case words[0] == "gone:":
			known = slices.DeleteFunc(known, func(l string) bool { return slices.Contains(words, refOf(l)) })
		case words[0] == "at":
			next = 0
		case words[0] == "after":
			next = find(strings.TrimSuffix(words[1], ":")) + 1
		case find(refOf(line)) >= 0:
			next = find(refOf(line)) + 1
			known[next-1] = line
		default:
			known = slices.Insert(known, next, line)
			next++
		}
	}
	return known
}

func TestTheChangesAddUpToTheWindow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var digest Digest
		var known []string
		var lines []Line
		refs := 0
		fresh := func() Line {
			refs++
			return Line{fmt.Sprint("e", refs), fmt.Sprintf(`  - textbox "Customer" [ref=e%d]`, refs)}
		}
		for range 12 {
			lines = append(lines, fresh())
		}
		for range 10 {
			lines = slices.Clone(lines)
			for range rapid.IntRange(0, 3).Draw(t, "edits") {
				i := rapid.IntRange(0, len(lines)-1).Draw(t, "place")
				switch rapid.IntRange(0, 3).Draw(t, "edit") {
				case 0:
					lines = slices.Insert(lines, i, fresh())
				case 1:
					lines = append(slices.Delete(lines, i, i+1), fresh())
				case 2:
					lines[i].Text += "x"
				case 3:
					lines[0], lines[i] = lines[i], lines[0]
				}
			}
			text := digest.Next(Outline{Windows: []OutlineWindow{{Line: Line{"w1", "- window"}, Elements: lines}}})
			known = replay(known, text)
			if !slices.Equal(known, lineTexts(lines)) {
				t.Fatalf("after\n%s\nthe reader has %q, not %q", text, known, lineTexts(lines))
			}
		}
	})
}

func TestADialogComesFirstAndItsOwnerIsNotListedAgain(t *testing.T) {
	seen := newStage(t, people("Ada", "Bob", "Cy")...).observe(t)
	var digest Digest
	digest.Next(seen.Outline(0))

	dialog := desktop.Window{ID: 2, PID: 7, Kind: desktop.KindDialog, Title: "Sure?", Owner: 1, Modal: true}
	asking := *seen
	asking.Windows = Windows{dialog, stageWindow}
	asking.Panes = []*Pane{{Window: dialog}, seen.Panes[0]}
	if text := digest.Next(asking.Outline(0)); !strings.HasPrefix(text, `- dialog "Sure?"`) || !strings.HasSuffix(text, "[blocked by a dialog] [ref=w1]") {
		t.Errorf("with the dialog:\n%s", text)
	}
	if text := digest.Next(seen.Outline(0)); !strings.HasSuffix(text, "[ref=w1] is as last listed") {
		t.Errorf("after it:\n%s", text)
	}
}

func TestWhatWasObservedMeanwhileCountsAsRead(t *testing.T) {
	status := at(0, 9, desktop.RoleTextBox, "Status")
	stage := newStage(t, append(people("Ada", "Bob", "Cy"), with(status, "idle", 0))...)
	var digest Digest
	observe := func() {
		text, _ := stage.observe(t).Render(Layout{})
		digest.Saw(text)
	}
	observe()
	if text := digest.Next(stage.observe(t).Outline(0)); strings.Contains(text, "Ada") {
		t.Errorf("it is listed twice:\n%s", text)
	}
	status.Value = "busy"
	observe()
	status.Value = "idle"
	if text := digest.Next(stage.observe(t).Outline(0)); !strings.Contains(text, `"idle"`) || strings.Contains(text, "Ada") {
		t.Errorf("after a change back:\n%s", text)
	}
}

func TestAPictureIsNeededOnlyWhereWordsFail(t *testing.T) {
	save, icon := at(0, 0, desktop.RoleButton, "Save"), func(i int) *desktop.Node { return at(i, 1, desktop.RoleButton, "") }
	drawing := &desktop.Node{Role: desktop.RoleImage, Name: "Map", Bounds: image.Rect(0, 100, 800, 600)}
	for name, c := range map[string]struct {
		nodes []*desktop.Node
		want  bool
	}{
		"a form":    {[]*desktop.Node{save, icon(0)}, false},
		"nothing":   {nil, true},
		"icons":     {[]*desktop.Node{save, icon(0), icon(1)}, true},
		"a drawing": {[]*desktop.Node{save, drawing}, true},
	} {
		if got := newStage(t, c.nodes...).observe(t).Outline(0).NeedsPicture; got != c.want {
			t.Errorf("%s: %t", name, got)
		}
	}
}
