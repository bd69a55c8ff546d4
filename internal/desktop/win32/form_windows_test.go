package win32

import (
	"cmp"
	"context"
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"deskbot/internal/desktop"
)

const patience = 60 * time.Second

func TestMain(m *testing.M) {
	RunHelper()
	reportStart()
	runDataGrid()
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// form is a running copy of the test form, which says what it has received.
type form struct {
	*testing.T
	*Desktop
	ctx       context.Context
	window    desktop.Window
	stateFile string
}

type formState struct {
	Fields map[string]string
	Events []string
	Boxes  map[string][4]int
}

func openForm(t *testing.T, options ...string) *form {
	t.Helper()
	program := cmp.Or(os.Getenv("FORM_EXE"), filepath.Join(filepath.Dir(must(os.Executable())), "form.exe"))
	if _, err := os.Stat(program); err != nil {
		t.Fatalf("%v; `make windows-tests` builds it", err)
	}
	f := &form{T: t, Desktop: must(Open()), ctx: t.Context(), stateFile: filepath.Join(t.TempDir(), "state.json")}
	app := must(f.FindApp(f.ctx, program))
	pid := must(f.Launch(f.ctx, app, append([]string{f.stateFile}, options...), "", nil))
	process := must(os.FindProcess(pid))
	t.Cleanup(func() {
		_ = process.Kill()
		_, _ = process.Wait()
		eventually(func() bool {
			return !slices.ContainsFunc(f.stack(), func(w desktop.Window) bool { return w.PID == pid })
		})
	})
	f.await("its state", func(s formState) bool { return s.Fields != nil })
	f.window = f.awaitWindow(func(w desktop.Window) bool { return w.PID == pid && w.Kind == desktop.KindWindow && w.Active })
	return f
}

func (f *form) state() (s formState) {
	data, _ := os.ReadFile(f.stateFile)
	_ = json.Unmarshal(data, &s)
	return s
}

func (f *form) await(what string, holds func(formState) bool) {
	f.Helper()
	if !eventually(func() bool { return holds(f.state()) }) {
		f.Fatalf("waited in vain for %s; fields %q, events %q", what, f.state().Fields, f.state().Events)
	}
}

func (f *form) awaitField(label, value string) {
	f.Helper()
	f.await(label+" to hold "+value, func(s formState) bool { return s.Fields[label] == value })
}

func (f *form) awaitEvents(events ...string) {
	f.Helper()
	f.await("the events", func(s formState) bool { return slices.Equal(s.Events, events) })
}

func (f *form) awaitWindow(is func(desktop.Window) bool) (found desktop.Window) {
	f.Helper()
	if !eventually(func() bool {
		all := f.stack()
		i := slices.IndexFunc(all, is)
		if i >= 0 {
			found = all[i]
		}
		return i >= 0
	}) {
		f.Fatalf("no such window in %+v", f.stack())
	}
	return found
}

func (f *form) box(label string) image.Rectangle {
	b := f.state().Boxes[label]
	return image.Rect(b[0], b[1], b[2], b[3])
}

func (f *form) click(in desktop.Input, p image.Point) {
	f.Helper()
	check(f.T, in.Move(f.ctx, p), in.Button(f.ctx, desktop.Left, true), in.Button(f.ctx, desktop.Left, false))
}

func (f *form) press(in desktop.Input, keys ...desktop.Key) {
	f.Helper()
	for _, k := range keys {
		check(f.T, in.Key(f.ctx, k, true))
	}
	for _, k := range slices.Backward(keys) {
		check(f.T, in.Key(f.ctx, k, false))
	}
}

// focus clicks a field and waits until the tree says that it has the keyboard.
func (f *form) focus(in desktop.Input, label string) {
	f.Helper()
	f.click(in, centre(f.box(label)))
	if !eventually(func() bool { return f.field(label).State.Has(desktop.Focused) }) {
		f.Fatalf("%s did not get the focus", label)
	}
}

func (f *form) tree(w desktop.Window) desktop.Tree { return must(f.Tree(f.ctx, w, 2000)) }

func (f *form) find(w desktop.Window, what string, is func(*desktop.Node) bool) *desktop.Node {
	f.Helper()
	tree := f.tree(w)
	for n := range nodes(tree.Root) {
		if is(n) {
			return n
		}
	}
	f.Fatalf("no %s in\n%s", what, outline(tree.Root))
	return nil
}

func (f *form) named(w desktop.Window, role desktop.Role, name string) *desktop.Node {
	f.Helper()
	return f.find(w, name, func(n *desktop.Node) bool { return n.Role == role && n.Name == name })
}

// field finds a nameless control by the place that the form gives for it.
func (f *form) field(label string) *desktop.Node {
	f.Helper()
	return f.find(f.window, label, func(n *desktop.Node) bool {
		return n.Role != desktop.RoleGeneric && hasWindow(n) && centre(f.box(label)).In(n.Bounds)
	})
}
