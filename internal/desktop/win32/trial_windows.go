package win32

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// What the self-test needs beyond desktop.Desktop.

// IsNotImplemented reports that the system itself lacks a part of UI Automation, as Wine does and no Windows.
func IsNotImplemented(err error) bool { return errors.Is(err, sdk.HRESULT(sdk.E_NOTIMPL)) }

// CheckPatterns reports why a control's Invoke pattern cannot be had, with the system's own error.
func (d *Desktop) CheckPatterns(ctx context.Context, w desktop.Window, button desktop.NodeID) error {
	_, err := automate(ctx, d, sdk.HWND(w.ID), func(window *automationElement) (any, error) {
		e, err := window.find(addressOf(button))
		if err == nil {
			_, err = e.pattern(invokePattern)
		}
		return nil, err
	})
	return err
}

// PressAsPerson presses a chord in a window without the mark by which deskbot knows its own input.
func PressAsPerson(w desktop.Window, chord desktop.Chord) error {
	h := sdk.HWND(w.ID)
	if sdk.GetForegroundWindow() != h {
		return focusLost()
	}
	var presses, releases []sdk.INPUT
	for _, k := range chord {
		for _, code := range keysIn(h, k) {
			presses, releases = append(presses, unsigned(keyEvent(code, true))), append(releases, unsigned(keyEvent(code, false)))
		}
	}
	slices.Reverse(releases)
	return send(append(presses, releases...)...)
}

func unsigned(key sdk.INPUT) sdk.INPUT {
	key.Keyboard().DwExtraInfo = 0
	return key
}

// InputMode is the state of a window's input method.
type InputMode struct {
	Open       bool
	Conversion int // such as Chinese or English
}

// InputModeOf returns that state.
func InputModeOf(ctx context.Context, w desktop.Window) InputMode {
	ime := sdk.ImmGetDefaultIMEWnd(sdk.HWND(w.ID))
	ask := messenger{ctx: ctx}
	return InputMode{imeWindow(ime).isOpen(ctx), ask.number(ime, sdk.WM_IME_CONTROL, sdk.IMC_GETCONVERSIONMODE)}
}

// SwitchInputMethod opens or closes a window's input method, if it has one.
func SwitchInputMethod(ctx context.Context, w desktop.Window, open bool) {
	imeOf(sdk.HWND(w.ID)).setOpen(ctx, open)
}

// Is32Bit reports a window of a 32-bit program.
func Is32Bit(w desktop.Window) bool {
	return inspect(uint32(w.PID), func(process windows.Handle) bool {
		narrow, _ := is32Bit(process) // one that cannot be asked is not tried
		return narrow
	})
}
