package locate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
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
	// MaxListed is the most matches that a result or an error lists.
	MaxListed = 50
	// cacheRadius is how much is kept around a point that a vision model found, in pixels at 96 DPI.
	cacheRadius = 16
)

// byTemplate finds a picture in the observed family.
func (l *Locator) byTemplate(ctx context.Context, target action.Target) (*Spot, error) {
	template, err := l.Template(target.Template, target.Threshold)
	if err != nil {
		return nil, err
	}
	picture, err := l.FamilyPicture(ctx)
	if err != nil {
		return nil, err
	}
	found, err := template.Contenders(ctx, picture, l.Home.Scale)
	nth := *cmp.Or(target.Nth, new(1))
	switch {
	case errors.Is(err, match.ErrOversized):
		return nil, action.Errorf(action.TargetNotFound, "%s is larger than %s; cut a smaller one, as in %s#x1,y1,x2,y2",
			target.Template, scene.Title(l.Home), target.Template)
	case err != nil:
		return nil, Unsearchable(target.Template, err)
	case len(found) == 0:
		return nil, poll.NotYet(action.TargetNotFound, `%s does not show in %s; name another "window", or cut it anew`,
			target.Template, scene.Title(l.Home))
	case len(found) < nth:
		return nil, poll.NotYet(action.TargetNotFound, "%s shows only %d times in %s", target.Template, len(found), scene.Title(l.Home))
	case len(found) > 1 && target.Nth == nil:
		return nil, l.ambiguous(found, "%s shows %d times; add nth, or an anchor with an offset", target.Template, len(found))
	}
	return l.SpotAt(found[nth-1].Box, "template", target)
}

// ambiguous reports matches between which only the caller can choose.
func (l *Locator) ambiguous(found []match.Match, format string, args ...any) error {
	failure := action.Errorf(action.AmbiguousTarget, format, args...)
	for _, m := range found[:min(len(found), MaxListed)] {
		failure.Candidates = append(failure.Candidates, action.Candidate{Role: "image", Window: l.Home.Title, Box: action.BoxOf(m.Box)})
	}
	return failure
}

// Template opens a picture file, or the part of it that "#x1,y1,x2,y2" after its name gives.
func (l *Locator) Template(name string, threshold float64) (scene.Template, error) {
	var part image.Rectangle
	at := max(strings.LastIndexByte(name, '#'), 0)
	_, err := fmt.Sscanf(name[at:]+"\n", "#%d,%d,%d,%d\n", &part.Min.X, &part.Min.Y, &part.Max.X, &part.Max.Y)
	cut := err == nil
	if cut {
		name = name[:at]
	}
	path, err := l.templatePath(name)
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

// templatePath finds a template's file. One beside a routine is part of it; any other needs the gate's permission.
func (l *Locator) templatePath(name string) (string, error) {
	path := l.Scope.Abs(name)
	if l.Scope.Pictures != "" && !filepath.IsAbs(name) {
		path = filepath.Join(l.Scope.Pictures, name)
	}
	path, err := disk.Resolve(path)
	if err != nil {
		return "", err
	}
	if folder, err := disk.Resolve(l.Scope.Pictures); err == nil && l.Scope.Pictures != "" {
		if inside, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(inside) {
			return path, nil
		}
	}
	return path, l.Scope.Permit(action.Intent{
		Tool: "find_template", Effect: action.Read, Reads: []string{path}, Summary: "read the template " + path,
	})
}

// Unsearchable reports a template that can match nothing, or anything, as a bad argument.
func Unsearchable(name string, err error) error {
	if errors.Is(err, match.ErrFlat) || errors.Is(err, match.ErrVague) || errors.Is(err, match.ErrTooLarge) {
		return action.Errorf(action.BadArguments, "%s: %v", name, err)
	}
	return err
}

// cachePath is the file in the run's folder that holds the template cached for a description in this program.
func (l *Locator) cachePath(description string) string {
	key := sha256.Sum256([]byte(l.Home.App + "\n" + scene.Fold(description)))
	return filepath.Join(l.Scope.Scratch, fmt.Sprintf("look-%x.png", key[:8]))
}

// cacheTemplate saves the pixels around a vision model's point, as a fallback for when the model finds nothing later.
func (l *Locator) cacheTemplate(description string, picture *image.RGBA, point image.Point) {
	around := pixelAt(point).Inset(-int(cacheRadius * max(l.Home.Scale, 1)))
	if around.In(picture.Rect) && !scene.Flat(scene.Crop(picture, around)) {
		_ = scene.SavePNG(l.cachePath(description), scene.Crop(picture, around)) // without it there is only no second try
	}
}

// cachedTemplate returns the template that cacheTemplate cut earlier in the run, or "".
func (l *Locator) cachedTemplate(description string) string {
	if _, err := os.Stat(l.cachePath(description)); err != nil {
		return ""
	}
	return l.cachePath(description)
}
