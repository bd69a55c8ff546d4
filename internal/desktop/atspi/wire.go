package atspi

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// This file holds the part of D-Bus's wire format that AT-SPI's calls need. A tree takes four calls a node, and a
// general D-Bus library, which works by reflection, spends twice as long on each as the program that answers it.

// Message types and header fields.
const (
	methodCall, errorReturn = 1, 3

	fieldPath, fieldInterface, fieldMember, fieldErrorName = 1, 2, 3, 4
	fieldReplySerial, fieldDestination, fieldSignature     = 5, 6, 8

	noAutoStart = 2
	fixedHeader = 16
	maxMessage  = 1 << 27
)

var errMalformed = errors.New("malformed D-Bus message")

func aligned(n, to int) int { return (n + to - 1) &^ (to - 1) }

// encoder builds one little-endian message.
type encoder []byte

func (e encoder) align(to int) encoder { return append(e, make([]byte, aligned(len(e), to)-len(e))...) }

func (e encoder) uint32(n uint32) encoder { return binary.LittleEndian.AppendUint32(e.align(4), n) }

func (e encoder) string(s string) encoder { return append(append(e.uint32(uint32(len(s))), s...), 0) }

func (e encoder) field(code, kind byte) encoder { return append(e.align(8), code, 1, kind, 0) }

// encodeCall takes arguments of the types string, int32 and uint32.
func encodeCall(serial uint32, to ref, iface, member string, args []any) []byte {
	var signature []byte
	var body encoder
	for _, arg := range args {
		switch arg := arg.(type) {
		case string:
			signature, body = append(signature, 's'), body.string(arg)
		case int32:
			signature, body = append(signature, 'i'), body.uint32(uint32(arg))
		case uint32:
			signature, body = append(signature, 'u'), body.uint32(arg)
		}
	}
	e := append(make(encoder, 0, 256), 'l', methodCall, noAutoStart, 1).uint32(uint32(len(body))).uint32(serial).uint32(0)
	e = e.field(fieldPath, 'o').string(to.path).field(fieldDestination, 's').string(to.bus)
	e = e.field(fieldInterface, 's').string(iface).field(fieldMember, 's').string(member)
	e = append(append(append(e.field(fieldSignature, 'g'), byte(len(signature))), signature...), 0)
	binary.LittleEndian.PutUint32(e[12:], uint32(len(e)-fixedHeader))
	return append(e.align(8), body...)
}

// decoder reads a message. Past its end it yields zeros, and sets err.
type decoder struct {
	data  []byte
	at    int
	order binary.ByteOrder
	err   error
}

func (d *decoder) take(n, alignment int) []byte {
	start := aligned(d.at, alignment)
	if n < 0 || start+n > len(d.data) {
		d.at, d.err = len(d.data), errMalformed
		return make([]byte, 8)
	}
	d.at = start + n
	return d.data[start:d.at]
}

func (d *decoder) uint32() uint32 { return d.order.Uint32(d.take(4, 4)) }
func (d *decoder) int32() int32   { return int32(d.uint32()) }
func (d *decoder) string() string { return d.text(int(d.uint32())) }
func (d *decoder) signature() string {
	return d.text(int(d.take(1, 1)[0]))
}

func (d *decoder) text(length int) string {
	text := d.take(length+1, 1)
	return string(text[:len(text)-1])
}

func (d *decoder) ref() ref {
	d.take(0, 8)
	return ref{d.string(), d.string()}
}

// array calls item for each element.
func (d *decoder) array(alignment int, item func()) {
	length := int(d.uint32())
	d.take(0, alignment)
	for end := d.at + length; d.at < end && d.err == nil; {
		item()
	}
}

func byteOrder(message []byte) binary.ByteOrder {
	if message[0] == 'B' {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

// messageLength reads the fixed part of a header.
func messageLength(head []byte) int {
	order := byteOrder(head)
	return aligned(fixedHeader+int(order.Uint32(head[12:])), 8) + int(order.Uint32(head[4:]))
}

// reply is the answer to a call, with its decoder at the body.
type reply struct {
	decoder
	serial uint32 // of the call; 0 for a message that answers none
	types  string
}

func decodeReply(message []byte) *reply {
	r := &reply{decoder: decoder{data: message, at: 12, order: byteOrder(message)}}
	var failure string
	r.array(8, func() {
		code := r.take(1, 8)[0]
		kind := r.signature()
		switch {
		case code == fieldReplySerial:
			r.serial = r.uint32()
		case code == fieldSignature:
			r.types = r.signature()
		case code == fieldErrorName:
			failure = r.string()
		case kind == "u":
			r.uint32()
		default:
			r.string()
		}
	})
	r.take(0, 8) // the padding before the body
	if message[1] == errorReturn {
		r.err = errors.New(failure)
	}
	return r
}

// relations maps each kind of relation to its first target.
type relations map[uint32]ref

// excerpt is a piece of a text. Its offsets are not kept.
type excerpt string

// attributes are a control's further facts, by name.
type attributes map[string]string

// result lists what calls return.
type result interface {
	bool | int32 | uint32 | float64 | string | role | states | extents | ref | []ref | relations | attributes | excerpt
}

// decode reads the body, or the property's value that it wraps.
func decode[T result](r *reply) (value T, err error) {
	if r.err == nil && r.types == "v" {
		r.types = r.signature()
	}
	if r.err != nil {
		return value, r.err
	}
	if want := r.read(&value); want != r.types || r.err != nil {
		var none T
		return none, fmt.Errorf("%w: it holds %q in place of %q", errMalformed, r.types, want)
	}
	return value, nil
}

// read fills in a result, and returns the signature that it assumed.
func (d *decoder) read(into any) string {
	switch v := into.(type) {
	case *bool:
		*v = d.uint32() != 0
		return "b"
	case *int32:
		*v = d.int32()
		return "i"
	case *uint32:
		*v = d.uint32()
		return "u"
	case *role:
		*v = role(d.uint32())
		return "u"
	case *float64:
		*v = math.Float64frombits(d.order.Uint64(d.take(8, 8)))
		return "d"
	case *string:
		*v = d.string()
		return "s"
	case *excerpt:
		*v = excerpt(d.string())
		d.int32()
		d.int32()
		return "sii"
	case *states:
		shift := 0
		d.array(4, func() { *v, shift = *v|states(d.uint32())<<shift, shift+32 })
		return "au"
	case *extents:
		d.take(0, 8)
		*v = extents{d.int32(), d.int32(), d.int32(), d.int32()}
		return "(iiii)"
	case *ref:
		*v = d.ref()
		return "(so)"
	case *[]ref:
		d.array(8, func() { *v = append(*v, d.ref()) })
		return "a(so)"
	case *relations:
		*v = relations{}
		d.array(8, func() {
			kind := d.order.Uint32(d.take(4, 8))
			d.array(8, func() { (*v)[kind] = cmp.Or((*v)[kind], d.ref()) })
		})
		return "a(ua(so))"
	case *attributes:
		*v = attributes{}
		d.array(8, func() {
			d.take(0, 8)
			name := d.string()
			(*v)[name] = d.string()
		})
		return "a{ss}"
	}
	return ""
}
