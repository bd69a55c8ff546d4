package report

import (
	"fmt"

	"golang.org/x/sys/windows"
)

func systemVersion() string {
	v := windows.RtlGetVersion()
	text := fmt.Sprintf("Windows %d.%d.%d, code page %d", v.MajorVersion, v.MinorVersion, v.BuildNumber, windows.GetACP())
	if windows.GetCurrentProcessToken().IsElevated() {
		text += ", as administrator"
	}
	if windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil {
		text += ", under Wine"
	}
	return text
}
