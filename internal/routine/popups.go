package routine

import (
	"cmp"
	"context"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/gui"
	"deskbot/internal/verify"
)

// maxPopups is how often one pop-up is dismissed with no other step between.
const maxPopups = 3

// aside returns a pass for steps that are no part of the row, and so neither begin it nor prove it.
func (p *pass) aside(in section) *pass {
	aside := p.newPass(Pass{Values: p.Values}, in)
	aside.row, aside.mentions = cmp.Or(p.row, p), p.mentions
	return aside
}

// clearKnownPopups dismisses each of the routine's pop-ups that shows, and those of its callers.
func (p *pass) clearKnownPopups(ctx context.Context) *Halt {
	_, halt := p.dismissPopups(ctx, false, action.Expect{})
	return halt
}

// dismissPopups leaves a pop-up that has the words of proof, which a step is waiting to see.
func (p *pass) dismissPopups(ctx context.Context, pixels bool, proof action.Expect) (dismissed bool, halt *Halt) {
	if p.section == inPopups || p.planned {
		return false, nil
	}
	for owner := p; owner != nil; owner = owner.caller {
		for rounds := map[*popup]int{}; ; dismissed = true {
			found, message, err := owner.findPopup(ctx, pixels)
			if found == nil || (verify.Box{Message: message}).Says(proof) || p.planned {
				break
			}
			rounds[found]++
			if err == nil && rounds[found] > maxPopups {
				err = action.Errorf(action.TargetCovered, "the pop-up still shows after its steps were taken %d times", maxPopups)
			}
			if err != nil {
				return dismissed, owner.haltWith(ctx, found.step, err)
			}
			aside := owner.aside(inPopups)
			aside.excused = func(box verify.Box) bool { return box.Message == message || message == "" }
			halt := aside.runBlock(ctx, found.body)
			p.sentAside = p.sentAside || aside.sent
			if halt != nil {
				return dismissed, halt
			}
			if message != "" && message == p.failure {
				p.failure = ""
			}
		}
	}
	return dismissed, nil
}

// findPopup returns the first pop-up that shows, with its message. A screen that cannot be seen has none: the next step
// waits for that, and says why.
func (p *pass) findPopup(ctx context.Context, pixels bool) (*popup, string, error) {
	if p.routine.popups == nil {
		return nil, "", nil
	}
	screen, err := p.observer().Glance(ctx, gui.Glance{Since: gui.Standing, Pixels: pixels})
	if err != nil || len(screen.Panes) == 0 {
		return nil, "", nil
	}
	for _, candidate := range p.routine.popups {
		message, shows, err := "", false, error(nil)
		if candidate.when.onlyShows() {
			message, shows = messageFor(screen, p.Values, candidate.when)
			shows = shows || p.standsApart(screen, candidate.when)
		} else {
			shows, err = p.holds(ctx, candidate.when)
		}
		if shows || err != nil {
			return candidate, message, err
		}
	}
	return nil, "", nil
}

// standsApart reports a pop-up that is known by its title, and is no dialog of the routine's window. Its steps must name
// it as their window, which puts it in the lock.
func (p *pass) standsApart(screen verify.Screen, when *condition) bool {
	expect, err := when.expect(p.Values)
	return err == nil && expect == action.Expect{Window: expect.Window} && slices.Contains(p.lock.Names, expect.Window) && screen.Shows(expect, nil)
}

// messageFor returns the message that one of some conditions names.
func messageFor(screen verify.Screen, values Values, conditions ...*condition) (message string, found bool) {
	for _, c := range conditions {
		expect, err := c.expect(values)
		if err != nil { // it names a value that is empty
			continue
		}
		if message, found := screen.Message(expect); found {
			return message, true
		}
	}
	return "", false
}

// hasPopups reports whether the routine, or one that has called it, knows any.
func (p *pass) hasPopups() bool {
	return p != nil && p.section != inPopups && (p.routine.popups != nil || p.caller.hasPopups())
}
