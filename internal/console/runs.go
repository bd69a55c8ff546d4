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

	"deskbot/internal/batch"
	"deskbot/internal/journal"
	"deskbot/internal/markup"
	"deskbot/internal/replay"
)

const (
	momentsPerPage = 100
	// pictureDelay is how long after its event a live run's picture is waited for.
	pictureDelay = 10 * time.Second
)

// story reads the run that the path names. If it cannot, it says why and returns nil.
func (v *visit) story() *replay.Story {
	story, err := replay.Read(v.app.Config.LogsDir(), v.r.PathValue("run"), v.lang)
	if err != nil {
		v.problem(http.StatusNotFound, v.say("This run cannot be shown"), v.plain(err))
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
	path, timeline, asked := "/runs/"+story.ID, timelineOf(story), v.questionsOf(story.ID)
	word, tone := story.Status()
	word, tone = v.liveState(story.ID, word, tone)
	var whole markup.HTML
	if title := story.Title(); len(title) > len(story.Headline()) {
		whole = el("details", text("summary", v.say("The whole task")), text("pre", title))
	}
	v.show(page{path: path + strings.TrimPrefix(v.here(), v.r.URL.EscapedPath()), title: word, reloads: story.Live && len(asked) == 0, content: markup.Join(
		v.errorNotice(), v.changeNotice(), region("div", "run",
			keyed("div.row.top", text("h1.grow", story.Headline()), el("span", attr("role", "status"), tone.Badge(word))),
			keyed("div", timeline.Facts()), markup.If(!whole.Empty(), keyed("div", whole)),
			keyed("div", v.runState(timeline)),
			v.questionCards(asked, path), v.dialogOffer(path, story.ID), v.routineOffer(story)),
		v.steps(timeline))})
}

func timelineOf(story *replay.Story) replay.Timeline {
	return replay.Timeline{Story: story, Linked: true, Source: func(p *journal.Picture) string {
		return "/runs/" + story.ID + "/pictures/" + p.File
	}}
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

// runState is a live run's controls, or else what happened and what to do now.
func (v *visit) runState(t replay.Timeline) markup.HTML {
	path := "/runs/" + t.ID
	switch {
	case t.Live && t.Start().Kind == "record":
		return v.recordingControls(t.ID)
	case t.Live:
		return v.liveControls(t.ID, path)
	}
	advice := t.Advice()
	remedies := v.remedies(t.Story, advice.Remedy)
	if _, err := batch.OriginOf(t.Dir); err == nil {
		advice = replay.Advice{Happened: v.say("This run worked through a spreadsheet.")}
		if end := t.End(); end != nil {
			advice.Words = v.plainText(end.Summary)
		}
		remedies = v.form("form", path+"/sheet", text("button.primary", v.say("See its rows")))
	}
	return t.Verdict(advice, el("div.buttons", remedies,
		downloadLink("a.button", path+"/export/"+string(replay.HTML), v.say("Export as a page")),
		downloadLink("a.button", path+"/export/"+string(replay.MP4), v.say("Export as a video"))))
}

// remedies are the buttons that lead to where something can be done about a run.
func (v *visit) remedies(story *replay.Story, remedy replay.Remedy) markup.HTML {
	start := story.Start()
	again, label := "", v.say("Give this task again")
	if start.Kind == "run" {
		again = "/?again=" + story.ID
	} else if start.Kind == "routine" && v.app.Routines().Has(start.Task) {
		again, label = routinePath(start.Task)+"?again="+story.ID, v.say("Open the routine")
	}
	first := v.remedyLink(remedy)
	switch {
	case again == "":
		return first
	case remedy == replay.RunForReal:
		return link("a.button.primary", again+"&real", v.say("Do it for real"))
	case remedy == replay.RunAgain || remedy == replay.CorrectSteps:
		return link("a.button.primary", again, label)
	}
	return markup.Join(first, link("a.button", again, label))
}

func (v *visit) remedyLink(remedy replay.Remedy) markup.HTML {
	to, found := map[replay.Remedy]option{
		replay.CheckHealth: {"/health", v.say("Check this machine")},
		replay.CheckModel:  {modelPath, v.say("Check the model")},
		replay.CheckSafety: {safetyPath, v.say("Open the safety settings")},
	}[remedy]
	return markup.If(found, link("a.button.primary", to.value, to.label))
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
		v.problem(http.StatusInternalServerError, v.say("The run could not be exported"), v.plain(err))
		return
	}
	defer os.Remove(path)
	v.attach(story.FileName(format))
	http.ServeFile(v.w, v.r, path)
}
