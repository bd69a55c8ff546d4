package locate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"image"
	"math"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// byAnchor predicts a place from a landmark and an offset. With a template, that must show near the place.
func (l *Locator) byAnchor(ctx context.Context, target action.Target) (*Spot, error) {
	landmark := *target.Anchor
	landmark.Window = cmp.Or(landmark.Window, target.Window)
	from, err := l.locate(ctx, landmark, Criteria{})
	if err != nil {
		return nil, err
	}
	point, scale := scene.Centre(from.Box), max(from.Window.Scale, 1)
	if target.Offset != nil {
		scaled := func(length int) int { return int(math.Round(float64(length) * scale)) }
		point = point.Add(image.Pt(scaled(target.Offset[0]), scaled(target.Offset[1])))
	}
	box := pixelAt(point)
	if target.Template != "" {
		if box, err = l.correct(ctx, target, from.Window.App, point, scale); err != nil {
			return nil, err
		}
	}
	at, err := l.SpotAt(box, "anchor", target)
	if err != nil {
		return nil, err
	}
	at.Landmark = from.Element
	if target.Colours != "" && !scene.HasColours(l.Now.Pane(at.Window.ID).Picture, at.Point, scale, target.Colours) {
		return nil, poll.NotYet(action.TargetNotFound, "what is at %s no longer looks as it did when the step was saved, "+
			"so nothing was sent; put the program back as it was, or save the step again", l.DescribeSpot(at))
	}
	return at, nil
}

// correct returns where a target's template shows near the point that its anchor predicts.
func (l *Locator) correct(ctx context.Context, target action.Target, app string, point image.Point, scale float64) (none image.Rectangle, _ error) {
	template, err := l.Template(target.Template, target.Threshold)
	if err != nil {
		return none, err
	}
	picture, err := l.FamilyPicture(ctx)
	if err != nil {
		return none, err
	}
	key := sha256.Sum256(fmt.Append(nil, app, scale, l.Scope.Pictures, target))
	prediction := scene.Prediction{Key: fmt.Sprintf("%x", key[:12]), Point: point, Scale: scale, Template: template}
	found, err := l.Observer.Correct(ctx, picture, prediction, time.Now())
	switch {
	case err != nil:
		return none, Unsearchable(target.Template, err)
	case len(found) == 0:
		return none, poll.NotYet(action.TargetNotFound, "%s does not show within %d pixels of (%d,%d), where the anchor puts it; "+
			"check the offset, or use the template alone", target.Template, scene.AnchorReach, point.X, point.Y)
	case len(found) > 1:
		return none, l.ambiguous(found, "%s shows %d times about equally near (%d,%d); correct the offset",
			target.Template, len(found), point.X, point.Y)
	}
	return found[0].Box, nil
}

// byCorner is a point of the home window's frame.
func (l *Locator) byCorner(target action.Target) (*Spot, error) {
	point, err := scene.Landmark(l.Home, target.Corner)
	if err != nil {
		return nil, err
	}
	return &Spot{Window: l.Home, Box: pixelAt(point), Point: point, Via: "anchor", Target: &target}, nil
}

func pixelAt(p image.Point) image.Rectangle {
	return image.Rectangle{Min: p, Max: p.Add(image.Pt(1, 1))}
}
