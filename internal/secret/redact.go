package secret

import (
	"hash/maphash"
	"iter"
	"os"
	"slices"
	"strconv"
	"strings"
)

const (
	keyMark = "{{key}}"
	// shortestKey keeps the dummy keys of local servers, such as "none", from being blotted out of every text.
	shortestKey = 8
	// Margin is how many bytes Boundary must see on each side of a cut.
	Margin = 16 << 10
)

// pattern is one way in which a secret or a model's key may show.
type pattern struct {
	name  string // of the secret; empty for a key
	value string // the real one
	runes []rune // what is looked for
}

// variant is a text that gives a secret away without being its exact value.
type variant struct{ name, text string }

// variantSeed makes tags that tell nothing of their texts, and that another process will not mistake for its own.
var variantSeed = maphash.MakeSeed()

// Redact replaces each secret in text by a mark that Reveal turns back into the same text: {{secret:NAME}} for its exact
// value, and {{secret:NAME~TAG}} for one that is escaped, cut or in another case. Text is taken to be deskbot's own
// wording, in which a value may stand between quotes.
func (v *Vault) Redact(text string) string { return v.redact(text, true) }

// RedactContent is Redact for a file's or a program's text, in which the backslashes of a quoted value are data.
func (v *Vault) RedactContent(text string) string { return v.redact(text, false) }

func (v *Vault) redact(text string, quoted bool) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	var out strings.Builder
	done := 0
	for found := range v.find(text) {
		shown := text[found.start:found.end]
		exact := shown == found.value || quoted && `"`+shown+`"` == strconv.Quote(found.value)
		out.WriteString(text[done:found.start])
		out.WriteString(v.markFor(found.name, shown, exact))
		done = found.end
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

func (v *Vault) markFor(name, shown string, exact bool) string {
	switch {
	case name == "":
		v.hidKey = true
		return keyMark
	case exact:
		return opening + name + closing
	}
	tag := strconv.FormatUint(maphash.String(variantSeed, shown)|1<<63, 36)
	mark := opening + name + "~" + tag[len(tag)-6:] + closing
	v.variants[mark] = variant{name, strings.Clone(shown)}
	return mark
}

// Transient reports whether text would be shown with a mark that only this process can undo.
func (v *Vault) Transient(text string) bool {
	transient := false
	_, _ = Replace(v.Redact(text), func(mention, _ string) (string, error) { // a broken mention is no mark
		transient = transient || strings.Contains(mention, "~")
		return "", nil
	})
	return transient
}

// Boundary returns where text may be cut, at or before at, without leaving a secret in halves.
func (v *Vault) Boundary(text string, at int) int {
	v.mu.Lock()
	defer v.mu.Unlock()
	from := max(at-Margin, 0)
	for found := range v.find(text[from:min(at+Margin, len(text))]) {
		if from+found.start < at && at < from+found.end {
			return from + found.start
		}
	}
	return at
}

// occurrence is a secret's place in a text.
type occurrence struct {
	pattern
	start, end int
}

// find yields the secrets in text, in order. It passes over marks, so that redacting twice changes nothing. The caller
// holds mu.
func (v *Vault) find(text string) iter.Seq[occurrence] {
	v.learnAll()
	return func(yield func(occurrence) bool) {
		for at := 0; at < len(text) && len(v.patterns) > 0; {
			size := v.markLength(text[at:])
			if size == 0 {
				found := v.longestAt(text, at)
				if found.end > at && !yield(found) {
					return
				}
				size = max(found.end-at, 1)
			}
			at += size
		}
	}
}

func (v *Vault) markLength(text string) int {
	if strings.HasPrefix(text, keyMark) {
		return len(keyMark)
	}
	if !strings.HasPrefix(text, opening) {
		return 0
	}
	name, _, closed := strings.Cut(text[len(opening):], closing)
	_, isSecret := v.config.Secrets[name]
	if _, isVariant := v.variants[opening+name+closing]; closed && (isSecret || isVariant) {
		return len(opening + name + closing)
	}
	return 0
}

// longestAt returns the longest secret that starts at a place. After an ellipsis, the end of one counts too.
func (v *Vault) longestAt(text string, at int) (longest occurrence) {
	afterCut := strings.HasSuffix(text[:at], ellipsis)
	if !v.starts[text[at]] && !afterCut {
		return longest
	}
	for _, p := range v.patterns {
		for skipped := 0; skipped == 0 || afterCut && skipped <= len(p.runes)-shortestPart; skipped++ {
			if size := matchLength(text[at:], p.runes[skipped:], true); size > 0 && at+size > longest.end {
				longest = occurrence{p, at, at + size}
			}
		}
	}
	return longest
}

// Recognize is given a text from a window into which the named secret was typed. If that looks like the secret, it is
// redacted from now on. InField says that it stands just where the secret went.
func (v *Vault) Recognize(name, text string, inField bool) {
	text = strings.TrimSpace(text)
	v.mu.Lock()
	defer v.mu.Unlock()
	for range v.find(text) {
		return
	}
	at := slices.IndexFunc(v.patterns, func(p pattern) bool { return p.name == name && resembles(text, p.value, inField) })
	if at >= 0 {
		v.addPattern(name, v.patterns[at].value, text)
	}
}

// learnAll reads every secret once, used or not: an earlier process may have typed it where the screen shows it.
func (v *Vault) learnAll() {
	if v.variants != nil {
		return
	}
	v.variants = map[string]variant{}
	for name := range v.config.Secrets {
		if value, err := v.fetch(name); err == nil {
			v.learn(name, value)
		}
	}
	var keys []string
	for _, model := range v.config.Models() {
		keys = append(keys, model.APIKey)
	}
	for _, variable := range v.keyVariables() {
		keys = append(keys, os.Getenv(variable))
	}
	for _, key := range keys {
		if len(key) >= shortestKey {
			v.learn("", key)
		}
	}
}

// learn also covers the value as a field shows it that changes its case.
func (v *Vault) learn(name, value string) {
	for _, form := range []string{value, strings.ToUpper(value), strings.ToLower(value)} {
		v.addPattern(name, value, form)
	}
}

func (v *Vault) addPattern(name, value, form string) {
	known := slices.ContainsFunc(v.patterns, func(p pattern) bool { return p.value == value && string(p.runes) == form })
	if known || form == "" {
		return
	}
	v.patterns = append(v.patterns, pattern{name, value, []rune(form)})
	for _, first := range []byte(escapeStarts + form[:1]) {
		v.starts[first] = true
	}
}
