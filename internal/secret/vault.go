// Package secret fills in {{secret:NAME}} from the environment or the system's keyring, and keeps the values out of
// everything that deskbot shows or stores.
package secret

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"deskbot/internal/config"
)

// ErrBound reports a secret that may be typed only into another program.
var ErrBound = errors.New("the secret is bound to another program")

const (
	opening, closing = "{{secret:", "}}"
	tokenVariable    = "DESKBOT_TOKEN"
	// shortestKey keeps the dummy keys of local servers, such as "none", from being blotted out of every text.
	shortestKey = 8
)

// Vault holds the configured secrets and the models' keys.
type Vault struct {
	config *config.Config

	mu       sync.Mutex
	marks    map[string]string // what stands for each known value; nil until the first text is redacted
	replacer *strings.Replacer // made from marks
}

// New makes the vault of a configuration. It reads nothing until a value is needed.
func New(c *config.Config) *Vault { return &Vault{config: c} }

// Mentioned reports whether text names a secret.
func Mentioned(text string) bool { return strings.Contains(text, opening) }

// Replace passes each {{secret:NAME}} of text through fill, which also gets the original text before it. What fill
// returns is not searched again.
func Replace(text string, fill func(mention, before string) (string, error)) (string, error) {
	var out strings.Builder
	for done := 0; ; {
		start := strings.Index(text[done:], opening)
		if start < 0 {
			return out.String() + text[done:], nil
		}
		start += done
		length := strings.Index(text[start:], closing)
		if length < 0 {
			return "", errors.New("a secret is written {{secret:NAME}}; the closing braces are missing")
		}
		end := start + length + len(closing)
		value := opening // which is what the empty mention stands for: see Escape
		if mention := text[start:end]; mention != opening+closing {
			var err error
			if value, err = fill(mention, text[:start]); err != nil {
				return "", err
			}
		}
		out.WriteString(text[done:start] + value)
		done = end
	}
}

// Reveal fills in each secret of text, for use in the program app ("" for none). The error is ErrBound for a secret
// that is bound to another program.
func (v *Vault) Reveal(text, app string) (string, error) {
	return Replace(text, func(mention, _ string) (string, error) {
		name := strings.TrimSpace(mention[len(opening) : len(mention)-len(closing)])
		source, known := v.config.Secrets[name]
		switch {
		case !known:
			return "", fmt.Errorf("there is no secret %q; the configuration has %q", name, slices.Sorted(maps.Keys(v.config.Secrets)))
		case source.App != "" && bareName(source.App) != bareName(app):
			return "", fmt.Errorf("%w: %s is typed only into %s", ErrBound, name, source.App)
		}
		value, err := v.fetch(name)
		if err == nil {
			v.mu.Lock()
			defer v.mu.Unlock()
			v.learnAll()
			v.learn(value, opening+name+closing) // the keyring's value may be a new one
		}
		return value, err
	})
}

func bareName(app string) string {
	return strings.TrimSuffix(strings.ToLower(app[strings.LastIndexAny(app, `/\`)+1:]), ".exe")
}

func (v *Vault) fetch(name string) (string, error) {
	source := v.config.Secrets[name]
	if source.Env == "" {
		return Get(cmp.Or(source.Keyring, name))
	}
	if value := os.Getenv(source.Env); value != "" {
		return value, nil
	}
	return "", fmt.Errorf("the secret %s comes from the environment variable %s, which is not set", name, source.Env)
}

// Redact replaces each secret's value in text by its name.
func (v *Vault) Redact(text string) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.learnAll()
	if v.replacer == nil {
		var pairs []string
		longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
		for _, value := range slices.SortedFunc(maps.Keys(v.marks), longestFirst) {
			pairs = append(pairs, value, v.marks[value])
		}
		v.replacer = strings.NewReplacer(pairs...)
	}
	return v.replacer.Replace(text)
}

// learnAll reads every secret once, used or not: an earlier process may have typed it where the screen shows it.
func (v *Vault) learnAll() {
	if v.marks != nil {
		return
	}
	v.marks = map[string]string{}
	var keys []string
	for _, model := range v.config.Models() {
		keys = append(keys, model.APIKey)
	}
	for _, variable := range v.keyVariables() {
		keys = append(keys, os.Getenv(variable))
	}
	for _, key := range keys {
		if len(key) >= shortestKey {
			v.learn(key, "{{key}}")
		}
	}
	for name := range v.config.Secrets {
		if value, err := v.fetch(name); err == nil && value != "" {
			v.learn(value, opening+name+closing)
		}
	}
}

// learn also covers the forms that a value takes in quotes and URLs. A mark stands for itself, so that redacting twice
// changes nothing.
func (v *Vault) learn(value, mark string) {
	quoted := strconv.Quote(value)
	forms := []string{value, quoted[1 : len(quoted)-1], url.QueryEscape(value), url.PathEscape(value),
		strings.ReplaceAll(url.QueryEscape(value), "+", "%20"), strings.ReplaceAll(value, `"`, `""`), mark}
	for _, form := range forms {
		if form != "" {
			v.marks[form] = mark
		}
	}
	v.replacer = nil
}

// keyVariables names the variables that may hold the gateway's token or a model's key.
func (v *Vault) keyVariables() []string {
	names := []string{tokenVariable}
	for _, model := range v.config.Models() {
		names = append(names, model.APIKeyEnv)
	}
	for _, preset := range config.Presets() {
		names = append(names, preset.KeyEnv)
	}
	return names
}

// Environ returns this process's environment without the secrets, model keys and gateway token, for child processes.
func (v *Vault) Environ() []string {
	hidden := v.keyVariables()
	for _, source := range v.config.Secrets {
		hidden = append(hidden, source.Env)
	}
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name != "" && slices.ContainsFunc(hidden, func(other string) bool { return strings.EqualFold(name, other) })
	})
}
