package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"deskbot/internal/proxy"
)

// checkFormat runs before the keys are checked, since a newer file would have unknown ones.
func checkFormat(root *yaml.Node) error {
	if node := child(root, "format"); node != nil && node.Value != fmt.Sprint(format) {
		return fmt.Errorf("line %d: this deskbot reads format %d, not %q; a newer one may read it", node.Line, format, node.Value)
	}
	return nil
}

func (c *Config) checkValues(root *yaml.Node) error {
	var errs []error
	require := func(ok bool, key, rule string) {
		if !ok {
			errs = append(errs, fmt.Errorf("line %d: %s %s", lineOf(root, key), key, rule))
		}
	}
	require(c.GUI.MaxSteps > 0, "gui.max_steps", "must be 1 or more")
	require(c.GUI.ScreenIndex >= 0, "gui.screen_index", "counts from 0, the primary monitor")
	require(c.GUI.Input == "foreground" || c.GUI.Input == "background", "gui.input", "is foreground or background")
	require(c.GUI.Settle > 0, "gui.settle", "must be longer than 0")
	require(c.Logs.MaxMB >= 0, "logs.max_mb", "cannot be negative")
	require(c.Logs.MaxDays >= 0, "logs.max_days", "cannot be negative")
	if err := proxy.Check(c.Proxy); err != nil {
		errs = append(errs, fmt.Errorf("line %d: %w", lineOf(root, "proxy"), err))
	}
	lists := map[string][]string{
		"shell_allow": c.Safety.ShellAllow, "http_allow": c.Safety.HTTPAllow, "allow_apps": c.Safety.AllowApps,
		"deny_words": c.Safety.DenyWords, "hide_apps": c.Safety.HideApps,
	}
	for _, key := range slices.Sorted(maps.Keys(lists)) {
		blank := slices.ContainsFunc(lists[key], func(entry string) bool { return strings.TrimSpace(entry) == "" })
		require(!blank, "safety."+key, "has an empty entry")
		require(!slices.ContainsFunc(lists[key], func(entry string) bool { return strings.ContainsAny(entry, "，、") }),
			"safety."+key, "has ， or 、 inside an entry; part the entries with a plain comma")
	}
	for _, name := range slices.Sorted(maps.Keys(c.Secrets)) {
		require(c.Secrets[name].Env == "" || c.Secrets[name].Keyring == "", "secrets."+name, "takes env or keyring, not both")
		require(!strings.ContainsAny(name, "{}"), "secrets."+name, "cannot have a brace in its name")
	}
	return errors.Join(errs...)
}

// lineOf returns the line of a dotted key, or of as much of it as is written.
func lineOf(node *yaml.Node, key string) int {
	for name := range strings.SplitSeq(key, ".") {
		if inner := child(node, name); inner != nil {
			node = inner
		}
	}
	return node.Line
}

// place makes a path from the file absolute: ~ is the user's home, and a relative one starts beside the file.
func (c *Config) place(path string) string {
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	switch {
	case path == "":
		return ""
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(c.Path), path)
}
