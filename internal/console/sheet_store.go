package console

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/app"
	"deskbot/internal/batch"
	"deskbot/internal/disk"
	"deskbot/internal/journal"
	"deskbot/internal/routine"
	"deskbot/internal/rows"
	sheets "deskbot/internal/sheet"
)

const (
	sheetFormat = 1
	sheetFile   = "sheet.json"
)

// sheetRecord is what is stored of a spreadsheet. How its rows stand is the ledger's to say.
type sheetRecord struct {
	Format int `json:"format"`
	batch.Origin
	// Task and Window are set if a model is to learn the routine from the first row.
	Task    string    `json:"task,omitempty"`
	Window  string    `json:"window,omitempty"`
	Runs    []string  `json:"runs,omitempty"`
	Lesson  string    `json:"lesson,omitempty"` // the model's last run
	Updated time.Time `json:"updated"`
	// Ended is the status of the last run, or empty if that is not known.
	Ended journal.Status `json:"ended,omitempty"`
}

func (r sheetRecord) lastRun() string {
	if len(r.Runs) == 0 {
		return ""
	}
	return r.Runs[len(r.Runs)-1]
}

// sheet is a file of rows, with the routine that enters them. Its folder holds the record, and the file if that was uploaded.
type sheet struct {
	id    string
	store *sheetStore

	mu sync.Mutex
	sheetRecord
	secrets  routine.Values // those of Set that are never written down
	working  bool
	progress batch.Progress
	report   *batch.Report
	fault    error  // why the rows cannot be entered; the report is then of the bare file
	surveyed string // a digest of all that the report depends on
}

// sheetStore is the spreadsheets.
type sheetStore struct {
	dir     string
	changes atomic.Int64

	mu   sync.Mutex
	open map[string]*sheet
}

// get returns a spreadsheet, or nil. With create it makes one that is missing.
func (st *sheetStore) get(id string, create bool) *sheet {
	st.mu.Lock()
	defer st.mu.Unlock()
	if s := st.open[id]; s != nil || !filepath.IsLocal(id) || filepath.Base(id) != id {
		return s
	}
	s := &sheet{id: id, store: st}
	data, err := os.ReadFile(filepath.Join(s.dir(), sheetFile))
	if (err != nil || json.Unmarshal(data, &s.sheetRecord) != nil || s.Format > sheetFormat) && !create {
		return nil
	}
	if st.open == nil {
		st.open = map[string]*sheet{}
	}
	st.open[id] = s
	return s
}

// listed is a spreadsheet's record with its id.
type listed struct {
	id string
	sheetRecord
}

// list returns the spreadsheets, the latest first.
func (st *sheetStore) list() (all []listed) {
	entries, _ := os.ReadDir(st.dir) // there is no folder before the first
	for _, entry := range entries {
		if s := st.get(entry.Name(), false); s != nil {
			all = append(all, listed{s.id, s.record()})
		}
	}
	slices.SortFunc(all, func(a, b listed) int { return b.Updated.Compare(a.Updated) })
	return all
}

// remove deletes a spreadsheet's folder. The ledger still knows which rows were entered.
func (st *sheetStore) remove(id string) error {
	st.mu.Lock()
	defer st.mu.Unlock()
	delete(st.open, id)
	return os.RemoveAll(filepath.Join(st.dir, id))
}

// prune removes the spreadsheets that have been left alone for as long as runs are kept.
func (st *sheetStore) prune(maxDays int) {
	for _, s := range st.list() {
		if maxDays > 0 && time.Since(s.Updated) > time.Duration(maxDays)*24*time.Hour {
			_ = st.remove(s.id) // the next upload tries again
		}
	}
}

func (s *sheet) dir() string  { return filepath.Join(s.store.dir, s.id) }
func (s *sheet) page() string { return "/sheets/" + s.id }

func (s *sheet) record() sheetRecord {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sheetRecord
}

// update changes the spreadsheet, and stores its record.
func (s *sheet) update(change func()) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.store.changes.Add(1)
	change()
	s.Format, s.Updated = sheetFormat, time.Now()
	return errors.Join(os.MkdirAll(s.dir(), 0o700), disk.WriteFile(filepath.Join(s.dir(), sheetFile), action.Encode(s.sheetRecord), 0o600))
}

// Planned implements batch.Watcher.
func (s *sheet) Planned(report *batch.Report) {
	s.note(func() { s.report, s.fault = report, nil })
}

// Changed implements batch.Watcher.
func (s *sheet) Changed(at int, row batch.Row) { s.note(func() { s.report.Rows[at] = row }) }

func (s *sheet) note(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.store.changes.Add(1)
}

func (s *sheet) options() batch.Options {
	opts := s.Options()
	opts.Set = routine.Values{}
	maps.Copy(opts.Set, s.Set)
	maps.Copy(opts.Set, s.secrets)
	return opts
}

// sheetView is a spreadsheet at one moment.
type sheetView struct {
	*sheet
	sheetRecord
	routine  *routine.Routine // nil until it is learnt, or if it cannot be read
	secrets  routine.Values
	opts     batch.Options
	working  bool
	progress batch.Progress
	report   batch.Report
	fault    error
}

func routineName(path string) string {
	name := filepath.Base(path)
	return name[:len(name)-len(filepath.Ext(name))]
}

// view reads the rows again only if the file, the routine, the options or a ledger have changed.
func (s *sheet) view(ctx context.Context, a *app.App) sheetView {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, err := routine.Load(s.Routine)
	if err == nil {
		_ = r.Link(a.Routines()) // the survey reports it
	}
	if state := s.state(a); !s.working && state != s.surveyed {
		s.survey(ctx, a, r, err)
		s.surveyed = state
	}
	view := sheetView{
		sheet: s, sheetRecord: s.sheetRecord, routine: r, secrets: s.secrets, opts: s.options(), working: s.working, progress: s.progress,
		report: *s.report, fault: s.fault,
	}
	if s.working {
		view.report.Rows = slices.Clone(s.report.Rows)
	}
	return view
}

func (s *sheet) state(a *app.App) string {
	state := fmt.Sprint(s.options(), s.Runs)
	files := []string{s.Path, s.Results, s.Routine}
	for _, dir := range []string{filepath.Join(a.Config.Home, "ledgers"), a.Config.RoutinesDir()} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	for _, file := range files {
		if info, err := os.Stat(file); err == nil {
			state += fmt.Sprint(file, info.Size(), info.ModTime())
		}
	}
	return digest(state)
}

func (s *sheet) survey(ctx context.Context, a *app.App, r *routine.Routine, unreadable error) {
	runner := a.RoutineRunner(false)
	switch {
	case r != nil:
		s.report, s.fault = batch.Survey(ctx, runner, a.Engine, r, s.options())
	case s.Task != "" && os.IsNotExist(unreadable):
		s.report, s.fault = batch.SurveyFirst(ctx, runner, a.Engine, routineName(s.Routine), s.options())
	case os.IsNotExist(unreadable):
		s.fault = fmt.Errorf("the routine %s has been deleted; give the file again with another routine", routineName(s.Routine))
	default:
		s.fault = unreadable
	}
	if s.fault != nil {
		s.report = s.bareReport(a, r)
	}
}

// bareReport shows the beginning of a file whose rows cannot be entered as it is.
func (s *sheet) bareReport(a *app.App, r *routine.Routine) *batch.Report {
	const shown = 10
	report := &batch.Report{Tabs: tabsOf(s.Path)}
	table, err := rows.ReadAll(s.Path, rows.Wanted{Encoding: s.Encoding, Sheet: s.Sheet})
	if err != nil {
		return report
	}
	report.Header, report.Columns = table.Header, table.Header
	for _, row := range table.Rows[:min(len(table.Rows), shown)] {
		cells := make([]string, len(table.Header))
		for at, header := range table.Header {
			cells[at] = a.Vault.Redact(row.Cell(at))
			if s.holdsSecrets(r, header) {
				cells[at] = "••••"
			}
		}
		report.Rows = append(report.Rows, batch.Row{Line: row.Line, Cells: cells})
	}
	return report
}

func (s *sheet) holdsSecrets(r *routine.Routine, header string) bool {
	return (&action.Control{Name: header}).TakesPassword() || r != nil && slices.ContainsFunc(r.ParamNames(), func(param string) bool {
		return (s.Columns[param] == header || rows.Names(header, param)) && r.IsSecret(param)
	})
}

// tabsOf names the sheets of a workbook that has several.
func tabsOf(path string) (names []string) {
	data, _ := os.ReadFile(path)
	book, err := sheets.Open(data, sheets.Options{MaxRows: rows.MaxRows})
	if err != nil || len(book.Tabs) < 2 {
		return nil
	}
	for _, tab := range book.Tabs {
		names = append(names, tab.Name)
	}
	return names
}
