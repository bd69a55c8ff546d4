package console

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"deskbot/internal/app"
	"deskbot/internal/diag"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
	"deskbot/internal/markup"
	"deskbot/internal/replay"
	"deskbot/internal/theme"
)

// doubleClick is how long after a form the same form again counts as the same press.
const doubleClick = 2 * time.Second

// work is what a job does. The console ends the job.
type work func(context.Context, *app.App, *engine.Job) journal.End

// launched is a job that the console has started.
type launched struct {
	run, title string
	page       string // where it is watched
	form       string // a digest of the form that started it
	at         time.Time
	ended      chan struct{}
}

func (l *launched) working() bool {
	if l == nil {
		return false
	}
	select {
	case <-l.ended:
		return false
	default:
		return true
	}
}

// launch starts a job that asks at the console, leaves it working, and takes the person to its run.
func (v *visit) launch(opts engine.Options, do work) error { return v.launchAt("", opts, do, nil) }

// launchAt is launch for a job that is watched on a page of its own. Started is called before the job works. There is
// one job at a time, and a double click does its work once.
func (v *visit) launchAt(page string, opts engine.Options, do work, started func(*engine.Job)) error {
	v.changing.Lock()
	defer v.changing.Unlock()
	if v.repeated() {
		return nil
	}
	if err := v.idle(); err != nil {
		return err
	}
	a := v.live.App()
	if opts.Approver == nil {
		opts.Approver = v.Approver("")
	}
	job, err := a.Engine.Start(opts)
	if err != nil {
		return err
	}
	if page == "" {
		page = "/runs/" + job.ID()
	}
	this := &launched{run: job.ID(), title: opts.Task, page: page, form: v.formDigest(), at: time.Now(), ended: make(chan struct{})}
	ctx, cancel := job.Context(v.ctx)
	if started != nil {
		started(job)
	}
	v.latest.Store(this)
	v.jobs.Go(func() {
		defer close(this.ended)
		defer cancel()
		var end journal.End
		if err := diag.Contain(func() { end = do(ctx, a, job) }); err != nil {
			end = journal.End{Status: journal.Failed, Summary: err.Error()}
		}
		_ = diag.Contain(func() { // only the log is left to tell
			job.End(end)
			if opts.Kind == "routine" || opts.Kind == "record" { // their program covers the page
				v.raiseConsole(v.ctx)
			}
		})
	})
	v.redirect(page)
	return nil
}

func (v *visit) formDigest() string { return digest(v.r.URL.Path + "?" + v.r.PostForm.Encode()) }

// repeated answers the second half of a double click as the first was answered.
func (v *visit) repeated() bool {
	last := v.latest.Load()
	if last == nil || last.form != v.formDigest() || !last.working() && time.Since(last.at) > doubleClick {
		return false
	}
	v.redirect(last.page)
	return true
}

// idle reports a job at work, under which no other starts and the rules must not change.
func (v *visit) idle() error {
	active := v.live.App().Engine.Active()
	switch {
	case len(active) == 0:
		if last := v.latest.Load(); last != nil {
			<-last.ended // its journal is being closed
		}
		return nil
	case len(v.questions.list()) > 0:
		return errors.New(v.say("A job is waiting for your answer. Answer it or stop it, then try again."))
	case slices.ContainsFunc(active, (*engine.Job).Paused):
		return errors.New(v.say("A job is paused. Resume it or stop it, then try again."))
	}
	return errors.New(v.say("A job is running. Try again once it has ended."))
}

// jobsOf returns the jobs of this process that belong to a run. The console's own job may have started another.
func (c *Console) jobsOf(run string) []*engine.Job {
	return slices.DeleteFunc(c.live.App().Engine.Active(), func(job *engine.Job) bool {
		asker, _ := job.Options().Approver.(approver)
		own := asker.Console != nil && asker.caller == ""
		return job.ID() != run && (!own || !c.isLatest(run))
	})
}

func (c *Console) isLatest(run string) bool {
	last := c.latest.Load()
	return last.working() && last.run == run
}

// questionsOf returns the open questions of a run.
func (c *Console) questionsOf(run string) []*question {
	return slices.DeleteFunc(c.questions.list(), func(q *question) bool { return q.run != run && (q.caller != "" || !c.isLatest(run)) })
}

// liveState says how a live run stands, given what its journal says. Every page asks here.
func (v *visit) liveState(run, word string, tone theme.Tone) (string, theme.Tone) {
	switch {
	case len(v.questionsOf(run)) > 0:
		return v.say("Waiting for you"), theme.Warn
	case slices.ContainsFunc(v.jobsOf(run), (*engine.Job).Paused):
		return v.say("Paused"), theme.Warn
	}
	return word, tone
}

// activity tells of the console's job on every page but its own.
func (v *visit) activity(path string) markup.HTML {
	var bar markup.HTML
	if last := v.latest.Load(); last.working() && len(v.jobsOf(last.run)) > 0 && bare(path) != last.page && bare(path) != "/runs/"+last.run {
		word, tone := v.liveState(last.run, v.say("Running"), theme.Busy)
		bar = keyed("div", el("a.activity", attr("href", last.page), tone.Badge(word),
			el("span.name", markup.Text(replay.Clip(last.title, 80))), text("span.quiet.small", v.say("Open"))))
	}
	return region("div", "activity", bar)
}

// liveControls pause, resume and stop a run, and return to a page.
func (v *visit) liveControls(run, back string) markup.HTML {
	jobs, stop := v.jobsOf(run), v.say("Stop")
	hold, why := button("button", "do", "pause", v.say("Pause")), markup.HTML{}
	switch {
	case len(jobs) == 0:
		hold, stop = markup.HTML{}, v.say("Stop every job on this desktop")
	case slices.ContainsFunc(jobs, (*engine.Job).Paused):
		hold = button("button.primary", "do", "resume", v.say("Resume"))
		why = text("p.notice.warn", v.say("It is paused, as it is whenever you use the mouse or keyboard. Press Resume, then let go of both."))
	}
	return markup.Join(why, v.form("form.buttons", "/runs/"+run, hidden("back", back), hold, button("button.danger", "do", "stop", stop),
		text("span.quiet.small", v.say("%s stops it from any window", v.app.Config.Safety.StopKey))))
}

func (v *visit) controlRun() {
	jobs, order := v.jobsOf(v.r.PathValue("run")), v.posted("do")
	for _, job := range jobs {
		switch order {
		case "stop":
			job.Stop("you pressed Stop in the console")
		case "pause":
			job.Pause("you pressed Pause in the console")
		case "resume":
			job.Resume()
		}
	}
	if len(jobs) == 0 && order == "stop" && journal.Live(v.runDir()) {
		if _, err := engine.StopAll(app.SharedDir()); err != nil {
			v.problem(http.StatusInternalServerError, v.say("The job could not be stopped"), v.plain(err))
			return
		}
	}
	if v.posted("back") == "" {
		v.redirect(v.r.URL.EscapedPath())
		return
	}
	v.goBack()
}
