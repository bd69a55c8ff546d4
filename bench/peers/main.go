// Command peers times looks and entries over MCP, beside cua-driver on the same windows. Both run with no network.
package main

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"deskbot/internal/testbed"
)

const rounds = 11

// subject is a window to look at.
type subject struct {
	name  string
	shows string // once it has opened
	start func(d *testbed.Desk)
}

func offline(line ...string) func(*testbed.Desk) {
	return func(d *testbed.Desk) { d.Start("unshare", slices.Concat(noNetwork, line)...) }
}

var noNetwork = []string{"--map-current-user", "--net"}

var subjects = []subject{
	{"GTK form", "Subscribe", func(d *testbed.Desk) { d.Start("form") }},
	{"HomeBank", "Cheque account", offline("homebank", "/usr/share/homebank/datas/example.xhb")},
	{"Mousepad", "Search", offline("mousepad")},
	{"galculator", "sqrt", offline("galculator")},
	{"FileZilla", "Quickconnect", offline("filezilla")},
	{"sqlitebrowser", "Browse Data", offline("sqlitebrowser", "-o", "checkversion/enabled=false")},
}

func main() {
	only := flag.String("only", "", "a regular expression for the jobs' names")
	flag.Parse()
	wanted := regexp.MustCompile("(?i)" + *only).MatchString
	fmt.Println("| Job | deskbot | cua-driver | Times as fast |\n|---|---|---|---|")
	if wanted("entries") {
		testbed.Script(func(t testbed.T) { timeEntries(testbed.X11(t)) })
	}
	for _, s := range subjects {
		if wanted(s.name) {
			testbed.Script(func(t testbed.T) { s.timeLooks(testbed.X11(t)) })
		}
	}
	if wanted("crowd") {
		testbed.Script(func(t testbed.T) { timeCrowd(testbed.X11(t)) })
	}
}

func (s subject) timeLooks(d *testbed.Desk) {
	ours, theirs := startDeskbot(d), startPeer(d)
	s.start(d)
	d.Await(s.name, func() bool { return strings.Contains(d.Run("see").Stdout, s.shows) })
	window := theirs.frontWindow()
	race("A look at "+s.name, func(int) { ours.call("observe", struct{}{}) }, func(int) { theirs.look(window) })
}

func timeEntries(d *testbed.Desk) {
	ours, theirs := startDeskbot(d), startPeer(d)
	form := d.Start("form")
	d.Await("the form", func() bool { return strings.Contains(d.See(), "Subscribe") })
	window := theirs.frontWindow()
	race("Three entries and Save", func(round int) {
		name := fmt.Sprint("Customer ", round)
		ours.enter("Name", name)
		ours.enter("客户名称", fmt.Sprint("客户", round))
		ours.enter("Account", fmt.Sprint(4000+round))
		ours.click("Save", "Saved "+name)
	}, func(round int) {
		seen := theirs.look(window)
		for _, field := range []string{"Name", "客户名称", "Account"} {
			theirs.call("set_value", peerInput{Token: seen.token(d, `text .*\s+- label = "`+field+`"`), Value: fmt.Sprint("Peer ", round)})
		}
		theirs.call("click", peerInput{Token: seen.token(d, `push button "Save"`)})
	})
	form.Await("every save", func(s testbed.State) bool {
		return strings.Count(strings.Join(s.Events, " "), "Save") == 2*rounds
	})
}

func timeCrowd(d *testbed.Desk) {
	ours := startDeskbot(d)
	d.Start("form", "buttons=5000")
	d.Await("the buttons", func() bool { return strings.Contains(d.Run("see").Stdout, `"B11"`) })
	times := make([]time.Duration, rounds)
	for round := range times {
		name := fmt.Sprint("B", round+1)
		times[round] = timed(func() { ours.click(name, "Pressed "+name) })
	}
	fmt.Printf("| A click among 5,000 buttons | %d ms | | |\n", median(times).Milliseconds())
}

// race runs the two in turn, so that a busy moment slows both.
func race(job string, ours, theirs func(round int)) {
	var a, b []time.Duration
	for round := range rounds {
		a, b = append(a, timed(func() { ours(round) })), append(b, timed(func() { theirs(round) }))
	}
	fmt.Printf("| %s | %d ms | %d ms | %.1f |\n", job, median(a).Milliseconds(), median(b).Milliseconds(), float64(median(b))/float64(median(a)))
}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}
