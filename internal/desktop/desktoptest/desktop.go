// Package desktoptest has a desktop in memory, and the conformance suite that it and every real back end pass.
//
// The fake starts no process and waits only through package time, so inside testing/synctest it runs on the fake clock.
package desktoptest

import (
	"context"
	"fmt"
	"image"
	"slices"
	"sync"
	"time"

	"deskbot/internal/desktop"
)

// screen is the one monitor, unless a report is replayed.
var screen = image.Rect(0, 0, 1280, 800)

// Desktop is a fake desktop.Desktop. A test plays the programs on it, from any goroutine.
type Desktop struct {
	mu       sync.Mutex
	monitors []desktop.Monitor
	stack    []*Window // the topmost first
	active   *Window
	lastID   int
	received []string
	hooks    map[string]func() error
	programs map[string]func()
	watchers []chan desktop.Event

	pointer image.Point
	held    desktop.Chord
	click   click
}

var _ desktop.Desktop = (*Desktop)(nil)

// New returns an empty desktop.
func New() *Desktop {
	return &Desktop{monitors: []desktop.Monitor{{Bounds: screen, Scale: 1}}, hooks: map[string]func() error{}, programs: map[string]func(){}}
}

// Received lists what the programs got, such as `click Save`, `double-click Row`, `key ctrl+s` and `text Ada`.
func (d *Desktop) Received() []string {
	defer d.lock()()
	return slices.Clone(d.received)
}

// Before runs hook at the start of each call of a method, which then fails with the hook's error. The methods are
// Windows, Tree, Watch, Button (its presses), Wheel, Key (its presses) and Text. A nil hook removes the last one.
func (d *Desktop) Before(method string, hook func() error) {
	defer d.lock()()
	d.hooks[method] = hook
}

// Person reports an event to the watchers as the person's own input.
func (d *Desktop) Person(event desktop.Event) {
	defer d.lock()()
	event.Time = time.Now()
	for _, watcher := range d.watchers {
		watcher <- event
	}
}

func (d *Desktop) lock() (unlock func()) {
	d.mu.Lock()
	return d.mu.Unlock
}

func (d *Desktop) enter(ctx context.Context, method string) error {
	d.mu.Lock()
	hook := d.hooks[method]
	d.mu.Unlock()
	if hook == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return hook()
}

func (d *Desktop) log(format string, args ...any) {
	d.received = append(d.received, fmt.Sprintf(format, args...))
}

// with calls change on the open window w, under the lock.
func (d *Desktop) with(w desktop.Window, change func(*Window)) error {
	defer d.lock()()
	at := slices.IndexFunc(d.stack, func(open *Window) bool { return open.info.ID == w.ID })
	if at < 0 {
		return desktop.ErrGone
	}
	change(d.stack[at])
	return nil
}

func (d *Desktop) topAt(p image.Point) *Window {
	for _, w := range d.stack {
		if !w.info.Minimized && p.In(w.info.Frame) {
			return w
		}
	}
	return nil
}

// Windows implements desktop.Manager.
func (d *Desktop) Windows(ctx context.Context) (list []desktop.Window, err error) {
	if err := d.enter(ctx, "Windows"); err != nil {
		return nil, err
	}
	defer d.lock()()
	for _, w := range d.stack {
		list = append(list, w.describe())
	}
	return list, nil
}

// WindowAt implements desktop.Manager.
func (d *Desktop) WindowAt(_ context.Context, p image.Point) (desktop.WindowID, error) {
	defer d.lock()()
	if w := d.topAt(p); w != nil {
		return w.info.ID, nil
	}
	return 0, nil
}

// Raise implements desktop.Manager.
func (d *Desktop) Raise(_ context.Context, w desktop.Window) error { return d.with(w, (*Window).raise) }

// Place implements desktop.Manager.
func (d *Desktop) Place(_ context.Context, w desktop.Window, frame image.Rectangle) error {
	return d.with(w, func(w *Window) { w.info.Frame = frame })
}

// Minimize implements desktop.Manager.
func (d *Desktop) Minimize(_ context.Context, w desktop.Window) error {
	return d.with(w, func(w *Window) {
		w.info.Minimized = true
		w.passKeyboard()
	})
}

// Maximize implements desktop.Manager.
func (d *Desktop) Maximize(ctx context.Context, w desktop.Window) error {
	return d.Place(ctx, w, screen)
}

// RequestClose implements desktop.Manager.
func (d *Desktop) RequestClose(_ context.Context, w desktop.Window) error {
	return d.with(w, (*Window).close)
}

// Watch implements desktop.Desktop.
func (d *Desktop) Watch(ctx context.Context) (<-chan desktop.Event, error) {
	if err := d.enter(ctx, "Watch"); err != nil {
		return nil, err
	}
	defer d.lock()()
	events := make(chan desktop.Event, 1024)
	d.watchers = append(d.watchers, events)
	context.AfterFunc(ctx, func() {
		defer d.lock()()
		d.watchers = slices.DeleteFunc(d.watchers, func(c chan desktop.Event) bool { return c == events })
		close(events)
	})
	return events, nil
}

// Release implements desktop.Desktop.
func (d *Desktop) Release(context.Context) error {
	defer d.lock()()
	d.held, d.click = nil, click{}
	return nil
}

// Notify implements desktop.Desktop. The alert is in Received.
func (d *Desktop) Notify(_ context.Context, text string, _ time.Duration) error {
	defer d.lock()()
	d.log("alert %s", text)
	return nil
}

// Ready implements desktop.Desktop.
func (*Desktop) Ready(ctx context.Context) error { return ctx.Err() }

// KeepAwake implements desktop.Desktop. The fake never sleeps.
func (*Desktop) KeepAwake(context.Context) {}

// Install adds a program, which calls start when it is launched.
func (d *Desktop) Install(name string, start func()) {
	defer d.lock()()
	d.programs[name] = start
}

// FindApp implements desktop.Desktop.
func (d *Desktop) FindApp(_ context.Context, name string) (desktop.App, error) {
	defer d.lock()()
	if d.programs[name] == nil {
		return desktop.App{}, desktop.ErrNoSuchApp
	}
	return desktop.App{Name: name, Path: name}, nil
}

// Launch implements desktop.Desktop. It knows no process id.
func (d *Desktop) Launch(_ context.Context, app desktop.App, _ []string, _ string, _ []string) (int, error) {
	defer d.lock()()
	go d.programs[app.Name]()
	return 0, nil
}

// Close implements desktop.Desktop.
func (*Desktop) Close() error { return nil }
