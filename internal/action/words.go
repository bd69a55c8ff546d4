package action

import (
	"fmt"
	"slices"
	"strings"
)

// Remarks lists what there is to tell a person of a result besides its outcome or error code: the changes, and then
// the detail.
func (r Result) Remarks() []string {
	remarks := slices.Clone(r.Changes)
	if r.Located != nil && !*r.Located {
		remarks = append(remarks, "its target does not exist yet")
	}
	if r.Detail != "" && r.Outcome != Planned { // a plan's detail repeats the action
		remarks = append(remarks, r.Detail)
	}
	return remarks
}

// Failure words a failed result for a person: the code and the detail, and under them what might have been meant.
func (r Result) Failure() string {
	lines := []string{fmt.Sprintf("%s: %s", r.Error, r.Detail)}
	for _, c := range r.Candidates {
		line := fmt.Sprintf("%s %q", c.Role, c.Name)
		if c.Ref != "" {
			line += " [ref=" + c.Ref + "]"
		}
		lines = append(lines, strings.TrimSpace(line+" "+c.Row))
	}
	if len(r.Available) > 0 {
		lines = append(lines, strings.Join(r.Available, ", "))
	}
	return strings.Join(lines, "\n      ")
}
