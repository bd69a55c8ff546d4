package agent

import (
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/journal"
	"deskbot/internal/model"
)

// read makes a turn of a reply. Calls that the server did not recognise as such are looked for in the text.
func (r *run) read(reply model.Reply) *turn {
	t := &turn{reply: reply.Message}
	calls := reply.Calls
	if reply.Cut {
		t.complaint = "it was cut off at the length limit, so nothing was run. Say less, or do less at once"
	} else if len(calls) == 0 {
		var err error
		if calls, err = callsIn(reply.Text); err != nil {
			t.complaint = err.Error()
		}
	}
	for _, call := range calls {
		d := &turnCall{}
		d.call, d.garbled = r.tools.repair(call, r.history.last().names)
		t.calls = append(t.calls, d)
	}
	return t
}

// act performs a turn's calls in order, until one fails or ends the run.
func (r *run) act(ctx context.Context, t *turn) {
	for i, d := range t.calls {
		result := r.perform(ctx, d)
		if ctx.Err() != nil && r.end == nil {
			return
		}
		r.proof.did(result)
		r.keep(t, &result, i == len(t.calls)-1)
		d.result = &result
		switch {
		case result.Error == action.NeedsApproval || result.Declined:
			r.finish(journal.Refused, "%s", result.Detail)
		case result.Error == action.Busy:
			r.finish(journal.Failed, "%s: %s", result.Error, result.Detail)
		case result.Outcome == action.Planned:
			t.advice = restOfPlan
		}
		if !result.OK || r.end != nil {
			return
		}
	}
}

// perform hands a call to the engine, unless the loop itself answers it.
func (r *run) perform(ctx context.Context, d *turnCall) action.Result {
	began := time.Now()
	result, call, err := action.Result{Action: d.call.Name, OK: true}, d.call, d.garbled
	if err == nil && r.tools.find(call.Name).Desktop {
		call, err = r.place(ctx, call)
		d.bySight = call.Seen != nil || errors.Is(err, errNoPicture)
	}
	switch {
	case err != nil:
	case call.Name == doneTool:
		err = r.done(ctx, call, &result)
	case call.Name == askTool:
		result.Text, err = r.askUser(ctx, call)
	case call.Name == findTool:
		result.Text, err = r.tools.search(call, r.profile)
	case call.Name == useTool:
		err = action.Errorf(action.BadArguments, `%s takes {"name":TOOL,"arguments":{…}}`, useTool)
	case call.Name == TaskTool:
		err = action.Errorf(action.ToolNotFound, "%s is for other programs; do the task yourself", TaskTool)
	default:
		return r.job.Do(ctx, call)
	}
	if err != nil {
		result.Fail(err)
	}
	r.job.Note(call, result, time.Since(began))
	return result
}

// keep moves a result's pictures to where the history ages them.
func (r *run) keep(t *turn, result *action.Result, isLast bool) {
	for _, img := range result.Pictures {
		switch {
		case img.Bounds().Empty():
		case r.tools.find(result.Action).Desktop && isLast:
			t.screen = &picture{source: img, zoom: zoomFor(img), asked: true}
			if result.Action == "screenshot" {
				result.Text = "" // it gives desktop pixels, which are not the picture's
			}
		default:
			t.pictures = append(t.pictures, &picture{source: img, zoom: 1})
		}
	}
	if len(result.Pictures) > 0 && !r.profile.Vision {
		result.Text += "\n(A picture came with this, which you cannot see.)"
	}
	result.Pictures, result.Evidence = nil, action.Evidence{}
}

// zoomFor magnifies a small picture, so that a model's patches are finer than its details.
func zoomFor(img image.Image) int {
	const side, most = 1300, 3
	return max(1, min(most, side/max(img.Bounds().Dx(), img.Bounds().Dy())))
}

type askArgs struct {
	Question string `json:"question"`
}

func (r *run) askUser(ctx context.Context, call action.Call) (string, error) {
	var args askArgs
	if _, err := decode(call, &args); err != nil || args.Question == "" {
		return "", action.Errorf(action.BadArguments, `%s takes {"question":TEXT}`, askTool)
	}
	if r.job.Options().DryRun {
		return "Nobody is asked in a dry run. Plan on with the likeliest answer.", nil
	}
	answer, err := r.job.Ask(ctx, args.Question)
	if action.CodeOf(err) == action.NeedsApproval {
		return "", action.Errorf(action.Unsupported, "nobody is there to answer. Go on only if the task leaves no doubt; "+
			"otherwise call done with success false, and put your question in the summary")
	}
	return answer, err
}

// decode reads the arguments of one of the loop's own tools.
func decode(call action.Call, args any) (action.Common, error) {
	common, own, err := call.Split()
	if err == nil {
		err = action.DecodeStrict(own, args)
	}
	if err != nil {
		return common, fmt.Errorf("%s: %w", call.Name, err)
	}
	return common, nil
}
