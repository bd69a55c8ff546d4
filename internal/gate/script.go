package gate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// unknown stands in a word for whatever only the running shell knows, such as a variable's value.
const unknown = "\uFFFF"

const (
	maxLine     = 64 << 10
	maxDepth    = 24 // of shells, wrappers and brackets within each other
	maxCommands = 2000
)

// script is all that a line would run, whichever shell reads it: chains, substitutions and wrapped commands alike.
type script struct {
	commands  []command
	redirects []redirect
	dir       string // where cd has led, from the start

	syntax     error // the line does not parse, and commands is a rough reading
	unfinished bool  // it would parse with more text
	opaque     error // what it runs cannot be known
	growing    bool  // it is still being typed
	depth      int
}

// command is one program with its arguments.
type command struct {
	words []string
	dir   string
	fed   bool // its input comes from another program or a file
}

// redirect is a file that the shell itself opens.
type redirect struct{ dir, path string }

// dialect reads a line of one shell into a script.
type dialect func(s *script, line string)

func read(shell dialect, line, dir string) *script {
	s := &script{dir: dir}
	if len(line) > maxLine {
		s.refuse("it is longer than %d KB", maxLine>>10)
	}
	s.nest(func() { shell(s, line) })
	return s
}

func (s *script) refuse(format string, args ...any) {
	s.opaque = cmp.Or(s.opaque, errors.New(shown(fmt.Sprintf(format, args...))))
}

// nest goes one level deeper, within limits.
func (s *script) nest(inner func()) {
	s.depth++
	if s.depth > maxDepth || len(s.commands) > maxCommands {
		s.refuse("it is too long or too deeply nested")
	}
	if s.opaque == nil {
		inner()
	}
	s.depth--
}

// subshell reads what runs in a process of its own, where cd has no lasting effect.
func (s *script) subshell(inner func()) {
	dir := s.dir
	s.nest(inner)
	s.dir = dir
}

// run adds a command, and whatever that would run in turn.
func (s *script) run(words []string, fed bool) {
	if len(words) == 0 {
		return
	}
	c := command{words: words, dir: s.dir, fed: fed}
	s.commands = append(s.commands, c)
	if name := c.name(); name != "[" && name != "?" && strings.ContainsAny(name, unknown+"*?[") {
		s.refuse("the name of the program %q is computed; write it out", words[0])
	}
	if c.changesDir() {
		s.dir = joinPath(s.dir, c.destination())
		return
	}
	s.nest(func() { s.unwrap(c) })
}

// assign records the setting of a variable, which can change what a listed program does, as the command NAME=.
func (s *script) assign(name string) {
	s.commands = append(s.commands, command{words: []string{name + "="}})
}

func (s *script) redirect(path string) {
	streams := []string{"/dev/null", "/dev/stdout", "/dev/stderr", "/dev/stdin", "/dev/zero", "/dev/urandom", "nul", "$null"}
	if !slices.Contains(streams, strings.ToLower(path)) {
		s.redirects = append(s.redirects, redirect{s.dir, path})
	}
}

// variable returns what is known of a variable's value.
func (s *script) variable(name string) string {
	switch strings.ToUpper(name) {
	case "HOME", "USERPROFILE", "HOMEPATH":
		return "~"
	case "PWD", "CD":
		return "."
	case "SYSTEMDRIVE", "HOMEDRIVE":
		return "C:"
	case "SYSTEMROOT", "WINDIR":
		return `C:\Windows`
	case "COMSPEC":
		return "cmd"
	case "DESKBOT_HOME", "DESKBOT_CONFIG":
		s.refuse("%s leads to deskbot's own configuration or state", name)
	}
	return unknown
}

func (c command) name() string   { return programName(c.words[0]) }
func (c command) args() []string { return c.words[1:] }
func (c command) String() string { return shown(strings.Join(c.words, " ")) }

// is reports whether the program is one of names, which are parted by spaces.
func (c command) is(names string) bool { return among(c.name(), names) }

// has reports whether an argument is one of words, in any case.
func (c command) has(words string) bool {
	return slices.ContainsFunc(c.args(), func(arg string) bool { return among(strings.ToLower(arg), words) })
}

func (c command) changesDir() bool {
	return among(strings.ToLower(c.words[0]), "cd chdir pushd popd set-location sl")
}

func (c command) destination() string {
	operands := slices.DeleteFunc(c.operands(), func(arg string) bool { return strings.EqualFold(arg, "/d") })
	switch {
	case c.is("popd") || c.has("-"):
		return unknown
	case len(operands) == 0:
		return "~"
	}
	return strings.Join(operands, " ")
}

// operands returns the arguments that are not options.
func (c command) operands() []string {
	var operands []string
	slashOptions := c.is("del erase rd rmdir copy move xcopy robocopy ren rename")
	for i, arg := range c.args() {
		switch {
		case arg == "--":
			return append(operands, c.args()[i+1:]...)
		case strings.HasPrefix(arg, "-"):
			if _, value, ok := strings.Cut(arg, ":"); ok { // PowerShell's -Path:C:\data
				operands = append(operands, value)
			}
		case !slashOptions || !isSlashOption(arg):
			operands = append(operands, arg)
		}
	}
	return operands
}

// isSlashOption tells /s, /s/q and /MIR from a Unix path.
func isSlashOption(arg string) bool {
	rest, ok := strings.CutPrefix(strings.ToLower(arg), "/")
	return ok && !slices.ContainsFunc(strings.Split(rest, "/"), func(option string) bool {
		option, _, _ = strings.Cut(option, ":")
		return !isLatin(option) || len(option) > 1 && !among(option, "mir purge mov move xd xf np mt")
	})
}

// programName returns a program's name without its folder, case or Windows extension.
func programName(path string) string {
	name := strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:])
	for _, ext := range []string{".exe", ".com", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, ext)
	}
	return name
}

func among(word, list string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(" "+list+" ", " "+word+" ")
}

func shown(text string) string {
	return strings.NewReplacer(unknown, "…", `\uffff`, "…").Replace(text)
}
