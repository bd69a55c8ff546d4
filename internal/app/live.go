package app

import (
	"sync"

	"deskbot/internal/action"
	"deskbot/internal/config"
)

// Live is the app of a long-running process, which is built anew when the settings change.
type Live struct {
	source config.Source

	mu  sync.Mutex
	app *App
}

// NewLive takes over an app whose configuration came from source.
func NewLive(app *App, source config.Source) *Live { return &Live{app: app, source: source} }

// App returns the current app. A job whose Engine is no longer this app's should be ended.
func (l *Live) App() *App {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.app
}

// Check reports a configuration that would not load now.
func (l *Live) Check() error {
	_, err := config.Load(l.source)
	return err
}

// Reload reads the configuration again. It is BUSY while a job is at work, and on any error the old app stays.
func (l *Live) Reload() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.app.Engine.Active()) > 0 {
		return action.Errorf(action.Busy, "a job is running; change the settings once it has ended")
	}
	cfg, err := config.Load(l.source)
	if err != nil {
		return err
	}
	fresh, err := New(cfg, l.app.opts)
	if err != nil {
		return err
	}
	old := l.app
	l.app = fresh
	return old.Close()
}
