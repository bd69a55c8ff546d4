package routine

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"strings"

	"deskbot/internal/approval"
	"deskbot/internal/engine"
)

// maxListed is the most steps that a question shows.
const maxListed = 60

// approve asks once for the whole routine, and reports whether its steps are covered.
func (rn *Runner) approve(ctx context.Context, job *engine.Job, r *Routine, tools toolset) (bool, error) {
	if job.Options().DryRun {
		return false, nil
	}
	subject := approval.Routine{Name: r.Name, Tool: r.ToolName(), Path: r.Path, Digest: r.digest(), Listing: r.listing()}
	for _, step := range r.Steps {
		if tools.writes(step) {
			subject.Writes = append(subject.Writes, step.Action)
		}
	}
	return job.Approvals().ApproveRoutine(ctx, rn.Home, subject)
}

// digest covers all that decides what the routine does.
func (r *Routine) digest() []byte {
	sum := sha256.New()
	fmt.Fprintf(sum, "%x", sha256.Sum256(r.source))
	for _, picture := range r.pictures() {
		data, _ := os.ReadFile(r.picturePath(picture)) // one that is missing fails its step
		fmt.Fprintf(sum, "%x", sha256.Sum256(data))
	}
	return sum.Sum(nil)
}

// listing shows the steps to the person who is to approve them.
func (r *Routine) listing() string {
	var out strings.Builder
	if r.Windows != nil {
		fmt.Fprintf(&out, ", in %q", r.Windows)
	}
	for i, step := range r.Steps[:min(len(r.Steps), maxListed)] {
		fmt.Fprintf(&out, "\n  %d. %s", i+1, step)
	}
	if more := len(r.Steps) - maxListed; more > 0 {
		fmt.Fprintf(&out, "\n  and %d more steps, in %s", more, r.Path)
	}
	return out.String()
}
