package scene

import (
	"image"
	"strings"
)

// The square around a point that Colours describes: so many cells a side, each this wide at 96 DPI.
const (
	colourCells = 4
	colourCell  = 6
	hexDigits   = "0123456789abcdef"
)

// Colours describes what shows around a point, for a place that is too plain for a template: the mean colour of each
// cell as three hexadecimal digits. It is "" if there is no picture of the point.
func Colours(picture *image.RGBA, point image.Point, scale float64) string {
	if picture == nil || !point.In(picture.Rect) {
		return ""
	}
	edge := func(cell int) int { return int(float64((cell-colourCells/2)*colourCell) * max(scale, 1)) }
	var digits []byte
	for i := range colourCells * colourCells {
		column, line := i%colourCells, i/colourCells
		box := image.Rect(edge(column), edge(line), edge(column+1), edge(line+1)).Add(point).Intersect(picture.Rect)
		var sums [4]int
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for at, value := range row(picture, box, y) {
				sums[at%4] += int(value)
			}
		}
		for _, sum := range sums[:3] {
			digits = append(digits, hexDigits[sum/max(area(box), 1)/16])
		}
	}
	return string(digits)
}

// HasColours reports whether a point still shows what Colours described, apart from a tint or a shift of a few pixels.
func HasColours(picture *image.RGBA, point image.Point, scale float64, colours string) bool {
	const tint = 2 // in sixteenths
	reach := int(3 * max(scale, 1))
	for dy := -reach; dy <= reach; dy++ {
		for dx := -reach; dx <= reach; dx++ {
			now := Colours(picture, point.Add(image.Pt(dx, dy)), scale)
			same := len(now) == len(colours)
			for i := 0; same && i < len(now); i++ {
				apart := strings.IndexByte(hexDigits, now[i]) - strings.IndexByte(hexDigits, colours[i])
				same = max(apart, -apart) <= tint
			}
			if same {
				return true
			}
		}
	}
	return false
}
