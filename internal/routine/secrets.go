package routine

import (
	"slices"

	"deskbot/internal/action"
)

// Secret reports whether a parameter's values are stored and shown nowhere.
func (s *Session) Secret(param string) bool { return s.secret[param] }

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
		if part.kind == placeholder && slices.Contains(r.ParamNames(), part.text) {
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
		if part := split(written)[0]; part.kind == placeholder && p.mentions[part.text] != "" {
			return p.mentions[part.text]
		}
		return written
	})
	typing := step.withoutText()
	typing.Args.Items = append(typing.Args.Items, textValue("text", text))
	return typing
}
