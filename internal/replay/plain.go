package replay

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"deskbot/internal/lang"
)

const quotedText = `"(?:[^"\\]|\\.)*"|“[^”]*”`

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	quoted  = pattern(quotedText)
	list    = pattern(`\[(?:` + quotedText + `| )+\]|` + quotedText)
	clause  = pattern(`(?:` + quotedText + `|[^;；]|;\S)+[;；]?`)
	command = pattern("(^|[^\\w-])--[a-z]|`deskbot ")
	// setting matches a key of the configuration, or else a quotation, which is skipped.
	setting = pattern(quotedText + `|\b(safety|serve|gui|logs|ocr)\.[a-z_]+\b|\b[a-z]+(_[a-z]+)+\b|\btools: false`)
	// code matches an error's code before its message, and the refs that only a model uses.
	code = pattern(quotedText + `|\b[A-Z]+(_[A-Z]+)+(: |：)|\b(TIMEOUT|BUSY|DENIED|STOPPED|UNSUPPORTED|INCOMPLETE)(: |：)| ?\[ref=\w+\]`)
)

// Plain translates a message for someone who has no terminal. It leaves out error codes and the advice that needs a
// command, and calls settings by their labels in the console. Quotations stay as they are.
func Plain(l lang.Lang, english string) string {
	whole := l.Translate(english)
	var lines []string
	for line := range strings.SplitSeq(whole, "\n") {
		var kept strings.Builder
		for _, part := range clause().FindAllString(line, -1) {
			if !command().MatchString(quoted().ReplaceAllString(part, "")) {
				kept.WriteString(part)
			}
		}
		line = strings.Trim(kept.String(), ";； ")
		if line != "" {
			lines = append(lines, line)
		}
	}
	plain := code().ReplaceAllStringFunc(cmp.Or(strings.Join(lines, "\n"), whole), func(found string) string {
		return quoted().FindString(found)
	})
	plain = list().ReplaceAllStringFunc(plain, func(found string) string { return strings.Join(quoted().FindAllString(found, -1), ", ") })
	labels := settingLabels(l)
	return setting().ReplaceAllStringFunc(plain, func(key string) string {
		if label, known := labels[key]; known {
			return "“" + label + "”"
		}
		return key
	})
}

// IsTechnical reports a message from Plain that still names a command or a key of the configuration.
func IsTechnical(plain string) bool {
	bare := quoted().ReplaceAllString(plain, "")
	return command().MatchString(bare) || setting().MatchString(bare)
}

func settingLabels(l lang.Lang) map[string]string {
	say := l.Say
	return map[string]string{
		"safety.allow_apps": say("Programs it may work"), "safety.shell_allow": say("Commands it may run"),
		"safety.http_allow": say("Addresses it may post to"), "safety.allow_keys": say("Keys it may press"),
		"safety.deny_words": say("Words it must never type"), "safety.hide_apps": say("Programs it must not see"),
		"serve.auto_approve": say("Runs without asking"), "serve.listen": say("Address to listen on"),
		"api_base": say("API address"), "model_name": say("Model name"), "api_key_env": say("Or the variable that holds it"),
	}
}
