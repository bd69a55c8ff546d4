package gui

import (
	"context"
	"image"
	"slices"
	"sync"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

const (
	sightingGap = 25 * time.Millisecond
	// reaction is how long after the person's input a program is given to show it.
	reaction    = 60 * time.Millisecond
	lastEffect  = 400 * time.Millisecond // waited for at the end of a recording
	doubleClick = 450 * time.Millisecond
	wobble      = 6 // pixels that the pointer may move within a click
	maxGestures = 500
)

// Deed is something that the person did, as the action that would do it.
type Deed struct {
	Call   action.Call
	Intent action.Intent
	Result action.Result
}

// sighting is one observation of the window that the person works in.
type sighting struct {
	*scene.Scene
	home  desktop.Window
	began time.Time
}

// gesture is one click, drag, turn of the wheel, chord, or run of keys that edit a text.
type gesture struct {
	events []desktop.Event // of a click, each press
	window desktop.WindowID
	drop   *image.Point
	ended  time.Time

	before *sighting // the last that was complete when it began
	fresh  bool      // before was taken after the gesture ahead of this one
	after  *sighting // the last between its end and the next gesture
	late   *sighting // the first after its end, even if the next has begun
}

func (g *gesture) first() desktop.Event { return g.events[0] }

// witness follows the person. It sends nothing, and what it keeps of their keys stays in memory.
type witness struct {
	*operation

	mu       sync.Mutex
	latest   *sighting
	gestures []*gesture
	pointer  *image.Point // set while the mouse was used more lately than the keyboard
	pressed  *gesture     // whose button is down
}

// Witness watches the person work until ctx ends or the stop key is pressed, and returns what they did in the named
// windows, or in any that deskbot may see. Ready is called once it is watching.
func (h *Hands) Witness(ctx context.Context, windows []string, ready func()) ([]Deed, error) {
	scope := &action.Scope{Attention: &action.Attention{}}
	if len(windows) > 0 {
		scope.Locks = []*action.Lock{action.NewLock(windows...)}
	}
	o, err := h.begin(ctx, action.Request{Scope: scope}, false)
	if err == nil {
		err = o.enter(ctx, "")
	}
	if err != nil {
		return nil, err
	}
	w := &witness{operation: o, latest: &sighting{o.now, o.home, time.Now()}}
	watching, stop := context.WithCancel(ctx)
	defer stop()
	events, err := o.desk.Watch(watching)
	if err != nil {
		return nil, err
	}
	ready()
	var listening sync.WaitGroup
	listening.Go(func() {
		defer stop()
		stopKey, _ := desktop.ParseChord(h.opts.Config.Safety.StopKey)
		for event := range events {
			if event.Kind == desktop.KeyDown && slices.Equal(event.Chord, stopKey) || !w.hear(watching, event) {
				return
			}
		}
	})
	for poll.Sleep(watching, sightingGap) == nil {
		w.watch(watching)
	}
	listening.Wait()
	ctx = context.WithoutCancel(ctx)
	if n := len(w.gestures); n > maxGestures {
		return nil, action.Errorf(action.BadArguments, "a recording holds at most %d clicks and entries", maxGestures)
	} else if n > 0 {
		_ = poll.Sleep(ctx, lastEffect-time.Since(w.gestures[n-1].ended))
		w.pointer, w.readAt = nil, time.Time{}
		w.watch(ctx)
	}
	return w.deeds()
}

// follows reports whether input to a window belongs in the recording.
func (w *witness) follows(ctx context.Context, all scene.Windows, id desktop.WindowID) (desktop.Window, bool) {
	win, open := all.ByID(id)
	return win, open && (scene.Workable(win) || scene.IsMenu(win)) && !w.eyes.Hidden(win) && w.confine(ctx, all, win) == nil
}

// watch observes once. It moves on to the window under the pointer, or with the keyboard, only when it has seen what
// came of the last gesture. An observation that fails, as a window closes, is simply missed.
func (w *witness) watch(ctx context.Context) {
	began := time.Now()
	all, err := w.windows(ctx)
	if err != nil {
		return
	}
	w.mu.Lock()
	active, _ := all.First(func(win desktop.Window) bool { return win.Active })
	id := active.ID
	if w.pointer != nil {
		id, _ = w.desk.WindowAt(ctx, *w.pointer)
	}
	last := len(w.gestures) - 1
	seen := last < 0 || w.gestures[last].late != nil
	if next, ok := w.follows(ctx, all, id); ok && (seen || !all.Has(w.home.ID)) && !w.family(all).Has(id) {
		w.home, w.readAt = all.Main(next), time.Time{}
	}
	w.mu.Unlock()
	if !seen {
		w.readAt = time.Time{}
	}
	if w.refresh(ctx, fresh) != nil {
		return
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	w.latest = &sighting{w.now, w.home, began}
	for i, g := range slices.Backward(w.gestures) {
		if g == w.pressed || began.Before(g.ended.Add(reaction)) {
			continue
		}
		if i == len(w.gestures)-1 && (g.late == nil || g.before.home.ID == w.home.ID) {
			g.after = w.latest
		}
		if g.late != nil {
			break
		}
		g.late = w.latest
	}
}

// hear takes in one event, and reports whether there is room for more.
func (w *witness) hear(ctx context.Context, event desktop.Event) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.pointer = &event.Point
	switch event.Kind {
	case desktop.Moved:
		return true
	case desktop.ButtonUp:
		if g := w.pressed; g != nil {
			if g.ended, w.pressed = event.Time, nil; !nearby(g.first().Point, event.Point) {
				g.drop = &event.Point
			}
		}
		return true
	case desktop.KeyDown:
		w.pointer = nil
		if last := len(event.Chord) - 1; event.Text == "" && (last < 0 || event.Chord[last].IsModifier() || switchesWindows(event.Chord)) {
			return true
		}
	}
	all, _ := w.windows(ctx)
	active, _ := all.First(func(win desktop.Window) bool { return win.Active })
	id := active.ID
	if w.pointer != nil {
		id, _ = w.desk.WindowAt(ctx, event.Point)
		// A menu that acts on the press may have closed already.
		if menu, over := w.latest.Windows.First(func(win desktop.Window) bool { return scene.IsMenu(win) && event.Point.In(win.Frame) }); over {
			id, all = menu.ID, w.latest.Windows
		}
	}
	if w.pointer == nil && id == 0 { // the key has closed its window, and no other has the keyboard yet
		id, all = w.latest.home.ID, w.latest.Windows
	}
	if _, ok := w.follows(ctx, all, id); ok {
		w.add(event, id)
	}
	return len(w.gestures) <= maxGestures
}

func (w *witness) add(event desktop.Event, id desktop.WindowID) {
	g := &gesture{window: id, before: w.latest, fresh: true}
	if n := len(w.gestures); n > 0 && w.gestures[n-1].continuesWith(event, id) {
		g = w.gestures[n-1]
	} else {
		g.fresh = n == 0 || w.gestures[n-1].late != nil
		w.gestures = append(w.gestures, g)
	}
	g.events, g.ended, g.after, g.late = append(g.events, event), event.Time, nil, nil
	if event.Kind == desktop.ButtonDown {
		w.pressed = g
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

func focusIn(s *sighting, id desktop.WindowID) *scene.Element {
	if s == nil || s.Pane(id) == nil {
		return nil
	}
	return s.Pane(id).Focus()
}
