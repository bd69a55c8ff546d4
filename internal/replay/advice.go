package replay

import (
	"cmp"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/gate"
	"deskbot/internal/journal"
	"deskbot/internal/lang"
)

// Remedy is where a person can do something about a run's end.
type Remedy int

// The remedies.
const (
	NoRemedy Remedy = iota
	RunAgain
	RunForReal
	CorrectSteps
	CheckHealth
	CheckModel
	CheckSafety
)

// Advice is how a run ended, for someone who knows no error code.
type Advice struct {
	Happened string
	Words    string // of the model, the program or the failure
	Next     string // what to do now
	Caution  string // set if a second run might enter something twice
	Remedy   Remedy
}

// Advice explains a run that is no longer live.
func (s *Story) Advice() Advice {
	end, say := s.End(), s.Lang.Say
	checkFirst := say("Look in the program before you run it again: what was sent may have gone in.")
	if end == nil {
		return Advice{Happened: say("deskbot was closed in the middle of this run."), Caution: checkFirst}
	}
	words := Plain(s.Lang, end.Summary)
	if s.Start().DryRun && (end.Status == journal.Done || end.Status == journal.Planned) {
		return Advice{
			Happened: say("This was a dry run. Nothing was changed."),
			Next:     say("Read the steps below. If they are right, do it for real."), Remedy: RunForReal,
		}
	}
	switch end.Status {
	case journal.Done:
		return s.adviseOnDone(words)
	case journal.Stopped:
		advice := Advice{Happened: say("It was stopped before it had finished."), Words: words, Remedy: RunAgain}
		if s.sentAnything() {
			advice.Caution = checkFirst
		}
		return advice
	case journal.Rejected:
		return Advice{
			Happened: say("The program refused these values."), Words: words,
			Next: say("Correct the values, and run it again."), Remedy: RunAgain,
		}
	}
	advice := s.adviseOnFailure(words)
	if s.endsUnconfirmed() {
		advice.Happened, advice.Remedy = say("It pressed a button, and could not see whether that worked."), NoRemedy
		advice.Next, advice.Caution = "", checkFirst
	} else if s.sentAnything() {
		advice.Caution = checkFirst
	}
	return advice
}

func (s *Story) adviseOnDone(words string) Advice {
	say := s.Lang.Say
	switch {
	case s.Start().Kind == "record":
		return Advice{Happened: say("The recording is finished."), Next: say("Save it as a routine below.")}
	case s.Start().Kind == "run":
		words = s.summary()
	case s.Start().Kind == "routine":
		_, words, _ = strings.Cut(words, "\n") // what it read; the first line is its name
	}
	if s.End().Verified {
		return Advice{Happened: say("It is done, and deskbot saw the result."), Words: words}
	}
	return Advice{
		Happened: say("It has finished, but nothing on the screen proves the result."), Words: words,
		Next: say("Look in the program to be sure."),
	}
}

func (s *Story) adviseOnFailure(words string) Advice {
	end, say := s.End(), s.Lang.Say
	for _, a := range slices.Backward(s.Attempts()) {
		if r := a.Result; r != nil && !r.OK && r.Detail != "" && strings.Contains(end.Summary, r.Detail) {
			_, advice := Explain(s.Lang, r.Error)
			if r.Error == action.Denied && a.Verdict.Tier != gate.Deny {
				advice = Advice{Happened: say("A step was not approved, so it was not taken."), Remedy: RunAgain}
			}
			advice.Words = strings.TrimSpace(s.describe(&a) + "\n" + s.seen(r))
			return advice
		}
	}
	last := Moment{}
	if len(s.Moments) > 0 {
		last = s.Moments[len(s.Moments)-1]
	}
	switch {
	case end.Status == journal.Refused:
		return Advice{Happened: say("A step was not approved, so it was not taken."), Words: words, Remedy: RunAgain}
	case end.Status == journal.Stuck || end.Status == journal.OutOfSteps:
		return Advice{
			Happened: say("The model did not find its way to the end."),
			Next:     say("Say the task more exactly, or split it into smaller ones."), Remedy: RunAgain,
		}
	case last.Prompt != nil && last.Reply == nil, last == Moment{} && s.Start().Kind == "run":
		return Advice{Happened: say("It could not get an answer from the model."), Words: words, Remedy: CheckModel}
	}
	return Advice{Happened: say("It could not finish."), Words: words, Remedy: RunAgain}
}

func (s *Story) sentAnything() bool {
	return slices.ContainsFunc(s.Attempts(), func(a journal.Attempt) bool { return a.Result == nil || a.Result.Sent })
}

// seen is what a failed action met, where the error's code does not say it all.
func (s *Story) seen(r *journal.Result) string {
	switch {
	case r.Evidence.Message != "":
		return s.Lang.Say("The program said: %s", r.Evidence.Message)
	case r.Actual != nil:
		return s.Lang.Say("It showed: %s", cmp.Or(*r.Actual, `""`))
	case slices.Contains([]action.Code{action.Stopped, action.NoChange, action.ExpectationFailed, action.StaleRef}, r.Error):
		return ""
	case r.Error == action.TargetNotFound || r.Error == action.AmbiguousTarget: // the rest is advice for a model
		first, _, _ := strings.Cut(Plain(s.Lang, r.Detail), "\n")
		return strings.TrimRight(clause().FindString(first), ";；")
	}
	return Plain(s.Lang, r.Detail)
}

// Explain says what an error's code means: in a word or two, and with what to do.
func Explain(l lang.Lang, code action.Code) (word string, advice Advice) {
	say := l.Say
	explain := func(word, happened, next string, remedy Remedy) (string, Advice) {
		return word, Advice{Happened: happened, Next: next, Remedy: remedy}
	}
	switch code {
	case action.TargetNotFound, action.StaleRef, action.CoordOutOfBounds, action.OutsideWindow:
		return explain(say("Not found"), say("It could not find what it needed on the screen."),
			say("Open the program at its starting screen. If the program has changed, correct the step."), CorrectSteps)
	case action.AmbiguousTarget:
		return explain(say("Several match"), say("Several things on the screen fit, so it chose none."),
			say("Close the program's other windows, or correct the step."), CorrectSteps)
	case action.TargetCovered, action.FocusLost:
		return explain(say("In the way"), say("Another window was in the way."),
			say("Close it, and keep your hands off the mouse and keyboard while deskbot works."), RunAgain)
	case action.TargetDisabled:
		return explain(say("Greyed out"), say("A button or field was greyed out."),
			say("See what the program needs first."), CorrectSteps)
	case action.NoChange, action.ExpectationFailed:
		return explain(say("Not as expected"), say("The program did not show what was expected."),
			say("Compare the pictures from before and after."), CorrectSteps)
	case action.Rejected:
		return explain(say("Refused by the program"), say("The program refused these values."), say("Correct the values, and run it again."), RunAgain)
	case action.AlreadyDone:
		return explain(say("Not repeated"), say("These values were saved already, so it did not save them again."), "", NoRemedy)
	case action.Denied, action.NeedsApproval:
		return explain(say("Refused"), say("This is not allowed."),
			say("If it should be, change the safety settings."), CheckSafety)
	case action.Timeout:
		return explain(say("No answer"), say("The program did not answer in time."),
			say("Wait until it answers again."), RunAgain)
	case action.Busy:
		return explain(say("Busy"), say("Another job was using this desktop."),
			say("Wait until that has ended."), RunAgain)
	case action.NoDesktop, action.ElevatedTarget, action.Unsupported:
		return explain(say("Not possible here"), say("deskbot cannot work this program on this machine."), "", CheckHealth)
	case action.Stopped:
		return explain(say("Stopped"), say("It was stopped before it had finished."), "", RunAgain)
	}
	return explain(say("Failed"), say("A step could not be taken."), "", CorrectSteps)
}
