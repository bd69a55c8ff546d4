// Package demo is a first job that can do no harm: deskbot fills in a practice form in a browser window, and the form
// says whether that was done right.
package demo

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/agent"
	"deskbot/internal/app"
	"deskbot/internal/desktop"
	"deskbot/internal/engine"
	"deskbot/internal/gui"
	"deskbot/internal/journal"
	"deskbot/internal/lang"
	"deskbot/internal/model"
	"deskbot/internal/routine"
	"deskbot/internal/scene"
)

const (
	openingTime = 90 * time.Second // a browser's first start on a slow machine
	maxSteps    = 12
)

var (
	//go:embed routine.en.yaml
	englishRoutine string
	//go:embed routine.zh.yaml
	chineseRoutine string
)

// Demo is the practice form, open in its window.
type Demo struct {
	// Scripted makes it run without a model even where there is one.
	Scripted bool

	form    *form
	browser *browser
}

// Open shows the form, and returns once deskbot can read it.
func Open(ctx context.Context, a *app.App, l lang.Lang) (*Demo, error) {
	if _, err := a.GUI.Desktop(); err != nil {
		return nil, err
	}
	form, err := openForm(l)
	if err != nil {
		return nil, err
	}
	browser, err := openBrowser(ctx, form.url)
	if err != nil {
		return nil, errors.Join(err, form.server.Close())
	}
	d := &Demo{form: form, browser: browser}
	if err := d.awaitForm(ctx, a); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Demo) awaitForm(ctx context.Context, a *app.App) error {
	words, deadline := labelsIn(d.form.lang), time.After(openingTime)
	isNameField := func(e *scene.Element) bool { return e.Role == desktop.RoleTextBox && e.Name == words.name }
	for tick := time.Tick(200 * time.Millisecond); ; {
		view, err := a.Engine.Look(ctx, []string{words.title}, gui.Look{})
		if err == nil && slices.ContainsFunc(view.Scene.Elements(), isNameField) {
			return nil
		}
		if code := action.CodeOf(err); code == action.AmbiguousTarget || code == action.NoDesktop {
			return err
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return ctx.Err()
		case <-d.browser.exited:
			return fmt.Errorf("%s ended before it showed the form; name another browser in DESKBOT_BROWSER", d.browser.path)
		case <-deadline:
			return fmt.Errorf("the form's fields could not be read in %s; `deskbot doctor` checks the control tree", d.browser.path)
		}
	}
}

// Options makes a job's options those of the demo. Clicks and typing need no approval, since the lock keeps them
// inside the form; anything else that a model may try asks as usual.
func (d *Demo) Options(opts engine.Options) engine.Options {
	opts.Kind, opts.Task = "demo", d.form.task()
	opts.Windows, opts.AutoApprove = []string{labelsIn(d.form.lang).title}, []string{"click", "type"}
	return opts
}

// Run fills in the form: by the model if there is one, and otherwise by the shipped routine. The form has the last word.
func (d *Demo) Run(ctx context.Context, a *app.App, job *engine.Job) journal.End {
	say := d.form.lang.Say
	if !d.Scripted {
		_, err := a.FindModel(ctx)
		if err == nil {
			end := a.RunTask(ctx, job, agent.Task{Text: d.form.task(), MaxSteps: maxSteps})
			return d.judge(end, say("The model"))
		}
		missing, ok := errors.AsType[*model.Error](err)
		if !ok || missing.Kind != model.NoneFound {
			return journal.End{Status: journal.Failed, Summary: err.Error() + "; `deskbot demo --no-model` needs no model"}
		}
		job.Notice("%s", say("No model was found. To get one, %s.", missing.Fix.In(d.form.lang)))
	}
	job.Notice("%s", say("This is a shipped routine, not a model. It runs through the same engine and checks."))
	return d.judge(d.runRoutine(ctx, a, job), say("The shipped routine, with no model,"))
}

// shippedRoutine fills in the form in one language.
func shippedRoutine(l lang.Lang) (*routine.Routine, error) {
	source := englishRoutine
	if l == lang.Chinese {
		source = chineseRoutine
	}
	return routine.Parse([]byte(source), "demo.yaml")
}

func (d *Demo) runRoutine(ctx context.Context, a *app.App, job *engine.Job) journal.End {
	shipped, err := shippedRoutine(d.form.lang)
	if err != nil {
		return journal.End{Status: journal.Failed, Summary: err.Error()}
	}
	return a.RunRoutine(ctx, job, shipped, map[string]string{"name": d.form.want.Name, "city": d.form.want.City}).End
}

// judge holds a run that claims to be done against what the form received.
func (d *Demo) judge(end journal.End, who string) journal.End {
	if end.Status != journal.Done {
		return end
	}
	say, got := d.form.lang.Say, d.form.last()
	end.Status, end.Verified = journal.Failed, false
	switch {
	case got == nil:
		end.Summary = say("%s said that it was done, but the form received nothing.", who)
	case *got != d.form.want:
		end.Summary = say("%s sent %q and %q, which the form rejected.", who, got.Name, got.City)
	default:
		end.Status, end.Verified = journal.Done, true
		end.Summary = say("%s filled in the form, and the form confirms %q and %q.", who, got.Name, got.City)
	}
	return end
}

// Close closes the window and the form.
func (d *Demo) Close() error { return errors.Join(d.browser.close(), d.form.server.Close()) }
