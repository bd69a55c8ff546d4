package verify

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
)

// counter counts the matches of a text or pattern in each window. It is met when a window has more of one than at its
// lowest: "Saved 18" after "Saved 17" is new for a pattern, and a second "Saved" in a log is new for a text.
type counter struct {
	text    string
	pattern *regexp.Regexp // set in place of text
	entered Entered

	lowest   map[desktop.WindowID]counts
	lastLine map[desktop.WindowID]string
}

// counts is how often each match shows.
type counts map[countKey]int

// countKey counts a match a second time if it is in no field, so that a text which moves from a form to a grid is new.
type countKey struct {
	match   string
	outside bool
}

// sighting is what one observation says of a counter.
type sighting struct {
	fresh    []match // the matches in each window that has a new one
	old      []match
	outside  bool    // some match, counted or not, is in no field
	rejected []match // those that are a part of something else, or that their message takes back
}

func newCounters(expect action.Expect, entered Entered) (all []*counter) {
	if expect.Text != "" {
		all = append(all, &counter{text: expect.Text})
	}
	if expect.Matches != "" {
		all = append(all, &counter{pattern: regexp.MustCompile("(?m)" + expect.Matches)}) // it was compiled when it was read
	}
	for _, c := range all {
		c.entered, c.lowest, c.lastLine = entered, map[desktop.WindowID]counts{}, map[desktop.WindowID]string{}
	}
	return all
}

// what names the counter in an error.
func (c *counter) what() string {
	if c.pattern != nil {
		return scene.Quote(strings.TrimPrefix(c.pattern.String(), "(?m)"))
	}
	return scene.Quote(c.text)
}

// find returns the matches that count, and those that do not. In drawn lines, a sole look-alike stands in for the text.
func (c *counter) find(lines []string, drawn bool) (found, rejected []match) {
	var all []match
	if c.pattern != nil {
		all = c.findPattern(lines)
	} else {
		all = c.findText(lines, identical)
	}
	for _, m := range all {
		if c.isWhole(m) && !c.entered.contradicted(m) {
			found = append(found, m)
		} else {
			rejected = append(rejected, m)
		}
	}
	return found, rejected
}

// findText lets only a text of several lines run over the end of one.
func (c *counter) findText(lines []string, same func(shown, wanted string) bool) []match {
	return slices.DeleteFunc(findText(strings.Join(lines, "\n"), c.text, same), func(m match) bool {
		return strings.Contains(m.text, "\n") && !strings.Contains(c.text, "\n")
	})
}

func (c *counter) findPattern(lines []string) (all []match) {
	// A prompt ends in a space, which OCR cannot see.
	for _, text := range []string{strings.Join(lines, "\n"), strings.Join(lines, " \n") + " "} {
		for _, at := range c.pattern.FindAllStringIndex(strings.ReplaceAll(text, cellBreak, " "), -1) {
			all = append(all, matchAt(text, at[0], at[1]))
		}
		if all != nil {
			break
		}
	}
	return all
}

// isWhole lets a pattern begin and end anywhere but in the middle of a name or code that begins with an entered value.
func (c *counter) isWhole(m match) bool {
	if c.pattern == nil {
		return m.whole()
	}
	text := normalize(m.text)
	return !slices.ContainsFunc(c.entered, func(value string) bool {
		return strings.HasPrefix(text, value) && !m.beginsWhole() || strings.HasSuffix(text, value) && !m.endsWhole()
	})
}

func (c *counter) key(m match) string {
	if c.pattern == nil {
		return ""
	}
	return scene.Fold(m.text)
}

func (c *counter) countIn(lines []string) map[string]int {
	found, _ := c.find(lines, false)
	count := map[string]int{}
	for _, m := range found {
		count[c.key(m)]++
	}
	return count
}

// read counts a window's matches. It also reads a message box's text as one line, since OCR sees where it wraps.
func (c *counter) read(pane scene.PaneText) (count counts, found, rejected []match) {
	found, rejected = c.find(Lines(pane.Lines), pane.Drawn)
	if found == nil && pane.Message != "" {
		found, _ = c.find([]string{pane.Message}, pane.Drawn)
	}
	count = counts{}
	if found == nil {
		return count, nil, rejected
	}
	outside := found
	if pane.Message == "" {
		outside, _ = c.find(Lines(withoutInput(pane.Lines)), pane.Drawn)
	}
	for _, m := range found {
		count[countKey{c.key(m), false}]++
	}
	for _, m := range outside {
		count[countKey{c.key(m), true}]++
	}
	return count, found, rejected
}

func withoutInput(lines []scene.TextLine) (kept []scene.TextLine) {
	for _, line := range lines {
		kept = append(kept, slices.DeleteFunc(slices.Clone(line), func(p scene.Phrase) bool { return p.Input }))
	}
	return kept
}

// countBaseline notes how often a window showed each match. Uncovered is the window when nothing last covered it.
func (c *counter) countBaseline(pane, uncovered scene.PaneText) {
	id := pane.Window.ID
	c.lowest[id], _, _ = c.read(pane)
	c.lastLine[id] = pane.Lines[len(pane.Lines)-1].Join(cellBreak)
	if !pane.Covered {
		return
	}
	// An old message does not become new by coming out from under a dialog.
	hidden, _, _ := c.read(uncovered)
	for key, count := range hidden {
		c.lowest[id][key] = max(c.lowest[id][key], count)
	}
}

// observe takes the next observation.
func (c *counter) observe(s *scene.Text) (seen sighting) {
	for _, pane := range s.Panes {
		if !pane.Legible {
			continue
		}
		count, found, rejected := c.read(pane)
		lowest := c.lowest[pane.Window.ID]
		keys := slices.Collect(maps.Keys(count))
		more := slices.ContainsFunc(keys, func(key countKey) bool { return count[key] > lowest[key] })
		if more || pane.Window.Terminal && c.endsAnew(pane) {
			seen.fresh = append(seen.fresh, found...)
		} else {
			seen.old = append(seen.old, found...)
		}
		seen.rejected = append(seen.rejected, rejected...)
		seen.outside = seen.outside || rejected != nil || slices.ContainsFunc(keys, func(key countKey) bool { return key.outside })
		if !pane.Unsure && !pane.Covered {
			for key := range lowest {
				lowest[key] = min(lowest[key], count[key])
			}
		}
	}
	return seen
}

// findPainted returns the matches in the pixels, if there are more than there were.
func (c *counter) findPainted(painted Painted) []match {
	before, _ := c.find(painted.Before, true)
	after, _ := c.find(painted.After, true)
	old := map[string]int{}
	for _, m := range before {
		old[c.key(m)]++
	}
	for _, m := range after {
		old[c.key(m)]--
		if old[c.key(m)] < 0 {
			return after
		}
	}
	return nil
}

// endsAnew reports a match in a terminal's last line that was not there before. Old prompts scroll away as new ones
// come, so their number says little.
func (c *counter) endsAnew(pane scene.PaneText) bool {
	last := Lines(pane.Lines[len(pane.Lines)-1:])
	return len(c.countIn(last)) > 0 && len(c.countIn([]string{c.lastLine[pane.Window.ID]})) == 0
}
