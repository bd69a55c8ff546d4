package console

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"deskbot/internal/app"
	"deskbot/internal/compile"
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
	list := el("ul.card.list", markup.Each(entries, func(entry routine.Entry) markup.HTML {
		if entry.Err != nil {
			return el("li", text("h3", entry.Name), text("p.notice.bad", v.say("%v", entry.Err)))
		}
		return el("li.row", el("div.grow", link("a.title", routinePath(entry.Name), entry.Name),
			text("p.quiet.small", entry.Routine.Description)),
			theme.Plain.Badge(v.say("Steps: %d", len(entry.Routine.Steps))))
	}))
	if len(entries) == 0 {
		list = empty(theme.Repeat, v.say("No routines yet"),
			v.say("Once a task is done, save it as a routine from the page of its run."),
			link("a.button.primary", "/", v.say("Give a task")))
	}
	title := v.say("Routines")
	v.show(page{path: "/routines", title: title, content: markup.Join(heading(title,
		v.say("A job that was done once runs again with new values, and with no model.")), list)})
}

// routine reads the saved routine that the path names. If it cannot, it says why and returns nil.
func (v *visit) routine() *routine.Routine {
	r, err := v.app.Routines().Named(v.r.PathValue("name"))
	if err != nil {
		v.problem(http.StatusNotFound, v.say("This routine cannot be opened"), v.say("%v", err))
		return nil
	}
	return r
}

func paramField(p routine.Param) string { return "param-" + url.QueryEscape(p.Name) }

func (v *visit) routineForm() {
	r := v.routine()
	if r == nil {
		return
	}
	name := v.r.PathValue("name")
	v.show(page{path: routinePath(name), title: name, content: markup.Join(heading(name, r.Description), v.errorNotice(),
		markup.If(v.r.URL.Query().Has("saved"), v.savedNotice(r)),
		v.form("form.card.composer", routinePath(name),
			markup.Each(r.Params, func(p routine.Param) markup.HTML {
				usual := ""
				if p.Default != nil {
					usual = *p.Default
				}
				if p.Secret {
					box := el("input", attr("id", paramField(p)), attr("name", paramField(p)), attr("type", "password"),
						attr("autocomplete", "off"), markup.Flag("required", p.Default == nil))
					return field(paramField(p), p.Name, p.Description, box)
				}
				return field(paramField(p), p.Name, p.Description, v.input(paramField(p), usual, markup.Flag("required", p.Default == nil)))
			}),
			el("div.field", v.dryRunBox()), el("div.buttons", text("button.primary", v.say("Start")))))})
}

// savedNotice follows the saving of a routine, with what should be checked in it.
func (v *visit) savedNotice(r *routine.Routine) markup.HTML {
	notices := []markup.HTML{good(v.say("Saved. Try it with other values."))}
	r.Review(func(format string, args ...any) {
		notices = append(notices, text("p.notice", v.lang.Say(format, args...)))
	})
	return markup.Join(notices...)
}

func (v *visit) startRoutine() {
	r := v.routine()
	if r == nil {
		return
	}
	values := map[string]string{}
	for _, p := range r.Params {
		value := v.r.PostFormValue(paramField(p))
		if strings.TrimSpace(value) == "" && p.Default == nil {
			v.formError = fmt.Errorf("%q is empty; fill it in", p.Name)
			v.routineForm()
			return
		}
		if value != "" || !p.Secret {
			values[p.Name] = value
		}
	}
	opts := engine.Options{Kind: "routine", Task: r.Name, DryRun: v.posted("dry_run") != ""}
	v.formError = v.launch(opts, func(ctx context.Context, a *app.App, job *engine.Job) journal.End {
		return a.RunRoutine(ctx, job, r, values).End
	})
	if v.formError != nil {
		v.routineForm()
	}
}

// routineOffer is the form that turns a run which succeeded into a routine.
func (v *visit) routineOffer(story *replay.Story) markup.HTML {
	if end := story.End(); end == nil || end.Status != journal.Done || story.Start().Kind == "routine" {
		return markup.HTML{}
	}
	return keyed("div", el("details.card", markup.Flag("open", v.formError != nil),
		text("summary.offer", v.say("Save as a routine, to run it again with no model")),
		v.form("form", "/runs/"+story.ID+"/routine",
			el("div.pair",
				field("routine", v.say("Name"), "",
					v.input("routine", "", markup.Flag("required", true), attr("placeholder", "add-customer"))),
				field("params", v.say("Values that change"),
					v.say("NAME=VALUE, one a line. Empty: the values from the task."),
					v.textarea("params", 2, nil))),
			el("div.buttons", text("button.primary", v.say("Save the routine"))))))
}

func (v *visit) saveRoutine() {
	params, err := v.postedParams()
	if err == nil {
		_, err = v.app.SaveRoutine(v.ctx, v.r.PathValue("run"), compile.Options{Name: v.posted("routine"), Params: params})
	}
	v.formError = err
	if err != nil {
		v.run()
		return
	}
	v.redirect(routinePath(v.posted("routine")) + "?saved")
}

// postedParams reads the lines NAME=VALUE, or returns nil if there are none.
func (v *visit) postedParams() (params map[string]string, err error) {
	for _, line := range v.postedLines("params") {
		name, value, found := strings.Cut(line, "=")
		if !found {
			return nil, errors.New(v.say("Write %q as NAME=VALUE.", line))
		}
		if params == nil {
			params = map[string]string{}
		}
		params[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return params, nil
}
