package win32

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// Text goes in bursts, between which the program catches up and the focus is checked.
const (
	burst      = 8 // characters
	burstPause = 2 * time.Millisecond
)

func (in *realInput) Text(ctx context.Context, text string, opts desktop.TextOptions) error {
	holder := sdk.GetForegroundWindow()
	if err := in.checkHolder(holder); err != nil {
		return err
	}
	// They stay released: pressed again, they would stick if the person has let go meanwhile.
	if err := releaseHeld(sidedModifiers); err != nil {
		return err
	}
	focus := cmp.Or(holder.Queue().HwndFocus, holder)
	a := messenger{ctx: ctx}
	f := field{control: a.control(focus), class: focus.Class(), ansi: !sdk.IsWindowUnicode(focus), terminal: in.terminal}
	if a.err != nil {
		return a.err
	}
	defer suspendInputMethod(ctx, imeOf(focus))()

	text = unixLines(text)
	route := routeFor(text, f)
	if route != typed && !opts.Secret {
		if err := paste(ctx, holder, focus, text); !errors.Is(err, errNotPasted) {
			return err
		}
	}
	if route == pasteOnly {
		return fmt.Errorf("%w: this field takes tabs and line breaks only by pasting, which it refuses or which would "+
			"expose a secret; type the lines one by one", desktop.ErrUnsupported)
	}
	if f.terminal {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	return typeText(ctx, holder, focus, text)
}

func typeText(ctx context.Context, holder, focus sdk.HWND, text string) error {
	for runes := range slices.Chunk([]rune(text), burst) {
		var events []sdk.INPUT
		for _, unit := range codeUnits(string(runes)) {
			events = append(events, characterEvent(unit, true), characterEvent(unit, false))
		}
		if err := sendKeys(holder, events...); err != nil {
			return err
		}
		// Each press and release makes a message, and each press a character too.
		if err := catchUp(ctx, focus, len(events)*3/2); err != nil {
			return err
		}
	}
	return nil
}

// catchUp waits until a program has taken this many messages, or has none left. Windows does not show another thread's
// queue, but a thread answers a sent message only when it comes for its next one.
func catchUp(ctx context.Context, h sdk.HWND, messages int) error {
	a := messenger{ctx: ctx, err: pause(ctx, burstPause)}
	for range messages {
		a.send(h, sdk.WM_NULL, 0, 0)
	}
	return a.err
}

// imeOf returns the input method of a window's thread.
func imeOf(focus sdk.HWND) inputMethod { return imeWindow(sdk.ImmGetDefaultIMEWnd(focus)) }

type imeWindow sdk.HWND

func (w imeWindow) isOpen(ctx context.Context) bool {
	a := messenger{ctx: ctx}
	return w != 0 && a.number(sdk.HWND(w), sdk.WM_IME_CONTROL, sdk.IMC_GETOPENSTATUS) != 0
}

func (w imeWindow) setOpen(ctx context.Context, open bool) {
	a := messenger{ctx: ctx}
	a.send(sdk.HWND(w), sdk.WM_IME_CONTROL, sdk.IMC_SETOPENSTATUS, flagIf[uintptr](open, 1))
}
