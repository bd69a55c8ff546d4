//go:build linux

// Package x11 is the desktop of an X11 display, spoken to over its socket with no C library. Control trees come from
// package atspi.
package x11

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/jezek/xgb/xproto"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/atspi"
	"deskbot/internal/diag"
)

const connectTimeout = 5 * time.Second

// Desktop implements desktop.Desktop.
type Desktop struct {
	*atspi.Controls

	x            *conn
	raiseMonitor *raiseMonitor
	session      *session
	hosts        func() map[int]bool
	capturer     capturer
	clipboard    clipboard
	typing       sync.Mutex // typing borrows the keyboard's locks and spare keys
}

// Open connects to the display that DISPLAY names.
func Open() (*Desktop, error) {
	display := os.Getenv("DISPLAY")
	if os.Getenv("WAYLAND_DISPLAY") != "" || os.Getenv("XDG_SESSION_TYPE") == "wayland" {
		return nil, waylandError()
	}
	if display == "" {
		return nil, fmt.Errorf("%w: DISPLAY is not set; run deskbot in a graphical session, "+
			"or start a virtual display with Xvfb and set DISPLAY", desktop.ErrNoDesktop)
	}
	ctx, cancel := context.WithTimeout(context.Background(), connectTimeout)
	defer cancel()
	x, err := within(ctx, func() (*conn, error) { return connect(display) })
	if err != nil {
		return nil, fmt.Errorf("%w: the X display %s does not answer (%s); check DISPLAY and XAUTHORITY",
			desktop.ErrNoDesktop, display, err.Error())
	}
	switch {
	case x.has(extXWayland):
		err = waylandError()
	case !x.has(extTest) || !x.has(extKeyboard):
		err = fmt.Errorf("%w: the X server lacks the XTEST or XKEYBOARD extension; turn both on", desktop.ErrUnsupported)
	}
	if err != nil {
		x.Close()
		return nil, err
	}
	d := &Desktop{x: x, raiseMonitor: watchRaises(x), session: &session{}, hosts: sync.OnceValue(hostProcesses)}
	d.Controls = atspi.New(d.accessibilityBus)
	return d, nil
}

func waylandError() error {
	return fmt.Errorf("%w: this is a Wayland session, where deskbot can neither see nor work other programs; "+
		"log in to an X11 (Xorg) session, or point DISPLAY at an X server such as Xvfb and unset WAYLAND_DISPLAY "+
		"and XDG_SESSION_TYPE", desktop.ErrUnsupported)
}

// Close gives back the clipboard and disconnects.
func (d *Desktop) Close() error {
	d.clipboard.giveBack()
	d.Controls.Close()
	d.session.close()
	if d.capturer.TryLock() { // otherwise a stalled server still has a picture to write
		d.capturer.release(d.x)
		d.capturer.Unlock()
	}
	d.x.Close()
	return nil
}

// Ready reports a display that has gone, or a locked screen.
func (d *Desktop) Ready(ctx context.Context) error {
	if err := perform(ctx, d.x.sync); err != nil {
		return err
	}
	if d.session.locked(ctx) {
		return fmt.Errorf("%w: the screen is locked; unlock it", desktop.ErrNoDesktop)
	}
	return nil
}

// KeepAwake holds off the X server's screen saver and the session's. It returns at once.
func (d *Desktop) KeepAwake(ctx context.Context) {
	go func() {
		defer d.session.inhibit(ctx)()
		for ctx.Err() == nil {
			xproto.ForceScreenSaver(d.x.Conn, xproto.ScreenSaverReset)
			_ = pause(ctx, 20*time.Second) // the loop's condition sees the end
		}
	}()
}

func (d *Desktop) accessibilityBus(ctx context.Context) (string, error) {
	if address := os.Getenv("AT_SPI_BUS_ADDRESS"); address != "" {
		return address, nil
	}
	address, err := within(ctx, func() (string, error) { return d.x.property(d.x.root, "AT_SPI_BUS").text(), nil })
	if address != "" || err != nil {
		return address, err
	}
	return d.session.accessibilityBus(ctx)
}

// within runs requests that know no deadline: any client can stall the X server by grabbing it.
func within[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	var none T
	if err := ctx.Err(); err != nil {
		return none, err
	}
	done := make(chan outcome, 1)
	go func() {
		var value T
		err := diag.Guard(func() (err error) { value, err = work(); return err })
		done <- outcome{value, translate(err)}
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// perform is within for work that has no result.
func perform(ctx context.Context, work func() error) error {
	_, err := within(ctx, func() (struct{}, error) { return struct{}{}, work() })
	return err
}

func translate(err error) error {
	switch {
	case errors.Is(err, io.EOF):
		return fmt.Errorf("%w: the X display has closed; start deskbot again in a running session", desktop.ErrNoDesktop)
	case errors.As(err, &xproto.WindowError{}), errors.As(err, &xproto.DrawableError{}):
		return desktop.ErrGone
	}
	return err
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
