package routine

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/gui"
	"deskbot/internal/rows"
	"deskbot/internal/secret"
)

// groupTable is the name of the rows of one record, in a routine that has a group.
const groupTable = "rows"

// forEach is for_each.
type forEach struct {
	control
	table, as string
	columns   []string // those that its steps name
	body      []statement
}

func (f *forEach) blocks() [][]statement { return [][]statement{f.body} }

func (r *Routine) parseForEach(c control, v *Value, in section) (_ statement, err error) {
	f := &forEach{control: c, table: v.Get("for_each").Text, as: "line"}
	if as := v.Get("as"); as != nil {
		f.as = as.Text
	}
	if !IsName(f.table) || !IsName(f.as) {
		return nil, r.errorAt(v.Line, "for_each and as take names, such as {for_each: stock, as: line, steps: […]}")
	}
	for _, part := range v.Get("steps").all() {
		for _, s := range split(part.Text) {
			column, own := strings.CutPrefix(s.text, f.as+".")
			if s.kind == cellRef && own && !slices.Contains(f.columns, column) {
				f.columns = append(f.columns, column)
			}
		}
	}
	r.loops = append(r.loops, f)
	f.body, err = r.parseBody(v, in)
	return f, err
}

// overGroup reports a loop through the rows of one record.
func (r *Routine) overGroup(f *forEach) bool { return r.Group != "" && f.table == groupTable }

// LineColumns lists the columns that are read for each row of a group.
func (r *Routine) LineColumns() (columns []string) {
	for _, f := range r.loops {
		for _, column := range f.columns {
			if r.overGroup(f) && !slices.Contains(columns, column) {
				columns = append(columns, column)
			}
		}
	}
	return columns
}

func (f *forEach) run(ctx context.Context, p *pass) *Halt {
	lines, err := f.lines(p)
	if err != nil {
		return p.haltWith(ctx, f.step, err)
	}
	outer := p.round
	defer func() { p.round = outer }()
	for i, line := range lines {
		if f.columns != nil { // two lines may be alike, and each is still entered
			p.round = fmt.Sprint(outer, "/", f.step.Line, ":", i)
		}
		maps.Copy(p.Values, f.cells(line))
		p.concealLine(f, line)
		if halt := p.runBlock(ctx, f.body); halt != nil {
			halt.Round = max(halt.Round, i+1)
			return halt
		}
	}
	return nil
}

// cells returns a line's values under the names that the steps use.
func (f *forEach) cells(line Values) Values {
	cells := Values{}
	for _, column := range f.columns {
		cells[f.as+"."+column] = line[column]
	}
	return cells
}

// lines returns every line by the columns' names. A fault in any is found before the first is entered.
func (f *forEach) lines(p *pass) (lines []Values, err error) {
	table, read := p.tables[f.table]
	switch {
	case p.routine.overGroup(f):
		return p.Lines, nil
	case !read && p.planned:
		return []Values{standIns(f.columns)}, nil
	case !read:
		return nil, action.Errorf(action.BadArguments, "%s holds no table; read one with read_table", f.table)
	}
	for range table.Rows {
		lines = append(lines, Values{})
	}
	for _, column := range f.columns {
		at, err := columnOf(table, column)
		if err != nil {
			return nil, err
		}
		for i, row := range table.Rows {
			if at >= len(row) || slices.Contains(table.Uncertain, [2]int{i, at}) || secret.Mentioned(row[at]) {
				return nil, action.Errorf(action.Incomplete, "%q in row %d of the table was not read for sure; save the table with "+
					"read_table's path, correct it, and run that file as rows", column, i+1)
			}
			lines[i][column] = row[at]
		}
	}
	for i, line := range lines {
		values := maps.Clone(p.routine.withStandIns(p.Values))
		maps.Copy(values, f.cells(line))
		if err := p.tools.checkBlock(p.routine, f.body, values, p.Lines); err != nil {
			return nil, fmt.Errorf("row %d of the table: %w", i+1, err)
		}
	}
	return lines, nil
}

func columnOf(table gui.Table, name string) (int, error) {
	named := func(header string) bool { return rows.Names(header, name) }
	at := slices.IndexFunc(table.Columns, named)
	if place, _ := strconv.Atoi(name); at < 0 && place > 0 { // a list may have no headings
		return place - 1, nil
	}
	if at < 0 || slices.ContainsFunc(table.Columns[at+1:], named) {
		return 0, action.Errorf(action.BadArguments, "the table must have one column %q, and it has %q", name, table.Columns)
	}
	return at, nil
}

// keepTable notes the table that a step has read, and reports whether a loop goes through it.
func (p *pass) keepTable(step *Step, result action.Result) bool {
	var table gui.Table
	if step.Action != "read_table" || json.Unmarshal(result.Data, &table) != nil {
		return false
	}
	p.tables[step.Into] = table
	return slices.ContainsFunc(p.routine.loops, func(f *forEach) bool { return f.table == step.Into })
}
