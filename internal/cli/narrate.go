package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/journal"
	"deskbot/internal/lang"
)

// narrate shows a job's events as they happen: thought, action, outcome, time and tokens.
func (t *terminal) narrate(event journal.Event) {
	switch {
	case event.Reply != nil:
		reply := event.Reply
		t.line(bold, "step %d  %s", reply.Step, describeUsage(reply.Usage))
		if thought := cmp.Or(strings.TrimSpace(reply.Text), strings.TrimSpace(reply.Reasoning)); thought != "" {
			t.line(faint, "  %s", excerpt(thought))
		}
	case event.Action != nil:
		t.say("  > %s", excerpt(t.describeAction(event.Action)))
	case event.Result != nil && event.Result.OK:
		t.line(green, "    %s (%v)", t.describeSuccess(event.Result.Result), millis(event.Result.Millis))
	case event.Result != nil:
		t.line(red, "    %s (%v)", t.lang.Translate(event.Result.Failure()), millis(event.Result.Millis))
	case event.Notice != "":
		t.line(yellow, "%s", t.lang.Translate(event.Notice))
	}
}

func (t *terminal) describeAction(entry *journal.Action) string {
	if entry.Intent != nil && entry.Intent.Summary != "" {
		return t.lang.Translate(entry.Intent.Summary)
	}
	return fmt.Sprintf("%s %s", entry.Call.Name, entry.Call.Args)
}

func (t *terminal) describeSuccess(result action.Result) string {
	return t.explain(t.lang.Term(cmp.Or(string(result.Outcome), "ok")), strings.Join(result.Remarks(), "; "))
}

// explain follows a word with its explanation, if there is one.
func (t *terminal) explain(word, english string) string {
	if english == "" {
		return word
	}
	return t.lang.Say("%s: %s", word, t.lang.Translate(english))
}

func describeUsage(u journal.Usage) lang.Text {
	return lang.Textf("%v, %d tokens in (%d cached), %d out", millis(u.Millis), u.Input, u.Cached, u.Output)
}

// conclusion says how a run ended. "done" always comes with whether it was verified.
func (t *terminal) conclusion(end journal.End) string {
	status := t.lang.Term(string(end.Status))
	if end.Status == journal.Done && end.Verified {
		status = t.lang.Say("done, verified")
	} else if end.Status == journal.Done {
		status = t.lang.Say("done, not verified")
	}
	run := t.lang.Say("run %s", end.Run)
	if end.Steps > 0 {
		run = t.lang.Say("run %s: %d steps; model %s", end.Run, end.Steps, describeUsage(end.Usage))
	}
	return t.explain(status, end.Summary) + "\n" + run
}

func millis(ms int64) time.Duration { return time.Duration(ms) * time.Millisecond }

// excerpt makes one line of a text of any length.
func excerpt(text string) string {
	const most = 300
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > most {
		return string(line[:most]) + "…"
	}
	return string(line)
}
