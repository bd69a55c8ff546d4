package batch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"deskbot/internal/action"
	"deskbot/internal/approval"
	"deskbot/internal/desktop/desktoptest"
	"deskbot/internal/routine"
)

// shop is a rig with a program on the fake desktop. It refuses a name that begins with "bad".
type shop struct {
	*rig
	window     *desktoptest.Window
	code, name *desktoptest.Control
	status     *desktoptest.Control
	lines      []string // of the document that is being entered
	starts     int
	onSave     func(save func()) // decides when and whether a valid form is saved
}

const (
	enterCode = `{action: type, target: Code, text: "{{code}}"}`
	enterName = `{action: type, target: Name, text: "{{name}}"}`
	pressFind = `{action: click, target: Find, expect: {matches: "(Found|No customer) {{code}}"}}`
	pressSave = `{action: click, target: Save, expect: {text: "Saved {{code}}"}, rejected: {window: Error}}`
	closeBox  = "recover: [{action: click, target: OK, optional: true}, {action: click, target: Clear, expect: nothing}]\n"
	usual     = "params: [code, name]\nsetup: [{action: start}]\n" + closeBox
)

func inShop(t *testing.T, table string, test func(o *shop)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		o := &shop{rig: newRig(t, ""), onSave: func(save func()) { save() }}
		o.writeWhole(table)
		o.Add(action.Define("start", action.Write, "", func(context.Context, action.Request, struct{}) (*action.Step, error) {
			return &action.Step{Perform: func(_ context.Context, result *action.Result) error {
				result.Sent = o.start()
				return nil
			}}, nil
		}))
		test(o)
	})
}

// start opens the program unless it is open.
func (o *shop) start() bool {
	if o.window != nil {
		return false
	}
	o.starts++
	w := o.Desk.Open("Shop")
	o.window, o.lines, o.code, o.name, o.status = w, nil, w.Field("Code"), w.Field("Name"), w.Label("Ready")
	w.Button("Find", func() {
		known := slices.ContainsFunc(o.entered, func(record string) bool { return strings.HasPrefix(record, o.code.Value()) })
		o.status.SetName(map[bool]string{true: "Found ", false: "No customer "}[known] + o.code.Value())
	})
	w.Button("Add line", func() {
		o.lines = append(o.lines, o.name.Value())
		o.status.SetName(fmt.Sprintf("Line %d added", len(o.lines)))
	})
	w.Button("Clear", func() {
		o.lines = nil
		o.status.SetName("Ready")
	})
	w.Button("Save", o.save)
	return true
}

func (o *shop) save() {
	names := o.lines
	if names == nil {
		names = []string{o.name.Value()}
	}
	if at := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, "bad") }); at >= 0 {
		o.box("Error", "The name "+names[at]+" is invalid", nil)
		return
	}
	o.onSave(func() {
		o.entered, o.lines = append(o.entered, o.code.Value()+":"+strings.Join(names, "+")), nil
		o.status.SetName("Saved " + o.code.Value())
	})
}

// box shows a message, and calls then once it is dismissed.
func (o *shop) box(title, message string, then func()) {
	dialog := o.window.Dialog(title)
	dialog.Label(message)
	dialog.Button("OK", func() {
		dialog.Close()
		if then != nil {
			then()
		}
	})
}

func (o *shop) crash() {
	o.window.Close()
	o.window = nil
}

// steps makes the routine, which is in the rows' folder.
func (o *shop) steps(top string, steps ...string) {
	o.t.Helper()
	var err error
	o.routine, err = routine.Load(o.file("add.yaml", top, steps...))
	o.must(err)
}

func (o *shop) file(name, top string, steps ...string) string {
	path := filepath.Join(filepath.Dir(o.path), name)
	o.must(os.WriteFile(path, []byte("format: 1\nwindow: Shop\n"+top+"\nsteps:\n  - "+strings.Join(steps, "\n  - ")+"\n"), 0o600))
	return path
}

func (o *shop) clicks(name string) (count int) {
	for _, input := range o.Desk.Received() {
		if input == "click "+name {
			count++
		}
	}
	return count
}

func (o *shop) resultsText() string {
	data, err := os.ReadFile(strings.TrimSuffix(o.path, ".csv") + resultsSuffix)
	o.must(err)
	return string(data)
}

// asker says yes to everything, and keeps the questions.
type asker struct{ asked []string }

func (a *asker) Approve(_ context.Context, req approval.Request) (approval.Answer, error) {
	a.asked = append(a.asked, req.Intent.Summary)
	return approval.Answer{Yes: true}, nil
}

func (*asker) Ask(context.Context, string) (string, error) { return "", nil }
