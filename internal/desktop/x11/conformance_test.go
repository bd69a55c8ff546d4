//go:build linux

package x11_test

import (
	"testing"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/desktoptest"
	"deskbot/internal/desktop/native"
)

func TestConformance(t *testing.T) {
	r := newRig(t)
	desktoptest.Conformance(t, desktoptest.Backend{Desktop: r.Desktop, OpenProbe: native.OpenProbe, OpenOther: func(*testing.T) desktop.Window {
		_, w := r.start("gtk")
		return w
	}})
}
