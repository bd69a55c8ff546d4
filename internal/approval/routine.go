package approval

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/disk"
	"deskbot/internal/gate"
)

// Routine is a routine's file, as far as approving it goes.
type Routine struct {
	Name, Tool string
	Path       string
	Digest     []byte   // of all that decides what it does
	Writes     []string // the tools of its steps that write
	Listing    string   // its steps, for the person
}

// ApproveRoutine asks once for a whole routine, and reports whether its steps are covered. A person's yes is stored
// under home, and holds while the digest stays the same. --yes is not stored.
func (r Rules) ApproveRoutine(ctx context.Context, home string, routine Routine) (covered bool, err error) {
	if r.Yes || !slices.ContainsFunc(routine.Writes, func(tool string) bool { return !r.Lists(tool) }) {
		return false, nil
	}
	file := filepath.Join(home, "approved", fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(routine.Path))))
	record := fmt.Appendf(nil, `{"format":1,"sha256":"%x"}`, routine.Digest)
	stored, err := os.ReadFile(file)
	if slices.Equal(stored, record) || r.Lists(routine.Name, routine.Tool) {
		return true, nil
	}
	summary := "the routine " + routine.Name
	edited := err == nil
	if edited {
		summary += ", which has changed since it was approved,"
	}
	if r.Prompt != nil {
		summary = "run " + summary + " now and until its file changes" + routine.Listing
	}
	intent := action.Intent{Tool: routine.Tool, Effect: action.Write, Summary: summary}
	if _, err := r.ask(ctx, Request{Intent: intent, Verdict: gate.Verdict{Tier: gate.Ask}, List: true, Edited: edited}); err != nil {
		return false, err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return false, err
	}
	return true, disk.WriteFile(file, record, 0o600)
}
