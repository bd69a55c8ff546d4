package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/gui"
	"deskbot/internal/testbed"
)

// gallery is one toolkit's program of stock controls. testbed/fixtures/gallery.md describes them.
type gallery struct {
	name     string
	platform testbed.Platform
	start    func(d *testbed.Desk) *testbed.Program
	lacks    []string // the kinds of control that the toolkit does not have
}

func fixture(name string, options ...string) func(*testbed.Desk) *testbed.Program {
	return func(d *testbed.Desk) *testbed.Program { return d.Start(name, options...) }
}

var galleries = []gallery{
	{"GTK 3", testbed.GTK, fixture("gallery_gtk"), []string{"date", "masked"}},
	{"GTK 4", testbed.GTK, fixture("gallery_gtk", "version=4"), []string{"date", "masked"}},
	{"Qt 5", testbed.GTK, fixture("gallery_qt"), nil},
	{"Qt 6", testbed.GTK, fixture("gallery_qt", "version=6"), nil},
	{"Tk", testbed.GTK, fixture("gallery_tk"), []string{"date", "masked", "tick in a cell", "editor in a cell"}},
	{"Swing", testbed.GTK, fixture("swing"), nil},
	{"Chromium", testbed.GTK, func(d *testbed.Desk) *testbed.Program {
		return d.WebGallery(func(url string) *testbed.Program { return d.Chromium(url, "--window-size=900,700") })
	}, []string{"masked"}},
	{"Firefox", testbed.GTK, func(d *testbed.Desk) *testbed.Program { return d.WebGallery(d.Firefox) }, []string{"masked"}},
	{"Lazarus", testbed.Windows{}, fixture("gallery"), nil},
	{"Common controls", testbed.Windows{}, fixture("gallery", "common"), []string{"masked", "editor in a cell"}},
	{"Swing on Windows", testbed.Windows{}, fixture("swing"), nil},
}

// childForms are the programs that have one child form behind another, by the name of their toolkit's gallery.
var childForms = map[string]func(*testbed.Desk) *testbed.Program{
	"Qt 5": fixture("layers_qt"), "Qt 6": fixture("layers_qt", "version=6"), "Lazarus": fixture("layers"),
	"Swing": fixture("swing", "layers"), "Swing on Windows": fixture("swing", "layers"),
}

var childFormCase = controlCase{
	"child form", []string{typeInto("Invoice no", "5512")}, "Invoice no", becomes("5512"), `"Invoice no"`, "5512",
}

// controlCase sets one kind of control by its name, and then reads it if it has a value.
type controlCase struct {
	kind   string
	set    []string
	field  string // of the program's state, or empty for an event
	want   func(before string) string
	target string // what read_text reads afterwards, if anything
	reads  string
}

func becomes(value string) func(string) string { return func(string) string { return value } }

func typingCase(kind, label, text string) controlCase {
	return controlCase{kind, []string{typeInto(label, text)}, label, becomes(text), quoted(label), text}
}

func choosing(target, value string) []string {
	return []string{fmt.Sprintf(`{"action":"select","target":%s,"value":%q}`, target, value)}
}

func inOrders(old, now string) func(string) string {
	return func(before string) string { return strings.Replace(before, old, now, 1) }
}

func cellAt(row, column string) string { return fmt.Sprintf(`{"row":%q,"column":%q}`, row, column) }

var leaveField = adding(pressChord("tab"), `"expect":"nothing"`)

var controlCases = []controlCase{
	typingCase("text", "Name", "Ada 张三"),
	{"number", []string{typeInto("Quantity", "250"), leaveField}, "Quantity", becomes("250"), `"Quantity"`, "250"},
	{"date", []string{typeInto("Day", "2026-12-31"), leaveField}, "Day", becomes("2026-12-31"), "", ""},
	typingCase("masked", "Phone", "555-0142"),
	typingCase("rich text", "Notes", "First line\nSecond line"),
	{"drop-down", choosing(`"Country"`, "Germany"), "Country", becomes("Germany"), `"Country"`, "Germany"},
	{"editable combo box", []string{typeInto("City", "Lima"), leaveField}, "City", becomes("Lima"), `"City"`, "Lima"},
	{"check box", choosing(`"Urgent"`, "true"), "Urgent", becomes("true"), `"Urgent"`, "true"},
	{"radio button", choosing(`"Wholesale"`, "true"), "Plan", becomes("Wholesale"), `"Wholesale"`, "true"},
	{"tab", []string{`{"action":"select","value":"Advanced"}`}, "Tab", becomes("Advanced"), "", ""},
	{"list", choosing(`"Fruit"`, "Fruit 33"), "Fruit", becomes("Fruit 33"), "", ""},
	{"menu", []string{`{"action":"select","value":"File > Export > CSV"}`}, "", becomes("CSV"), "", ""},
	{"toolbar", []string{clickText("Refresh")}, "", becomes("Refresh"), "", ""},
	{"tree", choosing(`"Objects"`, "HR > Tables > JOBS"), "Objects", becomes("HR > Tables > JOBS"), "", ""},
	{"table", []string{`{"action":"read_table","target":"Orders"}`}, "Orders", inOrders("", ""), "", ""},
	{"tick in a cell", choosing(cellAt("K3", "Paid"), "true"), "Orders", inOrders("K3,30,false", "K3,30,true"), "", ""},
	{
		"editor in a cell", []string{`{"action":"type","target":` + cellAt("K62", "Amount") + `,"text":"75"}`, leaveField},
		"Orders", inOrders("K62,620,", "K62,75,"), cellAt("K62", "Amount"), "75",
	},
}

// The verdicts on a control.
const (
	workedRight   = "right"
	workedRefused = "refused"
	workedWrong   = "WRONG"
)

// `make eval-controls` tries all kinds in all toolkits.
func TestSomeStockControlsOfEachToolkit(t *testing.T) {
	t.Parallel()
	some := map[string][]string{
		"GTK 3": {"editable combo box", "tree"}, "GTK 4": {"text", "drop-down", "tab"}, "Qt 6": {"date", "tree"}, "Tk": {"list", "tree"},
		"Swing": {"number", "menu"}, "Chromium": {"date", "rich text", "menu"}, "Lazarus": {"table"},
		"Common controls": {"date", "toolbar", "tick in a cell"}, "Swing on Windows": {"drop-down", "table"},
	}
	for _, g := range galleries {
		if kinds := some[g.name]; kinds != nil {
			t.Run(g.name, func(t *testing.T) {
				verdicts := workGallery(t, g, kinds...)
				for _, kind := range kinds {
					if verdicts[kind] != workedRight {
						t.Errorf("%s: %s", kind, verdicts[kind])
					}
				}
			})
		}
	}
}

func TestAFieldOfGTK4ThatShowsDotsIsSecret(t *testing.T) {
	t.Parallel()
	d := formDesk{Desk: testbed.X11(t), t: t}
	d.Start("gallery_gtk", "version=4")
	if scene := d.sceneWith(`textbox "PIN" [secret]`, `textbox "Quantity" [ref`); strings.Contains(scene, "hunter2") {
		t.Error(scene)
	}
}

// workGallery tries these kinds of control, or all, and returns the verdicts by kind.
func workGallery(t *testing.T, g gallery, kinds ...string) map[string]string {
	d := testbed.New(t, g.platform, testbed.Screen("1280x900"))
	if kinds != nil {
		d.Configure("gui: {settle: 6}") // other tests share the machine
	}
	verdicts := map[string]string{}
	var program *testbed.Program
	for _, c := range controlCases {
		if slices.Contains(g.lacks, c.kind) || kinds != nil && !slices.Contains(kinds, c.kind) {
			continue
		}
		t.Run(c.kind, func(t *testing.T) {
			if program == nil {
				program = g.start(d)
				d.For(t).Must(`{"action":"wait","expect":{"text":"Ready"},"timeout":90}`)
			}
			if g.name == "Common controls" && c.kind == "tick in a cell" { // a list view has its tick in the first column
				c.set = choosing(cellAt("K3", "Order"), "true")
			}
			verdict, why := workControl(d.For(t), program, c)
			verdicts[c.kind] = verdict
			if verdict != workedRight {
				t.Logf("%s: %s", verdict, why)
				program.Stop()
				program = nil
			}
		})
	}
	if start := childForms[g.name]; start != nil && kinds == nil {
		t.Run(childFormCase.kind, func(t *testing.T) {
			if program != nil {
				program.Stop()
			}
			program = start(d)
			d.For(t).Must(`{"action":"wait","expect":{"text":"Customer no"},"timeout":90}`)
			verdict, why := workControl(d.For(t), program, childFormCase)
			verdicts[childFormCase.kind] = verdict
			if verdict != workedRight {
				t.Logf("%s: %s", verdict, why)
			}
		})
	}
	return verdicts
}

func workControl(d *testbed.Desk, program *testbed.Program, c controlCase) (verdict, why string) {
	want := program.State()
	old := want.Fields[c.field]
	results := d.Do("--yes", c.set...)
	last := results[len(results)-1]
	if c.field == "" {
		want.Events = append(want.Events, c.want(""))
	} else {
		want.Fields[c.field] = c.want(old)
	}
	got := awaitState(program, want)
	if !last.OK { // it may have left its own field half done, since it says that it failed
		got.Fields[c.field], want.Fields[c.field] = "", ""
	}
	switch {
	case !maps.Equal(got.Fields, want.Fields) || last.OK && !slices.Equal(got.Events, want.Events):
		maps.DeleteFunc(got.Fields, func(label, value string) bool { return want.Fields[label] == value })
		return workedWrong, fmt.Sprintf("the program has %.200q and %q after %.900s", got.Fields, got.Events, action.Encode(results))
	case !last.OK:
		return workedRefused, fmt.Sprintf("%.900s", action.Encode(last))
	case last.Action == "read_table" && !sameOrders(last.Data, old):
		return workedWrong, fmt.Sprintf("it read %s", last.Data)
	case c.target == "":
		return workedRight, ""
	}
	read := d.Do("", `{"action":"read_text","target":`+c.target+`}`)[0]
	switch {
	case !read.OK:
		return workedRefused, string(action.Encode(read))
	case read.Text != c.reads && (read.Via != "ocr" || strings.ReplaceAll(read.Text, " ", "") != strings.ReplaceAll(c.reads, " ", "")):
		return workedWrong, fmt.Sprintf("it reads as %q", read.Text)
	}
	return workedRight, ""
}

// awaitState gives a program a moment to report the wanted state, and returns what it reports then.
func awaitState(program *testbed.Program, want testbed.State) (got testbed.State) {
	for range 20 {
		time.Sleep(150 * time.Millisecond)
		got = program.State()
		if maps.Equal(got.Fields, want.Fields) && slices.Equal(got.Events, want.Events) {
			break
		}
	}
	return got
}

// sameOrders compares a table that was read with the program's own lines.
func sameOrders(data json.RawMessage, lines string) bool {
	var table gui.Table
	var read strings.Builder
	if json.Unmarshal(data, &table) != nil {
		return false
	}
	for _, cells := range table.Rows {
		if tick, order, first := strings.Cut(cells[0], " "); first { // a list view's
			cells = []string{order, cells[1], tick}
		}
		read.WriteString(strings.Join(cells, ",") + "\n")
	}
	return table.Complete && read.String() == lines && len(table.Columns) > 1 && slices.Equal(table.Columns[:2], []string{"Order", "Amount"})
}
