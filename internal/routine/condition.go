package routine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/engine"
	"deskbot/internal/gui"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

// condition is a question about what shows now, or about the values. Every part that is given must hold.
type condition struct {
	source  *Value
	shows   *Value // a map of text, matches and window, or nil
	enabled *Value
	equals  []*Value
	not     *condition
}

const conditionHelp = "a condition has text, matches, window, enabled, equals or not, such as {text: Not found}"

func (r *Routine) parseCondition(v *Value) (c *condition, err error) {
	c = &condition{source: v}
	if len(v.entries()) == 0 {
		return nil, r.errorAt(v.Line, conditionHelp)
	}
	var shows []*Value
	for _, entry := range v.entries() {
		switch entry.Key {
		case "text", "matches", "window":
			if entry.Kind != Scalar {
				return nil, r.errorAt(entry.Line, "%s is one text", entry.Key)
			}
			shows = append(shows, entry)
			c.shows = &Value{Kind: Map, Items: shows}
		case "enabled":
			c.enabled = entry
			r.targets = append(r.targets, entry)
		case "equals":
			c.equals = entry.Items
			if entry.Kind != List || len(c.equals) != 2 || c.equals[0].Kind != Scalar || c.equals[1].Kind != Scalar {
				return nil, r.errorAt(entry.Line, `equals takes two texts, such as ["{{level}}", gold]`)
			}
		case "not":
			if c.not, err = r.parseCondition(entry); err != nil {
				return nil, err
			}
		default:
			return nil, r.errorAt(entry.Line, "unknown key %q; %s", entry.Key, conditionHelp)
		}
	}
	return c, nil
}

// onlyShows reports a condition that is about a message or a window, and nothing else.
func (c *condition) onlyShows() bool { return c.enabled == nil && c.equals == nil && c.not == nil }

// expect fills in the condition's text, pattern and window.
func (c *condition) expect(values Values) (expect action.Expect, err error) {
	if c.shows == nil {
		return expect, nil
	}
	data, err := encoder{values: values}.convert(c.shows, action.ExpectSchema())
	if err != nil {
		return expect, err
	}
	return expect, expect.UnmarshalJSON(data)
}

func (c *condition) target(values Values) (target action.Target, err error) {
	data, err := encoder{values: values}.convert(c.enabled, targetKeys())
	if err != nil {
		return target, err
	}
	return target, target.UnmarshalJSON(data)
}

// check reports what would be wrong with the condition for these values.
func (c *condition) check(values Values) error {
	_, err := c.expect(values)
	if err == nil && c.enabled != nil {
		_, err = c.target(values)
	}
	if err == nil && c.not != nil {
		err = c.not.check(values)
	}
	return err
}

func (c *condition) isEqual(values Values) bool {
	return strings.TrimSpace(fillPlain(c.equals[0].Text, values)) == strings.TrimSpace(fillPlain(c.equals[1].Text, values))
}

// holds answers a condition. What cannot be seen either way is an error, and never a no.
func (p *pass) holds(ctx context.Context, c *condition) (holds bool, err error) {
	holds = c.equals == nil || c.isEqual(p.Values)
	if holds && c.shows != nil {
		holds, err = p.shows(ctx, c)
	}
	if holds && c.enabled != nil {
		holds, err = p.isEnabled(ctx, c)
	}
	if holds && c.not != nil {
		holds, err = p.holds(ctx, c.not)
		holds = !holds
	}
	return holds && err == nil, err
}

func (p *pass) isEnabled(ctx context.Context, c *condition) (bool, error) {
	target, err := c.target(p.Values)
	if err != nil {
		return false, action.Errorf(action.BadArguments, "%v", err)
	}
	return p.observer().Enabled(ctx, target)
}

func (p *pass) shows(ctx context.Context, c *condition) (shows bool, err error) {
	expect, err := c.expect(p.Values)
	if err != nil {
		return false, action.Errorf(action.BadArguments, "%v", err)
	}
	readsText := expect.Text != "" || expect.Matches != ""
	err = poll.Until(ctx, p.routine.TargetTimeout, func() error {
		for _, pixels := range []bool{false, true} {
			screen, err := p.observer().Glance(ctx, gui.Glance{Since: gui.Standing, Pixels: pixels})
			if err != nil {
				return err
			}
			shows = screen.Shows(expect, p.typed)
			if shows || !readsText {
				return nil
			}
			if err := p.legible(screen); err != nil {
				return err
			}
		}
		return nil
	})
	return shows, err
}

// legible reports a screen on which the absence of a text means nothing. Only a setup may find its program closed.
func (p *pass) legible(screen verify.Screen) error {
	switch {
	case slices.ContainsFunc(screen.Panes, func(pane scene.PaneText) bool { return pane.Unsure }):
		return poll.NotYet(action.Timeout, "the window could not be read whole: %s", screen.Partial)
	case len(screen.Panes) == 0 && p.section != inSetup:
		return poll.NotYet(action.TargetNotFound, "the routine's window is not open")
	}
	return nil
}

// observer returns a job that looks within the routine's lock. It may do so while the caller's job or a step's is in an action.
func (s *Session) observer() *engine.Job {
	return s.outer.Nested(engine.Options{Lock: s.lock, Pictures: s.routine.folder(), TargetTimeout: action.NoWait})
}

// parseRejected reads a step's rejected, which is one message or a list of them.
func (r *Routine) parseRejected(v *Value) (all []*condition, err error) {
	err = v.each(func(item *Value) error {
		c, err := r.parseCondition(item)
		if err == nil && !c.onlyShows() {
			return r.errorAt(item.Line, "rejected names the program's own message, by text, matches or window")
		}
		all = append(all, c)
		return err
	})
	return all, err
}

func checkConditions(values Values, all ...*condition) error {
	var faults []error
	for _, c := range all {
		if err := c.check(values); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", c.source.inline(nil), err))
		}
	}
	return errors.Join(faults...)
}
