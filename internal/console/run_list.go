package console

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/unicode/norm"

	"deskbot/internal/journal"
	"deskbot/internal/lang"
	"deskbot/internal/markup"
	"deskbot/internal/replay"
	"deskbot/internal/theme"
)

const runsPerPage = 25

// runEntry is what lists and searches need of a run.
type runEntry struct {
	id, headline, facts string
	word, kind          string
	tone                theme.Tone
	began               time.Time
	live                bool
	searched            string // its task, its last word and what it typed, folded
	err                 error
	advice              replay.Advice
	last                []replay.Moment // the last input that it sent, and its last action

	size int64 // of the journal that was read
	lang lang.Lang
}

// runIndex keeps a journal from being read again until it has changed.
type runIndex struct {
	mu      sync.Mutex
	entries map[string]*runEntry
}

func fold(text string) string { return strings.ToLower(norm.NFKC.String(text)) }

func (x *runIndex) entry(logs, id string, l lang.Lang) *runEntry {
	x.mu.Lock()
	defer x.mu.Unlock()
	dir := filepath.Join(logs, id)
	size := journal.Progress(dir)
	if e := x.entries[id]; e != nil && e.size == size && e.lang == l && (!e.live || journal.Live(dir)) {
		return e
	}
	e := &runEntry{id: id, size: size, lang: l}
	story, err := replay.Read(logs, id, l)
	if err != nil {
		e.err = err
		return e
	}
	e.word, e.tone = story.Status()
	e.headline, e.kind, e.began, e.live = story.Headline(), story.Start().Kind, story.Events[0].Time, story.Live
	e.facts = story.Began() + " · " + story.Origin()
	words := append(story.Entered(), story.Title(), e.facts, e.word, id)
	if end := story.End(); end != nil {
		e.facts += " · " + replay.DurationIn(l, story.Took())
		words = append(words, end.Summary)
	}
	e.advice, e.last = story.Advice(), lastActions(story)
	e.searched = fold(strings.Join(words, "\n"))
	x.entries[id] = e
	return e
}

func lastActions(story *replay.Story) (moments []replay.Moment) {
	for _, a := range slices.Backward(story.Attempts()) {
		sent := a.Result == nil || a.Result.Sent
		if sent || moments == nil {
			moments = slices.Insert(moments, 0, replay.Moment{Attempt: new(a)})
		}
		if sent {
			break
		}
	}
	return moments
}

// keep forgets the runs that have been removed.
func (x *runIndex) keep(newestFirst []string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	maps.DeleteFunc(x.entries, func(id string, _ *runEntry) bool {
		return len(newestFirst) == 0 || id < newestFirst[len(newestFirst)-1]
	})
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
	v.runIndex.keep(ids)
	found := v.filterRuns(slices.Clone(ids))
	shown, links := pageOf(v, found, runsPerPage)
	list := markup.Join(v.runList(shown), links)
	if len(ids) == 0 {
		list = empty(theme.Clock, v.say("No runs yet"),
			v.say("Each task is kept here, step by step, with pictures from before and after."),
			link("a.button.primary", "/", v.say("Give a task")))
	} else if len(found) == 0 {
		list = empty(theme.Clock, v.say("No run matches"), "", link("a.button", "/runs", v.say("See all")))
	}
	title := v.say("Runs")
	v.show(page{path: v.here(), title: title, content: markup.Join(
		heading(title, v.say("Everything that deskbot has done, whoever asked for it.")),
		v.errorNotice(), markup.If(len(ids) > 0, v.runFilters()), region("div", "runs", keyed("div", list)))})
}

func (v *visit) runFilters() markup.HTML {
	query := v.r.URL.Query()
	filter := func(name, label string, options ...option) markup.HTML {
		return v.dropdown(name, query.Get(name), append([]option{{"", label}}, options...), attr("aria-label", label))
	}
	hint := v.say("Search tasks and the values that were entered")
	return el("form.filters", attr("role", "search"),
		v.input("q", query.Get("q"), attr("type", "search"), attr("placeholder", hint), attr("aria-label", hint)),
		filter("state", v.say("Any result"), option{"good", v.say("Done")}, option{"trouble", v.say("Needs a look")},
			option{"live", v.say("Running")}),
		filter("kind", v.say("Any kind"), option{"run", v.say("Task")}, option{"routine", v.say("Routine")},
			option{"record", v.say("Recording")}, option{"mcp", "MCP"}, option{"gateway", v.say("Gateway")}),
		filter("days", v.say("Any time"), option{"1", v.say("Today")}, option{"7", v.say("Last 7 days")}),
		text("button", v.say("Search")))
}

// filterRuns keeps the runs that the request asks for. With no filter it reads none.
func (v *visit) filterRuns(ids []string) []string {
	query := v.r.URL.Query()
	words, state, kind := strings.Fields(fold(query.Get("q"))), query.Get("state"), query.Get("kind")
	var since time.Time
	if days := v.number("days"); days > 0 {
		year, month, day := time.Now().Date()
		since = time.Date(year, month, day+1-days, 0, 0, 0, 0, time.Local)
	}
	if len(words) == 0 && state+kind == "" && since.IsZero() {
		return ids
	}
	return slices.DeleteFunc(ids, func(id string) bool {
		e := v.runIndex.entry(v.app.Config.LogsDir(), id, v.lang)
		inState := map[string]bool{"": true, "good": e.tone == theme.Good, "live": e.live, "trouble": e.tone == theme.Bad || e.tone == theme.Warn}
		return !inState[state] || kind != "" && e.kind != kind || e.began.Before(since) ||
			slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(e.searched, word) })
	})
}

func (v *visit) runList(ids []string) markup.HTML {
	return el("ul.card.list", markup.Each(ids, func(id string) markup.HTML {
		e := v.runIndex.entry(v.app.Config.LogsDir(), id, v.lang)
		if e.err != nil {
			return text("li.quiet", v.plain(e.err))
		}
		word, tone := v.liveState(id, e.word, e.tone)
		return el("li.row", tone.Dot(), el("div.grow", link("a.title", "/runs/"+id, e.headline), text("p.quiet.small", e.facts)),
			tone.Badge(word))
	}))
}
