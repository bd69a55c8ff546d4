package action

import (
	"encoding/json"
	"image"
)

// Outcome says what was observed after a write.
type Outcome string

// The outcomes.
const (
	Confirmed  Outcome = "confirmed"  // the intended effect was read back
	Changed    Outcome = "changed"    // something changed, and Changes says what
	Unchanged  Outcome = "no_change"  // input was sent and nothing came of it
	Unverified Outcome = "unverified" // sent, and the effect cannot be shown either way
	Planned    Outcome = "planned"    // a dry run: judged, not performed
)

// Result is what came of one action.
type Result struct {
	Action  string   `json:"action"`
	OK      bool     `json:"ok"`
	Sent    bool     `json:"sent"` // something may have reached another program or the disk
	Outcome Outcome  `json:"outcome,omitempty"`
	Via     string   `json:"via,omitempty"` // the sense that found the target: tree, ocr, template, anchor, vision, point
	Point   *Point   `json:"point,omitempty"`
	Located *bool    `json:"located,omitempty"` // false for a planned action whose target does not exist yet
	Changes []string `json:"changes,omitempty"`
	Diff    []Change `json:"diff,omitempty"` // those of the changes that are on the screen, as data

	Error      Code        `json:"error,omitempty"`
	Detail     string      `json:"detail,omitempty"`
	Candidates []Candidate `json:"candidates,omitempty"`
	Available  []string    `json:"available,omitempty"`
	Actual     *string     `json:"actual,omitempty"`

	Text      string          `json:"text,omitempty"` // what was read, or what a command or tool printed
	Data      json.RawMessage `json:"data,omitempty"` // the same in a tool's own structure, for programs
	Path      string          `json:"path,omitempty"` // the absolute path of the file read or written
	ExitCode  *int            `json:"exit_code,omitempty"`
	Status    int             `json:"status,omitempty"` // of an HTTP answer
	Truncated bool            `json:"truncated,omitempty"`

	// Pictures are for the caller, who sizes and encodes them. Those of the screen have desktop coordinates as bounds.
	Pictures []image.Image `json:"-"`
	Evidence Evidence      `json:"-"`
	Exact    Exact         `json:"-"`
	// Withheld says that the text to type was kept out of the journal, since it may be a password.
	Withheld bool `json:"-"`
	// Declined says that the person refused this action and gave no reason, which ends a run.
	Declined bool `json:"-"`
}

// Exact is what was read, with any secret still in it. It is for entering elsewhere, and is never shown or stored.
type Exact struct{ Text, Path string }

// Evidence is what the journal keeps of a write besides its result.
type Evidence struct {
	After   image.Image `json:"-"`
	Area    *Box        `json:"area,omitempty"`    // around the pixels that changed
	Checks  []Expect    `json:"checks,omitempty"`  // expectations that the observed effect meets, the most telling first
	Message string      `json:"message,omitempty"` // what a message box that opened says
	Failed  bool        `json:"failed,omitempty"`  // that message is an error

	Response *Response `json:"response,omitempty"` // to the intent's Form
}

// Fail records err in the result.
func (r *Result) Fail(err error) {
	e := AsError(err)
	r.OK, r.Error, r.Detail = false, e.Code, e.Detail
	r.Candidates, r.Available, r.Actual = e.Candidates, e.Available, e.Actual
}

// Err returns the result's failure, or nil.
func (r Result) Err() error {
	if r.OK {
		return nil
	}
	return &Error{Code: r.Error, Detail: r.Detail, Candidates: r.Candidates, Available: r.Available, Actual: r.Actual}
}

// Point is [x, y] in physical pixels of the desktop.
type Point [2]int

// PointOf converts p.
func PointOf(p image.Point) *Point { return &Point{p.X, p.Y} }

// Pt converts back.
func (p Point) Pt() image.Point { return image.Pt(p[0], p[1]) }

// Box is [x1, y1, x2, y2] in physical pixels of the desktop.
type Box [4]int

// BoxOf converts r.
func BoxOf(r image.Rectangle) Box { return Box{r.Min.X, r.Min.Y, r.Max.X, r.Max.Y} }

// Rect converts back, without putting swapped corners right.
func (b Box) Rect() image.Rectangle {
	return image.Rectangle{Min: image.Pt(b[0], b[1]), Max: image.Pt(b[2], b[3])}
}
