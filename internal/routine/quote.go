package routine

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// quoting writes a value so that the language around it takes it as data. Before is the text that precedes it.
type quoting func(value, before string) (string, error)

// InPattern writes a regular expression for the value, with or without its spaces, since OCR loses some.
func InPattern(value, _ string) (string, error) {
	words := strings.Fields(value)
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	return "(?:" + strings.Join(words, `\s*`) + ")", nil
}

// inURL leaves alone a value that is the address's beginning: the gate judges that.
func inURL(value, before string) (string, error) {
	if before == "" {
		return value, nil
	}
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20"), nil
}

// inMenuPath refuses a value that would lead further down the menus.
func inMenuPath(value, _ string) (string, error) {
	if strings.ContainsAny(value, ">→") {
		return "", fmt.Errorf("%q would be taken for a menu path; give the select a target", value)
	}
	return value, nil
}
