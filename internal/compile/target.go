package compile

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"image"
	"image/png"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/match"
	"deskbot/internal/ocr"
	"deskbot/internal/scene"
)

const (
	// matchThreshold is the score that a saved picture must reach. It is far above the usual, since nobody checks the match.
	matchThreshold = 0.93
	// ambiguousScore is the score from which a second place makes a picture useless for telling the two apart.
	ambiguousScore = 0.85
)

// place is where an action was aimed, as it was observed.
type place struct {
	asked   action.Target
	control *action.Control
	window  *action.Window
	point   image.Point
	picture *image.RGBA // nil if there is none
}

// targetFor restates a target with no ref or pixel in it. A fallback is added only where it cannot hit something else:
// it needs the control's own picture, and gui refuses one that lands on a control of another name.
func (w *writer) targetFor(ctx context.Context, p place) (action.Target, error) {
	named, hasName := w.byName(p)
	switch {
	case !hasName && p.window == nil:
		return named, fmt.Errorf("nothing is known of where %s is", p.asked)
	case hasName && (varies(named) || !p.canBePictured()):
		return named, nil
	}
	cut, unique := p.template(ctx)
	anchor := w.byAnchor(ctx, p)
	isField := p.control != nil && isField(p.control.Role)
	besideLabel := hasName && isField && scene.SameName(anchor.Anchor.Text, named.Text)
	switch {
	case cut == nil && !hasName:
		if !isField && !p.showsData() {
			anchor.Colours = scene.Colours(p.picture, p.point, p.window.Scale)
		}
		return anchor, nil
	case cut == nil || hasName && !besideLabel && (isField || !unique):
		return named, nil
	}
	anchor.Template, anchor.Threshold = w.addPicture(cut), matchThreshold
	all := []action.Target{anchor}
	if unique && !isField {
		all = append(all, action.Target{Template: anchor.Template, Threshold: matchThreshold})
	}
	if hasName {
		all = slices.Insert(all, 0, named)
	}
	all[0].Or = all[1:]
	return all[0], nil
}

func (p place) canBePictured() bool {
	return p.window != nil && (p.control == nil || !p.control.Secret)
}

// showsData reports a place whose look changes with the work, such as a row that may be selected or filled.
func (p place) showsData() bool {
	return p.control != nil && slices.Contains([]desktop.Role{
		desktop.RoleTable, desktop.RoleRow, desktop.RoleCell, desktop.RoleList, desktop.RoleOption, desktop.RoleTree,
		desktop.RoleTreeItem, desktop.RoleCheckBox, desktop.RoleRadio, desktop.RoleTerminal,
	}, p.control.Role)
}

// varies reports a target that may mean another row on each pass, where a picture would find the run's row again.
func varies(t action.Target) bool {
	return t.Near != nil || t.Row != "" || t.Cell != "" || t.Nth != nil || strings.Contains(t.Text, "{{")
}

func isField(role desktop.Role) bool {
	return role == desktop.RoleTextBox || role == desktop.RoleComboBox
}

// byName is the way by the control's name, from the tree or from its label.
func (w *writer) byName(p place) (target action.Target, ok bool) {
	c := p.control
	wide := c != nil && slices.Contains([]desktop.Role{
		desktop.RoleCanvas, desktop.RoleTable, desktop.RoleSlider, desktop.RoleGroup, desktop.RoleList, desktop.RoleTree,
		desktop.RoleTabList, desktop.RoleDocument, desktop.RoleImage, desktop.RoleScrollBar,
	}, c.Role)
	asked := p.asked
	asked.Or, asked.Window = nil, ""
	form := asked.Form()
	switch {
	case form == action.ByText && p.preferAsked():
		target = asked
	case c == nil || len(c.Ways) == 0 || wide && form != action.ByRef && form != action.ByText:
		return target, false
	case c.Name == "" && c.Ways[0].Near == nil && !wide:
		return target, false // "the only button" may be another one tomorrow
	default:
		target = c.Ways[0]
	}
	return w.withParameters(target, c), true
}

// preferAsked reports whether the target as it was asked for is more exact than the control's own name.
func (p place) preferAsked() bool {
	t, c := p.asked, p.control
	if t.Near != nil {
		return t.Near.Ref == ""
	}
	return t.Partial || t.Row != "" || t.Cell != "" || t.Nth != nil || c == nil || len(c.Ways) == 0 || !scene.SameName(t.Text, c.Name)
}

// withParameters lets a target follow the values. A field's label never does, nor a word within a button's.
func (w *writer) withParameters(target action.Target, c *action.Control) action.Target {
	if target.Row != "" || target.Cell != "" {
		target.Row, target.Column = w.bound.plain(target.Row), escapeBraces(target.Column)
		return target
	}
	if c != nil && !isField(c.Role) { // a row that holds a parameter is known by it, even where it was the only row
		for _, b := range w.bound {
			if b.value != c.Name && b.value != "" && slices.Contains(strings.Split(c.Row, " | "), b.value) {
				target.Near = &action.Target{Text: b.value}
			}
		}
	}
	if target.Near != nil {
		target.Near = &action.Target{Text: w.bound.plain(target.Near.Text), Type: target.Near.Type, Partial: target.Near.Partial}
	}
	if c != nil && (isField(c.Role) || c.Role == desktop.RoleButton && w.bound.withValue(target.Text) == nil) {
		target.Text = escapeBraces(target.Text)
	} else {
		target.Text = w.bound.plain(target.Text)
	}
	return target
}

// template returns the picture around the point, and whether it shows nowhere else in the window. It is nil if it is blank.
func (p place) template(ctx context.Context) (cut *image.RGBA, unique bool) {
	if p.picture == nil || !p.point.In(p.picture.Rect) {
		return nil, false
	}
	px := func(n int) int { return int(float64(n) * max(p.window.Scale, 1)) }
	half := image.Pt(px(14), px(14))
	if p.control != nil {
		if size := p.control.Box.Rect().Size(); size.Y <= px(64) && p.point == scene.Centre(p.control.Box.Rect()) {
			half = image.Pt(min(size.X/2+px(3), px(160)), size.Y/2+px(3))
		}
	}
	room := p.picture.Rect
	half.X, half.Y = min(half.X, p.point.X-room.Min.X, room.Max.X-p.point.X), min(half.Y, p.point.Y-room.Min.Y, room.Max.Y-p.point.Y)
	cut = scene.Crop(p.picture, image.Rectangle{Min: p.point.Sub(half), Max: p.point.Add(half)})
	matches, err := match.Find(ctx, p.picture, cut, match.Options{Threshold: ambiguousScore, Scales: []float64{1}})
	if err != nil {
		return nil, false
	}
	return cut, len(matches) == 1
}

// addPicture names a picture by its content, and notes it for writing.
func (w *writer) addPicture(picture *image.RGBA) string {
	var data bytes.Buffer
	_ = png.Encode(&data, picture) // a buffer takes everything
	name := path.Join(w.folder, fmt.Sprintf("%.4x.png", sha256.Sum256(data.Bytes())))
	w.pictures[name] = data.Bytes()
	return name
}

// byAnchor is the way from the nearest text that is there on every pass, or else from the window's corner.
func (w *writer) byAnchor(ctx context.Context, p place) action.Target {
	from, anchor := p.window.Frame.Rect().Min, &action.Target{Corner: "top_left"}
	if p.window.Kind == desktop.KindDialog {
		anchor.Window = w.bound.plain(p.window.Title)
	}
	var lines []ocr.Line
	if p.picture != nil {
		lines, _ = w.Reader.Read(ctx, p.picture) // without OCR the corner is left
	}
	nearest := math.Inf(1)
	for _, line := range lines {
		centre := scene.Centre(line.Box)
		// What stands on the same line moves with it.
		distance := math.Hypot(float64(centre.X-p.point.X), 6*float64(centre.Y-p.point.Y))
		if distance < nearest && w.canAnchor(line, lines, p) {
			nearest, from, anchor = distance, centre, &action.Target{Text: escapeBraces(line.Text)}
			if p.control != nil && scene.SameName(line.Text, p.control.Name) {
				anchor.Type = string(desktop.RoleText) // the label, not the field that it names
			}
		}
	}
	offset := func(pixels int) int { return int(math.Round(float64(pixels) / cmp.Or(p.window.Scale, 1))) }
	return action.Target{Anchor: anchor, Offset: &action.Point{offset(p.point.X - from.X), offset(p.point.Y - from.Y)}}
}

// canAnchor reports a text that is read well, is unique, and is the same on every pass.
func (w *writer) canAnchor(line ocr.Line, all []ocr.Line, p place) bool {
	own := p.point.In(line.Box) || p.control != nil && isField(p.control.Role) && line.Box.Overlaps(p.control.Box.Rect())
	return !own && line.Confidence >= 0.9 && line.Box.In(p.window.Frame.Rect()) && len([]rune(line.Text)) > 1 &&
		!strings.ContainsFunc(line.Text, unicode.IsDigit) && !w.bound.mentions(line.Text) &&
		!slices.ContainsFunc(all, func(other ocr.Line) bool { return other.Box != line.Box && scene.SameName(other.Text, line.Text) })
}
