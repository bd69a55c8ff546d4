package routine

import (
	"slices"

	"deskbot/internal/action"
)

// Secret reports whether a parameter's values are stored and shown nowhere.
func (s *Session) Secret(param string) bool {
	return s.secret[param] || slices.ContainsFunc(s.routine.loops, func(f *forEach) bool { return s.secret[f.as+"."+param] })
}

// KeepSecret makes a parameter secret from now on.
func (s *Session) KeepSecret(param string) { s.secret[param] = true }

// secretParams returns the parameters that are declared secret, or typed into a field that is labelled as a password.
func (r *Routine) secretParams() map[string]bool {
	secret := map[string]bool{}
	for _, param := range r.Params {
		secret[param.Name] = param.Secret
	}
	for _, step := range r.Steps {
		if (&action.Control{Name: step.caption()}).TakesPassword() {
			for _, name := range r.typedParams(step) {
				secret[name] = true
			}
		}
	}
	return secret
}

// typedParams lists the parameters in the text that a step types.
func (r *Routine) typedParams(step *Step) (names []string) {
	if step.Action != "type" {
		return nil
	}
	for _, part := range split(step.argument("text")) {
		if part.kind == placeholder && slices.Contains(r.ParamNames(), part.text) || part.kind == cellRef {
			names = append(names, part.text)
		}
	}
	return names
}

// conceal keeps the secret ones of these values out of journals and results, and returns their mentions.
func (s *Session) conceal(values Values) (mentions Values) {
	mentions = Values{}
	for name, value := range values {
		if s.secret[name] && value != "" {
			mentions[name] = s.outer.Engine().Conceal(name, value)
		}
	}
	return mentions
}

// notePassword makes the parameters secret that a step is about to type into a password field.
func (p *pass) notePassword(step *Step, values Values, intent action.Intent) {
	if !intent.Control.TakesPassword() {
		return
	}
	for _, name := range p.routine.typedParams(step) {
		p.KeepSecret(name)
	}
	p.conceal(values)
}

// withMentions returns a step that types secret parameters as secrets, so that pictures leave their fields blank.
func (p *pass) withMentions(step *Step) *Step {
	if !slices.ContainsFunc(p.routine.typedParams(step), func(name string) bool { return p.mentions[name] != "" }) {
		return step
	}
	text := markup().ReplaceAllStringFunc(step.argument("text"), func(written string) string {
		if part := split(written)[0]; part.kind != plainText && p.mentions[part.text] != "" {
			return p.mentions[part.text]
		}
		return written
	})
	typing := step.withoutText()
	typing.Args.Items = append(typing.Args.Items, textValue("text", text))
	return typing
}

// shareSecrets makes a value that is secret on one side of a call secret on the other.
func (s *Session) shareSecrets(c *call) {
	callee := s.callees[c]
	for _, param := range c.callee.ParamNames() {
		for _, name := range c.passed(param) {
			secret := s.secret[name] || callee.secret[param]
			s.secret[name], callee.secret[param] = secret, secret
		}
	}
}

// concealLine is conceal for the cells of a loop's line.
func (p *pass) concealLine(f *forEach, line Values) {
	for column, value := range line {
		name := f.as + "." + column
		delete(p.mentions, name)
		if p.Secret(column) && value != "" {
			p.mentions[name] = p.outer.Engine().Conceal(column, value)
		}
	}
}

// describeSafely shows a step before it is known whether its field takes a password.
func (p *pass) describeSafely(step *Step) string {
	if (&action.Control{Name: step.caption()}).TakesPassword() {
		step = step.withoutText()
	}
	return step.Describe(p.Values)
}
