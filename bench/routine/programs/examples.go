package main

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"deskbot/internal/testbed"
)

// example runs one of the routines in examples/, and returns what the program has stored and what it should have.
type example struct {
	name string
	run  func(d *testbed.Desk) (got, want []string)
}

var examples = []example{{"upsert-site", upsertSites}, {"split-transaction", splitReceipts}, {"copy-users", copyUsers}}

func (e example) judge(d *testbed.Desk) {
	got, want := e.run(d)
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		d.T.Fatalf("after %s the program holds\n%q\nwant\n%q", e.name, got, want)
	}
	fmt.Printf("| %s | %d |\n", e.name, len(got))
}

// runToEnd runs deskbot, however long it takes, and fails unless it exits with this status and these words.
func runToEnd(d *testbed.Desk, status int, words string, args ...string) {
	began, cmd := time.Now(), d.Command(args...)
	running := d.Supervise(cmd)
	for !running.Exited() {
		time.Sleep(100 * time.Millisecond)
	}
	if cmd.ProcessState.ExitCode() != status || !strings.Contains(running.Output(), words) {
		d.T.Fatalf("%s", running.Output())
	}
	d.T.Logf("%q after %v", words, time.Since(began).Round(time.Second))
}

func runExample(d *testbed.Desk, name string, status int, words string, flags ...string) {
	path := filepath.Join(testbed.Root(), "examples", name+".yaml")
	runToEnd(d, status, words, append([]string{"routine", "run", "--yes", path}, flags...)...)
}

// upsertSites enters 6 rows, and then 18 that begin with the same sites under other names. A sixth are invalid.
func upsertSites(d *testbed.Desk) (got, want []string) {
	records := django.open(d)
	for _, count := range []int{6, 18} {
		table := "domain,title\n"
		want = nil
		for number := 1; number <= count; number++ {
			values := []string{fmt.Sprintf("s%d.example.org", number), title(number + count)}
			if number%6 == 4 {
				values[0] = "two words" + values[0]
			} else {
				want = append(want, strings.Join(values, ","))
			}
			table += strings.Join(values, ",") + "\n"
		}
		d.Write("in.csv", table)
		runExample(d, "upsert-site", 1, fmt.Sprintf("%d of %d rows done, %d rejected", len(want), count, count/6), "--rows", "in.csv", "--restart")
	}
	_, details := results(d)
	if !strings.Contains(details[3], "cannot contain any spaces") {
		d.T.Fatalf("the refusal was noted as %q", details[3])
	}
	return records(), want
}

func splitReceipts(d *testbed.Desk) (got, want []string) {
	save := homebank.open(d)
	table, lines := "receipt,item,amount\n", 0
	for number := 1; number <= 6; number++ {
		var items, amounts []string
		for range 2 + number%3 {
			lines++
			items, amounts = append(items, title(lines)), append(amounts, fmt.Sprintf("-%d.25", 3*lines))
			table += fmt.Sprintf("R-%d,%s,%s\n", 700+number, items[len(items)-1], amounts[len(amounts)-1])
		}
		want = append(want, fmt.Sprint("R-", 700+number, " ", strings.Join(items, "||"), " ", strings.Join(amounts, "||")))
	}
	d.Write("in.csv", table)
	runExample(d, "split-transaction", 0, fmt.Sprintf("%d of %d rows done", lines, lines), "--rows", "in.csv")
	save()
	var books struct {
		Transactions []struct {
			Memo    string `xml:"wording,attr"`
			Items   string `xml:"smem,attr"`
			Amounts string `xml:"samt,attr"`
		} `xml:"ope"`
	}
	data, err := os.ReadFile(filepath.Join(d.Workspace, "office.xhb"))
	if err := cmp.Or(err, xml.Unmarshal(data, &books)); err != nil {
		d.T.Fatalf("%v", err)
	}
	for _, t := range books.Transactions {
		got = append(got, t.Memo+" "+t.Items+" "+t.Amounts)
	}
	return got, want
}

func copyUsers(d *testbed.Desk) (got, want []string) {
	django.open(d)
	entries := keepassxc.open(d)
	runExample(d, "copy-users", 0, "done, verified")
	const query = `select username || ',mailto:' || coalesce(nullif(email, ''), '-') from auth_user where username != 'clerk'`
	return entries(), strings.Split(strings.TrimSpace(d.Tool("sqlite3", filepath.Join(d.Dir, "site.sqlite"), query)), "\n")
}
