package scene

import (
	"context"
	"encoding/json"
	"errors"
	"image"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/disk"
	"deskbot/internal/match"
)

const (
	// AnchorReach is how far from its predicted place a template is looked for, in pixels at 96 DPI.
	AnchorReach = 30
	// correctionLife is how long a correction is the first guess for the same target.
	correctionLife    = 15 * time.Minute
	correctionsFormat = 1
)

// Landmark returns a named point of a window's frame.
func Landmark(w desktop.Window, name string) (image.Point, error) {
	first, last := w.Frame.Min, w.Frame.Max.Sub(image.Pt(1, 1))
	switch name {
	case "top_left":
		return first, nil
	case "top_right":
		return image.Pt(last.X, first.Y), nil
	case "bottom_left":
		return image.Pt(first.X, last.Y), nil
	case "bottom_right":
		return last, nil
	case "close_button":
		bar := w.Client.Min.Y - first.Y
		if bar < 12 {
			return image.Point{}, action.Errorf(action.TargetNotFound, "%s has no title bar; use top_right", Title(w))
		}
		return image.Pt(last.X-3*bar/5, first.Y+(bar+1)/2), nil
	}
	return image.Point{}, action.Errorf(action.BadArguments,
		"a corner is top_left, top_right, bottom_left, bottom_right or close_button, not %q", name)
}

// Prediction is where an anchor and its offset say that a template shows.
type Prediction struct {
	Key      string // the same whenever the same thing is predicted in the same way
	Point    image.Point
	Scale    float64
	Template Template
}

// Correct returns where the template really shows near its predicted place: nowhere, in one place, or in several that
// are about equally near. The correction that it last needed moves the first search, and is never trusted unseen.
func (o *Observer) Correct(ctx context.Context, picture *image.RGBA, p Prediction, now time.Time) ([]match.Match, error) {
	known := o.corrections(now)
	found, err := p.near(ctx, picture, p.Point)
	if err != nil {
		return nil, err
	}
	// What shows exactly where it is predicted needs no correction, and must not lose to its neighbour.
	exact := len(found) == 1 && distance(Centre(found[0].Box), p.Point) <= 2*p.Scale
	if last, ok := known[p.Key]; ok && !exact {
		guessed, err := p.near(ctx, picture, p.Point.Add(last.By))
		if err != nil {
			return nil, err
		}
		// Corrections must not add up to a walk across the window.
		if len(guessed) == 1 && distance(Centre(guessed[0].Box), p.Point) <= 2*AnchorReach*p.Scale {
			found = guessed
		}
	}
	if len(found) == 1 {
		known[p.Key] = correction{By: Centre(found[0].Box).Sub(p.Point), Seen: now}
		o.keepCorrections(known)
	}
	return found, nil
}

// near lists the matches within reach of a point: the nearest, and any that is not clearly farther.
func (p Prediction) near(ctx context.Context, picture *image.RGBA, point image.Point) ([]match.Match, error) {
	reach := int(math.Round(AnchorReach * p.Scale))
	room := p.Template.Pixels.Rect.Size().Add(image.Pt(reach, reach)) // the template may show at twice its size
	around := Crop(picture, image.Rectangle{Min: point.Sub(room), Max: point.Add(room)})
	found, err := p.Template.Contenders(ctx, around, p.Scale)
	if errors.Is(err, match.ErrEmpty) || errors.Is(err, match.ErrOversized) {
		return nil, nil // the point is at the window's edge, or beyond it
	}
	within := image.Rectangle{Min: point, Max: point.Add(image.Pt(1, 1))}.Inset(-reach)
	found = slices.DeleteFunc(found, func(m match.Match) bool { return !Centre(m.Box).In(within) })
	nearest := math.Inf(1)
	for _, m := range found {
		nearest = min(nearest, distance(Centre(m.Box), point))
	}
	return slices.DeleteFunc(found, func(m match.Match) bool { return distance(Centre(m.Box), point) > 2*nearest+4*p.Scale }), err
}

func distance(a, b image.Point) float64 { return math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)) }

// correction is how far from its predicted place a template was last seen.
type correction struct {
	By   image.Point `json:"by"`
	Seen time.Time   `json:"seen"`
}

// correctionsFile is shared by all processes on a desktop. It only holds guesses, so it needs no lock, and a file that
// cannot be read or written costs nothing but them.
type correctionsFile struct {
	Format      int                   `json:"format"`
	Corrections map[string]correction `json:"corrections"`
}

func (o *Observer) correctionsPath() string { return filepath.Join(o.Shared, "corrections.json") }

func (o *Observer) corrections(now time.Time) map[string]correction {
	var file correctionsFile
	data, err := os.ReadFile(o.correctionsPath())
	if err != nil || json.Unmarshal(data, &file) != nil || file.Format != correctionsFormat || file.Corrections == nil {
		return map[string]correction{}
	}
	maps.DeleteFunc(file.Corrections, func(_ string, c correction) bool { return now.Sub(c.Seen).Abs() > correctionLife })
	return file.Corrections
}

func (o *Observer) keepCorrections(known map[string]correction) {
	if os.MkdirAll(o.Shared, 0o700) == nil {
		_ = disk.WriteFile(o.correctionsPath(), action.Encode(correctionsFile{correctionsFormat, known}), 0o600)
	}
}
