// Package gui declares the desktop's tools and sends their input. Package locate finds their targets, and package verify
// judges their effects.
package gui

import (
	"context"
	"slices"
	"sync"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/desktop"
	"deskbot/internal/ocr"
	"deskbot/internal/scene"
	"deskbot/internal/secret"
)

// Options are what a controller is made of.
type Options struct {
	Config   *config.Config
	Open     func() (desktop.Desktop, error) // called when the desktop is first needed, and again after a failure
	Reader   *ocr.Reader
	Grounder scene.Grounder // nil where no model may see the screen
	Vault    *secret.Vault
	Hides    func(app, class, title string) bool // whether a window is never seen
	Shared   string                              // the folder of the files that all of this user's processes keep for this desktop
}

// Controller works one desktop. Reads may run side by side; the engine's lease keeps writes apart.
type Controller struct {
	opts  Options
	tools func() []action.Tool

	mu   sync.Mutex
	desk desktop.Desktop
}

// New makes a controller that has not yet touched the desktop.
func New(opts Options) *Controller {
	c := &Controller{opts: opts}
	c.tools = sync.OnceValue(func() []action.Tool {
		return []action.Tool{
			c.observeTool(), c.screenshotTool(), c.treeTool(), c.readTextTool(), c.readTableTool(), c.findTemplateTool(), c.lookTool(),
			waitTool(), c.notifyTool(), c.clickTool(), c.hoverTool(), c.dragTool(), c.scrollTool(), c.typeTool(),
			c.keyTool(), c.selectTool(), c.choicesTool(), c.windowTool(), c.launchTool(),
		}
	})
	return c
}

// Desktop returns the back end, for those who watch or check it. Input goes through the tools alone.
func (c *Controller) Desktop() (desktop.Desktop, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.desk == nil {
		desk, err := c.opts.Open()
		if err != nil {
			return nil, err
		}
		c.desk = desk
	}
	return c.desk, nil
}

// Close disconnects from the desktop.
func (c *Controller) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.desk == nil {
		return nil
	}
	return c.desk.Close()
}

// Tools lists the desktop's tools. Only a full listing, with want empty, connects to the desktop to see which can work.
func (c *Controller) Tools(_ context.Context, want string) []action.Tool {
	tools := slices.Clone(c.tools())
	if want != "" {
		return tools
	}
	if _, err := c.Desktop(); err != nil {
		for i := range tools {
			if tools[i].Desktop && tools[i].Name != "wait" {
				tools[i].Missing = err
			}
		}
	}
	return tools
}

// InOwnWindow reports whether the person's input went to deskbot's own console or terminal.
func (c *Controller) InOwnWindow(ctx context.Context, event desktop.Event) bool {
	o, err := c.Locator(ctx, action.Request{Scope: NewState().Scope()})
	if err != nil {
		return false
	}
	all, _ := o.Windows(ctx)
	id, _ := o.Desk.WindowAt(ctx, event.Point)
	w, _ := all.First(func(w desktop.Window) bool {
		if event.Kind == desktop.KeyDown {
			return w.Active
		}
		return w.ID == id
	})
	return w.Own
}
