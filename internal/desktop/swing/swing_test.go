package swing

import (
	"image"
	"slices"
	"testing"

	"deskbot/internal/desktop"
)

func layout(bounds image.Rectangle, children ...*desktop.Node) *desktop.Node {
	return &desktop.Node{Role: desktop.RoleGeneric, Bounds: bounds, Children: children}
}

func TestATableTakesTheHeadingsAboveIt(t *testing.T) {
	body, head := image.Rect(10, 30, 210, 130), image.Rect(10, 10, 210, 30)
	cell := &desktop.Node{Role: desktop.RoleText, Name: "K1"}
	heading := &desktop.Node{Role: desktop.RoleText, Name: "Order", Bounds: image.Rect(10, 10, 110, 11)}
	table := &desktop.Node{Role: desktop.RoleTable, Bounds: body, Children: []*desktop.Node{cell}}
	pane := layout(body.Union(head), layout(body, table), layout(head, layout(head, heading)))
	Normalize(table)
	Normalize(pane)
	if len(pane.Children) != 1 || !slices.Equal(table.Children, []*desktop.Node{heading, cell}) || cell.Role != desktop.RoleCell ||
		heading.Role != desktop.RoleHeader || heading.Bounds != image.Rect(10, 10, 110, 30) {
		t.Errorf("got %+v, %+v and %+v", table, heading, cell)
	}
}

func TestACaptionReadsAsItShows(t *testing.T) {
	for caption, want := range map[string]string{"a <b> c": "a <b> c", "<html><b>R&amp;D</b><br>costs</html>": "R&D costs"} {
		if got := PlainText(caption); got != want {
			t.Errorf("%q reads as %q", caption, got)
		}
	}
}

func TestTheUsersOwnOptionsAreKept(t *testing.T) {
	got := WithOptions([]string{"JAVA_TOOL_OPTIONS=-Xmx1g", "A=1"}, "-Dx=y")
	if want := []string{"A=1", "JAVA_TOOL_OPTIONS=-Dx=y -Xmx1g"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
