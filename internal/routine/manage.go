package routine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/engine"
	"deskbot/internal/numfmt"
)

// Check finds all that can be wrong with a routine without values or a desktop. One with parameters must also be fit
// for rows.
func (rn *Runner) Check(ctx context.Context, e *engine.Engine, r *Routine) error {
	s, err := rn.open(ctx, e, r)
	if err != nil {
		return err
	}
	given := standIns(r.LineColumns())
	for _, param := range r.Params {
		given[param.Name] = standIn
		if param.Format != nil && param.Format.IsDate() {
			given[param.Name], _, _ = numfmt.Regional().Show(sampleDay)
		}
	}
	line, err := r.bindLine(given)
	if err != nil {
		return err
	}
	if err := s.tools.check(r, given, []Values{line}); err != nil || r.Params == nil && r.Group == "" {
		return err
	}
	return s.CheckCommit()
}

// sampleDay is a date as a spreadsheet stores it.
const sampleDay = 45_000

// CheckUncalled reports a saved routine that runs r, and that would fail without it.
func (l Library) CheckUncalled(r *Routine) error {
	for _, entry := range l.List() {
		if entry.Routine == nil || entry.Routine.sameFile(r) {
			continue
		}
		for _, c := range entry.Routine.calls {
			if callee, err := entry.Routine.find(l, c.name); err == nil && callee.sameFile(r) {
				return action.Errorf(action.BadArguments, "the routine %s runs %s on line %d; change that first", entry.Name, r.Name, c.step.Line)
			}
		}
	}
	return nil
}

// Delete removes a saved routine, also one that cannot be read, and those of its pictures that no other uses.
func (l Library) Delete(name string) (path string, err error) {
	entries := l.List()
	at, err := l.indexOf(entries, name)
	if err != nil {
		return "", err
	}
	r := entries[at].Routine
	if r == nil {
		return entries[at].Path, os.Remove(entries[at].Path)
	}
	if err := l.CheckUncalled(r); err != nil {
		return "", err
	}
	if err := os.Remove(r.Path); err != nil {
		return "", err
	}
	others := slices.Delete(entries, at, at+1)
	for _, picture := range r.picturePaths() {
		inUse := func(e Entry) bool { return e.Routine == nil || slices.Contains(e.Routine.picturePaths(), picture) }
		folder := filepath.Dir(picture)
		if filepath.Ext(folder) != ".pictures" || filepath.Dir(folder) != r.folder() || slices.ContainsFunc(others, inUse) {
			continue
		}
		if fault := os.Remove(picture); !os.IsNotExist(fault) {
			err = errors.Join(err, fault)
		}
		_ = os.Remove(folder) // it goes with its last picture
	}
	return r.Path, err
}

func (r *Routine) picturePaths() (paths []string) {
	for _, picture := range r.pictures() {
		paths = append(paths, r.resolve(picture.Text))
	}
	return paths
}

// Destination is a field that a parameter goes into.
type Destination struct {
	Param string `json:"param"`
	Step  int    `json:"step"`
	Field string `json:"field"` // the step's action, if it names none
}

// Destinations lists where the parameters go, in the steps' order.
func (r *Routine) Destinations() (all []Destination) {
	for _, step := range r.rowSteps() {
		for _, param := range r.ParamNames() {
			if step.mentions(param) {
				all = append(all, Destination{param, step.Number, cmp.Or(step.caption(), step.Action)})
			}
		}
	}
	return all
}

// mentions reports whether a name stands in the step's arguments, apart from its expectation.
func (s *Step) mentions(name string) bool {
	return slices.ContainsFunc(s.Args.Items, func(arg *Value) bool {
		return arg.Key != "expect" && slices.ContainsFunc(arg.all(), func(part *Value) bool {
			return slices.Contains(split(part.Text), segment{placeholder, name})
		})
	})
}
