package win32

import (
	"context"
	"image"
	"slices"
	"sync"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

type probe struct {
	window *ownWindow
	edit   sdk.HWND

	mu      sync.Mutex
	presses []image.Point
}

// OpenProbe opens the window on which deskbot tests itself.
func OpenProbe(spec desktop.ProbeSpec) (desktop.Probe, error) {
	p := &probe{}
	var err error
	p.window, err = openWindow(windowSpec{
		title: spec.Title, style: sdk.WS_OVERLAPPEDWINDOW | sdk.WS_CLIPCHILDREN, bounds: spec.Frame,
		build: func(h sdk.HWND) {
			f := spec.Field
			// Without the field, the tests that need it fail and say so.
			p.edit, _ = sdk.CreateWindowEx(sdk.WS_EX_CLIENTEDGE, sdk.Wide("Edit"), nil,
				sdk.WS_CHILD|sdk.WS_VISIBLE|sdk.ES_AUTOHSCROLL, f.Min.X, f.Min.Y, f.Dx(), f.Dy(), h, 0, 0, 0)
			sdk.ShowWindow(h, sdk.SW_SHOWNOACTIVATE) // raising it is part of the test
		},
		handle: func(h sdk.HWND, message uint32, _, l uintptr) bool {
			switch message {
			case sdk.WM_PAINT:
				repaint(h, func(dc sdk.Handle) {
					fill(dc, image.Rectangle{Max: h.Client().Size()}, 0xffffff)
					for _, mark := range spec.Marks {
						fill(dc, mark, uint32(spec.Colour.B)<<16|uint32(spec.Colour.G)<<8|uint32(spec.Colour.R))
					}
				})
			case sdk.WM_LBUTTONDOWN:
				p.mu.Lock()
				defer p.mu.Unlock()
				p.presses = append(p.presses, image.Pt(int(int16(l)), int(int16(l>>16))))
			default:
				return false
			}
			return true
		},
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (p *probe) Presses() []image.Point {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.presses)
}

func (p *probe) Text() string   { return (&messenger{ctx: context.Background()}).text(p.edit) }
func (*probe) HasControl() bool { return true }
func (p *probe) Close()         { p.window.close() }
