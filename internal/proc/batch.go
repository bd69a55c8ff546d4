package proc

import (
	"fmt"
	"strings"
)

// batchLine writes a call of a batch file so that each argument reaches it as text, whatever is in it.
func batchLine(path string, args []string) (string, error) {
	words := []string{batchQuote(path)}
	for _, arg := range args {
		if strings.ContainsAny(arg, "\r\n\x00") {
			return "", fmt.Errorf("%s is a batch file, whose arguments cannot hold a line break", path)
		}
		if arg == "" || strings.ContainsAny(arg, " \t\"&|<>^%!(),;=") {
			arg = batchQuote(arg)
		}
		words = append(words, arg)
	}
	return strings.Join(words, " "), nil
}

func batchQuote(arg string) string {
	var quoted strings.Builder
	backslashes := 0
	for _, r := range arg {
		switch r {
		case '"': // the program behind the batch file reads backslashes before a quote as escapes
			quoted.WriteString(strings.Repeat(`\`, backslashes) + `""`)
		case '%': // nothing escapes it, but an empty slice of %cd% after it keeps it from opening a variable's name
			quoted.WriteString("%%cd:~,%")
		default:
			quoted.WriteRune(r)
		}
		if r == '\\' {
			backslashes++
		} else {
			backslashes = 0
		}
	}
	return `"` + quoted.String() + strings.Repeat(`\`, backslashes) + `"`
}
