package console

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strconv"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/gui"
	"deskbot/internal/locate"
	"deskbot/internal/markup"
	"deskbot/internal/replay"
	"deskbot/internal/routine"
	"deskbot/internal/scene"
)

// repaintTime is what a window that was raised gets to draw itself.
const repaintTime = 400 * time.Millisecond

// snapshot is a window from which a target is picked.
type snapshot struct {
	id      string
	window  string // the name by which it was found
	scene   *scene.Scene
	picture *image.RGBA
	choices []*scene.Element
}

func windowOf(r *routine.Routine, step *routine.Step) string {
	if window := step.Args.Get("window"); window != nil {
		return window.Text
	}
	return cmp.Or(r.Windows...)
}

// shoot brings a window to the front, takes a snapshot of it, and returns to the console.
func (v *visit) shoot(window string) error {
	v.changing.Lock()
	defer v.changing.Unlock()
	if err := v.idle(); err != nil {
		return err
	}
	ctx := v.r.Context()
	desk, err := v.app.GUI.Desktop()
	if err != nil {
		return err
	}
	open := scene.Windows(openWindows(ctx, v.app)).Named(window)
	if window == "" || len(open) == 0 {
		return errors.New(v.say("The window %q is not open. Open it at the right screen, and try again.", window))
	}
	defer v.raiseConsole(ctx)
	if err := desk.Raise(ctx, open[0]); err != nil {
		return err
	}
	time.Sleep(repaintTime)
	view, err := v.app.Engine.Look(ctx, []string{window}, gui.Look{Picture: true})
	if err != nil {
		return err
	}
	shot := &snapshot{id: rand.Text(), window: window, scene: view.Scene, picture: view.Picture, choices: choicesOf(view)}
	v.snapshot.Store(shot)
	v.r.PostForm.Set("snapshot", shot.id)
	v.r.PostForm.Del("pick")
	return nil
}

// choicesOf lists the elements that a step can aim at as a whole. In any other, it aims at a point.
func choicesOf(view gui.View) (choices []*scene.Element) {
	for _, e := range view.Scene.Elements() {
		wide := e.IsGrid() || e.Is(desktop.RoleCanvas, desktop.RoleGroup, desktop.RoleTabList, desktop.RoleDocument, desktop.RoleDialog)
		if !wide && !e.IsLabel() && e.Box.Overlaps(view.Picture.Rect) && (e.Name != "" || len(e.Children) == 0) {
			choices = append(choices, e)
		}
	}
	return choices
}

func (v *visit) postedSnapshot() *snapshot {
	if shot := v.snapshot.Load(); shot != nil && shot.id == v.posted("snapshot") {
		return shot
	}
	return nil
}

func (v *visit) snapshotPicture() {
	shot := v.snapshot.Load()
	if shot == nil {
		v.notFound()
		return
	}
	v.sendPicture(shot.picture)
}

func (v *visit) sendPicture(picture image.Image) {
	v.w.Header().Set("Content-Type", "image/png")
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	_ = encoder.Encode(v.w, picture) // the browser has gone
}

// targetPicker is a picture of the window to click on, with the same choices in a list for the keyboard.
func (e *stepEditor) targetPicker() markup.HTML {
	shot, label := e.postedSnapshot(), e.say("Pick it from a picture of the window")
	var window, picker markup.HTML
	if windowOf(e.routine, e.node.Step) == "" {
		window = field("window", e.say("Window"), "", e.dropdown("window", "", e.windowOptions("")[1:]))
	}
	if shot != nil {
		label, picker = e.say("Take a new picture"), e.pickerOf(shot)
	}
	return markup.Join(window, picker, el("div.buttons", button("button.slim", "do", "shoot", label, attr("data-waiting", e.say("Reading…")))))
}

func (e *stepEditor) pickerOf(shot *snapshot) markup.HTML {
	number := func(name string, n int) markup.Attr { return attr(name, strconv.Itoa(n)) }
	options := []option{{"", e.say("Click in the picture, or choose here")}}
	order := make([]int, len(shot.choices))
	for i, choice := range shot.choices {
		words := e.lang.Term(string(choice.Role)) + " " + replay.Clip(choice.Name, 60)
		if choice.Row != "" && choice.Row != choice.Name {
			words += " — " + replay.Clip(choice.Row, 60)
		}
		order[i], options = i, append(options, option{strconv.Itoa(i), e.app.Vault.Redact(words)})
	}
	area := func(i int) int { return shot.choices[i].Box.Dx() * shot.choices[i].Box.Dy() }
	slices.SortStableFunc(order, func(a, b int) int { return area(b) - area(a) }) // a smaller one lies over a larger
	boxes := markup.Each(order, func(i int) markup.HTML {
		box := shot.choices[i].Box
		return el("rect.choice", number("data-pick", i), number("x", box.Min.X), number("y", box.Min.Y), number("width", box.Dx()), number("height", box.Dy()))
	})
	return markup.Join(hidden("snapshot", shot.id),
		field("pick", e.say("The new target"), "", e.dropdown("pick", "", options, markup.Flag("autofocus", true), attr("data-place", e.say("The place that is marked")))),
		el("div.picker", replay.Shot("/snapshot?"+shot.id, e.say("Window"), shot.picture.Rect, replay.Marks{}, boxes, el("circle", number("r", 8)))))
}

// pickedTarget returns the target for the element or the point that the form names.
func (e *stepEditor) pickedTarget() (*action.Target, error) {
	shot, spot := e.postedSnapshot(), &locate.Spot{}
	stale := errors.New(e.say("That picture is out of date. Take a new one, and pick again."))
	if shot == nil {
		return nil, stale
	}
	if at, err := strconv.Atoi(e.posted("pick")); err == nil && at >= 0 && at < len(shot.choices) {
		spot.Element = shot.choices[at]
		spot.Point, spot.Box, spot.Window = scene.Centre(spot.Element.Box), spot.Element.Box, spot.Element.Pane.Window
	} else {
		_, err := fmt.Sscanf(e.posted("pick"), "%d,%d", &spot.Point.X, &spot.Point.Y)
		in := slices.IndexFunc(shot.scene.Panes, func(pane *scene.Pane) bool { return spot.Point.In(pane.Window.Frame) })
		if err != nil || in < 0 {
			return nil, stale
		}
		spot.Window = shot.scene.Panes[in].Window
	}
	return e.app.Compiler().TargetAt(e.r.Context(), e.routine, (&locate.Tracker{Now: shot.scene}).Place(spot), shot.picture)
}
