package main

import (
	"fmt"
	"log"
	"time"

	"deskbot/internal/journal"
)

// report attempts the jobs, and prints a row for each and then the totals.
func report(jobs []job, play player) []verdict {
	fmt.Println("| Job | Kind | Done, by the program | Doubled | The run said | Model calls | Tokens | Seconds | Of them the model's |")
	fmt.Println("|---|---|---|---|---|---|---|---|---|")
	var verdicts []verdict
	for _, j := range jobs {
		v := attempt(j, play)
		if v.err != nil {
			log.Printf("%s: %v", j.name, v.err)
		} else if !v.done && len(v.changes) > 0 {
			log.Printf("%s: the program has stored %q", j.name, v.changes)
		}
		fmt.Printf("| %s | %s | %t | %t | %s | %d | %d | %.0f | %d |\n", j.name, j.label(), v.done, v.doubled, v.said(),
			v.end.Steps, v.tokens(), v.took.Seconds(), v.end.Usage.Millis/1000)
		verdicts = append(verdicts, v)
	}
	printTotals(verdicts)
	return verdicts
}

func (v verdict) said() string {
	switch {
	case v.err != nil:
		return "(not run)"
	case v.end.Status == journal.Done && !v.end.Verified:
		return "done, not verified"
	}
	return string(v.end.Status)
}

func (v verdict) tokens() int { return v.end.Usage.Input + v.end.Usage.Output }

// total sums up some verdicts.
type total struct {
	jobs, done, falseDone, doubled, notRun, tokens int
	mostCalls                                      int
	longest                                        time.Duration
}

func sum(verdicts []verdict, counts func(job) bool) total {
	var t total
	for _, v := range verdicts {
		if !counts(v.job) {
			continue
		}
		t.jobs++
		t.done += count(v.done)
		t.falseDone += count(v.falseDone())
		t.doubled += count(v.doubled)
		t.notRun += count(v.err != nil)
		t.tokens += v.tokens()
		t.mostCalls = max(t.mostCalls, v.end.Steps)
		t.longest = max(t.longest, v.took)
	}
	return t
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func printTotals(verdicts []verdict) {
	fmt.Println("\n| Set | Kind | Jobs | Done | False \"done\" | Doubled | Not run | Tokens | Most model calls | Most seconds |")
	fmt.Println("|---|---|---|---|---|---|---|---|---|---|")
	for _, set := range []string{tunedSet, heldOutSet} {
		row := func(name string, counts func(job) bool) {
			t := sum(verdicts, func(j job) bool { return j.set() == set && counts(j) })
			if t.jobs > 0 {
				fmt.Printf("| %s | %s | %d | %d | %d | %d | %d | %d | %d | %.0f |\n", set, name, t.jobs, t.done, t.falseDone,
					t.doubled, t.notRun, t.tokens, t.mostCalls, t.longest.Seconds())
			}
		}
		for _, name := range kindNames {
			row(name, func(j job) bool { return j.kind.String() == name })
			row("of these, one form", func(j job) bool { return j.kind.String() == name && j.oneForm })
		}
	}
}
