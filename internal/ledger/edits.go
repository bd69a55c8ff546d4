package ledger

import (
	"slices"
	"strings"
	"unicode/utf8"

	"deskbot/internal/textmetric"
)

// A record that has lost its row and a row that has no record may be one row, before and after a correction. Nothing
// can prove that, so such a row is left to a person.

// likeness pairs rows that have no record with the orphans of one layout.
type likeness struct {
	*view
	orphans []*record
	fresh   []int
}

// findEdits calls found for each row that may be an orphan's. A row may come more than once.
func (m *matching) findEdits(orphans []*record, fresh []int, found func(*view, *record, int)) {
	if len(fresh) == 0 {
		return
	}
	byColumns := map[string]*likeness{}
	var all []*likeness
	for _, r := range orphans {
		name := strings.Join(r.layout.Columns, "\x00")
		if byColumns[name] == nil {
			byColumns[name] = &likeness{view: m.views[r.layout], fresh: fresh}
			all = append(all, byColumns[name])
		}
		byColumns[name].orphans = append(byColumns[name].orphans, r)
	}
	for _, l := range all {
		report := func(r *record, row int) {
			if l.compare(r, row).identifiers < 2 && (m.kinship == sameFile || m.last || !l.hasAnotherCode(r, row)) {
				found(l.view, r, row)
			}
		}
		if m.kinship == overlapping {
			l.sharingARareValue(func(r *record, row int) {
				if len(l.params) > 2 && len(l.differing(r, row, l.params)) == 1 {
					report(r, row)
				}
			})
			continue
		}
		l.sharingARareValue(report)
		if !l.keyed {
			l.differingInOne(report)
		}
		if !l.keyed && m.keepsItsLines() {
			l.inTheSamePlace(report)
		}
	}
}

// hasAnotherCode reports a row whose code or number is not the record's. In another file that makes it another row.
func (v *view) hasAnotherCode(r *record, row int) bool {
	return slices.ContainsFunc(v.differing(r, row, v.params), func(p pair) bool {
		return v.roles[p.is] == identifier || codeName().MatchString(v.Columns[p.is].Name)
	})
}

// keepsItsLines reports whether the rows that the source still has stand where they stood.
func (m *matching) keepsItsLines() bool {
	return len(m.matches) > 0 && !slices.ContainsFunc(m.matches, func(found match) bool { return found.line != m.table.lines[found.row] })
}

// each offers the rows and orphans that have equal values in some columns. With unique, only one orphan may have them.
func (l *likeness) each(columns []pair, unique bool, offer func(*record, int)) {
	orphans := make(map[uint64]*record, len(l.orphans))
	for _, r := range l.orphans {
		for _, reading := range r.cells {
			key := hash(reading, columns, true, false)
			if other, seen := orphans[key]; !seen {
				orphans[key] = r
			} else if unique && other != r {
				orphans[key] = nil
			}
		}
	}
	for _, row := range l.fresh {
		for _, reading := range l.rows[row] {
			if r := orphans[hash(reading, columns, false, false)]; r != nil {
				offer(r, row)
			}
		}
	}
}

func (l *likeness) differingInOne(found func(*record, int)) {
	for i := range l.params {
		l.each(slices.Delete(slices.Clone(l.params), i, i+1), false, found)
	}
}

// sharingARareValue finds a row that has a value of an orphan's which no other row has, and at least half of the rest.
// If the rows have a key, that must be all that differs.
func (l *likeness) sharingARareValue(found func(*record, int)) {
	for _, p := range slices.Concat(l.params, l.others) {
		count := make(map[uint64]int, len(l.rows))
		for _, row := range l.rows {
			count[row[0][p.is].meaning()]++
		}
		l.each([]pair{p}, true, func(r *record, row int) {
			value := l.rows[row][0][p.is]
			if value == 0 || count[value.meaning()] > 1 {
				return
			}
			differing := l.differing(r, row, l.params)
			switch {
			case l.keyed && len(l.params) < 3 && l.roles[p.is] != identifier:
			case l.keyed && slices.ContainsFunc(differing, func(p pair) bool { return !l.Columns[p.is].Key }):
			case 2*len(differing) <= len(l.params) || l.roles[p.is] == identifier:
				found(r, row)
			}
		})
	}
}

// inTheSamePlace finds a row on an orphan's line that differs in two parameters at most, or in up to half of them.
func (l *likeness) inTheSamePlace(found func(*record, int)) {
	byLine := make(map[int]*record, len(l.orphans))
	for _, r := range l.orphans {
		byLine[r.line] = r
	}
	for _, row := range l.fresh {
		if r := byLine[l.lines[row]]; r != nil && len(l.differing(r, row, l.params)) <= max(2, len(l.params)/2) {
			found(r, row)
		}
	}
}

// rewritten reports whether the table is the source's file with one cell changed in every row, as by a new price.
// Otherwise a file that shares no row with the last at its path is taken to be the next day's.
func (m *matching) rewritten() bool {
	if len(m.orphans) == 0 || len(m.orphans) > m.table.Count {
		return false
	}
	all := make([]int, m.table.Count)
	for i := range all {
		all[i] = i
	}
	revised, typos := map[*record]bool{}, map[*record]bool{}
	m.findEdits(m.orphans, all, func(v *view, r *record, row int) {
		differing := v.differing(r, row, v.params)
		if v.keyed || len(differing) != 1 || v.identifies(row, differing[0]) || v.compare(r, row).identifiers > 0 {
			return
		}
		if differing[0] != v.params[0] {
			revised[r] = true
		} else if len(typos) < 2 {
			_, was := v.changed(r, row)
			_, _, shown := v.Row(row)
			if isTypo(was, shown[differing[0].is]) {
				typos[r] = true
			}
		}
	})
	for r := range revised {
		delete(typos, r)
	}
	return len(typos) <= 1 && len(revised)+len(typos) == len(m.orphans)
}

// isTypo reports two names that are nearly the same. A1 and A2 are two things.
func isTypo(a, b string) bool {
	letters := func(text string) string { return strings.Trim(text, "0123456789.") }
	allowed := min(2, (utf8.RuneCountInString(a)+1)/3)
	return a != "" && (letters(a) != letters(b) && textmetric.EditDistance(a, b) <= allowed || strings.EqualFold(a, b))
}
