// Package gate judges what an action would do: it passes, it needs approval, or it is denied. It does no I/O.
package gate

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/desktop"
)

// Tier is the gate's answer.
type Tier string

// The three tiers.
const (
	Pass Tier = "pass"
	Ask  Tier = "ask"
	Deny Tier = "deny"
)

// Verdict is a tier with its reason.
type Verdict struct {
	Tier   Tier   `json:"tier"`
	Reason string `json:"reason,omitempty"`
	// Irreversible marks a control named like delete, pay or send: it asks even after a yes for its whole program.
	Irreversible bool `json:"weighty,omitempty"`
}

// Policy is the configuration's rules, ready to judge. A nil allow-list is not set.
type Policy struct {
	windows   bool   // the system's shell is cmd.exe, and paths ignore case
	home      string // the user's
	self      string // the name of deskbot's executable
	protected []string

	allowApps, hideApps []string
	allowKeys, denyKeys []desktop.Chord
	denyWords           []deniedWord
	shellAllow          [][]string
	httpAllow           []site
}

// New reads the rules. Protected are deskbot's own files and folders, with links resolved.
func New(c *config.Config, protected []string) (*Policy, error) {
	home, _ := os.UserHomeDir()
	s := c.Safety
	p := &Policy{
		windows: runtime.GOOS == "windows", home: home, self: programName(os.Args[0]), protected: protected,
		allowApps: s.AllowApps, hideApps: s.HideApps,
	}
	var stopKey []desktop.Chord
	err := errors.Join(
		parseList(&p.allowKeys, "allow_keys", s.AllowKeys, parseChord),
		parseList(&p.denyKeys, "deny_keys", s.DenyKeys, parseChord),
		parseList(&p.denyWords, "deny_words", s.DenyWords, parseDeniedWord),
		parseList(&p.shellAllow, "shell_allow", s.ShellAllow, parseCommandStart),
		parseList(&p.httpAllow, "http_allow", s.HTTPAllow, parseSite),
	)
	if s.StopKey != "" {
		err = errors.Join(err, parseList(&stopKey, "stop_key", []string{s.StopKey}, parseChord))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmp.Or(c.Path, "the configuration"), err)
	}
	p.denyKeys = append(p.denyKeys, stopKey...)
	return p, nil
}

// parseList keeps the difference between a list that is not set and one that is empty.
func parseList[T any](into *[]T, key string, entries []string, parse func(string) (T, error)) error {
	if entries != nil {
		*into = make([]T, len(entries))
	}
	for i, entry := range entries {
		var err error
		if (*into)[i], err = parse(entry); err != nil {
			return fmt.Errorf("safety.%s: %w", key, err)
		}
	}
	return nil
}

// Circumstances are what the gate needs to know besides the intent.
type Circumstances struct {
	Gateway bool     // the call came over HTTP, where a command must always be listed
	Folders []string // the workspace and the run's scratch folder, with links resolved
	Typed   Typed
	// Expand says which files a path in a command leads to, as disk.Expand does. Without it, paths are taken as written.
	Expand func(pattern string, throughLink bool) []string
}

// A rule returns the reason to deny an intent, or nil.
type rule func(*Policy, action.Intent, Circumstances) error

var (
	readRules  = []rule{(*Policy).checkFiles, (*Policy).checkURL, (*Policy).checkHidden}
	writeRules = []rule{
		(*Policy).checkFiles, (*Policy).checkURL, (*Policy).checkHidden, (*Policy).checkWindows, (*Policy).checkKeys,
		(*Policy).checkWords, (*Policy).checkTerminal, (*Policy).checkCommand, (*Policy).checkLaunch,
	}
)

// Judge decides. It knows nothing of --yes or of earlier approvals, which can only turn Ask into a yes.
func (p *Policy) Judge(intent action.Intent, c Circumstances) Verdict {
	reads, rules := intent.Effect == action.Read || intent.Composite, writeRules
	if reads {
		rules = readRules
	}
	for _, check := range rules {
		if err := check(p, intent, c); err != nil {
			return Verdict{Tier: Deny, Reason: err.Error()}
		}
	}
	if reads {
		return Verdict{Tier: Pass}
	}
	reason := warning(intent, c.Typed)
	return Verdict{Tier: Ask, Reason: reason, Irreversible: reason != ""}
}
