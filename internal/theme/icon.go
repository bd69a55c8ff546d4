package theme

import "deskbot/internal/markup"

// Icon is the outline of a small picture, on a grid of 24 by 24.
type Icon string

// The icons.
const (
	Pointer  Icon = "M6 4l13 7.5-6 1.7-2.7 6.3z"
	Tick     Icon = "M5 12.5l4.5 4.5L19 7.5"
	Cross    Icon = "M6.5 6.5l11 11M17.5 6.5l-11 11"
	Alert    Icon = "M12 5.5v8.5M12 18.4v.1"
	Dots     Icon = "M6 12h.1M12 12h.1M18 12h.1"
	Speech   Icon = "M4 5h16v11h-9l-4 4v-4H4z"
	Clock    Icon = "M12 3.5a8.5 8.5 0 100 17 8.5 8.5 0 000-17zM12 7.5V12l3 2"
	Shield   Icon = "M12 3l7.5 3v5.5c0 4.5-3 8-7.5 9.5-4.5-1.5-7.5-5-7.5-9.5V6zM9 12l2.2 2.2L15.2 10"
	Pulse    Icon = "M3 12h4l2.5-7 5 14 2.5-7h4"
	Sliders  Icon = "M4 7h9M17 7h3M15 4.5v5M4 17h3M11 17h9M9 14.5v5"
	Repeat   Icon = "M4 11V10a3 3 0 013-3h12M16 4l3 3-3 3M20 13v1a3 3 0 01-3 3H5M8 20l-3-3 3-3"
	Calendar Icon = "M4 6.5h16V20H4zM4 11h16M8.5 4v4M15.5 4v4"
	Grid     Icon = "M4 5h16v14H4zM4 10h16M4 14.5h16M10 5v14"
	Upload   Icon = "M12 16V5M7.5 9l4.5-4.5L16.5 9M5 20h14"
	Up       Icon = "M6 14.5l6-6 6 6"
	Down     Icon = "M6 9.5l6 6 6-6"
	Download Icon = "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14"
)

// HTML draws the icon in the colour of the text around it.
func (i Icon) HTML() markup.HTML {
	return markup.E("svg.icon", markup.A("viewBox", "0 0 24 24"), markup.A("aria-hidden", "true"),
		markup.A("focusable", "false"), markup.E("path", markup.A("d", string(i))))
}

// Tone is the colour of a state.
type Tone string

// The tones.
const (
	Plain Tone = "plain"
	Busy  Tone = "busy"
	Good  Tone = "good"
	Warn  Tone = "warn"
	Bad   Tone = "bad"
)

// Badge is a state in a word.
func (t Tone) Badge(word string) markup.HTML { return markup.T("span.badge."+string(t), word) }

// Dot is a state as a round sign, whose shape says as much as its colour.
func (t Tone) Dot() markup.HTML {
	icon := map[Tone]Icon{Plain: Dots, Busy: Dots, Good: Tick, Warn: Alert, Bad: Cross}[t]
	return markup.E("span.dot."+string(t), icon.HTML())
}
