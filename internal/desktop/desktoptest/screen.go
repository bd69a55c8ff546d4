package desktoptest

import (
	"context"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"slices"

	"deskbot/internal/desktop"
)

// Monitors implements desktop.Screen.
func (d *Desktop) Monitors(context.Context) ([]desktop.Monitor, error) {
	defer d.lock()()
	return slices.Clone(d.monitors), nil
}

// Capture implements desktop.Screen.
func (d *Desktop) Capture(_ context.Context, area image.Rectangle) (*image.RGBA, error) {
	defer d.lock()()
	picture := image.NewRGBA(area)
	fill(picture, area, color.Black)
	for _, w := range slices.Backward(d.stack) {
		if !w.info.Minimized {
			w.paint(picture)
		}
	}
	return picture, nil
}

// CaptureWindow implements desktop.Screen.
func (d *Desktop) CaptureWindow(_ context.Context, w desktop.Window) (picture *image.RGBA, err error) {
	err = d.with(w, func(w *Window) {
		picture = image.NewRGBA(w.info.Frame)
		w.paint(picture)
	})
	return picture, err
}

// paint draws each control as a bar code of its text and state, so that its pixels change whenever they do.
func (w *Window) paint(picture *image.RGBA) {
	fill(picture, w.info.Frame, color.White)
	if w.saved != nil {
		w.paintSaved(picture)
	}
	for _, c := range w.controls {
		if c.looksAsSaved() {
			continue
		}
		box := c.box().Inset(4)
		code := crc32.ChecksumIEEE(fmt.Append(nil, c.node.Name, c.node.Value, c.node.State))
		for bit := range 32 {
			if code>>bit&1 == 1 {
				bar := image.Rect(5*bit, 0, 5*bit+5, box.Dy()).Add(box.Min)
				fill(picture, bar.Intersect(w.info.Frame), color.Black)
			}
		}
	}
	if w.probe != nil {
		for _, mark := range w.probe.spec.Marks {
			fill(picture, mark.Add(w.describe().Client.Min), w.probe.spec.Colour)
		}
	}
}

func fill(picture *image.RGBA, box image.Rectangle, c color.Color) {
	draw.Draw(picture, box, image.NewUniform(c), image.Point{}, draw.Src)
}

// probe is the fake's desktop.Probe.
type probe struct {
	spec    desktop.ProbeSpec
	field   *Control
	presses []image.Point
}

// OpenProbe opens the window that the conformance suite works on.
func (d *Desktop) OpenProbe(spec desktop.ProbeSpec) (desktop.Probe, error) {
	w := d.OpenAs(desktop.Window{Title: spec.Title, Kind: desktop.KindWindow, Frame: spec.Frame})
	p := &probe{spec: spec, field: w.Field("")}
	defer d.lock()()
	w.probe, p.field.node.Bounds = p, spec.Field
	return p, nil
}

func (p *probe) Presses() []image.Point {
	defer p.field.window.d.lock()()
	return slices.Clone(p.presses)
}

func (p *probe) Text() string   { return p.field.Value() }
func (*probe) HasControl() bool { return true }
func (p *probe) Close()         { p.field.window.Close() }
