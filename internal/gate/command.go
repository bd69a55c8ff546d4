package gate

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"deskbot/internal/action"
)

// parseCommandStart reads an entry of safety.shell_allow. Quotes group words, and a backslash is a plain character.
func parseCommandStart(written string) ([]string, error) {
	var words []string
	for _, match := range regexp.MustCompile(`"([^"]*)"|'([^']*)'|(\S+)`).FindAllStringSubmatch(written, -1) {
		words = append(words, match[1]+match[2]+match[3])
	}
	if len(words) > 1 && words[len(words)-1] == "*" { // further arguments are allowed anyway
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return nil, errors.New("an entry is empty")
	}
	return words, nil
}

func (p *Policy) checkCommand(intent action.Intent, c Circumstances) error {
	if intent.Command == "" {
		return nil
	}
	shell := dialect((*script).readPosix)
	if p.windows {
		shell = (*script).readCmd
	}
	return p.checkScript(read(shell, intent.Command, intent.Dir), c)
}

func (p *Policy) checkScript(s *script, c Circumstances) error {
	if err := p.checkHarm(s, c); err != nil {
		return err
	}
	if s.syntax != nil {
		return fmt.Errorf("the command does not parse, so it cannot be judged: %w", s.syntax)
	}
	for i, cmd := range s.commands {
		if p.needsListing(c) && !cmd.changesDir() && !p.lists(cmd, s.growing && i == len(s.commands)-1) {
			return p.unlisted(cmd)
		}
	}
	return nil
}

func (p *Policy) needsListing(c Circumstances) bool { return p.shellAllow != nil || c.Gateway }

func (p *Policy) unlisted(cmd command) error {
	if p.shellAllow == nil {
		return fmt.Errorf("%q is not in safety.shell_allow, as every command from the gateway must be", cmd.String())
	}
	entries := make([]string, len(p.shellAllow))
	for i, words := range p.shellAllow {
		entries[i] = strings.Join(words, " ")
	}
	return fmt.Errorf("%q is not in safety.shell_allow, which lists %q", cmd.String(), entries)
}

// lists reports whether cmd starts with an entry, word for word: ./pytest is not pytest. A command that is still being
// typed need only be on its way to one.
func (p *Policy) lists(cmd command, growing bool) bool {
	return slices.ContainsFunc(p.shellAllow, func(entry []string) bool {
		if growing && strings.HasPrefix(strings.Join(entry, " "), strings.Join(cmd.words, " ")) {
			return true
		}
		return len(cmd.words) >= len(entry) && p.sameProgram(entry[0], cmd.words[0]) &&
			slices.Equal(entry[1:], cmd.words[1:len(entry)])
	})
}

func (p *Policy) sameProgram(a, b string) bool {
	if !p.windows {
		return a == b
	}
	plain := func(name string) string {
		return strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(name, `\`, "/")), ".exe")
	}
	return plain(a) == plain(b)
}

// checkLaunch keeps launch from being a way round the rules for commands.
func (p *Policy) checkLaunch(intent action.Intent, c Circumstances) error {
	if len(intent.Launch) == 0 {
		return nil
	}
	program := intent.Launch[0]
	s := &script{dir: intent.Dir}
	s.run(intent.Launch, false)
	if err := cmp.Or(p.checkHarm(s, c), s.syntax); err != nil {
		return err
	}
	switch {
	case p.Hides(program, "", ""):
		return fmt.Errorf("%s is in safety.hide_apps", program)
	case p.allowApps != nil && !p.allowsApp(program):
		return fmt.Errorf("%s is not in safety.allow_apps", program)
	case !p.needsListing(c):
		return nil
	}
	// An installed program goes by its name. One in the workspace may have been written there to borrow a listed name.
	installed := !slices.ContainsFunc(c.Folders, func(folder string) bool { return p.within(folder, program) })
	isScript := among(strings.ToLower(path.Ext(program)), ".bat .cmd .ps1 .vbs .js .hta .sh .py")
	byName := command{words: append([]string{programName(program)}, intent.Launch[1:]...)}
	if installed && (p.allowsApp(program) || p.lists(byName, false) || len(intent.Launch) == 1 && !isScript) {
		s.commands = s.commands[1:]
	}
	if err := p.checkScript(s, c); err != nil {
		return fmt.Errorf("%w; a program in safety.allow_apps may be launched with any arguments", err)
	}
	return nil
}
