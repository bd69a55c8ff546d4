package locate_test

import (
	"context"
	"image"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/desktop/desktoptest"
	"deskbot/internal/locate"
	"deskbot/internal/scene"
)

var save = action.Target{Text: "Save"}

func pixel(p image.Point) action.Target { return action.Target{X: &p.X, Y: &p.Y} }

func TestEachFormOfTargetLeadsToItsPoint(t *testing.T) {
	run(t, func(t *testing.T, r *rig) {
		window := r.desk.Open("Orders")
		centre, frame := scene.Centre(window.Button("Save", nil).Box()), window.Info().Frame
		for _, c := range []struct {
			target action.Target
			want   image.Point
		}{
			{save, centre},
			{pixel(centre), centre},
			{action.Target{Text: "Store", Or: []action.Target{save}}, centre},
			{action.Target{Anchor: &save, Offset: &action.Point{7, 3}}, centre.Add(image.Pt(7, 3))},
			{action.Target{Anchor: &action.Target{Corner: "top_left"}, Offset: &action.Point{5, 6}}, frame.Min.Add(image.Pt(5, 6))},
			{action.Target{NX: new(1.0), NY: new(1.0), Window: "Orders"}, frame.Max.Sub(image.Pt(1, 1))},
		} {
			if at := r.find(c.target); at.Point != c.want || at.Window.ID != window.Info().ID {
				t.Errorf("%s is at %v in %q, want %v", c.target, at.Point, at.Window.Title, c.want)
			}
		}
	})
}

func TestAPointOutsideItsBoundsIsRefused(t *testing.T) {
	run(t, func(_ *testing.T, r *rig) {
		beside := pixel(r.desk.Open("Orders").Info().Frame.Max)
		beside.Window = "Orders"
		r.miss(beside, action.OutsideWindow, "Orders")
		r.miss(pixel(image.Pt(-1, -1)), action.CoordOutOfBounds, "on no monitor")
		r.miss(action.Target{NX: new(1.5), NY: new(0.5)}, action.CoordOutOfBounds, "fractions")
	})
}

func TestAFurtherWayDoesNotLeadToAnotherNamedControl(t *testing.T) {
	run(t, func(_ *testing.T, r *rig) {
		place := pixel(scene.Centre(r.desk.Open("Orders").Button("Delete", nil).Box()))
		r.miss(action.Target{Text: "Save", Or: []action.Target{place}}, action.TargetNotFound, "Save")
	})
}

func TestOnlyWhatMayChangeIsWaitedFor(t *testing.T) {
	run(t, func(t *testing.T, r *rig) {
		window := r.desk.Open("Orders")
		window.Button("Save", nil).SetState(desktop.Disabled)
		began := time.Now()
		r.miss(save, action.TargetDisabled, "tried", locate.Enabled)
		if waited := time.Since(began); waited < locate.DefaultSettle {
			t.Errorf("a disabled button was given %v", waited)
		}

		window.Button("Save", nil)
		began = time.Now()
		r.miss(save, action.AmbiguousTarget, "")
		if waited := time.Since(began); waited > 0 {
			t.Errorf("two matches were given %v", waited)
		}
	})
}

func TestRecheckFollowsAControlButTakesNoOther(t *testing.T) {
	run(t, func(t *testing.T, r *rig) {
		window := r.desk.Open("Orders")
		button := window.Button("Save", nil)
		old := r.find(save)

		window.Move(image.Pt(40, 30))
		at, err := r.Recheck(t.Context(), old, locate.Criteria{})
		if want := old.Point.Add(image.Pt(40, 30)); err != nil || at.Point != want {
			t.Fatalf("got %+v, %v; want %v", at, err, want)
		}

		button.SetName("Delete")
		_, err = r.Recheck(t.Context(), at, locate.Criteria{})
		r.wantError(err, action.StaleRef, "nothing was sent")
	})
}

func TestOnTopNamesTheWindowInTheWay(t *testing.T) {
	run(t, func(t *testing.T, r *rig) {
		window := r.desk.Open("Orders")
		window.Button("Save", nil)
		if err := r.OnTop(t.Context(), r.find(save)); err != nil {
			t.Fatal(err)
		}
		r.desk.OpenAs(desktop.Window{Title: "Update", Kind: desktop.KindAlert, Frame: window.Info().Frame})
		r.wantError(r.OnTop(t.Context(), r.find(action.Target{Text: "Save", Window: "Orders"})), action.TargetCovered, "Update")
	})
}

// pointer is a vision model that always gives one answer.
type pointer struct {
	scene.Grounder
	at image.Point
}

func (p pointer) Point(context.Context, *image.RGBA, string) (image.Point, error) { return p.at, nil }

func TestAVisionModelsPointSnapsToTheButtonThere(t *testing.T) {
	run(t, func(t *testing.T, r *rig) {
		box := r.desk.Open("Orders").Button("Save", nil).Box()
		described := action.Target{Describe: "the disk"}
		r.miss(described, action.Unsupported, "vision_model")

		r.Grounder = pointer{at: box.Min.Add(image.Pt(1, 1))}
		if at := r.find(described); at.Point != scene.Centre(box) || at.Via != "vision" {
			t.Errorf("got %v by %s, want the middle of %v", at.Point, at.Via, box)
		}
	})
}

func TestElementsAreReadAgainOnlyWhenTheyMayBeStale(t *testing.T) {
	for name, c := range map[string]struct {
		event func(r *rig, w *desktoptest.Window)
		reads bool
	}{
		"nothing":         {func(*rig, *desktoptest.Window) {}, false},
		"time":            {func(*rig, *desktoptest.Window) { time.Sleep(2 * locate.MaxAge) }, true},
		"new pixels":      {func(_ *rig, w *desktoptest.Window) { w.Label("Saved") }, true},
		"a new window":    {func(_ *rig, w *desktoptest.Window) { w.Dialog("Notice") }, true},
		"an invalidation": {func(r *rig, _ *desktoptest.Window) { r.Invalidate() }, true},
	} {
		run(t, func(t *testing.T, r *rig) {
			window := r.desk.Open("Orders")
			window.Button("Save", nil)
			r.find(save)
			before := r.Now
			c.event(r, window)
			if err := r.Refresh(t.Context(), locate.MaxAge); err != nil || (r.Now != before) != c.reads {
				t.Errorf("after %s: read again is %v, error %v", name, r.Now != before, err)
			}
		})
	}
}
