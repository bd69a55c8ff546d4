package win32

import (
	"runtime"
	"sync"
	"time"

	"deskbot/internal/desktop/win32/sdk"
)

func tapCapsLock() error {
	return send(keyEvent(sdk.VK_CAPITAL, true), keyEvent(sdk.VK_CAPITAL, false))
}

// lockReader reads Caps Lock on one thread, since each has its own idea of it.
type lockReader struct {
	work chan func()
	sure bool // the thread has seen the lock change
}

var capsLock = sync.OnceValue(func() *lockReader {
	r := &lockReader{work: make(chan func())}
	go func() {
		runtime.LockOSThread() // for as long as the process lives
		for work := range r.work {
			work()
		}
	}()
	return r
})

// isOn reports the lock. A thread that has never had the keyboard need not know that it was on from the start, so where
// the case of a letter depends on it, the key is first tapped twice, once in the process's life.
func (r *lockReader) isOn(decidesCase bool) bool {
	const lag = 20 * time.Millisecond
	read := func() bool { return sdk.GetKeyState(sdk.VK_CAPITAL)&1 != 0 }
	answer := make(chan bool)
	r.work <- func() {
		on := read()
		if !on && decidesCase && !r.sure {
			for range 2 {
				_ = tapCapsLock() // then the letter fails too, and says why
				time.Sleep(lag)
				on = read()
			}
			r.sure = true
		}
		r.sure = r.sure || on
		answer <- on
	}
	return <-answer
}
