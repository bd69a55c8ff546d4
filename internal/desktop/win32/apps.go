package win32

import (
	"fmt"
	"slices"
	"strings"

	"deskbot/internal/desktop"
)

// entry is a program in the Start menu.
type entry struct {
	names []string // as shown, in the user's language; then its shortcut's file name, which stays English
	app   func() desktop.App
}

// accessories lets a job that was written on Windows in one language find Windows' own programs in another.
var accessories = map[string][]string{
	"notepad.exe":  {"Notepad", "记事本", "記事本"},
	"calc.exe":     {"Calculator", "计算器", "小算盤"},
	"mspaint.exe":  {"Paint", "画图", "小畫家"},
	"write.exe":    {"WordPad", "写字板"},
	"explorer.exe": {"File Explorer", "文件资源管理器", "资源管理器", "檔案總管"},
}

// accessory returns the executable that a name stands for, or the name itself.
func accessory(name string) string {
	for exe, names := range accessories {
		if slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) }) {
			return exe
		}
	}
	return name
}

// pickApp finds the one program of a name. Several shortcuts to the same thing are one program.
func pickApp(name string, entries []entry) (desktop.App, error) {
	var found []desktop.App
	var similar []string
	for _, e := range entries {
		if slices.ContainsFunc(e.names, func(n string) bool { return strings.EqualFold(n, name) }) {
			app := e.app()
			if !slices.ContainsFunc(found, func(f desktop.App) bool {
				return strings.EqualFold(f.Path, app.Path) && slices.Equal(f.Args, app.Args)
			}) {
				found = append(found, app)
			}
		} else if strings.Contains(strings.ToLower(e.names[0]), strings.ToLower(name)) && len(similar) < 5 {
			similar = append(similar, e.names[0])
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return desktop.App{}, fmt.Errorf("%d programs are named %q, among them %s and %s; give the path",
			len(found), name, found[0].Path, found[1].Path)
	case len(similar) > 0:
		return desktop.App{}, fmt.Errorf("%w: %q; the Start menu has %q", desktop.ErrNoSuchApp, name, similar)
	}
	return desktop.App{}, fmt.Errorf("%w: %q is no file, no command and not in the Start menu; give its path",
		desktop.ErrNoSuchApp, name)
}

// variableName returns the name in NAME=VALUE, in capitals. The names of the drives' folders start with "=".
func variableName(entry string) string {
	skipped := min(len(entry), 1)
	name, _, _ := strings.Cut(entry[skipped:], "=")
	return strings.ToUpper(entry[:skipped] + name)
}

// environmentBlock writes variables as a new process takes them: sorted, and of each name only the last.
func environmentBlock(env []string) string {
	env = slices.Clone(env)
	slices.Reverse(env)
	slices.SortStableFunc(env, func(a, b string) int { return strings.Compare(variableName(a), variableName(b)) })
	env = slices.CompactFunc(env, func(a, b string) bool { return variableName(a) == variableName(b) })
	return strings.Join(env, "\x00") + "\x00\x00"
}
