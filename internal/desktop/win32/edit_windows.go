package win32

import (
	"cmp"
	"context"
	"math"
	"strings"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// fillEdit replaces the text of a standard field in the background. Many programs take a value only when its field is left,
// so they are told that the focus came, and went to a neighbour. The real focus stays where it is.
func fillEdit(ctx context.Context, top, edit sdk.HWND, text string) error {
	ask, focus := messenger{ctx: ctx}, top.Queue().HwndFocus
	if focus != edit {
		ask.send(edit, sdk.WM_SETFOCUS, uintptr(focus), 0)
	}
	ask.send(edit, sdk.EM_SETSEL, 0, ^uintptr(0))
	if strings.HasPrefix(edit.Class(), "TDB") { // Delphi starts to edit a record only on a key
		ask.send(edit, sdk.WM_CHAR, '\b', 1)
	}
	ask.replaceSelection(edit, text)
	if ask.err != nil {
		return ask.err
	}
	// These are posted, since the program may object in a dialog. They end at the field, or Enter would press the neighbour.
	stops := []sdk.HWND{edit, neighbourOf(top, edit), edit}
	if focus != edit {
		stops = append(stops, focus)
	}
	var err error
	for i, to := range stops[1:] {
		from := stops[i]
		if from != 0 {
			err = cmp.Or(err, post(from, sdk.WM_KILLFOCUS, uintptr(to), 0))
		}
		if to != 0 {
			err = cmp.Or(err, post(to, sdk.WM_SETFOCUS, uintptr(from), 0))
		}
	}
	// A field selects its text on getting the focus, and more typing would replace it.
	err = cmp.Or(err, post(edit, sdk.EM_SETSEL, math.MaxInt32, math.MaxInt32))
	_ = catchUp(ctx, edit, 2*len(stops)) // the text is in, and a program that is busy with it is no failure
	return err
}

// neighbourOf returns the nearest push button to an edit control, or 0. A field or a radio button would act on getting the focus.
func neighbourOf(top, edit sdk.HWND) sdk.HWND {
	for around := edit; around != top && around != 0; {
		around = sdk.GetAncestor(around, sdk.GA_PARENT)
		if button := pushButtonIn(around); button != 0 {
			return button
		}
	}
	return 0
}

func pushButtonIn(h sdk.HWND) sdk.HWND {
	for _, child := range h.Children() {
		style := child.Style()
		if !has(style, sdk.WS_VISIBLE) || has(style, sdk.WS_DISABLED) {
			continue
		}
		if controlByClass(child) == buttonControl && buttonRole(style) == desktop.RoleButton {
			return child
		}
		if button := pushButtonIn(child); button != 0 {
			return button
		}
	}
	return 0
}
