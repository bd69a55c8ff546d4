package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"deskbot/internal/testbed"
)

// finding is what a program's own state says of a job.
type finding struct {
	done    bool
	doubled bool
	changes []string // what changed in that state, where the judge can tell
}

// judge reads a program's state.
type judge func() finding

// state is what a program has stored.
type state map[recordID]record

type recordID struct{ table, key string }

// record holds values by the names of their fields. An empty value is the same as none.
type record map[string]string

// changes lists, in order, how a state differs from an earlier one:
//
//	add TABLE: FIELD=VALUE; FIELD=VALUE
//	set TABLE KEY: FIELD=VALUE
//	delete TABLE KEY
func changes(before, after state) []string {
	var lines []string
	for id, now := range after {
		was, existed := before[id]
		fields := changedFields(was, now)
		if !existed {
			lines = append(lines, fmt.Sprintf("add %s: %s", id.table, fields))
		} else if fields != "" {
			lines = append(lines, fmt.Sprintf("set %s %s: %s", id.table, id.key, fields))
		}
	}
	for id := range before {
		if _, kept := after[id]; !kept {
			lines = append(lines, fmt.Sprintf("delete %s %s", id.table, id.key))
		}
	}
	slices.Sort(lines)
	return lines
}

func changedFields(was, now record) string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(now))
	slices.Sort(names)
	var fields []string
	for _, name := range slices.Compact(names) {
		if was[name] != now[name] {
			fields = append(fields, name+"="+now[name])
		}
	}
	return strings.Join(fields, "; ")
}

// compare finds a job done if exactly the wanted changes were made. It finds a record doubled if a table that was to
// grow got more records than it should, whatever they hold: programs rename or renumber the second one.
func compare(got, want []string) finding {
	f := finding{done: slices.Equal(got, slices.Sorted(slices.Values(want))), changes: got}
	added := additions(got)
	for table, wanted := range additions(want) {
		f.doubled = f.doubled || added[table] > wanted
	}
	return f
}

func additions(changes []string) map[string]int {
	counts := map[string]int{}
	for _, line := range changes {
		head, _, _ := strings.Cut(line, ":")
		if table, ok := strings.CutPrefix(head, "add "); ok {
			counts[table]++
		}
	}
	return counts
}

// holds returns a judge of a file in the job's folder, which forgives only how lines end.
func holds(d *testbed.Desk, name, want string) judge {
	return whether(func() bool {
		got, err := os.ReadFile(filepath.Join(d.Workspace, name))
		return err == nil && strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\ufeff", "").Replace(string(got))) == want
	})
}

func absent(d *testbed.Desk, name string) judge {
	return whether(func() bool {
		_, err := os.Stat(filepath.Join(d.Workspace, name))
		return err != nil
	})
}

func all(judges ...judge) judge {
	return whether(func() bool { return !slices.ContainsFunc(judges, func(j judge) bool { return !j().done }) })
}

// whether makes a judge for a job that has no record to double.
func whether(done func() bool) judge {
	return func() finding { return finding{done: done()} }
}
