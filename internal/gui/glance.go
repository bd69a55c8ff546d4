package gui

import (
	"context"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/locate"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

// Glance says how the screen is observed for a routine's condition.
type Glance struct {
	Since  Since // Standing or SinceLastWrite
	Pixels bool  // also read what a tree may have left out
}

// Glance observes the job's window once. The screen has no panes if that window is not open.
func (c *Controller) Glance(ctx context.Context, scope *action.Scope, glance Glance) (verify.Screen, error) {
	anyText := action.Common{Expect: &action.Expect{Matches: "$^"}}
	w, err := c.Watch(ctx, scope, anyText, glance.Since)
	if err != nil {
		return verify.Screen{}, err
	}
	if glance.Since != Standing || w.o.Enter(ctx, "") != nil { // Enter can reuse the last write's observation
		err = w.observe(ctx)
	}
	if err == nil && glance.Pixels {
		w.began = time.Now().Add(-wholeAfter)
		_, err = w.readPixels(ctx)
	}
	if err != nil {
		return verify.Screen{}, err
	}
	return w.expected.Screen(w.o.Now.Text()), nil
}

// Enabled reports whether a target is there and takes input. A dialog that blocks it is an error.
func (c *Controller) Enabled(ctx context.Context, scope *action.Scope, target action.Target) (bool, error) {
	o, err := c.begin(ctx, action.Request{Scope: scope}, false)
	if err == nil {
		err = o.Enter(ctx, target.Window)
	}
	if err != nil {
		return false, err
	}
	_, err = o.Locator.Find(ctx, target, locate.Criteria{Checks: []locate.Check{locate.Answering, locate.Unblocked, locate.Enabled}})
	switch action.CodeOf(err) {
	case action.TargetDisabled:
		return false, nil
	case action.TargetNotFound:
		return false, o.Hung()
	}
	return err == nil, err
}

// Windows lists the desktop's windows.
func (c *Controller) Windows(ctx context.Context, scope *action.Scope) (scene.Windows, error) {
	o, err := c.begin(ctx, action.Request{Scope: scope}, false)
	if err != nil {
		return nil, err
	}
	return o.Windows(ctx)
}
