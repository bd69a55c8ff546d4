// Package vocab reads the English and Chinese of tasks, labels and messages: what a word suggests, and how much of a
// label a task mentions.
package vocab

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"deskbot/internal/scene"
)

// Span is a part of a text, in bytes.
type Span struct{ Start, End int }

// Overlaps reports whether two spans share a byte.
func (s Span) Overlaps(other Span) bool { return s.Start < other.End && other.Start < s.End }

// Holds reports whether other lies within s.
func (s Span) Holds(other Span) bool { return s.Start <= other.Start && other.End <= s.End }

// Kind is a kind of token.
type Kind int

// The kinds of token.
const (
	Word Kind = iota
	Han       // one Chinese character
	Code      // a number, an address, a path or the like, which is matched only as a whole
)

// Token is the unit in which texts are compared.
type Token struct {
	Span
	Kind Kind
	Key  string // without case and width
}

// Phrase is a text with its tokens.
type Phrase struct {
	Text   string
	Tokens []Token
}

var (
	chunks = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{[^{}]+\}\}|\p{Han}|[^\s\p{Han}\p{Pi}\p{Pf}"()\[\]<>,;!?|…×，。；：、！？（）「」『』《》【】]+(?:,\d{3}[.\d]*)*`)
	})
	codes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d|^[/\\{]|[\pL/][.@\\_:][\pL/\\]`) })
	words = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\pM]+`) })
)

// Parse splits a text into tokens.
func Parse(text string) Phrase {
	p := Phrase{Text: text}
	add := func(kind Kind, start, end int) {
		p.Tokens = append(p.Tokens, Token{Span{start, end}, kind, scene.Fold(text[start:end])})
	}
	for _, at := range chunks().FindAllStringIndex(text, -1) {
		chunk := strings.TrimLeft(text[at[0]:at[1]], "'$€£¥￥#*")
		start := at[1] - len(chunk)
		chunk = strings.TrimRight(strings.TrimSuffix(chunk, "'s"), ".:'%*")
		first, _ := utf8.DecodeRuneInString(chunk)
		switch {
		case unicode.Is(unicode.Han, first):
			add(Han, start, start+len(chunk))
		case codes().MatchString(chunk) && strings.ContainsFunc(chunk, IsAlphanumeric):
			add(Code, start, start+len(chunk))
		default:
			for _, word := range words().FindAllStringIndex(chunk, -1) {
				add(Word, start+word[0], start+word[1])
			}
		}
	}
	return p
}

// IsAlphanumeric reports a letter or digit of any script.
func IsAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Chinese reports whether the phrase is written in Chinese, rather than only holding a Chinese name.
func (p Phrase) Chinese() bool {
	counts := map[Kind]int{}
	for _, t := range p.Tokens {
		counts[t.Kind]++
	}
	return counts[Han] > counts[Word]
}

// Find lists the places where all of a name stands, word for word.
func (p Phrase) Find(name Phrase) (spans []Span) {
	for i := range p.Tokens {
		if n := len(name.Tokens); n > 0 && i+n <= len(p.Tokens) && slices.EqualFunc(p.Tokens[i:i+n], name.Tokens, sameKey) {
			spans = append(spans, Span{p.Tokens[i].Start, p.Tokens[i+n-1].End})
		}
	}
	return spans
}

func sameKey(a, b Token) bool { return a.Key == b.Key }
