package compile

import (
	"image"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/ocr"
)

func TestAPlainPointKeepsItsColours(t *testing.T) {
	frame := image.Rect(0, 0, 200, 100)
	for role, kept := range map[desktop.Role]bool{desktop.RoleButton: true, desktop.RoleTextBox: false, desktop.RoleCell: false} {
		w := &writer{Compiler: &Compiler{Reader: ocr.New(ocr.Options{ModelDir: t.TempDir()})}}
		target, err := w.targetFor(t.Context(), place{
			asked: action.Target{X: new(50), Y: new(50)}, point: image.Pt(50, 50), picture: image.NewRGBA(frame),
			control: &action.Control{Role: role}, window: &action.Window{Frame: action.BoxOf(frame), Scale: 1},
		})
		if err != nil || target.Anchor == nil || (target.Colours != "") != kept {
			t.Errorf("a nameless %s is saved as %s, %v", role, target, err)
		}
	}
}
