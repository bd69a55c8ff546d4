package report

import (
	"cmp"
	"fmt"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"deskbot/internal/config"
)

const leftOut = "(left out)"

// A report shows the text of these keys, and of no others: people put keys into arguments, headers and addresses, and
// a new key must not leak before anyone has thought about it.
var (
	shownKeys = strings.Fields(`provider model_name api_key_env api_key_keyring vision tools prompt coordinates family
		reasoning_effort input allow_apps allow_keys deny_keys stop_key workspace model_dir listen hosts auto_approve
		keyring app name type protocol allowed read_only proxy_bypass cron missed format token_env webhook_env secret_env`)
	addressKeys = strings.Fields("api_base url proxy http_allow")
	// Under these, the user chooses the keys, so that nothing is shown whatever it is called.
	freeKeys = strings.Fields("env headers extra_body")
	// These are left out, but are ordinary words and paths, which may stay in the rest of the report.
	ordinaryKeys = strings.Fields("hide_apps deny_words cwd env_file tls_cert tls_key command routine watch rows credentials ca cert")
	// usualPath matches the parts of an address's path that are no key.
	usualPath = regexp.MustCompile(`^(|v\d(beta)?|api|mcp|sse|openai|chat|completions|responses|messages|compatible-mode)$`)
)

// configWriter describes a configuration, and collects the values that it leaves out.
type configWriter struct{ private []string }

// describeConfig returns the settings in force as YAML, and the texts that may be secret in them.
func describeConfig(c *config.Config, reveal func(string) (string, error)) (text string, private []string, err error) {
	merged := *c
	merged.ModelURL, merged.HostServers, merged.EditorServers, merged.Inputs = "", nil, nil, yaml.Node{}
	w := &configWriter{}
	data, err := yaml.Marshal(w.describe(reflect.ValueOf(merged), ""))
	for _, server := range c.MCPServers {
		expanded, _, _ := c.ExpandServer(server, reveal) // as far as it goes
		w.describe(reflect.ValueOf(expanded), "")
	}
	return string(data), w.private, err
}

// describe returns a value as a report shows it. Key is the nearest key above it that deskbot defines.
func (w *configWriter) describe(v reflect.Value, key string) any {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return nil
		}
		return w.describe(v.Elem(), key)
	case reflect.Struct:
		return w.describeFields(v)
	case reflect.Map:
		entries := map[string]any{}
		for name, value := range v.Seq2() {
			entries[fmt.Sprint(name)] = w.describe(value, key)
		}
		return entries
	case reflect.Slice:
		items := []any{}
		for _, item := range v.Seq2() {
			items = append(items, w.describe(item, key))
		}
		return items
	case reflect.String:
		return w.describeText(v.String(), key)
	}
	if slices.Contains(freeKeys, key) {
		return w.describeText(fmt.Sprint(v), key)
	}
	return v.Interface()
}

func (w *configWriter) describeFields(v reflect.Value) map[string]any {
	fields := map[string]any{}
	for field, value := range v.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if key == "" || key == "-" || value.IsZero() && value.Kind() != reflect.Bool {
			continue
		}
		if v.Type() == reflect.TypeFor[config.Secret]() { // its env is a variable's name, unlike a server's
			fields[key] = value.String()
		} else {
			fields[key] = w.describe(value, key)
		}
	}
	return fields
}

func (w *configWriter) describeText(text, key string) string {
	switch {
	case slices.Contains(shownKeys, key):
		return text
	case slices.Contains(addressKeys, key):
		return w.describeAddress(text)
	case key == "command" && !strings.ContainsAny(text[strings.LastIndexAny(text, `/\`)+1:], " =:") && !strings.Contains(text, " -"):
		return text[strings.LastIndexAny(text, `/\`)+1:]
	case !slices.Contains(ordinaryKeys, key):
		w.note(text)
	}
	return leftOut
}

// describeAddress keeps an address's scheme and host, and the usual parts of its path.
func (w *configWriter) describeAddress(address string) string {
	scheme, rest, found := strings.Cut(address, "://")
	if found {
		scheme += "://"
	} else {
		scheme, rest = "", address
	}
	// A password may hold a slash and a query an @, so nothing is shown where either could be meant.
	if at := strings.LastIndex(rest, "@"); at >= 0 {
		_, password, _ := strings.Cut(rest[:at], ":")
		w.note(rest[:at], password)
		if strings.ContainsAny(rest[:at], "/?#") {
			w.note(rest[at+1:])
			return leftOut
		}
		scheme, rest = scheme+leftOut+"@", rest[at+1:]
	}
	var query string
	if at := strings.IndexAny(rest, "?#"); at >= 0 {
		w.note(strings.FieldsFunc(rest[at:], func(r rune) bool { return strings.ContainsRune("?#&=", r) })...)
		rest, query = rest[:at], "?"+leftOut
	}
	parts := strings.Split(rest, "/")
	for i, part := range parts[1:] {
		if !usualPath.MatchString(part) {
			w.note(part)
			parts[i+1] = leftOut
		}
	}
	return scheme + strings.Join(parts, "/") + query
}

// note keeps values for removal elsewhere, with the parts of them that look like keys, as in "Bearer KEY" or "--token=KEY".
func (w *configWriter) note(values ...string) {
	const shortestValue, shortestPart = 6, 8 // shorter ones are words such as true, and would blot out too much
	for _, value := range values {
		if len(value) >= shortestValue {
			decoded, _ := url.QueryUnescape(value)
			quoted := fmt.Sprintf("%q", value)
			w.private = append(w.private, value, cmp.Or(decoded, value), quoted[1:len(quoted)-1])
		}
		for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(` =:;,/\@&?"'`, r) }) {
			if len(part) >= shortestPart && (strings.ContainsFunc(part, unicode.IsDigit) || strings.HasSuffix(value, part)) {
				w.private = append(w.private, part)
			}
		}
	}
}

// remover returns a function that takes these texts, in any case, out of another.
func remover(texts []string) func(string) string {
	var patterns []string
	for _, text := range slices.SortedFunc(slices.Values(texts), func(a, b string) int { return len(b) - len(a) }) {
		text = strings.ToValidUTF8(text, "")
		if text != "" {
			patterns = append(patterns, regexp.QuoteMeta(text))
		}
	}
	if patterns == nil {
		return func(text string) string { return text }
	}
	pattern := regexp.MustCompile("(?i)" + strings.Join(patterns, "|"))
	return func(text string) string { return pattern.ReplaceAllLiteralString(text, leftOut) }
}
