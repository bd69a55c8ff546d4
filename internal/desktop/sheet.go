package desktop

import (
	"image"
	"strconv"
	"strings"
)

// CellPlace returns the column and row, from 0, of a spreadsheet's cell such as B3.
func CellPlace(address string) (place image.Point, ok bool) {
	address = strings.ToUpper(address)
	digits := strings.TrimLeft(address, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	letters := strings.TrimSuffix(address, digits)
	for _, letter := range letters {
		place.X = 26*place.X + int(letter-'A') + 1
	}
	row, err := strconv.ParseUint(digits, 10, 24)
	return image.Pt(place.X-1, int(row)-1), err == nil && row > 0 && letters != "" && len(letters) <= 3
}
