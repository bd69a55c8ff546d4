// Command programs enters rows into programs that this project did not write, by a routine exactly as deskbot saved it.
// Some rows are invalid. It fails unless each program's own data agrees with the results file.
package main

import (
	"encoding/csv"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"deskbot/internal/testbed"
)

// program is a job in one program.
type program struct {
	name    string
	columns []string
	// row returns the values of the row with this number.
	row func(number int, valid bool) []string
	// open starts the program, and returns a function that reads its records, as their values between commas.
	open func(d *testbed.Desk) (records func() []string)
	// job is the actions that enter a row.
	job func(values []string) []string
	// tidy is what a person does after an invalid row, to get back to the starting screen.
	tidy []string
}

func main() {
	count := flag.Int("rows", 50, "the rows for each program")
	invalid := flag.Int("invalid", 3, "how many of them are invalid")
	only := flag.String("only", "", "a regular expression for the programs' names")
	deciding := flag.Bool("examples", false, "run the routines in examples/ instead")
	words := flag.Bool("words", false, "have the model of DESKBOT_CONFIG learn a routine from a sentence instead")
	flag.Parse()
	if *words {
		examples = []example{fromWords(os.Getenv("DESKBOT_CONFIG"))}
	}
	if *deciding || *words {
		fmt.Println("| Job | Records, all as they should be |\n|---|---|")
		for _, e := range examples {
			if regexp.MustCompile("(?i)" + *only).MatchString(e.name) {
				testbed.Script(func(t testbed.T) { e.judge(testbed.X11(t)) })
			}
		}
		return
	}
	fmt.Println("| Program | Rows | Done | Invalid, and not done | Seconds a row |\n|---|---|---|---|---|")
	for _, p := range []program{homebank, keepassxc, django} {
		if regexp.MustCompile("(?i)" + *only).MatchString(p.name) {
			testbed.Script(func(t testbed.T) { p.run(testbed.X11(t), *count, *invalid) })
		}
	}
}

func (p program) run(d *testbed.Desk, count, invalid int) {
	records := p.open(d)
	first := p.row(0, true)
	p.save(d, first)

	table, want := strings.Join(p.columns, ",")+"\n", []string{strings.Join(first, ",")}
	var valid []bool
	for number := 1; number <= count; number++ {
		ok := number%(count/(invalid+1)+1) != 0
		values := p.row(number, ok)
		table += `"` + strings.Join(values, `","`) + "\"\n"
		valid = append(valid, ok)
		if ok {
			want = append(want, strings.Join(values, ","))
		}
	}
	d.Write("in.csv", table)

	began := time.Now()
	p.enterRows(d, valid)
	took := time.Since(began)
	got := records()
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		d.T.Fatalf("%s holds\n%q\nwant\n%q", p.name, got, want)
	}
	done := len(want) - 1
	fmt.Printf("| %s | %d | %d | %d | %.1f |\n", p.name, count, done, count-done, took.Seconds()/float64(count))
}

// save does the job once, with no expectation, and saves it as the routine "enter".
func (p program) save(d *testbed.Desk, values []string) {
	p.must(d, p.job(values)...)
	args := []string{"routine", "save", "last", "enter"}
	for i, column := range p.columns {
		args = append(args, "--param", column+"="+values[i])
	}
	out := d.Run(args...)
	source, err := os.ReadFile(filepath.Join(d.State, "routines", "enter.yaml"))
	if err != nil {
		d.T.Fatalf("%s", out)
	}
	d.T.Logf("%s%s", out.Stderr, source)
}

// must is Desk.Must, with the screen in its message.
func (p program) must(d *testbed.Desk, actions ...string) {
	results := d.Do("--yes", actions...)
	if last := results[len(results)-1]; !last.OK {
		d.T.Fatalf("%s: %s: %s %v\n%s", p.name, actions[len(results)-1], last.Detail, last.Candidates, d.See())
	}
}

// enterRows runs the routine until every row is decided. It may halt only at an invalid row, which is then skipped.
func (p program) enterRows(d *testbed.Desk, valid []bool) {
	for halted := -1; ; {
		cmd := d.Command("routine", "run", "enter", "--rows", "in.csv", "--yes", "--in-doubt", "skip")
		running := d.Supervise(cmd)
		for !running.Exited() {
			time.Sleep(100 * time.Millisecond)
		}
		statuses, details := results(d)
		for i, status := range statuses {
			if status == "done" && !valid[i] {
				d.T.Fatalf("%s: the invalid row %d is done", p.name, i+1)
			}
		}
		at := slices.IndexFunc(statuses, func(status string) bool { return status != "done" && status != "skipped" })
		if at < 0 && cmd.ProcessState.ExitCode() == 0 {
			return
		}
		if at <= halted || valid[at] {
			d.T.Fatalf("%s halted needlessly at row %d:\n%s", p.name, at+1, running.Output())
		}
		d.T.Logf("row %d is %s: %s", at+1, statuses[at], details[at])
		halted = at
		p.must(d, p.tidy...)
	}
}

// results reads each row's status and detail from the results file.
func results(d *testbed.Desk) (statuses, details []string) {
	data, _ := os.ReadFile(filepath.Join(d.Workspace, "in.results.csv")) // without it no row is done
	lines, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(data), "\uFEFF"))).ReadAll()
	if err != nil {
		d.T.Fatalf("the results file: %v", err)
	}
	for _, cells := range lines[min(1, len(lines)):] {
		statuses, details = append(statuses, cells[1]), append(details, cells[len(cells)-1])
	}
	return statuses, details
}
