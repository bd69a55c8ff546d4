package console

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"deskbot/internal/app"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
	"deskbot/internal/markup"
	"deskbot/internal/replay"
	"deskbot/internal/theme"
)

const (
	runsPerPage    = 25
	momentsPerPage = 100
	// pictureDelay is how long after its event a live run's picture is waited for.
	pictureDelay = 10 * time.Second
)

// pageOf returns the part of a list that the request's "from" names, with links to the parts around it.
func pageOf[T any](v *visit, items []T, size int) (part []T, links markup.HTML) {
	from, _ := strconv.Atoi(v.r.URL.Query().Get("from"))
	from = max(0, min(from, len(items)))
	to := min(from+size, len(items))
	at := func(n int) string { return v.r.URL.Path + "?from=" + strconv.Itoa(n) }
	return items[from:to], markup.If(len(items) > size, el("div.buttons",
		markup.If(from > 0, link("a.button", at(max(0, from-size)), v.say("Previous"))),
		markup.If(to < len(items), link("a.button", at(to), v.say("Next"))),
		text("span.quiet.small", v.say("%d to %d of %d", from+1, to, len(items)))))
}

// place is the part of the page's address that says where in its list it is.
func (v *visit) place() string {
	if from, err := strconv.Atoi(v.r.URL.Query().Get("from")); err == nil {
		return "?from=" + strconv.Itoa(from)
	}
	return ""
}

// newestRuns returns the folders of the runs that may still change.
func (v *visit) newestRuns() []string {
	ids, _ := journal.List(v.app.Config.LogsDir()) // the page itself shows the error
	dirs := ids[:min(len(ids), recentRuns)]
	for i, id := range dirs {
		dirs[i] = filepath.Join(v.app.Config.LogsDir(), id)
	}
	return dirs
}

func (v *visit) runs() {
	if !v.awaitChange(v.newestRuns()...) {
		return
	}
	var ids []string
	ids, v.formError = journal.List(v.app.Config.LogsDir())
	shown, links := pageOf(v, ids, runsPerPage)
	list := markup.Join(v.runList(shown), links)
	if len(ids) == 0 {
		list = empty(theme.Clock, v.say("No runs yet"),
			v.say("Each task is kept here, step by step, with pictures from before and after."),
			link("a.button.primary", "/", v.say("Give a task")))
	}
	title := v.say("Runs")
	v.show(page{path: "/runs" + v.place(), title: title, content: markup.Join(
		heading(title, v.say("Everything that deskbot has done, whoever asked for it.")),
		v.errorNotice(), region("div", "runs", keyed("div", list)))})
}

func (v *visit) runList(ids []string) markup.HTML {
	return el("ul.card.list", markup.Each(ids, func(id string) markup.HTML {
		story, err := replay.Read(v.app.Config.LogsDir(), id, v.lang)
		if err != nil {
			return text("li.quiet", v.say("%v", err))
		}
		word, tone := story.Status()
		facts := []string{story.Began(), story.Origin()}
		if !story.Live {
			facts = append(facts, replay.Duration(story.Took()))
		}
		return el("li.row", tone.Dot(),
			el("div.grow", link("a.title", "/runs/"+id, story.Title()), text("p.quiet.small", strings.Join(facts, " · "))),
			tone.Badge(word))
	}))
}

// story reads the run that the path names. If it cannot, it says why and returns nil.
func (v *visit) story() *replay.Story {
	story, err := replay.Read(v.app.Config.LogsDir(), v.r.PathValue("run"), v.lang)
	if err != nil {
		v.problem(http.StatusNotFound, v.say("This run cannot be shown"), v.say("%v", err))
	}
	return story
}

// runDir is the folder of the run that the path names, which never lies outside the logs.
func (v *visit) runDir() string {
	return filepath.Join(v.app.Config.LogsDir(), filepath.Base(filepath.Clean("/"+v.r.PathValue("run"))))
}

func (v *visit) run() {
	if !v.awaitChange(v.runDir()) {
		return
	}
	story := v.story()
	if story == nil {
		return
	}
	path := "/runs/" + story.ID
	timeline := replay.Timeline{Story: story, Linked: true, Source: func(p *journal.Picture) string {
		return path + "/pictures/" + p.File
	}}
	asked := slices.DeleteFunc(v.questions.list(), func(q *question) bool { return q.run != story.ID })
	word, tone := story.Status()
	if len(asked) > 0 {
		word, tone = v.say("Waiting for you"), theme.Warn
	} else if job := v.job(story.ID); job != nil && job.Paused() {
		word, tone = v.say("Paused"), theme.Warn
	}
	v.show(page{path: path + v.place(), title: word, reloads: story.Live && len(asked) == 0, content: markup.Join(
		v.errorNotice(), region("div", "run",
			keyed("div.row.top", text("h1.grow", story.Title()), el("span", attr("role", "status"), tone.Badge(word))),
			keyed("div", timeline.Facts()),
			keyed("div", timeline.Ending(), v.runControls(story)),
			v.questionCards(asked, path), v.routineOffer(story)),
		v.steps(timeline))})
}

// steps lists a run's moments: the newest first while it is live, so that they arrive where the person is looking.
func (v *visit) steps(timeline replay.Timeline) markup.HTML {
	entries, order := make([]int, len(timeline.Moments)), ""
	for i := range entries {
		entries[i] = i
	}
	if timeline.Live {
		slices.Reverse(entries)
		order = v.say("newest first")
	}
	shown, links := pageOf(v, entries, momentsPerPage)
	return markup.Join(
		region("div", "order", markup.If(len(shown) > 0,
			keyed("div.row.section", text("h2", v.say("Steps")), text("span.quiet.small", order)))),
		region("ol.timeline", "steps", markup.Each(shown, func(i int) markup.HTML {
			entry := timeline.Entry(timeline.Moments[i])
			return el("li", attr("data-key", digest(strconv.Itoa(i)+order+entry.String())), entry)
		})),
		region("div", "pages", keyed("div", links)))
}

// job returns the run's job, if it is at work in this process.
func (v *visit) job(run string) *engine.Job {
	for _, job := range v.live.App().Engine.Active() {
		if job.ID() == run {
			return job
		}
	}
	return nil
}

func (v *visit) runControls(story *replay.Story) markup.HTML {
	path := "/runs/" + story.ID
	if !story.Live {
		download := func(format replay.Format, label string) markup.HTML {
			return el("a.button", attr("href", path+"/export/"+string(format)), theme.Download.HTML(), markup.Text(label))
		}
		return el("div.buttons", download(replay.HTML, v.say("Export as a page")),
			download(replay.MP4, v.say("Export as a video")),
			markup.If(story.Start().Kind == "run", link("a.button", "/?again="+story.ID, v.say("Give this task again"))))
	}
	job, stop := v.job(story.ID), v.say("Stop")
	hold := button("button", "do", "pause", v.say("Pause"))
	switch {
	case job == nil:
		hold, stop = markup.HTML{}, v.say("Stop every job on this desktop")
	case job.Paused():
		hold = button("button.primary", "do", "resume", v.say("Resume"))
	}
	return v.form("form.buttons", path, hold, button("button.danger", "do", "stop", stop),
		text("span.quiet.small", v.say("%s stops it from any window", v.app.Config.Safety.StopKey)))
}

func (v *visit) controlRun() {
	job, order := v.job(v.r.PathValue("run")), v.posted("do")
	switch {
	case job != nil && order == "stop":
		job.Stop("you pressed Stop in the console")
	case job != nil && order == "pause":
		job.Pause("you pressed Pause in the console")
	case job != nil && order == "resume":
		job.Resume()
	case order == "stop" && journal.Live(v.runDir()):
		if _, err := engine.StopAll(app.SharedDir()); err != nil {
			v.problem(http.StatusInternalServerError, v.say("The job could not be stopped"), v.say("%v", err))
			return
		}
	}
	v.redirect(v.r.URL.EscapedPath())
}

func (v *visit) runPicture() {
	path := filepath.Join(v.runDir(), filepath.Base(v.r.PathValue("file")))
	if filepath.Ext(path) != ".png" {
		v.notFound()
		return
	}
	for deadline := time.Now().Add(pictureDelay); time.Now().Before(deadline); time.Sleep(changePoll) {
		if _, err := os.Stat(path); err == nil || !journal.Live(v.runDir()) {
			break
		}
	}
	v.w.Header().Set("Cache-Control", "private, max-age=600")
	http.ServeFile(v.w, v.r, path)
}

func (v *visit) exportRun() {
	format, err := replay.ParseFormat(v.r.PathValue("format"))
	if err != nil {
		v.notFound()
		return
	}
	story := v.story()
	if story == nil {
		return
	}
	path, err := story.Export(story.Dir, format)
	if err != nil && !errors.Is(err, replay.ErrLacksFont) {
		v.problem(http.StatusInternalServerError, v.say("The run could not be exported"), v.say("%v", err))
		return
	}
	defer os.Remove(path)
	v.w.Header().Set("Content-Disposition", "attachment; filename="+strconv.Quote(story.FileName(format)))
	v.w.Header().Set("Content-Type", "application/octet-stream")
	http.ServeFile(v.w, v.r, path)
}
