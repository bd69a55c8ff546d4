package agent

import (
	"encoding/json"
	"fmt"
	"hash/maphash"

	"deskbot/internal/action"
	"deskbot/internal/journal"
)

const (
	mostRepeats  = 3  // of a turn that changes nothing
	mostCircles  = 5  // of a turn that changes the screen into what it has been before
	mostFailures = 10 // turns in a row, however they differ
)

// loopDetector notices a model that gets nowhere. It counts equal turns since the last one that did something new.
type loopDetector struct {
	counts   map[uint64]int
	known    map[uint64]bool
	seed     maphash.Seed
	failures int
}

// checkProgress warns a model that repeats itself, and ends the run when it keeps on.
func (r *run) checkProgress(t *turn) {
	failure := t.failure()
	if failure == nil && t.has(func(result *action.Result) bool { return result.Outcome == action.Planned }) {
		return // a plan may well press Next three times
	}
	changed := t.has(func(result *action.Result) bool { return result.OK && result.Outcome == action.Changed })
	moved := t.scene != r.history.last().scene
	if failure == nil && changed && !moved {
		r.loops = loopDetector{} // the change is in pixels alone, so equal turns need not be repeats
		return
	}
	limit := mostRepeats
	if failure == nil && moved {
		limit = mostCircles
	}
	repeats := r.loops.count(t)

	reason := "the model repeated itself without getting further"
	if failure != nil {
		reason += ": " + failure.Error()
	}
	switch {
	case repeats >= limit && action.CodeOf(failure) == action.Denied:
		r.finish(journal.Refused, "%s", reason)
	case repeats >= limit:
		r.finish(journal.Stuck, "%s", reason)
	case r.loops.failures >= mostFailures:
		r.finish(journal.Stuck, "%d steps in a row failed; the last: %v", mostFailures, failure)
	case repeats == limit-1:
		t.advice = lastWarning
	}
}

// count returns how often the turn has now happened.
func (r *loopDetector) count(t *turn) int {
	if r.known == nil {
		*r = loopDetector{counts: map[uint64]int{}, known: map[uint64]bool{}, seed: maphash.MakeSeed()}
	}
	key, failed := maphash.String(r.seed, t.fingerprint()), t.failure() != nil
	r.failures++
	if !failed {
		r.failures = 0
		delete(r.counts, maphash.String(r.seed, unreadable))
	}
	if !r.known[key] && t.has(func(result *action.Result) bool { return result.OK && result.Sent }) {
		clear(r.counts)
	}
	r.known[key] = true
	r.counts[key]++
	return r.counts[key]
}

const unreadable = "unreadable"

// fingerprint is what two turns have in common if the second merely repeats the first.
func (t *turn) fingerprint() string {
	if t.complaint != "" {
		return unreadable
	}
	text, scene := "", t.scene
	for _, d := range t.calls {
		if d.result == nil {
			break
		}
		var args map[string]json.RawMessage
		_ = json.Unmarshal(d.call.Args, &args) // garbled arguments are all alike
		for _, wording := range []string{"comment", "repeat", "summary"} {
			delete(args, wording)
		}
		text += fmt.Sprintln(d.call.Name, string(action.Encode(args)), d.result.Error, d.result.Text)
		if !d.result.OK && d.call.Name != "wait" {
			scene = "" // a clock on the screen does not make a failure new; but a progress bar excuses waiting on
		}
	}
	return text + scene
}
