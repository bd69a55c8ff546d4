package gui

import (
	"image"
	"testing"

	"deskbot/internal/scene"
)

func TestAGridThatANewRowWouldOverflowIsNoted(t *testing.T) {
	for rows, want := range map[int]bool{0: false, 5: false, 9: true, 10: true} {
		grid := &scene.Element{Box: image.Rect(0, 0, 300, 200), Count: rows}
		for i := range rows {
			grid.Children = append(grid.Children, &scene.Element{Box: image.Rect(0, 20*i, 300, 20*i+20)})
		}
		if got := mayHideNewRow(grid); got != want {
			t.Errorf("with %d rows in a view of 10: %v", rows, got)
		}
	}
}
