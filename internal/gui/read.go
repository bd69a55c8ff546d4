package gui

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/disk"
	"deskbot/internal/locate"
	"deskbot/internal/scene"
)

// maxRead is the most characters that read_text returns.
const maxRead = 40_000

// TextLine is a line that read_text found, as its result's data lists them.
type TextLine struct {
	Text       string     `json:"text"`
	Confidence float64    `json:"confidence"`
	Box        action.Box `json:"bounding_box"`
}

type readTextArgs struct {
	Target *action.Target `json:"target,omitempty"`
	Region *action.Box    `json:"region,omitempty" jsonschema:"[x1,y1,x2,y2] in pixels of the desktop"`
}

func (c *Controller) readTextTool() action.Tool {
	return define(c, "read_text", action.Read, action.Traits{},
		"Read a target's whole text or value, a region by OCR, or else all of the window. Never a password.",
		func(ctx context.Context, o *operation, args readTextArgs) (*action.Step, error) {
			switch {
			case args.Target != nil && args.Region != nil:
				return nil, action.Errorf(action.BadArguments, "give a target or a region, not both")
			case args.Region != nil:
				return reading(fmt.Sprint("read the region ", *args.Region), func(ctx context.Context, result *action.Result) error {
					return o.readRegion(ctx, result, args.Region.Rect())
				}), nil
			case args.Target == nil:
				return reading("read the window", o.readWindow), nil
			}
			at, err := o.Find(ctx, *args.Target, locate.Criteria{})
			if err != nil {
				return nil, err
			}
			step := o.readingOf(at, func(ctx context.Context, result *action.Result) error { return o.readSpot(ctx, result, at) })
			step.Intent.Input = at.Element != nil && needsInput(at.Element, maxTableRows)
			return step, nil
		})
}

func (o *operation) readingOf(at *locate.Spot, perform func(context.Context, *action.Result) error) *action.Step {
	step, place := reading("read "+o.DescribeSpot(at), perform), o.Place(at)
	step.Intent.Window, step.Intent.Control = place.Window, place.Control
	return step
}

// readGridText reads all rows of a grid.
func (o *operation) readGridText(ctx context.Context, result *action.Result, e *scene.Element) error {
	e, err := o.loadRows(ctx, e, maxTableRows)
	if err != nil {
		return err
	}
	g, err := o.readGrid(ctx, e, maxTableRows)
	t := g.table()
	setText(result, []TextLine{{Text: t.text(), Confidence: 1, Box: action.BoxOf(e.Box)}})
	if g.drawn {
		result.Detail = t.fromPixels()
	}
	return cmp.Or(err, g.incomplete(e))
}

func (o *operation) readSpot(ctx context.Context, result *action.Result, at *locate.Spot) error {
	e := at.Element
	switch {
	case e != nil && e.State.Has(desktop.Secret):
		return action.Errorf(action.Denied, "%s is a password field, whose value is never read", e)
	case e == nil && at.Box.Dx() <= 1:
		return action.Errorf(action.TargetNotFound, "no text is at (%d,%d); give a region", at.Point.X, at.Point.Y)
	case e == nil || e.Is(desktop.RoleCanvas, desktop.RoleImage) && len(e.Children) == 0:
		return o.readRegion(ctx, result, at.Box)
	}
	result.Via = at.Via
	if e.IsGrid() {
		return o.readGridText(ctx, result, e)
	}
	text := e.Text()
	if e.Is(desktop.RoleCheckBox, desktop.RoleRadio) {
		text = fmt.Sprint(e.State.Has(desktop.Checked))
	}
	setText(result, []TextLine{{Text: text, Confidence: 1, Box: action.BoxOf(e.Box)}})
	if e.State.Has(desktop.Excerpt) {
		return action.Errorf(action.Incomplete, "only the paragraphs of %s that are in view were read; use the program's own export", e)
	}
	return nil
}

func (o *operation) readWindow(ctx context.Context, result *action.Result) error {
	if err := o.Enter(ctx, o.Window); err != nil {
		return action.AsError(err)
	}
	var lines []TextLine
	for _, pane := range slices.Backward(o.Now.Panes) {
		lines = append(lines, TextLine{Text: strings.Join(pane.Lines(), "\n"), Confidence: 1, Box: action.BoxOf(pane.Window.Frame)})
	}
	setText(result, lines)
	result.Detail = o.Now.Partial()
	return o.Hung()
}

func (o *operation) readRegion(ctx context.Context, result *action.Result, region image.Rectangle) error {
	picture, err := o.regionPicture(ctx, region)
	if err != nil {
		return err
	}
	found, err := o.Observer.Reader.Read(ctx, picture)
	lines := make([]TextLine, len(found))
	for i, line := range found {
		lines[i] = TextLine{Text: line.Text, Confidence: line.Confidence, Box: action.BoxOf(line.Box)}
	}
	for _, e := range o.Observer.Masked(o.Now, region) { // blank in the picture, but a routine may have to enter it elsewhere
		at := 0
		for at < len(lines) && lines[at].Box[1] < scene.Centre(e.Box).Y {
			at++
		}
		lines = slices.Insert(lines, at, TextLine{Text: e.Text(), Confidence: 1, Box: action.BoxOf(e.Box)})
	}
	result.Via = "ocr"
	setText(result, lines)
	return err
}

func setText(result *action.Result, lines []TextLine) {
	texts := make([]string, len(lines))
	for i := range lines {
		whole := lines[i].Text
		lines[i].Text = scene.Shorten(whole, maxRead)
		texts[i], result.Truncated = lines[i].Text, result.Truncated || lines[i].Text != whole
	}
	result.Text, result.Data = strings.Join(texts, "\n"), action.Encode(lines)
}

// regionPicture returns a part of the desktop. Under a lock, or with a window named, it shows that window alone.
func (o *operation) regionPicture(ctx context.Context, region image.Rectangle) (*image.RGBA, error) {
	if region.Empty() {
		return nil, action.Errorf(action.BadArguments, "the region %v is empty; it is [x1,y1,x2,y2], left top then right bottom",
			action.BoxOf(region))
	}
	o.Sense = scene.TreeOnly
	if err := o.Enter(ctx, o.Window); err != nil {
		return nil, action.AsError(err)
	}
	if len(o.Scope.Locks) > 0 || o.Window != "" {
		picture, err := o.FamilyPicture(ctx)
		if err != nil {
			return nil, err
		}
		if !region.Overlaps(picture.Rect) {
			return nil, action.Errorf(action.OutsideWindow, "the region is outside %s, which covers %v", scene.Title(o.Home),
				action.BoxOf(picture.Rect))
		}
		return scene.Crop(picture, region), nil
	}
	whole, err := o.wholeDesktop(ctx)
	if err != nil {
		return nil, err
	}
	if !region.Overlaps(whole) {
		return nil, action.Errorf(action.CoordOutOfBounds, "the region is off the screen, which covers %v", action.BoxOf(whole))
	}
	return o.Observer.Screenshot(ctx, o.Now, region.Intersect(whole))
}

func (o *operation) wholeDesktop(ctx context.Context) (whole image.Rectangle, err error) {
	monitors, err := o.Desk.Monitors(ctx)
	for _, m := range monitors {
		whole = whole.Union(m.Bounds)
	}
	return whole, err
}

type screenshotArgs struct {
	Region *action.Box `json:"region,omitempty" jsonschema:"[x1,y1,x2,y2] in pixels of the desktop"`
	All    bool        `json:"all,omitempty" jsonschema:"every monitor"`
	Path   string      `json:"path,omitempty" jsonschema:"a PNG file to save it as"`
}

func (c *Controller) screenshotTool() action.Tool {
	return define(c, "screenshot", action.Read, action.Traits{MayWrite: true, Brief: "See the screen, when its text is not enough."},
		"Take a picture of the monitor, the named window or a region, with password fields blanked. With a path it is a write.",
		func(_ context.Context, o *operation, args screenshotArgs) (*action.Step, error) {
			path := filepath.Join(o.Scope.Scratch, fmt.Sprintf("screenshot-%d.png", time.Now().UnixMilli()))
			step := reading("take a screenshot", func(ctx context.Context, result *action.Result) error {
				picture, err := o.screenshot(ctx, args)
				if err != nil {
					return err
				}
				result.Pictures, result.Path, result.Sent = []image.Image{picture}, path, args.Path != ""
				result.Text = fmt.Sprintf("%s shows %v of the desktop", path, action.BoxOf(picture.Rect))
				if err := scene.SavePNG(path, picture); err != nil || args.Path == "" {
					return err
				}
				result.Outcome = action.Confirmed
				return nil
			})
			if args.Path == "" {
				return step, nil
			}
			var err error
			path, err = disk.Resolve(o.Scope.Abs(args.Path))
			step.Intent = action.Intent{Effect: action.Write, Writes: []string{path}, Summary: "save a screenshot as " + path}
			return step, err
		})
}

func (o *operation) screenshot(ctx context.Context, args screenshotArgs) (*image.RGBA, error) {
	if args.Region != nil {
		return o.regionPicture(ctx, args.Region.Rect())
	}
	area, err := o.wholeDesktop(ctx)
	if err != nil {
		return nil, err
	}
	if !args.All && len(o.Scope.Locks) == 0 && o.Window == "" {
		monitors, _ := o.Desk.Monitors(ctx)
		monitor, err := o.ChosenMonitor(monitors)
		if err != nil {
			return nil, err
		}
		area = monitor.Bounds
	}
	return o.regionPicture(ctx, area)
}
