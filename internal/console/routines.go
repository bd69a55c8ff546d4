package console

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"deskbot/internal/app"
	"deskbot/internal/bundle"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
	"deskbot/internal/markup"
	"deskbot/internal/replay"
	"deskbot/internal/routine"
	"deskbot/internal/theme"
)

func routinePath(name string) string { return "/routines/" + url.PathEscape(name) }

func (v *visit) routines() {
	entries := v.app.Routines().List()
	list := el("ul.card.list", markup.Each(entries, v.routineEntry))
	if len(entries) == 0 {
		list = empty(theme.Repeat, v.say("No routines yet"), v.say("Record one below, or save a task that is done from the page of its run."))
	}
	title := v.say("Routines")
	v.show(page{path: "/routines", title: title, content: markup.Join(
		heading(title, v.say("A job that was done once runs again with new values, and with no model.")),
		v.errorNotice(), v.changeNotice(), list, v.recordingForm(),
		el("details.card", markup.Flag("open", v.r.URL.Path == "/imports"), text("summary.offer", v.say("Import a routine from a colleague")),
			v.uploadForm("form", "/imports", v.say("Choose a file, or drop it here"), "*"+bundle.Extension, ".zip,.yaml,.yml",
				field("name", v.say("Name"), v.say("Empty: the name that it has."), v.input("name", "")),
				el("div.buttons", text("button.primary", v.say("Import"))))),
		v.trashList())})
}

// faultOf returns what would keep a routine from running. It does not wait for MCP servers.
func (v *visit) faultOf(r *routine.Routine) error {
	if err := r.Link(v.app.Routines()); err != nil {
		return err
	}
	if slices.ContainsFunc(r.Steps, func(step *routine.Step) bool { return strings.HasPrefix(step.Action, "mcp__") }) {
		return nil
	}
	return v.app.CheckRoutine(v.r.Context(), r)
}

func (v *visit) routineEntry(entry routine.Entry) markup.HTML {
	if entry.Err != nil {
		return el("li", el("div.row", text("h3.grow", entry.Name), theme.Bad.Badge(v.say("Cannot be read")),
			v.form("form", routinePath(entry.Name)+"/manage", button("button.slim.danger", "do", "delete", v.say("Delete")))),
			text("p.notice.bad", v.plain(entry.Err)))
	}
	state := theme.Plain.Badge(v.say("Steps: %d", len(entry.Routine.Steps)))
	if v.faultOf(entry.Routine) != nil {
		state = theme.Bad.Badge(v.say("Needs correcting"))
	}
	return el("li.row", el("div.grow", link("a.title", routinePath(entry.Name), entry.Name),
		text("p.quiet.small", replay.Clip(entry.Routine.Description, 200))), state)
}

// namedRoutine reads the saved routine that the path names. If it cannot, it says why and returns nil.
func (v *visit) namedRoutine() *routine.Routine {
	r, err := v.app.Routines().Named(v.r.PathValue("name"))
	if err != nil {
		v.problem(http.StatusNotFound, v.say("This routine cannot be opened"), v.plain(err))
		return nil
	}
	_ = r.Link(v.app.Routines()) // faultOf reports it
	return r
}

func paramField(p routine.Param) string { return "param-" + url.QueryEscape(p.Name) }

func (v *visit) routinePage() {
	r := v.namedRoutine()
	if r == nil {
		return
	}
	if shot := v.snapshot.Load(); shot != nil {
		v.thumbnails.fromSnapshot(r, shot)
	}
	v.thumbnails.fromRuns(r, v.app.Config.LogsDir())
	path, steps := routinePath(r.Name), r.Tree().Steps
	var fault markup.HTML
	if err := v.faultOf(r); err != nil {
		fault = text("p.notice.bad", v.say("This needs correcting: %s", v.plain(err)))
	}
	v.show(page{path: path, title: r.Name, content: markup.Join(
		link("a.crumb", "/routines", "‹ "+v.say("Routines")),
		el("div.head", text("h1.grow", r.Name),
			markup.If(len(r.Params) > 0, el("a.button.primary", attr("href", "/sheets?routine="+url.QueryEscape(r.Name)), theme.Grid.HTML(),
				markup.Text(v.say("Run it for a spreadsheet")))),
			downloadLink("a.button", path+"/export", v.say("Export"))),
		text("p.lead", strings.TrimSpace(replay.Clip(r.Description, 300)+" "+v.scopeOf(r))),
		v.errorNotice(), v.changeNotice(), fault, v.onceForm(r),
		el("div.head.section", text("h2.grow", v.say("Steps")), markup.If(r.Windows != nil && len(v.thumbnails.missing(r)) > 0,
			v.form("form", path+"/manage", button("button.slim", "do", "shoot", v.say("Take pictures of the targets"))))),
		stepList{visit: v, routine: r}.sections(), v.addStepForm(r, steps[len(steps)-1].Step, v.say("Add a step at the end")),
		v.manageForms(r))})
}

// onceForm runs the routine once. After a run of this console it has that run's values.
func (v *visit) onceForm(r *routine.Routine) markup.HTML {
	query := v.r.URL.Query()
	var earlier onceRun
	if last := v.lastOnce.Load(); last != nil && last.run == query.Get("again") {
		earlier = *last
	}
	return el("details.card", markup.Flag("open", len(r.Params) == 0 || query.Has("again") || v.r.URL.Path == "/routines/"+r.Name && v.formError != nil),
		text("summary.offer", v.say("Run it once")),
		v.form("form", routinePath(r.Name), v.paramFields(r, earlier.values), el("div.field", v.dryRunBox(earlier.dryRun && !query.Has("real"))),
			el("div.buttons", text("button.primary", v.say("Start")))))
}

func (v *visit) paramFields(r *routine.Routine, values routine.Values) markup.HTML {
	return markup.Each(r.Params, func(p routine.Param) markup.HTML {
		name, required := paramField(p), markup.Flag("required", p.Default == nil)
		if r.IsSecret(p.Name) {
			return field(name, p.Name, p.Description, el("input", attr("id", name), attr("name", name), attr("type", "password"), attr("autocomplete", "off"), required))
		}
		usual, given := values[p.Name]
		if !given && p.Default != nil {
			usual = *p.Default
		}
		return field(name, p.Name, p.Description, v.input(name, usual, required))
	})
}

// onceRun is how a routine was last run from a form, without its secrets.
type onceRun struct {
	run    string
	values routine.Values
	dryRun bool
}

func (v *visit) startRoutine() {
	r := v.namedRoutine()
	if r == nil {
		return
	}
	v.formError = v.runOnce(r, v.posted("dry_run") != "")
	if v.formError != nil {
		v.routinePage()
	}
}

// runOnce starts a routine with the values of the form.
func (v *visit) runOnce(r *routine.Routine, dryRun bool) error {
	values, open := routine.Values{}, routine.Values{}
	for _, p := range r.Params {
		value, secret := v.r.PostFormValue(paramField(p)), r.IsSecret(p.Name)
		if strings.TrimSpace(value) == "" && p.Default == nil {
			return fmt.Errorf("%q is empty; fill it in", p.Name)
		}
		if value != "" || !secret {
			values[p.Name] = value
		}
		if !secret {
			open[p.Name] = value
		}
	}
	opts := engine.Options{Kind: "routine", Task: r.Name, DryRun: dryRun, Approver: approver{Console: v.Console, values: open}}
	return v.launchAt("", opts, func(ctx context.Context, a *app.App, job *engine.Job) journal.End {
		outcome := a.RunRoutine(ctx, job, r, values)
		if fileVersion(r.Path) == versionOf(r) { // a single step has no file to teach
			v.meet(job.ID(), outcome.Halt.Encounter())
		}
		return outcome.End
	}, func(job *engine.Job) { v.lastOnce.Store(&onceRun{job.ID(), open, dryRun}) })
}
