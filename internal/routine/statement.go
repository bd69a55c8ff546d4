package routine

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"deskbot/internal/action"
)

// statement is an entry of a routine's steps.
type statement interface {
	// run returns nil if the pass may go on.
	run(ctx context.Context, p *pass) *Halt
	// head is the statement without the steps inside it, as halts and listings show it.
	head() *Step
	// blocks lists the steps inside it. Those of a routine that it calls are not among them.
	blocks() [][]statement
}

// section is the part of a routine's file that a step is in.
type section int

const (
	inSteps section = iota
	inSetup
	inPopups
	inRecover
)

// maxRounds is the highest max of a while.
const maxRounds = 10_000

// control is what the statements have in common that are no actions.
type control struct{ step *Step }

func (c control) head() *Step { return c.step }

func (control) blocks() [][]statement { return nil }

// branch is if, then and else.
type branch struct {
	control
	condition       *condition
	then, otherwise []statement
}

func (b *branch) blocks() [][]statement { return [][]statement{b.then, b.otherwise} }

// whileLoop is while.
type whileLoop struct {
	control
	condition *condition
	max       int
	body      []statement
}

func (w *whileLoop) blocks() [][]statement { return [][]statement{w.body} }

// rejection is reject.
type rejection struct {
	control
	message *Value
}

// popup is an entry of popups.
type popup struct {
	control
	when *condition
	body []statement
}

// walk visits the statements of a block and all inside them, in the file's order.
func walk(block []statement, visit func(statement)) {
	for _, s := range block {
		visit(s)
		for _, inner := range s.blocks() {
			walk(inner, visit)
		}
	}
}

// parseBlock reads a list of statements. Each action also joins r.Steps, which all checks before a run go through.
func (r *Routine) parseBlock(list *Value, in section) (block []statement, err error) {
	if list == nil {
		return nil, nil
	}
	err = list.each(func(v *Value) error {
		s, err := r.parseStatement(v, in)
		block = append(block, s)
		return err
	})
	return block, err
}

// statementKeys lists the keys of each statement that is no action. The first names it.
var statementKeys = [][]string{{"if", "then", "else"}, {"for_each", "as", "steps"}, {"while", "max", "steps"}, {"reject"}, {"run", "with"}}

func (r *Routine) parseStatement(v *Value, in section) (statement, error) {
	kind := slices.IndexFunc(statementKeys, func(keys []string) bool { return v.Get(keys[0]) != nil })
	if kind < 0 || v.Get("action") != nil {
		step, err := r.parseStep(v)
		if err != nil {
			return nil, err
		}
		if in != inSteps && step.rejected != nil {
			return nil, r.errorAt(v.Line, "only the steps of a row can reject it")
		}
		step.Number, step.inFile, step.section = len(r.Steps)+1, true, in
		r.Steps = append(r.Steps, step)
		return step, nil
	}
	c, err := r.parseControl(v, statementKeys[kind])
	if err != nil {
		return nil, err
	}
	switch c.step.Action {
	case "if":
		return r.parseBranch(c, v, in)
	case "for_each":
		return r.parseForEach(c, v, in)
	case "while":
		return r.parseWhile(c, v, in)
	case "run":
		return r.parseCall(c, v)
	}
	message := v.Get("reject")
	switch {
	case in != inSteps:
		return nil, r.errorAt(v.Line, "only the steps of a row can reject it")
	case strings.TrimSpace(message.Text) == "":
		return nil, r.errorAt(v.Line, "reject takes the reason, such as {reject: no such customer}")
	}
	return &rejection{c, message}, nil
}

// parseControl checks a statement's keys, and makes its head of those that hold no steps.
func (r *Routine) parseControl(v *Value, keys []string) (control, error) {
	head := &Step{Number: len(r.Steps) + 1, Line: v.Line, Action: keys[0], Args: &Value{Kind: Map}, Source: v, control: true}
	for _, entry := range v.entries() {
		switch {
		case entry.Key == "comment":
		case !slices.Contains(keys, entry.Key):
			return control{}, r.errorAt(entry.Line, "unknown key %q; this step has %s", entry.Key, strings.Join(keys, ", "))
		case !slices.Contains([]string{"then", "else", "steps"}, entry.Key):
			head.Args.Items = append(head.Args.Items, entry)
		}
	}
	return control{head}, nil
}

func (r *Routine) parseBranch(c control, v *Value, in section) (_ statement, err error) {
	b := &branch{control: c}
	if b.condition, err = r.parseCondition(v.Get("if")); err != nil {
		return nil, err
	}
	if b.then, err = r.parseBlock(v.Get("then"), in); err != nil {
		return nil, err
	}
	b.otherwise, err = r.parseBlock(v.Get("else"), in)
	if err == nil && b.then == nil && b.otherwise == nil {
		return nil, r.errorAt(v.Line, "if needs steps under then or else")
	}
	return b, err
}

func (r *Routine) parseWhile(c control, v *Value, in section) (_ statement, err error) {
	w := &whileLoop{control: c}
	if w.condition, err = r.parseCondition(v.Get("while")); err != nil {
		return nil, err
	}
	if limit := v.Get("max"); limit != nil {
		w.max, _ = strconv.Atoi(limit.Text) // what is no number is refused with the rest
	}
	if w.max < 1 || w.max > maxRounds {
		return nil, r.errorAt(v.Line, "while needs max, the most rounds that it may take: 1 to %d", maxRounds)
	}
	w.body, err = r.parseBody(v, in)
	return w, err
}

// parseBody reads the steps of a loop or a pop-up.
func (r *Routine) parseBody(v *Value, in section) ([]statement, error) {
	body, err := r.parseBlock(v.Get("steps"), in)
	if err == nil && body == nil {
		return nil, r.errorAt(v.Line, "steps is a list of 1 to %d actions", action.MaxBatch)
	}
	return body, err
}

func (r *Routine) parsePopup(v *Value) (err error) {
	p := &popup{}
	if v.Get("when") == nil {
		return r.errorAt(v.Line, "a pop-up has when and steps, such as {when: {text: Update}, steps: [{action: click, target: Later}]}")
	}
	if p.control, err = r.parseControl(v, []string{"when", "steps"}); err != nil {
		return err
	}
	if p.when, err = r.parseCondition(v.Get("when")); err != nil {
		return err
	}
	p.body, err = r.parseBody(v, inPopups)
	r.popups = append(r.popups, p)
	return err
}

// run takes both ways in a dry run, once the screen no longer is what the condition would meet.
func (b *branch) run(ctx context.Context, p *pass) *Halt {
	if p.planned {
		return p.runBlock(ctx, slices.Concat(b.then, b.otherwise))
	}
	holds, err := p.holds(ctx, b.condition)
	switch {
	case err != nil:
		return p.haltWith(ctx, b.step, err)
	case holds:
		return p.runBlock(ctx, b.then)
	}
	return p.runBlock(ctx, b.otherwise)
}

func (w *whileLoop) run(ctx context.Context, p *pass) *Halt {
	if p.planned {
		return p.runBlock(ctx, w.body)
	}
	for round := 0; !p.planned; round++ {
		holds, err := p.holds(ctx, w.condition)
		switch {
		case err != nil:
			return p.haltWith(ctx, w.step, err)
		case !holds:
			return nil
		case round == w.max:
			return p.haltWith(ctx, w.step, action.Errorf(action.ExpectationFailed,
				"the condition still holds after %d rounds, which is the loop's max", w.max))
		}
		if halt := p.runBlock(ctx, w.body); halt != nil {
			return halt
		}
		if halt := p.clearKnownPopups(ctx); halt != nil {
			return halt
		}
	}
	return nil
}

func (r *rejection) run(ctx context.Context, p *pass) *Halt {
	if p.planned {
		return nil
	}
	return p.haltWith(ctx, r.step, p.reject(fillPlain(r.message.Text, p.Values), p.commits.stored))
}
