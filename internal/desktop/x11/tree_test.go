//go:build linux

package x11_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"deskbot/internal/desktop"
)

func wantLines(t *testing.T, tree desktop.Tree, lines ...string) {
	t.Helper()
	got := outline(tree.Root)
	for _, line := range lines {
		if !slices.Contains(strings.Split(got, "\n"), line) {
			t.Errorf("no line %s in\n%s", line, got)
		}
	}
}

func TestToolkitsDescribeTheFormAlike(t *testing.T) {
	eachToolkit(t, func(t *testing.T, r *rig, toolkit string) {
		form, w := r.start(toolkit)
		r.enter(form, "Password", "hunter2", desktop.TextOptions{Secret: true})
		tree := r.tree(w, "Save")
		wantLines(t, tree, `menuitem "File" "" popup`, `textbox "" "" focused secret`, `textbox "" "SN-001" readonly`,
			`textbox "" "" multiline`, `combobox "" "China" popup`, `option "Banana" ""`, `slider "" "0"`,
			`checkbox "Subscribe" ""`, `radio "Retail" "" checked`, `tab "General" "" selected`, `text "General page" ""`,
			`button "Archive" "" disabled`, `button "不保存" ""`)
		if tree.Partial || named(tree.Root, "Advanced page") != nil || named(tree.Root, "New") != nil {
			t.Errorf("partial is %v, or something hidden shows:\n%s", tree.Partial, outline(tree.Root))
		}
		if got, want := named(tree.Root, "Save").Bounds, form.State().Boxes["Save"].Rect(); got != want {
			t.Errorf("Save is at %v, not %v", want, got)
		}
		field := nodes(tree.Root)[slices.IndexFunc(nodes(tree.Root), func(n *desktop.Node) bool {
			return n.Bounds == form.State().Boxes["Name"].Rect()
		})]
		r.check(r.SetValue(r.ctx, w, field.ID, "张三"))
		form.AwaitField("Name", "张三")
		if few, err := r.Tree(r.ctx, w, 10); err != nil || !few.Partial || len(nodes(few.Root)) > 10 {
			t.Errorf("with a limit of 10: %d nodes, partial %v, %v", len(nodes(few.Root)), few.Partial, err)
		}
	})
}

func TestOpenMenusGiveTheirItems(t *testing.T) {
	eachToolkit(t, func(t *testing.T, r *rig, toolkit string) {
		form, w := r.start(toolkit)
		in := r.input(w)
		choose := func(owner desktop.Window, item string) desktop.Window {
			t.Helper()
			menu := r.await("a menu with "+item, func(m desktop.Window) bool {
				return m.Kind == desktop.KindMenu && m.Owner == owner.ID && m.PID == form.PID
			})
			tree := r.tree(menu, item)
			time.Sleep(500 * time.Millisecond) // toolkits take a quicker click for the end of the one that opened the menu
			r.click(in, desktop.Left, middle(named(tree.Root, item).Bounds))
			return menu
		}
		r.click(in, desktop.Left, middle(named(r.tree(w, "File").Root, "File").Bounds))
		choose(choose(w, "Export"), "PDF")
		form.AwaitEvents("PDF")
		r.click(in, desktop.Right, form.State().Centre("Fruit"))
		choose(w, "Remove")
		form.AwaitEvents("PDF", "Remove")
		r.click(in, desktop.Left, form.State().Centre("Country"))
		choose(w, "Germany")
		form.AwaitField("Country", "Germany")
	})
}

func TestAHugeGridGivesTheRowsInView(t *testing.T) {
	eachToolkit(t, func(t *testing.T, r *rig, toolkit string) {
		form, w := r.start(toolkit, "grid=1000")
		in := r.input(w)
		r.click(in, desktop.Left, middle(named(r.tree(w, "r3c2").Root, "r3c2").Bounds))
		form.AwaitField("Row", "3")
		var tree desktop.Tree
		var pressed time.Time
		r.desk.Await("the last cell", func() bool {
			if time.Since(pressed) > 5*time.Second { // GTK may scroll short while it is still measuring its rows
				r.press(in, desktop.ArrowUp)
				r.press(in, desktop.Ctrl, desktop.End)
				pressed = time.Now()
			}
			tree, _ = r.Tree(r.ctx, w, 2000)
			return named(tree.Root, "r1000c12") != nil
		})
		if count := len(nodes(tree.Root)); !tree.Partial || count > 400 || named(tree.Root, "C12") == nil ||
			named(tree.Root, "r990c1").Row != 990 {
			t.Errorf("partial is %v with %d nodes:\n%s", tree.Partial, count, outline(tree.Root))
		}
	})
}

func TestAStoppedProgramHoldsUpNoOther(t *testing.T) {
	eachToolkit(t, func(t *testing.T, r *rig, toolkit string) {
		hung, w := r.start(toolkit)
		_, other := r.start(toolkit, "title=Other")
		hung.Freeze()
		ctx, cancel := context.WithTimeout(r.ctx, 300*time.Millisecond)
		defer cancel()
		if _, err := r.Tree(ctx, w, 1000); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		r.tree(other, "Save")
		hung.Thaw()
		r.tree(w, "Save")
	})
}

func TestTkHasNoTree(t *testing.T) {
	r := newRig(t)
	_, w := r.start("tk")
	if _, err := r.Tree(r.ctx, w, 1000); !errors.Is(err, desktop.ErrNoTree) {
		t.Errorf("got %v", err)
	}
}

func TestTreeAndPointerAgreeAtDoubleScale(t *testing.T) {
	eachToolkit(t, func(_ *testing.T, r *rig, toolkit string) {
		r.desk.Setenv("GDK_SCALE", "2")
		r.desk.Setenv("QT_SCALE_FACTOR", "2")
		form, w := r.start(toolkit, "at=10,20")
		in := r.input(w)
		r.click(in, desktop.Left, middle(named(r.tree(w, "Banana").Root, "Banana").Bounds))
		form.AwaitField("Fruit", "Banana")
		r.click(in, desktop.Left, middle(named(r.tree(w, "Help").Root, "Help").Bounds))
		menu := r.await("the menu", func(m desktop.Window) bool { return m.Kind == desktop.KindMenu })
		r.click(in, desktop.Left, middle(named(r.tree(menu, "About").Root, "About").Bounds))
		form.AwaitEvents("About")
	})
}

func TestAWebPageIsReadAndTypedInto(t *testing.T) {
	r := newRig(t)
	page := r.desk.Write("page.html", `<meta charset=utf-8><h1>Order</h1><ul><li>Note</ul>
		<label>Name <input autofocus oninput="document.title = value"></label>
		<input aria-label=PIN type=password value=1234>
		<select aria-label=Country><option>China<option selected>France</select>
		<div style="height: 3000px"></div><button onclick="document.title = 'Sent'">Send</button>`)
	w := r.active(r.desk.Chromium("file://" + page))
	tree, in := r.tree(w, "Send"), r.input(w)
	wantLines(t, tree, `text "Order" ""`, `text "Note" ""`, `textbox "PIN" "" secret`, `combobox "Country" "France" popup`,
		`button "Send" "" offscreen`)
	r.desk.Await("the focus", func() bool { return strings.Contains(outline(r.tree(w, "Send").Root), `"Name" "" focused`) })
	r.copy("UTF8_STRING", []byte("old"))
	r.check(in.Text(r.ctx, mixed, desktop.TextOptions{}))
	r.await("the text", func(w desktop.Window) bool { return w.Title == mixed })

	r.click(in, desktop.Left, middle(named(tree.Root, "Country").Bounds))
	r.tree(r.await("the drop-down", func(m desktop.Window) bool { return m.Kind == desktop.KindMenu && m.Owner == w.ID }), "China")
	r.press(in, desktop.Escape)

	send := named(tree.Root, "Send").ID
	r.check(r.Reveal(r.ctx, w, send))
	r.desk.Await("the button to show", func() bool { return !named(r.tree(w, "Send").Root, "Send").State.Has(desktop.Offscreen) })
	r.check(r.Invoke(r.ctx, w, send))
	r.await("the click", func(w desktop.Window) bool { return w.Title == "Sent" })
}

func TestMousepadAndItsFileDialogAreRead(t *testing.T) {
	r := newRig(t)
	_, w := r.start("mousepad", r.desk.Write("报告.txt", "one\n二"))
	r.desk.Await("the text", func() bool { return strings.Contains(outline(r.tree(w, "File").Root), `textbox "" "one\n二"`) })
	r.press(r.input(w), desktop.Ctrl, "o")
	dialog := r.await("the dialog", func(d desktop.Window) bool { return d.Owner == w.ID && d.Active })
	if file := named(r.tree(dialog, "报告.txt").Root, "报告.txt"); file.Role != desktop.RoleCell || file.Row != 1 {
		t.Errorf("got %+v", file)
	}
}

func TestOnlyTheClickedFieldHasTheFocus(t *testing.T) {
	eachToolkit(t, func(t *testing.T, r *rig, toolkit string) {
		form, w := r.start(toolkit)
		all := nodes(r.tree(w, "Save").Root)
		hasFocus := func(label string) bool {
			at := slices.IndexFunc(all, func(n *desktop.Node) bool {
				return n.Role == desktop.RoleTextBox && form.State().Centre(label).In(n.Bounds)
			})
			return r.HasFocus(r.ctx, w, all[at].ID)
		}
		r.click(r.input(w), desktop.Left, form.State().Centre("Code"))
		r.desk.Await("the focus", func() bool { return hasFocus("Code") })
		if hasFocus("Name") {
			t.Error("the field that was left still has the focus")
		}
	})
}
