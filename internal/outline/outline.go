// Package outline finds the controls that a program draws itself, from pixels alone: fields, buttons, combo boxes,
// check boxes, radio buttons, tabs and grids. It reads no text; it says where each control's text is, and wipes what
// a reader would mistake for text.
//
// It cuts the picture into regions of one colour. A region with the shape of a rectangle is a face, and faces are
// told apart by their colour, their bevel, their neighbours and where their ink lies. A wrong role leads to a wrong
// click, so whatever is in doubt is left out and stays plain text.
package outline

import (
	"cmp"
	"image"
	"image/draw"
	"math"
	"slices"
)

// Kind says what a control is.
type Kind string

// The kinds of control.
const (
	Field    Kind = "field"
	Button   Kind = "button"
	ComboBox Kind = "combobox"
	CheckBox Kind = "checkbox"
	Radio    Kind = "radio"
	Tab      Kind = "tab"
	Grid     Kind = "grid"
	Row      Kind = "row"
	Header   Kind = "header" // a cell that heads a column
	Cell     Kind = "cell"
)

// Control is one drawn control. Its rectangles are in the picture's own coordinates.
type Control struct {
	Kind Kind
	Box  image.Rectangle // inside its border; of a check box or radio button, without the caption
	Text image.Rectangle // around the text inside it, or empty
	// Chosen is the highlight on one item of a field that is really a list, or empty.
	Chosen image.Rectangle

	Wrapped   bool // Text holds several lines
	Multiline bool // a field with room for several lines
	Secret    bool // a field that shows dots or stars
	On        bool // checked, or the chosen tab or row
	Faint     bool // a button whose text is greyed out

	Parts []Control // a grid's rows, a row's cells, a cell's check box
}

// Drawing is what a picture shows.
type Drawing struct {
	Controls []Control // from the top down
	// Clean is a copy of the picture without frames, carets, selections, arrows, toggles and passwords' dots.
	Clean *image.RGBA
}

// Find returns the controls in a picture of a display with this scale, 1 at 96 DPI.
func Find(picture *image.RGBA, scale float64) Drawing {
	c := &canvas{RGBA: image.NewRGBA(picture.Rect), scale: max(scale, 1)}
	draw.Draw(c.RGBA, c.Rect, picture, c.Rect.Min, draw.Src)

	segmentation := segment(c)
	grounds := segmentation.regions(8)
	marks := segmentation.blobs(c.px(maxToggle))
	blobs := slices.DeleteFunc(slices.Clone(marks), func(b *shape) bool { return b.box.Dy() < minToggle })
	toggles := c.toggles(blobs)
	faces := c.faces(grounds, toggles)

	grids, faces := c.grids(faces, c.latticeOf)
	tabs, faces := c.tabs(grounds, faces)
	lists, faces := c.grids(faces, c.listUnder)
	grids = append(grids, lists...)
	controls := slices.Concat(tabs, grids, adopt(grids, toggles))
	controls = append(controls, c.boxes(c.widen(c.restack(faces)), controls)...)
	c.wipeBlockCursors(blobs, controls)
	c.wipeExpanders(marks, grids)
	c.wipeFrames(segmentation)

	slices.SortFunc(controls, func(a, b Control) int { return readingOrder(a.Box, b.Box) })
	return Drawing{Controls: controls, Clean: c.RGBA}
}

// Lift takes a line of text out of Clean, and returns it on a wide margin of its own ground. There no letter can be
// mistaken for a border, nor a border for a letter.
func (d Drawing) Lift(text image.Rectangle) *image.RGBA {
	clean, lifted := canvas{RGBA: d.Clean}, canvas{RGBA: image.NewRGBA(text.Inset(-text.Dy() / 2))}
	ground := clean.commonest(text)
	lifted.paint(lifted.Rect, ground)
	draw.Draw(lifted.RGBA, text, d.Clean, text.Min, draw.Src)
	clean.paint(text, ground)
	return lifted.RGBA
}

// Wipe takes all text in a box out of Clean. It leaves a box whose side cuts through ink, of which a part would remain.
func (d Drawing) Wipe(box image.Rectangle) {
	clean := canvas{RGBA: d.Clean}
	box = box.Intersect(clean.Rect)
	if box.Dx() < 8 || box.Dy() < 8 {
		return
	}
	across, down := image.Pt(1, 0), image.Pt(0, 1)
	last := box.Max.Sub(image.Pt(1, 1))
	if clean.cuts(box.Min, down, across.Mul(-1), box.Dy()) || clean.cuts(image.Pt(last.X, box.Min.Y), down, across, box.Dy()) ||
		clean.cuts(box.Min, across, down.Mul(-1), box.Dx()) || clean.cuts(image.Pt(box.Min.X, last.Y), across, down, box.Dx()) {
		return
	}
	clean.paint(box, clean.commonest(box))
}

// cuts reports a side of a box at which a stroke begins both inside and outside. The side runs along from a corner.
func (c *canvas) cuts(corner, along, outward image.Point, length int) bool {
	changes := func(p image.Point) bool {
		before := p.Sub(along)
		return p.In(c.Rect) && c.at(p.X, p.Y).distance(c.at(before.X, before.Y)) > 5*sameShade
	}
	var inside, outside bool
	for i := 3; i < length-2; i++ {
		p := corner.Add(along.Mul(i))
		inside, outside = inside || changes(p), outside || changes(p.Add(outward))
	}
	return inside && outside
}

// A canvas is the picture that is being studied and cleaned.
type canvas struct {
	*image.RGBA
	scale float64
}

// px converts a length at 96 DPI.
func (c *canvas) px(length int) int { return int(math.Round(float64(length) * c.scale)) }

func readingOrder(a, b image.Rectangle) int { return cmp.Or(a.Min.Y-b.Min.Y, a.Min.X-b.Min.X) }

func abs(n int) int { return max(n, -n) }
