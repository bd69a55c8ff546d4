package gui

import (
	"context"
	"encoding/json"
	"image"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/deadline"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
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
func (c *Controller) Look(ctx context.Context, scope *action.Scope, look Look) (View, error) {
	o, err := c.begin(ctx, action.Request{Scope: scope, Common: action.Common{Window: look.Window}}, false)
	if err != nil {
		return View{}, err
	}
	if look.OCR {
		o.Sense = scene.AllSenses
	}
	doc, err := o.describe(ctx, scene.Layout{Budget: look.Budget})
	if err != nil {
		return View{}, err
	}
	view := View{Text: doc.Text, Data: action.Encode(doc), Outline: o.Now.Outline(look.Budget), Scene: o.Now}
	if look.Picture {
		view.Picture, err = o.scenePicture(ctx)
	}
	if err == nil && look.Picture && look.Marks {
		view.Marked = o.Now.Marked(view.Picture)
	}
	return view, err
}

func (o *operation) describe(ctx context.Context, layout scene.Layout) (doc scene.Document, err error) {
	if err := o.Enter(ctx, o.Window); err != nil {
		return doc, action.AsError(err)
	}
	if o.Now.Monitors, err = o.Desk.Monitors(ctx); err != nil {
		return doc, err
	}
	if err := o.Observer.Name(ctx, o.Now); err != nil {
		return doc, err
	}
	verify.AddToBackdrop(o.Scope.Backdrop, o.Now)
	*o.Scope.Attention = action.Attention{Launched: o.Scope.Attention.Launched}
	o.WorkIn(o.Now.Windows, o.Home)
	return o.Now.Document(layout), nil
}

// scenePicture shows the locked or named window, or else the whole monitor that the scene's window is on.
func (o *operation) scenePicture(ctx context.Context) (*image.RGBA, error) {
	if len(o.Scope.Locks) > 0 || o.Window != "" {
		return o.FamilyPicture(ctx)
	}
	monitor, err := o.ChosenMonitor(o.Now.Monitors)
	if at := slices.IndexFunc(o.Now.Monitors, func(m desktop.Monitor) bool { return scene.Centre(o.Home.Frame).In(m.Bounds) }); at >= 0 && o.Home.ID != 0 {
		monitor, err = o.Now.Monitors[at], nil
	}
	if err != nil {
		return nil, err
	}
	return o.Observer.Screenshot(ctx, o.Now, monitor.Bounds)
}

// reading is the step of a tool that only reads.
func reading(summary string, read func(context.Context, *action.Result) error) *action.Step {
	return &action.Step{Intent: action.Intent{Summary: summary}, Perform: read}
}

type observeArgs struct {
	OCR  bool   `json:"ocr,omitempty" jsonschema:"also read the pixels, if something that shows is missing"`
	Find string `json:"find,omitempty" jsonschema:"only what holds this text"`
	Page int    `json:"page,omitempty" jsonschema:"of a scene that did not fit, from 1"`
}

func (c *Controller) observeTool() action.Tool {
	traits := action.Traits{
		Explores: true, Usual: []string{"window", "find", "page", "ocr"},
		Brief: "List a window in full, or its lines with a text, and work in it.",
	}
	return define(c, "observe", action.Read, traits,
		"Describe a window's elements with their refs, and list the other windows.",
		func(_ context.Context, o *operation, args observeArgs) (*action.Step, error) {
			if args.OCR {
				o.Sense = scene.AllSenses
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

func (c *Controller) treeTool() action.Tool {
	return define(c, "ui_tree", action.Read, action.Traits{Explores: true},
		"List a window's control tree alone, with each element's box in pixels.",
		func(_ context.Context, o *operation, args treeArgs) (*action.Step, error) {
			o.Sense = scene.TreeOnly
			return reading("read the control tree", func(ctx context.Context, result *action.Result) error {
				doc, err := o.describe(ctx, scene.Layout{Page: args.Page, Boxes: true})
				result.Text, result.Truncated = doc.Text, doc.Partial
				return err
			}), nil
		})
}

type lookArgs struct {
	Query string `json:"query" jsonschema:"a question about the picture"`
}

func (c *Controller) lookTool() action.Tool {
	tool := define(c, "look_at_screen", action.Read, action.Traits{Explores: true},
		"Ask a vision model about the window. It is slow and can be wrong: use it only for what the scene does not show.",
		func(_ context.Context, o *operation, args lookArgs) (*action.Step, error) {
			if c.opts.Grounder == nil {
				return nil, locate.ErrNoVision
			}
			return reading("look at the screen: "+args.Query, func(ctx context.Context, result *action.Result) error {
				o.Sense = scene.TreeOnly
				if err := o.Enter(ctx, o.Window); err != nil {
					return err
				}
				picture, err := o.FamilyPicture(ctx)
				if err != nil {
					return err
				}
				result.Via, result.Evidence.After = "vision", picture
				defer deadline.Suspend(ctx)() // a model has its own timeout
				result.Text, err = c.opts.Grounder.Answer(ctx, picture, args.Query)
				return err
			}), nil
		})
	if c.opts.Grounder == nil {
		tool.Missing = locate.ErrNoVision
	}
	return tool
}
