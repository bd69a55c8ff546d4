package console

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"deskbot/internal/batch"
	"deskbot/internal/journal"
	"deskbot/internal/markup"
	"deskbot/internal/replay"
	"deskbot/internal/theme"
)

const (
	rowsPerPage = 50
	// shownDoubts is how many rows to decide get a card at once.
	shownDoubts = 3
	// mappingForm is the id of the form that the start buttons belong to, so that no unsaved choice is passed over.
	mappingForm = "mapping"
)

// rowGroup is some statuses that the person sees as one.
type rowGroup string

const (
	groupNew     rowGroup = "new"
	groupDone    rowGroup = "done"
	groupEarlier rowGroup = "earlier"
	groupMissed  rowGroup = "missed"
	groupDecide  rowGroup = "decide"
	groupLeft    rowGroup = "left"
)

func undecided(s batch.Status) bool {
	return s == batch.InDoubt || s == batch.Edited || s == batch.Duplicate
}

// sheetPage is a spreadsheet as one request shows it.
type sheetPage struct {
	*visit
	sheetView
	rows   []batch.Row
	counts map[rowGroup]int
	token  string // what the page shows; see seen
}

func (p *sheetPage) groupOf(row batch.Row) rowGroup {
	switch {
	case undecided(row.Status):
		return groupDecide
	case row.Status == batch.Rejected || row.Status == batch.Failed:
		return groupMissed
	case row.Status == batch.Skipped || row.Status == batch.Hidden:
		return groupLeft
	case row.Status != batch.Done:
		return groupNew
	case slices.Contains(p.Runs, row.Run):
		return groupDone
	}
	return groupEarlier
}

func (v *visit) sheetPage() {
	s := v.namedSheet()
	if s == nil || !v.awaitChange(v.newestRuns()...) {
		return
	}
	p := &sheetPage{visit: v, sheetView: s.view(v.ctx, v.app), counts: map[rowGroup]int{}}
	p.rows, p.token = p.report.Rows, p.seen()
	for _, row := range p.rows {
		p.counts[p.groupOf(row)]++
	}
	run, name := p.lastRun(), filepath.Base(p.Path)
	asked := v.questionsOf(run)
	word, tone := p.state()
	table, links := p.table()
	v.show(page{path: v.here(), title: word, reloads: p.working && len(asked) == 0, content: markup.Join(
		link("a.crumb", "/sheets", "‹ "+v.say("Spreadsheets")), v.errorNotice(),
		region("div", "sheet",
			keyed("div", el("div.head", text("h1.grow", name), el("span", attr("role", "status"), tone.Badge(word))), p.subtitle()),
			markup.If(!p.working, keyed("div", v.changeNotice(), el("span"))),
			v.questionCards(asked, s.page()), p.statusCard(), p.doubts(), markup.If(!p.working, v.dialogOffer(s.page(), p.Runs...)), p.mapping(), p.countLinks()),
		table, region("div", "pages", keyed("div", links), p.footer()))})
}

func (p *sheetPage) state() (string, theme.Tone) {
	switch {
	case p.working:
		return p.liveState(p.lastRun(), p.say("Running"), theme.Busy)
	case p.fault != nil:
		return p.say("Not ready"), theme.Bad
	case p.counts[groupDecide] > 0:
		return p.say("Waiting for you"), theme.Warn
	case p.halted():
		entry := p.entryOf(p.sheetView, p.lastRun())
		return cmp.Or(entry.word, p.say("Stopped")), cmp.Or(entry.tone, theme.Plain)
	case p.counts[groupNew] > 0:
		return p.say("Ready"), theme.Busy
	case p.counts[groupMissed] > 0:
		return p.say("Finished, with rows left out"), theme.Warn
	}
	return p.say("Done"), theme.Good
}

// halted reports a last run that ended badly, and left rows.
func (p *sheetPage) halted() bool {
	failed := slices.ContainsFunc(p.rows, func(row batch.Row) bool { return row.Status == batch.Failed })
	record := p.sheetRecord
	return len(record.Runs) > 0 && record.Ended != journal.Done && (p.counts[groupNew] > 0 || failed)
}

func (p *sheetPage) subtitle() markup.HTML {
	record := p.sheetRecord
	if p.routine == nil {
		return text("p.lead", cmp.Or(replay.Clip(record.Task, 200), routineName(record.Routine)))
	}
	name := markup.Text(p.routine.Name)
	if p.app.Routines().Has(p.routine.Name) {
		name = link("a", routinePath(p.routine.Name), p.routine.Name)
	}
	return el("p.lead", markup.Text(p.say("Routine")+" "), name)
}

func card(tone theme.Tone, content ...markup.HTML) markup.HTML {
	return keyed("section.card.verdict.is-"+string(tone), tone.Dot(), el("div", markup.Join(content...)))
}

// statusCard says how the spreadsheet stands, and what to do now.
func (p *sheetPage) statusCard() markup.HTML {
	_, tone := p.state()
	due, missed, run := p.counts[groupNew], p.counts[groupMissed], p.lastRun()
	var advice replay.Advice
	switch {
	case p.working:
		return markup.Join(p.progressCard(tone), keyed("div", p.liveControls(run, p.page())))
	case p.fault != nil && p.unmapped() != nil:
		return card(tone, text("h2", p.say("These rows cannot be entered yet.")),
			text("p.words", p.say("Choose below which column holds each of these: %s", strings.Join(p.unmapped(), ", "))))
	case p.fault != nil:
		return card(tone, text("h2", p.say("These rows cannot be entered yet.")), text("p.words", p.plain(p.fault)),
			text("p.words.quiet", p.say("Choose the columns below, or correct the file or the routine.")))
	case p.counts[groupDecide] > 0:
		advice.Happened = p.say("Rows for you to decide: %d", p.counts[groupDecide])
		advice.Next = p.say("Look for each in your program, then answer below.")
	case p.halted():
		advice = p.entryOf(p.sheetView, run).advice
		advice.Next = strings.TrimSpace(advice.Next + "\n" + p.say("When you go on, no row is entered twice."))
	case due > 0 && p.counts[groupDone] > 0:
		advice.Happened = p.say("Entered so far: %d. Still to enter: %d.", p.counts[groupDone], due)
		advice.Next = p.say("Check in your program that it is right, then go on.")
	case due > 0:
		advice.Happened = p.say("Rows to enter: %d", due)
		advice.Next = p.say("Open your program at its starting screen. It is best to try one row first.")
	case missed > 0:
		advice.Happened = p.say("Entered: %d. Not entered: %d.", p.counts[groupDone], missed)
		advice.Next = p.say("The table says why. Correct those rows in your file and give it again: only they are entered.")
	default:
		advice.Happened = p.say("No row is left to enter.")
	}
	return card(tone, text("h2", cmp.Or(advice.Happened, p.say("It could not finish."))), text("p.words", advice.Words),
		text("p.words.quiet", advice.Next), el("div.buttons", p.startButtons(), p.remedyLink(advice.Remedy), p.resultsLink()))
}

func (p *sheetPage) startButtons() markup.HTML {
	due, missed := p.counts[groupNew], p.counts[groupMissed]
	start := func(selector, order, label string) markup.HTML {
		return button(selector, "do", order, label, attr("form", mappingForm))
	}
	blocked := slices.ContainsFunc(p.rows, func(row batch.Row) bool { return row.Status == batch.InDoubt || row.Status == batch.Edited })
	switch {
	case blocked || due+missed == 0:
		return markup.HTML{}
	case due == 0:
		return markup.Join(link("a.button", "/sheets?routine="+url.QueryEscape(routineName(p.Routine)), p.say("Give the corrected file")),
			start("button", "start", p.say("Try those rows again")))
	case p.counts[groupDone] == 0:
		return markup.Join(start("button.primary", "try", p.say("Try one row")), start("button", "start", p.say("Enter all")))
	}
	return markup.Join(start("button.primary", "start", p.say("Enter the rest")), start("button", "try", p.say("Try one row")))
}

func (p *sheetPage) resultsLink() markup.HTML {
	if _, err := os.Stat(p.Results); err != nil || len(p.Runs) == 0 {
		return markup.HTML{}
	}
	selector := "a.button"
	if p.counts[groupNew]+p.counts[groupDecide] == 0 {
		selector += ".primary"
	}
	return downloadLink(selector, p.page()+"/results", p.say("Download the results"))
}

func (p *sheetPage) progressCard(tone theme.Tone) markup.HTML {
	total, handled := len(p.rows), len(p.rows)-p.counts[groupNew]
	note := ""
	switch {
	case p.routine == nil:
		note = p.say("The model is doing the first row.")
	case p.progress.Left > 0:
		note = p.say("About %s left", replay.DurationIn(p.lang, p.progress.Remaining))
	}
	title := p.say("%d of %d rows", handled, total)
	return card(tone, el("div.head", text("h2.grow", title), text("span.quiet", note)),
		el("progress", attr("max", strconv.Itoa(total)), attr("value", strconv.Itoa(handled)), attr("aria-label", title)))
}

// doubts asks about the rows that may have been entered already. Those that were cut short come first.
func (p *sheetPage) doubts() markup.HTML {
	if p.working || p.counts[groupDecide] == 0 {
		return markup.HTML{}
	}
	var begun, known []batch.Row
	for _, row := range p.rows {
		if row.Status == batch.InDoubt {
			begun = append(begun, row)
		} else if undecided(row.Status) {
			known = append(known, row)
		}
	}
	var all markup.HTML
	if len(known) > 1 {
		all = keyed("section.card", text("h2", p.say("%d rows are like rows that were entered before.", len(known))),
			p.answerForm("all", p.say("Leave them all out"), p.say("Enter them all again")))
	}
	asked := slices.Concat(begun, known)
	return markup.Join(all, markup.Each(asked[:min(len(asked), shownDoubts)], p.doubt))
}

func (p *sheetPage) answerForm(line, skip, redo string) markup.HTML {
	return p.form("form.buttons", p.page(), hidden("seen", p.token), hidden("line", line),
		button("button", "do", string(batch.Skip), skip), button("button", "do", string(batch.Redo), redo))
}

func (p *sheetPage) doubt(row batch.Row) markup.HTML {
	var values []markup.HTML
	for at, cell := range row.Cells {
		values = append(values, el("div", text("dt", p.report.Columns[at]), text("dd", cell)))
	}
	line, shown := strconv.Itoa(row.Line), el("dl.details.values", markup.Join(values...))
	if row.Status != batch.InDoubt {
		return keyed("section.card.question", text("h2", p.say("Line %d is like a row that was entered before.", row.Line)),
			text("p.quiet", row.Detail.In(p.lang)), shown, p.answerForm(line, p.say("Leave it out"), p.say("Enter it again")))
	}
	entry := p.entryOf(p.sheetView, row.Run)
	if entry.live {
		return keyed("p.notice.busy", markup.Text(p.say("Another deskbot is entering line %d.", row.Line)))
	}
	return keyed("section.card.question", text("h2", p.say("Did line %d go in?", row.Line)),
		text("p.quiet", p.say("deskbot began this row, and did not see it finish. Look for it in your program, and leave the program at its starting screen.")),
		shown, p.answerForm(line, p.say("It went in"), p.say("Enter it again")), p.lastPictures(entry))
}

func (p *sheetPage) countLinks() markup.HTML {
	if p.fault != nil {
		return markup.HTML{}
	}
	p.counts[""] = len(p.rows)
	groups := []option{
		{"", p.say("All rows")}, {string(groupNew), p.say("To enter")}, {string(groupDone), p.say("Entered")},
		{string(groupEarlier), p.say("Entered before")}, {string(groupMissed), p.say("Not entered")},
		{string(groupDecide), p.say("To decide")}, {string(groupLeft), p.say("Left by you")},
	}
	return keyed("nav.counts", markup.Each(groups, func(group option) markup.HTML {
		count := p.counts[rowGroup(group.value)]
		rare := group.value == string(groupLeft) || group.value == string(groupMissed)
		return markup.If(count > 0 || !rare, el("a", attr("href", p.page()+"?show="+group.value),
			markup.If(group.value == p.r.URL.Query().Get("show"), attr("aria-current", "true")),
			text("strong", strconv.Itoa(count)), markup.Text(group.label)))
	}))
}

// table shows one page of the rows. Unless the person has turned to another, it follows the row that is being entered.
func (p *sheetPage) table() (table, links markup.HTML) {
	listed, from := p.rows, p.number("from")
	if show := rowGroup(p.r.URL.Query().Get("show")); show != "" {
		listed = slices.DeleteFunc(slices.Clone(listed), func(row batch.Row) bool { return p.groupOf(row) != show })
	}
	if p.working && !p.r.URL.Query().Has("from") {
		from = slices.IndexFunc(listed, func(row batch.Row) bool { return row.Status == batch.Working || row.Status == batch.Pending }) - 3
	}
	shown, links := pageFrom(p.visit, listed, from, rowsPerPage)
	head := func(name string) markup.HTML { return el("th", attr("scope", "col"), markup.Text(name)) }
	return el("div.scroll", attr("tabindex", "0"), attr("role", "region"), attr("aria-label", p.say("All rows")), el("table",
		region("thead", "columns", keyed("tr", head(p.say("Line")), markup.If(p.fault == nil, head(p.say("State"))), markup.Each(p.report.Columns, head),
			markup.If(p.fault == nil, head(p.say("Why"))))),
		region("tbody", "rows", markup.Each(shown, p.row)))), links
}

func (p *sheetPage) row(row batch.Row) markup.HTML {
	word, tone := p.rowState(row)
	selector, detail := "tr", ""
	if row.Status == batch.Working {
		selector = "tr.current"
	}
	if row.Status == batch.Rejected {
		detail = row.Detail.EN // the program's own words
	} else if group := p.groupOf(row); group == groupMissed || group == groupDecide && row.Status != batch.InDoubt {
		detail = replay.Plain(p.lang, row.Detail.In(p.lang))
	}
	cell := func(value string) markup.HTML { return el("td", markup.Text(replay.Clip(value, 120))) }
	return keyed(selector, text("td.quiet", strconv.Itoa(row.Line)), markup.If(p.fault == nil, el("td", tone.Badge(word))), markup.Each(row.Cells, cell),
		markup.If(p.fault == nil, el("td.detail", markup.Text(detail))))
}

func (p *sheetPage) rowState(row batch.Row) (string, theme.Tone) {
	switch row.Status {
	case batch.Working:
		return p.say("Working"), theme.Busy
	case batch.Pending:
		return p.say("To enter"), theme.Plain
	case batch.Done:
		if p.groupOf(row) == groupEarlier {
			return p.say("Entered before"), theme.Good
		}
		return p.say("Entered"), theme.Good
	case batch.Rejected:
		return p.say("Refused by the program"), theme.Bad
	case batch.Failed:
		return p.say("Not entered"), theme.Bad
	case batch.Skipped, batch.Hidden:
		return p.say("Left by you"), theme.Plain
	case batch.InDoubt, batch.Edited, batch.Duplicate:
		return p.say("To decide"), theme.Warn
	}
	return "", theme.Plain
}

func (p *sheetPage) footer() markup.HTML {
	record := p.sheetRecord
	return keyed("div.buttons",
		markup.If(len(record.Runs) > 0, link("a.small", "/runs/"+record.lastRun(), p.say("Each step of the last run"))),
		markup.If(record.Lesson != "", link("a.small", "/runs/"+record.Lesson, p.say("How the model did the first row"))),
		markup.If(!p.working, el("details.last", text("summary", p.say("Remove from the list")),
			p.form("form.buttons", p.page(), hidden("seen", p.token),
				button("button.slim.danger", "do", "remove", p.say("Delete deskbot's copy of the file, and the results"))))))
}
