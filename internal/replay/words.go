package replay

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskbot/internal/action"
	"deskbot/internal/journal"
	"deskbot/internal/lang"
	"deskbot/internal/theme"
)

// Describe says what an intent does, as a heading beside which its window is shown.
func Describe(l lang.Lang, intent action.Intent) string {
	summary := intent.Summary
	if intent.Drop == nil {
		summary = strings.TrimSuffix(summary, intent.Where)
	}
	first, size := utf8.DecodeRuneInString(summary)
	if translated := l.Translate(summary); translated != summary || size == 0 {
		return translated
	}
	return string(unicode.ToUpper(first)) + summary[size:]
}

func (s *Story) describe(a *journal.Attempt) string {
	if a.Intent != nil && a.Intent.Summary != "" && a.Call.Name != "ask_user" {
		return Describe(s.Lang, *a.Intent)
	}
	if common, _, err := a.Call.Split(); a.Call.Name == "done" && err == nil {
		if common.Expect == nil {
			return s.Lang.Say("End the task")
		}
		if common.Expect.Text != "" {
			return s.Lang.Say("End the task, if %q shows", common.Expect.Text)
		}
		return s.Lang.Say("End the task, if %s holds", common.Expect)
	}
	return s.describeCall(a.Call)
}

// describeCall words a call of which nothing was observed.
func (s *Story) describeCall(call action.Call) string {
	var args struct {
		Question string
		Target   action.Target
	}
	_ = json.Unmarshal(call.Args, &args) // a call that is wrong is shown as it came
	switch {
	case call.Name == "ask_user" && args.Question != "":
		return s.Lang.Say("Ask you: %s", args.Question)
	case args.Target.Text != "":
		return s.Lang.Say("Look for %q", args.Target.Text)
	}
	return strings.TrimSuffix(call.Name+" "+string(call.Args), " {}")
}

// outcome says in a word what came of an action.
func (s *Story) outcome(a *journal.Attempt) (string, theme.Tone) {
	say := s.Lang.Say
	switch {
	case a.Result == nil && s.Live:
		return say("Working"), theme.Busy
	case a.Result == nil:
		return say("Cut short: it may have been sent"), theme.Bad
	case a.Result.Error == action.Stopped:
		return say("Stopped"), theme.Plain
	case a.Result.Error == action.Denied || a.Result.Error == action.NeedsApproval:
		return say("Refused"), theme.Warn
	case !a.Result.OK:
		word, _ := Explain(s.Lang, a.Result.Error)
		return word, theme.Bad
	}
	switch a.Result.Outcome {
	case action.Confirmed:
		return say("Confirmed"), theme.Good
	case action.Changed:
		return say("Changed"), theme.Good
	case action.Unchanged:
		return say("No change"), theme.Warn
	case action.Unverified:
		return say("Sent, effect not visible"), theme.Warn
	case action.Planned:
		return say("Planned"), theme.Plain
	default:
		return say("OK"), theme.Plain
	}
}

func (s *Story) remarks(r *journal.Result) []string {
	remarks := r.Remarks()
	for i, remark := range remarks {
		remarks[i] = s.Lang.Translate(remark)
	}
	return remarks
}

// summary is the run's last word, if it has ended.
func (s *Story) summary() string {
	return s.Lang.Translate(cmp.Or(s.End(), &journal.End{}).Summary)
}

// metadata says where an action worked, and who allowed it.
func (s *Story) metadata(a *journal.Attempt) string {
	var parts []string
	say := s.Lang.Say
	if a.Intent != nil && a.Intent.Window != nil {
		parts = append(parts, cmp.Or(a.Intent.Window.Title, a.Intent.Window.Main, a.Intent.Window.App))
	}
	switch a.Approval {
	case "":
	case "person":
		parts = append(parts, say("you approved it"))
	case "program":
		parts = append(parts, say("you approved the program"))
	default:
		parts = append(parts, say("approved in advance"))
	}
	return strings.Join(parts, " · ")
}

// technical is all of an action that is for whoever looks for a fault.
func (s *Story) technical(a *journal.Attempt) string {
	lines := []string{a.Call.Name + " " + string(a.Call.Args)}
	if r := a.Result; r != nil {
		facts := millis(r.Millis)
		if r.Point != nil {
			facts = fmt.Sprintf("%s (%d, %d) · %s", r.Via, r.Point[0], r.Point[1], facts)
		}
		lines = append(append(lines, strings.TrimSpace(string(r.Error)+" "+facts)), s.remarks(r)...)
	}
	return strings.Join(lines, "\n")
}

func (s *Story) tokens(u journal.Usage) string {
	return s.Lang.Say("%d in, %d out", u.Input, u.Output)
}

// Text tells the story in plain lines. They hold outside text as it came, escape sequences included.
func (s *Story) Text() string {
	lines := []string{s.Title(), s.ID + " · " + s.Began() + " · " + Duration(s.Took()), ""}
	for _, m := range s.Moments {
		heading, more := s.lines(m)
		lines = append(lines, strings.ReplaceAll(strings.Join(append([]string{heading}, more...), "\n"), "\n", "\n    "))
	}
	status, _ := s.Status()
	if summary := s.summary(); summary != "" {
		status = s.Lang.Say("%s: %s", status, summary)
	}
	return strings.Join(append(lines, "", status), "\n")
}

func (s *Story) lines(m Moment) (heading string, more []string) {
	switch {
	case m.Attempt != nil:
		word, _ := s.outcome(m.Attempt)
		if r := m.Attempt.Result; r != nil {
			more = s.remarks(r)
			if !r.OK {
				word += " (" + string(r.Error) + ")"
			}
		}
		return s.describe(m.Attempt) + " — " + word, more
	case m.Reply != nil:
		if m.Reply.Text != "" {
			more = append(more, m.Reply.Text)
		}
		return s.step(m) + " — " + s.cost(m), more
	case m.Prompt != nil:
		return s.step(m), nil
	default:
		return s.Lang.Translate(m.Notice), nil
	}
}

func (s *Story) step(m Moment) string { return s.Lang.Say("Step %d", m.Prompt.Step) }

func (s *Story) cost(m Moment) string {
	return s.Lang.Say("%s · %s · tokens %s", m.Prompt.Model, millis(m.Reply.Usage.Millis),
		s.tokens(m.Reply.Usage))
}
