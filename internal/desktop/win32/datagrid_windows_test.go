package win32

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// dataGridVariable makes the test binary a program with a grid, which MSAA describes as the source of Windows Forms'
// DataGridView does. It names the file in which the program notes each cell that is clicked.
const dataGridVariable = "DESKBOT_TEST_DATAGRID"

const dataGridRows, dataGridShown, dataGridClass = 300, 10, "WindowsForms10.Window.8.app.0.4"

// gridPlace is the grid, a row or a cell. Row 0 holds the headings, and column 0 is the margin.
type gridPlace struct{ row, column int }

const wholly = -1

type dataGrid struct {
	window  sdk.HWND
	top     atomic.Int32
	asked   atomic.Int32 // for a child
	methods *methodTable
}

func (g *dataGrid) box(p gridPlace) image.Rectangle {
	if p.row == wholly {
		return g.window.Client()
	}
	shownAs := p.row - int(g.top.Load())
	if p.row == 0 {
		shownAs = 0
	} else if shownAs < 1 || shownAs > dataGridShown {
		return image.Rectangle{}
	}
	box := line(shownAs, p.column)
	if p.column == wholly {
		box = line(shownAs, 0).Union(line(shownAs, 2))
	}
	return box.Add(g.window.Client().Min)
}

func (g *dataGrid) at(point image.Point) gridPlace {
	point = point.Sub(g.window.Client().Min)
	return gridPlace{point.Y/20 + int(g.top.Load()), point.X / 100}
}

func (p gridPlace) describe() (role int, name, value string) {
	heading := []string{"", "", "Item", "Stock"}[p.column+1]
	switch {
	case p.row == wholly:
		return sdk.ROLE_SYSTEM_TABLE, "DataGridView", ""
	case p.column == wholly:
		return sdk.ROLE_SYSTEM_ROW, fmt.Sprint("行 ", p.row-1), ""
	case p.row == 0 && p.column == 0:
		return sdk.ROLE_SYSTEM_COLUMNHEADER, "左上方标题单元格", ""
	case p.row == 0:
		return sdk.ROLE_SYSTEM_COLUMNHEADER, heading, heading
	case p.column == 0:
		return sdk.ROLE_SYSTEM_ROWHEADER, fmt.Sprint("行 ", p.row-1), ""
	case p.column == 1:
		value = fmt.Sprint("Part ", p.row)
	case p.row%2 == 0:
		value = nullValue
	default:
		value = fmt.Sprint(10 * p.row)
	}
	return sdk.ROLE_SYSTEM_CELL, fmt.Sprint(heading, " 行 ", p.row-1), value
}

func (g *dataGrid) accessibleMethods() *methodTable {
	placeOf := func(s *served) gridPlace { return s.value.(gridPlace) }
	return tableOf(map[int]any{
		sdk.IAccessible_get_accChildCount: func(s *served, out *int32) uintptr {
			*out = map[gridPlace]int32{{wholly, wholly}: dataGridRows + 1, {max(placeOf(s).row, 0), wholly}: 3}[placeOf(s)]
			return 0
		},
		sdk.IAccessible_get_accChild: func(s *served, id *sdk.VARIANT, out *uintptr) uintptr {
			g.asked.Add(1)
			child := gridPlace{placeOf(s).row, int(int32(id.Value)) - 1}
			if child.row == wholly {
				child = gridPlace{child.column, wholly}
			}
			*out = serveAccessible(child, g.methods).address()
			return 0
		},
		sdk.IAccessible_accHitTest: func(_ *served, x, y int32, out *sdk.VARIANT) uintptr {
			*out = sdk.VARIANT{Vt: sdk.VT_DISPATCH, Value: uint64(serveAccessible(g.at(image.Pt(int(x), int(y))), g.methods).address())}
			return 0
		},
		sdk.IAccessible_get_accRole: func(s *served, _ uintptr, out *sdk.VARIANT) uintptr {
			role, _, _ := placeOf(s).describe()
			*out = variantOf(role)
			return 0
		},
		sdk.IAccessible_get_accName: func(s *served, _ uintptr, out *uintptr) uintptr {
			_, name, _ := placeOf(s).describe()
			*out = bstr(name)
			return 0
		},
		sdk.IAccessible_get_accValue: func(s *served, _ uintptr, out *uintptr) uintptr {
			_, _, value := placeOf(s).describe()
			*out = bstr(value)
			return 0
		},
		sdk.IAccessible_get_accState: func(s *served, _ uintptr, out *sdk.VARIANT) uintptr {
			*out = variantOf(int(flagIf[uint32](g.box(placeOf(s)).Empty(), sdk.STATE_SYSTEM_OFFSCREEN)))
			return 0
		},
		sdk.IAccessible_accLocation: func(s *served, x, y, width, height *int32, _ uintptr) uintptr {
			r := g.box(placeOf(s))
			*x, *y, *width, *height = int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy())
			return 0
		},
	})
}

func runDataGrid() {
	notes := os.Getenv(dataGridVariable)
	if notes == "" {
		return
	}
	must(Open())
	_, form := openDataGrid(notes)
	<-form.closed
	os.Exit(0)
}

func openDataGrid(notes string) (*dataGrid, *ownWindow) {
	g := &dataGrid{}
	g.methods = g.accessibleMethods()
	describe := describedBy(serveAccessible(gridPlace{wholly, wholly}, g.methods))
	return g, must(openWindow(windowSpec{
		class: dataGridClass, title: "Stock", style: sdk.WS_OVERLAPPEDWINDOW, bounds: image.Rect(40, 40, 440, 340),
		build: func(h sdk.HWND) {
			g.window = child(h, dataGridClass, "", sdk.WS_VSCROLL, 0, image.Rect(10, 10, 330, 10+20*(dataGridShown+1)))
			ownWindows.handlers.Store(g.window, windowSpec{describe: describe, handle: func(_ sdk.HWND, message uint32, w, _ uintptr) bool {
				switch message {
				case sdk.WM_MOUSEWHEEL:
					g.top.Store(max(min(g.top.Load()-3*int32(int16(w>>16))/sdk.WHEEL_DELTA, dataGridRows-dataGridShown), 0))
				case sdk.WM_LBUTTONDOWN:
					_, name, _ := g.at(pointer()).describe()
					_ = os.WriteFile(notes, []byte(name), 0o600)
				}
				return message == sdk.WM_MOUSEWHEEL
			}})
			sdk.ShowWindow(h, sdk.SW_SHOWNORMAL)
			sdk.SetFocus(g.window)
		},
	}))
}

func TestWindowsFormsGridIsReadWhereItIsScrolled(t *testing.T) {
	g, own := openDataGrid("")
	defer own.close()
	f := &form{T: t, Desktop: must(Open()), ctx: t.Context()}
	f.window = f.awaitWindow(func(w desktop.Window) bool { return w.ID == desktop.WindowID(own.h) })
	for _, top := range []int{0, 250} {
		g.top.Store(int32(top))
		g.asked.Store(0)
		tree := f.tree(f.window)
		table := tree.Root.Children[0]
		want := fmt.Sprintf(`columnheader "Item" columnheader "Stock" row cell "Part %d" cell "%d" row cell "Part %d" cell row`, top+1, 10*top+10, top+2)
		got := strings.Join(strings.Fields(outline(table)), " ")
		if !strings.Contains(got, " row "+want) || len(table.Children) != dataGridShown+1 || table.Count != dataGridRows || !tree.Partial {
			t.Errorf("%d rows, partial %v: %s", table.Count, tree.Partial, got)
		}
		if asked := g.asked.Load(); asked > dataGridRows/2 {
			t.Errorf("it was asked for %d children", asked)
		}
		rows := must(f.Rows(f.ctx, f.window, table.ID, desktop.Span{End: 2}))
		if got := textOfRows(rows); got != "Item|Stock Part 1|10 Part 2|" || rows.Top != top || rows.Count != dataGridRows {
			t.Errorf("%d from %d: %s", rows.Count, rows.Top, got)
		}
	}
}

func TestWindowsFormsGridInAnotherProcess(t *testing.T) {
	t.Setenv(dataGridVariable, filepath.Join(t.TempDir(), "clicked"))
	f := &form{T: t, Desktop: must(Open()), ctx: t.Context()}
	process := must(os.FindProcess(must(f.Launch(f.ctx, desktop.App{Path: must(os.Executable())}, nil, "", nil))))
	defer process.Wait() //nolint:errcheck // it has been killed
	defer process.Kill() //nolint:errcheck // or it has ended
	f.window = f.awaitWindow(func(w desktop.Window) bool { return w.PID == process.Pid })
	grid := windowID(uintptr(sdk.HWND(f.window.ID).Children()[0]))
	if got := textOfRows(must(f.Rows(f.ctx, f.window, grid, desktop.Span{First: 298, End: 400}))); got != " Part 299|2990 Part 300|" {
		t.Errorf("got %s", got)
	}
}
