package action

import (
	"context"
	"encoding/json"
	"fmt"
	"image"

	"github.com/google/jsonschema-go/jsonschema"
)

// Effect says whether a tool can change anything.
type Effect string

// The effects.
const (
	Read   Effect = "read"
	Write  Effect = "write"
	ByTool Effect = "by the tool" // each call's Intent says which
)

// RoutinePrefix begins the name of each saved routine's tool.
const RoutinePrefix = "routine__"

// Tool is the one declaration of an action. The model's tool, the MCP tool and the reference page are made from it.
type Tool struct {
	Name        string
	Description string // states the tool's limits
	Effect      Effect
	Schema      *jsonschema.Schema // its own arguments; FullSchema adds the common ones
	Traits

	Desktop      bool   // it needs the desktop, and takes the window argument
	Verbatim     bool   // all its arguments are another program's, so none is read as a common one
	Server       string // the MCP server that it belongs to
	Instructions string // what that server says of how to use its tools
	Denied       string // why it can be seen but not called
	Missing      error  // why it cannot work here; it is then not offered

	// Prepare validates the arguments and locates what they name. It changes nothing, and may be called again.
	// Beside an error it may return a step with as much of the intent as is known, so that a denial still shows.
	Prepare func(ctx context.Context, req Request) (*Step, error)
}

// Traits tell routines, models and MCP hosts how to treat a tool. The zero value is safe for any new one.
type Traits struct {
	ReadsBack   bool     // it confirms its own effect, so a routine's last step needs no expect
	Explores    bool     // it only informs whoever chooses the actions, so a saved routine leaves it out
	Essential   bool     // a read that a saved routine keeps, although no value comes of it
	Cancellable bool     // a dialog's Cancel takes it back
	OpensWindow bool     // it works in a window that is not there yet
	Secrets     []string // the arguments in which it fills in secrets
	Gesture     Gesture  // how it works a form

	Arranges bool // it only changes what is in view, so its success makes up for no failed write
	Harmless bool // its failure leaves no task undone

	MayWrite bool     // a read that an argument can make click or save, so MCP hosts are told that it writes
	Commits  bool     // it often saves or sends, so MCP hosts are shown expect, timeout and repeat
	Waits    bool     // timeout sets how long it runs
	Headless bool     // a model gets its schema where there is no desktop
	Brief    string   // a short description, which marks a tool that a model gets in every request
	Usual    []string // the arguments that are shown with Brief; it still takes the others
}

// Gesture is the kind of input with which a desktop tool works a form. A tool that has none enters and saves nothing.
type Gesture int

// The gestures.
const (
	NoGesture Gesture = iota
	Clicking
	Pressing // a key or chord
	Typing
	Choosing
	Dragging
	Scrolling
)

// With returns the tool with these traits.
func (t Tool) With(traits Traits) Tool {
	t.Traits = traits
	return t
}

// Request is a call on its way to a tool.
type Request struct {
	Common
	Args  json.RawMessage // the tool's own arguments
	Seen  image.Image     // see Call
	Scope *Scope
}

// Step is a prepared action. The engine calls its parts in order, and only if the gate agrees. Only Ready is repeated.
type Step struct {
	Intent Intent

	// Ready, if set, runs after the gate. It raises the window and checks the target again, but presses nothing.
	Ready func(ctx context.Context) error
	// Shown, if set, lists the values in the window that the step acts on, as they were last observed.
	Shown func() []Shown
	// Perform does it, and fills in the result. A write sets Sent before the first thing that it cannot take back.
	Perform func(ctx context.Context, result *Result) error
	// Verify, if set, waits for things to settle and sets the outcome. With wait false, an expectation has already
	// been waited for, and one look is enough.
	Verify func(ctx context.Context, result *Result, wait bool) error
}

// Define declares a tool whose arguments are the struct A. A field without omitempty is required; the tag jsonschema
// describes it, and the tag enum lists its values between commas.
func Define[A any](name string, effect Effect, description string,
	prepare func(ctx context.Context, req Request, args A) (*Step, error),
) Tool {
	schema := SchemaFor[A]()
	return Tool{
		Name: name, Description: description, Effect: effect, Schema: schema,
		Prepare: func(ctx context.Context, req Request) (*Step, error) {
			var args A
			err := DecodeStrict(req.Args, &args)
			if err == nil {
				err = checkArguments(schema, req.Args)
			}
			if err != nil {
				return nil, fmt.Errorf("%w; %s takes %s", err, name, signature(schema))
			}
			return prepare(ctx, req, args)
		},
	}
}
