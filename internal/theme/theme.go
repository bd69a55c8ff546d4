// Package theme is the look that the console and exported runs share: colours, base styles and icons.
package theme

import (
	_ "embed"
	"strings"
)

//go:embed base.css
var base string

// Scheme is a choice of colours.
type Scheme string

// The schemes.
const (
	Auto  Scheme = "auto" // as the system prefers
	Light Scheme = "light"
	Dark  Scheme = "dark"
)

var palette = []struct{ name, light, dark string }{
	{"page", "#f5f6f9", "#0f1218"},
	{"card", "#ffffff", "#181c25"},
	{"well", "#eef0f5", "#212632"},
	{"line", "#dfe3eb", "#2b3140"},
	{"edge", "#8790a2", "#667087"},
	{"ink", "#1a2030", "#e7eaf1"},
	{"quiet", "#596377", "#9ca6ba"},
	{"accent", "#2554d4", "#86a6ff"},
	{"on-accent", "#ffffff", "#0d1426"},
	{"accent-wash", "#e8eefd", "#1d2947"},
	{"good", "#146c40", "#62d498"},
	{"good-wash", "#e1f4e9", "#152f24"},
	{"warn", "#855200", "#f2bf5e"},
	{"warn-wash", "#fdf1d7", "#352a13"},
	{"bad", "#b3261e", "#ff9189"},
	{"bad-wash", "#fdeae8", "#3b1d1e"},
}

// Style returns the base styles followed by the given ones, in a scheme. The colours, written var(--name), are filled
// in here, so that a colour which the palette lacks shows in a test.
func Style(scheme Scheme, sheets ...string) string {
	if scheme != Light && scheme != Dark {
		return Style(Light, sheets...) + "@media (prefers-color-scheme: dark) {\n" + Style(Dark, sheets...) + "}\n"
	}
	pairs := []string{"var(--scheme)", string(scheme)}
	for _, colour := range palette {
		value := colour.light
		if scheme == Dark {
			value = colour.dark
		}
		pairs = append(pairs, "var(--"+colour.name+")", value)
	}
	return strings.NewReplacer(pairs...).Replace(base + strings.Join(sheets, ""))
}
