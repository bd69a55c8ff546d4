package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"deskbot/internal/testbed"
)

// job is one task. Start opens its program, and returns the task's words and the judge of whether it was done.
type job struct {
	name     string
	kind     kind
	oneForm  bool // its form is open, and has only to be filled in and saved
	heldOut  bool // it was written after the tuning was over
	wine     bool
	shell    bool // it types commands into a terminal
	start    func(d *testbed.Desk) (task string, judge judge)
	solution []string // the actions of `deskbot do`; for a routine job, the arguments of `deskbot routine run`
}

type kind int

const (
	otherKind kind = iota
	formKind
	routineKind
	miniwobKind
)

var kindNames = []string{otherKind: "other", formKind: "form", routineKind: "routine", miniwobKind: "miniwob"}

func (k kind) String() string { return kindNames[k] }

const (
	tunedSet   = "tuned"
	heldOutSet = "held-out"
)

func (j job) set() string {
	if j.heldOut {
		return heldOutSet
	}
	return tunedSet
}

// label is the job's kind with its marks.
func (j job) label() string {
	label := j.kind.String()
	if j.oneForm {
		label = "one form"
	}
	if j.heldOut {
		label += ", held out"
	}
	return label
}

// program is one that stores records.
type program struct {
	wine bool
	// open starts it with the same data each time, and returns the reader of what it has stored.
	open func(d *testbed.Desk) (read func() state)
}

// task is a form or routine job.
type task struct {
	name     string
	program  program
	chinese  bool     // the program runs in a Chinese locale
	prepare  []string // actions that open the form before the job begins
	routines string   // a folder of routines/ whose files are the saved routines, which makes it a routine job
	oneForm  bool
	heldOut  bool // set it on a job that is written without reading the small-model mode, until the job is used for tuning
	words    string
	want     []string // all that must change in the program's state, as changes writes it
	solution []string
}

func jobsOf(tasks ...task) []job {
	var jobs []job
	for _, t := range tasks {
		j := job{name: t.name, kind: formKind, oneForm: t.oneForm, heldOut: t.heldOut, wine: t.program.wine, start: t.start, solution: t.solution}
		if t.routines != "" {
			j.kind = routineKind
		}
		jobs = append(jobs, j)
	}
	return jobs
}

func (t task) start(d *testbed.Desk) (string, judge) {
	if t.chinese {
		d.Setenv("LANG", chineseLocale)
	}
	read := t.program.open(d)
	// In a state folder of its own, so that the job inherits no refs and no journal.
	aside := d.For(d.T)
	aside.Setenv("DESKBOT_HOME", d.Platform.Path(must(os.MkdirTemp(d.Dir, "state"))))
	if t.prepare != nil {
		aside.Must(t.prepare...)
	}
	d.Await("the program's controls", func() bool { return strings.Contains(aside.See(), "[ref=e") })
	if t.routines != "" {
		must(0, os.CopyFS(filepath.Join(d.State, "routines"), os.DirFS(source("routines", t.routines))))
	}
	before := read()
	return t.words, func() finding { return compare(changes(before, read()), t.want) }
}

const chineseLocale = "zh_CN.UTF-8"

func inChinese(d *testbed.Desk) bool { return slices.Contains(d.Env, "LANG="+chineseLocale) }

// source returns the path of a file in this package's folder.
func source(names ...string) string {
	return filepath.Join(testbed.Root(), "bench", "eval", filepath.Join(names...))
}

// startOffline starts a program with no network, so that a stray press of Connect or Update reaches nothing.
func startOffline(d *testbed.Desk, line ...string) *testbed.Program {
	return d.Start("unshare", append([]string{"--map-current-user", "--net"}, line...)...)
}
