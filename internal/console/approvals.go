package console

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"unicode"

	"deskbot/internal/action"
	"deskbot/internal/approval"
	"deskbot/internal/lang"
	"deskbot/internal/markup"
	"deskbot/internal/replay"
	"deskbot/internal/theme"
)

func (v *visit) approvals() {
	if !v.awaitChange() {
		return
	}
	open, title := v.questions.list(), v.say("Approvals")
	v.show(page{path: "/approvals", title: title, reloads: len(open) == 0, content: markup.Join(
		heading(title, v.say("What your tasks, the gateway and MCP clients want to do waits here for your yes.")),
		region("div", "questions", v.questionCards(open, "/approvals"), markup.If(len(open) == 0, keyed("div",
			empty(theme.Shield, v.say("Nothing is waiting"), v.say(
				"Keep the console open to be asked. While it is closed, other programs are told that approval is needed."))))))})
}

func (v *visit) questionCards(open []*question, back string) markup.HTML {
	return markup.Each(open, func(q *question) markup.HTML {
		if q.request == nil {
			return keyed("section.card.question", v.agentQuestion(q, back))
		}
		if q.routine != nil {
			return keyed("section.card.question", v.routineQuestion(q, back))
		}
		return keyed("section.card.question", v.approvalQuestion(q, back))
	})
}

func (v *visit) questionHead(q *question, back, kind, title string) markup.HTML {
	from, runPath := "", "/runs/"+q.run
	if q.caller != "" {
		from = v.say("asked by: %s", q.caller)
	}
	title, rest, _ := strings.Cut(escapeInvisible(title), "\n") // a batch or a routine has a line for each step
	return markup.Join(
		el("div.row", theme.Warn.Badge(kind), el("span.grow.quiet.small", markup.Text(from)),
			markup.If(q.run != "" && back != runPath, link("a.small", runPath, v.say("See the run")))),
		el("h2", attr("role", "alert"), markup.Text(title)), text("pre", rest))
}

func (v *visit) agentQuestion(q *question, back string) markup.HTML {
	return markup.Join(v.questionHead(q, back, v.say("deskbot asks"), v.lang.Translate(q.text)),
		v.form("form.buttons", "/approvals/"+q.id, hidden("back", back),
			el("input.reply", attr("name", "reason"), markup.Flag("required", true), attr("autocomplete", "off"),
				attr("aria-label", v.say("Your answer"))),
			button("button.primary", "answer", "reply", v.say("Answer"))))
}

func (v *visit) approvalQuestion(q *question, back string) markup.HTML {
	req, path := q.request, "/approvals/"+q.id
	var picture markup.HTML
	if shown := req.Intent.Picture; shown != nil {
		picture = el("div.picture", el("a", attr("href", path+"/window"), replay.Shot(path+"/window",
			v.say("The window, with the target outlined"), shown.Bounds(), replay.Aim(&req.Intent))))
	}
	return markup.Join(
		v.questionHead(q, back, v.say("Needs your approval"), replay.Describe(v.lang, req.Intent)),
		markup.If(req.Verdict.Irreversible, text("p.notice.warn", v.say("Take care: %s", v.lang.Translate(req.Verdict.Reason)))),
		markup.Each(req.Changes(), func(change lang.Text) markup.HTML { return text("p.notice.warn", v.lang.Translate(change.EN)) }),
		el("div.pair", el("div", v.intentDetails(req.Intent), v.answers(path, back, req)), picture))
}

// routineQuestion shows all that a routine may do in plain words, with the values that it is about to enter.
func (v *visit) routineQuestion(q *question, back string) markup.HTML {
	r := q.routine
	return markup.Join(
		v.questionHead(q, back, v.say("Needs your approval"), v.say("May deskbot run the routine %q?", r.Name)),
		text("p.quiet", strings.TrimSpace(v.scopeOf(r)+" "+v.say("Your yes holds, with any values, until the routine is changed."))),
		markup.If(q.request.Edited, text("p.notice.warn", v.say("It has been changed since you last approved it."))),
		stepList{visit: v, routine: r, values: q.values, complete: true}.sections(),
		v.form("form.buttons", "/approvals/"+q.id, hidden("back", back),
			button("button.primary", "answer", "yes", v.say("Approve")), button("button.danger", "answer", "no", v.say("Refuse"))),
		el("details", text("summary", v.say("Technical details")), text("pre", escapeInvisible(v.lang.Translate(q.text)))))
}

func (v *visit) answers(path, back string, req *approval.Request) markup.HTML {
	reason := v.say("Or tell it what to do instead")
	return markup.Join(
		v.form("form.buttons", path, hidden("back", back),
			button("button.primary", "answer", "yes", v.say("Approve")),
			button("button.danger", "answer", "no", v.say("Refuse")),
			markup.If(!req.List, button("button.minor", "answer", "always",
				v.say("Approve all in %s for this run", req.Program())))),
		// A form of its own, so that Enter in the field can only refuse.
		v.form("form.buttons", path, hidden("back", back),
			el("input.reply", attr("name", "reason"), markup.Flag("required", true), attr("autocomplete", "off"),
				attr("placeholder", reason), attr("aria-label", reason)),
			button("button.minor", "answer", "instead", v.say("Refuse with this reason"))))
}

// intentDetails lists in full what was observed, of which a summary gives only the beginning.
func (v *visit) intentDetails(intent action.Intent) markup.HTML {
	var rows []markup.HTML
	add := func(name string, values ...string) {
		if value := strings.TrimSpace(strings.Join(values, "\n")); value != "" {
			rows = append(rows, text("dt", name), text("dd", escapeInvisible(value)))
		}
	}
	if w := intent.Window; w != nil {
		add(v.say("Window"), w.Main, w.Title)
		add(v.say("Program"), w.App)
	}
	if control := intent.Control; control != nil {
		add(v.say("Control"), v.lang.Term(string(control.Role))+" "+strconv.Quote(control.Name))
		add(v.say("Row"), control.Row)
		add(v.say("It holds now"), control.Value)
	}
	add(v.say("Text to enter"), intent.Text)
	add(v.say("Choice"), strings.Join(intent.Choice, " › "))
	add(v.say("Keys"), intent.Keys.String())
	add(v.say("Command"), intent.Command, strings.Join(intent.Launch, " "))
	add(v.say("Folder"), intent.Dir)
	add(v.say("Reads"), intent.Reads...)
	add(v.say("Writes"), intent.Writes...)
	add(v.say("Address"), intent.URL)
	add(v.say("MCP tool"), intent.Server+" "+intent.ServerTool)
	return el("dl.details", markup.Join(rows...))
}

// escapeInvisible spells out the characters that would hide or reorder what the person is asked to approve.
func escapeInvisible(value string) string {
	var out strings.Builder
	for _, r := range value {
		if unicode.IsGraphic(r) || r == '\n' || r == '\t' {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "<%U>", r)
		}
	}
	return out.String()
}

func (v *visit) answer() {
	q, repeated := v.questions.answer(v.r.PathValue("question"), v.formDigest())
	if repeated {
		v.goBack()
		return
	}
	if q == nil {
		v.problem(http.StatusGone, v.say("That question is no longer open"),
			v.say("It was answered already, or its job has ended. This answer had no effect."))
		return
	}
	choice := v.posted("answer")
	q.reply <- approval.Answer{Yes: choice == "yes" || choice == "always", Always: choice == "always", Reason: v.posted("reason")}
	v.goBack()
}

func (v *visit) questionPicture() {
	for _, q := range v.questions.list() {
		if q.id == v.r.PathValue("question") && q.request != nil && q.request.Intent.Picture != nil {
			v.sendPicture(q.request.Intent.Picture)
			return
		}
	}
	v.notFound()
}
