package gate

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// readPowerShell reads a line of PowerShell, as far as its commands go.
func (s *script) readPowerShell(line string) {
	s.unfinished = s.depth == 1 && strings.HasSuffix(line, "`")
	// PowerShell takes typographic quotes and dashes for plain ones.
	plain := strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "‘", "'", "’", "'", "–", "-", "—", "-", "`\n", " ")
	(&lexer{script: s, rest: plain.Replace(line)}).powerShell()
}

// powerShell reads statements up to a closing bracket or the end.
func (l *lexer) powerShell() {
	s := l.script
	for l.rest != "" && s.opaque == nil {
		switch b := l.next(); b {
		case '`':
			if l.rest != "" {
				l.addByte(l.next())
			}
		case '\'':
			l.add(l.until("'"))
		case '"':
			l.powerShellQuoted()
		case '$':
			l.powerShellVariable()
		case '(', '{':
			l.powerShellBlock()
		case ')', '}':
			s.runPowerShell(l.endCommand(false))
			if l.nested {
				return
			}
		case '&':
			s.runPowerShell(l.endCommand(false))
			if !l.take("&") {
				l.words = []string{"&"}
			}
		case ';', '\n', '\r', '|':
			s.runPowerShell(l.endCommand(b == '|' && !l.take("|")))
		case '>':
			l.redirection(b)
		case ' ', '\t', ',':
			l.endWord()
		case '=':
			l.powerShellEquals()
		default:
			l.addByte(b)
		}
	}
	s.runPowerShell(l.endCommand(false))
}

// powerShellEquals ends the left side of an assignment, after which a command may start.
func (l *lexer) powerShellEquals() {
	if len(l.words) > 1 || !strings.HasPrefix(l.first(), unknown) {
		l.addByte('=')
		return
	}
	l.endCommand(false)
	l.script.assign("$…")
}

// powerShellBlock reads the commands between brackets, whose result is an unknown part of the present word.
func (l *lexer) powerShellBlock() {
	inner := &lexer{script: l.script, rest: l.rest, nested: true}
	l.script.nest(inner.powerShell)
	l.rest = inner.rest
	l.add(unknown)
}

func (l *lexer) powerShellQuoted() {
	for l.add(""); l.rest != "" && !l.take(`"`) && l.script.opaque == nil; {
		switch b := l.next(); {
		case b == '`' && l.rest != "":
			l.addByte(l.next())
		case b == '$':
			l.powerShellVariable()
		default:
			l.addByte(b)
		}
	}
}

func (l *lexer) powerShellVariable() {
	if l.take("(") {
		l.powerShellBlock()
		return
	}
	end := strings.IndexFunc(l.rest+" ", func(r rune) bool { return !isLatin(strings.ToLower(string(r))) && r != ':' && r != '_' })
	name := strings.ToLower(l.rest[:end])
	l.rest = l.rest[end:]
	if name == "" && l.take("{") {
		name = strings.ToLower(l.until("}"))
	}
	if name == "null" && l.redirects {
		l.add("$null")
	} else {
		l.add(l.script.variable(strings.TrimPrefix(name, "env:")))
	}
}

// runPowerShell adds a statement. One that starts with a value and no call operator is an expression, not a program.
func (s *script) runPowerShell(words []string, fed bool) {
	switch {
	case len(words) == 0:
	case words[0] == "&" || words[0] == ".":
		s.run(words[1:], fed)
	case strings.ContainsAny(words[0], unknown+"[*"):
		s.commands = append(s.commands, command{words: []string{"(expression)"}})
	default:
		s.run(words, fed)
	}
}

// unwrapPowerShell reads what powershell.exe is told to run. Each of its options may be cut short.
func (s *script) unwrapPowerShell(c command) {
	args := c.args()
	for len(args) > 0 && regexp.MustCompile(`^[-/–]-?\w+$`).MatchString(args[0]) {
		option := strings.ToLower(strings.TrimLeft(args[0], "-/–"))
		abbreviates := func(full string) bool { return strings.HasPrefix(full, option) }
		args = args[1:]
		switch {
		case len(args) == 0:
		case abbreviates("command"):
			s.readInner((*script).readPowerShell, c, args)
			return
		case abbreviates("file") && args[0] != "-":
			return
		case abbreviates("encodedcommand") || option == "ec":
			encoded, err := base64.StdEncoding.DecodeString(args[0])
			if err != nil {
				s.refuse("PowerShell's encoded command is not base64")
			}
			line, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(encoded)
			s.readInner((*script).readPowerShell, c, []string{string(line)})
			return
		case option == "ep" || option == "wd" || slices.ContainsFunc(strings.Fields("executionpolicy windowstyle version "+
			"inputformat outputformat configurationname psconsolefile workingdirectory"), abbreviates):
			args = args[1:]
		}
	}
	s.readInner((*script).readPowerShell, c, args)
}
