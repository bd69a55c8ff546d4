package gui

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/disk"
	"deskbot/internal/match"
	"deskbot/internal/ocr"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

const (
	// maxListed is the most matches that a result or an error lists.
	maxListed = 50
	// lookRadius is how much is kept around a point that a vision model found, in pixels at 96 DPI.
	lookRadius = 16
)

// byTemplate finds a picture in the observed family.
func (o *operation) byTemplate(ctx context.Context, target action.Target) (*spot, error) {
	template, err := o.template(target.Template, target.Threshold)
	if err != nil {
		return nil, err
	}
	picture, err := o.familyPicture(ctx)
	if err != nil {
		return nil, err
	}
	found, err := template.Contenders(ctx, picture, o.home.Scale)
	nth := *cmp.Or(target.Nth, new(1))
	switch {
	case errors.Is(err, match.ErrOversized):
		return nil, action.Errorf(action.TargetNotFound, "%s is larger than %s; cut a smaller one, as in %s#x1,y1,x2,y2",
			target.Template, scene.Title(o.home), target.Template)
	case err != nil:
		return nil, unsearchable(target.Template, err)
	case len(found) == 0:
		return nil, poll.NotYet(action.TargetNotFound, `%s does not show in %s; name another "window", or cut it anew`,
			target.Template, scene.Title(o.home))
	case len(found) < nth:
		return nil, poll.NotYet(action.TargetNotFound, "%s shows only %d times in %s", target.Template, len(found), scene.Title(o.home))
	case len(found) > 1 && target.Nth == nil:
		return nil, o.several(found, "%s shows %d times; add nth, or an anchor with an offset", target.Template, len(found))
	}
	return o.spotAt(found[nth-1].Box, "template", target)
}

// several reports matches between which only the caller can choose.
func (o *operation) several(found []match.Match, format string, args ...any) error {
	failure := action.Errorf(action.AmbiguousTarget, format, args...)
	for _, m := range found[:min(len(found), maxListed)] {
		failure.Candidates = append(failure.Candidates, action.Candidate{Role: "image", Window: o.home.Title, Box: action.BoxOf(m.Box)})
	}
	return failure
}

// template opens a picture file, or the part of it that "#x1,y1,x2,y2" after its name gives.
func (o *operation) template(name string, threshold float64) (scene.Template, error) {
	var part image.Rectangle
	at := max(strings.LastIndexByte(name, '#'), 0)
	_, err := fmt.Sscanf(name[at:]+"\n", "#%d,%d,%d,%d\n", &part.Min.X, &part.Min.Y, &part.Max.X, &part.Max.Y)
	cut := err == nil
	if cut {
		name = name[:at]
	}
	path, err := o.templatePath(name)
	if err != nil {
		return scene.Template{}, err
	}
	pixels, err := ocr.OpenPicture(path)
	switch {
	case err != nil:
		return scene.Template{}, action.Errorf(action.BadArguments, "the template cannot be read: %v", err)
	case cut && (part.Empty() || !part.In(pixels.Rect)):
		return scene.Template{}, action.Errorf(action.BadArguments, "%v is no part of %s, whose own pixels are %v",
			action.BoxOf(part), name, action.BoxOf(pixels.Rect))
	case cut:
		pixels = scene.Crop(pixels, part)
	}
	return scene.Template{Pixels: pixels, Threshold: threshold}, nil
}

// templatePath finds a template's file. One beside a routine is part of it; any other is read by the gate's leave.
func (o *operation) templatePath(name string) (string, error) {
	path := o.Scope.Abs(name)
	if o.Scope.Pictures != "" && !filepath.IsAbs(name) {
		path = filepath.Join(o.Scope.Pictures, name)
	}
	path, err := disk.Resolve(path)
	if err != nil {
		return "", err
	}
	if folder, err := disk.Resolve(o.Scope.Pictures); err == nil && o.Scope.Pictures != "" {
		if inside, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(inside) {
			return path, nil
		}
	}
	return path, o.Scope.Permit(action.Intent{
		Tool: "find_template", Effect: action.Read, Reads: []string{path}, Summary: "read the template " + path,
	})
}

// unsearchable blames a template that can match nothing, or anything.
func unsearchable(name string, err error) error {
	if errors.Is(err, match.ErrFlat) || errors.Is(err, match.ErrVague) || errors.Is(err, match.ErrTooLarge) {
		return action.Errorf(action.BadArguments, "%s: %v", name, err)
	}
	return err
}

// lookPath is the file in the run's folder that shows what a description last meant in this program.
func (o *operation) lookPath(description string) string {
	key := sha256.Sum256([]byte(o.home.App + "\n" + scene.Fold(description)))
	return filepath.Join(o.Scope.Scratch, fmt.Sprintf("look-%x.png", key[:8]))
}

// keepLook cuts what a vision model found out of the picture that it saw, for a time when it finds nothing.
func (o *operation) keepLook(description string, picture *image.RGBA, point image.Point) {
	around := pixelAt(point).Inset(-int(lookRadius * max(o.home.Scale, 1)))
	if around.In(picture.Rect) && !scene.Flat(scene.Crop(picture, around)) {
		_ = savePNG(o.lookPath(description), scene.Crop(picture, around)) // without it there is only no second try
	}
}

// keptLook returns the template that keepLook cut earlier in the run, or "".
func (o *operation) keptLook(description string) string {
	if _, err := os.Stat(o.lookPath(description)); err != nil {
		return ""
	}
	return o.lookPath(description)
}

// Sighting is a match as find_template's data lists them.
type Sighting struct {
	Score float64    `json:"score"`
	Box   action.Box `json:"bounding_box"`
}

type findTemplateArgs struct {
	TemplatePath string      `json:"template_path" jsonschema:"a picture file, such as an earlier screenshot; FILE#x1,y1,x2,y2 is a part of it"`
	Threshold    float64     `json:"threshold,omitempty" jsonschema:"the least score, 0.82 by default"`
	Region       *action.Box `json:"region,omitempty" jsonschema:"[x1,y1,x2,y2] in pixels of the desktop"`
}

func (h *Hands) findTemplateTool() action.Tool {
	return define(h, "find_template", action.Read,
		"List where a picture shows on the screen or in the named window, best first, at any scaling from 100% to 200%.",
		func(_ context.Context, o *operation, args findTemplateArgs) (*action.Step, error) {
			if err := (match.Options{Threshold: args.Threshold}).Validate(); err != nil {
				return nil, action.Errorf(action.BadArguments, "%v", err)
			}
			template, err := o.template(args.TemplatePath, args.Threshold)
			if err != nil {
				return nil, err
			}
			return reading("find "+args.TemplatePath, func(ctx context.Context, result *action.Result) error {
				return o.listMatches(ctx, result, template, args)
			}), nil
		})
}

func (o *operation) listMatches(ctx context.Context, result *action.Result, template scene.Template, args findTemplateArgs) error {
	picture, err := o.screenshot(ctx, screenshotArgs{Region: args.Region, All: true})
	if err != nil {
		return err
	}
	found, err := template.Matches(ctx, picture, o.home.Scale)
	switch {
	case errors.Is(err, match.ErrOversized):
		return action.Errorf(action.BadArguments, "%s is larger than the area searched, %v", args.TemplatePath, action.BoxOf(picture.Rect))
	case err != nil:
		return unsearchable(args.TemplatePath, err)
	case len(found) == 0:
		return action.Errorf(action.TargetNotFound, "%s does not show; bring its window to the front, or cut it anew", args.TemplatePath)
	}
	var sightings []Sighting
	var lines []string
	for _, m := range found[:min(len(found), maxListed)] {
		sightings = append(sightings, Sighting{math.Round(m.Score*1e4) / 1e4, action.BoxOf(m.Box)})
		lines = append(lines, fmt.Sprintf("%.2f at %s", m.Score, action.Encode(action.BoxOf(m.Box))))
	}
	result.Via, result.Point = "template", action.PointOf(scene.Centre(found[0].Box))
	result.Text, result.Data, result.Truncated = strings.Join(lines, "\n"), action.Encode(sightings), len(found) > maxListed
	return nil
}
