package win32

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"time"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop/win32/sdk"
	"deskbot/internal/diag"
)

// maxStranded bounds the threads that are still inside calls to hung programs.
const maxStranded = 64

var stranded atomic.Int32

// onThread does work on a thread of its own, which owns every native object that the work makes; only plain values
// leave it. When ctx ends the thread is left to finish alone, since a call into a hung program cannot be interrupted.
// The work's context ends a little earlier, so that it can hand in what it has.
func onThread[T any](ctx context.Context, work func(context.Context) (T, error)) (value T, err error) {
	if stranded.Load() >= maxStranded {
		return value, fmt.Errorf("too many calls wait for programs that do not answer: %w", context.DeadlineExceeded)
	}
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		inner, cancel := share(ctx, 0.9)
		defer cancel()
		var value T
		err := diag.Guard(func() (err error) { value, err = work(inner); return err })
		done <- outcome{value, err}
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-ctx.Done():
		stranded.Add(1)
		go func() { <-done; stranded.Add(-1) }()
		return value, ctx.Err()
	}
}

// doOnThread is onThread for work without a result.
func doOnThread(ctx context.Context, work func(context.Context) error) error {
	_, err := onThread(ctx, func(ctx context.Context) (struct{}, error) { return struct{}{}, work(ctx) })
	return err
}

// inApartment runs work with COM set up on the thread, which must be locked.
func inApartment[T any](model uint32, work func() (T, error)) (T, error) {
	if err := windows.CoInitializeEx(0, model); err == nil || errors.Is(err, windows.Errno(windows.S_FALSE)) {
		defer windows.CoUninitialize()
	}
	return work()
}

// share returns a context that has a part of the time that ctx has left.
func share(ctx context.Context, part float64) (context.Context, context.CancelFunc) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Duration(part*float64(time.Until(deadline))))
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}

// answerTime is the longest that one message waits for its answer.
const answerTime = 2 * time.Second

// messenger sends messages to other programs. Once one goes unanswered it sends no more, and every answer is 0.
type messenger struct {
	ctx context.Context
	err error
}

//go:uintptrescapes
func (a *messenger) send(h sdk.HWND, message uint32, w, l uintptr) uintptr {
	if a.err == nil {
		a.err = a.ctx.Err()
	}
	if a.err != nil {
		return 0
	}
	wait := answerTime
	if deadline, ok := a.ctx.Deadline(); ok {
		wait = max(min(wait, time.Until(deadline)), time.Millisecond)
	}
	var answer uintptr
	err := sdk.SendMessageTimeout(h, message, w, l, sdk.SMTO_ABORTIFHUNG|sdk.SMTO_ERRORONEXIT,
		uint32(wait.Milliseconds()), &answer)
	if err == nil {
		return answer
	}
	// A window may close while it is read, and Windows refuses some questions, such as for a password.
	if sdk.IsWindow(h) && !errors.Is(err, windows.ERROR_ACCESS_DENIED) {
		a.err = fmt.Errorf("the program does not answer: %w", context.DeadlineExceeded)
	}
	return 0
}

// number sends a message whose parameter and answer are plain numbers.
func (a *messenger) number(h sdk.HWND, message uint32, w int) int {
	return int(int32(a.send(h, message, uintptr(w), 0)))
}

// text returns a control's text, of which a very long one gives its start.
func (a *messenger) text(h sdk.HWND) string {
	const usual, longest = 512, 1 << 20
	for size := usual; ; size *= 32 {
		buffer := make([]uint16, min(size, longest))
		length := int(a.send(h, sdk.WM_GETTEXT, uintptr(len(buffer)), uintptr(unsafe.Pointer(&buffer[0]))))
		if length < len(buffer)/2-2 || size >= longest { // a program from before Unicode has filled it at half
			return windows.UTF16ToString(buffer)
		}
	}
}

// control recognises a window by the name of its class or of that class's base, or else by asking it.
func (a *messenger) control(h sdk.HWND) control {
	if c := controlByClass(h); c != customControl {
		return c
	}
	return controlAnswering(int(a.send(h, sdk.WM_GETOBJECT, 0, uintptr(1<<32+sdk.OBJID_QUERYCLASSNAMEIDX))))
}

func controlByClass(h sdk.HWND) control {
	if c := controlNamed(h.Class()); c != customControl {
		return c
	}
	return controlNamed(h.BaseClass())
}

// answers waits until a window's thread is looking at its messages.
func answers(ctx context.Context, h sdk.HWND) error {
	a := messenger{ctx: ctx}
	a.send(h, sdk.WM_NULL, 0, 0)
	return a.err
}

func codeUnits(text string) []uint16 { return utf16.Encode([]rune(text)) }
