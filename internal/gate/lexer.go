package gate

import "strings"

// lexer gathers words and redirections into commands, for the two shells of Windows.
type lexer struct {
	script *script
	rest   string // not read yet
	nested bool   // it reads the inside of brackets

	words     []string
	word      strings.Builder
	inWord    bool // even an empty one, such as ""
	redirects bool // the next word is a file that the shell opens
	fed       bool
}

func (l *lexer) next() byte {
	b := l.rest[0]
	l.rest = l.rest[1:]
	return b
}

func (l *lexer) take(prefix string) (ok bool) {
	l.rest, ok = strings.CutPrefix(l.rest, prefix)
	return ok
}

// until reads up to the next end, or all the rest.
func (l *lexer) until(end string) (text string) {
	text, l.rest, _ = strings.Cut(l.rest, end)
	return text
}

func (l *lexer) add(text string) {
	l.word.WriteString(text)
	l.inWord = true
}

func (l *lexer) addByte(b byte) {
	l.word.WriteByte(b)
	l.inWord = true
}

func (l *lexer) endWord() {
	switch {
	case !l.inWord:
		return
	case l.redirects:
		l.script.redirect(l.word.String())
	default:
		l.words = append(l.words, l.word.String())
	}
	l.word.Reset()
	l.inWord, l.redirects = false, false
}

// endCommand returns the words so far, and whether a pipe feeds them. Piped says the same of the next command.
func (l *lexer) endCommand(piped bool) (words []string, fed bool) {
	l.endWord()
	words, fed = l.words, l.fed
	l.words, l.fed = nil, piped || fed && len(words) == 0
	return words, fed
}

// redirection reads what follows a < or >, as in 2>>log and 2>&1.
func (l *lexer) redirection(sign byte) {
	if among(l.word.String(), "0 1 2 3 4 5 6 7 8 9 *") {
		l.word.Reset()
		l.inWord = false
	}
	l.endWord()
	l.take(">")
	l.fed = l.fed || sign == '<'
	l.redirects = !l.take("&")
	if !l.redirects && l.rest != "" {
		l.next()
	}
}

// first returns the first word of the present command, as far as it has been read.
func (l *lexer) first() string {
	if len(l.words) > 0 {
		return l.words[0]
	}
	return l.word.String()
}
