package ledger

import (
	"fmt"
	"maps"
	"slices"
)

// pair is a column's place in an earlier layout and in the table.
type pair struct{ was, is int }

// view says how the records of one layout are compared with the table's rows.
type view struct {
	*table
	keyed       bool
	identifying []pair   // the key, or else the parameters. With none, the records cannot be compared
	params      []pair   // every column that fills a parameter
	others      []pair   // the rest, but for remarks
	setChanged  []string // the parameters that no column fills, and that have another value now

	compared     []pair // all of those columns
	exact, loose index  // the rows by compared, and by identifying
}

func (t *table) viewOf(l *layout) *view {
	v := &view{table: t}
	wanted := 0
	for is, column := range t.Columns {
		p := pair{slices.Index(l.Columns, column.Name), is}
		if column.Param != "" {
			wanted++
		}
		switch {
		case p.was < 0:
			continue
		case column.Param != "":
			v.params = append(v.params, p)
		case !column.Key && t.roles[is] != remark:
			v.others = append(v.others, p)
		}
		if column.Key {
			v.keyed, v.identifying = true, []pair{p}
		}
	}
	if !v.keyed && 2*len(v.params) >= wanted {
		v.identifying = v.params
	}
	for _, name := range slices.Sorted(maps.Keys(t.set)) {
		if then, had := l.Set[name]; had && !respelled(then, t.set[name]) {
			v.setChanged = append(v.setChanged, name)
		}
	}
	return v
}

// difference is how a row differs from a record.
type difference struct {
	params      int // the parameters with other values
	identifiers int // the same for other columns that have a date or a document's number
	others      int // and for the rest
}

func (d difference) none() bool { return d == difference{} }

func (d difference) size() int { return d.params + 100*d.identifiers + d.others }

// differs reports whether a column that fills no parameter has changed. Filling an empty cell in is no change.
func (v *view) differs(r *record, row int, p pair) bool {
	return r.cells[0][p.was] != 0 && v.rows[row][0][p.is] != 0 && !agree(r.cells, p.was, v.rows[row], p.is)
}

func (v *view) identifies(row int, p pair) bool {
	return v.roles[p.is] == identifier || v.rows[row][0][p.is].isDate()
}

func (v *view) compare(r *record, row int) difference {
	d := difference{params: len(v.setChanged) + len(v.differing(r, row, v.params))}
	for _, p := range v.others {
		switch {
		case !v.differs(r, row, p):
		case v.identifies(row, p):
			d.identifiers++
		case !v.keyed:
			d.others++
		}
	}
	return d
}

// differing returns those of the columns in which a row is not the record.
func (v *view) differing(r *record, row int, columns []pair) (found []pair) {
	for _, p := range columns {
		if !agree(r.cells, p.was, v.rows[row], p.is) {
			found = append(found, p)
		}
	}
	return found
}

// changed names a column or a parameter in which a row differs from a record, with its earlier value if that is kept.
func (v *view) changed(r *record, row int) (name, was string) {
	if found := v.differing(r, row, v.params); found != nil {
		name = v.Columns[found[0].is].Param
		return name, decode(r.values)[name]
	}
	if v.setChanged != nil {
		return v.setChanged[0], decode(r.values)[v.setChanged[0]]
	}
	for _, p := range slices.Concat(v.identifying, v.others) {
		if v.differs(r, row, p) {
			return v.Columns[p.is].Name, ""
		}
	}
	return "", ""
}

// hash combines the fingerprints of some columns. Unless it is exact, it is the same for a respelling.
func hash(prints []fingerprint, columns []pair, earlier, exact bool) (sum uint64) {
	for _, p := range columns {
		at := p.is
		if earlier {
			at = p.was
		}
		value := prints[at].meaning()
		if exact {
			value = uint64(prints[at])
		}
		sum = (sum<<7 | sum>>57 + value) * 0x9E3779B97F4A7C15
	}
	return sum
}

// index lists rows by the hash of some columns, in the file's order.
type index map[uint64][]int32

// indexBy indexes all rows. An exact index has them as they are stored, and any other in every reading.
func (t *table) indexBy(columns []pair, exact bool) index {
	name := fmt.Sprint(exact)
	for _, p := range columns {
		name += fmt.Sprint(" ", p.is)
	}
	if t.indexes[name] != nil {
		return t.indexes[name]
	}
	if len(t.indexes) > 8 || t.indexes == nil {
		t.indexes = map[string]index{}
	}
	rows := make(index, len(t.rows))
	for i, row := range t.rows {
		if exact {
			row = row[:1]
		}
		for _, reading := range row {
			rows.add(hash(reading, columns, false, exact), i)
		}
	}
	t.indexes[name] = rows
	return rows
}

func (x index) add(key uint64, row int) {
	if rows := x[key]; len(rows) == 0 || int(rows[len(rows)-1]) != row {
		x[key] = append(rows, int32(row))
	}
}
