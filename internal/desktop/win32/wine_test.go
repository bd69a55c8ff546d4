//go:build linux

package win32

import (
	"fmt"
	"testing"

	"deskbot/internal/testbed"
)

// underWine runs this package's Windows tests that match a pattern.
func underWine(d *testbed.Desk, pattern string) {
	d.Setenv("FORM_EXE", d.Platform.Path(testbed.Lazarus(d.T, "form")))
	d.WindowsTests("./internal/desktop/win32", pattern)
}

func TestUnderWine(t *testing.T) {
	d := testbed.Wine(t)
	d.Spawn("xcompmgr", "-a") // keeps the pixels of covered windows, as Windows' compositor does
	d.Setenv("WANT_MONITORS", "[{(0,0)-(1280,800) 1}]")
	underWine(d, "^TestWindows")
}

func TestScalesAndMonitorsUnderWine(t *testing.T) {
	for _, dpi := range []int{120, 144} {
		t.Run(fmt.Sprint(dpi, " DPI"), func(t *testing.T) {
			d := testbed.New(t, testbed.Windows{DPI: dpi}, testbed.Screen("1600x1000"))
			d.Setenv("WANT_MONITORS", fmt.Sprintf("[{(0,0)-(1600,1000) %v}]", float64(dpi)/96))
			underWine(d, "^TestWindowsScale")
		})
	}
	t.Run("two monitors", func(t *testing.T) {
		d := testbed.WineOnTwoMonitors(t, testbed.Windows{})
		d.Setenv("WANT_MONITORS", "[{(0,0)-(1280,1024) 1} {(-1280,0)-(0,1024) 1}]")
		underWine(d, "^TestWindowsScale")
	})
}
