package win32

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"
	"testing"
	"time"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

func TestSessionsThatWouldDropInputAreNoDesktop(t *testing.T) {
	for want, s := range map[string]session{
		"":             {ownDesktop: "Default", inputDesktop: "default"},
		"service":      {service: true, ownDesktop: "Default", inputDesktop: "Default"},
		"was closed":   {disconnected: true, locked: true, ownDesktop: "Default"},
		"is locked":    {locked: true, ownDesktop: "Default", inputDesktop: "Default"},
		"User Account": {ownDesktop: "Default", noPointer: true},
		"sign-in":      {ownDesktop: "Default", inputDesktop: "Winlogon"},
		"screen saver": {ownDesktop: "Default", inputDesktop: "Screen-saver"},
		"minimised":    {ownDesktop: "Default", inputDesktop: "Default", noPointer: true},
	} {
		err := s.check()
		if errors.Is(err, desktop.ErrNoDesktop) != (want != "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%+v: got %v, want %q", s, err, want)
		}
	}
}

func TestElevatedProgramsAreOutOfReach(t *testing.T) {
	const unknown, low, medium, high = 0, 0x1000, 0x2000, 0x3000
	for _, c := range []struct {
		ours, theirs      integrity
		refuses, elevated bool
	}{
		{medium, medium, true, false}, {medium, low, true, false}, {high, high, true, false}, {medium, high, false, true},
		{medium, unknown, true, true}, {medium, unknown, false, false}, {unknown, high, false, false},
	} {
		err := checkReach("erp.exe", c.ours, c.theirs, func() bool { return c.refuses })
		if errors.Is(err, desktop.ErrElevated) != c.elevated {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

// fakeLock yields to one way of asking, or to none.
type fakeLock struct {
	yieldsTo string
	hung     bool
	tried    []string
}

func (l *fakeLock) granted(context.Context) bool { return slices.Contains(l.tried, l.yieldsTo) }
func (l *fakeLock) holderHung() bool             { return l.hung }
func (l *fakeLock) ask()                         { l.tried = append(l.tried, "ask") }
func (l *fakeLock) askAfterInput()               { l.tried = append(l.tried, "input") }
func (l *fakeLock) askAsHolder()                 { l.tried = append(l.tried, "holder") }
func (l *fakeLock) switchTo()                    { l.tried = append(l.tried, "switch") }

func TestForegroundLock(t *testing.T) {
	for _, c := range []struct {
		lock  fakeLock
		tried string
		want  error
	}{
		{fakeLock{yieldsTo: "ask"}, "ask", nil},
		{fakeLock{yieldsTo: "holder"}, "ask input holder", nil},
		{fakeLock{yieldsTo: "switch", hung: true}, "ask input switch", nil},
		{fakeLock{}, "ask input holder switch", desktop.ErrFocusLost},
	} {
		err := takeForeground(t.Context(), &c.lock, desktop.Window{})
		if tried := strings.Join(c.lock.tried, " "); tried != c.tried || !errors.Is(err, c.want) {
			t.Errorf("tried %q with %v, want %q with %v", tried, err, c.tried, c.want)
		}
	}
}

func TestHostsEndAtTheLauncher(t *testing.T) {
	processes := map[uint32]process{
		1: {0, "Explorer.EXE"}, 2: {1, "WindowsTerminal.exe"}, 3: {2, "pwsh.exe"}, 4: {3, "deskbot.exe"},
		5: {1, "deskbot.exe"}, 6: {9, "deskbot.exe"}, 9: {1, "crm.exe"}, 7: {99, "deskbot.exe"},
	}
	startedInOrder := func(pid uint32) int64 { return int64(pid) }
	for pid, want := range map[uint32][]uint32{4: {3, 2}, 5: nil, 6: nil, 7: nil} {
		if got := hostsOf(pid, processes, startedInOrder); !slices.Equal(got, want) {
			t.Errorf("process %d: got %v, want %v", pid, got, want)
		}
	}
}

func TestACopyOfAFormIsNoDialogOfIt(t *testing.T) {
	for name, c := range map[string]struct {
		title         string
		style         uint32
		ownerDisabled bool
		want          desktop.Kind
	}{
		"a copy":        {"入库单", sdk.WS_OVERLAPPEDWINDOW, false, desktop.KindWindow},
		"a modal copy":  {"入库单", sdk.WS_OVERLAPPEDWINDOW, true, desktop.KindDialog},
		"a message box": {"入库单", sdk.WS_CAPTION, false, desktop.KindDialog},
		"another form":  {"查找", sdk.WS_OVERLAPPEDWINDOW, false, desktop.KindDialog},
	} {
		frame := image.Rect(0, 0, 300, 200)
		owner := topLevel{Window: desktop.Window{ID: 1, Title: "入库单", Class: "Window", Frame: frame, Disabled: c.ownerDisabled}}
		second := topLevel{Window: desktop.Window{ID: 2, Title: c.title, Class: "Window", Frame: frame}, style: c.style}
		second.owners = []desktop.WindowID{owner.ID}
		if got := arrange([]topLevel{second, owner})[0]; got.Kind != c.want || (got.Owner == 0) != (c.want == desktop.KindWindow) {
			t.Errorf("%s is a %s of %d, want a %s", name, got.Kind, got.Owner, c.want)
		}
	}
}

func TestArrange(t *testing.T) {
	window := func(id desktop.WindowID, thread uint32, class string, change func(*topLevel)) topLevel {
		w := topLevel{
			Window: desktop.Window{ID: id, PID: int(thread), Class: class, Frame: image.Rect(0, 0, 300, 200)},
			style:  sdk.WS_OVERLAPPEDWINDOW, thread: thread,
		}
		if change != nil {
			change(&w)
		}
		return w
	}
	popup := func(w *topLevel) { w.style, w.exStyle = sdk.WS_POPUP, sdk.WS_EX_TOPMOST }
	const delphiMain = 20
	var got []string
	for _, w := range arrange([]topLevel{
		window(1, 9, "Shell_TrayWnd", popup),
		window(2, 5, "ChatToast", popup),
		window(3, 1, "WindowsForms10.tooltips_class32.app.0", popup),
		window(4, 1, menuClass, popup),
		window(5, 1, "SysShadow", popup),
		window(6, 1, "TdxBarSubMenuControl", popup),
		window(7, 6, "Overlay", func(w *topLevel) { w.exStyle = sdk.WS_EX_LAYERED | sdk.WS_EX_TRANSPARENT }),
		window(8, 1, "TConfirmForm", func(w *topLevel) { w.Active, w.owners = true, []desktop.WindowID{delphiMain} }),
		window(9, 1, "TMainForm", func(w *topLevel) { w.Disabled, w.owners = true, []desktop.WindowID{delphiMain} }),
		window(delphiMain, 1, "TApplication", func(w *topLevel) { w.Frame = image.Rectangle{} }),
		window(10, 2, "ApplicationFrameWindow", func(w *topLevel) { w.unseen = true }),
		window(11, 3, dialogClass, func(w *topLevel) { w.owners = []desktop.WindowID{12} }),
		window(12, 3, dialogClass, nil),
		window(13, 4, "CASCADIA_HOSTING_WINDOW_CLASS", nil),
		window(14, 9, dialogClass, func(w *topLevel) { w.App, w.Title, w.style = "explorer.exe", "运行", sdk.WS_CAPTION }),
		window(15, 7, "TApplication", func(w *topLevel) { w.Frame, w.Minimized = image.Rectangle{}, true }),
	}) {
		got = append(got, fmt.Sprintf("%d %s of %d%s%s", w.ID, w.Kind, w.Owner,
			map[bool]string{true: " modal"}[w.Modal], map[bool]string{true: " terminal"}[w.Terminal]))
	}
	want := []string{
		"1 shell of 0", "2 notification of 0", "3 tooltip of 8", "4 menu of 8", "6 menu of 8", "8 dialog of 9 modal",
		"9 window of 0", "11 dialog of 12", "12 window of 0", "13 window of 0 terminal", "14 dialog of 0 terminal",
		"15 window of 0",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestEveryPixelIsReached(t *testing.T) {
	for _, desk := range []image.Rectangle{image.Rect(0, 0, 1366, 768), image.Rect(-1280, -360, 3840, 2160), image.Rect(-3840, 0, 7680, 2160)} {
		for x := desk.Min.X; x < desk.Max.X; x++ {
			step := absolute(image.Pt(x, 0), desk).X
			for _, steps := range []int{65536, 65535} { // the documentation can be read either way
				if got := desk.Min.X + step*desk.Dx()/steps; got != x {
					t.Fatalf("on %v, %d becomes %d", desk, x, got)
				}
			}
		}
	}
}

func TestKeysFollowTheLayout(t *testing.T) {
	german := func(c uint16) int16 { return map[uint16]int16{'z': 'Z', '@': 0x600 | 'Q', '/': 0x100 | '7'}[c] }
	russian := func(uint16) int16 { return -1 }
	for _, c := range []struct {
		key    desktop.Key
		layout func(uint16) int16
		want   []uint16
	}{
		{"z", german, []uint16{'Z'}}, {"/", german, []uint16{sdk.VK_SHIFT, '7'}},
		{"@", german, []uint16{sdk.VK_CONTROL, sdk.VK_MENU, 'Q'}}, {"s", russian, []uint16{'S'}}, {"é", russian, nil},
		{"f24", russian, []uint16{sdk.VK_F24}}, {desktop.Enter, russian, []uint16{sdk.VK_RETURN}},
	} {
		if got := keysFor(c.key, c.layout); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.key, got, c.want)
		}
	}
	for _, v := range virtualKeys {
		if got := keyNamed(v.code, 0); got != v.key {
			t.Errorf("key %#x is %q, want %q", v.code, got, v.key)
		}
	}
	if got := keyNamed('S', 'Ы'); got != "s" || !slices.Contains(extendedKeys, sdk.VK_HOME) {
		t.Errorf("the S key of a Russian layout is %q, or Home is the number pad's", got)
	}
}

func TestRoutes(t *testing.T) {
	for _, c := range []struct {
		text  string
		field field
		want  route
	}{
		{"Text Editor 张三", field{}, typed},
		{"a\tb\nc", field{control: editControl}, typed},
		{"a\nb", field{class: "Chrome_WidgetWin_1"}, pasteOnly},
		{"a\nb", field{terminal: true}, typed},
		{"plain", field{control: editControl, ansi: true}, typed},
		{"张三", field{control: editControl, ansi: true}, pasted},
		{"plain", field{control: richEditControl, class: "RichEditD2DPT"}, pasted},
	} {
		if got := routeFor(c.text, c.field); got != c.want {
			t.Errorf("%q into %+v: got %d, want %d", c.text, c.field, got, c.want)
		}
	}
}

// pinyin is an input method that, while it is open, takes letters for a word and Enter for choosing it.
type pinyin struct {
	open                 bool
	composing, delivered string
}

func (p *pinyin) isOpen(context.Context) bool { return p.open }

func (p *pinyin) setOpen(ctx context.Context, open bool) {
	if ctx.Err() == nil {
		p.open, p.composing = open, ""
	}
}

func (p *pinyin) enter(text string) {
	switch {
	case p.open && text != "\r":
		p.composing += text
	case p.composing != "":
		p.composing, p.delivered = "", p.delivered+"特性"
	default:
		p.delivered += text
	}
}

func TestTextPassesAnOpenInputMethod(t *testing.T) {
	for _, open := range []bool{true, false} {
		ime := &pinyin{open: open}
		ctx, stop := context.WithCancel(t.Context())
		resume := suspendInputMethod(ctx, ime)
		ime.enter("Text Editor")
		stop()
		resume()
		if ime.enter("\r"); ime.delivered != "Text Editor\r" || ime.open != open {
			t.Errorf("was open %v: %+v", open, ime)
		}
	}
}

func TestPictures(t *testing.T) {
	if got := fromBGRX([]byte{1, 2, 3, 0}, image.Rect(-5, 7, -4, 8)).RGBAAt(-5, 7); got != (color.RGBA{3, 2, 1, 255}) {
		t.Errorf("got %v", got)
	}
	whole := image.Rect(-300, 100, 0, 250)
	picture := fromBGRX(make([]byte, 4*300*150), whole)
	if !isBlack(picture, whole) {
		t.Error("an empty picture is not black")
	}
	draw.Draw(picture, image.Rect(-300, 100, -100, 200), image.White, image.Point{}, draw.Src)
	corner := image.Rect(-10, 240, 0, 250)
	if isBlack(enlarge(picture, 1.5), corner) || enlarge(picture, 1) != picture || enlarge(picture, 2) != picture {
		t.Error("only a window that was drawn at two thirds of its size must be enlarged by half")
	}
}

func TestAppsAreFoundInEitherLanguage(t *testing.T) {
	program := func(path string, names ...string) entry {
		return entry{names, func() desktop.App { return desktop.App{Path: path} }}
	}
	menu := []entry{
		program(`C:\Windows\notepad.exe`, "记事本", "Notepad"), program(`c:\windows\NOTEPAD.EXE`, "记事本"),
		program(`C:\a\uninstall.exe`, "卸载"), program(`C:\b\uninstall.exe`, "卸载"), program(`C:\crm.exe`, "客户管理系统"),
	}
	for name, want := range map[string]string{
		"记事本": `notepad.exe<nil>`, "notepad": `notepad.exe<nil>`, "卸载": "2 programs", "客户": `has ["客户管理系统"]`, "x": "no such program",
	} {
		if app, err := pickApp(name, menu); !strings.Contains(app.Path+fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, %v; want %s", name, app, err, want)
		}
	}
	if accessory("计算器") != "calc.exe" || accessory("crm") != "crm" {
		t.Error("accessories are not known by their Chinese names")
	}
}

// The offsets are those of the text's pointer in commctrl.h, for each size of pointer.
func TestItemsArePackedFor32And64Bits(t *testing.T) {
	for _, c := range []struct {
		item       any
		in32, in64 int
	}{
		{sdk.TCITEMW{PszText: 0xaa}, 12, 16}, {sdk.HDITEMW{PszText: 0xaa}, 8, 8},
		{sdk.LVITEMW{PszText: 0xaa}, 20, 24}, {sdk.TVITEMW{PszText: 0xaa}, 16, 24},
	} {
		if in32, in64 := slices.Index(pack(c.item, 4), 0xaa), slices.Index(pack(c.item, 8), 0xaa); in32 != c.in32 || in64 != c.in64 {
			t.Errorf("%T: at %d and %d, want %d and %d", c.item, in32, in64, c.in32, c.in64)
		}
	}
}

func TestAnActionThatOpensADialogReturns(t *testing.T) {
	dialog, refused := make(chan struct{}), errors.New("refused")
	defer close(dialog)
	if err := awaitRefusal(t.Context(), func(_ context.Context, begin func() bool) error {
		begin()
		<-dialog
		return refused
	}); err != nil {
		t.Errorf("a blocking action gives %v", err)
	}
	if err := awaitRefusal(t.Context(), func(context.Context, func() bool) error { return refused }); !errors.Is(err, refused) {
		t.Errorf("a refused action gives %v", err)
	}

	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	found, performed := make(chan struct{}), make(chan bool)
	err := awaitRefusal(ctx, func(_ context.Context, begin func() bool) error {
		<-found
		performed <- begin()
		return nil
	})
	if close(found); err == nil || <-performed {
		t.Errorf("an action whose control was found too late gives %v, or is performed all the same", err)
	}
}
