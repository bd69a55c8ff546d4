package gui

import (
	"context"
	"encoding/json"
	"image"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
)

// Look says what to observe.
type Look struct {
	Window  string // a ref, or part of a title or program name; by default the window that the job works in
	OCR     bool   // read the pixels even where there is a control tree
	Picture bool
	Marks   bool // draw the refs on the picture
	Budget  int  // for the text, in tokens; 0 for the default
}

// View is one observation.
type View struct {
	Text    string          // the scene, for a model or a person
	Data    json.RawMessage // the scene, for programs: a scene.Document
	Outline scene.Outline   // the scene, for the loop, which takes the secrets out of it
	Scene   *scene.Scene    // likewise
	Picture *image.RGBA     // of the locked window or else of its monitor, with desktop coordinates as its bounds
	Marked  *image.RGBA     // the same with the refs drawn on it
}

// Look observes the desktop. The job goes on to work in the window that it saw.
func (h *Hands) Look(ctx context.Context, scope *action.Scope, look Look) (View, error) {
	o, err := h.begin(ctx, action.Request{Scope: scope, Common: action.Common{Window: look.Window}}, false)
	if err != nil {
		return View{}, err
	}
	if look.OCR {
		o.sense = scene.AllSenses
	}
	doc, err := o.describe(ctx, scene.Layout{Budget: look.Budget})
	if err != nil {
		return View{}, err
	}
	view := View{Text: doc.Text, Data: action.Encode(doc), Outline: o.now.Outline(look.Budget), Scene: o.now}
	if look.Picture {
		view.Picture, err = o.scenePicture(ctx)
	}
	if err == nil && look.Picture && look.Marks {
		view.Marked = o.now.Marked(view.Picture)
	}
	return view, err
}

func (o *operation) describe(ctx context.Context, layout scene.Layout) (doc scene.Document, err error) {
	if err := o.enter(ctx, o.Window); err != nil {
		return doc, action.AsError(err)
	}
	if o.now.Monitors, err = o.desk.Monitors(ctx); err != nil {
		return doc, err
	}
	if err := o.eyes.Name(ctx, o.now); err != nil {
		return doc, err
	}
	o.addToBackdrop()
	*o.Scope.Attention = action.Attention{}
	o.attend(o.now.Windows, o.home)
	return o.now.Document(layout), nil
}

// scenePicture shows the locked or named window, or else the whole monitor that the scene's window is on.
func (o *operation) scenePicture(ctx context.Context) (*image.RGBA, error) {
	if len(o.Scope.Locks) > 0 || o.Window != "" {
		return o.familyPicture(ctx)
	}
	monitor, err := o.chosenMonitor(o.now.Monitors)
	if at := slices.IndexFunc(o.now.Monitors, func(m desktop.Monitor) bool { return scene.Centre(o.home.Frame).In(m.Bounds) }); at >= 0 && o.home.ID != 0 {
		monitor, err = o.now.Monitors[at], nil
	}
	if err != nil {
		return nil, err
	}
	return o.eyes.Photograph(ctx, o.now, monitor.Bounds)
}

// familyPicture shows the observed windows with their frames, even where others cover them.
func (o *operation) familyPicture(ctx context.Context) (*image.RGBA, error) {
	var area image.Rectangle
	for _, pane := range o.now.Panes {
		if !pane.Window.Minimized {
			area = area.Union(pane.Window.Frame)
		}
	}
	if area.Empty() {
		return nil, action.Errorf(action.TargetNotFound, "no window shows that a picture could be taken of; focus one first")
	}
	picture, err := o.eyes.Photograph(ctx, o.now, area)
	if err == nil && slices.ContainsFunc(o.now.Windows.Over(o.home, o.home.Client), func(w desktop.Window) bool { return o.now.Pane(w.ID) == nil }) {
		o.eyes.Overlay(picture, o.now)
	}
	return picture, err
}

// reading is the step of a tool that only reads.
func reading(summary string, read func(context.Context, *action.Result) error) *action.Step {
	return &action.Step{Intent: action.Intent{Summary: summary}, Perform: read}
}

type observeArgs struct {
	OCR  bool   `json:"ocr,omitempty" jsonschema:"also read the pixels, if something that shows is missing"`
	Find string `json:"find,omitempty" jsonschema:"list only what holds this text"`
	Page int    `json:"page,omitempty" jsonschema:"of a scene that did not fit, from 1"`
}

func (h *Hands) observeTool() action.Tool {
	return define(h, "observe", action.Read,
		"Describe a window's elements with their refs, and list the other windows. A long scene comes in pages.",
		func(_ context.Context, o *operation, args observeArgs) (*action.Step, error) {
			if args.OCR {
				o.sense = scene.AllSenses
			}
			return reading("observe", func(ctx context.Context, result *action.Result) error {
				doc, err := o.describe(ctx, scene.Layout{Find: args.Find, Page: args.Page})
				result.Text, result.Truncated = doc.Text, doc.Partial
				return err
			}), nil
		})
}

type treeArgs struct {
	Page int `json:"page,omitempty"`
}

func (h *Hands) treeTool() action.Tool {
	return define(h, "ui_tree", action.Read, "List a window's control tree alone, with each element's box in pixels.",
		func(_ context.Context, o *operation, args treeArgs) (*action.Step, error) {
			o.sense = scene.TreeOnly
			return reading("read the control tree", func(ctx context.Context, result *action.Result) error {
				doc, err := o.describe(ctx, scene.Layout{Page: args.Page, Boxes: true})
				result.Text, result.Truncated = doc.Text, doc.Partial
				return err
			}), nil
		})
}
