package console

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"deskbot/internal/agent"
	"deskbot/internal/app"
	"deskbot/internal/demo"
	"deskbot/internal/desktop"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
	"deskbot/internal/locate"
	"deskbot/internal/markup"
)

const recentRuns = 5

func (v *visit) home() {
	if !v.app.Config.Model.Named() && !v.r.URL.Query().Has("since") {
		v.welcome()
		return
	}
	if !v.awaitChange(v.newestRuns()...) {
		return
	}
	var recent markup.HTML
	if ids, _ := journal.List(v.app.Config.LogsDir()); len(ids) > 0 { // the page of all runs shows the error
		recent = keyed("div", el("div.row.section", text("h2.grow", v.say("Recent runs")),
			link("a.small", "/runs", v.say("See all"))), v.runList(ids[:min(len(ids), recentRuns)]))
	}
	v.show(page{path: "/", title: v.say("New task"), content: markup.Join(
		heading(v.say("What should deskbot do?"),
			v.say("Say it as you would to a colleague. You see each step, and can stop it at any time.")),
		v.errorNotice(), region("div", "asked", v.questionCards(v.questions.list(), "/")), v.composer(),
		region("div", "recent", recent))})
}

func (v *visit) composer() markup.HTML {
	var earlier journal.Start
	if run, err := journal.Read(v.app.Config.LogsDir(), v.r.URL.Query().Get("again")); err == nil {
		earlier = run.Start()
	}
	window := v.entered("window", strings.Join(earlier.Windows[:min(1, len(earlier.Windows))], ""))
	return v.form("form.card.composer", "/tasks", markup.Flag("data-draft", true),
		field("task", v.say("Task"), "", v.textarea("task", 4, []string{earlier.Task},
			markup.Flag("required", true), markup.Flag("autofocus", true),
			attr("placeholder", v.say("Add the customer Ada Lovelace, of London, and save the record")))),
		field("window", v.say("Window"),
			v.say("Input stays inside the window that you pick, and its dialogs."),
			v.dropdown("window", window, v.windowOptions(window))),
		el("div.field", v.dryRunBox(earlier.DryRun && !v.r.URL.Query().Has("real"))),
		el("div.buttons", text("button.primary", v.say("Start")), text("span.quiet.small", "Ctrl+Enter"),
			link("a.small.last", "/settings/model", v.say("Model: %s", describeModel(v.app.Config.Model)))))
}

func (v *visit) dryRunBox(on bool) markup.HTML {
	return v.checkbox("dry_run", on, v.say("Dry run: show the plan and change nothing"))
}

// openWindows lists the desktop's windows, or none where there is no desktop: the health page says why.
func openWindows(ctx context.Context, a *app.App) []desktop.Window {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	desk, err := a.GUI.Desktop()
	if err != nil {
		return nil
	}
	windows, _ := desk.Windows(ctx)
	return windows
}

func (v *visit) windowOptions(picked string) []option {
	options := []option{{"", v.say("Any window")}}
	for _, w := range openWindows(v.r.Context(), v.app) {
		choice := option{w.Title, w.Title + " — " + w.App}
		if w.Kind == desktop.KindWindow && w.Title != "" && !w.Own && !strings.Contains(w.Title, locate.ConsoleTitle) &&
			!slices.Contains(options, choice) {
			options = append(options, choice)
		}
	}
	// A window that has closed since it was picked must not turn into any window.
	if !slices.ContainsFunc(options, func(o option) bool { return o.value == picked }) {
		options = append(options, option{picked, picked})
	}
	return options
}

func (v *visit) startTask() {
	opts := engine.Options{Kind: "run", Task: strings.ReplaceAll(v.posted("task"), "\r\n", "\n"), DryRun: v.posted("dry_run") != ""}
	if window := v.posted("window"); window != "" {
		opts.Windows = []string{window}
	}
	if opts.Task == "" {
		v.formError = errors.New(v.say("Say what deskbot should do."))
	} else {
		v.formError = v.launch(opts, func(ctx context.Context, a *app.App, job *engine.Job) journal.End {
			return a.RunTask(ctx, job, agent.Task{Text: opts.Task})
		})
	}
	if v.formError != nil {
		v.home()
	}
}

func (v *visit) startDemo() {
	practice, err := demo.Open(v.ctx, v.app, v.lang)
	if err == nil {
		err = v.launch(practice.Options(engine.Options{}), func(ctx context.Context, a *app.App, job *engine.Job) journal.End {
			defer practice.Close()
			return practice.Run(ctx, a, job)
		})
		if err != nil {
			_ = practice.Close() // the first fault is the one to show
		}
	}
	v.formError = err
	if err != nil {
		v.home()
	}
}
