package routine

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"deskbot/internal/action"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
)

// Healer has a model do one step of a routine in another way. It says how that ended, and does not end the job.
type Healer interface {
	Heal(ctx context.Context, job *engine.Job, task string) journal.End
}

// heal repairs a step that sent nothing. The model acts outside the routine's approval, and the step's own check still
// has the last word. The repair stands in for the step on later passes; the file is not changed.
func (p *pass) heal(ctx context.Context, step *Step, failure action.Result) action.Result {
	p.outer.Notice("step %d found no way (%s); the model is asked to repair it", p.number(step), failure.Detail)
	_, earlier, err := p.attempts()
	if err == nil && p.beforeWrite != nil {
		err, p.beforeWrite = p.beforeWrite(), nil
	}
	if err != nil {
		failure.Fail(err)
		return failure
	}
	end := p.Healer.Heal(ctx, p.outer.Nested(engine.Options{Windows: p.lock, Scripted: true}), p.task(step, failure))
	run, attempts, err := p.attempts()
	attempts = attempts[min(len(earlier), len(attempts)):]
	failure.Sent = err != nil || slices.ContainsFunc(attempts, func(a journal.Attempt) bool { return a.Result == nil || a.Result.Sent })
	p.sent = p.sent || failure.Sent
	if err == nil && end.Status != journal.Done {
		err = fmt.Errorf("it ended as %s: %s", end.Status, end.Summary)
	}
	if err == nil {
		err = p.adopt(ctx, step, distil(deedsOf(run, attempts)))
	}
	if err == nil {
		return action.Result{Action: step.Action, OK: true, Sent: failure.Sent}
	}
	failure.Detail += fmt.Sprintf("; the model did not repair it: %v", err)
	switch end.Status {
	case journal.Stopped:
		failure.Error = action.Stopped
	case journal.Refused:
		failure.Error = action.Denied
	}
	return failure
}

func (p *pass) attempts() (*journal.Run, []journal.Attempt, error) {
	if err := p.outer.Flush(); err != nil {
		return nil, nil, err
	}
	run, err := journal.Read(p.Logs, p.outer.ID())
	if err != nil {
		return nil, nil, err
	}
	return run, run.Attempts(), nil
}

func (p *pass) task(step *Step, failure action.Result) string {
	at := p.number(step) - 1
	var task strings.Builder
	fmt.Fprintf(&task, "A saved routine works this program, which has changed so that one step no longer finds its target.\n")
	for _, done := range p.routine.Steps[max(at-3, 0):at] {
		fmt.Fprintf(&task, "Done already, and not to be done again: %s\n", done.describe(p.values))
	}
	fmt.Fprintf(&task, "The step that failed, having sent nothing: %s\nThe failure: %q\n", step.describe(p.values), failure.Detail)
	if at+1 < len(p.routine.Steps) {
		fmt.Fprintf(&task, "The routine will go on by itself with: %s\n", p.routine.Steps[at+1].describe(p.values))
	}
	task.WriteString("Do what the failed step was meant to do, and nothing more. Its control may have been renamed, or moved to " +
		"a menu, a context menu or another tab. Then call done. If you are not sure which control is meant, give up.")
	return p.Redact(task.String())
}

// adopt checks what the model did against the step's expectation, and makes steps of it.
func (p *pass) adopt(ctx context.Context, step *Step, deeds []*deed) error {
	deeds = slices.DeleteFunc(deeds, func(d *deed) bool { return !d.writes() && (step.Into == "" || d.tool != step.Action) })
	if len(deeds) == 0 {
		return fmt.Errorf("it did nothing")
	}
	last, expect := deeds[len(deeds)-1], field(step.args, "expect")
	if p.tools.writes(step) {
		p.verified, p.answered = last.result.Outcome == action.Confirmed, false
	}
	if expect != nil && expect.Value != "nothing" {
		wait := &Step{Action: "wait", node: step.node, args: &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{text("expect"), expect}}}
		if timeout := field(step.args, "timeout"); timeout != nil {
			setField(wait.args, "timeout", timeout)
		}
		if err := p.tools.add(ctx, p.outer.Engine(), p.routine, []*Step{wait}); err != nil {
			return err
		}
		if err := p.do(ctx, wait, p.values, time.Second).Err(); err != nil {
			return err
		}
	}
	if step.Into != "" {
		var err error
		if p.values[step.Into], err = step.read(last.result); err != nil {
			return err
		}
	}
	repair, err := p.stepsFor(ctx, step, deeds)
	if err == nil {
		p.repairs[step] = repair
	}
	return err
}

func (p *pass) stepsFor(ctx context.Context, step *Step, deeds []*deed) (repair []*Step, err error) {
	file := filepath.Base(p.routine.Path)
	w := p.Saver.writer(strings.TrimSuffix(file, filepath.Ext(file)), deeds, bindingsOf(p.values), nil)
	nodes, err := w.steps(ctx)
	if err != nil {
		return nil, err
	}
	for i, node := range nodes {
		node.Line = step.Line()
		for _, key := range []string{"window", "expect", "timeout", "extract", "into"} {
			if value := field(step.node, key); value != nil && (key == "window" || i == len(nodes)-1) {
				setField(node, key, value)
			}
		}
		part, err := p.routine.parseStep(node)
		if err != nil {
			return nil, err
		}
		repair = append(repair, part)
	}
	if err := p.tools.add(ctx, p.outer.Engine(), p.routine, repair); err != nil {
		return nil, err
	}
	return repair, w.writePictures(filepath.Dir(p.routine.Path))
}

func setField(n *yaml.Node, key string, value *yaml.Node) {
	if old := field(n, key); old != nil {
		*old = *value
	} else {
		n.Content = append(n.Content, text(key), value)
	}
}

// withRepairs adds the file as healing would change it, with its comments, and the difference.
func (s *session) withRepairs(outcome Outcome) Outcome {
	if len(s.repairs) == 0 {
		return outcome
	}
	list := s.routine.steps
	original := list.Content
	defer func() { list.Content = original }()
	list.Content = nil
	for i, step := range s.routine.Steps {
		if s.repairs[step] == nil {
			list.Content = append(list.Content, original[i])
			continue
		}
		s.repairs[step][0].node.HeadComment = original[i].HeadComment
		for _, part := range s.repairs[step] {
			list.Content = append(list.Content, part.node)
		}
	}
	healed, err := render(s.routine.doc)
	if err == nil {
		_, err = Parse(healed, s.routine.Path)
	}
	if err != nil {
		s.outer.Notice("the repair cannot be written into the routine: %v", err)
		return outcome
	}
	outcome.Healed, outcome.Diff = healed, diff(s.routine.Path, string(s.routine.source), string(healed))
	return outcome
}
