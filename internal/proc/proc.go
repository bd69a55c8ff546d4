// Package proc starts helper processes that never outlive deskbot, runs lines in the system's shell, and lists
// processes. Programs launched for the user are not its business: those must stay when deskbot ends.
package proc

import (
	"context"
	"os/exec"
	"sync"
	"time"
)

// drainTime is how long Wait goes on reading output that a descendant holds open after the process has ended.
const drainTime = time.Second

// Cmd is a process that ends, with all its descendants, when its context does, when it is killed, and when deskbot
// ends for any reason. It has no terminal and opens no console window.
//
// Set the embedded command's fields and pipes as usual, but start it only through Cmd's own Start or Run.
type Cmd struct {
	*exec.Cmd

	mu   sync.Mutex
	tree *processTree // nil before the start and after the end
}

// Command prepares a program, which is looked up on PATH. On Windows it may be a batch file, such as npx.
func Command(ctx context.Context, name string, args ...string) *Cmd {
	c := &Cmd{Cmd: exec.CommandContext(ctx, name, args...)}
	c.Cancel = func() error { c.Kill(); return nil }
	c.WaitDelay = drainTime
	adapt(c.Cmd)
	return c
}

// Start starts the process.
func (c *Cmd) Start() (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tree, err = startTree(c.Cmd)
	return err
}

// Wait waits for the process to end, and then ends whatever it left running.
func (c *Cmd) Wait() error {
	defer c.Kill()
	return c.Cmd.Wait()
}

// Run starts the process and waits for it.
func (c *Cmd) Run() error {
	if err := c.Start(); err != nil {
		return err
	}
	return c.Wait()
}

// Kill ends the process and its descendants at once. It may be called at any time, and more than once.
func (c *Cmd) Kill() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.tree != nil {
		c.tree.end()
		c.tree = nil
	}
}

// Process is a running program. Its arguments are left out, because they often hold passwords.
type Process struct {
	PID    int    `json:"pid"`
	Parent int    `json:"parent"`
	Name   string `json:"name"`
}
