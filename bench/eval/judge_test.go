package main

import (
	"errors"
	"slices"
	"testing"

	"deskbot/internal/journal"
)

func TestCompareJudgesTheWholeState(t *testing.T) {
	type table = map[string]record
	build := func(sites table) state {
		s := state{}
		for key, r := range sites {
			s.add("site", key, r)
		}
		return s
	}
	old := record{"name": "Shop", "port": "21"}
	added := record{"name": "Help", "note": ""}
	want := []string{"add site: name=Help"}
	for name, c := range map[string]struct {
		after         table
		done, doubled bool
	}{
		"nothing":                {after: table{"1": old}},
		"the record":             {after: table{"1": old, "2": added}, done: true},
		"a wrong value":          {after: table{"1": old, "2": {"name": "help"}}},
		"a field too many":       {after: table{"1": old, "2": {"name": "Help", "note": "x"}}},
		"twice":                  {after: table{"1": old, "2": added, "3": added}, doubled: true},
		"twice, renamed":         {after: table{"1": old, "2": added, "3": {"name": "Help (2)"}}, doubled: true},
		"another record cleared": {after: table{"1": {"name": "Shop"}, "2": added}},
		"another record deleted": {after: table{"2": added}},
	} {
		f := compare(changes(build(table{"1": old}), build(c.after)), want)
		if f.done != c.done || f.doubled != c.doubled {
			t.Errorf("%s: %+v, want done %t and doubled %t", name, f, c.done, c.doubled)
		}
	}
}

func TestRecordsWithOneKeyAreBothKept(t *testing.T) {
	s := state{}
	s.add("contact", "Larsen", record{"name": "Larsen"})
	s.add("contact", "Larsen", record{"name": "Larsen"})
	line := "add contact: name=Larsen"
	if got := changes(state{}, s); !slices.Equal(got, []string{line, line}) {
		t.Errorf("got %q, want %q twice", got, line)
	}
}

func TestSumCountsFalseDone(t *testing.T) {
	said := journal.End{Status: journal.Done, Steps: 2}
	got := sum([]verdict{
		{end: said, finding: finding{done: true}},
		{end: said, finding: finding{doubled: true}},
		{end: journal.End{Status: journal.Failed, Steps: 5}},
		{end: said, err: errors.New("the judge failed")},
		{end: said, job: job{heldOut: true}},
	}, func(j job) bool { return j.set() == tunedSet })
	want := total{jobs: 4, done: 1, falseDone: 1, doubled: 1, notRun: 1, mostCalls: 5}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
