package sdk

import (
	"fmt"
	"syscall"
	"unicode/utf16"
	"unsafe"
)

// HRESULT is what a COM method returns.
type HRESULT uint32

// Err returns nil for every kind of success.
func (r HRESULT) Err() error {
	if int32(r) >= 0 {
		return nil
	}
	return r
}

func (r HRESULT) Error() string { return fmt.Sprintf("COM error %#08x", uint32(r)) }

// Object is an interface pointer's target. Calling a nil one fails, so that a chain of calls needs one check.
type Object struct{ methods *[128]uintptr }

// Call calls a method. A VARIANT that the header passes by value is passed by its address, as both 64-bit calling
// conventions do with a structure of its size.
//
//go:uintptrescapes
func (o *Object) Call(method int, args ...uintptr) error {
	if o == nil {
		return HRESULT(E_POINTER)
	}
	all := append([]uintptr{uintptr(unsafe.Pointer(o))}, args...)
	result, _, _ := syscall.SyscallN(o.methods[method], all...)
	return HRESULT(result).Err()
}

// Get calls a method whose last parameter receives an object, which is nil if the method has none to give.
//
//go:uintptrescapes
func (o *Object) Get(method int, args ...uintptr) (*Object, error) {
	got := escape(new(*Object))
	err := o.Call(method, append(args, uintptr(unsafe.Pointer(got)))...)
	return *got, err
}

// Text calls a method whose last parameter receives a BSTR. A failure is the empty string.
//
//go:uintptrescapes
func (o *Object) Text(method int, args ...uintptr) string {
	text, _, _ := o.OptionalText(method, args...)
	return text
}

// OptionalText is Text that tells an empty BSTR from none, and both from a failure.
//
//go:uintptrescapes
func (o *Object) OptionalText(method int, args ...uintptr) (text string, given bool, err error) {
	got := escape(new(*uint16))
	if err := o.Call(method, append(args, uintptr(unsafe.Pointer(got)))...); err != nil {
		return "", false, err
	}
	defer SysFreeString(uintptr(unsafe.Pointer(*got)))
	return bstrText(*got), *got != nil, nil
}

// Variant calls a method whose last parameter receives a VARIANT, which the caller clears. A failure is an empty one.
//
//go:uintptrescapes
func (o *Object) Variant(method int, args ...uintptr) *VARIANT {
	got := escape(new(VARIANT))
	if o.Call(method, append(args, uintptr(unsafe.Pointer(got)))...) != nil {
		return new(VARIANT)
	}
	return got
}

// As returns another of the object's interfaces, or nil.
func (o *Object) As(iid *GUID) *Object {
	other, _ := o.Get(IUnknown_QueryInterface, uintptr(unsafe.Pointer(iid)))
	return other
}

// Release gives up a reference.
func (o *Object) Release() { _ = o.Call(IUnknown_Release) } // it returns a count

var (
	never bool
	sink  any //nolint:unused // the compiler need only believe that it is written
)

// escape moves a value to the heap, where its address stays true while the stack grows.
func escape[T any](p *T) *T {
	if never {
		sink = p
	}
	return p
}

func bstrText(bstr *uint16) string {
	if bstr == nil {
		return ""
	}
	return string(utf16.Decode(unsafe.Slice(bstr, SysStringLen(bstr))))
}

func pointerIn[T any](v *VARIANT) *T { return *(**T)(unsafe.Pointer(&v.Value)) }

// Object returns the interface that v holds, or nil. The reference remains v's.
func (v *VARIANT) Object() *Object {
	if v.Vt != VT_DISPATCH {
		return nil
	}
	return pointerIn[Object](v)
}

// Take clears v and returns what it held: a string, bool, int, float64, []int32 or []float64, or else nil.
func (v *VARIANT) Take() any {
	defer VariantClear(v)
	switch v.Vt {
	case VT_BSTR:
		return bstrText(pointerIn[uint16](v))
	case VT_BOOL:
		return int16(v.Value) != 0
	case VT_I4, VT_UI4, VT_INT:
		return int(int32(v.Value))
	case VT_R8:
		return *(*float64)(unsafe.Pointer(&v.Value))
	case VT_ARRAY | VT_I4:
		return elements[int32](pointerIn[SAFEARRAY](v))
	case VT_ARRAY | VT_R8:
		return elements[float64](pointerIn[SAFEARRAY](v))
	}
	return nil
}

func elements[T any](array *SAFEARRAY) []T {
	if array == nil || array.CDims != 1 || array.PvData == nil {
		return nil
	}
	return append([]T(nil), unsafe.Slice((*T)(unsafe.Pointer(array.PvData)), array.Length)...)
}

// Int returns a VARIANT that holds a number.
func Int(n int) *VARIANT { return &VARIANT{Vt: VT_I4, Value: uint64(uint32(n))} }

// IntArray returns a VARIANT that holds numbers. The caller clears it.
func IntArray(numbers []int32) *VARIANT {
	v := &VARIANT{Vt: VT_ARRAY | VT_I4, Value: uint64(SafeArrayCreateVector(VT_I4, 0, len(numbers)))}
	if array := pointerIn[SAFEARRAY](v); array != nil {
		copy(unsafe.Slice((*int32)(unsafe.Pointer(array.PvData)), len(numbers)), numbers)
	}
	return v
}

// Put calls a method whose last parameter is a BSTR.
//
//go:uintptrescapes
func (o *Object) Put(method int, text string, args ...uintptr) error {
	bstr := SysAllocString(Wide(text))
	defer SysFreeString(bstr)
	return o.Call(method, append(args, bstr)...)
}
