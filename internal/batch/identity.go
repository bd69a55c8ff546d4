package batch

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"deskbot/internal/action"
	"deskbot/internal/routine"
)

var (
	decimal = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(-?)0*(\d+?)(?:(\.\d*[1-9])0*|\.0+)?$`) })
	date    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d{4})[-/]0?(\d\d?)[-/]0?(\d\d?)$`) })
)

// canonical gives a number or date one spelling, since a spreadsheet reformats both when it saves a CSV file.
func canonical(value string) string {
	value = decimal().ReplaceAllString(value, "$1$2$3")
	return date().ReplaceAllString(value, "$1-$2-$3")
}

func asWritten(value string) string { return value }

// matchRecords gives each row its record, if it has one, and returns the records that no row has. A row is known by its
// values in some columns. Equal rows take equal records in turn, so it is their number that counts and not their order.
func matchRecords(all []*Row, records []Record, columns []string) (left []Record, err error) {
	columns = slices.DeleteFunc(slices.Clone(columns), func(column string) bool { // a column that the records lack cannot match them
		return slices.ContainsFunc(records, func(r Record) bool { _, had := r.Cells[column]; return !had })
	})
	if len(columns) == 0 {
		return nil, action.Errorf(action.BadArguments, "the columns have changed since the last run, so the rows that are done "+
			"cannot be told; put the headers back, or take those rows out and pass --restart")
	}
	left = records
	for _, spelling := range []func(string) string{asWritten, canonical} {
		identity := func(cells routine.Values) string {
			parts := make([]string, len(columns))
			for i, column := range columns {
				parts[i] = spelling(cells[column])
			}
			return strings.Join(parts, "\x00")
		}
		waiting := map[string][]Record{}
		for _, r := range left {
			waiting[identity(r.Cells)] = append(waiting[identity(r.Cells)], r)
		}
		for _, row := range all {
			id := identity(row.Record.Cells)
			if row.Earlier == nil && len(waiting[id]) > 0 {
				row.Earlier, waiting[id] = &waiting[id][0], waiting[id][1:]
			}
		}
		left = slices.Concat(slices.Collect(maps.Values(waiting))...)
		slices.SortFunc(left, func(a, b Record) int { return a.ID - b.ID })
	}
	return left, nil
}

// edits lists the parameters whose values are not what they were.
func edits(then, now routine.Values) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if old, had := then[name]; had && canonical(old) != canonical(now[name]) {
			names = append(names, name)
		}
	}
	return names
}
