package desktoptest

import (
	"testing"
	"testing/synctest"

	"deskbot/internal/desktop"
)

func TestConformance(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := New()
		Conformance(t, Backend{d, d.OpenProbe, func(*testing.T) desktop.Window { return d.Open("Other").Info() }})
	})
}
