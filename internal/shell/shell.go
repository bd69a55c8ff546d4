// Package shell puts values into a command line so that the shell takes them as data.
package shell

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"unicode"
)

// Syntax is the language of a shell.
type Syntax int

// The syntaxes.
const (
	Sh Syntax = iota
	Cmd
)

// Native is the syntax of the shell that runs commands on this system.
func Native() Syntax {
	if runtime.GOOS == "windows" {
		return Cmd
	}
	return Sh
}

// IsWord reports whether a text needs no quotes in any shell.
func IsWord(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./", r)
	})
}

// nested finds the places in which quotes do not mean what they seem to: substitutions, here-documents, comments, and
// a script in quotes for another interpreter.
var nested = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("\\$[({']|`|<<|(^|\\s)#|[$\\\\]$|\\beval\\s|(?i:\\s[-/](c|e|command))\\s+(\"[^\"]*|'[^']*)$")
})

var errNested = errors.New("a value with punctuation cannot be quoted safely inside a substitution or a nested script; " +
	"pass it as an argument of its own")

// Quote writes a value for the place that follows before in a command line.
func (s Syntax) Quote(value, before string) (string, error) {
	open := s.openQuote(before)
	switch {
	case IsWord(value) && (s == Cmd || !strings.HasSuffix(before, "$")):
		return value, nil
	case s == Sh && nested().MatchString(before):
		return "", errNested
	case s == Sh:
		return open + "'" + strings.ReplaceAll(value, "'", `'\''`) + "'" + open, nil
	case strings.ContainsAny(value, "\"%!\r\n"):
		return "", fmt.Errorf(`%q holds one of " %% ! or a line break, which cmd.exe cannot pass on safely`, value)
	case nested().MatchString(strings.TrimSuffix(before, `\`)) || strings.HasSuffix(before, "^"):
		return "", errNested
	}
	// Trailing backslashes are doubled, or they would escape the closing quote.
	return inDoubleQuotes(value+value[len(strings.TrimRight(value, `\`)):], open), nil
}

// Variable writes a reference to an environment variable for the place that follows before.
func (s Syntax) Variable(name, before string) string {
	if s == Cmd {
		return inDoubleQuotes("%"+name+"%", s.openQuote(before))
	}
	return inDoubleQuotes("${"+name+"}", s.openQuote(before))
}

func inDoubleQuotes(text, open string) string {
	if open == `"` {
		return text
	}
	return open + `"` + text + `"` + open
}

// openQuote returns the quote that is open at the end of a line, or "".
func (s Syntax) openQuote(line string) (open string) {
	for i := 0; i < len(line); i++ {
		switch c := line[i : i+1]; {
		case c == open:
			open = ""
		case open == "" && (c == `"` || c == "'" && s == Sh):
			open = c
		case c == `\` && open != "'" && s == Sh:
			i++
		}
	}
	return open
}
