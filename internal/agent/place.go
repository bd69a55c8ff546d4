package agent

import (
	"context"
	"encoding/json"
	"errors"

	"deskbot/internal/action"
	"deskbot/internal/model"
)

var errNoPicture = action.Errorf(action.BadArguments,
	"x, y and region refer to a picture of the screen, and you had none. One follows; give them again")

// place converts a call's coordinates. A model without vision can only mean desktop pixels.
func (r *run) place(ctx context.Context, call action.Call) (action.Call, error) {
	if !r.profile.Vision {
		return call, nil
	}
	placed, err := onDesktop(call, nil)
	if r.frame == nil || !errors.Is(err, errNoPicture) {
		return placed, err
	}
	// The call has coordinates, so how the model means them must be known.
	convention, err := r.Models.Calibrate(ctx)
	if err != nil {
		return call, err
	}
	return onDesktop(call, &model.Frame{Picture: r.frame.Picture, Convention: convention})
}

// onDesktop converts the points and the region of a repaired call from the picture that the model saw to the desktop.
func onDesktop(call action.Call, frame *model.Frame) (action.Call, error) {
	value, _ := readValue(string(call.Args))
	args, ok := value.(object)
	if !ok {
		return call, nil
	}
	var box [4]float64
	if region, ok := args["region"].([]any); ok && len(region) == len(box) && json.Unmarshal(action.Encode(region), &box) == nil {
		if frame == nil {
			return call, errNoPicture
		}
		area, err := frame.Rect(box)
		if err != nil {
			return call, err
		}
		args["region"] = action.BoxOf(area)
	}
	points, err := convertPoints([]any{args["target"], args["to"]}, frame)
	if err != nil {
		return call, err
	}
	call.Args = action.Encode(args)
	if points > 0 {
		call.Seen = frame.Source
	}
	return call, nil
}

// convertPoints converts every x and y within a value, since targets hold targets, and returns how many there were.
func convertPoints(value any, frame *model.Frame) (points int, err error) {
	inner, _ := value.([]any)
	if fields, ok := value.(object); ok {
		x, hasX := number(fields["x"])
		y, hasY := number(fields["y"])
		if hasX && hasY {
			if frame == nil {
				return 0, errNoPicture
			}
			p, err := frame.Point(x, y)
			fields["x"], fields["y"] = p.X, p.Y
			return 1, err
		}
		for _, field := range fields {
			inner = append(inner, field)
		}
	}
	for _, item := range inner {
		found, err := convertPoints(item, frame)
		if err != nil {
			return 0, err
		}
		points += found
	}
	return points, nil
}

func number(value any) (float64, bool) {
	digits, _ := value.(json.Number)
	f, err := digits.Float64()
	return f, err == nil
}
