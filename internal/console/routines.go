package console

import (
	"context"
	"errors"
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
			return el("li", text("h3", entry.Name), text("p.notice.bad", entry.Err.Error()))
		}
		return el("li.row", el("div.grow", link("a.title", routinePath(entry.Name), entry.Name),
			text("p.quiet.small", entry.Routine.Description)),
			theme.Plain.Badge(v.say("Steps: %d", "%d 步", len(entry.Routine.Steps))))
	}))
	if len(entries) == 0 {
		list = empty(theme.Repeat, v.say("No routines yet", "还没有流程"),
			v.say("Once a task is done, save it as a routine from the page of its run.", "任务完成后，可在其运行记录页面将它保存为流程。"),
			link("a.button.primary", "/", v.say("Give a task", "新建任务")))
	}
	title := v.say("Routines", "流程")
	v.show(page{path: "/routines", title: title, content: markup.Join(heading(title,
		v.say("A job that was done once runs again with new values, and with no model.", "做过一次的任务可以换上新的值再次运行，无需模型。")), list)})
}

// routine reads the saved routine that the path names. If it cannot, it says why and returns nil.
func (v *visit) routine() *routine.Routine {
	r, err := v.app.Routines().Named(v.r.PathValue("name"))
	if err != nil {
		v.problem(http.StatusNotFound, v.say("This routine cannot be opened", "无法打开此流程"), err.Error())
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
	v.show(page{path: routinePath(name), title: name, content: markup.Join(heading(name, r.Description), v.complaint(),
		markup.If(v.r.URL.Query().Has("saved"), good(v.say("Saved. Try it with other values.", "已保存。可以换一组值试试。"))),
		v.form("form.card.composer", routinePath(name),
			markup.Each(r.Params, func(p routine.Param) markup.HTML {
				usual := ""
				if p.Default != nil {
					usual = *p.Default
				}
				return field(paramField(p), p.Name, p.Description, v.input(paramField(p), usual))
			}),
			el("div.field", v.dryRunBox()), el("div.buttons", text("button.primary", v.say("Start", "开始")))))})
}

func (v *visit) startRoutine() {
	r := v.routine()
	if r == nil {
		return
	}
	values := map[string]string{}
	for _, p := range r.Params {
		values[p.Name] = v.r.PostFormValue(paramField(p))
	}
	opts := engine.Options{Kind: "routine", Task: r.Name, DryRun: v.posted("dry_run") != ""}
	v.fault = v.launch(opts, func(ctx context.Context, a *app.App, job *engine.Job) journal.End {
		return a.RunRoutine(ctx, job, r, values).End
	})
	if v.fault != nil {
		v.routineForm()
	}
}

// routineOffer is the form that turns a run which succeeded into a routine.
func (v *visit) routineOffer(story *replay.Story) markup.HTML {
	if end := story.End(); end == nil || end.Status != journal.Done || story.Start().Kind == "routine" {
		return markup.HTML{}
	}
	return keyed("div", el("details.card", markup.Flag("open", v.fault != nil),
		text("summary.offer", v.say("Save as a routine, to run it again with no model", "保存为流程，以后无需模型即可再次运行")),
		v.form("form", "/runs/"+story.ID+"/routine",
			el("div.pair",
				field("routine", v.say("Name", "名称"), "",
					v.input("routine", "", markup.Flag("required", true), attr("placeholder", "add-customer"))),
				field("params", v.say("Values that change", "会变化的值"),
					v.say("NAME=VALUE, one a line. Empty: the values from the task.", "名称=值，每行一项。留空：使用任务中出现的值。"),
					v.textarea("params", 2, nil))),
			el("div.buttons", text("button.primary", v.say("Save the routine", "保存流程"))))))
}

func (v *visit) saveRoutine() {
	params, err := v.postedParams()
	if err == nil {
		_, err = v.app.SaveRoutine(v.ctx, v.r.PathValue("run"), compile.Options{Name: v.posted("routine"), Params: params})
	}
	if v.fault = err; err != nil {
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
			return nil, errors.New(v.say("Write %q as NAME=VALUE.", "请把 %q 写成“名称=值”的形式。", line))
		}
		if params == nil {
			params = map[string]string{}
		}
		params[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return params, nil
}
