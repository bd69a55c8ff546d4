// Package record watches a person work, and describes what they did as the actions that would do it. It sends nothing.
package record

import (
	"context"
	"image"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/diag"
	"deskbot/internal/locate"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

const (
	snapshotGap = 25 * time.Millisecond
	// reaction is how long after the person's input a program is given to show it.
	reaction    = 60 * time.Millisecond
	lastEffect  = 400 * time.Millisecond // waited for at the end of a recording
	doubleClick = 450 * time.Millisecond
	wobble      = 6 // pixels that the pointer may move within a click
	maxGestures = 500
)

// Action is something that the person did, as the action that would do it.
type Action struct {
	Call   action.Call
	Intent action.Intent
	Result action.Result
}

// snapshot is one observation of the window that the person works in.
type snapshot struct {
	*scene.Scene
	main  desktop.Window
	began time.Time
}

// gesture is one click, drag, turn of the wheel, chord, or run of keys that edit a text.
type gesture struct {
	events []desktop.Event // of a click, each press
	window desktop.WindowID
	drop   *image.Point
	ended  time.Time

	before *snapshot // the last that was complete when it began
	fresh  bool      // before was taken after the gesture ahead of this one
	after  *snapshot // the last between its end and the next gesture
	late   *snapshot // the first after its end, even if the next has begun
}

func (g *gesture) first() desktop.Event { return g.events[0] }

// recorder follows the person. What it keeps of their keys stays in memory.
type recorder struct {
	*locate.Tracker

	mu       sync.Mutex
	latest   *snapshot
	gestures []*gesture
	pointer  *image.Point // set while the mouse was used more lately than the keyboard
	pressed  *gesture     // whose button is down
}

// Record watches the person work until ctx ends or the stop key is pressed, and returns what they did in the windows
// that the tracker may see. Ready is called once it is watching.
func Record(ctx context.Context, tracker *locate.Tracker, stopKey desktop.Chord, ready func()) ([]Action, error) {
	if err := tracker.Enter(ctx, ""); err != nil {
		return nil, err
	}
	r := &recorder{Tracker: tracker, latest: &snapshot{tracker.Now, tracker.Home, time.Now()}}
	watching, stop := context.WithCancel(ctx)
	defer stop()
	events, err := r.Desk.Watch(watching)
	if err != nil {
		return nil, err
	}
	ready()
	var listening errgroup.Group
	listening.Go(diag.Guarded(func() error {
		defer stop()
		for event := range events {
			if event.Kind == desktop.KeyDown && slices.Equal(event.Chord, stopKey) || !r.handle(watching, event) {
				break
			}
		}
		return nil
	}))
	for poll.Sleep(watching, snapshotGap) == nil {
		r.observe(watching)
	}
	if err := listening.Wait(); err != nil {
		return nil, err
	}
	ctx = context.WithoutCancel(ctx)
	if n := len(r.gestures); n > maxGestures {
		return nil, action.Errorf(action.BadArguments, "a recording holds at most %d clicks and entries", maxGestures)
	} else if n > 0 {
		_ = poll.Sleep(ctx, lastEffect-time.Since(r.gestures[n-1].ended))
		r.pointer = nil
		r.Invalidate()
		r.observe(ctx)
	}
	return r.actions()
}

// follows reports whether input to a window belongs in the recording.
func (r *recorder) follows(ctx context.Context, all scene.Windows, id desktop.WindowID) (desktop.Window, bool) {
	win, open := all.ByID(id)
	return win, open && (scene.Workable(win) || scene.IsMenu(win)) && !r.Observer.Hidden(win) && r.Confine(ctx, all, win) == nil
}

// observe takes one snapshot. It moves on to the window under the pointer, or with the keyboard, only when it has seen what
// came of the last gesture. An observation that fails, as a window closes, is simply missed.
func (r *recorder) observe(ctx context.Context) {
	began := time.Now()
	all, err := r.Windows(ctx)
	if err != nil {
		return
	}
	r.mu.Lock()
	active, _ := all.First(func(win desktop.Window) bool { return win.Active })
	id := active.ID
	if r.pointer != nil {
		id, _ = r.Desk.WindowAt(ctx, *r.pointer)
	}
	last := len(r.gestures) - 1
	seen := last < 0 || r.gestures[last].late != nil
	if next, ok := r.follows(ctx, all, id); ok && (seen || !all.Has(r.Home.ID)) && !r.Family(all).Has(id) {
		r.Home = all.Main(next)
		r.Invalidate()
	}
	r.mu.Unlock()
	if !seen {
		r.Invalidate()
	}
	if r.Refresh(ctx, locate.MaxAge) != nil {
		return
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	r.latest = &snapshot{r.Now, r.Home, began}
	for i, g := range slices.Backward(r.gestures) {
		if g == r.pressed || began.Before(g.ended.Add(reaction)) {
			continue
		}
		if i == len(r.gestures)-1 && (g.late == nil || g.before.main.ID == r.Home.ID) {
			g.after = r.latest
		}
		if g.late != nil {
			break
		}
		g.late = r.latest
	}
}

// handle takes in one event, and reports whether there is room for more.
func (r *recorder) handle(ctx context.Context, event desktop.Event) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pointer = &event.Point
	switch event.Kind {
	case desktop.Moved:
		return true
	case desktop.ButtonUp:
		if g := r.pressed; g != nil {
			g.ended, r.pressed = event.Time, nil
			if !nearby(g.first().Point, event.Point) {
				g.drop = &event.Point
			}
		}
		return true
	case desktop.KeyDown:
		r.pointer = nil
		last := len(event.Chord) - 1
		if event.Text == "" && (last < 0 || event.Chord[last].IsModifier() || switchesWindows(event.Chord)) {
			return true
		}
	}
	all, _ := r.Windows(ctx)
	active, _ := all.First(func(win desktop.Window) bool { return win.Active })
	id := active.ID
	if r.pointer != nil {
		id, _ = r.Desk.WindowAt(ctx, event.Point)
		// A menu that acts on the press may have closed already.
		if menu, over := r.latest.Windows.First(func(win desktop.Window) bool { return scene.IsMenu(win) && event.Point.In(win.Frame) }); over {
			id, all = menu.ID, r.latest.Windows
		}
	}
	if r.pointer == nil && id == 0 { // the key has closed its window, and no other has the keyboard yet
		id, all = r.latest.main.ID, r.latest.Windows
	}
	if _, ok := r.follows(ctx, all, id); ok {
		r.add(event, id)
	}
	return len(r.gestures) <= maxGestures
}

func (r *recorder) add(event desktop.Event, id desktop.WindowID) {
	g := &gesture{window: id, before: r.latest, fresh: true}
	if n := len(r.gestures); n > 0 && r.gestures[n-1].continuesWith(event, id) {
		g = r.gestures[n-1]
	} else {
		g.fresh = n == 0 || r.gestures[n-1].late != nil
		r.gestures = append(r.gestures, g)
	}
	g.events, g.ended, g.after, g.late = append(g.events, event), event.Time, nil, nil
	if event.Kind == desktop.ButtonDown {
		r.pressed = g
	}
}

func (g *gesture) continuesWith(event desktop.Event, id desktop.WindowID) bool {
	first := g.first()
	switch {
	case event.Kind != first.Kind || id != g.window:
		return false
	case event.Kind == desktop.ButtonDown:
		return event.Button == first.Button && nearby(first.Point, event.Point) && event.Time.Sub(g.ended) < doubleClick &&
			g.drop == nil && len(g.events) < 3
	case event.Kind == desktop.Scrolled:
		return event.Wheel.X*first.Wheel.X+event.Wheel.Y*first.Wheel.Y > 0
	}
	field := focusIn(g.before, g.window)
	newLine := event.Chord.String() == "enter" && field != nil && field.State.Has(desktop.Multiline)
	return edits(first) && (edits(event) || newLine)
}

func nearby(a, b image.Point) bool { return max(a.X-b.X, b.X-a.X, a.Y-b.Y, b.Y-a.Y) <= wobble }

func switchesWindows(chord desktop.Chord) bool {
	return slices.Contains(chord, desktop.Win) || slices.Contains(chord, desktop.Alt) && slices.Contains(chord, desktop.Tab) ||
		slices.Contains(chord, desktop.CapsLock) || chord.String() == "ctrl+space" // the last two only change how text is typed
}

// edits reports a key that types, or that moves about or changes the text of a field.
func edits(event desktop.Event) bool {
	if event.Text != "" {
		return true
	}
	key := event.Chord[len(event.Chord)-1]
	return !slices.Contains(event.Chord, desktop.Alt) && slices.Contains([]desktop.Key{
		desktop.Backspace, desktop.Delete, desktop.Home, desktop.End, desktop.ArrowLeft, desktop.ArrowRight,
	}, key) || slices.Contains([]string{"ctrl+a", "ctrl+v", "ctrl+x", "ctrl+z"}, event.Chord.String())
}

func focusIn(s *snapshot, id desktop.WindowID) *scene.Element {
	if s == nil || s.Pane(id) == nil {
		return nil
	}
	return s.Pane(id).Focus()
}
