package routine

import (
	"cmp"
	"slices"
	"strings"

	"deskbot/internal/numfmt"
	"deskbot/internal/vocab"
)

// analyze checks the names of a routine whose callees are known, and marks what each step's place means for it.
func (r *Routine) analyze() error {
	if err := r.checkNames(); err != nil {
		return err
	}
	for _, step := range actionsOf(r.recover) {
		if step.submits() && !vocab.Declining.In(step.caption()) {
			return r.errorAt(step.Line, "recover leaves a row that did not go in, so it cannot save; cancel the form instead")
		}
	}
	markPlaces(r.body, place{last: true})
	return nil
}

// actionsOf lists the actions of a block in order, with those of the routines that it calls.
func actionsOf(block []statement) (steps []*Step) {
	walk(block, func(s statement) {
		switch s := s.(type) {
		case *Step:
			steps = append(steps, s)
		case *call:
			if s.callee != nil {
				steps = append(steps, actionsOf(s.callee.body)...)
			}
		}
	})
	return steps
}

// place is what surrounds and follows a step.
type place struct {
	last        bool // no required step follows
	nested      bool // in a branch, a loop or another routine
	examined    bool // a condition is the next to look at what it did
	beforeSave  bool // a Save follows
	beforeOK    bool // a Save or an OK follows
	entersLines bool // it is in a loop that such a step follows
}

// markPlaces goes through a block from its end, which is in the given place.
func markPlaces(block []statement, at place) {
	for _, s := range slices.Backward(block) {
		inner := at
		inner.nested = true
		switch s := s.(type) {
		case *Step:
			s.place = at
			if s.Optional {
				continue
			}
			at.examined = at.examined && (s.Into != "" || s.Action == "wait")
		case *branch:
			markPlaces(s.then, inner)
			markPlaces(s.otherwise, inner)
			at.examined = true
		case *call:
			markPlaces(s.callee.body, inner)
			at.examined = false
		case *whileLoop, *forEach:
			inner.last, inner.examined, inner.entersLines = false, false, at.beforeOK
			markPlaces(s.blocks()[0], inner)
			at.examined = true
		}
		at.last = false
		for _, step := range actionsOf([]statement{s}) {
			at.beforeSave = at.beforeSave || step.submits() && !step.Optional
			at.beforeOK = at.beforeOK || step.saves() && !step.Optional && step.dialog == nil
		}
	}
}

// checkNames reports a placeholder that has no value by the time it is used, on any way through the steps.
func (r *Routine) checkNames() error {
	params := r.ParamNames()
	_, err := r.checkUses(r.setup, params)
	if err == nil {
		_, err = r.checkUses(r.recover, params)
	}
	for _, p := range r.popups {
		_, fault := r.checkUses(p.body, params)
		err = cmp.Or(err, r.checkUse(p.when.source, params), fault)
	}
	_, fault := r.checkUses(r.body, params)
	return cmp.Or(err, r.checkUse(r.root.Get("window"), params), fault)
}

// checkUses returns the names that are known after a block. A loop's line is known as its name and a dot.
func (r *Routine) checkUses(block []statement, known []string) (_ []string, err error) {
	known = slices.Clone(known)
	for _, s := range block {
		head := s.head()
		if err := cmp.Or(r.checkUse(head.Args, known), r.checkUse(head.dialog, known)); err != nil {
			return nil, err
		}
		for _, c := range head.rejected {
			if err := r.checkUse(c.source, known); err != nil {
				return nil, err
			}
		}
		switch s := s.(type) {
		case *Step:
			if s.Into != "" {
				known = append(known, s.Into)
			}
		case *branch:
			known, err = r.checkBranch(s, known)
		case *whileLoop:
			_, err = r.checkUses(s.body, known)
		case *forEach:
			if !r.overGroup(s) && (!slices.Contains(known, s.table) || slices.Contains(r.ParamNames(), s.table)) {
				return nil, r.errorAt(head.Line, "no earlier step reads a table into %s; for the rows of a document, give the routine a group", s.table)
			}
			if slices.Contains(known, s.as+".") {
				return nil, r.errorAt(head.Line, "a loop inside another needs its own name under as")
			}
			_, err = r.checkUses(s.body, append(known, s.as+"."))
		case *call:
			var read []string
			read, err = s.callee.checkUses(s.callee.body, s.callee.ParamNames())
			known = append(known, read[min(len(read), len(s.callee.Params)):]...)
		}
		if err != nil {
			return nil, err
		}
	}
	return known, nil
}

// checkBranch returns the names that are known whichever way was taken.
func (r *Routine) checkBranch(b *branch, known []string) ([]string, error) {
	then, err := r.checkUses(b.then, known)
	otherwise, fault := r.checkUses(b.otherwise, known)
	switch {
	case rejects(b.then):
		then = otherwise
	case !rejects(b.otherwise):
		then = slices.DeleteFunc(then, func(name string) bool { return !slices.Contains(otherwise, name) })
	}
	return then, cmp.Or(err, fault)
}

func rejects(block []statement) bool {
	return slices.ContainsFunc(block, func(s statement) bool { return s.head().control && s.head().Action == "reject" })
}

func (r *Routine) checkUse(v *Value, known []string) error {
	for _, part := range v.all() {
		for _, s := range split(part.Text) {
			loop, _, _ := strings.Cut(s.text, ".")
			switch {
			case s.kind == dateRef && !dateFormat(s.text).IsDate():
				return r.errorAt(part.Line, "{{%s}} has no date's format; write it like {{today:YYYY-MM-DD}}", s.text)
			case s.kind == dateRef, s.kind == placeholder && s.text == today && !slices.Contains(known, today):
				r.dates = append(slices.DeleteFunc(r.dates, func(name string) bool { return name == s.text }), s.text)
			case s.kind == cellRef && r.loops != nil && !slices.Contains(known, loop+"."):
				return r.errorAt(part.Line, "{{%s}} stands in no for_each with as: %s", s.text, loop)
			case s.kind == placeholder && !slices.Contains(known, s.text):
				return r.errorAt(part.Line, "{{%s}} is no parameter, and no earlier step reads it on every way here; known here are %q", s.text, known)
			}
		}
	}
	return nil
}

// dateFormat returns the format of today or today:FORMAT.
func dateFormat(name string) *numfmt.Format {
	_, code, _ := strings.Cut(name, ":")
	return numfmt.Parse(cmp.Or(code, "YYYY-MM-DD"))
}
