package sheet

import (
	"encoding/binary"
	"iter"
	"math"
	"unicode/utf16"

	"golang.org/x/text/encoding"
)

// The records of an .xls file that are read, with their names in [MS-XLS].
const (
	recFormula    = 0x0006
	recEOF        = 0x000A
	recDate1904   = 0x0022
	recFilePass   = 0x002F
	recContinue   = 0x003C
	recWindow1    = 0x003D
	recCodePage   = 0x0042
	recBoundSheet = 0x0085
	recFilterMode = 0x009B
	recFilterInfo = 0x009D
	recMulRk      = 0x00BD
	recRString    = 0x00D6
	recXF         = 0x00E0
	recMergeCells = 0x00E5
	recSST        = 0x00FC
	recLabelSst   = 0x00FD
	recNumber     = 0x0203
	recLabel      = 0x0204
	recBoolErr    = 0x0205
	recString     = 0x0207
	recRow        = 0x0208
	recRK         = 0x027E
	recFormat     = 0x041E
	recBOF        = 0x0809
)

// record is a record with those that continue it. Reading past its end gives zeros, and sets short.
type record struct {
	kind  int
	data  []byte
	more  [][]byte
	short bool
}

// records yields the records of a stream, as far as they are whole.
func records(stream []byte) iter.Seq[*record] {
	take := func() (kind int, data []byte, ok bool) {
		if len(stream) < 4 || len(stream) < 4+int(binary.LittleEndian.Uint16(stream[2:])) {
			return 0, nil, false
		}
		end := 4 + int(binary.LittleEndian.Uint16(stream[2:]))
		kind, data, stream = int(binary.LittleEndian.Uint16(stream)), stream[4:end], stream[end:]
		return kind, data, true
	}
	return func(yield func(*record) bool) {
		kind, data, ok := take()
		for ok {
			r := &record{kind: kind, data: data}
			for kind, data, ok = take(); ok && kind == recContinue; kind, data, ok = take() {
				r.more = append(r.more, data)
			}
			if !yield(r) {
				return
			}
		}
	}
}

// advance goes on to the record that continues this one, if the present one is used up.
func (r *record) advance() bool {
	if len(r.data) > 0 || len(r.more) == 0 {
		return false
	}
	r.data, r.more = r.more[0], r.more[1:]
	return true
}

// uint reads a number of this many bytes.
func (r *record) uint(size int) (value int) {
	for i := range size {
		r.advance()
		if len(r.data) == 0 {
			r.short = true
			return 0
		}
		value, r.data = value|int(r.data[0])<<(8*i), r.data[1:]
	}
	return value
}

func (r *record) skip(size int) {
	for ; size > 0 && !r.short; size-- {
		r.uint(1)
	}
}

func (r *record) bits() uint64 { return uint64(r.uint(4)) | uint64(r.uint(4))<<32 }

// rk reads a number that is packed into four bytes.
func (r *record) rk() float64 {
	bits := uint32(r.uint(4))
	value := math.Float64frombits(uint64(bits&^3) << 32)
	if bits&2 != 0 {
		value = float64(int32(bits) >> 2)
	}
	if bits&1 != 0 {
		return value / 100
	}
	return value
}

// unicode reads a text of Excel 97 or later. Each record that continues it says anew how wide its characters are.
func (r *record) unicode(length int) string {
	flags, extra := r.uint(1), 0
	if flags&8 != 0 {
		extra = 4 * r.uint(2)
	}
	if flags&4 != 0 {
		extra += r.uint(4)
	}
	units := make([]uint16, 0, length)
	for len(units) < length && !r.short {
		if r.advance() {
			flags = r.uint(1)
		}
		units = append(units, uint16(r.uint(1+flags&1)))
	}
	r.skip(extra)
	return string(utf16.Decode(units))
}

// legacy reads a text of Excel 95 or earlier.
func (r *record) legacy(length int, codePage encoding.Encoding) string {
	data := make([]byte, length)
	for i := range data {
		data[i] = byte(r.uint(1))
	}
	text, _ := codePage.NewDecoder().Bytes(data) // bad bytes become U+FFFD, which the caller looks for
	return string(text)
}
