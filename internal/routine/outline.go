package routine

import (
	"fmt"
	"strings"
)

// Line is one line of a routine's outline.
type Line struct {
	Depth int    `json:"depth"`
	Step  int    `json:"step,omitempty"` // an action's number
	Line  int    `json:"line,omitempty"` // in its own file
	Text  string `json:"text"`
}

func (l Line) String() string {
	if l.Step == 0 {
		return strings.Repeat("  ", l.Depth) + l.Text
	}
	return fmt.Sprintf("%s%d. %s", strings.Repeat("  ", l.Depth), l.Step, l.Text)
}

// Outline lists all that the routine may do, with the steps of the routines that it calls.
func (r *Routine) Outline() []Line { return r.outline(0) }

func (r *Routine) outline(depth int) (lines []Line) {
	part := func(heading string, block []statement) {
		if block != nil {
			lines = append(append(lines, Line{Depth: depth, Text: heading}), outlineOf(block, depth+1)...)
		}
	}
	if r.setup == nil && r.popups == nil && r.recover == nil {
		return outlineOf(r.body, depth)
	}
	part("setup:", r.setup)
	for _, p := range r.popups {
		part("popups: "+p.step.String(), p.body)
	}
	part("steps:", r.body)
	part("recover:", r.recover)
	return lines
}

func outlineOf(block []statement, depth int) (lines []Line) {
	for _, s := range block {
		line := Line{Depth: depth, Line: s.head().Line, Text: s.head().String()}
		if !s.head().control {
			line.Step = s.head().Number
		}
		lines = append(lines, line)
		for i, inner := range s.blocks() {
			if i > 0 && inner != nil {
				lines = append(lines, Line{Depth: depth, Text: "else:"})
			}
			lines = append(lines, outlineOf(inner, depth+1)...)
		}
		if c, isCall := s.(*call); isCall && c.callee != nil {
			lines[len(lines)-1].Text += c.callee.scope()
			lines = append(lines, c.callee.outline(depth+1)...)
		}
	}
	return lines
}

// scope says where the routine works, as the end of a sentence.
func (r *Routine) scope() (words string) {
	if r.Windows != nil {
		words = fmt.Sprintf(", in %q", r.Windows)
	}
	if r.Apps != nil {
		words += fmt.Sprintf(" (%s)", strings.Join(r.Apps, ", "))
	}
	return words
}
