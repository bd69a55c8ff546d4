package desktop

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Key is a key's one name: a constant below, "f1" to "f24", or the single lower-case character that it types.
type Key string

// The named keys.
const (
	Ctrl  Key = "ctrl"
	Alt   Key = "alt"
	Shift Key = "shift"
	Win   Key = "win"

	Enter       Key = "enter"
	Tab         Key = "tab"
	Escape      Key = "escape"
	Space       Key = "space"
	Backspace   Key = "backspace"
	Delete      Key = "delete"
	Insert      Key = "insert"
	Home        Key = "home"
	End         Key = "end"
	PageUp      Key = "pageup"
	PageDown    Key = "pagedown"
	ArrowUp     Key = "up"
	ArrowDown   Key = "down"
	ArrowLeft   Key = "left"
	ArrowRight  Key = "right"
	ContextMenu Key = "menu"
	CapsLock    Key = "capslock"
	NumLock     Key = "numlock"
	PrintScreen Key = "printscreen"
	Pause       Key = "pause"
)

// modifiers are in the order in which a chord presses and prints them.
var modifiers = []Key{Ctrl, Alt, Shift, Win}

var spellings = map[Key][]string{
	Ctrl: {"control", "ctl", "strg"}, Alt: {"option", "opt"}, Shift: nil,
	Win:   {"windows", "super", "meta", "cmd", "command", "os", "logo", "mod4"},
	Enter: {"return", "kpenter", "回车"}, Tab: nil, Escape: {"esc"}, Space: {"spacebar", "空格"},
	Backspace: {"back", "bksp"}, Delete: {"del", "kpdelete"}, Insert: {"ins"}, Home: nil, End: nil,
	PageUp: {"pgup", "prior"}, PageDown: {"pgdn", "pgdown", "next"},
	ArrowUp: {"arrowup", "uparrow"}, ArrowDown: {"arrowdown", "downarrow"},
	ArrowLeft: {"arrowleft", "leftarrow"}, ArrowRight: {"arrowright", "rightarrow"},
	ContextMenu: {"apps", "contextmenu"}, CapsLock: nil, NumLock: nil,
	PrintScreen: {"print", "prtsc", "sysrq"}, Pause: {"break"},
	"+": {"plus"}, "-": {"minus"}, "=": {"equal", "equals"}, ",": {"comma"}, ".": {"period", "dot"}, "/": {"slash"},
}

// IsLetter reports a key whose meaning Caps Lock changes.
func (k Key) IsLetter() bool {
	r, size := utf8.DecodeRuneInString(string(k))
	return size == len(k) && unicode.IsLetter(r)
}

// IsModifier reports whether k is held while another key is pressed.
func (k Key) IsModifier() bool { return slices.Contains(modifiers, k) }

// Function returns n for the key Fn, and otherwise 0.
func (k Key) Function() int {
	digits, ok := strings.CutPrefix(string(k), "f")
	if n, err := strconv.Atoi(digits); ok && err == nil && n >= 1 && n <= 24 && digits == strconv.Itoa(n) {
		return n
	}
	return 0
}

// Chord is keys pressed together: modifiers in a fixed order, then at most one other key. Equal chords print equally.
type Chord []Key

func (c Chord) String() string {
	names := make([]string, len(c))
	for i, k := range c {
		names[i] = string(k)
	}
	return strings.Join(names, "+")
}

// ParseChord reads a chord in any usual spelling or order: ["ctrl","s"], ["S","Control_L"] or ["Ctrl+S"].
func ParseChord(names ...string) (Chord, error) {
	var keys Chord
	for _, joined := range names {
		for _, name := range splitChord(width.Fold.String(joined)) {
			key, ok := parseKey(name)
			if !ok {
				return nil, fmt.Errorf("%q is not a key; use a character or a name such as ctrl, enter, tab or f5", name)
			}
			keys = append(keys, key)
		}
	}
	chord := slices.DeleteFunc(slices.Clone(modifiers), func(m Key) bool { return !slices.Contains(keys, m) })
	others := slices.DeleteFunc(keys, Key.IsModifier)
	if len(others) > 1 {
		return nil, fmt.Errorf("a chord has one key besides its modifiers, not %s; press them one at a time", others)
	}
	if len(chord)+len(others) == 0 {
		return nil, errors.New("no key is named")
	}
	return append(chord, others...), nil
}

// splitChord cuts at each "+" that follows a name, so that "ctrl++" ends in the plus key.
func splitChord(joined string) []string {
	var names []string
	for len(joined) > 1 {
		at := strings.IndexByte(joined[1:], '+') + 1
		if at == 0 || at == len(joined)-1 {
			break
		}
		names, joined = append(names, joined[:at]), joined[at+1:]
	}
	return append(names, joined)
}

func parseKey(name string) (Key, bool) {
	if name == " " {
		return Space, true
	}
	name = strings.ToLower(strings.TrimSpace(name))
	if r, size := utf8.DecodeRuneInString(name); size > 0 && size == len(name) {
		return Key(name), unicode.IsGraphic(r)
	}
	name = strings.NewReplacer("_", "", "-", "", " ", "").Replace(name)
	if Key(name).Function() > 0 {
		return Key(name), true
	}
	if key, ok := namedKey(name); ok {
		return key, true
	}
	for _, side := range []string{"left", "right", "l", "r"} {
		for _, bare := range []string{strings.TrimPrefix(name, side), strings.TrimSuffix(name, side)} {
			if key, ok := namedKey(bare); ok && key.IsModifier() {
				return key, true
			}
		}
	}
	return "", false
}

func namedKey(name string) (Key, bool) {
	for key, others := range spellings {
		if name == string(key) || slices.Contains(others, name) {
			return key, true
		}
	}
	return "", false
}
