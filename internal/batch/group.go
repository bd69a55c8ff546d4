package batch

import (
	"fmt"
	"slices"

	"deskbot/internal/routine"
	"deskbot/internal/rows"
)

// span is the rows of one record: one row, or the neighbouring rows of a group.
type span struct{ first, end int }

// record returns the record that begins with a row.
func (b *batch) record(first int) span {
	s := span{first, first + 1}
	if b.routine.Group == "" {
		return s
	}
	at, all := b.table.Column(b.routine.Group), b.table.Rows
	for s.end < len(all) && all[s.end].Stored(at) == all[first].Stored(at) {
		s.end++
	}
	return s
}

// records visits each record in order.
func (b *batch) records(yield func(span) bool) {
	for first := 0; first < len(b.table.Rows); {
		s := b.record(first)
		if !yield(s) {
			return
		}
		first = s.end
	}
}

func (s span) rows(yield func(int) bool) {
	for i := s.first; i < s.end && yield(i); i++ {
		continue
	}
}

// groupColumns lists the columns that a group reads, and that are no parameters.
func (b *batch) groupColumns() (names []string) {
	if b.routine.Group == "" {
		return nil
	}
	for _, name := range append(b.routine.LineColumns(), b.routine.Group) {
		if !slices.Contains(b.routine.ParamNames(), name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// ofLine reports a column that is read anew for each row of a group.
func (b *batch) ofLine(f fill) bool { return slices.Contains(b.lineColumns, f.Name) }

// checkGroups reports a record whose rows disagree on what is entered once for all of them.
func (b *batch) checkGroups() error {
	group := b.routine.Group
	if group == "" {
		return nil
	}
	for s := range b.records {
		first := b.table.Rows[s.first]
		if err := b.table.Check(first, b.table.Column(group), rows.Use{Stored: true}); err != nil {
			return fmt.Errorf("%s: line %d %w", b.Path, first.Line, err)
		}
		if first.Cell(b.table.Column(group)) == "" {
			return fmt.Errorf("%s, line %d: %s is empty, so it is not known which record the row belongs to; fill it in", b.Path, first.Line, group)
		}
		for _, r := range b.table.Rows[s.first+1 : s.end] {
			if b.Hidden == Skip && r.Hidden != first.Hidden {
				return fmt.Errorf("%s, lines %d and %d: only a part of this record is hidden; show or hide all of it", b.Path, first.Line, r.Line)
			}
			for _, f := range b.fills {
				if !b.ofLine(f) && r.Cell(f.column) != "" && r.Stored(f.column) != first.Stored(f.column) {
					return fmt.Errorf("%s, lines %d and %d: one record has two values for %q; correct one of them", b.Path, first.Line, r.Line, f.Name)
				}
			}
		}
	}
	return nil
}

// unite gives the rows of a record one status. A document that has gained or changed a line is for the person to decide.
func (b *batch) unite(s span) {
	own := b.rows[s.first:s.end]
	has := func(wanted status) bool {
		return slices.ContainsFunc(own, func(r row) bool { return r.status == wanted })
	}
	united := own[0].status
	switch {
	case has(inDoubt):
		united = inDoubt
	case has(edited), has(pending) && (has(done) || has(skipped) || has(duplicate)):
		united = edited
	case has(duplicate):
		united = duplicate
	case has(skipped):
		united = skipped
	}
	for i := range own {
		own[i].status = united
	}
}

// bind returns the pass of a record.
func (b *batch) bind(s span) (routine.Pass, error) {
	var lines []routine.Values
	if b.routine.Group != "" {
		for i := range s.rows {
			lines = append(lines, b.given(i))
		}
	}
	given := b.given(s.first)
	for _, name := range b.extraColumns {
		delete(given, name)
	}
	return b.session.Bind(given, lines...)
}
