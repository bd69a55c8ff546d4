package win32

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop/win32/sdk"
	"deskbot/internal/diag"
)

// hooks is the process's one pair of hooks, which all watchers share. With a second pair on another thread, Wine
// delivers the person's keys out of order, and loses clicks.
var hooks struct {
	sync.Once
	mouse, keyboard, timer uintptr
	installed              atomic.Int32 // how many watchers there are

	changing sync.Mutex // held while a watcher comes or goes
	remove   func()     // ends the hooks' thread

	mu       sync.Mutex // held only briefly, since all of the desktop's input waits for it
	watchers []*watcher
	handles  []sdk.Handle

	pulse pulse // used on the hooks' thread alone
}

// installHooks starts the thread that the hooks run on.
func installHooks() (remove func(), err error) {
	hooks.Do(func() {
		hooks.mouse = hookFor((*watcher).mouse, func(m *sdk.MSLLHOOKSTRUCT) bool { return m.DwExtraInfo == signature() })
		hooks.keyboard = hookFor((*watcher).key, func(k *sdk.KBDLLHOOKSTRUCT) bool {
			return k.DwExtraInfo == signature() && !has(k.Flags, sdk.LLKHF_UP)
		})
		hooks.timer = windows.NewCallback(func(_, _, _, _ uintptr) uintptr { reviveHooks(); return 0 })
	})
	var thread uint32
	started, ended := make(chan error), make(chan struct{})
	go func() {
		runtime.LockOSThread() // and never unlocked: the thread ends with its queue and its timer
		defer close(ended)
		thread = windows.GetCurrentThreadId()
		if err := renewHooks(); err != nil {
			started <- explain("watching the keyboard and mouse", err)
			return
		}
		defer replaceHooks(nil)
		sdk.PeekMessage(new(sdk.MSG), 0, 0, 0, sdk.PM_NOREMOVE) // makes the queue, so that posting to it cannot fail
		sdk.SetTimer(0, 0, pulseTime, hooks.timer)
		started <- nil
		pump()
	}()
	return func() {
		_ = sdk.PostThreadMessage(thread, sdk.WM_QUIT, 0, 0)
		<-ended
	}, <-started
}

// renewHooks installs both hooks in place of any that there are.
func renewHooks() error {
	var fresh []sdk.Handle
	for kind, callback := range map[int32]uintptr{sdk.WH_MOUSE_LL: hooks.mouse, sdk.WH_KEYBOARD_LL: hooks.keyboard} {
		hook, err := sdk.SetWindowsHookEx(kind, callback, sdk.GetModuleHandle(nil), 0)
		if err != nil {
			unhook(fresh)
			return err
		}
		fresh = append(fresh, hook)
	}
	replaceHooks(fresh)
	now := sdk.GetTickCount()
	hooks.pulse = pulse{checked: now, called: now}
	return nil
}

func replaceHooks(fresh []sdk.Handle) {
	hooks.mu.Lock()
	old := hooks.handles
	hooks.handles = fresh
	hooks.mu.Unlock()
	unhook(old)
}

func unhook(handles []sdk.Handle) {
	for _, hook := range handles {
		sdk.UnhookWindowsHookEx(hook)
	}
}

// reviveHooks installs the hooks again if Windows may have removed them.
func reviveHooks() {
	input := sdk.LASTINPUTINFO{CbSize: uint32(unsafe.Sizeof(sdk.LASTINPUTINFO{}))}
	sdk.GetLastInputInfo(&input)
	if hooks.pulse.missed(sdk.GetTickCount(), input.DwTime) {
		_ = renewHooks() // else the old ones stay, and the next input brings another try
	}
}

func hookFor[T any](see func(*watcher, uintptr, *T), isOwnPress func(*T) bool) uintptr {
	return windows.NewCallback(func(code int32, message uintptr, event *T) uintptr {
		hooks.pulse.called = sdk.GetTickCount()
		if code == sdk.HC_ACTION && isOwnPress(event) && vetoed() {
			return 1
		}
		if code == sdk.HC_ACTION {
			hooks.mu.Lock()
			watchers := slices.Clone(hooks.watchers)
			hooks.mu.Unlock()
			for _, w := range watchers {
				_ = diag.Contain(func() { see(w, message, event) }) // one event is lost, and the log says why
			}
		}
		return sdk.CallNextHookEx(0, code, message, unsafe.Pointer(event))
	})
}
