package lang

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Translate translates a message that is in English already. Results, errors, journals and ledgers are English, since
// models and programs read them too, and are translated only where a person is shown them.
//
// It finds the catalogue's formats that the message was made from, and replaces their words. All else stays as it is,
// and so does everything in double quotes or braces. Nothing may be decided by what it returns.
func (l Lang) Translate(english string) string {
	if l != Chinese {
		return english
	}
	s := search{found: map[string]translation{}, steps: maxSteps}
	for _, p := range patterns() {
		if !slices.ContainsFunc(p.english.words, func(w string) bool { return !strings.Contains(english, w) }) {
			s.patterns = append(s.patterns, p)
		}
	}
	return s.translate(english).text
}

const (
	// maxSteps bounds the search in a long text, the rest of which then stays English.
	maxSteps = 50_000
	// distinctLetters is how many letters make a format distinct.
	distinctLetters = 9
)

// pattern is an entry of the catalogue, as something that a message may fit.
type pattern struct {
	english, chinese template
	letters          int  // of the English words
	distinct         bool // another program's sentence is unlikely to fit it
}

var patterns = sync.OnceValue(func() []pattern {
	var all []pattern
	for _, english := range slices.Sorted(maps.Keys(catalogue())) {
		if !strings.ContainsAny(english, " \n") {
			continue // a single word might be the name of a file or a routine
		}
		p := pattern{english: parseTemplate(english), chinese: parseTemplate(catalogue()[english])}
		for _, r := range strings.Join(p.english.words, "") {
			if unicode.IsLetter(r) {
				p.letters++
			}
		}
		p.distinct = p.letters >= distinctLetters || strings.Contains(english, "%q")
		all = append(all, p)
	}
	// Of two translations that leave equally much English, the one with the longer format reads better.
	slices.SortStableFunc(all, func(a, b pattern) int { return b.letters - a.letters })
	return all
})

type translation struct {
	text    string
	letters int // of English that were replaced
}

// search looks for the translation that leaves the least English.
type search struct {
	patterns []pattern
	found    map[string]translation
	steps    int // that are left
}

func (s *search) translate(text string) translation {
	if known, ok := s.found[text]; ok {
		return known
	}
	best := translation{text: text}
	if trimmed := strings.TrimLeft(text, " "); trimmed != text {
		best = s.translate(trimmed)
		best.text = strings.TrimSuffix(text, trimmed) + best.text
	}
	for _, p := range s.patterns {
		s.fit(p.english, text, nil, func(args []string) {
			if t := s.apply(p, args); t.letters > best.letters {
				best = t
			}
		})
	}
	s.found[text] = best
	return best
}

var errorCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Z_]{4,}: `) })

// fit yields each list of arguments with which t gives a text. The rest of that text follows the arguments so far.
func (s *search) fit(t template, rest string, args []string, yield func([]string)) {
	rest, ok := strings.CutPrefix(rest, t.words[len(args)])
	if !ok || !strings.HasSuffix(rest, t.words[len(t.verbs)]) && len(args) < len(t.verbs) {
		return
	}
	if len(args) == len(t.verbs) {
		if rest == "" {
			yield(args)
		}
		return
	}
	v, next := t.verbs[len(args)], t.words[len(args)+1]
	ends := cutPoints(rest)
	if code := errorCode().FindString(rest); code != "" && len(args) == 0 && t.words[0] == "" {
		ends = []int{len(code) - len(": ")} // a code stands before its message, and is no part of it
	}
	for _, end := range ends {
		if s.steps > 0 && strings.HasPrefix(rest[end:], next) && v.gives(rest[:end]) {
			s.steps--
			s.fit(t, rest[end:], append(slices.Clip(args), rest[:end]), yield)
		}
	}
}

// apply translates by one pattern. The arguments may be messages in their turn.
func (s *search) apply(p pattern, args []string) translation {
	filled := map[int]string{}
	inner, prose, endsInData := 0, false, false
	for i, v := range p.english.verbs {
		arg := translation{text: args[i]}
		if v.takesText() {
			arg = s.translate(args[i])
			prose = prose || strings.Contains(args[i], " ")
			endsInData = arg.letters == 0 && !strings.ContainsAny(args[i], `"{`)
		}
		filled[v.arg] = arg.text
		inner += arg.letters
	}
	// A short format needs more evidence than that it fits: "read %s" fits a model's sentence, and "%s to %s" the
	// path C:\How to.txt.
	words := p.english.words
	joins := words[0] == "" && words[len(words)-1] == "" && p.letters > 0
	if !p.distinct && (prose && inner == 0 || joins && endsInData) {
		return translation{}
	}
	letters := p.letters + inner
	if p.buriesClause(args) {
		letters-- // a reading in which that clause follows the whole sentence wins
	}
	return translation{p.chinese.fill(filled), letters}
}

// buriesClause reports a last argument with a clause or a line after it, which the Chinese would put inside its sentence.
func (p pattern) buriesClause(args []string) bool {
	last, chinese := len(args)-1, p.chinese
	if last < 0 || p.english.words[last+1] != "" || !strings.Contains(args[last], "; ") && !strings.Contains(args[last], "\n") {
		return false
	}
	return chinese.words[len(chinese.verbs)] != "" || chinese.verbs[len(chinese.verbs)-1].arg != p.english.verbs[last].arg
}

func (v verb) takesText() bool { return v.letter == 's' || v.letter == 'v' || v.letter == 'w' }

// gives reports whether the verb could have printed text.
func (v verb) gives(text string) bool {
	switch v.letter {
	case 'q':
		return strings.HasPrefix(text, `"`) && cutPoints(text)[1] == len(text) ||
			strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]")
	case 'd', 'f', 'g':
		return text != "" && strings.Trim(text, "0123456789+-.e") == ""
	}
	return true
}

// cutPoints lists the offsets in text, its end included, that lie within neither double quotes nor braces.
func cutPoints(text string) []int {
	offsets := []int{0}
	quoted, depth := false, 0
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '"':
			quoted = !quoted
		case text[i] == '\\' && quoted:
			i++
		case text[i] == '{' && !quoted:
			depth++
		case text[i] == '}' && !quoted:
			depth = max(depth-1, 0)
		}
		if !quoted && depth == 0 {
			offsets = append(offsets, i+1)
		}
	}
	return offsets
}
