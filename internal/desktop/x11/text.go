//go:build linux

package x11

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/jezek/xgb/xproto"

	"deskbot/internal/desktop"
)

const (
	// longText is the length from which pasting beats a key for each character.
	longText = 200
	// keymapTime is what a program that cannot be asked gets to read a changed keymap and the keys that follow it.
	keymapTime = 400 * time.Millisecond
	// restoreTime is how long a stopped Text gets to put the keyboard back as it was.
	restoreTime = time.Second
)

// Text takes the surest of three ways. The layout's own keys work everywhere, unless an input method would take
// them. Pasting carries any text, unless the field refuses. Lending characters to spare keys is slow, and comes last.
func (in *input) Text(ctx context.Context, text string, opts desktop.TextOptions) error {
	grace, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(restoreTime, cancel) })()
	err := perform(grace, func() error {
		in.d.clipboard.giveBack()
		in.d.typing.Lock()
		defer in.d.typing.Unlock()
		return in.text(ctx, text, opts)
	})
	if grace.Err() != nil {
		return ctx.Err()
	}
	return err
}

func (in *input) text(ctx context.Context, text string, opts desktop.TextOptions) error {
	keys, err := in.keymap()
	if err != nil || text == "" {
		return err
	}
	if !in.posted {
		restore, err := in.d.x.plainKeyboard(ctx)
		if err != nil {
			return err
		}
		defer restore()
		if !opts.Secret && (!keys.covers(text) || len(text) > longText || in.d.x.hasInputMethod()) {
			if taken, err := in.paste(ctx, keys, text); taken || err != nil {
				return err
			}
		}
	}
	if strings.ContainsFunc(text, unicode.IsControl) {
		return fmt.Errorf("%w: a tab or line break can be entered only by pasting, which is not possible here; "+
			"type each line by itself", desktop.ErrUnsupported)
	}
	var syms []xproto.Keysym
	for _, r := range text {
		syms = append(syms, keysymOfRune(r))
	}
	return in.tapAll(ctx, keys, syms)
}

// plainKeyboard frees the modifiers, turns Caps Lock off and chooses the first layout, until restore is called.
func (x *conn) plainKeyboard(ctx context.Context) (restore func(), err error) {
	before, err := x.locks()
	if err != nil {
		return nil, err
	}
	restore = func() {}
	const numLock = xproto.ModMask2
	if plain := (locks{modifiers: before.modifiers & numLock}); plain != before {
		restore = func() { _ = x.setLocks(before) } // fails only if the display has gone
		err = x.setLocks(plain)
	}
	if err = cmp.Or(err, x.freeModifiers(ctx)); err != nil {
		restore()
	}
	return restore, err
}

// hasInputMethod reports whether one such as IBus or Fcitx is running: each owns a selection that the root names.
func (x *conn) hasInputMethod() bool {
	for _, server := range x.property(x.root, "XIM_SERVERS").numbers() {
		if reply, err := xproto.GetSelectionOwner(x.Conn, xproto.Atom(server)).Reply(); err == nil && reply.Owner != 0 {
			return true
		}
	}
	return false
}

// focusGuard returns a check that the keyboard is still in the input's window, or for a menu where it is now. It is
// stricter than inProgram: a dialog that the same program opens meanwhile must not get the rest of a text.
func (in *input) focusGuard() func() error {
	if in.posted {
		return func() error { return nil }
	}
	x, id := in.d.x, xproto.Window(in.window.ID)
	want, err := x.focus()
	if id != 0 && in.window.Kind != desktop.KindMenu {
		want, err = x.topLevel(id)
	}
	return func() error {
		now, failure := x.focus()
		failure = cmp.Or(err, failure)
		if failure == nil && now != want {
			return fmt.Errorf("%w: another window took the keyboard, so the rest was not typed", desktop.ErrFocusLost)
		}
		return failure
	}
}

// tapAll taps a key for each keysym, in as few rounds of lent keys as it can: every change of the keymap makes all
// programs read it again.
func (in *input) tapAll(ctx context.Context, keys *keymap, syms []xproto.Keysym) error {
	focused := in.focusGuard()
	for len(syms) > 0 {
		strokes, lent := plan(keys, syms)
		if len(strokes) == 0 {
			return fmt.Errorf("%w: the keyboard has no spare key for a character that its layout lacks", desktop.ErrUnsupported)
		}
		if err := in.round(ctx, keys, strokes, lent, focused); err != nil {
			return err
		}
		syms = syms[len(strokes):]
	}
	return nil
}

// plan finds keys for as many of syms as the layout and its spare keys can give at once.
func plan(keys *keymap, syms []xproto.Keysym) ([]stroke, map[xproto.Keysym]xproto.Keycode) {
	var strokes []stroke
	spare, lent := keys.spare(), map[xproto.Keysym]xproto.Keycode{}
	for _, sym := range syms {
		s, ok := keys.find(sym, 0)
		if !ok || slices.Contains(spare, s.code) {
			if lent[sym] == 0 {
				if len(lent) == len(spare) {
					break
				}
				lent[sym] = spare[len(lent)]
			}
			s = stroke{code: lent[sym]}
		}
		strokes = append(strokes, s)
	}
	return strokes, lent
}

func (in *input) round(ctx context.Context, keys *keymap, strokes []stroke, lent map[xproto.Keysym]xproto.Keycode,
	focused func() error,
) error {
	x := in.d.x
	for sym, code := range lent {
		x.bind(code, sym)
		defer x.bind(code, 0)
	}
	if len(lent) > 0 {
		if err := in.catchUp(ctx, 0); err != nil {
			return err
		}
	}
	for _, s := range strokes {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := in.pressKey(keys, s, focused); err != nil {
			return err
		}
		if err := in.device.key(s.code, false); err != nil {
			return err
		}
	}
	if len(lent) == 0 {
		return nil
	}
	// A program looks a key up when it gets to it, so the map must stay until then.
	return in.catchUp(ctx, keymapTime)
}

// catchUp waits for the program to read the keys sent so far. If they closed its window, it has.
func (in *input) catchUp(ctx context.Context, otherwise time.Duration) error {
	err := in.d.x.catchUp(ctx, xproto.Window(in.window.ID), otherwise)
	if errors.Is(translate(err), desktop.ErrGone) {
		return nil
	}
	return err
}
