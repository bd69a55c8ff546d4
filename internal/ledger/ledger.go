package ledger

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"
	"time"

	"deskbot/internal/action"
)

// store keeps a ledger's entries.
type store interface {
	// append returns once the entries would survive a power cut.
	append(entries []entry) error
	Close() error
}

// Ledger is the history of one routine, held by one run.
type Ledger struct {
	history
	store   store // nil in a dry run
	links   links
	name    string // of its file
	routine string
	unknown bool
	run     string

	*judgement
	source  *source
	layout  *layout
	ids     map[int]int // the records that this run has written, by row
	pending []entry     // go out with the next write
}

// Routine says whose ledger is wanted. A routine keeps its ledger while either its name or its steps stay the same.
type Routine struct {
	Name     string
	FileName string // Name in a form that any file system takes
	Steps    string // a digest
	// Unknown says that its steps are still to be learnt, so that it may turn out to do what another routine has done.
	Unknown bool
}

// Options say how a ledger is opened.
type Options struct {
	Run      string
	ReadOnly bool
	Restart  bool // a damaged ledger is put aside
}

// Open takes a routine's ledger, in the state folder, for this process alone.
func Open(home string, r Routine, opts Options) (l *Ledger, err error) {
	folder := filepath.Join(home, "ledgers")
	l = &Ledger{links: links{filepath.Join(folder, "links"), opts.ReadOnly}, routine: r.Name, unknown: r.Unknown, run: opts.Run, ids: map[int]int{}}
	if l.name, err = l.links.ledgerOf(r, opts.Restart); err != nil {
		return nil, err
	}
	f := &file{path: filepath.Join(folder, l.name), opts: opts}
	if err := f.open(&l.history, r); err != nil {
		_ = f.Close()
		return nil, err
	}
	if !opts.ReadOnly {
		l.store = f
	}
	if err := l.links.remember(r, l.name); err != nil {
		_ = f.Close()
		return nil, err
	}
	return l, nil
}

// Close lets go of the ledger.
func (l *Ledger) Close() error {
	if l.store == nil {
		return nil
	}
	return l.store.Close()
}

// add notes entries, which are stored with the next write.
func (l *Ledger) add(entries ...entry) {
	for _, e := range entries {
		_ = l.apply(e) // the ledger's own entries refer to nothing that is missing
	}
	l.pending = append(l.pending, entries...)
}

// Flush returns once all that was noted would survive a power cut.
func (l *Ledger) Flush() error {
	if l.store != nil && len(l.pending) > 0 {
		if err := l.store.append(l.pending); err != nil {
			return err
		}
	}
	l.pending = nil
	return nil
}

// Digest identifies the content of a results file.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:12])
}

// HasRead reports whether a results file can tell the ledger nothing: it has read or written it, or another routine
// of this machine wrote it.
func (l *Ledger) HasRead(digest string) bool {
	_, known := l.results[digest]
	writer, _ := l.links.get("results " + digest) // a damaged link is none
	return known || !l.unknown && writer != "" && writer != l.name
}

// Learn takes in the rows that a results file says were entered. Those that it has no record of were entered on
// another machine, or by a ledger that is lost.
func (l *Ledger) Learn(file *Table, digest string, when time.Time, entered func(row int) bool) {
	t, views, known := l.newTable(file), map[*layout]*view{}, map[int]bool{}
	for _, s := range l.sources {
		for _, found := range t.matchSource(s, 0, views).matches {
			known[found.row] = known[found.row] || found.none()
		}
	}
	news := false
	for row := range t.rows {
		news = news || entered(row) && !known[row]
	}
	if news {
		from := &source{ID: len(l.sources) + 1, Path: t.Path, Elsewhere: true}
		columns := l.newLayout(t, from)
		columns.Run, columns.Released = "", true // the first release may have written the file
		l.add(entry{Source: from}, entry{Layout: columns})
		for row := range t.rows {
			if !entered(row) {
				continue
			}
			state := Finished
			if known[row] {
				state = repeated
			}
			l.add(entry{Row: newEntry(len(l.records)+1, state, when, columns, t.lines[row], t.rows[row])})
		}
	}
	l.add(entry{Results: &results{Digest: digest}})
}

func (l *Ledger) newLayout(t *table, from *source) *layout {
	columns := &layout{ID: len(l.layouts) + 1, Source: from.ID, Run: l.run, Sample: t.sample(), Set: t.set}
	for _, column := range t.Columns {
		columns.Columns = append(columns.Columns, column.Name)
	}
	return columns
}

// Judge decides how each row of the table stands. With restart every row is new, now and in later runs of this file.
func (l *Ledger) Judge(from *Table, restart bool) (err error) {
	t := l.newTable(from)
	l.addReleased(t)
	if l.judgement, err = l.judge(t, l.routine, restart); err != nil {
		return err
	}
	t.indexes = nil
	for _, v := range l.views {
		v.exact, v.loose = nil, nil
	}
	l.source = &source{ID: len(l.sources) + 1, Path: t.Path, Sheet: t.Sheet, Results: t.Results, Floor: l.floor}
	if l.own != nil {
		l.source.ID, l.source.Released, l.source.Floor = l.own.ID, l.own.Released, max(l.floor, l.own.Floor)
		if t.IsResults && !samePath(l.own.Path, t.Path) {
			l.source = l.own.source
		}
	}
	l.add(entry{Source: l.source})
	return nil
}

// Verdict is how a row stands, and why.
type Verdict struct {
	Standing Standing
	// The rest is about the earlier row, if there is one.
	Time      time.Time
	Run       string
	File      string // empty if the first release entered it
	Line      int
	Elsewhere bool // File is the results file that tells of it
	Output    map[string]string

	Changed, Was string // a column or parameter that has changed, and its earlier value if that is kept
}

// Standing returns how a row stood when it was judged.
func (l *Ledger) Standing(row int) Standing { return l.verdicts[row].standing }

// Verdict returns a row's standing with its reasons.
func (l *Ledger) Verdict(row int) Verdict {
	standing, r := l.verdicts[row].standing, l.verdicts[row].record
	if r == nil {
		return Verdict{}
	}
	from := l.sources[r.layout.Source-1]
	v := Verdict{
		Standing: standing, Time: time.Unix(r.time, 0), Run: r.layout.Run, File: from.Path, Line: r.line, Elsewhere: from.Elsewhere,
		Output: decode(r.output),
	}
	if view := l.views[r.layout]; standing >= Edited && view != nil {
		v.Changed, v.Was = view.changed(r, row)
	}
	return v
}

// Note says how a row stands now. Values are its parameters, as far as they may be kept. Flush stores it.
func (l *Ledger) Note(row int, state State, values, output map[string]string) {
	if l.layout == nil {
		l.layout = l.newLayout(l.table, l.source)
		l.add(entry{Layout: l.layout})
	}
	e := &rowEntry{ID: l.ids[row], State: state, Time: time.Now().Unix()}
	if e.ID == 0 {
		l.ids[row] = len(l.records) + 1
		if v := l.verdicts[row]; v.standing == InDoubt {
			l.ids[row] = v.record.id
		}
		e = newEntry(l.ids[row], state, time.Now(), l.layout, l.table.lines[row], l.table.rows[row])
	}
	if len(values) > 0 {
		e.Values = action.Encode(values)
	}
	if len(output) > 0 {
		e.Output = action.Encode(output)
	}
	l.add(entry{Row: e})
}

// Undo notes that nothing was sent for a row that was begun, so that it stands as it did before this run.
func (l *Ledger) Undo(row int) {
	if l.Standing(row) != InDoubt {
		l.Note(row, Untouched, nil, nil)
	}
}

// Reject notes that the program refused a row that was begun, so that the next run tries it again.
func (l *Ledger) Reject(row int) { l.Note(row, Untouched, nil, nil) }

// Secrets lists the parameters that have been typed into a password field.
func (l *Ledger) Secrets() []string { return l.secrets }

// NoteSecret adds to Secrets.
func (l *Ledger) NoteSecret(param string) {
	if !slices.Contains(l.secrets, param) {
		l.add(entry{Secret: param})
	}
}

// Finish notes the results file that the run leaves, and the earlier rows that are no longer in the table. One that an
// undecided row may be a correction of is looked for again.
func (l *Ledger) Finish(resultsDigest string) error {
	waiting := false
	gone := slices.Clone(l.orphans)
	for row, v := range l.verdicts {
		written := get(l.records, l.ids[row])
		decided := written != nil && written.state != Untouched
		waiting = waiting || v.standing == Edited && !decided
		if v.standing == Edited && decided {
			gone = append(gone, v.record)
		}
	}
	if gone != nil && !waiting {
		e := &absent{Source: l.source.ID}
		for _, r := range gone {
			e.Records = append(e.Records, r.id)
		}
		l.add(entry{Absent: e})
	}
	if resultsDigest == "" {
		return l.Flush()
	}
	if l.results[resultsDigest] != l.source.ID {
		l.add(entry{Results: &results{resultsDigest, l.source.ID}})
	}
	return cmp.Or(l.Flush(), l.links.set("results "+resultsDigest, l.name))
}
