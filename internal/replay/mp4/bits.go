package mp4

import "math/bits"

// bitWriter writes the fields of an H.264 unit, the most significant bit first.
type bitWriter struct {
	data []byte
	free int // unused bits of the last byte
}

func (w *bitWriter) fixed(width, value int) {
	for i := width - 1; i >= 0; i-- {
		if w.free == 0 {
			w.data, w.free = append(w.data, 0), 8
		}
		w.free--
		w.data[len(w.data)-1] |= byte(value>>i&1) << w.free
	}
}

// golomb writes each value as an unsigned Exp-Golomb code. Zero is also the signed code of zero.
func (w *bitWriter) golomb(values ...int) {
	for _, value := range values {
		w.fixed(2*bits.Len(uint(value+1))-1, value+1)
	}
}

// aligned writes whole bytes, from the next byte boundary.
func (w *bitWriter) aligned(data []byte) { w.data, w.free = append(w.data, data...), 0 }

// unit ends the fields and returns them as a network abstraction layer unit, in which no start code can appear.
func (w *bitWriter) unit(kind byte) []byte {
	w.fixed(1, 1)
	const isReference = 3 << 5
	out, zeros := []byte{isReference | kind}, 0
	for _, b := range w.data {
		if zeros == 2 && b <= 3 {
			out, zeros = append(out, 3), 0
		}
		out = append(out, b)
		zeros++
		if b != 0 {
			zeros = 0
		}
	}
	return out
}
