//go:build linux

package x11

import (
	"bufio"
	"io"
	"strings"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/text/encoding/charmap"
)

// What deskbot and the clipboard's holder say to each other.
const (
	orderWithdraw   = "withdraw"
	statusFetched   = "fetched"
	statusWithdrawn = "withdrawn"
	statusDismissed = "dismissed"
)

const (
	// quietTime must pass after a fetch before the old content comes back.
	quietTime = 80 * time.Millisecond
	// shutOutTime is how long a program that never fetched the text gets nothing, so that a very late paste cannot
	// enter the old content.
	shutOutTime = 5 * time.Second
)

// offer is the holder's job.
type offer struct {
	Text       string
	Selections []string
	Reader     xproto.Window // a window of the program that is to paste
}

// holder puts text in place of the selections' content. When deskbot dismisses it, ends or is killed, it serves the
// old content again, until somebody copies something else.
type holder struct {
	*exchange
	reader    xproto.Window
	text      []form                 // nil once the old content is back
	saved     map[xproto.Atom][]form // for each selection that is still ours
	since     xproto.Timestamp
	fetched   time.Time // when the reader last took the text
	withdrawn bool
	shutOut   time.Time // until when the reader gets nothing
}

func holdClipboard(x *conn, orders *bufio.Reader) error {
	var job offer
	if err := readJob(orders, &job); err != nil {
		return err
	}
	e, err := newExchange(x)
	if err != nil {
		return err
	}
	h := &holder{exchange: e, reader: job.Reader, text: x.textForms(job.Text), saved: map[xproto.Atom][]form{}}
	for _, name := range job.Selections {
		h.saved[x.atom(name)] = e.copy(x.atom(name))
	}
	h.since = e.now()
	for selection := range h.saved {
		xproto.SetSelectionOwner(x.Conn, h.window, selection, h.since)
	}
	if err := x.sync(); err != nil {
		return err
	}
	report(statusReady)
	h.run(lines(orders))
	return nil
}

func lines(r io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(r); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	return lines
}

func (x *conn) textForms(text string) []form {
	var forms []form
	for _, name := range []string{"UTF8_STRING", "text/plain;charset=utf-8"} {
		forms = append(forms, form{x.atom(name), x.atom(name), 8, []byte(text)})
	}
	if latin, err := charmap.ISO8859_1.NewEncoder().Bytes([]byte(text)); err == nil {
		forms = append(forms, form{xproto.AtomString, xproto.AtomString, 8, latin})
	}
	return forms
}

func (h *holder) run(orders <-chan string) {
	var restore <-chan time.Time
	for h.text != nil || len(h.saved) > 0 {
		select {
		case event, open := <-h.events:
			if !open {
				return
			}
			h.handle(event)
		case _, open := <-orders:
			if !open {
				orders, restore = nil, time.After(time.Until(h.fetched.Add(quietTime)))
			} else if h.fetched.IsZero() {
				h.withdrawn = true
				report(statusWithdrawn)
			}
		case <-restore:
			h.restore()
			report(statusDismissed)
		}
	}
}

func (h *holder) handle(event xgb.Event) {
	switch event := event.(type) {
	case xproto.SelectionClearEvent:
		delete(h.saved, event.Selection)
	case xproto.PropertyNotifyEvent:
		h.proceed(event)
	case xproto.SelectionRequestEvent:
		reader := h.isReader(event.Requestor)
		switch {
		case reader && h.text != nil && !h.withdrawn:
			if h.serve(event, h.text, h.since) {
				if h.fetched.IsZero() {
					report(statusFetched)
				}
				h.fetched = time.Now()
			}
		case reader && (h.text != nil || time.Now().Before(h.shutOut)):
			h.serve(event, nil, h.since)
		default:
			// Nobody else sees the text, so it enters no clipboard manager's history.
			h.serve(event, h.saved[event.Selection], h.since)
		}
	}
}

func (h *holder) isReader(w xproto.Window) bool {
	if h.sameProgram(w, h.reader) {
		return true
	}
	// Under Wine one process fetches the clipboard for all programs.
	return programName(h.askPID(w)()) == "explorer.exe" &&
		strings.HasSuffix(strings.ToLower(programName(h.askPID(h.reader)())), ".exe")
}

// restore takes each selection anew, which tells programs that its content has changed, or gives up one that was empty.
func (h *holder) restore() {
	h.text = nil
	if h.fetched.IsZero() {
		h.shutOut = time.Now().Add(shutOutTime)
	}
	for selection, forms := range h.saved {
		owner := h.window
		if len(forms) == 0 {
			owner = xproto.WindowNone
			delete(h.saved, selection)
		}
		// With the time of our first claim, this fails if somebody has copied since.
		xproto.SetSelectionOwner(h.Conn, owner, selection, h.since)
	}
	_ = h.sync() // a closed display ends the loop
}
