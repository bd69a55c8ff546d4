package engine

import (
	"context"

	"deskbot/internal/action"
	"deskbot/internal/gui"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

// Glance observes the job's window once, for a routine's conditions.
func (j *Job) Glance(ctx context.Context, glance gui.Glance) (verify.Screen, error) {
	return observing(ctx, j, func(ctx context.Context) (verify.Screen, error) {
		return j.engine.parts.GUI.Glance(ctx, &j.scope, glance)
	})
}

// Enabled reports whether a target is there and takes input.
func (j *Job) Enabled(ctx context.Context, target action.Target) (bool, error) {
	return observing(ctx, j, func(ctx context.Context) (bool, error) { return j.engine.parts.GUI.Enabled(ctx, &j.scope, target) })
}

// Windows lists the desktop's windows.
func (j *Job) Windows(ctx context.Context) (scene.Windows, error) {
	return observing(ctx, j, func(ctx context.Context) (scene.Windows, error) { return j.engine.parts.GUI.Windows(ctx, &j.scope) })
}

// observing runs a read between the job's actions, and ends it when the job is stopped.
func observing[T any](ctx context.Context, j *Job, read func(context.Context) (T, error)) (T, error) {
	j.acting.Lock()
	defer j.acting.Unlock()
	ctx, cancel := j.Context(ctx)
	defer cancel()
	seen, err := read(ctx)
	return seen, withCause(ctx, err)
}
