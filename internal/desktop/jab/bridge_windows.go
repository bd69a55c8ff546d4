package jab

import (
	"context"
	"fmt"
	"image"
	"runtime"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
	"deskbot/internal/diag"
)

// greetingTime is how long a program gets to answer the bridge's first broadcast.
const greetingTime = time.Second

// Bridge is the bridge's library, on the one thread that may call it. It lasts as long as the process.
type Bridge struct {
	procs   map[string]*windows.Proc
	thread  uint32
	started time.Time
	work    chan func()
}

var functions = []string{
	"Windows_run", "isJavaWindow", "getAccessibleContextFromHWND", "getAccessibleContextInfo", "getAccessibleChildFromContext",
	"getAccessibleTextInfo", "getAccessibleTextRange", "getAccessibleSelectionFromContext", "getAccessibleTableInfo",
	"getAccessibleTableColumnHeader", "getAccessibleTableCellInfo", "isAccessibleChildSelectedFromContext", "releaseJavaObject",
}

// Open loads the library at a full path.
func Open(path string) (*Bridge, error) {
	handle, err := windows.LoadLibraryEx(path, 0, windows.LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR|windows.LOAD_LIBRARY_SEARCH_SYSTEM32)
	if err != nil {
		return nil, fmt.Errorf("loading %s: %w", path, err)
	}
	library := &windows.DLL{Name: path, Handle: handle}
	b := &Bridge{procs: map[string]*windows.Proc{}, work: make(chan func(), 64)}
	for _, name := range functions {
		if b.procs[name], err = library.FindProc(name); err != nil {
			return nil, err
		}
	}
	running := make(chan struct{})
	go b.serve(running)
	<-running
	return b, nil
}

// serve handles the messages by which programs announce themselves, and does the work that waits.
func (b *Bridge) serve(running chan<- struct{}) {
	runtime.LockOSThread()
	b.call("Windows_run")
	b.thread, b.started = windows.GetCurrentThreadId(), time.Now()
	close(running)
	for message := new(sdk.MSG); sdk.GetMessage(message, 0, 0, 0) > 0; {
		sdk.DispatchMessage(message)
		for len(b.work) > 0 {
			(<-b.work)()
		}
	}
}

//go:uintptrescapes
func (b *Bridge) call(function string, args ...uintptr) uintptr {
	answer, _, _ := b.procs[function].Call(args...) // none sets the last error
	return answer
}

// inWindow does work on the bridge's thread, with the window's own object. A call into a busy program cannot be
// interrupted, so when ctx ends the work is left to finish alone.
func inWindow[T any](ctx context.Context, b *Bridge, window sdk.HWND, work func(*session, object) (T, error)) (none T, err error) {
	var value T
	done := make(chan error, 1)
	task := func() {
		done <- diag.Guard(func() (err error) {
			s := &session{Bridge: b}
			defer s.release()
			var root object
			if ctx.Err() != nil || uint32(b.call("isJavaWindow", uintptr(window))) == 0 ||
				uint32(b.call("getAccessibleContextFromHWND", uintptr(window), uintptr(unsafe.Pointer(&s.vm)), uintptr(unsafe.Pointer(&root)))) == 0 {
				return desktop.ErrNoTree
			}
			value, err = work(s, s.hold(root))
			return err
		})
	}
	select {
	case b.work <- task:
	case <-ctx.Done():
		return none, ctx.Err()
	}
	if err := sdk.PostThreadMessage(b.thread, sdk.WM_NULL, 0, 0); err != nil {
		return none, err
	}
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// Tree reads the controls of a window with this client area. IDOf names the control at the end of a path.
func (b *Bridge) Tree(ctx context.Context, window sdk.HWND, client image.Rectangle, maxNodes int, idOf func([]int) desktop.NodeID,
) (desktop.Tree, error) {
	for {
		tree, err := inWindow(ctx, b, window, func(s *session, root object) (desktop.Tree, error) {
			pane := s.child(root, 0)
			w := &walk{program: s, ctx: ctx, idOf: idOf, place: fitting(s.facts(pane).bounds, client), budget: maxNodes}
			if s.facts(pane).role != "root pane" { // plain AWT, whose controls are windows
				return desktop.Tree{}, desktop.ErrNoTree
			}
			top := w.read(pane, []int{0}, client)
			if top == nil {
				return desktop.Tree{}, desktop.ErrNoTree
			}
			return desktop.Tree{Root: top, Partial: w.partial}, nil
		})
		if err == nil || ctx.Err() != nil || time.Since(b.started) > greetingTime {
			return tree, err
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// Rows reads the table or list at the end of a path.
func (b *Bridge) Rows(ctx context.Context, window sdk.HWND, path []int, first, end int) (desktop.Rows, error) {
	return inWindow(ctx, b, window, func(s *session, root object) (desktop.Rows, error) {
		view := follow(s, root, path[:len(path)-1])
		return readRows(ctx, s, follow(s, view, path[len(path)-1:]), view, first, end)
	})
}

// HasFocus asks the control at the end of a path.
func (b *Bridge) HasFocus(ctx context.Context, window sdk.HWND, path []int) bool {
	has, _ := inWindow(ctx, b, window, func(s *session, root object) (bool, error) { // one that cannot be asked has not
		return s.facts(follow(s, root, path)).is("focused"), nil
	})
	return has
}
