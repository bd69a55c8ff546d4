package locate

import (
	"cmp"
	"context"
	"image"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/deadline"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
)

// staleRadius is how far around a model's point the pixels must be as it saw them, in pixels at 96 DPI.
const staleRadius = 20

// ErrNoVision reports that no model can look at the screen.
var ErrNoVision = action.Errorf(action.Unsupported,
	"no model that sees pictures is configured; use a ref or a text, or set vision_model")

// byVision asks the model that sees, and snaps its point to the element there. If it finds nothing, the template
// that comes with the description is tried, or else the one cached for the same words earlier in the run.
func (l *Locator) byVision(ctx context.Context, target action.Target) (*Spot, error) {
	at, err := l.ground(ctx, target)
	target.Template = cmp.Or(target.Template, l.cachedTemplate(target.Describe))
	if code := action.CodeOf(err); target.Template != "" && (code == action.TargetNotFound || code == action.Unsupported) {
		target.Describe = ""
		return l.byTemplate(ctx, target)
	}
	return at, err
}

func (l *Locator) ground(ctx context.Context, target action.Target) (*Spot, error) {
	if l.Grounder == nil {
		return nil, ErrNoVision
	}
	picture, err := l.FamilyPicture(ctx)
	if err != nil {
		return nil, err
	}
	resume := deadline.Suspend(ctx) // a model has its own timeout
	point, err := l.Grounder.Point(ctx, picture, target.Describe)
	resume()
	if err != nil {
		return nil, err
	}
	at, err := l.SpotAt(pixelAt(point), "vision", target)
	if err != nil {
		return nil, err
	}
	l.cacheTemplate(target.Describe, picture, point)
	if at.Element.Is(desktop.RoleButton, desktop.RoleCheckBox, desktop.RoleRadio, desktop.RoleMenuItem, desktop.RoleTab,
		desktop.RoleLink, desktop.RoleComboBox, desktop.RoleOption) {
		at = SpotOf(at.Element)
		at.Via = "vision"
		return at, nil
	}
	at.picture = l.Now.Pane(at.Window.ID).Picture
	return at, nil
}

// stillAsSeen reports a model's point around which the screen has changed since the model saw it.
func (l *Locator) stillAsSeen(ctx context.Context, point image.Point) error {
	seen, ok := l.Seen.(*image.RGBA)
	if !ok || seen == nil {
		return nil
	}
	l.Seen = nil // from here on the pointer and the raised window change the pixels, and the usual checks take over
	now, err := l.Observer.Screenshot(ctx, l.Now, l.around(point))
	if err != nil {
		return err
	}
	return l.unchanged(seen, now, point)
}

func (l *Locator) around(point image.Point) image.Rectangle {
	return image.Rectangle{Min: point, Max: point}.Inset(-int(staleRadius * max(l.Home.Scale, 1)))
}

func (l *Locator) unchanged(then, now *image.RGBA, point image.Point) error {
	if then == nil || now == nil || then.Rect.Intersect(now.Rect).Empty() ||
		slices.ContainsFunc(scene.Patches(scene.Crop(then, l.around(point)), now, l.Home.Scale), scene.Patch.Solid) {
		return action.Errorf(action.StaleRef, "the screen around (%d,%d) has changed since the picture was taken; look again",
			point.X, point.Y)
	}
	return nil
}
