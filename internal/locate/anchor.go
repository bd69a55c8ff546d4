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
	if target.Template == "" {
		return l.SpotAt(pixelAt(point), "anchor", target)
	}
	template, err := l.Template(target.Template, target.Threshold)
	if err != nil {
		return nil, err
	}
	picture, err := l.FamilyPicture(ctx)
	if err != nil {
		return nil, err
	}
	key := sha256.Sum256(fmt.Append(nil, from.Window.App, scale, l.Scope.Pictures, target))
	prediction := scene.Prediction{Key: fmt.Sprintf("%x", key[:12]), Point: point, Scale: scale, Template: template}
	found, err := l.Observer.Correct(ctx, picture, prediction, time.Now())
	switch {
	case err != nil:
		return nil, Unsearchable(target.Template, err)
	case len(found) == 0:
		return nil, poll.NotYet(action.TargetNotFound, "%s does not show within %d pixels of (%d,%d), where the anchor puts it; "+
			"check the offset, or use the template alone", target.Template, scene.AnchorReach, point.X, point.Y)
	case len(found) > 1:
		return nil, l.ambiguous(found, "%s shows %d times about equally near (%d,%d); correct the offset",
			target.Template, len(found), point.X, point.Y)
	}
	return l.SpotAt(found[0].Box, "anchor", target)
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
