package batch

import (
	"fmt"
	"strconv"
	"strings"

	"deskbot/internal/journal"
	"deskbot/internal/routine"
)

// Tally counts a table's rows at the end of a run.
type Tally struct {
	Total     int    `json:"total"`
	Done      int    `json:"done"`    // by this run; in a dry run, planned
	Earlier   int    `json:"earlier"` // done by earlier runs
	Skipped   int    `json:"skipped"`
	Hidden    int    `json:"hidden"`
	InDoubt   int    `json:"in_doubt"` // edited ones included
	Duplicate int    `json:"duplicate"`
	Rejected  int    `json:"rejected"`
	Pending   int    `json:"pending"`          // a failed one included
	Decide    []int  `json:"decide,omitempty"` // the lines of the rows that are in doubt, edited or duplicates
	Results   string `json:"results,omitempty"`
}

func (b *batch) linesOf(wanted func(status) bool) (lines []int) {
	for i, r := range b.rows {
		if wanted(r.status) {
			lines = append(lines, b.table.Rows[i].Line)
		}
	}
	return lines
}

// Ranges writes the first of some lines shortly, such as 2-5, 9.
func Ranges(lines []int) string {
	const listed = 20
	var parts []string
	for len(lines) > 0 {
		if len(parts) == listed {
			return strings.Join(append(parts, "…"), ", ")
		}
		count := 1
		for count < len(lines) && lines[count] == lines[0]+count {
			count++
		}
		part := strconv.Itoa(lines[0])
		if count > 1 {
			part += "-" + strconv.Itoa(lines[count-1])
		}
		parts, lines = append(parts, part), lines[count:]
	}
	return strings.Join(parts, ", ")
}

func (b *batch) tally() *Tally {
	t := &Tally{Total: len(b.rows), Results: b.Results, Decide: b.linesOf(status.undecided)}
	counts := map[status]*int{
		done: &t.Earlier, skipped: &t.Skipped, hidden: &t.Hidden, inDoubt: &t.InDoubt, edited: &t.InDoubt, duplicate: &t.Duplicate,
		rejected: &t.Rejected, pending: &t.Pending, failed: &t.Pending,
	}
	for _, r := range b.rows {
		if r.status == done && r.decided {
			t.Done++
		} else {
			*counts[r.status]++
		}
	}
	taught := min(b.Taught, t.Earlier)
	t.Done, t.Earlier = t.Done+taught, t.Earlier-taught
	return t
}

// summarize turns the outcome of the last row into that of the run.
func (b *batch) summarize(outcome routine.Outcome) Outcome {
	t := b.tally()
	switch {
	case len(t.Decide) == 1:
		outcome.Summary += "\nLook in the program for this row, then run again with --in-doubt redo to enter it, " +
			"or --in-doubt skip to leave it."
	case len(t.Decide) > 1:
		outcome.Summary = fmt.Sprintf("%s\nLook in the program for the %d rows on lines %s. Then --in-doubt redo enters them all, "+
			"--in-doubt skip leaves them all, and --row LINE limits either to one.", outcome.Summary, len(t.Decide), Ranges(t.Decide))
	}
	missed := b.linesOf(func(s status) bool { return s == rejected || s == failed })
	if outcome.Status == journal.Rejected || missed != nil && (outcome.Status == journal.Done || outcome.Status == journal.Planned) {
		outcome.Status, outcome.Verified = journal.Failed, false
	}
	if t.Rejected > 0 {
		outcome.Summary = fmt.Sprintf("%s\nSome rows did not go in, and the results say why. Correct them and run again. Their lines: %s",
			outcome.Summary, Ranges(missed))
	}
	verb := "done"
	if b.dryRun {
		verb, t.Results = "planned", ""
		if outcome.Status == journal.Done {
			outcome.Status = journal.Planned
		}
	}
	words := fmt.Sprintf("%d of %d rows %s", t.Done, t.Total, verb)
	for _, part := range []struct {
		count int
		what  string
	}{
		{t.Earlier, "done earlier"}, {t.Rejected, "rejected"}, {t.Skipped, "skipped"}, {t.Hidden, "hidden"}, {t.InDoubt, "in doubt"},
		{t.Duplicate, "duplicate"}, {t.Pending, "left"},
	} {
		if part.count > 0 {
			words += fmt.Sprintf(", %d %s", part.count, part.what)
		}
	}
	if t.Results != "" {
		words += "; the results are in " + t.Results
	}
	outcome.Output, outcome.Summary = nil, strings.TrimSpace(outcome.Summary+"\n"+words)
	return Outcome{outcome, t, b.encounter}
}
