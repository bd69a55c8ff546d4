package console

import (
	"deskbot/internal/health"
	"deskbot/internal/markup"
	"deskbot/internal/replay"
	"deskbot/internal/theme"
)

func (v *visit) health() {
	unreadable := v.followFile()
	findings := health.Check(v.r.Context(), v.app, v.opts.URL)
	if unreadable != nil {
		findings[0] = health.Unreadable(unreadable)
	}
	verdict := theme.Good.Badge(v.say("Ready"))
	if !findings.Ready() {
		verdict = theme.Bad.Badge(v.say("Not ready"))
	} else if !v.app.Config.Model.Named() {
		verdict = markup.Join(theme.Warn.Badge(v.say("Ready for routines only")), markup.Text(" "),
			link("a.small", modelPath, v.say("Choose a model")))
	}
	title := v.say("Health")
	v.show(page{path: "/health", title: title, content: markup.Join(
		el("div.head", text("h1", title), el("span.grow", verdict), link("a.button", "/health", v.say("Check again"))),
		text("p.lead", v.say("What deskbot needs of this machine. Checking sends no input.")),
		el("ul.card.list", markup.Each(findings, v.finding)))})
}

func (v *visit) finding(f health.Finding) markup.HTML {
	tone, word := theme.Good, v.say("Ready")
	switch f.Level {
	case health.Warning:
		tone, word = theme.Warn, v.say("Warning")
	case health.Failed:
		tone, word = theme.Bad, v.say("Failed")
	}
	fix := replay.Plain(v.lang, f.Fix.In(v.lang))
	var forIT markup.HTML
	if replay.IsTechnical(fix) {
		forIT = el("details", text("summary", v.say("For your IT person")), text("pre", f.Fix.In(v.lang)+"\n"+v.app.Config.Path))
		fix = v.say("This cannot be set here. Show your IT person the note below.")
	}
	return el("li.row.top", tone.Dot(), text("h3.topic", f.Title.In(v.lang)),
		el("div.grow", text("p.quiet", f.Detail.In(v.lang)),
			markup.If(f.Level != health.OK, el("p.notice."+string(tone),
				text("strong", v.say("Effect: ")), markup.Text(f.Effect.In(v.lang)+"\n"),
				text("strong", v.say("Remedy: ")), markup.Text(fix))), forIT),
		tone.Badge(word))
}
