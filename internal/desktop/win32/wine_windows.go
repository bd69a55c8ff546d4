package win32

import (
	"fmt"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop/win32/sdk"
)

// What Wine needs in order to run for long. On Windows it does nothing that matters.

// keepTypeLibraries holds UI Automation's type libraries for good. Wine otherwise parses them again for each request,
// and never frees some kilobytes of that.
func keepTypeLibraries() {
	folder, err := windows.GetSystemDirectory()
	for resource := 1; err == nil; resource++ {
		path := fmt.Sprintf(`%s\uiautomationcore.dll\%d`, folder, resource)
		err = sdk.LoadTypeLibEx(sdk.Wide(path), sdk.REGKIND_NONE, new(*sdk.Object)).Err()
	}
}

// wineInterfaces are those by which Wine's UI Automation reaches a provider and a node in another thread.
var wineInterfaces = []sdk.GUID{
	{Data1: 0x57865755, Data2: 0x6c05, Data3: 0x4522, Data4: [8]byte{0x98, 0xdf, 0x4c, 0xa6, 0x58, 0xb7, 0x68, 0xef}},
	{Data1: 0xbccb6799, Data2: 0xd831, Data3: 0x4057, Data4: [8]byte{0xbd, 0x50, 0x64, 0x25, 0x82, 0x3f, 0xf1, 0xa3}},
}

// keepExported exports an object with each interface for good. Wine withdraws an interface with its last object, and
// deadlocks if a call is just returning.
func keepExported(iids ...sdk.GUID) {
	for _, iid := range iids {
		object := serve(nil, map[sdk.GUID]*methodTable{iid: tableOf(nil)})[iid]
		_ = sdk.CoMarshalInterThreadInterfaceInStream(&iid, object.address(), new(*sdk.Object)) // Windows does not know Wine's
	}
}
