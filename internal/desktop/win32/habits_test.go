package win32

import (
	"errors"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"testing"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

func TestAWindowsWithoutScalingIsRefused(t *testing.T) {
	if !errors.Is(checkBuild(10586), desktop.ErrUnsupported) || checkBuild(17763) != nil {
		t.Error("version 1511 is too old, and 1809 is not")
	}
}

func TestHooksAreRenewedAfterAStallOrUnseenInput(t *testing.T) {
	const start = 1<<32 - 60 // the ticks wrap meanwhile
	for name, c := range map[string]struct {
		gap, input, called uint32
		want               bool
	}{
		"idle": {50, 0, 0, false}, "seen": {50, 45, 46, false}, "stalled": {400, 0, 0, true}, "unseen": {50, 45, 0, true},
	} {
		p := pulse{checked: start, called: start}
		first := p.missed(start+c.gap, start+c.input)
		p.called = start + c.called
		if got := first || p.missed(start+c.gap+50, start+c.input); got != c.want {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestOfficeIsNotAskedForLinksOrPictures(t *testing.T) {
	names := []string{"DataObject", "Biff12", "Embed Source", "Link Source", "ObjectLink", "PNG"}
	named := func(name string) uint32 { return uint32(0xc001 + slices.Index(names, name)) }
	cells := []uint32{
		named("DataObject"), sdk.CF_ENHMETAFILE, sdk.CF_BITMAP, named("Biff12"), sdk.CF_UNICODETEXT, named("Embed Source"),
		named("Link Source"), named("ObjectLink"), sdk.CF_DIB, named("PNG"),
	}
	if got := formatsToKeep(cells, named); !slices.Equal(got, []uint32{sdk.CF_UNICODETEXT, named("Biff12")}) {
		t.Errorf("of a range, %x is kept", got)
	}
	if got := formatsToKeep([]uint32{named("DataObject"), sdk.CF_DIB}, named); !slices.Equal(got, []uint32{sdk.CF_DIB}) {
		t.Errorf("of a picture, %x is kept", got)
	}
}

func TestTheLastVariableOfANameCounts(t *testing.T) {
	if got := environmentBlock([]string{"Path=a", "b=1", `=C:=C:\`, "PATH=a;b"}); got != "=C:=C:\\\x00b=1\x00PATH=a;b\x00\x00" {
		t.Errorf("%q", got)
	}
}

func TestAnItemsTextIsFoundFor32And64Bits(t *testing.T) {
	got := []int{textOffset(sdk.TCITEMW{}, 4), textOffset(sdk.TCITEMW{}, 8), textOffset(sdk.TVITEMW{}, 4), textOffset(sdk.TVITEMW{}, 8)}
	if !slices.Equal(got, []int{12, 16, 16, 24}) {
		t.Errorf("%v", got)
	}
}

func TestAnExcludedWindowIsBlackWhereItShows(t *testing.T) {
	picture := image.NewRGBA(image.Rect(-10, 0, 90, 10))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	stack := []desktop.Window{{ID: 1, Frame: image.Rect(0, 0, 20, 10)}, {ID: 2, Frame: image.Rect(10, 0, 50, 10)}, {ID: 3, Frame: picture.Rect}}
	blacken(picture, stack, func(w desktop.Window) bool { return w.ID == 2 })
	for x, black := range map[int]bool{15: false, 30: true, 60: false} {
		if got := picture.RGBAAt(x, 5); (got == color.RGBA{A: 255}) != black {
			t.Errorf("%v at %d", got, x)
		}
	}
}

func TestAHungWindowIsListedOnceWhereItsGhostIs(t *testing.T) {
	hung := topLevel{Window: desktop.Window{ID: 1, App: "erp.exe", Frame: image.Rect(0, 0, 400, 300), Client: image.Rect(0, 30, 400, 300)}}
	ghost := topLevel{Window: desktop.Window{ID: 2, Class: ghostClass, Active: true, Frame: image.Rect(100, 0, 500, 300)}}
	got := arrange([]topLevel{hung.behind(ghost), hung})
	if len(got) != 1 || got[0].App != "erp.exe" || !got[0].Hung || !got[0].Active || got[0].Client != image.Rect(100, 30, 500, 300) {
		t.Errorf("%+v", got)
	}
}
