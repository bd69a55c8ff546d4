package console

import (
	"net/http"
	"slices"
	"strconv"

	"deskbot/internal/compile"
	"deskbot/internal/markup"
	"deskbot/internal/routine"
)

// encounter is the last dialog that stopped a routine which did not know it.
type encounter struct {
	*routine.Encounter
	run       string
	proposals []compile.Proposal
}

// meet keeps the dialog that a run has met, if any.
func (c *Console) meet(run string, met *routine.Encounter) {
	if met != nil {
		proposals, _ := compile.Proposals(met) // those that cannot be written are not offered
		c.encounter.Store(&encounter{met, run, proposals})
	}
}

// dialogOffer shows the dialog that one of these runs has met, and the ways to teach it to the routine.
func (v *visit) dialogOffer(back string, runs ...string) markup.HTML {
	e := v.encounter.Load()
	if e == nil || !slices.Contains(runs, e.run) {
		return markup.HTML{}
	}
	var ways []markup.HTML
	for i, p := range e.proposals {
		meaning := v.say("It is only a pop-up: click %q and go on", p.Button)
		if p.As == compile.Refusal {
			meaning = v.say("It refuses the row: click %q and take the next row", p.Button)
		}
		ways = append(ways, el("div", el("div.buttons", button("button", "way", strconv.Itoa(i), meaning)),
			el("details", text("summary", v.say("The change in the file")), text("pre", p.Diff))))
	}
	return keyed("section.card", text("h2", v.say("The routine does not know this dialog.")), text("p", e.Title+" — "+e.Message),
		markup.If(e.Picture != "", el("p.picker", el("span.shot", el("img", attr("src", "/dialog?"+e.run), attr("alt", e.Title))))),
		v.form("form", "/dialog", hidden("run", e.run), hidden("back", back), markup.Join(ways...)))
}

func (v *visit) dialogPicture() {
	e := v.encounter.Load()
	if e == nil || e.Picture == "" {
		v.notFound()
		return
	}
	http.ServeFile(v.w, v.r, e.Picture)
}

func (v *visit) rememberDialog() {
	e := v.encounter.Load()
	way, err := strconv.Atoi(v.posted("way"))
	if e == nil || e.run != v.posted("run") || err != nil || way < 0 || way >= len(e.proposals) {
		v.goBack() // it was answered already
		return
	}
	message := v.say("The routine knows the dialog now. Close it, go back to the starting screen, and run again.")
	if err := v.rewrite(e.Routine, e.proposals[way].File, v.back(), message); err != nil {
		v.problem(http.StatusConflict, v.say("Nothing was changed"), v.plain(err))
		return
	}
	v.encounter.CompareAndSwap(e, nil)
}
