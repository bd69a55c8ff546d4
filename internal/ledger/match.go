package ledger

import "slices"

// maxCompared bounds how many rows with a record's parameters it is compared with.
const maxCompared = 256

// match is a row that may be a record's.
type match struct {
	*record
	row int
	difference
}

// matching pairs the records of one source with the table's rows. Equal records take equal rows in turn, so it is
// their number that counts and not their order.
type matching struct {
	*source
	table *table
	views map[*layout]*view

	matches      []match
	orphans      []*record // those with no row
	incomparable int       // the records that lack the columns
	last         bool      // see relate
	kinship      kinship

	taken map[int]bool
	first map[uint64]int // for each list of an index, how many rows at its start are taken
}

// matchSource pairs the records after floor. Those that the source no longer had get the rows that are left.
func (t *table) matchSource(s *source, floor int, views map[*layout]*view) *matching {
	m := &matching{source: s, table: t, views: views, taken: map[int]bool{}}
	var present, removed []*record
	for _, r := range s.records {
		if views[r.layout] == nil {
			views[r.layout] = t.viewOf(r.layout)
		}
		switch {
		case r.state == Untouched || r.id <= floor:
		case views[r.layout].identifying == nil:
			m.incomparable++
		case s.absent[r.id]:
			removed = append(removed, r)
		default:
			present = append(present, r)
		}
	}
	for _, find := range []func(*record) (match, bool){m.identical, m.equal} {
		present = m.pass(present, find)
	}
	for _, find := range []func(*record) (match, bool){m.identical, m.equal} {
		removed = m.pass(removed, find)
	}
	m.orphans = m.pass(present, m.nearest)
	m.pass(removed, m.nearest)
	m.taken, m.first = nil, nil
	return m
}

// pass gives each record the row that find offers, and returns the records that are left.
func (m *matching) pass(records []*record, find func(*record) (match, bool)) (left []*record) {
	m.first = map[uint64]int{}
	for _, r := range records {
		if found, ok := find(r); ok {
			m.matches, m.taken[found.row] = append(m.matches, found), true
		} else {
			left = append(left, r)
		}
	}
	return left
}

// free returns the rows with this key, from the first that is not taken.
func (m *matching) free(rows index, key uint64) []int32 {
	list := rows[key]
	for m.first[key] < len(list) && m.taken[int(list[m.first[key]])] {
		m.first[key]++
	}
	return list[min(m.first[key], len(list)):]
}

// identical finds a row that is spelled as the record's was, so that 7 and 007 each find their own.
func (m *matching) identical(r *record) (match, bool) {
	v := m.views[r.layout]
	if v.exact == nil {
		v.compared = slices.Concat(v.identifying, v.params, v.others)
		v.exact = m.table.indexBy(v.compared, true)
	}
	for _, row := range m.free(v.exact, hash(r.cells[0], v.compared, true, true)) {
		if !m.taken[int(row)] {
			return match{r, int(row), v.compare(r, int(row))}, true
		}
	}
	return match{}, false
}

func (m *matching) equal(r *record) (match, bool) {
	found, ok := m.nearest(r)
	return found, ok && found.none()
}

// nearest finds the row with the record's key or parameters that differs least from it. One that has another date
// and another number is another document.
func (m *matching) nearest(r *record) (best match, ok bool) {
	v := m.views[r.layout]
	if v.loose == nil {
		v.loose = m.table.indexBy(v.identifying, false)
	}
	for _, reading := range r.cells {
		for n, row := range m.free(v.loose, hash(reading, v.identifying, true, false)) {
			if m.taken[int(row)] || v.differing(r, int(row), v.identifying) != nil {
				continue
			}
			d := v.compare(r, int(row))
			if n >= maxCompared && !ok {
				return match{r, int(row), difference{others: 1}}, true // its row may come later, so this one is not surely new
			}
			if (v.keyed || d.identifiers < 2) && (!ok || d.size() < best.size()) {
				best, ok = match{r, int(row), d}, true
			}
			if ok && best.none() || n >= maxCompared {
				return best, true
			}
		}
	}
	return best, ok
}

// otherDocument reports a row that has the record's parameters under another date or number.
func (m *matching) otherDocument(found match) bool {
	return found.identifiers > 0 && !m.views[found.layout].keyed
}

// kept counts the records that still have a row. With strict, another date or number makes it another row.
func (m *matching) kept(strict bool) (count int) {
	for _, found := range m.matches {
		if !m.absent[found.id] && (!strict || !m.otherDocument(found)) {
			count++
		}
	}
	return count
}

// kinship is what a source's file is to the table.
type kinship uint8

const (
	unrelated   kinship = iota
	overlapping         // they share some rows
	interrupted         // its run stopped early, and the table may be that file with the faulty row corrected
	sameFile            // the table is that file or a copy of it, changed or not
)

// relate sets the kinship. The table is another file if the rows that it shares are fewer than those that it lacks,
// and fewer than those that it adds. Last says that the source is the last file to have had the table's path.
func (m *matching) relate(last bool) {
	m.last = last
	kept := m.kept(!last)
	gone, added := len(m.orphans)+m.kept(false)-kept, m.table.Count-kept
	switch {
	case kept > 0 && kept >= min(gone, added), last && (gone == 0 || m.rewritten()):
		m.kinship = sameFile
	case len(m.orphans) == 0:
	case m.table.hasMostOf(m.orphans[len(m.orphans)-1].layout.Sample), last && m.orphans[len(m.orphans)-1].state == Begun:
		m.kinship = interrupted
	case kept > 0 && 3*kept >= min(gone, added):
		m.kinship = overlapping
	}
}
