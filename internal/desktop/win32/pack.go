package win32

import (
	"encoding/binary"
	"reflect"
)

// pack lays out a structure of 32-bit numbers and uintptrs for a process whose pointers have this size. Most old
// programs are 32-bit ones.
func pack(value any, pointerSize int) []byte {
	return appendPacked(nil, reflect.ValueOf(value), pointerSize)
}

// textOffset returns where pack puts the pointer to an item's text.
func textOffset(item any, pointerSize int) int {
	v := reflect.ValueOf(item)
	field, _ := v.Type().FieldByName("PszText")
	var bytes []byte
	for i := range field.Index[0] + 1 {
		bytes = appendPacked(bytes, v.Field(i), pointerSize)
	}
	return len(bytes) - pointerSize
}

func appendPacked(bytes []byte, v reflect.Value, pointerSize int) []byte {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			bytes = appendPacked(bytes, v.Field(i), pointerSize)
		}
		return bytes
	case reflect.Array:
		for i := range v.Len() {
			bytes = appendPacked(bytes, v.Index(i), pointerSize)
		}
		return bytes
	case reflect.Int32:
		return binary.LittleEndian.AppendUint32(bytes, uint32(v.Int()))
	}
	if v.Kind() == reflect.Uintptr && pointerSize == 8 {
		padding := make([]byte, len(bytes)%8)
		return binary.LittleEndian.AppendUint64(append(bytes, padding...), v.Uint())
	}
	return binary.LittleEndian.AppendUint32(bytes, uint32(v.Uint()))
}
