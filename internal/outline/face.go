package outline

import (
	"image"
	"slices"

	"deskbot/internal/raster"
)

// A face is a rectangle of one colour, perhaps with round corners and with ink on it.
type face struct {
	*canvas
	shape
	band image.Rectangle // the chosen item, if the face is a list
}

// faces picks the regions that are rectangles.
func (c *canvas) faces(regions []*shape, toggles []Control) []*face {
	var faces []*face
	for _, r := range regions {
		// A border is a rectangle too, but a hollow one. So is the rim that a selection leaves of a field.
		if 4*r.area < raster.Area(r.box) || 100*r.hull() < 88*raster.Area(r.box) && !c.trimBevels(r) {
			continue
		}
		if !slices.ContainsFunc(toggles, func(t Control) bool { return r.box.In(t.Box) }) {
			faces = append(faces, &face{canvas: c, shape: *r})
		}
	}
	return c.rejoin(faces)
}

// trimBevels reports whether a region is a white field that has run into the white bevels of the small buttons at its
// right end, and if so takes those out of its spans.
func (c *canvas) trimBevels(r *shape) bool {
	if r.fill.brightness() < 250 || r.box.Dy() < c.px(14) || r.box.Dy() > c.px(44) {
		return false
	}
	usual, alike := r.spans[len(r.spans)/4], 0
	for _, s := range r.spans {
		if s == usual {
			alike++
		}
	}
	if 3*alike < 2*len(r.spans) || usual.from != r.box.Min.X || r.box.Max.X-usual.to > r.box.Dy() {
		return false
	}
	r.spans = slices.Repeat([]span{usual}, len(r.spans))
	return true
}

// plainFace treats any box as a face of its commonest colour.
func (c *canvas) plainFace(box image.Rectangle) *face {
	box = box.Intersect(c.Rect)
	spans := slices.Repeat([]span{{box.Min.X, box.Max.X}}, box.Dy())
	return &face{canvas: c, shape: shape{box: box, spans: spans, fill: c.commonest(box)}}
}

// rounded reports whether the face lacks the corners of its box.
func (f *face) rounded() bool {
	top, bottom := f.spans[0], f.spans[len(f.spans)-1]
	return top.from > f.box.Min.X && top.to < f.box.Max.X && bottom.from > f.box.Min.X && bottom.to < f.box.Max.X
}

// shaded reports whether the face's colour changes from top to bottom, as no field's does.
func (f *face) shaded() bool {
	top, bottom, waist := f.box.Min.Y+f.box.Dy()/6, f.box.Max.Y-1-f.box.Dy()/6, f.spans[len(f.spans)/2]
	changes := func(x int) bool {
		return f.at(x, top).distance(f.at(x, bottom)) > 2 && !f.inked(x, top) && !f.inked(x, bottom)
	}
	return changes(waist.from+f.px(3)) && changes(waist.to-1-f.px(3))
}

// A border is what lies around a face.
type border struct {
	ground colour // beyond it
	lines  int    // on how many sides there is one, and not only a change of colour
	raised bool   // lit from the top left, as a button is
	sunken bool
}

func (f *face) border() border {
	centre, reach := raster.Centre(f.box), f.px(2)+1
	top := f.crossing(image.Pt(centre.X, f.box.Min.Y-1), image.Pt(0, -1), reach)
	bottom := f.crossing(image.Pt(centre.X, f.box.Max.Y), image.Pt(0, 1), reach)
	left := f.crossing(image.Pt(f.box.Min.X-1, centre.Y), image.Pt(-1, 0), reach)
	right := f.crossing(image.Pt(f.box.Max.X, centre.Y), image.Pt(1, 0), reach)
	b := border{ground: f.groundAround(f.box.Inset(-reach - 1))}
	for _, side := range [][]colour{top, bottom, left, right} {
		if slices.ContainsFunc(side, func(c colour) bool { return c.distance(f.fill) > sameShade && c.distance(b.ground) > sameShade }) {
			b.lines++
		}
	}
	b.raised = shade(bottom) < shade(top)-bevelContrast && shade(right) < shade(left)-bevelContrast
	b.sunken = shade(top) < shade(bottom)-bevelContrast && shade(left) < shade(right)-bevelContrast
	return b
}

const bevelContrast = 24

// crossing returns the colours met on a way out of a face.
func (c *canvas) crossing(from, step image.Point, length int) []colour {
	colours := make([]colour, length)
	for i := range colours {
		colours[i] = c.at(from.X+i*step.X, from.Y+i*step.Y)
	}
	return colours
}

// shade weighs how light a border is. The pixel next to the face counts most, since a black frame may lie beyond a
// bevel and a neighbour beyond that.
func shade(crossing []colour) int { return (2*crossing[0].brightness() + crossing[1].brightness()) / 3 }

// groundAround returns the commonest colour at the corners and the middles of box's sides.
func (c *canvas) groundAround(box image.Rectangle) colour {
	var samples []colour
	centre := raster.Centre(box)
	for _, y := range []int{centre.Y, box.Min.Y, box.Max.Y - 1} {
		for _, x := range []int{box.Min.X, centre.X, box.Max.X - 1} {
			if image.Pt(x, y) != centre {
				samples = append(samples, c.at(x, y))
			}
		}
	}
	alike := func(c colour) (n int) {
		for _, other := range samples {
			if c.distance(other) <= sameShade {
				n++
			}
		}
		return n
	}
	return slices.MaxFunc(samples, func(a, b colour) int { return alike(a) - alike(b) })
}
