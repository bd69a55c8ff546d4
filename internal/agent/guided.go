package agent

import (
	"context"
	"errors"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/gui"
	"deskbot/internal/guide"
	"deskbot/internal/journal"
	"deskbot/internal/model"
	"deskbot/internal/scene"
)

// errEnded says that a cap has ended the run.
var errEnded = errors.New("the run has ended")

// guide has package guide do the task with a small model. A task that is not about a window is left to the loop.
func (r *run) guide(ctx context.Context) error {
	opts := r.job.Options()
	end, err := guide.Run(ctx, guideHost{r}, r.Redact(r.task.Text), guide.Options{
		Routines: r.Routines, Secrets: r.Secrets, Today: time.Now(), DryRun: opts.DryRun, Locked: len(opts.Windows) > 0,
	})
	switch {
	case errors.Is(err, errEnded), errors.Is(err, guide.ErrNeedsTools):
		return nil
	case err == nil:
		r.end = &end
	}
	return err
}

// guideHost gives the guide a run's job and model.
type guideHost struct{ *run }

func (h guideHost) Look(ctx context.Context, look gui.Look) (*scene.Scene, error) {
	view, err := h.job.Look(ctx, look)
	return view.Scene, err
}

func (h guideHost) Do(ctx context.Context, call action.Call) action.Result {
	return h.job.Do(ctx, call)
}

func (h guideHost) AskPerson(ctx context.Context, question string) (string, error) {
	return h.job.Ask(ctx, question)
}

// Ask is one step of the run.
func (h guideHost) Ask(ctx context.Context, req model.Request) (string, error) {
	h.checkBudget(ctx)
	if h.end != nil {
		return "", errEnded
	}
	for i := range req.Messages {
		req.Messages[i].Text = h.Redact(req.Messages[i].Text)
	}
	prompt := journal.Prompt{Step: h.steps + 1, Model: h.profile.Name, System: req.System, Text: news(req.Messages)}
	if err := h.job.Record(journal.Event{Prompt: &prompt}); err != nil {
		return "", err
	}
	reply, err := h.Models.Ask(ctx, func(model.Profile) (model.Request, error) { return req, nil })
	if err != nil {
		return "", err
	}
	h.steps++
	return reply.Text, h.job.Record(journal.Event{Reply: &journal.Reply{Step: h.steps, Text: reply.Text, Usage: usageOf(reply.Usage)}})
}
