package win32

import (
	"testing"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/desktoptest"
)

func TestWindowsConformance(t *testing.T) {
	desktoptest.Conformance(t, desktoptest.Backend{
		Desktop: must(Open()), OpenProbe: OpenProbe, OpenOther: func(t *testing.T) desktop.Window { return openForm(t).window },
	})
}
