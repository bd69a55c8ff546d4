package guide

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/gui"
	"deskbot/internal/journal"
	"deskbot/internal/model"
	"deskbot/internal/scene"
)

// widget is a control of a made-up program.
type widget struct {
	role        desktop.Role
	name, value string
	row         string
	state       desktop.State
	options     []string
	tab         string // the tab that it shows on
	press       func(*rig)
	keep        func(string) string // what a field makes of a text
}

type window struct {
	id      desktop.WindowID
	title   string
	widgets []*widget
}

// rig is a host whose program is a list of widgets, and whose model answers from a script.
type rig struct {
	windows []*window // the main one first
	tab     string
	paged   bool // the widgets are a web page's
	replies []string
	answers []string // the person's
	opts    Options

	prompts []string
	calls   []string // the writes
	records []string // what Save has stored
}

func box(name, value string) *widget {
	return &widget{role: desktop.RoleTextBox, name: name, value: value}
}
func tick(name string) *widget  { return &widget{role: desktop.RoleCheckBox, name: name} }
func text(words string) *widget { return &widget{role: desktop.RoleText, name: words} }

func dropDown(name string, options ...string) *widget {
	return &widget{role: desktop.RoleComboBox, name: name, value: options[0], options: options}
}

func button(name string, press func(*rig)) *widget {
	return &widget{role: desktop.RoleButton, name: name, press: press}
}

func tab(name string) *widget {
	return &widget{role: desktop.RoleTab, name: name, press: func(r *rig) { r.tab = name }}
}

func (w *widget) on(tab string) *widget {
	w.tab = tab
	return w
}

// saves stores the fields, and shows a message in the main window.
func saves(message string) func(*rig) {
	return func(r *rig) {
		r.store()
		says(message)(r)
	}
}

func says(message string) func(*rig) {
	return func(r *rig) { r.windows[0].widgets = append(r.windows[0].widgets, text(message)) }
}

func (r *rig) store() {
	var parts []string
	for _, w := range r.front().widgets {
		if w.state.Has(desktop.Checked) {
			parts = append(parts, w.name)
		} else if w.value != "" && (w.options == nil || w.value != w.options[0]) {
			parts = append(parts, w.name+"="+w.value)
		}
	}
	r.records = append(r.records, strings.Join(parts, "; "))
}

func newRig(title string, widgets ...*widget) *rig {
	r := &rig{}
	r.open(title, widgets...)
	return r
}

func (r *rig) open(title string, widgets ...*widget) {
	r.windows = append(r.windows, &window{desktop.WindowID(len(r.calls) + len(r.windows) + 1), title, widgets})
}

func (r *rig) close()         { r.windows = r.windows[:len(r.windows)-1] }
func (r *rig) front() *window { return r.windows[len(r.windows)-1] }

func refOf(w *widget) string { return fmt.Sprint("e", reflect.ValueOf(w).Pointer()) }

func (r *rig) Look(context.Context, gui.Look) (*scene.Scene, error) {
	s := &scene.Scene{}
	for i, w := range slices.Backward(r.windows) {
		shown := desktop.Window{ID: w.id, Title: w.title, App: "crm", Kind: desktop.KindWindow, PID: 1}
		if i > 0 {
			shown.Kind, shown.Modal, shown.Owner = desktop.KindDialog, true, r.windows[i-1].id
		}
		pane := &scene.Pane{Window: shown, HasTree: true}
		for line, c := range w.widgets {
			e := &scene.Element{
				Ref: refOf(c), Node: desktop.NodeID(refOf(c)), Role: c.role, Name: c.name, Value: c.value, Row: c.row, State: c.state,
				Box: image.Rect(0, 30*line, 200, 30*line+20), Pane: pane, Paged: r.paged,
			}
			if c.role == desktop.RoleTab && c.name == r.tab {
				e.State |= desktop.Selected
			}
			if c.tab == "" || c.tab == r.tab {
				pane.Elements = append(pane.Elements, e)
			}
		}
		s.Windows, s.Panes = append(s.Windows, shown), append(s.Panes, pane)
	}
	return s, nil
}

func (r *rig) Do(_ context.Context, call action.Call) action.Result {
	var args struct {
		Target      action.Target
		Text, Value string
	}
	_ = json.Unmarshal(call.Args, &args)
	result := action.Result{OK: true, Sent: true, Outcome: action.Confirmed}
	if r.opts.DryRun {
		r.calls = append(r.calls, "planned "+call.Name)
		return action.Result{OK: true, Outcome: action.Planned}
	}
	if args.Target.Ref == "" {
		r.calls = append(r.calls, call.Name+" "+string(call.Args))
		return result
	}
	at := slices.IndexFunc(r.front().widgets, func(w *widget) bool { return refOf(w) == args.Target.Ref && (w.tab == "" || w.tab == r.tab) })
	if at < 0 {
		return action.Result{Error: action.StaleRef}
	}
	w := r.front().widgets[at]
	r.calls = append(r.calls, strings.TrimSpace(call.Name+" "+w.name+" "+w.row))
	switch {
	case call.Name == "list_choices":
		var choices []gui.Choice
		for _, option := range w.options {
			choices = append(choices, gui.Choice{Name: option})
		}
		result.Data = action.Encode(choices)
	case w.press != nil:
		w.press(r)
	case w.role == desktop.RoleCheckBox && args.Value == "true":
		w.state |= desktop.Checked
	case w.role == desktop.RoleCheckBox:
		w.state &^= desktop.Checked
	case w.keep != nil:
		w.value = w.keep(args.Text)
	default:
		w.value = args.Text + args.Value
	}
	return result
}

// Ask gives the script's next reply, and once that is used up an empty one.
func (r *rig) Ask(_ context.Context, req model.Request) (string, error) {
	r.prompts = append(r.prompts, req.Messages[len(req.Messages)-1].Text)
	if len(r.prompts) > len(r.replies) {
		return "{}", nil
	}
	return r.replies[len(r.prompts)-1], nil
}

func (r *rig) AskPerson(context.Context, string) (string, error) {
	if len(r.answers) == 0 {
		return "", action.Errorf(action.NeedsApproval, "there is nobody to ask")
	}
	answer := r.answers[0]
	r.answers = r.answers[1:]
	return answer, nil
}

// finish does a task on a fake clock.
func (r *rig) finish(t *testing.T, task string) (end journal.End) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r.opts.Today = time.Date(2027, 1, 20, 0, 0, 0, 0, time.UTC)
		var err error
		if end, err = Run(t.Context(), r, task, r.opts); err != nil {
			t.Fatal(err)
		}
	})
	return end
}

// run does a task, and checks how it ended and what the program stored.
func (r *rig) run(t *testing.T, task string, status journal.Status, records ...string) journal.End {
	t.Helper()
	end := r.finish(t, task)
	if end.Status != status || !slices.Equal(r.records, records) {
		t.Errorf("%s: %s: %s\nstored %q\ncalls %q", task, end.Status, end.Summary, r.records, r.calls)
	}
	return end
}
