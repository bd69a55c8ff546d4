package desktop

import (
	"image"
	"testing"
)

func TestCellPlace(t *testing.T) {
	for address, want := range map[string]image.Point{"A1": {0, 0}, "b3": {1, 2}, "AA10": {26, 9}, "XFD1048576": {16383, 1048575}} {
		if got, ok := CellPlace(address); !ok || got != want {
			t.Errorf("%s is at %v, %v", address, got, ok)
		}
	}
	for _, address := range []string{"", "A", "3", "A0", "A-1", "A1B", "AAAA1", "A1:B2"} {
		if _, ok := CellPlace(address); ok {
			t.Errorf("%q is taken for an address", address)
		}
	}
}
