//go:build linux

package x11

import (
	"slices"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

const (
	// chunkSize is the most that goes in one property; more goes piece by piece, which X11 calls INCR.
	chunkSize = 200 << 10
	// ownerTime is how long the owner of a selection may keep silent before what it has not given is given up.
	ownerTime = 2 * time.Second
	// copyTime bounds the copying of a selection, since an owner may encode a picture in a dozen formats.
	copyTime = 5 * time.Second
)

// protocolTargets are requests to an owner, and no forms of its content.
var protocolTargets = []string{
	"TARGETS", "TIMESTAMP", "MULTIPLE", "SAVE_TARGETS", "DELETE", "INSERT_SELECTION", "INSERT_PROPERTY", "INCR",
}

// form is a selection's content in one of its targets.
type form struct {
	target, kind xproto.Atom
	bits         byte
	data         []byte
}

// exchange reads and serves selections through a window of its own.
type exchange struct {
	*conn
	window  xproto.Window
	events  <-chan xgb.Event
	sending map[destination]form // the rest of each transfer that goes piece by piece
}

type destination struct {
	window   xproto.Window
	property xproto.Atom
}

func newExchange(x *conn) (*exchange, error) {
	window, err := xproto.NewWindowId(x.Conn)
	if err != nil {
		return nil, err
	}
	err = xproto.CreateWindowChecked(x.Conn, 0, window, x.root, -1, -1, 1, 1, 0, xproto.WindowClassInputOnly, 0,
		xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange}).Check()
	return &exchange{x, window, x.events(), map[destination]form{}}, err
}

// await skips events up to the first of type E that is wanted.
func await[E xgb.Event](e *exchange, wanted func(E) bool) (found E, ok bool) {
	for timeout := time.After(ownerTime); ; {
		select {
		case event, open := <-e.events:
			found, ok = event.(E)
			if ok && wanted(found) || !open {
				return found, ok
			}
		case <-timeout:
			return found, false
		}
	}
}

// copy returns a selection in all its targets.
func (e *exchange) copy(selection xproto.Atom) []form {
	deadline := time.Now().Add(copyTime)
	list, answered := e.fetch(selection, e.atom("TARGETS"))
	var forms []form
	for _, number := range decode32(list.data) {
		target := xproto.Atom(number)
		if !answered || time.Now().After(deadline) {
			break
		}
		if slices.ContainsFunc(protocolTargets, func(name string) bool { return e.atom(name) == target }) {
			continue
		}
		var f form
		f, answered = e.fetch(selection, target)
		if f.bits != 0 {
			forms = append(forms, f)
		}
	}
	return forms
}

// fetch returns an empty form if the owner refuses, and false if it is silent.
func (e *exchange) fetch(selection, target xproto.Atom) (form, bool) {
	mailbox := e.atom("DESKBOT_SELECTION")
	xproto.ConvertSelection(e.Conn, e.window, selection, target, mailbox, xproto.TimeCurrentTime)
	answer, ok := await(e, func(n xproto.SelectionNotifyEvent) bool { return n.Selection == selection })
	if !ok || answer.Property == xproto.AtomNone {
		return form{}, ok
	}
	f := e.take(target, mailbox)
	if f.kind != e.atom("INCR") {
		return f, true
	}
	var whole []byte
	for {
		if _, ok := await(e, func(n xproto.PropertyNotifyEvent) bool { return n.State == xproto.PropertyNewValue }); !ok {
			return form{}, false
		}
		f = e.take(target, mailbox)
		if len(f.data) == 0 {
			f.data = whole
			return f, true
		}
		whole = append(whole, f.data...)
	}
}

func (e *exchange) take(target, mailbox xproto.Atom) form {
	reply, err := xproto.GetProperty(e.Conn, true, e.window, mailbox, xproto.AtomAny, 0, 1<<28).Reply()
	if err != nil {
		return form{}
	}
	return form{target, reply.Type, reply.Format, reply.Value}
}

// now returns the server's time, which only an event tells.
func (e *exchange) now() xproto.Timestamp {
	e.setProperty(e.window, xproto.AtomWmName, xproto.AtomString, 8, []byte("deskbot clipboard"))
	event, _ := await(e, func(n xproto.PropertyNotifyEvent) bool { return n.Atom == xproto.AtomWmName })
	return event.Time
}

// serve answers a request from forms, and reports whether content was handed over.
func (e *exchange) serve(request xproto.SelectionRequestEvent, forms []form, since xproto.Timestamp) bool {
	to := destination{request.Requestor, request.Property}
	if to.property == xproto.AtomNone {
		to.property = request.Target
	}
	at := slices.IndexFunc(forms, func(f form) bool { return f.target == request.Target })
	switch {
	case request.Target == e.atom("TIMESTAMP"):
		e.setProperty(to.window, to.property, xproto.AtomInteger, 32, encode32(uint32(since)))
	case request.Target == e.atom("TARGETS"):
		targets := []uint32{uint32(e.atom("TARGETS")), uint32(e.atom("TIMESTAMP"))}
		for _, f := range forms {
			targets = append(targets, uint32(f.target))
		}
		e.setProperty(to.window, to.property, xproto.AtomAtom, 32, encode32(targets...))
	case at < 0:
		to.property = xproto.AtomNone
	case len(forms[at].data) > chunkSize:
		xproto.ChangeWindowAttributes(e.Conn, to.window, xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange})
		e.setProperty(to.window, to.property, e.atom("INCR"), 32, encode32(uint32(len(forms[at].data))))
		e.sending[to] = forms[at]
	default:
		e.setProperty(to.window, to.property, forms[at].kind, forms[at].bits, forms[at].data)
	}
	answer := xproto.SelectionNotifyEvent{
		Time: request.Time, Requestor: to.window, Selection: request.Selection, Target: request.Target, Property: to.property,
	}
	xproto.SendEvent(e.Conn, false, to.window, 0, string(answer.Bytes()))
	return at >= 0
}

// proceed sends the next piece of a transfer once the reader has taken the last. An empty piece ends it.
func (e *exchange) proceed(event xproto.PropertyNotifyEvent) {
	to := destination{event.Window, event.Atom}
	f, ok := e.sending[to]
	if !ok || event.State != xproto.PropertyDelete {
		return
	}
	piece := f.data[:min(len(f.data), chunkSize)]
	e.setProperty(to.window, to.property, f.kind, f.bits, piece)
	f.data = f.data[len(piece):]
	e.sending[to] = f
	if len(piece) == 0 {
		delete(e.sending, to)
	}
}
