// Package lang holds the two languages in which deskbot speaks to people. Code holds the English text of a
// message, which is the key to its Chinese in the catalogue under zh/.
package lang

import (
	"cmp"
	"os"
	"strings"
)

// Lang is a language, written as its tag in HTML.
type Lang string

// The languages.
const (
	English Lang = "en"
	Chinese Lang = "zh-CN"
)

// Parse reads a locale such as zh_CN.UTF-8, or a browser's list of languages, of which the first counts.
func Parse(locale string) Lang {
	if strings.HasPrefix(strings.ToLower(locale), "zh") {
		return Chinese
	}
	return English
}

// User returns the language of the person at the terminal.
func User() Lang {
	return Parse(cmp.Or(os.Getenv("DESKBOT_LANG"), os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"), systemLocale()))
}

// Say translates a message, and fills it in as fmt.Sprintf does.
func (l Lang) Say(format string, args ...any) string { return Textf(format, args...).In(l) }

// Term translates a value that programs read too, such as a run's status. In English it stays as they get it.
func (l Lang) Term(value string) string {
	if l != Chinese {
		return value
	}
	return cmp.Or(catalogue()[value], value)
}
