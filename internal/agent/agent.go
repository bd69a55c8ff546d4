// Package agent is the loop that does a task given in words: observe, ask a model, act, observe.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/engine"
	"deskbot/internal/guide"
	"deskbot/internal/journal"
	"deskbot/internal/model"
)

// TaskTool is the tool by which others hand a task to the loop. The loop's own model does not get it.
const TaskTool = "run_task"

// Task is what to do, and how much may be spent on it.
type Task struct {
	Text      string
	MaxSteps  int            // model turns, before the person is asked whether to go on
	MaxTokens int            // 0 for any number
	MaxTime   time.Duration  // 0 for any time
	Earlier   []*journal.Run // the runs that this one continues, the oldest first
	Brief     bool           // the text is deskbot's own instructions for the loop, and no person's task
}

// Agent is what the loop needs besides a job.
type Agent struct {
	Models      *model.Chain
	VisionModel bool                // a second model answers questions about the screen
	Secrets     []string            // their names
	Redact      func(string) string // takes their values out of a text
	Routines    []guide.Routine     // the saved ones
}

// run is one task in progress.
type run struct {
	Agent
	job  *engine.Job
	task Task

	profile  model.Profile // of the model that was asked last
	tools    toolbox
	preamble preamble
	history  history
	frame    *model.Frame // the picture that the model's coordinates refer to
	loops    loopDetector
	proof    proof
	told     journal.Prompt // what the journal knows of the model's instructions

	steps, limit int
	usage        model.Usage
	end          *journal.End
}

// Run works on a task until it is over, and says how it ended. The caller ends the job.
func (a Agent) Run(ctx context.Context, job *engine.Job, task Task) journal.End {
	r := &run{Agent: a, job: job, task: task, limit: task.MaxSteps}
	ctx, cancel := job.Context(model.Watch(ctx, r))
	defer cancel()
	if task.MaxTime > 0 {
		ctx, cancel = context.WithTimeoutCause(ctx, task.MaxTime, errOutOfTime)
		defer cancel()
	}

	err := r.begin(ctx)
	for err == nil && r.end == nil {
		err = r.step(ctx)
	}
	if err != nil {
		r.fail(ctx, err)
	}
	r.end.Run, r.end.Steps, r.end.Usage = job.ID(), r.steps, usageOf(r.usage)
	return *r.end
}

// step is one turn of the model: it is asked, its calls are performed in order, and the screen is observed afresh.
func (r *run) step(ctx context.Context) error {
	r.checkBudget(ctx)
	if r.end != nil {
		return nil
	}
	t, err := r.ask(ctx)
	if err != nil {
		return err
	}
	r.act(ctx, t)
	if r.end != nil || ctx.Err() != nil {
		return ctx.Err()
	}
	r.observe(ctx, t)
	earlier := r.tools
	r.listTools(ctx)
	t.newTools = r.tools.since(earlier)
	r.checkProgress(t)
	r.history.add(t)
	return ctx.Err()
}

func (r *run) begin(ctx context.Context) (err error) {
	if r.profile, err = r.Models.Profile(ctx); err != nil {
		return err
	}
	r.listTools(ctx)
	if r.tools.noDesktop != nil {
		r.job.Notice("working with tools alone: %v", r.tools.noDesktop)
	}
	r.history.opening = r.opening() + r.resume()
	if r.profile.Short && r.tools.noDesktop == nil && !r.task.Brief {
		if err := r.guide(ctx); err != nil || r.end != nil {
			return err
		}
	}
	first := &turn{}
	r.observe(ctx, first)
	r.history.add(first)
	if len(r.job.Options().Windows) > 0 { // no model can make up for a lock that fits no window, or several
		return cmp.Or(r.tools.noDesktop, first.unseen)
	}
	return nil
}

// listTools lists the tools, which MCP servers and saved routines may change during a run.
func (r *run) listTools(ctx context.Context) {
	r.tools = newToolbox(r.job.Engine().Tools(ctx))
	r.tools.visionModel = r.VisionModel
}

// ask gets the model's next turn, with its calls parsed and repaired.
func (r *run) ask(ctx context.Context) (*turn, error) {
	reply, err := r.Models.Ask(ctx, r.compose)
	if err != nil {
		return nil, err
	}
	r.steps++
	t := r.read(reply)
	entry := &journal.Reply{Step: r.steps, Text: reply.Text, Reasoning: reply.Reasoning, Usage: usageOf(reply.Usage)}
	for _, d := range t.calls {
		entry.Calls = append(entry.Calls, d.call)
	}
	if err := r.job.Record(journal.Event{Reply: entry}); err != nil {
		return nil, err
	}
	if t.complaint != "" {
		r.job.Notice("the reply goes back to the model: %s", t.complaint)
	}
	return t, nil
}

// compose writes the request for one model, and journals what is new in it.
func (r *run) compose(profile model.Profile) (req model.Request, err error) {
	r.profile = profile
	if profile != r.preamble.profile {
		r.preamble = r.writePreamble()
	}
	offered := r.preamble.tools
	req.System = r.preamble.system
	if profile.Tools {
		req.Tools = offered
	} else if profile.Constrained {
		req.Format = oneCallOf(offered)
	}
	if r.frame, err = r.history.fit(&req, profile, r.Redact); err != nil {
		return req, err
	}

	entry := journal.Prompt{Step: r.steps + 1, Model: profile.Name, System: req.System, Text: news(req.Messages)}
	for _, tool := range offered {
		entry.Tools = append(entry.Tools, tool.Name)
	}
	last := r.told
	r.told = entry
	if entry.System == last.System && slices.Equal(entry.Tools, last.Tools) {
		if entry.Step == last.Step && entry.Model == last.Model { // a retry
			return req, nil
		}
		entry.System, entry.Tools = "", nil
	}
	if shown := r.history.last().screen; shown != nil && profile.Vision {
		entry.Picture = journal.PictureOf(shown.source)
	}
	return req, r.job.Record(journal.Event{Prompt: &entry})
}

// news returns all that has been said since the model last spoke.
func news(messages []model.Message) string {
	var texts []string
	for _, m := range messages {
		texts = append(texts, m.Text)
		if m.Role == model.Assistant {
			texts = nil
		}
	}
	return strings.Join(texts, "\n\n")
}

var errOutOfTime = errors.New("out of time")

// checkBudget ends a run that has spent what it may. More steps are the person's to give.
func (r *run) checkBudget(ctx context.Context) {
	if spent := r.usage.Input + r.usage.Output; r.task.MaxTokens > 0 && spent >= r.task.MaxTokens {
		r.finish(journal.OutOfSteps, "%d tokens were used, and the cap is %d%s", spent, r.task.MaxTokens, r.howToResume())
		return
	}
	if r.steps < r.limit {
		return
	}
	if !r.job.Options().DryRun {
		answer, _ := r.job.Ask(ctx, fmt.Sprintf("The task is not finished after %d steps. Go on for %d more? (yes/no)",
			r.steps, r.task.MaxSteps)) // no answer is a no
		if slices.Contains([]string{"y", "yes", "是", "好", "继续"}, strings.ToLower(strings.TrimSpace(answer))) {
			r.limit += r.task.MaxSteps
			return
		}
	}
	if ctx.Err() != nil {
		r.fail(ctx, ctx.Err())
		return
	}
	r.finish(journal.OutOfSteps, "the task was not finished in %d steps%s", r.steps, r.howToResume())
}

func (r *run) howToResume() string { return "; `deskbot run --resume " + r.job.ID() + "` goes on" }

func (r *run) finish(status journal.Status, format string, args ...any) {
	r.end = &journal.End{Status: status, Summary: fmt.Sprintf(format, args...)}
}

func (r *run) fail(ctx context.Context, err error) {
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, errOutOfTime):
		r.finish(journal.OutOfSteps, "the cap of %s was reached%s", r.task.MaxTime, r.howToResume())
	case action.CodeOf(r.job.Err()) == action.Stopped:
		r.finish(journal.Stopped, "%v", r.job.Err())
	case r.job.Err() != nil:
		r.finish(journal.Failed, "%v", r.job.Err())
	case cause != nil:
		r.finish(journal.Stopped, "%v", cause)
	case action.CodeOf(err) != action.ToolFailed:
		r.finish(journal.Failed, "%s: %v", action.CodeOf(err), err)
	case r.steps > 0:
		r.finish(journal.Failed, "%v%s", err, r.howToResume())
	default:
		r.finish(journal.Failed, "%v", err)
	}
}

// Notice and Used make the run the watcher of every request made for it, those to a vision model included.
func (r *run) Notice(text string)     { r.job.Notice("%s", text) }
func (r *run) Used(usage model.Usage) { r.usage.Add(usage) }

func usageOf(u model.Usage) journal.Usage {
	return journal.Usage{Input: u.Input, Cached: u.Cached, Output: u.Output, Millis: u.Time.Milliseconds()}
}
