//go:build linux

package x11

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"mvdan.cc/sh/v3/shell"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/swing"
)

// accessibilityOn makes Qt, Firefox and Chromium describe their controls. GTK always does.
var accessibilityOn = []string{"QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1", "GNOME_ACCESSIBILITY=1", "ACCESSIBILITY_ENABLED=1"}

// chromiumFamily also needs a flag.
var chromiumFamily = []string{"chromium", "chrome", "google-chrome", "microsoft-edge", "brave", "vivaldi"}

// menuEntry is a .desktop file.
type menuEntry struct {
	name     string
	names    []string // in every language, and the file's own name
	generics []string // such as "Text Editor"
	command  []string
}

// FindApp resolves a command, a path, or the name of a menu entry.
func (d *Desktop) FindApp(ctx context.Context, name string) (desktop.App, error) {
	return within(ctx, func() (desktop.App, error) { return findApp(name) })
}

func findApp(name string) (desktop.App, error) {
	if path, err := exec.LookPath(name); err == nil {
		path, err = filepath.Abs(path)
		return desktop.App{Name: filepath.Base(path), Path: path}, err
	}
	entries := menuEntries()
	isName := func(other string) bool { return strings.EqualFold(other, name) }
	hasName := func(other string) bool { return strings.Contains(strings.ToLower(other), strings.ToLower(name)) }
	matches := filter(entries, func(e menuEntry) bool { return slices.ContainsFunc(e.names, isName) })
	if len(matches) == 0 {
		matches = filter(entries, func(e menuEntry) bool { return slices.ContainsFunc(e.generics, isName) })
	}
	if len(matches) == 1 {
		return desktop.App{Name: matches[0].name, Path: matches[0].command[0], Args: matches[0].command[1:]}, nil
	}
	if len(matches) > 1 {
		return desktop.App{}, fmt.Errorf("%w: %q fits several; name one of %s", desktop.ErrNoSuchApp, name, listed(matches))
	}
	err := fmt.Errorf("%w: %q is neither a command nor in the applications menu", desktop.ErrNoSuchApp, name)
	if near := filter(entries, func(e menuEntry) bool {
		return slices.ContainsFunc(slices.Concat(e.names, e.generics), hasName)
	}); len(near) > 0 {
		err = fmt.Errorf("%w; near it: %s", err, listed(near))
	}
	return desktop.App{}, err
}

// filter keeps one entry for each command that is wanted.
func filter(entries []menuEntry, wanted func(menuEntry) bool) []menuEntry {
	var kept []menuEntry
	for _, e := range entries {
		if wanted(e) && !slices.ContainsFunc(kept, func(k menuEntry) bool { return slices.Equal(k.command, e.command) }) {
			kept = append(kept, e)
		}
	}
	return kept
}

func listed(entries []menuEntry) string {
	var names []string
	for _, e := range entries[:min(len(entries), 8)] {
		names = append(names, fmt.Sprintf("%q (%s)", e.name, filepath.Base(e.command[0])))
	}
	return strings.Join(names, ", ")
}

// menuEntries reads the applications menu. The user's own entries hide the system's of the same name.
func menuEntries() []menuEntry {
	folders := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(os.Getenv("HOME"), ".local/share")) + ":" +
		cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share")
	var entries []menuEntry
	seen := map[string]bool{}
	for _, folder := range filepath.SplitList(folders) {
		menu := os.DirFS(filepath.Join(folder, "applications"))
		_ = fs.WalkDir(menu, ".", func(path string, _ fs.DirEntry, _ error) error { // what cannot be read is not on the menu
			if id, ok := strings.CutSuffix(path, ".desktop"); ok && !seen[id] {
				seen[id] = true
				text, _ := fs.ReadFile(menu, path)
				if entry, ok := parseMenuEntry(filepath.Base(id), string(text)); ok {
					entries = append(entries, entry)
				}
			}
			return nil
		})
	}
	return entries
}

// parseMenuEntry reports false for an entry that is hidden, needs a terminal, or whose program is not installed.
func parseMenuEntry(id, text string) (menuEntry, bool) {
	entry, inMain := menuEntry{name: id, names: []string{id}}, false
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(line, "=")
		key, value = strings.TrimSpace(strings.TrimPrefix(key, "\ufeff")), strings.TrimSpace(value)
		base, _, _ := strings.Cut(key, "[")
		switch {
		case strings.HasPrefix(key, "["):
			inMain = key == "[Desktop Entry]"
		case !inMain:
		case base == "Name":
			entry.names = append(entry.names, value)
			if key == base {
				entry.name = value
			}
		case base == "GenericName":
			entry.generics = append(entry.generics, value)
		case key == "Exec":
			entry.command = parseExec(value)
		case (key == "Hidden" || key == "Terminal") && value == "true":
			return entry, false
		}
	}
	if len(entry.command) == 0 {
		return entry, false
	}
	var err error
	entry.command[0], err = exec.LookPath(entry.command[0])
	return entry, err == nil
}

// parseExec splits a menu entry's command line, which is quoted like a shell's, and drops placeholders such as %U.
func parseExec(line string) []string {
	words, _ := shell.Fields(strings.NewReplacer(`\\`, `\`, `\s`, " ").Replace(line), nil) // a broken line names no program
	words = slices.DeleteFunc(words, func(word string) bool { return len(word) == 2 && word[0] == '%' && word != "%%" })
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "%%", "%")
	}
	return words
}

// Launch starts a program in a session of its own, with accessibility on.
func (d *Desktop) Launch(ctx context.Context, app desktop.App, args []string, dir string, env []string) (int, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	args = slices.Concat(app.Args, args)
	if slices.ContainsFunc(chromiumFamily, func(name string) bool { return strings.HasPrefix(filepath.Base(app.Path), name) }) {
		args = slices.Insert(args, 0, "--force-renderer-accessibility")
	}
	cmd := exec.Command(app.Path, args...)
	cmd.Dir, cmd.Env = dir, env
	cmd.Env = append(cmd.Environ(), accessibilityOn...)
	// A Java from another maker would not start unless it is told where the wrapper's native half is.
	if native, _ := filepath.Glob(javaWrapperLibrary); len(native) > 0 && isFile(javaWrapper) && startsJava(app.Path) {
		cmd.Env = swing.WithOptions(cmd.Env, "-Dsun.boot.library.path="+filepath.Dir(native[0])+" -Xbootclasspath/a:"+javaWrapper+
			" -Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper")
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	go func() { _ = cmd.Wait() }() // so that a long-running deskbot collects no zombies
	return cmd.Process.Pid, nil
}

// Where Debian keeps the library that puts Swing on the accessibility bus.
const (
	javaWrapper        = "/usr/share/java/java-atk-wrapper.jar"
	javaWrapperLibrary = "/usr/lib/*/jni/libatk-wrapper.so"
)

// startsJava reports Java itself, or a script that names it.
func startsJava(program string) bool {
	file, err := os.Open(program)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 64<<10)) // what cannot be read is no script
	return filepath.Base(program) == "java" || bytes.HasPrefix(start, []byte("#!")) && bytes.Contains(bytes.ToLower(start), []byte("java"))
}

func isFile(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
