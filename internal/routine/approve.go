package routine

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"strings"

	"deskbot/internal/approval"
)

// maxListed is the most steps that a question shows.
const maxListed = 60

// Approve asks once for the whole routine, unless an earlier yes covers it.
func (s *Session) Approve(ctx context.Context) (err error) {
	if s.outer.Options().DryRun {
		return nil
	}
	r := s.routine
	subject := approval.Routine{Name: r.Name, Tool: r.ToolName(), Path: r.Path, Digest: r.digest(), Listing: r.listing()}
	for _, member := range r.family() {
		for _, step := range member.Steps {
			if s.tools.writes(step) {
				subject.Writes = append(subject.Writes, step.Action)
			}
		}
	}
	if r.foreign {
		subject.Writes = append(subject.Writes, subject.Tool)
	}
	s.approved, err = s.outer.Approvals().ApproveRoutine(context.WithValue(ctx, approvalKey{}, r), s.runner.Home, subject)
	return err
}

// digest covers all that decides what the routine does.
func (r *Routine) digest() []byte {
	sum := sha256.New()
	fmt.Fprintf(sum, "%x", sha256.Sum256(r.Source))
	for _, picture := range r.pictures() {
		data, _ := os.ReadFile(r.resolve(picture.Text)) // one that is missing fails its step
		fmt.Fprintf(sum, "%x", sha256.Sum256(data))
	}
	for _, c := range r.calls {
		fmt.Fprintf(sum, "%q %x", c.callee.Path, c.callee.digest())
	}
	return sum.Sum(nil)
}

// StepsDigest is the same for routines that do the same in the same program, whatever their names and their checks.
func (r *Routine) StepsDigest() string {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %q", r.Windows, r.Apps)
	walk(r.body, func(s statement) {
		step := s.head()
		if step.Optional {
			return
		}
		fmt.Fprintf(sum, "\n%s", step.Action)
		for _, arg := range step.Args.Items {
			if arg.Key != "expect" && arg.Key != "timeout" && arg.Key != "comment" {
				fmt.Fprintf(sum, " %s: %s", arg.Key, arg.inline(nil))
			}
		}
	})
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// listing shows the steps to the person who is to approve them.
func (r *Routine) listing() string {
	var out strings.Builder
	out.WriteString(r.scope())
	lines := r.outline(1)
	for _, line := range lines[:min(len(lines), maxListed)] {
		fmt.Fprintf(&out, "\n%s", line)
	}
	if more := len(lines) - maxListed; more > 0 {
		fmt.Fprintf(&out, "\n  and %d more steps, in %s", more, r.Path)
	}
	return out.String()
}
