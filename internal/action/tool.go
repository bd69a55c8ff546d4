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

	Desktop  bool   // it needs the desktop, and takes the window argument
	Verbatim bool   // all its arguments are another program's, so none is read as a common one
	Server   string // the MCP server that it belongs to
	Denied   string // why it can be seen but not called
	Missing  error  // why it cannot work here; it is then not offered

	// Prepare validates the arguments and locates what they name. It changes nothing, and may be called again.
	// Beside an error it may return a step with as much of the intent as is known, so that a denial still shows.
	Prepare func(ctx context.Context, req Request) (*Step, error)
}

// Request is a call on its way to a tool.
type Request struct {
	Common
	Args  json.RawMessage // the tool's own arguments
	Seen  image.Image     // see Call
	Scope *Scope
}

// Step is a prepared action. The engine calls its parts in order, each at most once, and only if the gate agrees.
type Step struct {
	Intent Intent

	// Ready, if set, runs after the gate. It raises the window and checks the target again, but presses nothing.
	Ready func(ctx context.Context) error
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
