package console

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"deskbot/internal/journal"
	"deskbot/internal/markup"
	"deskbot/internal/poll"
	"deskbot/internal/queue"
	"deskbot/internal/replay"
	"deskbot/internal/schedule"
	"deskbot/internal/theme"
)

const (
	// queuePoll is how often an open page asks the queue's server again.
	queuePoll      = 4 * time.Second
	batchesPerPage = 20
)

// awaitPoll makes the page a live one, for what changes on other machines. It reports whether to show the page.
func (v *visit) awaitPoll() bool {
	v.version = strconv.FormatInt(time.Now().UnixNano(), 36)
	return !v.r.URL.Query().Has("since") || poll.Sleep(v.r.Context(), queuePoll) == nil
}

func (v *visit) unattended() {
	if !v.awaitPoll() {
		return
	}
	v.show(page{path: v.here(), title: v.say("Unattended"), content: markup.Join(
		heading(v.say("Unattended"), v.say("What runs by itself here, and what this desktop shares with others.")),
		region("div", "unattended", v.scheduleTable(), v.queueTables()))})
}

func (v *visit) badNotice(err error) markup.HTML {
	return keyed("p.notice.bad", markup.Text(v.plain(err)))
}

// titledTable shows a list, or the words for an empty one.
func titledTable[T any](title, none string, items []T, columns []string, cells func(T) []markup.HTML) markup.HTML {
	if len(items) == 0 {
		return keyed("section.card", text("h2", title), text("p.quiet", none))
	}
	head := func(name string) markup.HTML { return el("th", attr("scope", "col"), markup.Text(name)) }
	row := func(item T) markup.HTML {
		return el("tr", markup.Each(cells(item), func(cell markup.HTML) markup.HTML { return el("td", cell) }))
	}
	return keyed("section", text("h2", title), el("div.scroll", attr("tabindex", "0"), attr("role", "region"), attr("aria-label", title),
		el("table", el("thead", el("tr", markup.Each(columns, head))), el("tbody", markup.Each(items, row)))))
}

func clockTime(t time.Time) markup.HTML {
	return markup.If(!t.IsZero(), markup.Text(t.Local().Format(time.DateTime)))
}

func (v *visit) scheduleTable() markup.HTML {
	all, err := schedule.List(v.app.Config)
	if err != nil {
		return v.badNotice(err)
	}
	columns := []string{v.say("Routine"), v.say("Times or folder"), v.say("Next run"), v.say("State")}
	return titledTable(v.say("Schedules"), v.say("There are none. Add them under schedules in the configuration."), all, columns,
		func(s schedule.Status) []markup.HTML {
			return []markup.HTML{markup.Text(routineName(s.Routine)), markup.Text(cmp.Or(s.Cron, s.Watch)), clockTime(s.Next), v.scheduleState(s)}
		})
}

func (v *visit) scheduleState(s schedule.Status) markup.HTML {
	switch {
	case s.Running:
		return theme.Busy.Badge(v.say("Running"))
	case s.Waiting:
		return theme.Warn.Badge(v.say("Waiting for the desktop"))
	case s.Last == nil:
		return markup.HTML{}
	}
	when := clockTime(s.Last.Time)
	if s.Last.Run != "" {
		when = el("a", attr("href", "/runs/"+s.Last.Run), when)
	}
	if s.Last.Status == string(journal.Done) {
		return markup.Join(theme.Good.Badge(v.say("Done")), el("p.small", when))
	}
	return markup.Join(theme.Bad.Badge(v.say("Needs attention")), el("p.small", when), text("p.small.quiet", replay.Clip(v.plainText(s.Last.Summary), 200)))
}

func (v *visit) queueTables() markup.HTML {
	if v.app.Config.Queue.URL == "" {
		return keyed("section.card", text("h2", v.say("Shared batches")), text("p.quiet", v.say("To share rows between desktops, name a server under queue in the configuration.")))
	}
	q, err := v.app.Queue(v.r.Context(), false)
	if err != nil {
		return v.badNotice(err)
	}
	defer q.Close()
	batches, err := q.Batches(v.r.Context())
	workers, workersErr := q.Workers(v.r.Context())
	if err := cmp.Or(err, workersErr); err != nil {
		return v.badNotice(err)
	}
	slices.Reverse(batches)
	batches, links := pageOf(v, batches, batchesPerPage)
	columns := []string{v.say("File"), v.say("Routine"), v.say("Added"), v.say("Desktop")}
	return markup.Join(titledTable(v.say("Shared batches"), v.say("No batch has been shared yet."), batches, columns, func(b queue.Batch) []markup.HTML {
		return []markup.HTML{link("a", batchPath(b.ID), baseName(b.File)), markup.Text(b.Routine), clockTime(b.Added), markup.Text(b.By)}
	}), keyed("div", links), v.workerTable(workers))
}

func (v *visit) workerTable(workers []queue.Presence) markup.HTML {
	columns := []string{v.say("Desktop"), v.say("Entered"), v.say("State")}
	return titledTable(v.say("Desktops at work"), v.say("No desktop is taking rows."), workers, columns, func(w queue.Presence) []markup.HTML {
		doing := markup.Text(v.say("Ready"))
		if w.Waiting != "" {
			doing = markup.Text(v.plainText(w.Waiting))
		} else if w.Batch != "" {
			doing = link("a", batchPath(w.Batch), v.say("line %d of %s", w.Line, w.Batch))
		}
		return []markup.HTML{markup.Text(w.Name), markup.Text(strconv.Itoa(w.Done)), doing}
	})
}
