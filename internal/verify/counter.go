package verify

import (
	"fmt"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
)

// counter counts the matches of a text or pattern in each window. It is met when a window has more of one than at its
// lowest: "Saved 18" after "Saved 17" is new for a pattern, and a second "Saved" in a log is new for a text.
type counter struct {
	text    string
	pattern *regexp.Regexp // set in place of text
	widened func() *regexp.Regexp
	entered Entered

	lowest   map[desktop.WindowID]counts
	lastLine map[desktop.WindowID]string
	// recounted are the long grids that had a match already. Their rows in view are left out.
	recounted []desktop.NodeID
}

// counts is how often each match shows.
type counts map[countKey]int

// countKey counts a match a second time if it is in no field, so that a text which moves from a form to a grid is new.
type countKey struct {
	match   string
	outside bool
}

// counterView is what one observation says of a counter.
type counterView struct {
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
		pattern := regexp.MustCompile("(?m)" + expect.Matches) // it was compiled when it was read
		all = append(all, &counter{pattern: pattern, widened: sync.OnceValue(func() *regexp.Regexp { return widen(pattern) })})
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

// find returns the matches that count, and those that do not. Drawn is the part of the lines that OCR read. If nothing
// matches exactly, a look-alike there stands in for the text, unless two different ones do.
func (c *counter) find(lines, drawn []string) (found, rejected []match) {
	found, rejected = c.sift(c.search(lines, false))
	if found != nil || rejected != nil || drawn == nil || utf8.RuneCountInString(c.text) == 1 {
		return found, rejected
	}
	found, rejected = c.sift(c.search(drawn, true))
	if slices.ContainsFunc(found, func(m match) bool {
		return c.key(m) == c.key(found[0]) && scene.Fold(m.text) != scene.Fold(found[0].text)
	}) {
		return nil, found
	}
	return found, rejected
}

func (c *counter) sift(all []match) (found, rejected []match) {
	for _, m := range all {
		if c.isWhole(m) && !c.entered.contradicted(m) {
			found = append(found, m)
		} else {
			rejected = append(rejected, m)
		}
	}
	return found, rejected
}

// search lists every place where the text or pattern stands. Only a text of several lines may run over the end of one.
func (c *counter) search(lines []string, lookAlikes bool) (all []match) {
	if c.pattern == nil {
		fold := unicode.ToLower
		if lookAlikes {
			fold = foldLookAlike
		}
		return slices.DeleteFunc(findText(strings.Join(lines, "\n"), c.text, fold), func(m match) bool {
			return strings.Contains(m.text, "\n") && !strings.Contains(c.text, "\n")
		})
	}
	// A prompt ends in a space, which OCR cannot see.
	for _, text := range []string{strings.Join(lines, "\n"), strings.Join(lines, " \n") + " "} {
		pattern := c.pattern
		if lookAlikes {
			pattern = c.widened()
		}
		for _, at := range pattern.FindAllStringIndex(strings.ReplaceAll(text, cellBreak, " "), -1) {
			all = append(all, matchAt(text, at[0], at[1]))
		}
		if all != nil {
			break
		}
	}
	return all
}

// widen returns a pattern in which each literal character also matches its look-alikes.
func widen(pattern *regexp.Regexp) *regexp.Regexp {
	tree, _ := syntax.Parse(pattern.String(), syntax.Perl) // it has been compiled
	var visit func(*syntax.Regexp)
	visit = func(node *syntax.Regexp) {
		for _, sub := range node.Sub {
			visit(sub)
		}
		if node.Op != syntax.OpLiteral {
			return
		}
		var classes strings.Builder
		for _, r := range node.Rune {
			classes.WriteString("[")
			for _, alike := range scene.LookAlikes(r) {
				fmt.Fprintf(&classes, `\x{%x}`, alike)
			}
			classes.WriteString("]")
		}
		widened, _ := syntax.Parse(classes.String(), syntax.Perl|syntax.FoldCase)
		*node = *widened
	}
	visit(tree)
	return regexp.MustCompile(tree.String())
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
	return scene.FoldLookAlikes(m.text)
}

func (c *counter) countIn(lines []string) map[string]int {
	found, _ := c.find(lines, nil)
	count := map[string]int{}
	for _, m := range found {
		count[c.key(m)]++
	}
	return count
}

// read counts a window's matches. It also reads a message box's text as one line, since OCR sees where it wraps.
func (c *counter) read(pane scene.PaneText) (count counts, found, rejected []match) {
	if c.recounted != nil {
		pane.Lines = without(pane.Lines, func(p scene.Phrase) bool { return slices.Contains(c.recounted, p.Grid) })
	}
	found, rejected = c.findIn(pane, pane.Lines)
	outside := found
	switch {
	case found == nil && pane.Message != "":
		found, _ = c.findIn(pane, []scene.TextLine{{{Text: pane.Message}}})
		outside = found
	case found != nil:
		outside, _ = c.findIn(pane, without(pane.Lines, func(p scene.Phrase) bool { return p.Input }))
	}
	count = counts{}
	for _, m := range found {
		count[countKey{c.key(m), false}]++
	}
	for _, m := range outside {
		count[countKey{c.key(m), true}]++
	}
	return count, found, rejected
}

func (c *counter) findIn(pane scene.PaneText, lines []scene.TextLine) (found, rejected []match) {
	var drawn []string
	if pane.Drawn {
		drawn = Lines(without(lines, func(p scene.Phrase) bool { return p.Node != "" }))
	}
	return c.find(Lines(lines), drawn)
}

func without(lines []scene.TextLine, unwanted func(scene.Phrase) bool) (kept []scene.TextLine) {
	for _, line := range lines {
		kept = append(kept, slices.DeleteFunc(slices.Clone(line), unwanted))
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
func (c *counter) observe(s *scene.Text) (seen counterView) {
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

// findPainted returns the matches in the pixels, and whether there are more than there were.
func (c *counter) findPainted(painted Painted) (found []match, fresh bool) {
	before, _ := c.find(painted.Before, painted.Before)
	after, _ := c.find(painted.After, painted.After)
	old := map[string]int{}
	for _, m := range before {
		old[c.key(m)]++
	}
	for _, m := range after {
		old[c.key(m)]--
		if old[c.key(m)] < 0 {
			return after, true
		}
	}
	return after, false
}

// findListed returns the matches in some rows of a grid, the last row first. A log is full of messages, so one counts only
// in the last row, and only if it names an entered value.
func (c *counter) findListed(rows []string) []match {
	if len(rows) == 0 {
		return nil
	}
	last, _ := c.find(rows[:1], nil)
	if slices.ContainsFunc(last, func(m match) bool { return c.entered.wording(m.text) != normalize(m.text) }) {
		return last
	}
	found, rejected := c.find(rows, nil)
	if slices.ContainsFunc(rejected, c.isWhole) { // it was taken back
		return nil
	}
	return slices.DeleteFunc(found, func(m match) bool { return !c.entered.onlyValues(m.message()) })
}

// endsAnew reports a match in a terminal's last line that was not there before. Old prompts scroll away as new ones
// come, so their number says little.
func (c *counter) endsAnew(pane scene.PaneText) bool {
	last := Lines(pane.Lines[len(pane.Lines)-1:])
	return len(c.countIn(last)) > 0 && len(c.countIn([]string{c.lastLine[pane.Window.ID]})) == 0
}
