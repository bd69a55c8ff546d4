package atspi

import (
	"bytes"
	"context"
	"encoding/binary"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
	"pgregory.net/rapid"
)

// The tests hold the wire format to that of an independent D-Bus library.

type object struct {
	Bus  string
	Path dbus.ObjectPath
}

type relation struct {
	Kind    uint32
	Targets []object
}

func encodeReply(t *testing.T, order binary.ByteOrder, body any) []byte {
	message := dbus.Message{Type: dbus.TypeMethodReply, Body: []any{body}, Headers: map[dbus.HeaderField]dbus.Variant{
		dbus.FieldReplySerial: dbus.MakeVariant(uint32(7)),
		dbus.FieldSender:      dbus.MakeVariant(":1.5"),
		dbus.FieldSignature:   dbus.MakeVariant(dbus.SignatureOf(body)),
	}}
	var wire bytes.Buffer
	if err := message.EncodeTo(&wire, order); err != nil {
		t.Fatal(err)
	}
	return wire.Bytes()
}

func decodes[T result](t *testing.T, body any, equal func(T) bool) {
	t.Helper()
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		wire := encodeReply(t, order, body)
		r := decodeReply(wire)
		if got, err := decode[T](r); err != nil || !equal(got) || r.serial != 7 || messageLength(wire) != len(wire) {
			t.Errorf("%v in %v: got %v, %v", body, order, got, err)
		}
	}
}

func is[T comparable](want T) func(T) bool { return func(got T) bool { return got == want } }

func TestRepliesAreDecoded(t *testing.T) {
	decodes(t, true, is(true))
	decodes(t, dbus.MakeVariant("保存"), is("保存"))
	decodes(t, dbus.MakeVariant(2.5), is(2.5))
	decodes(t, []uint32{1, 2}, is(states(1|2<<32)))
	decodes(t, extents{-1, 2, 3, 4}, is(extents{-1, 2, 3, 4}))
	decodes(t, []object{{":1.2", "/a"}, {":1.22", "/bc"}}, func(got []ref) bool {
		return slices.Equal(got, []ref{{":1.2", "/a"}, {":1.22", "/bc"}})
	})
	decodes(t, []relation{{1, nil}, {2, []object{{"a", "/a"}, {"b", "/b"}}}}, func(got relations) bool {
		return maps.Equal(got, relations{2: {"a", "/a"}})
	})
	if got, err := decode[int32](decodeReply(encodeReply(t, binary.LittleEndian, "text"))); err == nil {
		t.Errorf("a text was read as the number %d", got)
	}
}

func TestAnAnswerCanBeReadTwice(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	a := answer[string]{ctx, &link{}, make(chan *reply, 1)}
	a.reply <- decodeReply(encodeReply(t, binary.LittleEndian, "Save"))
	if first, second := a.value(), a.value(); first != "Save" || second != "Save" {
		t.Errorf("it read %q, and then %q", first, second)
	}
}

func TestCallsAreEncoded(t *testing.T) {
	args := []any{"张", int32(-3), uint32(6)}
	message, err := dbus.DecodeMessage(bytes.NewReader(encodeCall(9, ref{":1.4", "/a/b"}, component, "ScrollTo", args)))
	if err != nil {
		t.Fatal(err)
	}
	if message.Serial() != 9 || message.Headers[dbus.FieldMember].Value() != "ScrollTo" || !slices.Equal(message.Body, args) {
		t.Errorf("got %v", message)
	}
}

func TestADamagedReplyYieldsNoMoreThanItHolds(t *testing.T) {
	sound := encodeReply(t, binary.LittleEndian, []object{{":1.2", "/a"}, {":1.2", "/b"}})
	rapid.Check(t, func(t *rapid.T) {
		wire := slices.Clone(sound[:rapid.IntRange(fixedHeader, len(sound)).Draw(t, "length")])
		wire[rapid.IntRange(0, len(wire)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
		if got, _ := decode[[]ref](decodeReply(wire)); len(got) > 2 {
			t.Fatalf("got %v", got)
		}
	})
}
