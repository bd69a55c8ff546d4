package batch

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/disk"
	"deskbot/internal/journal"
	"deskbot/internal/lang"
	"deskbot/internal/routine"
	"deskbot/internal/rows"
)

// resultsInterval is how often the results file is brought up to date during a run.
const resultsInterval = 2 * time.Second

// status is how a row stands, as the results file says it.
type status string

const (
	pending status = "pending"
	done    status = "done"
	skipped status = "skipped"
	failed  status = "failed" // before anything was sent, so the next run simply does it
	inDoubt status = "in_doubt"
	edited  status = "edited"
)

// Tally counts a table's rows at the end of a run.
type Tally struct {
	Total   int    `json:"total"`
	Done    int    `json:"done"`    // by this run; in a dry run, planned
	Earlier int    `json:"earlier"` // done by earlier runs
	Skipped int    `json:"skipped"`
	InDoubt int    `json:"in_doubt"` // edited ones included
	Pending int    `json:"pending"`  // a failed one included
	Results string `json:"results,omitempty"`
}

func (b *batch) checkResultsPath() error {
	b.Results = cmp.Or(b.Results, strings.TrimSuffix(b.Path, filepath.Ext(b.Path))+".results.csv")
	if rows.IsWorkbook(b.Results) {
		return fmt.Errorf("the results are written as CSV, so %s is the wrong name for them", b.Results)
	}
	results, _ := os.Stat(b.Results)
	for _, own := range []string{b.Path, b.routine.Path} {
		if info, err := os.Stat(own); err == nil && results != nil && os.SameFile(info, results) {
			return fmt.Errorf("the results would overwrite %s", own)
		}
	}
	return nil
}

func (b *batch) writeResults() error {
	if b.dryRun {
		return nil
	}
	variables := b.routine.Variables()
	table := [][]string{slices.Concat([]string{"line", "status"}, b.table.Header, variables, []string{"detail"})}
	for _, r := range b.rows {
		cells := []string{strconv.Itoa(r.Record.Line), string(r.status)}
		for _, cell := range r.cells {
			cells = append(cells, b.redact(cell))
		}
		for _, name := range variables {
			cells = append(cells, r.Record.Output[name])
		}
		table = append(table, append(cells, lang.User().Translate(r.detail)))
	}
	b.written = time.Now()
	if err := disk.WriteFile(b.Results, rows.CSV(table), 0o600); err != nil {
		return action.Errorf(action.BadArguments, "the results file %s cannot be written (%v); close it, or name another with --results", b.Results, err)
	}
	return nil
}

// summarize turns the outcome of the last row into that of the run.
func (b *batch) summarize(outcome routine.Outcome) Outcome {
	t := &Tally{Total: len(b.rows), Results: b.Results}
	for _, r := range b.rows {
		switch {
		case r.status == done && r.Record.State == Finished:
			t.Done++
		case r.status == done:
			t.Earlier++
		case r.status == skipped:
			t.Skipped++
		case r.status == inDoubt || r.status == edited:
			t.InDoubt++
		default:
			t.Pending++
		}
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
	}{{t.Earlier, "done earlier"}, {t.Skipped, "skipped"}, {t.InDoubt, "in doubt"}, {t.Pending, "left"}} {
		if part.count > 0 {
			words += fmt.Sprintf(", %d %s", part.count, part.what)
		}
	}
	if t.Results != "" {
		words += "; the results are in " + t.Results
	}
	outcome.Output, outcome.Summary = nil, strings.TrimSpace(outcome.Summary+"\n"+words)
	return Outcome{outcome, t}
}
