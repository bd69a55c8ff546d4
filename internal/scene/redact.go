package scene

import (
	"context"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"deskbot/internal/desktop"
	"deskbot/internal/diag"
)

// secretScanLimit is how long the other windows in a picture get to say where their password fields are.
const secretScanLimit = 500 * time.Millisecond

var maskColour = &image.Uniform{C: color.Gray{Y: 0x60}}

// Hidden reports whether w is never shown or read: a hidden program's, or deskbot's own, which may show a token.
func (o *Observer) Hidden(w desktop.Window) bool {
	return w.Own || w.Hidden || o.Hides(w.App, w.Class, w.Title)
}

// Screenshot returns what the person sees in an area, fit to be sent or stored: hidden windows, password fields and
// fields that hold a secret are blank. The scene need not be of the windows in the area.
func (o *Observer) Screenshot(ctx context.Context, s *Scene, area image.Rectangle) (*image.RGBA, error) {
	picture, err := o.Desk.Capture(ctx, area)
	if err != nil {
		return nil, err
	}
	shown := s.Windows.Where(func(w desktop.Window) bool {
		return !w.Minimized && w.Frame.Overlaps(area) && !slices.ContainsFunc(s.Windows.Above(w), func(o desktop.Window) bool {
			return Workable(o) && w.Frame.Intersect(area).In(o.Frame)
		})
	})
	private := make([][]image.Rectangle, len(shown))
	var scans errgroup.Group
	for i, w := range shown {
		scans.Go(diag.Guarded(func() error { private[i] = o.private(ctx, s, w); return nil }))
	}
	if err := scans.Wait(); err != nil {
		return nil, err
	}
	for i, boxes := range private {
		for _, box := range boxes {
			blankExcept(picture, box, shown[:i].Where(func(w desktop.Window) bool { return Workable(w) || IsMenu(w) }))
		}
	}
	return picture, nil
}

// Composite returns the scene's own windows laid over each other, without whatever covers them, fit to be sent or stored.
// It is nil if none has a picture.
func (o *Observer) Composite(s *Scene) *image.RGBA {
	var bounds image.Rectangle
	for _, pane := range s.Panes {
		if pane.Picture != nil {
			bounds = bounds.Union(pane.Picture.Rect)
		}
	}
	if bounds.Empty() {
		return nil
	}
	picture := image.NewRGBA(bounds)
	if len(s.Panes) > 1 {
		draw.Draw(picture, bounds, maskColour, image.Point{}, draw.Src)
	}
	o.Overlay(picture, s)
	return picture
}

// Overlay draws the scene's own windows onto a picture, with secrets blanked.
func (o *Observer) Overlay(picture *image.RGBA, s *Scene) {
	for _, pane := range slices.Backward(s.Panes) {
		if pane.Picture == nil {
			continue
		}
		draw.Draw(picture, pane.Picture.Rect, pane.Picture, pane.Picture.Rect.Min, draw.Src)
		for _, box := range append(o.secrets(pane.Elements), pane.unread...) {
			blank(picture, box)
		}
	}
}

// private lists the parts of a window that must not be seen.
func (o *Observer) private(ctx context.Context, s *Scene, w desktop.Window) []image.Rectangle {
	if o.Hidden(w) {
		return []image.Rectangle{w.Frame}
	}
	if pane := s.Pane(w.ID); pane != nil {
		return append(o.secrets(pane.Elements), pane.unread...)
	}
	var boxes []image.Rectangle
	for _, typed := range o.typedSecrets(w) {
		boxes = append(boxes, typed.area(w))
	}
	if !Workable(w) || w.Hung {
		return boxes
	}
	ctx, cancel := context.WithTimeout(ctx, secretScanLimit)
	defer cancel()
	tree, err := o.Desk.Tree(ctx, w, maxNodes)
	if err != nil || tree.Root == nil {
		return boxes // a password field shows dots, if anything
	}
	var elements []*Element
	walk(flatten(tree.Root.Children, w.Client), func(e *Element) { elements = append(elements, e) })
	return append(boxes, o.secrets(elements)...)
}

func (o *Observer) secrets(elements []*Element) []image.Rectangle {
	var boxes []image.Rectangle
	for _, element := range elements {
		text := element.Name + "\n" + element.Value
		if !element.State.Has(desktop.Offscreen) && (element.State.Has(desktop.Secret) || o.Redact(text) != text) {
			boxes = append(boxes, element.Box)
		}
	}
	return boxes
}

func blank(picture *image.RGBA, box image.Rectangle) { blankExcept(picture, box, nil) }

// blankExcept paints over a box, but for where these windows cover it.
func blankExcept(picture *image.RGBA, box image.Rectangle, covers Windows) {
	box = box.Intersect(picture.Rect)
	mask := image.NewAlpha(box)
	draw.Draw(mask, box, image.Opaque, image.Point{}, draw.Src)
	for _, w := range covers {
		draw.Draw(mask, w.Frame, image.Transparent, image.Point{}, draw.Src)
	}
	draw.DrawMask(picture, box, maskColour, image.Point{}, mask, box.Min, draw.Over)
}
