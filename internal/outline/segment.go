package outline

import (
	"encoding/binary"
	"image"
	"slices"

	"deskbot/internal/raster"
)

// A segmentation is a picture cut into runs of one colour along each row, with the runs that touch and look alike joined.
type segmentation struct {
	runs   []run
	rows   []int // where each row's runs start, and where the last ends
	top    int
	groups raster.Sets
	boxes  []image.Rectangle // of each group
	group  []int32           // of each run
}

type run struct {
	left, right int32
	colour      colour
}

// A span is a stretch of x or of y, without its end.
type span struct{ from, to int }

func (s span) length() int { return s.to - s.from }

// A shape is a set of touching pixels, known by its box and by its span in each row of that.
type shape struct {
	box   image.Rectangle
	spans []span
	area  int
	inRow []int  // how much of area each row has
	fill  colour // of its longest run; of equal ones, the nearest to its middle
}

// hull counts the shape's pixels with its holes filled in.
func (s *shape) hull() int {
	total := 0
	for _, span := range s.spans {
		total += span.length()
	}
	return total
}

func segment(c *canvas) *segmentation {
	m := &segmentation{top: c.Rect.Min.Y, rows: []int{0}, runs: make([]run, 0, raster.Area(c.Rect)/12)}
	for y := c.Rect.Min.Y; y < c.Rect.Max.Y; y++ {
		m.addRow(c.Pix[c.PixOffset(c.Rect.Min.X, y):][:4*c.Rect.Dx()], int32(c.Rect.Min.X))
	}
	m.groups = raster.NewSets(len(m.runs))
	m.eachTouchingPair(0, func(above, below int) {
		if m.runs[above].colour.distance(m.runs[below].colour) <= sameShade {
			m.groups.Join(above, below)
		}
	})
	m.group, m.boxes = m.measure(m.groups)
	return m
}

// addRow gives each run the colour of its middle, since its ends may fade into the edge of a letter.
func (m *segmentation) addRow(pixels []uint8, left int32) {
	for start, end := 0, 0; start < len(pixels); start = end {
		last := colourOf(pixels[start:])
		for end = start + 4; end < len(pixels); end += 4 {
			for end+12 <= len(pixels) && binary.LittleEndian.Uint64(pixels[end:]) == binary.LittleEndian.Uint64(pixels[end-4:]) {
				end += 8
			}
			next := colourOf(pixels[end:])
			if next != last && next.distance(last) > sameShade/2 {
				break
			}
			last = next
		}
		m.runs = append(m.runs, run{left + int32(start/4), left + int32(end/4), colourOf(pixels[(start+end)/8*4:])})
	}
	m.rows = append(m.rows, len(m.runs))
}

// eachTouchingPair visits the runs that lie one above the other. With a reach of 1, corners touch as well.
func (m *segmentation) eachTouchingPair(reach int32, visit func(above, below int)) {
	for y := 1; y+1 < len(m.rows); y++ {
		first := m.rows[y-1]
		for below := m.rows[y]; below < m.rows[y+1]; below++ {
			for m.runs[first].right+reach <= m.runs[below].left {
				first++
			}
			for above := first; above < m.rows[y] && m.runs[above].left < m.runs[below].right+reach; above++ {
				visit(above, below)
			}
		}
	}
}

// measure numbers the groups from 0, and returns each run's number and each group's box.
func (m *segmentation) measure(g raster.Sets) (numbers []int32, boxes []image.Rectangle) {
	numbers = make([]int32, len(m.runs))
	for y := range len(m.rows) - 1 {
		for i := m.rows[y]; i < m.rows[y+1]; i++ {
			left, right := int(m.runs[i].left), int(m.runs[i].right)
			if first := g.Find(i); first != i {
				numbers[i] = numbers[first]
				box := &boxes[numbers[i]]
				box.Min.X, box.Max.X, box.Max.Y = min(box.Min.X, left), max(box.Max.X, right), m.top+y+1
				continue
			}
			numbers[i] = int32(len(boxes))
			boxes = append(boxes, image.Rect(left, m.top+y, right, m.top+y+1))
		}
	}
	return numbers, boxes
}

// shapes gathers those groups whose box is wanted, from the top down.
func (m *segmentation) shapes(numbers []int32, boxes []image.Rectangle, wanted func(image.Rectangle) bool) []*shape {
	var shapes []*shape
	byNumber := make([]*shape, len(boxes))
	for number, box := range boxes {
		if wanted(box) {
			byNumber[number] = &shape{box: box, spans: make([]span, box.Dy()), inRow: make([]int, box.Dy())}
			shapes = append(shapes, byNumber[number])
		}
	}
	longest := make([]int32, len(boxes))
	for y := range len(m.rows) - 1 {
		for i := m.rows[y]; i < m.rows[y+1]; i++ {
			s, r := byNumber[numbers[i]], m.runs[i]
			if s == nil {
				continue
			}
			span, length := &s.spans[m.top+y-s.box.Min.Y], r.right-r.left
			if span.length() == 0 {
				span.from = int(r.left)
			}
			span.to = int(r.right)
			s.area += int(length)
			s.inRow[m.top+y-s.box.Min.Y] += int(length)
			if best := &longest[numbers[i]]; length > *best || length == *best && m.top+y <= raster.Centre(s.box).Y {
				*best, s.fill = length, r.colour
			}
		}
	}
	return shapes
}

// eachRun visits every run with the number of its region.
func (m *segmentation) eachRun(visit func(number int32, run image.Rectangle)) {
	for y := range len(m.rows) - 1 {
		for i := m.rows[y]; i < m.rows[y+1]; i++ {
			visit(m.group[i], image.Rect(int(m.runs[i].left), m.top+y, int(m.runs[i].right), m.top+y+1))
		}
	}
}

// regions returns the areas of one colour that measure at least side both ways.
func (m *segmentation) regions(side int) []*shape {
	return m.shapes(m.group, m.boxes, func(box image.Rectangle) bool { return min(box.Dx(), box.Dy()) >= side })
}

// blobs returns the small things that stand free on larger regions: letters, icons, check boxes.
func (m *segmentation) blobs(side int) []*shape {
	fits := func(box image.Rectangle) bool { return max(box.Dx(), box.Dy()) <= side }
	small := make([]bool, len(m.runs))
	for i := range small {
		small[i] = fits(m.boxes[m.group[i]])
	}
	// Going on from the regions keeps each large one whole, so that it is too large to be a blob.
	joined := slices.Clone(m.groups)
	for i := 1; i < len(m.runs); i++ {
		if small[i-1] && small[i] && m.runs[i-1].right == m.runs[i].left {
			joined.Join(i-1, i)
		}
	}
	m.eachTouchingPair(1, func(above, below int) {
		if small[above] && small[below] {
			joined.Join(above, below)
		}
	})
	numbers, boxes := m.measure(joined)
	return m.shapes(numbers, boxes, func(box image.Rectangle) bool { return fits(box) && box.Dy() >= 5 && max(box.Dx(), box.Dy()) >= 7 })
}
