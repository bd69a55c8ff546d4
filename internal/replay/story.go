// Package replay shows a run again from its journal: as a timeline for the console, as one HTML file, or as a video.
package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/journal"
	"deskbot/internal/lang"
	"deskbot/internal/theme"
)

// Story is a run, arranged to be told in a language.
type Story struct {
	*journal.Run
	Lang    lang.Lang
	Live    bool // a process is still writing it
	Moments []Moment
}

// Moment is one entry of the timeline: a model's turn, an action, or a notice.
type Moment struct {
	Prompt  *journal.Prompt
	Reply   *journal.Reply // nil while the model is thinking
	Attempt *journal.Attempt
	Notice  string
}

// Read opens a run, as journal.Read does.
func Read(logs, id string, l lang.Lang) (*Story, error) {
	run, err := journal.Read(logs, id)
	if err != nil {
		return nil, err
	}
	s := &Story{Run: run, Lang: l}
	if run.End() == nil {
		s.Live = journal.Live(run.Dir)
		if !s.Live { // it was killed, or has ended since it was read
			if s.Run, err = journal.Read(logs, run.ID); err != nil {
				return nil, err
			}
		}
	}
	s.Moments = moments(s.Run)
	return s, nil
}

func moments(run *journal.Run) []Moment {
	var all []Moment
	attempts, asked := run.Attempts(), -1
	for _, event := range run.Events {
		switch {
		case event.Prompt != nil:
			asked, all = len(all), append(all, Moment{Prompt: event.Prompt})
		case event.Reply != nil && asked >= 0:
			all[asked].Reply = event.Reply
		case event.Action != nil:
			all, attempts = append(all, Moment{Attempt: &attempts[0]}), attempts[1:]
		case event.Notice != "":
			all = append(all, Moment{Notice: event.Notice})
		}
	}
	return all
}

// Title is the run's task, or failing that its first action.
func (s *Story) Title() string {
	if task := s.Start().Task; task != "" {
		return task
	}
	for _, m := range s.Moments {
		if m.Attempt != nil {
			return s.describe(m.Attempt)
		}
	}
	return s.Lang.Say("Run %s", s.ID)
}

// headlineLength is the most characters of a task that a heading shows.
const headlineLength = 80

// Headline is the title on one short line. That of a routine has the first values that it entered.
func (s *Story) Headline() string {
	title := s.Title()
	if entered := s.Entered(); s.Start().Kind == "routine" && entered != nil {
		title += " · " + strings.Join(entered[:min(len(entered), 2)], ", ")
	}
	return Clip(title, headlineLength)
}

// Entered lists the texts that the run typed.
func (s *Story) Entered() (texts []string) {
	for _, m := range s.Moments {
		if a := m.Attempt; a != nil && a.Intent != nil && a.Intent.Text != "" {
			texts = append(texts, a.Intent.Text)
		}
	}
	return texts
}

// Clip puts a text on one line of at most this many characters.
func Clip(text string, most int) string {
	letters := []rune(strings.Join(strings.Fields(text), " "))
	if len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return string(letters)
}

// Origin says by which entrance the run came.
func (s *Story) Origin() string {
	say, kind := s.Lang.Say, s.Start().Kind
	return cmp.Or(map[string]string{
		"run": say("Task"), "do": say("Command line"), "routine": say("Routine"),
		"gateway": say("Gateway"), "demo": say("Demo"), "mcp": "MCP", "record": say("Recording"),
	}[kind], kind)
}

// Began returns when the run started, on this machine's clock.
func (s *Story) Began() string { return s.Events[0].Time.Local().Format(time.DateTime) }

// Took returns the time from the first event to the last.
func (s *Story) Took() time.Duration { return s.Events[len(s.Events)-1].Time.Sub(s.Events[0].Time) }

// Usage sums the model's work.
func (s *Story) Usage() (sum journal.Usage) {
	for _, m := range s.Moments {
		if m.Reply != nil {
			sum = sum.Plus(m.Reply.Usage)
		}
	}
	return sum
}

// Status says in a word or two how the run stands.
func (s *Story) Status() (string, theme.Tone) {
	end, say := s.End(), s.Lang.Say
	switch {
	case s.Live && (s.Start().Kind == "gateway" || s.Start().Kind == "mcp"): // it lasts from one request to the next
		return say("Session open"), theme.Busy
	case s.Live:
		return say("Running"), theme.Busy
	case end == nil:
		return say("Cut short"), theme.Bad
	}
	switch end.Status {
	case journal.Done:
		if s.Start().Kind == "record" {
			return say("Recorded"), theme.Good
		}
		if end.Verified {
			return say("Done"), theme.Good
		}
		return say("Done, not verified"), theme.Warn
	case journal.Planned:
		return say("Planned"), theme.Plain
	case journal.Stuck:
		return say("Stuck"), theme.Bad
	case journal.OutOfSteps:
		return say("Out of steps"), theme.Bad
	case journal.Rejected:
		return say("Rejected by the program"), theme.Warn
	case journal.Refused:
		return say("Refused"), theme.Warn
	case journal.Stopped:
		return say("Stopped"), theme.Plain
	}
	if s.endsUnconfirmed() {
		return say("Not confirmed: check the program"), theme.Bad
	}
	return say("Failed"), theme.Bad
}

// endsUnconfirmed reports a last press that may have saved, so that "Failed" would invite a second entry.
func (s *Story) endsUnconfirmed() bool {
	for _, a := range slices.Backward(s.Attempts()) {
		if a.Result != nil && a.Result.Sent && a.Intent != nil {
			return a.Result.Error == action.ExpectationFailed && a.Intent.Text == "" && !a.Intent.Replace
		}
	}
	return false
}

// DurationIn writes a time to the second or the minute, in a language.
func DurationIn(l lang.Lang, d time.Duration) string {
	d = max(d.Round(time.Second), time.Second)
	switch {
	case d < time.Minute:
		return l.Say("%d sec", d/time.Second)
	case d < time.Hour:
		return l.Say("%d min %d sec", d/time.Minute, d%time.Minute/time.Second)
	}
	return l.Say("%d hr %d min", d/time.Hour, d%time.Hour/time.Minute)
}

// Duration writes a time as briefly as it can be read.
func Duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	default:
		return fmt.Sprintf("%d min %d s", d/time.Minute, d%time.Minute/time.Second)
	}
}

func millis(ms int64) string { return Duration(time.Duration(ms) * time.Millisecond) }
