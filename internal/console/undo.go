package console

import (
	"crypto/rand"
	"net/http"

	"deskbot/internal/markup"
)

// change is the last thing that the person changed, which can be taken back.
type change struct {
	id, message string
	undo        func(*visit) (page string, err error)
}

// changed takes the person to a page that tells of a change, and offers to undo it.
func (v *visit) changed(page, message string, undo func(*visit) (page string, err error)) {
	c := &change{id: rand.Text(), message: message, undo: undo}
	v.lastChange.Store(c)
	v.redirect(page + "?changed=" + c.id)
}

func (v *visit) changeNotice() markup.HTML {
	c := v.lastChange.Load()
	if c == nil || c.id != v.r.URL.Query().Get("changed") {
		return markup.HTML{}
	}
	return v.form("form.notice.good.row", "/undo", attr("role", "status"), text("span.grow", c.message),
		markup.If(c.undo != nil, button("button.slim", "change", c.id, v.say("Undo"))))
}

func (v *visit) undo() {
	c, title := v.lastChange.Load(), v.say("This cannot be undone any more")
	if c == nil || c.undo == nil || c.id != v.posted("change") || !v.lastChange.CompareAndSwap(c, nil) {
		v.problem(http.StatusGone, title, v.say("It was undone already, or something else has been changed since."))
		return
	}
	page, err := c.undo(v)
	if err != nil {
		v.lastChange.CompareAndSwap(nil, c)
		v.problem(http.StatusConflict, title, v.plain(err))
		return
	}
	v.changed(page, v.say("Undone."), nil)
}
