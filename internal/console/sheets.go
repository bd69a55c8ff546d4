package console

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"deskbot/internal/agent"
	"deskbot/internal/app"
	"deskbot/internal/batch"
	"deskbot/internal/compile"
	"deskbot/internal/disk"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
	"deskbot/internal/markup"
	"deskbot/internal/replay"
	"deskbot/internal/routine"
	"deskbot/internal/rows"
	"deskbot/internal/theme"
)

const sheetTypes = ".xlsx,.xlsm,.xls,.ods,.csv,.tsv,.txt"

func (v *visit) sheetList() {
	var options []option
	for _, entry := range v.app.Routines().List() {
		if entry.Routine != nil && len(entry.Routine.Params) > 0 {
			options = append(options, option{entry.Name, entry.Name})
		}
	}
	options = append(options, option{"", v.say("Something new, which I describe below")})
	chosen := cmp.Or(v.r.URL.Query().Get("routine"), options[0].value)
	words := markup.Join(
		field("task", v.say("What to do with each row"), v.say("The model does the first row. That becomes a routine, which does the rest."),
			v.textarea("task", 2, nil, attr("placeholder", v.say("Add the customer, and save the record")))),
		el("div.pair", field("window", v.say("Window"), "", v.dropdown("window", "", v.windowOptions(v.posted("window")))),
			field("name", v.say("A name for the new routine"), "", v.input("name", ""))))
	if !v.app.Config.Model.Named() {
		words = el("div.notice.warn", text("p", v.say("Describing a job takes a model. Without one, record the job once yourself.")),
			el("div.buttons", link("a.button", "/routines", v.say("Record a routine")), link("a.button", modelPath, v.say("Choose a model"))))
	}
	title, earlier := v.say("Spreadsheets"), v.sheets.list()
	v.show(page{path: "/sheets", title: title, content: markup.Join(
		heading(title, v.say("deskbot enters each row into your program, and never the same row twice.")),
		v.errorNotice(), v.changeNotice(),
		v.uploadForm("form.card.composer.new-sheet", "/sheets", v.say("Choose a file, or drop it here"),
			v.say("Excel, WPS or CSV, up to %d MB and %d rows", maxUpload>>20, rows.MaxRows), sheetTypes,
			field("routine", v.say("Routine"), "", v.dropdown("routine", chosen, options)), el("div.in-words", words),
			el("div.buttons", el("button.primary", attr("data-waiting", v.say("Reading…")), markup.Text(v.say("See the rows"))),
				text("span.quiet.small", v.say("Nothing is entered yet.")))),
		markup.If(len(earlier) > 0, markup.Join(text("h2.section", v.say("Earlier spreadsheets")),
			el("ul.card.list", markup.Each(earlier, v.sheetEntry)))))})
}

func (v *visit) sheetEntry(s listed) markup.HTML {
	var state markup.HTML
	if v.isLatest(s.lastRun()) {
		word, tone := v.liveState(s.lastRun(), v.say("Running"), theme.Busy)
		state = tone.Badge(word)
	}
	return el("li.row", theme.Grid.HTML(), el("div.grow", link("a.title", "/sheets/"+s.id, filepath.Base(s.Path)),
		text("p.quiet.small", routineName(s.Routine)+" · "+s.Updated.Local().Format(time.DateTime))), state)
}

func (v *visit) uploadSheet() {
	s, err := v.storeUpload()
	if err != nil {
		v.formError = err
		v.sheetList()
		return
	}
	s.view(v.ctx, v.app) // the button says "Reading…" meanwhile
	v.redirect(s.page())
}

// storeUpload keeps a file. One with the name of an earlier file of the same routine takes its place, so that to the
// ledger it is that file, corrected.
func (v *visit) storeUpload() (*sheet, error) {
	name, data, err := v.uploaded()
	if err != nil {
		return nil, err
	}
	record, err := v.postedJob(name)
	if err != nil {
		return nil, err
	}
	v.changing.Lock()
	defer v.changing.Unlock()
	id, earlier := digest(record.Routine+"\n"+name), v.sheets.list()
	if at := slices.IndexFunc(earlier, func(s listed) bool {
		return s.Routine == record.Routine && s.Path == filepath.Join(v.sheets.dir, s.id, name)
	}); at >= 0 {
		id = earlier[at].id // its routine was renamed
		if v.isLatest(earlier[at].lastRun()) {
			return nil, v.idle()
		}
		record.Runs, record.Lesson, record.Ended = earlier[at].Runs, earlier[at].Lesson, journal.Done
	}
	if name == sheetFile {
		name += ".txt"
	}
	dir := filepath.Join(v.sheets.dir, id)
	record.Path, record.Results = filepath.Join(dir, name), filepath.Join(dir, routineName(name)+".results.xlsx")
	if err := errors.Join(os.MkdirAll(dir, 0o700), disk.WriteFile(record.Path, data, 0o600)); err != nil {
		return nil, err
	}
	record.Columns = earlierColumns(earlier, record)
	s := v.sheets.get(id, true)
	defer v.sheets.prune(v.app.Config.Logs.MaxDays)
	return s, s.update(func() { s.sheetRecord, s.secrets = record, nil })
}

// postedJob returns the routine that the form names, or the task from which one is to be learnt.
func (v *visit) postedJob(fileName string) (record sheetRecord, err error) {
	library := v.app.Routines()
	if name := v.posted("routine"); name != "" {
		r, err := library.Named(name)
		if err == nil {
			record.Routine = r.Path
		}
		return record, err
	}
	record.Task, record.Window = strings.ReplaceAll(v.posted("task"), "\r\n", "\n"), v.posted("window")
	if record.Task == "" {
		return record, errors.New(v.say("Say what deskbot should do."))
	}
	name := cmp.Or(v.posted("name"), routine.NameFor(routineName(fileName)))
	record.Routine = library.Path(name)
	return record, compile.Options{Name: name}.Check(library)
}

// earlierColumns returns the mapping of the routine's last file, if the new file has all its columns.
func earlierColumns(earlier []listed, record sheetRecord) map[string]string {
	at := slices.IndexFunc(earlier, func(s listed) bool { return s.Routine == record.Routine && len(s.Columns) > 0 })
	if at < 0 {
		return nil
	}
	if _, err := rows.Read(record.Path, rows.Wanted{Columns: slices.Collect(maps.Values(earlier[at].Columns))}); err != nil {
		return nil
	}
	return earlier[at].Columns
}

// openRunAsSheet shows the rows of a batch, wherever it was started.
func (v *visit) openRunAsSheet() {
	origin, err := batch.OriginOf(v.runDir())
	if err != nil {
		v.notFound()
		return
	}
	run, id := v.r.PathValue("run"), digest(origin.Routine+"\n"+origin.Path)
	for _, known := range v.sheets.list() {
		if slices.Contains(known.Runs, run) {
			v.redirect("/sheets/" + known.id)
			return
		}
	}
	s := v.sheets.get(id, true)
	err = s.update(func() {
		if !s.working {
			s.Origin, s.Runs, s.Ended = origin, append(s.Runs, run), ""
		}
	})
	if err != nil {
		v.problem(http.StatusInternalServerError, v.say("Nothing was changed"), v.plain(err))
		return
	}
	v.redirect(s.page())
}

// namedSheet returns the spreadsheet that the path names. If there is none, it says so.
func (v *visit) namedSheet() *sheet {
	s := v.sheets.get(v.r.PathValue("sheet"), false)
	if s == nil {
		v.notFound()
	}
	return s
}

func (v *visit) sheetResults() {
	if s := v.namedSheet(); s != nil {
		path := s.record().Results
		data, err := os.ReadFile(path) // Windows could not replace a file that is being sent
		if err != nil {
			v.notFound()
			return
		}
		v.attach(filepath.Base(path))
		_, _ = v.w.Write(data) // the browser has gone
	}
}

func (v *visit) controlSheet() {
	s := v.namedSheet()
	if s == nil {
		return
	}
	v.starting.Lock()
	defer v.starting.Unlock()
	if v.repeated() {
		return
	}
	view := s.view(v.ctx, v.app)
	switch order := v.posted("do"); {
	case view.working:
		v.formError = v.idle()
	case v.posted("seen") != view.seen():
		clear(v.r.PostForm)
		v.formError = errors.New(v.say("Nothing was done, because this page was out of date. Here is how the rows stand now."))
	case order == "remove":
		v.formError = v.sheets.remove(s.id)
		if v.formError == nil {
			v.changed("/sheets", v.say("It is off the list. deskbot still knows which rows it has entered."), nil)
		}
	case order == "map" || v.mappingDiffers(view):
		v.formError = v.saveMapping(view)
		if v.formError == nil {
			v.changed(s.page(), v.say("The columns are set, and nothing was entered. Check the rows, then start."), nil)
		}
	default:
		v.formError = v.runSheet(view, order)
	}
	if v.formError != nil {
		v.sheetPage()
	}
}

// seen names what a page showed, so that an answer cannot be taken for another run's row or another file's.
func (s sheetView) seen() string {
	var doubts []string
	for _, row := range s.report.Rows {
		if undecided(row.Status) {
			doubts = append(doubts, strconv.Itoa(row.Line)+row.Run)
		}
	}
	return digest(s.Updated.UTC().Format(time.RFC3339Nano) + strings.Join(doubts, ","))
}

// runSheet starts the rows, one of them, or those that the person has decided on.
func (v *visit) runSheet(view sheetView, order string) error {
	if view.fault != nil {
		return view.fault
	}
	s, opts, record := view.sheet, view.opts, view.sheetRecord
	opts.Lang, opts.Watcher = v.lang, s
	opts.Progress = func(p batch.Progress) { s.note(func() { s.progress = p }) }
	switch order {
	case "start":
	case "try":
		opts.Limit = 1
	case string(batch.Redo), string(batch.Skip):
		opts.InDoubt, opts.OnlyDecided, opts.Lines = batch.Decision(order), true, v.postedLinesOf(view)
		if opts.Lines == nil {
			return errors.New(v.say("That question is no longer open"))
		}
	default:
		return errors.New(v.say("Nothing was changed"))
	}
	title := routineName(record.Routine) + " · " + filepath.Base(record.Path)
	return v.launchAt(s.page(), engine.Options{Kind: "routine", Task: title}, func(ctx context.Context, a *app.App, job *engine.Job) journal.End {
		var outcome batch.Outcome
		defer func() { _ = s.update(func() { s.working, s.Ended = false, outcome.Status }) }() // the ledger has the rows
		if view.routine != nil {
			outcome = batch.Run(ctx, a.RoutineRunner(false), job, view.routine, opts)
		} else {
			outcome = a.RunRowsTask(ctx, job, v.lessonFor(s, record, opts))
		}
		v.meet(job.ID(), outcome.Encounter)
		return outcome.End
	}, func(job *engine.Job) {
		_ = s.update(func() { // likewise
			s.working, s.progress, s.Ended, s.Runs = true, batch.Progress{}, "", append(s.Runs, job.ID())
		})
	})
}

// postedLinesOf returns the row that an answer is for, or all that were entered before in some form.
func (v *visit) postedLinesOf(view sheetView) (lines []int) {
	for _, row := range view.report.Rows {
		all := v.posted("line") == "all" && row.Status != batch.InDoubt
		if undecided(row.Status) && (all || v.posted("line") == strconv.Itoa(row.Line)) {
			lines = append(lines, row.Line)
		}
	}
	return lines
}

func (c *Console) lessonFor(s *sheet, record sheetRecord, opts batch.Options) app.RowsTask {
	job := engine.Options{Kind: "run", Approver: c.Approver(""), Listener: func(event journal.Event) {
		if event.Start != nil {
			_ = s.update(func() { s.Lesson = event.Start.Run }) // only a link is lost
		}
	}}
	if record.Window != "" {
		job.Windows = []string{record.Window}
	}
	return app.RowsTask{Task: agent.Task{Text: record.Task}, Name: routineName(record.Routine), Rows: opts, Job: job}
}

// entryOf returns what is known of a run of a spreadsheet. Where the model did the row, that run has the pictures.
func (v *visit) entryOf(view sheetView, run string) *runEntry {
	entry := v.runIndex.entry(v.app.Config.LogsDir(), run, v.lang)
	if lesson := view.Lesson; view.routine == nil && lesson > run && len(entry.last) == 0 {
		return v.runIndex.entry(v.app.Config.LogsDir(), lesson, v.lang)
	}
	return entry
}

func (v *visit) lastPictures(entry *runEntry) markup.HTML {
	timeline := timelineOf(&replay.Story{Run: &journal.Run{ID: entry.id}, Lang: v.lang})
	return el("ol.timeline", markup.Each(entry.last, func(m replay.Moment) markup.HTML { return el("li", timeline.Entry(m)) }))
}
