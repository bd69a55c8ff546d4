package routine

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"deskbot/internal/action"
)

// maxCalls is how many times a routine may name others, counting those that they name.
const maxCalls = 100

// call is run: another routine as a step.
type call struct {
	control
	name   string
	with   []*Value
	callee *Routine // its own copy, once the caller is linked
}

func (r *Routine) parseCall(c control, v *Value) (statement, error) {
	with := v.Get("with")
	s := &call{control: c, name: strings.TrimSpace(v.Get("run").Text), with: with.entries()}
	if s.name == "" || strings.Contains(s.name, "{{") {
		return nil, r.errorAt(v.Line, "run takes a routine's name or path, written out so that approval can cover it")
	}
	if with != nil && with.Kind != Map || slices.ContainsFunc(s.with, func(value *Value) bool { return value.Kind != Scalar }) {
		return nil, r.errorAt(v.Line, "with gives the other routine's parameters, such as {user: clerk}")
	}
	r.calls = append(r.calls, s)
	return s, nil
}

// Link reads the routines that r calls, from beside its file or else from the library, and makes the checks that
// need them. It may be called again.
func (r *Routine) Link(library Library) error {
	r.linking.Do(func() { r.linkErr = r.link(library, nil, new(maxCalls)) })
	return r.linkErr
}

func (r *Routine) link(library Library, callers []*Routine, budget *int) (err error) {
	callers = append(slices.Clone(callers), r)
	for _, c := range r.calls {
		*budget--
		if *budget < 0 {
			return r.errorAt(c.step.Line, "a routine may run others %d times, counting those that they run", maxCalls)
		}
		if c.callee == nil { // otherwise it came in a bundle
			c.callee, err = r.find(library, c.name)
		}
		if err != nil {
			return r.errorAt(c.step.Line, "%v", err)
		}
		if slices.ContainsFunc(callers, c.callee.sameFile) {
			return r.errorAt(c.step.Line, "%s would run itself, in a cycle through %s", c.callee.Name, r.Name)
		}
		if c.callee.Group != "" {
			return r.errorAt(c.step.Line, "%s has a group, so only a file of rows can run it", c.callee.Name)
		}
		if err := c.callee.link(library, callers, budget); err != nil {
			return err
		}
	}
	return r.analyze()
}

func (r *Routine) find(library Library, name string) (*Routine, error) {
	for _, extension := range []string{"", ".yaml", ".yml"} {
		path := r.resolve(name + extension)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return Load(path)
		}
	}
	return library.Named(name)
}

func (r *Routine) sameFile(other *Routine) bool { return samePath(r.Path, other.Path) }

func (r *Routine) folder() string { return filepath.Dir(r.Path) }

// resolve returns the path of a file that the routine names.
func (r *Routine) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.folder(), path)
}

// family lists the routine and all that it calls, as far as they are linked.
func (r *Routine) family() []*Routine {
	all := []*Routine{r}
	for _, c := range r.calls {
		if c.callee != nil {
			all = append(all, c.callee.family()...)
		}
	}
	return all
}

// bind returns the values that the other routine gets, and those of them that name a secret.
func (c *call) bind(values Values) (bound, mentions Values, err error) {
	given, mentions := Values{}, Values{}
	for _, value := range c.with {
		given[value.Key] = fillPlain(value.Text, values)
		parts := split(value.Text)
		if !slices.ContainsFunc(parts, func(s segment) bool { return s.kind == secretRef }) {
			continue
		}
		if len(parts) > 1 {
			return nil, nil, action.Errorf(action.BadArguments, "a secret is handed to %s alone, with no other text", value.Key)
		}
		mentions[value.Key] = value.Text
	}
	bound, err = c.callee.bind(given)
	return bound, mentions, err
}

// passed lists the caller's parameters that go into one of the other routine's.
func (c *call) passed(param string) (names []string) {
	for _, value := range c.with {
		for _, part := range split(value.Text) {
			if value.Key == param && (part.kind == placeholder || part.kind == cellRef) {
				names = append(names, part.text)
			}
		}
	}
	return names
}

func (c *call) run(ctx context.Context, p *pass) *Halt {
	values, mentions, err := c.bind(p.Values)
	if err != nil {
		return p.haltWith(ctx, c.step, err)
	}
	session := p.callees[c]
	p.shareSecrets(c)
	defer p.shareSecrets(c)
	inner := session.newPass(Pass{Values: values, Last: p.Last}, p.section)
	inner.progress, inner.caller, inner.row, inner.round = p.progress, p, p.row, p.round
	if len(session.lock.Names) == 0 { // it works where its caller does
		session.lock = p.lock
	}
	maps.Copy(inner.mentions, mentions)
	if halt := inner.setUp(ctx); halt != nil {
		return halt
	}
	if halt := inner.runBlock(ctx, c.callee.body); halt != nil {
		return halt
	}
	for _, name := range c.callee.Variables() {
		if value, read := inner.Values[name]; read && !slices.Contains(p.routine.ParamNames(), name) {
			p.Values[name] = value
		}
	}
	maps.Copy(p.tables, inner.tables)
	return nil
}
