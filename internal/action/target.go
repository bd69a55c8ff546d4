package action

import (
	"encoding/json"
	"fmt"
	"regexp"

	"deskbot/internal/desktop"
)

// Target says what an action is aimed at, in exactly one of its forms. The tag schema gives a key's type and
// description for models and MCP hosts. The keys without it are for saved routines, and are not advertised.
type Target struct {
	Ref string `json:"ref,omitempty" schema:"string,an element of the scene"`

	Text    string  `json:"text,omitempty" schema:"string,its whole name or label"`
	Type    string  `json:"type,omitempty" schema:"string,its role"`
	Near    *Target `json:"near,omitempty" schema:"string,text in its row or beside it"`
	Nth     *int    `json:"nth,omitempty" schema:"integer,from 1"` // from 1, in reading order
	Partial bool    `json:"partial,omitempty" schema:"boolean"`

	Row    string `json:"row,omitempty" schema:"string,a text in a cell's row"`
	Column string `json:"column,omitempty" schema:"string,its heading"`
	Cell   string `json:"cell,omitempty" schema:"string,B3"`

	Template  string  `json:"template,omitempty" schema:"string,a picture file"`
	Threshold float64 `json:"threshold,omitempty"`

	Anchor  *Target `json:"anchor,omitempty" schema:"target,another target"`
	Offset  *Point  `json:"offset,omitempty" schema:"point,from the anchor"` // from the anchor's centre, in pixels at 96 DPI
	Corner  string  `json:"corner,omitempty"`                                // of the window's frame, as an anchor: top_left, top_right, …
	Colours string  `json:"colours,omitempty"`                               // what must show at an anchor's point that has no template; see scene.Colours

	Describe string `json:"describe,omitempty" schema:"string,for a vision model"`

	X  *int     `json:"x,omitempty" schema:"integer"`
	Y  *int     `json:"y,omitempty" schema:"integer"`
	NX *float64 `json:"nx,omitempty" schema:"number"`
	NY *float64 `json:"ny,omitempty" schema:"number"`

	Window string   `json:"window,omitempty" schema:"string"`
	Or     []Target `json:"or,omitempty"` // further ways to find the same thing, tried when this one finds nothing
}

// Form is the way in which a target names its place.
type Form string

// The forms of a target.
const (
	ByRef      Form = "ref"
	ByText     Form = "text"
	ByTemplate Form = "template"
	ByAnchor   Form = "anchor"
	ByCorner   Form = "corner"
	ByVision   Form = "describe"
	ByPixel    Form = "x and y"
	ByFraction Form = "nx and ny"
)

var refPattern = regexp.MustCompile(`^[ew][0-9]+$`)

// IsRef reports whether s is written like the ref of an element or window.
func IsRef(s string) bool { return refPattern.MatchString(s) }

// forms lists the forms that t uses. A template may accompany an anchor, to correct it, or a description.
func (t Target) forms() []Form {
	var forms []Form
	add := func(form Form, used bool) {
		if used {
			forms = append(forms, form)
		}
	}
	add(ByRef, t.Ref != "")
	add(ByAnchor, t.Anchor != nil)
	add(ByCorner, t.Corner != "")
	add(ByVision, t.Describe != "")
	add(ByTemplate, t.Template != "" && t.Anchor == nil && t.Describe == "")
	add(ByPixel, t.X != nil || t.Y != nil)
	add(ByFraction, t.NX != nil || t.NY != nil)
	add(ByText, t.Text != "" || t.Row != "" || t.Cell != "" || t.Type != "" && len(forms) == 0)
	return forms
}

// Form returns the form of a valid target.
func (t Target) Form() Form { return t.forms()[0] }

// Validate reports a target that names no place, or more than one.
func (t Target) Validate() error {
	_, isAddress := desktop.CellPlace(t.Cell)
	switch forms := t.forms(); {
	case len(forms) == 0:
		return Errorf(BadArguments, `a target needs one of ref, text, template, anchor, describe, x and y, or nx and ny`)
	case len(forms) > 1:
		return Errorf(BadArguments, "a target has one form, but this gives both %s and %s", forms[0], forms[1])
	case (t.X == nil) != (t.Y == nil) || (t.NX == nil) != (t.NY == nil):
		return Errorf(BadArguments, "a point needs both %s", forms[0])
	case (t.Row == "") != (t.Column == "") || t.Row != "" && t.Text != "":
		return Errorf(BadArguments, "a cell is named by row and column, and has no text")
	case t.Cell != "" && (!isAddress || t.Text != "" || t.Row != ""):
		return Errorf(BadArguments, "cell is an address such as B3, and has no text or row")
	case t.Nth != nil && *t.Nth < 1:
		return Errorf(BadArguments, "nth counts from 1")
	case t.Offset != nil && t.Anchor == nil:
		return Errorf(BadArguments, "offset needs an anchor")
	case t.Colours != "" && t.Anchor == nil:
		return Errorf(BadArguments, "colours needs an anchor")
	case t.Threshold < 0 || t.Threshold > 1:
		return Errorf(BadArguments, "threshold is between 0 and 1")
	}
	return nil
}

// UnmarshalJSON reads and validates a target. A bare string stands for a ref or a text.
func (t *Target) UnmarshalJSON(data []byte) error {
	type fields Target
	var short string
	switch {
	case json.Unmarshal(data, &short) != nil:
		if err := DecodeStrict(data, (*fields)(t)); err != nil {
			return fmt.Errorf("target: %w", err)
		}
	case IsRef(short):
		*t = Target{Ref: short}
	default:
		*t = Target{Text: short}
	}
	return t.Validate()
}

func (t Target) String() string { return string(Encode(t)) }
