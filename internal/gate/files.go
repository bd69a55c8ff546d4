package gate

import (
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"deskbot/internal/action"
)

// canonical writes an absolute path so that two names of one place compare equal. It goes by the policy's system and
// not by path/filepath, so that the rules for Windows are tested everywhere.
func (p *Policy) canonical(name string) string {
	if p.windows || hasDrive(name) {
		parts := strings.Split(strings.ReplaceAll(name, `\`, "/"), "/")
		for i, part := range parts {
			if i > 0 && part != ".." && part != "." { // Windows ignores a stream's name, and dots and spaces at the end
				part, _, _ = strings.Cut(part, ":")
				parts[i] = strings.TrimRight(part, ". ")
			}
		}
		name = strings.ToLower(strings.Join(parts, "/"))
		if hasDrive(name) {
			return name[:2] + strings.TrimSuffix(path.Clean("/"+name[2:]), "/")
		}
	} else if runtime.GOOS == "darwin" {
		name = strings.ToLower(name)
	}
	return strings.TrimSuffix(path.Clean(name), "/")
}

func hasDrive(name string) bool {
	return len(name) >= 2 && name[1] == ':' && isLatin(strings.ToLower(name[:1]))
}

// within reports whether name is folder or lies under it.
func (p *Policy) within(folder, name string) bool {
	return folder != "" && strings.HasPrefix(p.canonical(name)+"/", p.canonical(folder)+"/")
}

func (p *Policy) checkFiles(intent action.Intent, c Circumstances) error {
	for _, name := range slices.Concat(intent.Reads, intent.Writes) {
		if err := p.checkFile(name, c); err != nil {
			return err
		}
	}
	return nil
}

func (p *Policy) checkFile(name string, c Circumstances) error {
	if err := p.checkNotOwn(name, c); err != nil {
		return err
	}
	if !slices.ContainsFunc(c.Folders, func(folder string) bool { return p.within(folder, name) }) {
		return fmt.Errorf("%s is outside the workspace, %s; safety.workspace sets it", name, c.workspace())
	}
	return nil
}

// checkNotOwn lets through the run's scratch folder, which lies inside the state folder.
func (p *Policy) checkNotOwn(name string, c Circumstances) error {
	for _, own := range p.protected {
		inScratch := len(c.Folders) > 1 && slices.ContainsFunc(c.Folders[1:], func(folder string) bool {
			return p.within(folder, name) && !p.within(folder, own)
		})
		if p.within(own, name) && !inScratch {
			return fmt.Errorf("%s belongs to deskbot's own configuration or state, which no action reads or writes", name)
		}
	}
	return nil
}

func (c Circumstances) workspace() string {
	if len(c.Folders) == 0 {
		return ""
	}
	return c.Folders[0]
}

// locate returns the files that a word of a command names, starting from dir.
func (p *Policy) locate(dir, word string, throughLink bool, c Circumstances) []string {
	name := joinPath(c.workspace(), joinPath(dir, word))
	if rest, ok := strings.CutPrefix(name, "~"); ok {
		name = p.home + rest
		if rest != "" && !isSeparator(rest[0]) { // another user's
			name = path.Dir(p.canonical(p.home)) + "/" + rest
		}
	}
	if c.Expand == nil || strings.Contains(name, unknown) {
		return []string{name}
	}
	return c.Expand(name, throughLink)
}

// joinPath leaves ".." in place, since only the disk knows what lies above a link.
func joinPath(dir, name string) string {
	switch {
	case name == "":
		return dir
	case dir == "" || isSeparator(name[0]) || name[0] == '~' || hasDrive(name) || strings.HasPrefix(name, unknown):
		return name
	}
	return dir + "/" + name
}

func isSeparator(b byte) bool { return b == '/' || b == '\\' }
