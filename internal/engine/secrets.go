package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"hash/maphash"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"deskbot/internal/action"
	"deskbot/internal/scene"
	"deskbot/internal/secret"
)

const (
	// passwordMark stands for a text that was typed outright into a password field.
	passwordMark = "{{secret:password}}"
	// withheldMark stands for a text whose field was not found, and which may therefore be a password.
	withheldMark = "{{withheld}}"
)

// passwordSeed makes digests that tell one password from another, and mean nothing outside this process.
var passwordSeed = maphash.MakeSeed()

// Redact returns a text as results and journals show it.
func (e *Engine) Redact(text string) string { return e.parts.Vault.Redact(text) }

// Conceal makes a value a secret for a while, and returns the mention that enters it.
func (e *Engine) Conceal(name, value string) string { return e.parts.Vault.Conceal(name, value) }

func (j *Job) reveal(text, app string) (string, error) {
	revealed, err := j.engine.parts.Vault.Reveal(text, app)
	switch {
	case errors.Is(err, secret.ErrBound):
		return "", action.Errorf(action.Denied, "%v", err)
	case err != nil:
		return "", action.Errorf(action.BadArguments, "%v", err)
	}
	return revealed, nil
}

// restoreMarks lets a target or an expectation quote a text as it was shown, with a secret's mark in it. Both are only
// compared with the screen.
func (a *attempt) restoreMarks() {
	restore := a.engine.parts.Vault.Restore
	if e := a.req.Expect; e != nil {
		e.Text, e.Gone, e.Window = restore(e.Text), restore(e.Gone), restore(e.Window)
	}
	var args map[string]json.RawMessage
	if !a.tool.Desktop || !secret.Mentioned(string(a.req.Args)) || json.Unmarshal(a.req.Args, &args) != nil {
		return
	}
	for name, value := range args {
		if action.IsTarget(a.tool.Schema.Properties[name]) {
			args[name] = action.MapStrings(value, restore)
		}
	}
	a.req.Args = action.Encode(args)
}

// forgetPassword keeps a text that is meant for a password field from everything after the gate. It stands there as a
// secret's name, which is also what a routine saved from the run needs.
func (a *attempt) forgetPassword() {
	intent := &a.step.Intent
	if !intent.Control.TakesPassword() || intent.Text == "" || secret.Mentioned(intent.Text) {
		return
	}
	a.password = strconv.FormatUint(maphash.String(passwordSeed, intent.Text), 36)
	a.replaceText(passwordMark)
}

var namesPassword = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)pa?s+w|pass|pwd|\bpin\b|密|口令`) })

// withholdUnplaced keeps the text of a type that found no field out of the journal. A plan keeps it unless its target
// is named like a password, since a plan's fields often do not exist yet and its values are what the person checks.
func (a *attempt) withholdUnplaced() {
	if a.tool.Gesture != action.Typing || a.step != nil && a.step.Intent.Window != nil {
		return
	}
	var args struct{ Target json.RawMessage }
	_ = json.Unmarshal(a.entry.Call.Args, &args) // garbled arguments name nothing
	if a.result.Outcome != action.Planned || namesPassword().Match(args.Target) {
		a.replaceText(withheldMark)
	}
}

// replaceText puts a mark in the place of the text to type, in what is journalled.
func (a *attempt) replaceText(mark string) {
	var args map[string]json.RawMessage
	var text string
	if json.Unmarshal(a.entry.Call.Args, &args) != nil || args["text"] == nil {
		return
	}
	if json.Unmarshal(args["text"], &text) != nil {
		text = string(args["text"]) // a PIN that was given as a number
	}
	if text == "" || secret.Mentioned(text) {
		return
	}
	args["text"] = action.Encode(mark)
	a.entry.Call.Args = action.Encode(args)
	if a.step != nil {
		intent := &a.step.Intent
		intent.Text, intent.Summary = mark, strings.Replace(intent.Summary, scene.Quote(text), scene.Quote(mark), 1)
	}
	a.result.Withheld = true
}

// noteTypedSecrets tells every observer of the desktop where a secret is about to be typed in the open.
func (a *attempt) noteTypedSecrets() error {
	intent := a.step.Intent
	if a.tool.Gesture != action.Typing || intent.Window == nil || intent.Control != nil && intent.Control.Secret {
		return nil
	}
	for _, name := range secret.Names(intent.Text) {
		if err := scene.NoteTypedSecret(a.engine.parts.Shared, name, intent); err != nil {
			return err
		}
	}
	return nil
}

// redact takes the secrets out of the result, apart from the copy of its text that is for entering elsewhere.
func (a *attempt) redact() {
	r, vault := &a.result, a.engine.parts.Vault
	redact, redactText := vault.Redact, vault.RedactContent
	if a.tool.Desktop {
		redactText = redact // a scene quotes its values
	}
	r.Exact = action.Exact{Text: cmp.Or(r.Exact.Text, r.Text), Path: r.Path}
	r.Text, r.Detail, r.Path, r.Data = redactText(r.Text), redact(r.Detail), redact(r.Path), action.MapStrings(r.Data, vault.RedactContent)
	// A routine that is saved from the run could never meet such a check.
	r.Evidence.Checks = slices.DeleteFunc(r.Evidence.Checks, func(e action.Expect) bool { return vault.Transient(e.String()) })
	if r.Actual != nil {
		r.Actual = new(redact(*r.Actual))
	}
	for i, change := range r.Changes {
		r.Changes[i] = redact(change)
	}
	for i := range r.Diff {
		c := &r.Diff[i]
		c.Name, c.Now = redact(c.Name), redact(c.Now)
	}
	for i := range r.Candidates {
		c := &r.Candidates[i]
		c.Name, c.Row, c.Window = redact(c.Name), redact(c.Row), redact(c.Window)
	}
}
