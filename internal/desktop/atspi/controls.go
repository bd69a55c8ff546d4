// Package atspi reads and works the controls of Linux programs through AT-SPI, the accessibility protocol on D-Bus.
package atspi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"deskbot/internal/desktop"
)

// invokeTime is how long Invoke waits for a refusal. An action that opens a modal dialog answers when that closes.
const invokeTime = 250 * time.Millisecond

// Controls implements desktop.Controls. It connects at its first use.
type Controls struct {
	address func(context.Context) (string, error)

	mu       sync.Mutex
	bus      *link
	programs map[string]*program // by their names on the bus
}

// program is one connection of a process to the accessibility bus.
type program struct {
	root    ref
	pid     int
	link    *link   // nil until it has been asked for a socket of its own
	toolkit toolkit // known once it has a link
}

// New returns the controls on the bus whose address the function finds.
func New(address func(context.Context) (string, error)) *Controls {
	return &Controls{address: address, programs: map[string]*program{}}
}

// Close disconnects.
func (c *Controls) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.forget(nil)
	c.bus.close()
}

// forget drops the programs that are not among those running.
func (c *Controls) forget(running []ref) {
	for name, p := range c.programs {
		if !slices.Contains(running, p.root) {
			if p.link != c.bus {
				p.link.close()
			}
			delete(c.programs, name)
		}
	}
}

// find returns a process's connections. It asks only the bus and its registry, so no hung program can hold it up.
func (c *Controls) find(ctx context.Context, pid int) ([]*program, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.bus.isOpen() {
		c.forget(nil)
		address, err := c.address(ctx)
		if err != nil {
			return nil, err
		}
		if c.bus, err = dial(ctx, address); err != nil {
			return nil, cmp.Or(ctx.Err(), fmt.Errorf("%w: the accessibility bus does not answer: %w", desktop.ErrNoTree, err))
		}
		c.bus.send(ref{daemonName, daemonPath}, daemonName+".Hello", nil)
	}
	// With no registry running, no program has registered.
	roots := ask[[]ref](ctx, c.bus, ref{"org.a11y.atspi.Registry", rootPath}, accessible+".GetChildren").value()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c.forget(roots)
	var found []*program
	for _, root := range roots {
		if c.programs[root.bus] == nil {
			owner, err := ask[uint32](ctx, c.bus, ref{daemonName, daemonPath}, daemonName+".GetConnectionUnixProcessID", root.bus).get()
			if err != nil {
				continue
			}
			c.programs[root.bus] = &program{root: root, pid: int(owner)}
		}
		if p := c.programs[root.bus]; p.pid == pid {
			found = append(found, p)
		}
	}
	if len(found) == 0 {
		return nil, cmp.Or(ctx.Err(), desktop.ErrNoTree)
	}
	return found, nil
}

// reach returns the fastest way to a program: GTK and Chromium offer a socket that spares the bus's two hops.
func (c *Controls) reach(ctx context.Context, p *program) (*link, error) {
	c.mu.Lock()
	known, bus := p.link, c.bus
	c.mu.Unlock()
	if known.isOpen() {
		return known, nil
	}
	address := ask[string](ctx, bus, p.root, "org.a11y.atspi.Application.GetApplicationBusAddress").value()
	kit := askToolkit(ctx, bus, p.root)
	way, err := dial(ctx, address)
	if ctx.Err() != nil {
		way.close()
		return nil, timedOut(ctx)
	}
	if err != nil {
		way = bus
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if known == nil && p.link == nil {
		p.toolkit = kit
	}
	if p.link == known {
		p.link = way
	} else if way != bus { // another reader was faster
		way.close()
	}
	return p.link, nil
}

func idOf(r ref) desktop.NodeID { return desktop.NodeID(r.bus + r.path) }

// resolve returns the way to one of w's controls.
func (c *Controls) resolve(ctx context.Context, w desktop.Window, id desktop.NodeID) (*link, ref, error) {
	programs, err := c.find(ctx, w.PID)
	if err != nil {
		return nil, ref{}, err
	}
	for _, p := range programs {
		if path, ok := strings.CutPrefix(string(id), p.root.bus+"/"); ok {
			l, err := c.reach(ctx, p)
			if err != nil {
				return nil, ref{}, err
			}
			steps := strings.Split(path, placeMark)
			return l, followPlaces(ctx, l, ref{p.root.bus, "/" + steps[0]}, steps[1:]), nil
		}
	}
	return nil, ref{}, desktop.ErrGone
}

// placeMark begins each part that namePlace has added to an id.
const placeMark = "#"

func followPlaces(ctx context.Context, l *link, r ref, places []string) ref {
	for _, place := range places {
		var index, column int32
		method, args := accessible+".GetChildAtIndex", []any{}
		if count, _ := fmt.Sscan(strings.Trim(place, "[]"), &index, &column); count == 2 { // an index alone is no error
			method, args = table+".GetAccessibleAt", []any{column}
		}
		r = cmp.Or(ask[ref](ctx, l, r, method, append([]any{index}, args...)...).value(), ref{r.bus, nullPath})
	}
	return r
}

// HasFocus asks one control for its states.
func (c *Controls) HasFocus(ctx context.Context, w desktop.Window, id desktop.NodeID) bool {
	l, control, err := c.resolve(ctx, w, id)
	return err == nil && ask[states](ctx, l, control, accessible+".GetState").value().has(stateFocused)
}

// work calls a method of one of w's controls that answers whether it worked.
func (c *Controls) work(ctx context.Context, w desktop.Window, id desktop.NodeID, method string, args ...any) (answer[bool], error) {
	l, control, err := c.resolve(ctx, w, id)
	if err != nil {
		return answer[bool]{}, err
	}
	return ask[bool](ctx, l, control, "org.a11y.atspi."+method, args...), nil
}

func checkDone(a answer[bool], what string) error {
	if done, _ := a.get(); !done {
		return cmp.Or(a.ctx.Err(), fmt.Errorf("%w: the program does not let deskbot %s", desktop.ErrUnsupported, what))
	}
	return nil
}

// Invoke performs a control's first action.
func (c *Controls) Invoke(ctx context.Context, w desktop.Window, id desktop.NodeID) error {
	a, err := c.work(ctx, w, id, "Action.DoAction", int32(0))
	if err != nil {
		return err
	}
	defer c.retire(a.link)
	brief, cancel := context.WithTimeout(ctx, invokeTime)
	defer cancel()
	a.ctx = brief
	if err := checkDone(a, "press this control without the pointer"); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return nil
}

// retire stops using a program's own socket. GTK reads no more from it while a dialog that it opened is up.
func (c *Controls) retire(l *link) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if l != c.bus {
		l.close()
		<-l.closed
	}
}

// SetValue replaces a field's text.
func (c *Controls) SetValue(ctx context.Context, w desktop.Window, id desktop.NodeID, text string) error {
	if strings.ContainsRune(text, 0) || !utf8.ValidString(text) { // the program would hang up on such a message
		return fmt.Errorf("%w: a field cannot hold this text", desktop.ErrUnsupported)
	}
	a, err := c.work(ctx, w, id, "EditableText.SetTextContents", text)
	if err != nil {
		return err
	}
	return checkDone(a, "set this field without the keyboard")
}

// Reveal scrolls a control into view, or raises a child form by giving it the focus.
func (c *Controls) Reveal(ctx context.Context, w desktop.Window, id desktop.NodeID) error {
	const anywhere = uint32(6)
	l, control, err := c.resolve(ctx, w, id)
	if err != nil {
		return err
	}
	if kind := ask[role](ctx, l, control, accessible+".GetRole").value(); kind == roleFrame || kind == roleInternalFrame {
		return checkDone(ask[bool](ctx, l, control, component+".GrabFocus"), "raise this form")
	}
	return checkDone(ask[bool](ctx, l, control, component+".ScrollTo", anywhere), "scroll to this control")
}
