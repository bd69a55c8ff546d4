package routine

import (
	"cmp"
	"context"

	"deskbot/internal/action"
	"deskbot/internal/gui"
	"deskbot/internal/scene"
)

// reject ends the row as rejected. If an earlier step has stored a part of it, the row is in doubt instead, since the
// next run would store that part again.
func (p *pass) reject(message string, stored *Step) error {
	message = p.runner.Redact(message)
	switch {
	case p.section != inSteps:
		return action.Errorf(action.ExpectationFailed, "the program reports an error: %s", scene.Quote(message))
	case stored != nil:
		return action.Errorf(action.ExpectationFailed, "the row was refused with %s, after the step on line %d had stored a part of it; "+
			"if that step stores nothing, give it commits: false", scene.Quote(message), stored.Line)
	}
	return action.Errorf(action.Rejected, "%s", message)
}

// refusal returns the error that ends the row if the program has refused it since the last write, or else nil. While the
// step still waits, a window with no words yet is given time.
func (p *pass) refusal(ctx context.Context, step *Step, stored *Step, waiting, pixels bool) error {
	if step.rejected == nil || p.planned {
		return nil
	}
	screen, err := p.observer().Glance(ctx, gui.Glance{Since: gui.SinceLastWrite, Pixels: pixels})
	if err != nil {
		return err
	}
	message, found := messageFor(screen, p.Values, step.rejected...)
	if !found || message == "" && waiting {
		return nil
	}
	message = cmp.Or(message, step.rejected[0].source.inline(p.Values))
	proof, _ := messageOf(step.expect, p.Values) // a step may expect no text
	if screen.Proves(proof, message) {
		return action.Errorf(action.ExpectationFailed, "the program shows both what was expected and the refusal %s; look whether the row went in",
			scene.Quote(p.runner.Redact(message)))
	}
	return p.reject(message, stored)
}

// meanwhile returns what is done while a step waits for its expectation: a refusal ends the wait, and a pop-up that may
// hold up the program is dismissed. The error that ends the wait is also left in verdict.
func (p *pass) meanwhile(step *Step, w *write, verdict *error) func(context.Context) (bool, error) {
	if step.rejected == nil && !p.hasPopups() {
		return nil
	}
	looks := 0
	return func(ctx context.Context) (bool, error) {
		looks++
		pixels := looks%pixelsEvery == 0
		*verdict = p.refusal(ctx, step, p.storedBefore(w), true, pixels)
		if *verdict != nil {
			return false, *verdict
		}
		proof, _ := messageOf(step.expect, p.Values) // a step may expect no text
		dismissed, halt := p.dismissPopups(ctx, pixels, proof)
		if halt != nil {
			*verdict = halt.Result.Err()
		}
		return dismissed, *verdict
	}
}

// pixelsEvery is how many of those looks go by before one also reads the pixels.
const pixelsEvery = 4

// storedBefore returns the step that has stored a part of the row before this one, or nil. A refusal that a read finds
// is the answer to the last write.
func (p *pass) storedBefore(w *write) *Step {
	if p.tools.writes(w.step) {
		return p.commits.storedBefore(w.intent)
	}
	return p.commits.stored
}
