package console

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"deskbot/internal/app"
	"deskbot/internal/compile"
	"deskbot/internal/desktop"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
	"deskbot/internal/markup"
	"deskbot/internal/replay"
	"deskbot/internal/routine"
	"deskbot/internal/theme"
)

func (v *visit) recordingForm() markup.HTML {
	windows := v.windowOptions(v.posted("window"))
	windows[0].label = v.say("Choose the program's window")
	return v.form("form.card", "/recordings", text("h2", v.say("Record a routine")),
		text("p.quiet", v.say("Do the job once yourself, with real values, while deskbot watches.")),
		el("div.filters", v.dropdown("window", "", windows, markup.Flag("required", true), attr("aria-label", windows[0].label)),
			text("button.primary", v.say("Start recording"))))
}

func (v *visit) startRecording() {
	window := v.posted("window")
	v.formError = errors.New(v.say("Choose the program's window"))
	if window != "" {
		opts := engine.Options{Kind: "record", Windows: []string{window}, Task: v.say("Recording") + " · " + window}
		v.formError = v.launch(opts, func(ctx context.Context, a *app.App, job *engine.Job) journal.End {
			return a.Record(ctx, job, func() {
				v.recording.Store(new(job.ID()))
				v.sheets.changes.Add(1)
			})
		})
	}
	if v.formError != nil {
		v.routines()
	}
}

func (v *visit) recordingControls(run string) markup.HTML {
	title := v.say("Getting ready…")
	if watching := v.recording.Load(); watching != nil && *watching == run || len(v.jobsOf(run)) == 0 {
		title = v.say("deskbot is watching. Do the job in your program now.")
	}
	return el("section.card.verdict.is-busy", theme.Busy.Dot(), el("div", text("h2", title),
		text("p.words.quiet", v.say("Pause briefly before each step, and give each field a different value. Then come back here, or press %s.", v.app.Config.Safety.StopKey)),
		v.form("form.buttons", "/runs/"+run, button("button.primary", "do", "stop", v.say("Finish the recording")))))
}

// entry is a value that a run put into a field.
type entry struct{ field, value string }

// entriesOf returns the last value that each field got, without passwords.
func entriesOf(story *replay.Story) (entries []entry) {
	for _, a := range story.Attempts() {
		if a.Intent == nil || a.Intent.Control == nil || a.Result == nil || !a.Result.OK || a.Intent.Control.TakesPassword() {
			continue
		}
		control := a.Intent.Control
		e := entry{routine.NameFor(control.Name), a.Intent.Text}
		if control.Role == desktop.RoleComboBox && len(a.Intent.Choice) == 1 {
			e.value = a.Intent.Choice[0]
		}
		if strings.TrimSpace(e.value) == "" || strings.Contains(e.value, "{{") {
			continue
		}
		if at := slices.IndexFunc(entries, func(old entry) bool { return old.field == e.field && e.field != "" }); at >= 0 {
			entries[at] = e
		} else {
			entries = append(entries, e)
		}
	}
	return entries
}

// routineOffer is the form that turns a run which succeeded into a routine.
func (v *visit) routineOffer(story *replay.Story) markup.HTML {
	start := story.Start()
	if end := story.End(); end == nil || end.Status != journal.Done || start.Kind == "routine" || start.DryRun {
		return markup.HTML{}
	}
	var values []markup.HTML
	for i, e := range entriesOf(story) {
		n, name := strconv.Itoa(i), cmp.Or(e.field, v.say("Value")+" "+strconv.Itoa(i+1))
		values = append(values, el("div.mapping.entries",
			v.checkbox("varies-"+n, start.Kind == "record" || strings.Contains(start.Task, e.value), replay.Clip(e.value, 60)),
			v.input("name-"+n, name, attr("aria-label", v.say("Name")))))
	}
	taken := v.formError != nil && v.app.Routines().Has(v.posted("routine"))
	return keyed("div", el("details.card", markup.Flag("open", v.formError != nil || start.Kind == "record"),
		text("summary.offer", v.say("Save as a routine, to run it again with no model")),
		v.form("form", "/runs/"+story.ID+"/routine",
			field("routine", v.say("Name"), "", v.input("routine", "", markup.Flag("required", true), attr("placeholder", v.say("add-customer")))),
			markup.If(taken, el("div.field", v.checkbox("replace", false, v.say("Replace the routine of that name")))),
			markup.If(values != nil, el("div.field", text("h3", v.say("Values that change")),
				text("p", v.say("Tick those that differ each time. Name each as its column in your spreadsheet is headed.")), markup.Join(values...))),
			el("details", markup.Flag("open", v.posted("params") != ""), text("summary", v.say("Other values that change")),
				field("params", v.say("NAME=VALUE, one a line"), "", v.textarea("params", 2, nil))),
			el("div.buttons", text("button.primary", v.say("Save the routine"))))))
}

func (v *visit) saveRoutine() {
	story := v.story()
	if story == nil {
		return
	}
	v.formError = v.compileRun(story)
	if v.formError != nil {
		v.run()
	}
}

func (v *visit) compileRun(story *replay.Story) error {
	v.changing.Lock()
	defer v.changing.Unlock()
	as := compile.Options{Name: v.posted("routine"), Replace: v.posted("replace") != ""}
	params, err := v.postedParams(entriesOf(story))
	if err != nil {
		return err
	}
	as.Params = params
	old, _ := v.app.Routines().Named(as.Name) // there may be none
	saved, err := v.app.SaveRoutine(v.ctx, story.ID, as)
	if err != nil {
		return err
	}
	v.thumbnails.fromRun(saved, v.thumbnails.missing(saved), story.Run)
	page := routinePath(saved.Name)
	var undo func(*visit) (string, error)
	if old != nil && old.Path == saved.Path {
		undo = func(v *visit) (string, error) { return page, v.replaceFile(old.Path, saved.Source, old.Source) }
	}
	v.changed(page, v.say("Saved. Try it with other values."), undo)
	return nil
}

// postedParams reads the values that are ticked and the lines NAME=VALUE.
func (v *visit) postedParams(entries []entry) (routine.Values, error) {
	var pairs []entry
	for i, e := range entries {
		if n := strconv.Itoa(i); v.posted("varies-"+n) != "" {
			pairs = append(pairs, entry{v.posted("name-" + n), e.value})
		}
	}
	for _, line := range v.postedLines("params") {
		at := strings.IndexAny(line, "=＝")
		if at < 0 {
			return nil, errors.New(v.say("Write %q as NAME=VALUE.", line))
		}
		_, width := utf8.DecodeRuneInString(line[at:])
		pairs = append(pairs, entry{strings.TrimSpace(line[:at]), strings.TrimSpace(line[at+width:])})
	}
	params := routine.Values{}
	for _, pair := range pairs {
		if old, twice := params[pair.field]; twice && old != pair.value {
			return nil, errors.New(v.say("Two values are both named %q. Give each its own name.", pair.field))
		}
		params[pair.field] = pair.value
	}
	return params, nil
}
