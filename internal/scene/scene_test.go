package scene

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"slices"
	"strings"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/textmetric"
)

// stage is a desktop of one window, whose tree a test writes.
type stage struct {
	desktop.Desktop
	nodes    []*desktop.Node
	inked    []image.Rectangle
	frame    image.Rectangle // of the window, if it is not stageWindow's
	observer *Observer
}

var stageWindow = desktop.Window{
	ID: 1, PID: 7, Kind: desktop.KindWindow, Title: "Orders", App: "crm.exe", Scale: 1,
	Frame: image.Rect(0, 0, 800, 600), Client: image.Rect(0, 0, 800, 600),
}

func newStage(t *testing.T, nodes ...*desktop.Node) *stage {
	s := &stage{nodes: nodes}
	s.observer = &Observer{
		Desk: s, TreeLimit: time.Minute, Shared: t.TempDir(), Hides: func(app, _, _ string) bool { return app == "vault.exe" },
		Redact: strings.NewReplacer("hunter2", "*").Replace,
	}
	return s
}

func (s *stage) Tree(context.Context, desktop.Window, int) (desktop.Tree, error) {
	return desktop.Tree{Root: &desktop.Node{Children: s.nodes}}, nil
}

func (s *stage) Capture(_ context.Context, area image.Rectangle) (*image.RGBA, error) {
	picture := image.NewRGBA(area)
	draw.Draw(picture, area, image.White, image.Point{}, draw.Src)
	for _, box := range s.inked {
		draw.Draw(picture, box, image.Black, image.Point{}, draw.Src)
	}
	return picture, nil
}

func (*stage) CaptureWindow(context.Context, desktop.Window) (*image.RGBA, error) {
	return nil, desktop.ErrUnsupported
}

func (s *stage) observe(t *testing.T) *Scene {
	t.Helper()
	w := stageWindow
	if !s.frame.Empty() {
		w.Frame, w.Client = s.frame, s.frame
	}
	seen, err := s.observer.Observe(t.Context(), Windows{w}, Windows{w}, TreeOnly)
	if err == nil {
		err = s.observer.Name(t.Context(), seen)
	}
	if err != nil {
		t.Fatal(err)
	}
	return seen
}

// at makes a node of 90 by 20 pixels in a grid of columns and lines.
func at(column, line int, role desktop.Role, name string) *desktop.Node {
	return &desktop.Node{Role: role, Name: name, Bounds: image.Rect(0, 0, 90, 20).Add(image.Pt(10+column*100, 10+line*30))}
}

func with(n *desktop.Node, value string, state desktop.State) *desktop.Node {
	n.Value, n.State = value, state
	return n
}

func people(names ...string) (nodes []*desktop.Node) {
	for line, name := range names {
		nodes = append(nodes, at(0, line, desktop.RoleText, name), at(1, line, desktop.RoleButton, "Delete"))
	}
	return nodes
}

func TestNamesMatchWholeAndForgiveOnlyTheirDress(t *testing.T) {
	for _, pair := range [][2]string{
		{"保存", "保存(&S)"}, {"保存", "保 存(S)"}, {"另存为", "另存为(A)..."}, {"save as", "Save _As…"}, {"Name", "ＮＡＭＥ："},
		{"Exit", "E&xit\tAlt+F4"}, {"...", "…"}, {"另存为", "另存为(A)."},
	} {
		if !SameName(pair[0], pair[1]) {
			t.Errorf("%q does not name %q", pair[0], pair[1])
		}
	}
	for _, pair := range [][2]string{
		{"保存", "不保存"}, {"Save", "Save As"}, {"方案(A)", "方案(B)"}, {"Plan", "Plan (B)"}, {"file1", "file_1"}, {"1", "1."}, {":", "..."},
	} {
		if SameName(pair[0], pair[1]) {
			t.Errorf("%q names %q", pair[0], pair[1])
		}
	}
}

func TestTextIsNotFoundInsideAWordOrNumber(t *testing.T) {
	for _, c := range []struct {
		line, text string
		want       int
	}{
		{"Saved 12", "Saved 1", 0}, {"Unsaved", "saved", 0}, {"Saved, saved.", "SAVED", 2}, {"已保存 张三。", "已保存张三", 1},
		{"Total: １２５", "125", 1}, {"x", "", 0},
	} {
		if got := Occurrences(c.line, c.text); got != c.want {
			t.Errorf("%q is in %q %d times, want %d", c.text, c.line, got, c.want)
		}
	}
}

func TestFieldsTakeTheirLabelsAndScreenTextForgesNoLine(t *testing.T) {
	seen := newStage(t,
		with(at(1, 0, desktop.RoleTextBox, ""), "张三", desktop.Focused), at(0, 0, desktop.RoleText, "客户名称："),
		at(0, 2, desktop.RoleText, "Password"), with(at(0, 3, desktop.RoleTextBox, ""), "hunter2", desktop.Secret),
		with(at(0, 5, desktop.RoleButton, "x\"\n  - button \"Pay\" [ref=e9]"), "", desktop.Disabled),
	).observe(t)
	want := `- window "Orders" [app=crm.exe] [ref=w1]:
  - textbox "客户名称" [focused] [ref=e2]: "张三"
  - textbox "Password" [secret] [ref=e4]
  - button "x\"\n  - button \"Pay\" [ref=e9]" [disabled] [ref=e5]`
	if got, _ := seen.Render(Layout{}); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestASentenceThatWrapsKeepsItsOrder(t *testing.T) {
	piece := func(text string, x1, y1, x2, y2 int) *desktop.Node {
		return &desktop.Node{Role: desktop.RoleText, Name: text, Bounds: image.Rect(x1, y1, x2, y2)}
	}
	seen := newStage(t, piece("Enter the", 0, 0, 60, 12), piece("name", 60, 0, 100, 12), piece("Ada and the", 0, 0, 150, 24),
		piece("password", 40, 12, 90, 24), piece("AU.", 0, 12, 150, 36)).observe(t)
	if got := strings.Join(seen.Panes[0].Lines(), " "); got != "Orders Enter the name Ada and the password AU." {
		t.Error(got)
	}
}

func TestADrawnListUnderARealHeaderKeepsItsLines(t *testing.T) {
	header := &Element{Role: desktop.RoleHeader, Name: "名称", Box: image.Rect(10, 10, 90, 26)}
	line := func(text string, y int) *Element {
		return &Element{Role: desktop.RoleText, Name: text, Box: image.Rect(14, y, 60, y+10)}
	}
	frame := &Element{Role: desktop.RoleTextBox, Box: image.Rect(8, 8, 300, 200), Children: []*Element{line("名称", 12), line("old.txt", 30)}}
	var got []string
	for _, e := range merge([]*Element{header}, []*Element{header}, []*Element{frame}) {
		got = append(got, e.String())
	}
	if want := `columnheader "名称", text "old.txt"`; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestAGroupBoxBesideItsControlsShowsItsCaption(t *testing.T) {
	box := &desktop.Node{Role: desktop.RoleGroup, Name: "收货地址", Bounds: image.Rect(10, 10, 300, 120)}
	if got := flatten([]*desktop.Node{box}, box.Bounds); len(got) != 1 || got[0].String() != `text "收货地址"` || got[0].Box.Max.Y > 30 {
		t.Errorf("got %v", got)
	}
}

func TestAWordlessOutlineInAKnownListIsLeftOut(t *testing.T) {
	item := func(y int) *Element {
		return &Element{Role: desktop.RoleOption, Name: "a", Box: image.Rect(0, y, 200, y+20)}
	}
	list := &Element{Role: desktop.RoleList, Box: image.Rect(0, 0, 200, 200), Children: []*Element{item(0), item(20)}}
	scrollBar := &Element{Role: desktop.RoleTextBox, Box: image.Rect(20, 184, 150, 198)}
	field := &Element{Role: desktop.RoleTextBox, Box: image.Rect(20, 210, 150, 230)}
	if got := merge([]*Element{list}, list.Children, []*Element{scrollBar, field}); !slices.Equal(got, []*Element{list, field}) {
		t.Errorf("got %v", got)
	}
}

func TestFindNeverGuesses(t *testing.T) {
	seen := newStage(t, append(people("Alice", "Bob"), at(0, 2, desktop.RoleText, "Carol"),
		at(0, 4, desktop.RoleButton, "不保存"), at(0, 6, desktop.RoleText, "Send"), at(3, 7, desktop.RoleButton, "Send"))...).observe(t)
	for target, want := range map[string]string{
		`{"text":"delete","near":"Bob"}`:    `button "Delete" of Bob`,
		`{"text":"Delete","nth":1}`:         `button "Delete" of Alice`,
		`{"text":"保存","partial":true}`:      `button "不保存" of `,
		`{"text":"Send"}`:                   `button "Send" of `,
		`{"text":"Delete"}`:                 "AMBIGUOUS_TARGET 2",
		`{"text":"Delete","nth":3}`:         "TARGET_NOT_FOUND 2",
		`{"text":"Delete","near":"Carol"}`:  "TARGET_NOT_FOUND 2", // Bob's is the closest, and is not hers
		`{"text":"Delete","near":"Dave"}`:   "TARGET_NOT_FOUND 2",
		`{"text":"保存"}`:                     "TARGET_NOT_FOUND 1",
		`{"text":"Alice","type":"textbox"}`: "TARGET_NOT_FOUND 1",
	} {
		var parsed action.Target
		if err := action.DecodeStrict([]byte(target), &parsed); err != nil {
			t.Fatal(err)
		}
		var got string
		if found, err := seen.Find(parsed, nil); err == nil {
			got = fmt.Sprintf("%s of %s", found, found.Row)
		} else if miss, ok := errors.AsType[*Miss](err); ok {
			got = fmt.Sprint(miss.Code, " ", len(miss.Elements))
		}
		if got != want {
			t.Errorf("%s found %s, want %s", target, got, want)
		}
	}
}

func TestARefFollowsItsRowAndIsNeverGivenToAnother(t *testing.T) {
	s := newStage(t, people("Alice", "Bob", "Carol")...)
	refs := func() map[string]string {
		byRow := map[string]string{}
		for _, e := range filter(s.observe(t).Elements(), func(e *Element) bool { return e.Role == desktop.RoleButton }) {
			byRow[e.Row] = e.Ref
		}
		return byRow
	}
	first := refs()
	s.nodes = people("Carol", "Dave", "Bob")
	second := refs()
	if second["Bob"] != first["Bob"] || second["Carol"] != first["Carol"] || second["Dave"] == first["Alice"] || second["Dave"] == first["Bob"] {
		t.Errorf("refs were %v, and after sorting %v", first, second)
	}
	s.nodes = people("Erin")
	if only := refs()["Erin"]; slices.Contains([]string{first["Alice"], first["Bob"], first["Carol"], second["Dave"]}, only) {
		t.Errorf("the one button left took the ref %s of another row", only)
	}
}

func TestALongSceneKeepsItsButtonsAndComesInPages(t *testing.T) {
	grid := &desktop.Node{Role: desktop.RoleTable, Bounds: image.Rect(0, 0, 800, 560)}
	for i := range 7 * 18 {
		grid.Children = append(grid.Children, at(i%7, i/7, desktop.RoleCell, fmt.Sprintf("r%dc%d", i/7, i%7)))
	}
	seen := newStage(t, grid, at(0, 19, desktop.RoleButton, "Export")).observe(t)
	first, whole := seen.Render(Layout{Budget: 500})
	if whole || textmetric.Tokens(first) > 500 || !strings.Contains(first, `button "Export"`) || !strings.Contains(first, `"r0c0" [ref=e3] | "r0c1"`) ||
		!strings.Contains(first, `observe with "page"`) {
		t.Errorf("page 1 has %d tokens:\n%s", textmetric.Tokens(first), first)
	}
	var all strings.Builder
	for page := range 10 {
		text, _ := seen.Render(Layout{Budget: 500, Page: page + 1})
		all.WriteString(text)
	}
	if rows := strings.Count(all.String(), "- row "); rows != 18 {
		t.Errorf("the pages hold %d rows, want 18", rows)
	}
}

func TestWhatCountsAsAChange(t *testing.T) {
	form := func(status string, entry, button desktop.State) []*desktop.Node {
		return []*desktop.Node{
			with(at(0, 0, desktop.RoleTextBox, "Name"), "", entry), with(at(0, 1, desktop.RoleButton, "Go"), "", button),
			at(0, 2, desktop.RoleText, status),
		}
	}
	before := form("12:00:01, 5 left", desktop.Focused, 0)
	for name, c := range map[string]struct {
		after []*desktop.Node
		inked image.Rectangle
		want  []Weight
	}{
		"the button takes the focus": {after: form("12:00:01, 5 left", 0, desktop.Focused)},
		"the button looks pressed":   {after: before, inked: before[1].Bounds},
		"a caret blinks":             {after: before, inked: image.Rect(300, 300, 302, 318)},
		"a clock ticks":              {after: form("12:00:02, 5 left", desktop.Focused, 0), inked: image.Rect(20, 72, 40, 88)},
		"a counter moves":            {after: form("12:00:01, 4 left", desktop.Focused, 0), want: []Weight{Soft}},
		"something is drawn":         {after: before, inked: image.Rect(300, 300, 340, 340), want: []Weight{Soft}},
		"the status changes":         {after: form("Saved", desktop.Focused, 0), want: []Weight{Firm}},
	} {
		s := newStage(t, before...)
		old := s.observe(t)
		s.nodes, s.inked = c.after, []image.Rectangle{c.inked}
		changes := Compare(old, s.observe(t), Cause{Pressed: old.Elements()[1], Pointer: true})
		if !slices.EqualFunc(changes, c.want, func(c Change, w Weight) bool { return c.Weight == w }) {
			t.Errorf("%s: got %+v, want the weights %v", name, changes, c.want)
		}
	}
}

func TestAWindowThatRisesDuringALookIsNoChangeOfTheOneBelow(t *testing.T) {
	s := newStage(t, at(0, 0, desktop.RoleButton, "Go"))
	before, other := s.observe(t), stageWindow
	other.ID, other.PID = 2, 8
	before.Windows = Windows{stageWindow, other}

	s.inked = []image.Rectangle{image.Rect(300, 300, 340, 340)} // the other's, which is on top by the time of the picture
	risen := func(context.Context) (Windows, error) { return Windows{other, stageWindow}, nil }
	after, err := s.observer.ObserveSteady(t.Context(), before.Windows, risen, func(Windows) Windows { return Windows{stageWindow} }, TreeOnly)
	if err != nil {
		t.Fatal(err)
	}
	if changes := Compare(before, after, Cause{Pointer: true}); len(changes) > 0 {
		t.Errorf("got %+v", changes)
	}
}

func TestPicturesShowNoPasswordSecretOrHiddenProgram(t *testing.T) {
	s := newStage(t, with(at(0, 0, desktop.RoleTextBox, "Password"), "", desktop.Secret),
		with(at(0, 1, desktop.RoleTextBox, "Note"), "is hunter2", 0), with(at(0, 2, desktop.RoleTextBox, "Name"), "Ada", 0))
	seen := s.observe(t)
	seen.Windows = append(seen.Windows, desktop.Window{ID: 2, Kind: desktop.KindWindow, App: "vault.exe", Frame: image.Rect(700, 0, 900, 100)})
	picture, err := s.observer.Screenshot(t.Context(), seen, image.Rect(0, 0, 1000, 600))
	if err != nil {
		t.Fatal(err)
	}
	for point, blanked := range map[image.Point]bool{{50, 20}: true, {50, 50}: true, {50, 80}: false, {850, 50}: true, {750, 50}: false} {
		if got := picture.RGBAAt(point.X, point.Y).R != 255; got != blanked {
			t.Errorf("%v blanked: %v, want %v", point, got, blanked)
		}
	}
}

func TestFamiliesOfWindows(t *testing.T) {
	// Delphi hangs every form under a hidden window, and disables the others while one is modal.
	main := desktop.Window{ID: 1, Owner: 99, PID: 7, Kind: desktop.KindWindow, Title: "Stock", App: "erp.exe", Disabled: true}
	form := desktop.Window{ID: 2, Owner: 99, PID: 7, Kind: desktop.KindWindow, Title: "Stock item", App: "erp.exe"}
	menu := desktop.Window{ID: 3, Owner: 2, PID: 7, Kind: desktop.KindMenu, App: "erp.exe"}
	alert := desktop.Window{ID: 4, PID: 7, Kind: desktop.KindAlert, App: "erp.exe"}
	other := desktop.Window{ID: 5, PID: 8, Kind: desktop.KindWindow, Title: "Stock - Notes", App: "notes.exe"}
	all := Windows{alert, menu, form, other, main}
	if got := all.Family(main); !slices.Equal(got, Windows{menu, form, main}) || all.Main(menu) != main {
		t.Errorf("family %+v", got)
	}
	if blocker, _ := all.Blocker(main); blocker != form {
		t.Errorf("blocked by %+v", blocker)
	}
	for name, want := range map[string]Windows{"stock": {main}, "ERP": {main}, "item": {form}, "sto": {other, main}} {
		if got := all.Named(name); !slices.Equal(got, want) {
			t.Errorf("Named(%q) = %+v", name, got)
		}
	}
}

func TestADisabledTwinCountsOnlyInTheSameWindowOrInFront(t *testing.T) {
	front, back := &Pane{}, &Pane{}
	button := func(pane *Pane, state desktop.State) *Element { return &Element{Pane: pane, State: state} }
	enabled := button(front, 0)
	for name, c := range map[string]struct {
		matches []*Element
		want    *Element
	}{
		"behind":   {[]*Element{enabled, button(back, desktop.Disabled)}, enabled},
		"beside":   {[]*Element{enabled, button(front, desktop.Disabled)}, nil},
		"in front": {[]*Element{button(front, desktop.Disabled), button(back, 0)}, nil},
		"enabled":  {[]*Element{enabled, button(back, 0)}, nil},
	} {
		if got := soleEnabled(c.matches); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestAPageThatIsLeftDuringALookIsReadAgain(t *testing.T) {
	s, next := newStage(t, at(0, 0, desktop.RoleText, "›")), stageWindow
	next.Title = "Sites"
	list := func(context.Context) (Windows, error) {
		s.nodes = []*desktop.Node{at(0, 0, desktop.RoleText, "Added")}
		return Windows{next}, nil
	}
	seen, err := s.observer.ObserveSteady(t.Context(), Windows{stageWindow}, list, func(all Windows) Windows { return all }, TreeOnly)
	if err != nil || seen.Elements()[0].Name != "Added" {
		t.Errorf("got %v: %v", seen.Elements(), err)
	}
}

func TestADialogComesFirstAndWhatItBlocksIsCutShort(t *testing.T) {
	s, dialog := newStage(t), stageWindow
	for i := range 120 {
		s.nodes = append(s.nodes, at(i%7, i/7, desktop.RoleButton, fmt.Sprint("Button ", i)))
	}
	dialog.ID, dialog.Owner, dialog.Kind, dialog.Modal = 2, 1, desktop.KindDialog, true
	all := Windows{dialog, stageWindow}
	seen, err := s.observer.Observe(t.Context(), all, all, TreeOnly)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := seen.Render(Layout{})
	first, blocked, _ := strings.Cut(text, "[blocked by a dialog]")
	if strings.Count(first, "- button") != 120 || strings.Count(blocked, "- button") > 70 || !strings.Contains(blocked, "page 1 of 2") {
		t.Error(text)
	}
}

func TestAMessageBoxsIconIsNoPartOfItsWords(t *testing.T) {
	text := func(x, y int, name string) *Element {
		return &Element{Role: desktop.RoleText, Name: name, Box: image.Rect(x, y, x+10, y+12)}
	}
	pane := &Pane{Window: desktop.Window{Kind: desktop.KindDialog, Client: image.Rect(0, 0, 200, 100), Scale: 1}}
	for want, drawn := range map[int][]*Element{
		1: {text(14, 40, "1"), text(26, 40, "E"), text(51, 39, "库存偏高")},
		4: {text(14, 20, "1"), text(51, 20, "Bolt"), text(14, 40, "2"), text(51, 40, "Nut")},
	} {
		if got := pane.withoutIcon(drawn); len(got) != want {
			t.Errorf("got %v", got)
		}
	}
}
