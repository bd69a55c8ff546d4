package console

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/disk"
	"deskbot/internal/journal"
	"deskbot/internal/markup"
	"deskbot/internal/routine"
	"deskbot/internal/scene"
)

const (
	// thumbnailRuns is how many of the latest runs are searched for pictures, and thumbnailJournal the largest that is read.
	thumbnailRuns    = 20
	thumbnailJournal = 4 << 20
)

// thumbnails are small pictures of the targets of steps. They are named by window and target, so that they outlast
// the routine's name and the runs that they were cut from.
type thumbnails struct {
	dir      string
	searched sync.Map // by a routine's version and a run
}

func thumbnailName(r *routine.Routine, step *routine.Step) string {
	return digest(windowOf(r, step)+"\n"+step.Caption()) + ".png"
}

// missing lists the steps that name a target of which there is no picture.
func (t *thumbnails) missing(r *routine.Routine) []*routine.Step {
	return slices.DeleteFunc(slices.Clone(r.Steps), func(step *routine.Step) bool {
		_, err := os.Stat(filepath.Join(t.dir, thumbnailName(r, step)))
		return err == nil || step.Caption() == ""
	})
}

// keep cuts a box out of a picture, with its label and an outline.
func (t *thumbnails) keep(name string, picture *image.RGBA, box image.Rectangle) {
	around := image.Rect(box.Min.X-90, box.Min.Y-12, min(box.Max.X, box.Min.X+150)+12, min(box.Max.Y, box.Min.Y+50)+12)
	if !box.Overlaps(picture.Rect) {
		return
	}
	cut := image.NewRGBA(around.Intersect(picture.Rect))
	draw.Draw(cut, cut.Rect, image.NewUniform(color.RGBA{R: 0xf0, G: 0x37, B: 0x2b, A: 0xff}), image.Point{}, draw.Src)
	outer := box.Inset(-3)
	for _, part := range []image.Rectangle{
		box.Inset(-1), {cut.Rect.Min, image.Pt(cut.Rect.Max.X, outer.Min.Y)}, {cut.Rect.Min, image.Pt(outer.Min.X, cut.Rect.Max.Y)},
		{image.Pt(outer.Max.X, cut.Rect.Min.Y), cut.Rect.Max}, {image.Pt(cut.Rect.Min.X, outer.Max.Y), cut.Rect.Max},
	} {
		draw.Draw(cut, part, picture, part.Min, draw.Src)
	}
	var data bytes.Buffer
	if png.Encode(&data, cut) == nil && os.MkdirAll(t.dir, 0o700) == nil {
		_ = disk.WriteFile(filepath.Join(t.dir, name), data.Bytes(), 0o600) // the step is shown without
	}
}

func (t *thumbnails) fromSnapshot(r *routine.Routine, shot *snapshot) {
	for _, step := range t.missing(r) {
		at := slices.IndexFunc(shot.choices, func(e *scene.Element) bool { return scene.SameName(e.Name, step.Caption()) })
		if at >= 0 && cmp.Or(windowOf(r, step), shot.window) == shot.window {
			t.keep(thumbnailName(r, step), shot.picture, shot.choices[at].Box)
		}
	}
}

// fromRuns cuts the missing pictures from runs that worked the same controls.
func (t *thumbnails) fromRuns(r *routine.Routine, logs string) {
	ids, _ := journal.List(logs)
	for _, id := range ids[:min(len(ids), thumbnailRuns)] {
		missing, dir := t.missing(r), filepath.Join(logs, id)
		if len(missing) == 0 {
			return
		}
		if journal.Live(dir) || journal.Progress(dir) > thumbnailJournal {
			continue
		}
		if _, done := t.searched.LoadOrStore(versionOf(r)+id, true); done {
			continue
		}
		if run, err := journal.Read(logs, id); err == nil {
			t.fromRun(r, missing, run)
		}
	}
}

func (t *thumbnails) fromRun(r *routine.Routine, steps []*routine.Step, run *journal.Run) {
	attempts := run.Attempts()
	for _, step := range steps {
		at := slices.IndexFunc(attempts, func(a journal.Attempt) bool { return a.Before != nil && aimsAt(a.Intent, r, step) })
		if at < 0 {
			continue
		}
		if picture, err := run.Load(attempts[at].Before); err == nil {
			t.keep(thumbnailName(r, step), picture, attempts[at].Intent.Control.Box.Rect())
		}
	}
}

func aimsAt(intent *action.Intent, r *routine.Routine, step *routine.Step) bool {
	if intent == nil || intent.Control == nil || intent.Window == nil || !scene.SameName(intent.Control.Name, step.Caption()) {
		return false
	}
	in, name := intent.Window, windowOf(r, step)
	return name == "" || len(scene.Windows{{Kind: desktop.KindWindow, Title: cmp.Or(in.Main, in.Title), App: in.App, Class: in.Class}}.Named(name)) > 0
}

// thumbnailOf shows a step's target: its thumbnail, or else the picture by which the routine finds it.
func (v *visit) thumbnailOf(r *routine.Routine, n routine.Node) markup.HTML {
	if n.Control {
		return markup.HTML{}
	}
	name := thumbnailName(r, n.Step)
	if _, err := os.Stat(filepath.Join(v.thumbnails.dir, name)); err != nil {
		data, err := os.ReadFile(n.Template())
		name = digest(string(data)) + ".png"
		if err != nil || os.MkdirAll(v.thumbnails.dir, 0o700) != nil || !strings.HasPrefix(http.DetectContentType(data), "image/") ||
			disk.WriteFile(filepath.Join(v.thumbnails.dir, name), data, 0o600) != nil {
			return markup.HTML{}
		}
	}
	return el("span.thumb", el("img", attr("src", "/thumbnails/"+name), attr("alt", v.say("Its target"))))
}

func (v *visit) thumbnail() {
	http.ServeFile(v.w, v.r, filepath.Join(v.thumbnails.dir, filepath.Base(filepath.Clean("/"+v.r.PathValue("file")))))
}
