package replay

import (
	"cmp"
	_ "embed"
	"fmt"
	"image"
	"strconv"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/journal"
	"deskbot/internal/markup"
	"deskbot/internal/theme"
)

// Style is the style sheet of a timeline, for theme.Style.
//
//go:embed run.css
var Style string

// Timeline renders a story as HTML.
type Timeline struct {
	*Story
	// Source gives a picture's address, or "" if it is missing.
	Source func(*journal.Picture) string
	// Linked makes each picture a link to itself, to be seen at full size.
	Linked bool
}

// Facts lists when the run began and how long it took.
func (t Timeline) Facts() markup.HTML {
	fact := func(name, value string) markup.HTML {
		return markup.If(value != "", markup.E("div", markup.T("dt", name), markup.T("dd", value)))
	}
	say := t.Lang.Say
	return markup.E("dl.facts",
		fact(say("Started"), t.Began()),
		fact(say("Time"), DurationIn(t.Lang, t.Took())),
		fact(say("Actions"), strconv.Itoa(len(t.Attempts()))),
		fact(say("Window"), strings.Join(t.Start().Windows, ", ")),
		markup.If(t.Start().DryRun, fact(say("Dry run"), say("nothing is performed"))))
}

// Ending says how the run ended, and what to do now.
func (t Timeline) Ending() markup.HTML { return markup.If(!t.Live, t.Verdict(t.Advice())) }

// Verdict shows advice, with buttons if there are any. The run's own last word and its cost are one click away.
func (t Timeline) Verdict(advice Advice, buttons ...markup.HTML) markup.HTML {
	e, text, say := markup.E, markup.T, t.Lang.Say
	_, tone := t.Status()
	technical := []string{t.summary(), say("Run %s", t.ID)}
	if usage := t.Usage(); usage != (journal.Usage{}) {
		technical = append(technical, say("%s: %s", say("Tokens"), t.tokens(usage)))
	}
	return e("section.card.verdict.is-"+string(tone), tone.Dot(), e("div",
		text("h2", advice.Happened), text("p.words", advice.Words), text("p.words.quiet", advice.Next),
		text("p.notice.warn", advice.Caution), markup.Join(buttons...),
		t.details(strings.TrimSpace(strings.Join(technical, "\n")))))
}

func (t Timeline) details(technical string) markup.HTML {
	return markup.E("details", markup.T("summary", t.Lang.Say("Technical details")), markup.T("pre", technical))
}

// Entry is the content of a moment's item in a list of the class timeline.
func (t Timeline) Entry(m Moment) markup.HTML {
	switch {
	case m.Attempt != nil:
		return t.attempt(m.Attempt)
	case m.Prompt != nil:
		return t.thought(m)
	default:
		return markup.Join(theme.Plain.Dot(), markup.E("div.card.thought", markup.T("p.quiet", Plain(t.Lang, m.Notice))))
	}
}

func (t Timeline) thought(m Moment) markup.HTML {
	e, text, say := markup.E, markup.T, t.Lang.Say
	cost := ""
	note, reply := say("%s gave no answer", m.Prompt.Model), cmp.Or(m.Reply, &journal.Reply{})
	if m.Reply != nil {
		note, cost = "", t.cost(m)
	} else if t.Live {
		note = say("%s is thinking…", m.Prompt.Model)
	}
	calls := markup.Each(reply.Calls, func(call action.Call) markup.HTML { return text("pre", string(action.Encode(call))) })
	return markup.Join(e("span.dot.busy", theme.Speech.HTML()), e("div.card.thought",
		e("div.row", text("h3", t.step(m)), text("span.grow.quiet.small", note)),
		text("p.words", strings.TrimSpace(reply.Text)),
		e("details", text("summary", say("What the model saw and said")),
			text("p.quiet.small", cost), text("pre", m.Prompt.System), text("pre", m.Prompt.Text),
			e("div.shots", t.figure(m.Prompt.Picture, say("The picture that it was sent"), Marks{})),
			text("pre", reply.Reasoning), calls)))
}

// pixels matches a box of the desktop, which the picture shows better.
var pixels = pattern(`\[-?\d+, ?-?\d+, ?-?\d+, ?-?\d+\]$`)

func (t Timeline) attempt(a *journal.Attempt) markup.HTML {
	e, text, say := markup.E, markup.T, t.Lang.Say
	word, tone := t.outcome(a)
	result := cmp.Or(a.Result, &journal.Result{})
	var remarks []string
	for _, change := range result.Changes {
		if !pixels().MatchString(change) {
			remarks = append(remarks, Plain(t.Lang, change))
		}
	}
	failure := ""
	if result.Error != "" && result.Error != action.Stopped {
		_, advice := Explain(t.Lang, result.Error)
		failure = strings.TrimSpace(advice.Happened + "\n" + t.seen(result))
	} else if result.OK && result.Outcome != action.Planned && result.Detail != "" {
		remarks = append(remarks, Plain(t.Lang, result.Detail))
	}
	return markup.Join(tone.Dot(), e("div.card",
		e("div.row.top", text("h3.grow", t.describe(a)), tone.Badge(word)),
		text("p.quiet.small", t.metadata(a)),
		e("ul", markup.Each(remarks, func(remark string) markup.HTML { return text("li", remark) })),
		text("p.notice."+string(tone), failure),
		e("div.shots",
			t.figure(a.Before, say("Before"), aimOf(a)),
			t.figure(result.After, say("After"), Marks{Area: result.Evidence.Area})),
		markup.If(result.Text != "", e("details", text("summary", say("Output")), text("pre", result.Text))),
		t.details(t.technical(a))))
}

func (t Timeline) figure(picture *journal.Picture, caption string, marks Marks) markup.HTML {
	if picture == nil {
		return markup.HTML{}
	}
	source := t.Source(picture)
	shot := Shot(source, caption, picture.Box.Rect(), marks)
	if t.Linked {
		shot = markup.E("a", markup.A("href", source), shot)
	}
	return markup.If(source != "", markup.E("figure", markup.T("figcaption", caption), shot))
}

// Marks are what is pointed out on a picture, in desktop coordinates.
type Marks struct {
	Target *action.Box
	Point  *action.Point
	Area   *action.Box // what changed
}

// Aim returns the marks of an intent's target.
func Aim(intent *action.Intent) (marks Marks) {
	if intent == nil {
		return marks
	}
	marks.Point = intent.Point
	if intent.Control != nil {
		marks.Target = &intent.Control.Box
	}
	return marks
}

func aimOf(a *journal.Attempt) Marks {
	marks := Aim(a.Intent)
	if a.Result != nil {
		marks.Point = cmp.Or(a.Result.Point, marks.Point)
	}
	return marks
}

// Shot is a picture of an area of the desktop, with marks over it.
func Shot(source, alt string, area image.Rectangle, marks Marks, more ...markup.HTML) markup.HTML {
	number := func(name string, n int) markup.Attr { return markup.A(name, strconv.Itoa(n)) }
	outline := func(class string, box *action.Box) markup.HTML {
		if box == nil {
			return markup.HTML{}
		}
		r := box.Rect().Inset(-3)
		return markup.E("rect."+class, number("x", r.Min.X), number("y", r.Min.Y), number("width", r.Dx()),
			number("height", r.Dy()), number("rx", 4))
	}
	var point markup.HTML
	if p := marks.Point; p != nil {
		point = markup.E("circle.point", number("cx", p[0]), number("cy", p[1]), number("r", max(7, area.Dx()/70)))
	}
	view := fmt.Sprintf("%d %d %d %d", area.Min.X, area.Min.Y, area.Dx(), area.Dy())
	return markup.E("span.shot",
		markup.E("img", markup.A("loading", "lazy"), markup.A("src", source), markup.A("alt", alt),
			number("width", area.Dx()), number("height", area.Dy())),
		markup.E("svg", markup.A("viewBox", view), markup.A("aria-hidden", "true"), markup.A("focusable", "false"),
			outline("area", marks.Area), outline("target", marks.Target), point, markup.Join(more...)))
}
