package win32

import (
	"fmt"
	"strconv"
	"strings"

	"deskbot/internal/desktop"
)

// source is who described a control.
type source string

const (
	fromWindow source = "hwnd" // the handle is the control's own
	fromItems  source = "item" // the handle is a standard control's, and the path is an index into it
	fromMenu   source = "menu" // the handle is a menu's, and the path is a position in it
	fromMSAA   source = "msaa" // the handle is a window's, and the path leads down from its client object
	fromJava   source = "java" // the handle is a top-level window's, and the path leads down from it
	fromUIA    source = "uia"  // the path is the runtime id
)

// address is what a node's id says. A control with a window has that address whoever described it, which is how the
// descriptions are merged.
type address struct {
	source source
	handle uintptr
	path   []int
}

func (a address) id() desktop.NodeID {
	text := fmt.Appendf(nil, "%s:%x", a.source, a.handle)
	for _, step := range a.path {
		text = fmt.Appendf(text, ".%d", step)
	}
	return desktop.NodeID(text)
}

// addressOf reads an id. What is not one gives no source.
func addressOf(id desktop.NodeID) address {
	from, rest, _ := strings.Cut(string(id), ":")
	parts := strings.Split(rest, ".")
	handle, err := strconv.ParseUint(parts[0], 16, 64)
	if err != nil {
		return address{}
	}
	a := address{source: source(from), handle: uintptr(handle)}
	for _, part := range parts[1:] {
		step, err := strconv.Atoi(part)
		if err != nil {
			return address{}
		}
		a.path = append(a.path, step)
	}
	return a
}

func windowID(handle uintptr) desktop.NodeID { return address{source: fromWindow, handle: handle}.id() }

func hasWindow(n *desktop.Node) bool { return strings.HasPrefix(string(n.ID), string(fromWindow)) }
