package ledger

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"deskbot/internal/action"
)

// Standing is what a ledger makes of a row.
type Standing uint8

// The standings. Those from InDoubt on are for a person to decide.
const (
	New       Standing = iota
	Done               // from this file
	LeftAlone          // the person chose so
	InDoubt            // a run began it, and did not see it finish
	Edited             // it may be an entered row that has been changed
	Duplicate          // it was entered from another file, or on another machine
)

// judgement gives each row of a table its standing.
type judgement struct {
	*history
	table   *table
	routine string
	views   map[*layout]*view

	own      *matching // of the table's source, or nil if it is a new one
	floor    int
	verdicts []verdict
	orphans  []*record // of the sources that the table is related to
}

type verdict struct {
	standing Standing
	record   *record
	absorbed bool // its skip has accounted for a record of another source
}

func (h *history) judge(t *table, routine string, restart bool) (*judgement, error) {
	j := &judgement{history: h, table: t, routine: routine, views: map[*layout]*view{}, verdicts: make([]verdict, t.Count)}
	var newest, newestResults *source
	for _, s := range h.sources {
		if j.isAtPath(s) {
			newest, j.floor = s, max(j.floor, s.Floor)
		} else if s.Elsewhere && samePath(s.Path, t.Results) {
			newestResults = s
		}
	}
	if restart {
		j.floor = len(h.records)
		return j, nil
	}
	var all []*matching
	for _, s := range h.sources {
		m := t.matchSource(s, j.floor, j.views)
		if s == newest && m.incomparable > 0 && m.kept(false) == 0 {
			return nil, action.Errorf(action.BadArguments, "the columns have changed since the last run, so the rows that are done "+
				"cannot be told; put the headers back, or take those rows out and pass --restart")
		}
		m.relate(s == newest || s == newestResults)
		if m.kinship == sameFile && (j.isAtPath(s) || j.hasMoved(s)) && (j.own == nil || m.kept(false) >= j.own.kept(false)) {
			j.own = m
		}
		if len(m.matches) > 0 || m.kinship != unrelated {
			all = append(all, m)
		}
	}
	j.judgeOwn()
	for _, m := range all {
		j.judgeOther(m)
	}
	for _, m := range all {
		j.judgeEdits(m)
	}
	return j, nil
}

func samePath(a, b string) bool {
	return a == b || runtime.GOOS == "windows" && strings.EqualFold(a, b)
}

// isAtPath reports whether a source had the table's place. Its tab may have been renamed since.
func (j *judgement) isAtPath(s *source) bool {
	t := j.table
	if s.Path == "" {
		return s.Released == releasedName(j.routine, t.Path, t.Sheet)
	}
	return !s.Elsewhere && samePath(s.Path, t.Path) && !slices.Contains(t.OtherSheets, s.Sheet)
}

// hasMoved reports whether the table is a source's file under another path, or its results file.
func (j *judgement) hasMoved(s *source) bool {
	t := j.table
	if t.IsResults && samePath(s.Results, t.Path) {
		return true
	}
	if j.results[t.ResultsDigest] != s.ID || slices.Contains(t.OtherSheets, s.Sheet) || !samePath(filepath.Base(s.Path), filepath.Base(t.Path)) {
		return false
	}
	then, err := os.Stat(s.Path)
	now, _ := os.Stat(t.Path)
	return os.IsNotExist(err) || err == nil && now != nil && os.SameFile(then, now)
}

func (j *judgement) judgeOwn() {
	if j.own == nil {
		return
	}
	for _, found := range j.own.matches {
		standing := Done
		switch {
		case j.own.absent[found.id]:
			continue
		case found.state == Begun:
			standing = InDoubt
		case !found.none():
			standing = Edited
		case found.state == Skipped:
			standing = LeftAlone
		}
		j.verdicts[found.row] = verdict{standing: standing, record: found.record}
	}
}

// judgeOther counts the rows that were entered from another file, or from this one before they were taken out of it.
// If a row is accounted for, the record falls to an equal row: two files may each have entered one of two.
func (j *judgement) judgeOther(m *matching) {
	next := map[uint64]int{}
	for _, found := range m.matches {
		removed := m.absent[found.id]
		if m == j.own && !removed || found.state == repeated || m.otherDocument(found) && (m.kinship != sameFile || removed) {
			continue
		}
		standing, row := Duplicate, found.row
		if found.params > 0 {
			standing = Edited
		}
		if v := j.views[found.layout]; !j.accepts(row) && !v.keyed {
			key := hash(j.table.rows[row][0], v.compared, false, true)
			equal := v.exact[key]
			for next[key] < len(equal) && !j.accepts(int(equal[next[key]])) {
				next[key]++
			}
			if next[key] < len(equal) {
				row = int(equal[next[key]])
			}
		}
		if j.verdicts[row].standing == New {
			j.verdicts[row] = verdict{standing: standing, record: found.record}
		}
		j.verdicts[row].absorbed = true
	}
}

// accepts reports whether a row can account for a record of another source.
func (j *judgement) accepts(row int) bool {
	v := j.verdicts[row]
	return v.standing == New || v.standing == LeftAlone && !v.absorbed
}

func (j *judgement) judgeEdits(m *matching) {
	if m.kinship == unrelated {
		return
	}
	orphans := slices.DeleteFunc(slices.Clone(m.orphans), func(r *record) bool { return j.own != nil && j.own.absent[r.id] })
	j.orphans = append(j.orphans, orphans...)
	var fresh []int
	for row, v := range j.verdicts {
		if v.standing == New {
			fresh = append(fresh, row)
		}
	}
	m.findEdits(orphans, fresh, func(_ *view, r *record, row int) {
		j.verdicts[row] = verdict{standing: Edited, record: cmp.Or(j.verdicts[row].record, r)}
	})
}
