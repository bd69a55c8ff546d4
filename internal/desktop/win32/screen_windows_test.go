package win32

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"os"
	"runtime"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// Picture, tree and pointer must agree, on the last monitor, also for a program that Windows stretches.
func TestWindowsScaleOf200SmallTargets(t *testing.T) {
	screens := must(must(Open()).Monitors(t.Context()))
	if got, want := fmt.Sprint(screens), os.Getenv("WANT_MONITORS"); want != "" && got != want {
		t.Fatalf("monitors %s, want %s", got, want)
	}
	screen := screens[len(screens)-1]
	at := fmt.Sprintf("at=%d,40", screen.Bounds.Min.X+40)
	programs := map[string][]string{"aware": {at}}
	if screen.Scale > 1 {
		programs["stretched"] = []string{at, "dpi-unaware", fmt.Sprint("side=", int(8/screen.Scale))}
	}
	for name, options := range programs {
		t.Run(name, func(t *testing.T) {
			f := openForm(t, append(options, "targets=200")...)
			if !f.window.Frame.In(screen.Bounds) || f.window.Scale != screen.Scale {
				t.Fatalf("%+v is not on %v", f.window, screen)
			}
			targets, want := make([]image.Point, 200), make([]string, 200)
			for n := range nodes(f.tree(f.window).Root) {
				var i int
				if _, err := fmt.Sscanf(n.Name, "T%d", &i); err == nil && n.Bounds.Dx() <= 8 {
					targets[i-1], want[i-1] = centre(n.Bounds), n.Name
				}
			}
			if !eventually(func() bool {
				picture := must(f.Capture(f.ctx, f.window.Frame))
				for i, p := range targets {
					if picture.RGBAAt(p.X, p.Y) != (color.RGBA{255, 0, uint8(i), 255}) {
						return false
					}
				}
				return true
			}) {
				t.Fatal("the picture does not show the targets where the tree has them")
			}
			in, posted := must(f.Input(f.window)), must(f.Background(f.window))
			for _, p := range targets {
				f.click(in, p)
				// Until the program has seen the release, the last target holds the mouse and would get the next press.
				check(t, catchUp(f.ctx, sdk.HWND(f.window.ID), 4))
			}
			f.awaitEvents(want...)
			t.Logf("200 of 200 clicks landed, from %v to %v", targets[0], targets[199])
			for i := 0; i < 200; i += 19 {
				f.click(posted, targets[i])
				want = append(want, want[i])
			}
			f.awaitEvents(want...)
		})
	}
}

func TestWindowsScaleOfItemsInAStretchedProgram(t *testing.T) {
	f := openForm(t, "dpi-unaware")
	in := must(f.Input(f.window))
	f.click(in, centre(f.named(f.window, desktop.RoleTab, "Advanced").Bounds))
	f.awaitField("Tab", "Advanced")
	f.click(in, centre(f.named(f.window, desktop.RoleOption, "Cherry").Bounds))
	f.awaitField("Fruit", "Cherry")
}

func TestWindowsCaptureIsBlackOffTheMonitors(t *testing.T) {
	f := openForm(t)
	area := image.Rect(-20, -20, 200, 200)
	picture := must(f.Capture(f.ctx, area))
	if picture.Rect != area || picture.RGBAAt(-5, -5) != (color.RGBA{A: 255}) || !picture.Opaque() {
		t.Errorf("bounds %v, corner %v", picture.Rect, picture.At(-5, -5))
	}
}

func TestWindowsCapturesLeakNothing(t *testing.T) {
	d := must(Open())
	usage := func() (objects uint32, memory uintptr) {
		runtime.GC()
		var counters struct {
			size, faults uint32
			_, used      uintptr
			_            [6]uintptr
		}
		_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("K32GetProcessMemoryInfo").Call(
			uintptr(windows.CurrentProcess()), uintptr(unsafe.Pointer(&counters)), unsafe.Sizeof(counters))
		// Wine does not count GDI objects, but it gives out the first free slot, so a leak raises a new one's number.
		brush := sdk.CreateSolidBrush(0)
		defer sdk.DeleteObject(brush)
		return uint32(uint16(brush)), counters.used
	}
	capture := func(times int) {
		for range times {
			must(d.Capture(t.Context(), image.Rect(0, 0, 48, 48)))
		}
	}
	capture(500)
	objects, memory := usage()
	capture(10_000)
	objectsAfter, memoryAfter := usage()
	// A leaked bitmap each time would be 90 MB.
	if memory == 0 || objectsAfter > objects+20 || memoryAfter > memory+24<<20 {
		t.Errorf("objects %d → %d, memory %d → %d", objects, objectsAfter, memory, memoryAfter)
	}
}

func TestWindowsAreListedRaisedAndArranged(t *testing.T) {
	back := openForm(t, "title=后面")
	front := openForm(t, "at=100,100")
	w, spot := back.window, centre(back.box("Notes"))
	if w.Title != "后面" || w.App != "form.exe" || w.Own || w.Terminal || !w.Client.In(w.Frame) {
		t.Errorf("%+v", w)
	}
	if id := must(back.WindowAt(back.ctx, spot)); id != front.window.ID {
		t.Errorf("window %d is on top, want %d", id, front.window.ID)
	}
	is := func(holds func(desktop.Window) bool) {
		t.Helper()
		back.awaitWindow(func(now desktop.Window) bool { return now.ID == w.ID && holds(now) })
	}
	check(t, back.Raise(back.ctx, w))
	is(func(now desktop.Window) bool { return now.Active && must(back.WindowAt(back.ctx, spot)) == w.ID })
	place := image.Rect(200, 60, 1000, 660)
	check(t, back.Place(back.ctx, w, place))
	is(func(now desktop.Window) bool { return now.Frame == place })
	check(t, back.Minimize(back.ctx, w))
	is(func(now desktop.Window) bool { return now.Minimized })
	check(t, back.Raise(back.ctx, w))
	is(func(now desktop.Window) bool { return !now.Minimized })
	check(t, back.Maximize(back.ctx, w))
	is(func(now desktop.Window) bool { return now.Frame.Dx() > 1200 })
	check(t, back.RequestClose(back.ctx, w))
	if !eventually(func() bool { return errors.Is(back.Raise(back.ctx, w), desktop.ErrGone) }) {
		t.Error("the window did not close")
	}
}

func TestWindowsAlertTakesNoFocus(t *testing.T) {
	f := openForm(t)
	check(t, f.Ready(f.ctx), f.Notify(f.ctx, "库存不足：轴承", time.Minute))
	alert := f.awaitWindow(func(w desktop.Window) bool { return w.Kind == desktop.KindAlert })
	if alert.Title != "库存不足：轴承" || alert.PID == os.Getpid() || sdk.GetForegroundWindow() != sdk.HWND(f.window.ID) {
		t.Errorf("%+v; %q has the keyboard", alert, sdk.GetForegroundWindow().Title())
	}
	f.click(must(f.Input(alert)), centre(alert.Frame))
	if !eventually(func() bool { return !sdk.IsWindow(sdk.HWND(alert.ID)) }) {
		t.Error("a click did not close the alert")
	}
}
