//go:build linux

package x11

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/jezek/xgb/xproto"

	"deskbot/internal/desktop"
)

const (
	// fetchTime is how long after reading the paste key a program may take to ask for the text.
	fetchTime = 1500 * time.Millisecond
	// loanTime is how long the text stays on offer after that, since browsers ask more than once.
	loanTime = time.Second
)

// clipboard tracks the holder that has our text on offer in place of the person's clipboard.
type clipboard struct {
	sync.Mutex
	holder *helper
	timer  *time.Timer
}

// keep leaves the text on offer until the next input, or for loanTime.
func (c *clipboard) keep(holder *helper) {
	c.Lock()
	defer c.Unlock()
	c.holder, c.timer = holder, time.AfterFunc(loanTime, c.giveBack)
}

// giveBack returns once the clipboard holds what it held before.
func (c *clipboard) giveBack() {
	c.Lock()
	defer c.Unlock()
	if c.holder != nil {
		c.timer.Stop()
		c.holder.dismiss()
		c.holder = nil
	}
}

// paste offers text on the clipboard and presses the paste key. If it reports that the text was not taken, the
// program can no longer get it, so typing it cannot enter it twice.
func (in *input) paste(ctx context.Context, keys *keymap, text string) (taken bool, err error) {
	focus, err := xproto.GetInputFocus(in.d.x.Conn).Reply()
	if err != nil {
		return false, err
	}
	// Terminals take ctrl+v as a key, and some paste PRIMARY. Elsewhere taking PRIMARY would unselect the text that
	// ours is to replace.
	chord, selections := desktop.Chord{desktop.Ctrl, "v"}, []string{"CLIPBOARD"}
	if in.window.Terminal || strings.EqualFold(in.window.Class, "emacs") {
		chord, selections = desktop.Chord{desktop.Shift, desktop.Insert}, []string{"CLIPBOARD", "PRIMARY"}
	}
	holder, err := startHelper(ctx, holderHelper, offer{
		Text: text, Selections: selections, Reader: cmp.Or(xproto.Window(in.window.ID), focus.Focus),
	})
	if err != nil {
		return false, err
	}
	defer in.d.clipboard.keep(holder)
	if err := in.tapWith(ctx, keys, chord[0], chord[1]); err != nil {
		return false, err
	}
	if err := in.catchUp(ctx, 0); err != nil {
		return false, err
	}
	wait, cancel := context.WithTimeout(ctx, fetchTime)
	defer cancel()
	status, err := holder.receive(wait)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		holder.send(orderWithdraw)
		status, err = holder.receive(ctx)
	}
	if err != nil || status == statusWithdrawn {
		return false, err
	}
	return true, in.catchUp(ctx, 0)
}

func (in *input) tapWith(ctx context.Context, keys *keymap, modifier, key desktop.Key) error {
	held, _ := keys.find(keysymOfKey(modifier), 0)
	if err := in.device.key(held.code, true); err != nil {
		return err
	}
	return cmp.Or(in.tapAll(ctx, keys, []xproto.Keysym{keysymOfKey(key)}), in.device.key(held.code, false))
}
