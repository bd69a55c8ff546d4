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
	for _, step := range r.Steps {
		if s.tools.writes(step) {
			subject.Writes = append(subject.Writes, step.Action)
		}
	}
	s.approved, err = s.outer.Approvals().ApproveRoutine(ctx, s.runner.Home, subject)
	return err
}

// digest covers all that decides what the routine does.
func (r *Routine) digest() []byte {
	sum := sha256.New()
	fmt.Fprintf(sum, "%x", sha256.Sum256(r.Source))
	for _, picture := range r.pictures() {
		data, _ := os.ReadFile(r.picturePath(picture)) // one that is missing fails its step
		fmt.Fprintf(sum, "%x", sha256.Sum256(data))
	}
	return sum.Sum(nil)
}

// StepsDigest is the same for routines that do the same in the same program, whatever their names and their checks.
func (r *Routine) StepsDigest() string {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %q", r.Windows, r.Apps)
	for _, step := range r.Steps {
		if step.Optional {
			continue
		}
		fmt.Fprintf(sum, "\n%s", step.Action)
		for _, arg := range step.Args.Items {
			if arg.Key != "expect" && arg.Key != "timeout" && arg.Key != "comment" {
				fmt.Fprintf(sum, " %s: %s", arg.Key, arg.inline(nil))
			}
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// listing shows the steps to the person who is to approve them.
func (r *Routine) listing() string {
	var out strings.Builder
	if r.Windows != nil {
		fmt.Fprintf(&out, ", in %q", r.Windows)
	}
	if r.Apps != nil {
		fmt.Fprintf(&out, " (%s)", strings.Join(r.Apps, ", "))
	}
	for i, step := range r.Steps[:min(len(r.Steps), maxListed)] {
		fmt.Fprintf(&out, "\n  %d. %s", i+1, step)
	}
	if more := len(r.Steps) - maxListed; more > 0 {
		fmt.Fprintf(&out, "\n  and %d more steps, in %s", more, r.Path)
	}
	return out.String()
}
