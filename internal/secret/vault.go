// Package secret fills in {{secret:NAME}} from the environment or the system's keyring, and keeps the values out of
// everything that deskbot shows or stores.
package secret

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"deskbot/internal/config"
)

// ErrBound reports a secret that may be typed only into another program.
var ErrBound = errors.New("the secret is bound to another program")

const (
	opening, closing = "{{secret:", "}}"
	tokenVariable    = "DESKBOT_TOKEN"
)

// Vault holds the configured secrets and the models' keys.
type Vault struct {
	config *config.Config

	mu       sync.Mutex
	patterns []pattern
	starts   [256]bool          // the bytes with which a pattern may begin
	variants map[string]variant // by their marks; nil until the secrets have been read
	hidKey   bool               // a text has been shown with keyMark in it

	concealed      []variant // the oldest first
	concealedCount int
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

// Names lists the secrets that text mentions.
func Names(text string) (names []string) {
	_, _ = Replace(text, func(mention, _ string) (string, error) { // a broken mention names nothing
		name, _, _ := strings.Cut(nameIn(mention), "~")
		names = append(names, name)
		return "", nil
	})
	return names
}

func nameIn(mention string) string {
	return strings.TrimSpace(mention[len(opening) : len(mention)-len(closing)])
}

// Reveal fills in each secret of text, for use in the program app ("" for none). The error is ErrBound for a secret
// that is bound to another program.
func (v *Vault) Reveal(text, app string) (string, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.hidKey && strings.Contains(text, keyMark) {
		return "", fmt.Errorf("%s stands for a model's key that was hidden, and is never entered; leave that part as it is", keyMark)
	}
	return Replace(text, func(mention, _ string) (string, error) {
		name, value, err := v.lookUp(mention)
		if bound := v.config.Secrets[name].App; bound != "" && bareName(bound) != bareName(app) {
			return "", fmt.Errorf("%w: %s is typed only into %s", ErrBound, name, bound)
		}
		return value, err
	})
}

// Restore undoes Redact for a text that is only compared, and is entered nowhere. It leaves any other text as it is.
func (v *Vault) Restore(text string) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	restored, err := Replace(text, func(mention, _ string) (string, error) {
		_, value, err := v.lookUp(mention)
		return value, err
	})
	if err != nil {
		return text
	}
	return restored
}

// lookUp returns what a mark stands for. The caller holds mu.
func (v *Vault) lookUp(mention string) (name, value string, err error) {
	v.learnAll()
	if shown, ok := v.variants[mention]; ok {
		return shown.name, shown.text, nil
	}
	name = nameIn(mention)
	if _, known := v.config.Secrets[name]; !known {
		return name, "", fmt.Errorf("there is no secret %q; the configuration has %q", name, slices.Sorted(maps.Keys(v.config.Secrets)))
	}
	value, err = v.fetch(name)
	v.learn(name, value) // the keyring's value may be a new one
	return name, value, err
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

// keyVariables names the variables that may hold a token, a webhook or a model's key.
func (v *Vault) keyVariables() []string {
	names := []string{tokenVariable, v.config.Queue.TokenEnv, v.config.Notify.WebhookEnv, v.config.Notify.SecretEnv}
	for _, model := range v.config.Models() {
		names = append(names, model.APIKeyEnv)
	}
	for _, preset := range config.Presets() {
		names = append(names, preset.KeyEnv)
	}
	return names
}

// Environ returns this process's environment without the secrets, model keys and gateway token, for child processes.
func (v *Vault) Environ() []string { return v.WithoutSecrets(os.Environ()) }

// WithoutSecrets removes those variables from a list.
func (v *Vault) WithoutSecrets(env []string) []string {
	hidden := v.keyVariables()
	for _, source := range v.config.Secrets {
		hidden = append(hidden, source.Env)
	}
	return slices.DeleteFunc(env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name != "" && slices.ContainsFunc(hidden, func(other string) bool { return strings.EqualFold(name, other) })
	})
}
