package gui

import (
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

const (
	// treePoll is how often a tree is read again although no pixel has changed.
	treePoll = 60 * time.Millisecond
	// followUp is how long a passing change, such as a menu closing, waits for the effect that it leads to.
	followUp = 600 * time.Millisecond
	// tickTime is how long a soft change must stand: longer than the tick of a clock.
	tickTime = 1100 * time.Millisecond
	// paintGap is the time without a changed pixel after which a window counts as painted, and paintLimit how long that
	// is waited for.
	paintGap   = 12 * time.Millisecond
	paintLimit = 150 * time.Millisecond

	maxChanges = 8
)

// settling watches for what comes of input.
type settling struct {
	*operation
	cause scene.Cause
	// moves says that the input moves content about, so that changed pixels are the effect and no clock.
	moves bool

	began   time.Time
	sampled time.Time // when the latest look started
	changes []scene.Change
	doubts  []*doubt
}

// doubt is a soft change that is being watched.
type doubt struct {
	scene.Change
	picture *image.RGBA
	since   time.Time
	hopeful bool // it came within gui.settle, and has not changed again by itself
}

// settle waits until something has changed or gui.settle has passed, and sets the result's outcome.
func (o *operation) settle(ctx context.Context, result *action.Result, cause scene.Cause, wait bool) error {
	return (&settling{operation: o, cause: cause}).run(ctx, result, wait)
}

func (s *settling) run(ctx context.Context, result *action.Result, wait bool) error {
	s.began, s.readAt = time.Now(), time.Time{}
	// The limit is only a backstop: decided says when the wait is over.
	err := poll.Until(ctx, s.settleLimit()+4*callLimit, func() error {
		if err := s.sample(ctx); err != nil || !wait || s.decided() {
			return err
		}
		return poll.NotYet(action.NoChange, "nothing has changed")
	})
	if err != nil && action.CodeOf(err) != action.NoChange {
		return err
	}
	s.conclude(result)
	s.markSettled()
	return nil
}

// markSettled lets the job's next write carry on from the observation that has just been recorded.
func (o *operation) markSettled() {
	o.remember(o.Scope.Attention, func(m *memory) { m.settled = o.readAt })
}

func (s *settling) sample(ctx context.Context) error {
	s.sampled = time.Now()
	maxAge := treePoll
	if !slices.ContainsFunc(s.now.Panes, func(p *scene.Pane) bool { return p.HasTree || p.Hung }) && !s.readAt.IsZero() {
		maxAge = time.Hour
	}
	if err := s.awaitPaint(ctx); err != nil {
		return err
	}
	if err := s.refresh(ctx, maxAge); err != nil {
		return err
	}
	s.changes = scene.Compare(s.before, s.now, s.cause)
	for i, change := range s.changes {
		if change.Weight == scene.Soft && s.believes(change) {
			s.changes[i].Weight = scene.Firm
		}
	}
	return nil
}

// awaitPaint gives a window that is new, or is read from its pixels, a moment to finish drawing.
func (o *operation) awaitPaint(ctx context.Context) error {
	all, err := o.windows(ctx)
	if err != nil {
		return err
	}
	w, found := o.family(all).First(func(w desktop.Window) bool {
		known := o.now.Pane(w.ID)
		return !w.Minimized && (known == nil || known.Drawn)
	})
	if !found {
		return nil
	}
	var last *image.RGBA
	if known := o.now.Pane(w.ID); known != nil {
		last = known.Picture
	}
	for began := time.Now(); time.Since(began) < paintLimit; {
		picture, err := o.eyes.Capture(ctx, all, w)
		if err != nil || scene.Identical(picture, last) && !scene.Flat(picture) {
			break
		}
		last = picture
		if err := poll.Sleep(ctx, paintGap); err != nil {
			return err
		}
	}
	return nil
}

// believes reports whether a soft change is an effect: it has stood for longer than a clock would, now or earlier.
func (s *settling) believes(change scene.Change) bool {
	key := fmt.Sprint(change.Window, change.Box.Min.Div(16))
	if s.moves && !s.ticks(change) || change.Check != nil && s.recall(s.Scope.Attention).steady[key] {
		return true
	}
	var picture *image.RGBA
	if pane := s.now.Pane(change.Window); pane != nil {
		picture = pane.Picture
	}
	at := slices.IndexFunc(s.doubts, func(d *doubt) bool {
		return d.Window == change.Window && (d.Box == change.Box || d.Box.Overlaps(change.Box))
	})
	if at < 0 {
		s.doubts = append(s.doubts, &doubt{change, picture, time.Now(), !s.overdue()})
		return false
	}
	d := s.doubts[at]
	ticked := d.Text != change.Text // a tree knows of text before it is painted, so the paint is no further tick
	if change.Check == nil || d.Check == nil {
		ticked = picture != nil && d.picture != nil && slices.ContainsFunc(
			scene.Patches(scene.Crop(d.picture, d.Box.Union(change.Box)), picture, s.home.Scale), scene.Patch.Solid)
	}
	if ticked {
		*d = doubt{change, picture, time.Now(), false}
	}
	if s.sampled.Sub(d.since) < tickTime {
		return false
	}
	s.remember(s.Scope.Attention, func(m *memory) { m.steady[key] = true })
	return true
}

// ticks reports whether a change is small enough for a clock or a spinner.
func (s *settling) ticks(change scene.Change) bool {
	return change.Box.Dy() < int(64*max(s.home.Scale, 1))
}

func (s *settling) has(weight scene.Weight) bool {
	return slices.ContainsFunc(s.changes, func(c scene.Change) bool { return c.Weight == weight })
}

// overdue reports whether the latest look started after gui.settle. On a slow machine one look can take longer than that.
func (s *settling) overdue() bool { return s.sampled.Sub(s.began) > s.settleLimit() }

func (s *settling) decided() bool {
	maturing := s.has(scene.Soft) && slices.ContainsFunc(s.doubts, func(d *doubt) bool {
		return d.hopeful && s.sampled.Sub(d.since) < tickTime
	})
	if maturing && slices.ContainsFunc(s.now.Panes, s.wasResized) { // "Saved 9" became "Saved 10", which takes more room
		return s.has(scene.Firm)
	}
	return s.has(scene.Firm) || s.has(scene.Passing) && time.Since(s.began) > s.followUp() || s.overdue() && !maturing
}

// followUp is short for a move of the focus, and as long as may be for a menu item that promises a dialog.
func (s *settling) followUp() time.Duration {
	switch pressed := s.cause.Pressed; {
	case pressed != nil && scene.PromisesDialog(pressed.Name):
		return s.settleLimit()
	case len(s.now.Panes) < len(s.before.Panes), slices.ContainsFunc(s.now.Panes, s.wasResized):
		return followUp
	}
	return 0
}

func (s *settling) wasResized(now *scene.Pane) bool {
	old := s.before.Pane(now.Window.ID)
	return old != nil && old.Window.Frame.Size() != now.Window.Frame.Size()
}

func (s *settling) conclude(result *action.Result) {
	switch {
	case s.has(scene.Firm) || s.has(scene.Passing):
		result.Outcome = action.Changed
	case s.has(scene.Foreign):
		result.Outcome = action.Unverified
	default:
		result.Outcome = action.Unchanged
	}
	s.record(result, slices.DeleteFunc(s.changes, func(c scene.Change) bool { return c.Weight == scene.Soft }))
}

// record puts what was observed into a result, and follows the program to a window that the action opened.
func (o *operation) record(result *action.Result, changes []scene.Change) {
	var area image.Rectangle
	for i, change := range changes {
		area = area.Union(change.Box)
		if i < maxChanges {
			result.Changes = append(result.Changes, change.Text)
		}
		if change.Check != nil && !shows(o.now, change.Check.Gone) && len(result.Evidence.Checks) < maxChanges {
			result.Evidence.Checks = append(result.Evidence.Checks, *change.Check)
		}
	}
	if len(changes) > maxChanges {
		result.Changes = append(result.Changes, fmt.Sprintf("and %d more", len(changes)-maxChanges))
	}
	if o.form != nil {
		result.Evidence.Response = scene.Response(o.before, o.now, o.form)
	}
	o.addToBackdrop()
	if !area.Empty() {
		result.Evidence.Area = new(action.BoxOf(area))
	}
	if picture := o.eyes.Collage(o.now); picture != nil {
		result.Evidence.After = picture
	}
	o.remember(o.Scope.Attention, func(m *memory) { m.after, m.settled = o.now, time.Time{} })
	if opened, ok := o.now.Windows.First(func(w desktop.Window) bool {
		return w.Kind == desktop.KindWindow && w.PID == o.home.PID && w.PID != 0 && !o.before.Windows.Has(w.ID)
	}); ok {
		o.attend(o.now.Windows, opened)
	}
}
