package scene

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
)

func TestASoleLookAlikeStandsIn(t *testing.T) {
	for _, c := range []struct {
		wanted string
		shown  []string
		drawn  bool
		found  string
	}{
		{"C0006", []string{"CO005", "CO006"}, true, "CO006"},
		{"视图", []string{"文件", "视国"}, true, "视国"},
		{"登録", []string{"登錄"}, true, "登錄"},
		{"C0006", []string{"CO006", "C0006"}, true, "C0006"},
		{"C0006", []string{"CO006", "C0O06"}, true, ""},
		{"C0006", []string{"CO006"}, false, ""},
		{"C0006", []string{"C0008"}, true, ""},
		{"1.250", []string{"1,250"}, true, ""},
		{"入库", []string{"出库"}, true, ""},
		{"1", []string{"l"}, true, ""},
	} {
		pane := &Pane{}
		for i, name := range c.shown {
			pane.Top = append(pane.Top, &Element{Role: desktop.RoleText, Name: name, Drawn: c.drawn, Box: image.Rect(0, 30*i, 80, 30*i+20)})
		}
		pane.arrange()
		found := ""
		if e, err := (&Scene{Panes: []*Pane{pane}}).Find(action.Target{Text: c.wanted}, nil); err == nil {
			found = e.Name
		}
		if found != c.found {
			t.Errorf("%q among %q: found %q, want %q", c.wanted, c.shown, found, c.found)
		}
	}
}

func TestColoursTellPlainIconsApart(t *testing.T) {
	icon := func(left int, ground uint8, ink color.Color) *image.RGBA {
		picture := image.NewRGBA(image.Rect(0, 0, 60, 60))
		draw.Draw(picture, picture.Rect, image.NewUniform(color.Gray{Y: ground}), image.Point{}, draw.Src)
		draw.Draw(picture, image.Rect(left, 22, left+16, 38), image.NewUniform(ink), image.Point{}, draw.Src)
		return picture
	}
	red, green, point := color.RGBA{R: 200, A: 255}, color.RGBA{G: 160, A: 255}, image.Pt(30, 30)
	saved := Colours(icon(22, 240, red), point, 1)
	if !HasColours(icon(24, 220, red), point, 1, saved) {
		t.Error("a tint and a shift of two pixels count as a change")
	}
	if HasColours(icon(22, 240, green), point, 1, saved) || HasColours(nil, point, 1, saved) {
		t.Error("another icon, or no picture, passes")
	}
}
