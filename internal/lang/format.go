package lang

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// template is a format of package fmt, cut at its verbs.
type template struct {
	words []string // before, between and after the verbs
	verbs []verb
}

type verb struct {
	letter byte
	arg    int // from 0
}

var verbSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`%[-+#0-9.]*(?:\[(\d+)\])?([a-zA-Z%])`)
})

func parseTemplate(format string) template {
	t := template{words: []string{""}}
	end, arg := 0, 0
	for _, at := range verbSyntax().FindAllStringSubmatchIndex(format, -1) {
		t.words[len(t.verbs)] += format[end:at[0]]
		end = at[1]
		letter := format[at[4]]
		if letter == '%' {
			t.words[len(t.verbs)] += "%"
			continue
		}
		if at[2] >= 0 {
			index, _ := strconv.Atoi(format[at[2]:at[3]])
			arg = index - 1
		}
		t.verbs = append(t.verbs, verb{letter, arg})
		t.words = append(t.words, "")
		arg++
	}
	t.words[len(t.verbs)] += format[end:]
	return t
}

// fill puts arguments that are formatted already in place of the verbs.
func (t template) fill(args map[int]string) string {
	var text strings.Builder
	for i, v := range t.verbs {
		text.WriteString(t.words[i] + args[v.arg])
	}
	return text.String() + t.words[len(t.verbs)]
}
