package outline

import (
	"image"
	"slices"

	"deskbot/internal/raster"
)

// boxes finds the fields, buttons and combo boxes among the faces. One that holds other controls is only a panel.
func (c *canvas) boxes(faces []*face, others []Control) []Control {
	slices.SortStableFunc(faces, func(a, b *face) int { return raster.Area(a.box) - raster.Area(b.box) })
	var found []Control
	holdsOne := func(f *face, controls []Control) bool {
		return slices.ContainsFunc(controls, func(inner Control) bool { return raster.Centre(inner.Box).In(f.box) })
	}
	for _, f := range faces {
		if f.box.Dy() < c.px(11) || f.box.Dx() < c.px(16) || f.fillsPicture() || f.partOfField(faces) ||
			holdsOne(f, others) || holdsOne(f, found) {
			continue
		}
		if control, ok := f.classify(faces); ok {
			found = append(found, control)
		}
	}
	return found
}

// fillsPicture reports whether the face is a window's own ground, or a terminal's or an editor's.
func (f *face) fillsPicture() bool {
	inside := f.Rect.Inset(f.px(3))
	return f.box.Min.X <= inside.Min.X && f.box.Max.X >= inside.Max.X || 10*raster.Area(f.box) > 7*raster.Area(f.Rect)
}

// partOfField reports whether the face lies snugly within one line of another, as a selection does.
func (f *face) partOfField(faces []*face) bool {
	return slices.ContainsFunc(faces, func(outer *face) bool {
		return outer != f && f.box.In(outer.box) && outer.box.Dy()-f.box.Dy() <= f.px(4) &&
			f.box.Min.X-outer.box.Min.X <= f.px(3) && outer.box.Dx()-f.box.Dx() > f.px(12) && outer.fill != f.fill &&
			f.fill.brightness() < 245 && f.box.Dx()-f.inkIn(f.box).Dx() <= f.px(4)
	})
}

func (f *face) classify(faces []*face) (Control, bool) {
	border := f.border()
	if border.lines < 2 && !f.rounded() && !f.paper(border) {
		return Control{}, false
	}
	f.wipeFocusRing()
	room, arrow := f.roomForText(faces)
	ink := f.inkIn(room)
	switch {
	case !arrow.Empty() && f.box.Dx() >= 3*f.box.Dy()/2:
		f.paint(arrow, f.fill)
		combo := f.field(ComboBox, room, faces)
		combo.Box = combo.Box.Union(arrow)
		return combo, true
	case f.isButton(border, ink):
		button := f.describe(Button, room)
		pen := f.strongestInk(ink)
		button.Faint = !pen.vivid() && !f.fill.vivid() && pen.distance(f.fill) < legible
		return button, true
	case f.isField(border, ink) && !f.sharesLine(faces):
		return f.field(Field, room, faces), true
	}
	return Control{}, false
}

// legible is less contrast than the text of any working button has, and more than greyed text has.
const legible = 112

// paper reports whether the face has the colour of a field: white or nearly so, or in a dark theme darker than its
// ground.
func (f *face) paper(b border) bool {
	light, ground := f.fill.brightness(), b.ground.brightness()
	switch {
	case f.fill.vivid() || f.shaded() || b.raised || b.lines == 0:
		return false
	case b.ground.dark() && f.fill.dark():
		return light < ground-2
	}
	return light >= 250 || light >= 225 && light > ground+sameShade
}

func (f *face) isButton(b border, ink image.Rectangle) bool {
	if !f.centred(ink) || ink.Dy() < 6 || f.box.Dy() < f.px(13) || f.box.Dy() > f.px(90) || f.box.Dx() > f.px(400) {
		return false
	}
	// Text that fills a field is centred too, and so is selected text on its highlight.
	roomy := 2*(ink.Min.X-f.box.Min.X) >= ink.Dy()+2
	switch {
	case f.paper(b):
		framed := f.rounded() || f.fill.distance(b.ground) <= sameShade
		return framed && roomy && !b.sunken && f.box.Dx() <= f.px(260) && f.box.Dy() <= f.px(48)
	case f.fill.vivid():
		return roomy && f.box.Dy()-ink.Dy() >= f.px(8)
	}
	return !b.sunken
}

func (f *face) isField(b border, ink image.Rectangle) bool {
	oneLine := f.box.Dy() <= f.px(44)
	if f.box.Dx() < 5*f.box.Dy()/4 && oneLine || f.fill.vivid() {
		return false
	}
	if !f.paper(b) {
		// A grey field is read-only. The panels of a status bar look the same, but lie along the bottom.
		return b.sunken && oneLine && !ink.Empty() && f.box.Dx() <= f.px(480) && f.box.Max.Y < f.Rect.Max.Y-f.px(6)
	}
	if oneLine {
		if f.box.Dy()-ink.Dy() > f.px(4) && len(f.lines(ink)) > 1 && ink.Max.Y >= f.box.Max.Y-1 {
			return false // a strip of tabs, with the chosen one underlined
		}
		// A short box with a centred caption could as well be a tab or a button.
		return b.sunken || !f.centred(ink) || f.box.Dx() >= 4*f.box.Dy() || ink.Min.X-f.box.Min.X <= f.px(5)
	}
	if ink.Empty() && f.fill.distance(b.ground) > sameShade {
		return true
	}
	// A framed panel keeps its text farther from the corner than a field does.
	return ink.Min.X-f.box.Min.X <= f.px(12) && ink.Min.Y-f.box.Min.Y <= f.px(12) && !ink.Empty()
}

// sharesLine reports whether one line parts the face from another like it, as in a grid that was not recognised.
func (f *face) sharesLine(faces []*face) bool {
	return slices.ContainsFunc(faces, func(other *face) bool {
		gap := max(f.box.Min.X-other.box.Max.X, other.box.Min.X-f.box.Max.X)
		return gap >= 0 && gap <= f.px(1) && other.fill == f.fill && other.box.Dx() > 3*f.box.Dy()/2 &&
			raster.Near(other.box.Min.Y, f.box.Min.Y, 1) && raster.Near(other.box.Max.Y, f.box.Max.Y, 1)
	})
}

// roomForText leaves out the small buttons at the face's right end, and finds an arrow there or just beyond.
func (f *face) roomForText(faces []*face) (room, arrow image.Rectangle) {
	room = f.box
	if f.box.Dy() > f.px(48) {
		return room, arrow
	}
	if inside := f.spans[len(f.spans)/2].to; inside < room.Max.X-f.px(8) && f.spans[0].to == inside {
		room.Max.X = inside
	}
	end := image.Rect(f.box.Max.X-3*f.box.Dy()/2, f.box.Min.Y-f.px(3), f.box.Max.X+2*f.box.Dy(), f.box.Max.Y+f.px(3))
	for _, knob := range faces {
		if knob == f || !knob.box.In(end) || knob.box.Min.X > f.box.Max.X+f.px(4) || knob.fill.vivid() {
			continue
		}
		// The inside of a large letter is a face too, but it keeps away from the border.
		if knob.box.Min.X < room.Max.X && knob.box.Max.X >= f.box.Max.X-f.px(5) &&
			(knob.box.Min.Y <= f.box.Min.Y+f.px(3) || knob.box.Max.Y >= f.box.Max.Y-f.px(3)) {
			room.Max.X = knob.box.Min.X - f.px(2)
		}
		if 3*knob.box.Dy() > 2*f.box.Dy()-f.px(8) && knob.arrow(knob.inkIn(knob.box)) {
			arrow = knob.box
		}
	}
	if glyphs := f.glyphs(room.Intersect(end)); arrow.Empty() && len(glyphs) > 0 && f.arrow(glyphs[len(glyphs)-1]) {
		arrow = glyphs[len(glyphs)-1]
		room.Max.X = arrow.Min.X - 1
	}
	return room, arrow
}

// field cleans a face that takes text, and describes it.
func (f *face) field(kind Kind, room image.Rectangle, faces []*face) Control {
	if !f.band.Empty() {
		f.wipeSelection(f.plainFace(f.band))
	}
	for _, inner := range faces {
		if inner != f && inner.fill.vivid() && inner.box.In(f.box) {
			f.wipeSelection(inner)
		}
	}
	for _, line := range f.lines(room) {
		if selection, ok := f.highlight(line); ok {
			f.wipeSelection(selection)
		}
		f.wipeCaret(f.inkIn(line))
	}
	f.paint(image.Rect(room.Max.X, f.box.Min.Y, f.box.Max.X, f.box.Max.Y), f.fill)
	control := f.describe(kind, room)
	ink := f.inkIn(room)
	control.Chosen = f.band
	control.Multiline = kind == Field && (f.box.Dy() > f.px(44) || control.Wrapped)
	if kind == Field && !control.Multiline && !ink.Empty() && f.masked(ink) {
		f.paint(control.Text, f.fill)
		control.Secret, control.Text = true, image.Rectangle{}
	}
	return control
}
