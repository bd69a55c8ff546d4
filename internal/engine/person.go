package engine

import (
	"context"
	"image"
	"slices"
	"sync"
	"time"

	"deskbot/internal/desktop"
	"deskbot/internal/diag"
)

const (
	inputGrace = 1500 * time.Millisecond // after starting, answering or resuming, a moving mouse does not pause
	jitter     = 12                      // pixels that a mouse may drift on its desk
	resumeKey  = "ctrl+alt+g"
)

// inputWatch follows the person's keyboard and mouse for as long as any job of the engine is at work.
type inputWatch struct {
	ctx    context.Context
	cancel context.CancelFunc

	mu      sync.Mutex
	running bool
}

func newInputWatch() *inputWatch {
	ctx, cancel := context.WithCancel(context.Background())
	return &inputWatch{ctx: ctx, cancel: cancel}
}

// watchInput makes sure that the stop key is heard, or says why it cannot be.
func (e *Engine) watchInput() error {
	e.mu.Lock()
	w := e.watch
	e.mu.Unlock()
	if w == nil || e.parts.GUI == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.running {
		return nil
	}
	desk, err := e.parts.GUI.Desktop()
	if err != nil {
		return err
	}
	events, err := desk.Watch(w.ctx)
	if err != nil {
		return err
	}
	w.running = true
	go func() {
		e.guard(func() { e.dispatch(w.ctx, desk, events) })
		w.mu.Lock()
		defer w.mu.Unlock()
		w.running = false
	}()
	return nil
}

// guard runs the work of a background goroutine. If that panics, every job stops, since nothing else could stop it.
func (e *Engine) guard(work func()) {
	if err := diag.Contain(work); err != nil {
		for _, job := range e.Active() {
			job.stop(err)
		}
	}
}

// dispatch passes the stop and resume keys to every job, and pauses the one that drives the desktop at any other input.
func (e *Engine) dispatch(ctx context.Context, desk desktop.Desktop, events <-chan desktop.Event) {
	cfg := e.parts.Config
	stopKey, _ := desktop.ParseChord(cfg.Safety.StopKey)
	pauses := cfg.Safety.PauseOnInput && cfg.GUI.Input != "background"
	var filter inputFilter
	for event := range events {
		pressed, interferes := event.Kind == desktop.KeyDown, pauses && filter.deliberate(event)
		for _, job := range e.Active() {
			switch {
			case job.recordsPerson.Load():
			case pressed && slices.Equal(event.Chord, stopKey):
				job.Stop("the stop key was pressed")
			case pressed && event.Chord.String() == resumeKey:
				job.Resume()
			case interferes && !job.tolerates(event) && !e.parts.GUI.InOwnWindow(ctx, event):
				job.pauseForPerson(ctx, desk)
			}
		}
	}
}

func (r *run) pauseForPerson(ctx context.Context, desk desktop.Desktop) {
	if !r.Pause("you used the mouse or keyboard") {
		return
	}
	alert := "deskbot is paused. Press " + resumeKey + " to go on.\ndeskbot 已暂停，按 " + resumeKey + " 继续。"
	go r.engine.guard(func() { _ = desk.Notify(ctx, alert, 4*time.Second) }) // the notice says it too
}

func (r *run) tolerates(event desktop.Event) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.lease == nil || r.resumed != nil || r.questions > 0 || event.Kind == desktop.Moved && time.Now().Before(r.graceUntil)
}

// inputFilter tells the person's deliberate input from a nudged mouse, or the first key of a chord.
type inputFilter struct {
	from  image.Point
	moved time.Time
}

func (h *inputFilter) deliberate(event desktop.Event) bool {
	switch event.Kind {
	case desktop.Moved:
		if time.Since(h.moved) > time.Second {
			h.from = event.Point
		}
		h.moved = time.Now()
		return !event.Point.In(image.Rectangle{Min: h.from, Max: h.from}.Inset(-jitter))
	case desktop.KeyDown:
		return !event.Echo && (len(event.Chord) == 0 || !event.Chord[len(event.Chord)-1].IsModifier())
	default:
		return event.Kind != desktop.ButtonUp
	}
}
