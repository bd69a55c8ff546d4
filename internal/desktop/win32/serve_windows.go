package win32

import (
	"math"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop/win32/sdk"
)

// methodTable is an interface's, as COM lays it out.
type methodTable [96]uintptr

// served is one interface of a COM object of our own. The objects live as long as the process, so they count no references.
type served struct {
	methods *methodTable
	others  map[sdk.GUID]*served
	value   any // what it stands for
}

var allServed sync.Map

var plainMethods = sync.OnceValue(func() (table methodTable) {
	missing := windows.NewCallback(func(uintptr) uintptr { return sdk.E_NOTIMPL })
	for i := range table {
		table[i] = missing
	}
	table[sdk.IUnknown_QueryInterface] = windows.NewCallback(func(s *served, iid *sdk.GUID, out *uintptr) uintptr {
		*out = s.others[*iid].address()
		return flagIf[uintptr](*out == 0, sdk.E_NOINTERFACE)
	})
	count := windows.NewCallback(func(uintptr) uintptr { return 1 })
	table[sdk.IUnknown_AddRef], table[sdk.IUnknown_Release] = count, count
	return table
})

// tableOf makes an interface from its methods by index. The rest fail. A process can make only so many methods.
func tableOf(methods map[int]any) *methodTable {
	table := plainMethods()
	for i, method := range methods {
		table[i] = windows.NewCallback(method)
	}
	return &table
}

// serve makes an object with these interfaces, and returns them.
func serve(value any, tables map[sdk.GUID]*methodTable) map[sdk.GUID]*served {
	interfaces := map[sdk.GUID]*served{}
	for iid, table := range tables {
		s := &served{methods: table, others: interfaces, value: value}
		allServed.Store(s, true)
		interfaces[iid], interfaces[sdk.IID_IUnknown] = s, s
	}
	return interfaces
}

func (s *served) address() uintptr { return uintptr(unsafe.Pointer(s)) }

func bstr(text string) uintptr { return sdk.SysAllocString(sdk.Wide(text)) }

// variantOf is the reverse of VARIANT.Take.
func variantOf(value any) sdk.VARIANT {
	switch value := value.(type) {
	case int:
		return *sdk.Int(value)
	case string:
		return sdk.VARIANT{Vt: sdk.VT_BSTR, Value: uint64(bstr(value))}
	case bool:
		return sdk.VARIANT{Vt: sdk.VT_BOOL, Value: uint64(flagIf[uint16](value, 0xffff))}
	case float64:
		return sdk.VARIANT{Vt: sdk.VT_R8, Value: math.Float64bits(value)}
	case []int32:
		return *sdk.IntArray(value)
	}
	return sdk.VARIANT{}
}
