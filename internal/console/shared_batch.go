package console

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"deskbot/internal/batch"
	"deskbot/internal/markup"
	"deskbot/internal/queue"
)

func batchPath(id string) string { return "/unattended/" + url.PathEscape(id) }

// baseName takes a path of any system.
func baseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// withBatch reads the batch that the address names.
func (v *visit) withBatch(use func(*queue.Queue, *batch.Shared)) {
	q, err := v.app.Queue(v.r.Context(), false)
	var shared *batch.Shared
	if err == nil {
		defer q.Close()
		shared, err = batch.StatusOf(v.r.Context(), q, v.r.PathValue("batch"))
	}
	if err != nil {
		v.problem(http.StatusNotFound, v.say("The batch cannot be read"), v.plain(err))
		return
	}
	use(q, shared)
}

func (v *visit) batchPage() {
	if v.awaitPoll() {
		v.withBatch(func(_ *queue.Queue, s *batch.Shared) { v.showBatch(s) })
	}
}

func (v *visit) showBatch(s *batch.Shared) {
	count := func(label string, statuses ...batch.Status) markup.HTML {
		sum := 0
		for _, status := range statuses {
			sum += s.Counts[string(status)]
		}
		return el("div", text("dt", label), text("dd", strconv.Itoa(sum)))
	}
	handled := s.Total - s.Left() - len(s.Decide)
	title := v.say("%d of %d rows", handled, s.Total)
	v.show(page{path: batchPath(s.Batch), title: v.say("Shared batches"), content: markup.Join(
		link("a.crumb", "/unattended", "‹ "+v.say("Unattended")), heading(baseName(s.File), s.Routine+" · "+s.Batch), v.errorNotice(),
		region("div", "batch",
			keyed("section.card", text("h2", title),
				el("progress", attr("max", strconv.Itoa(s.Total)), attr("value", strconv.Itoa(handled)), attr("aria-label", title)),
				el("dl.details.values", count(v.say("To enter"), batch.Pending, batch.Running), count(v.say("Entered"), batch.Done),
					count(v.say("Not entered"), batch.Rejected, batch.Failed), count(v.say("To decide"), batch.InDoubt, batch.Edited, batch.Duplicate),
					count(v.say("Left by you"), batch.Skipped, batch.Hidden, batch.Status(queue.Cancelled))),
				el("div.buttons", downloadLink("a.button", batchPath(s.Batch)+"/results", v.say("Download the results")))),
			v.batchQuestions(s), v.workerTable(s.Workers)))})
}

// chosenQuestions returns the question about a line, or for "all" those about rows that are like earlier ones.
func chosenQuestions(s *batch.Shared, line string) []batch.Question {
	return slices.DeleteFunc(s.Questions(), func(q batch.Question) bool {
		return line != strconv.Itoa(q.Line) && (line != "all" || q.Status == batch.InDoubt)
	})
}

// seenOf binds an answer to the rows as the person saw them.
func seenOf(questions ...batch.Question) string {
	var state strings.Builder
	for _, q := range questions {
		fmt.Fprintln(&state, q.Line, q.Revision)
	}
	return digest(state.String())
}

func (v *visit) batchQuestions(s *batch.Shared) markup.HTML {
	answers := func(line, seen, skip, redo string) markup.HTML {
		return v.form("form.buttons", batchPath(s.Batch), hidden("seen", seen), hidden("line", line),
			button("button", "do", string(batch.Skip), skip), button("button", "do", string(batch.Redo), redo))
	}
	known := chosenQuestions(s, "all")
	asked := append(slices.DeleteFunc(s.Questions(), func(q batch.Question) bool { return q.Status != batch.InDoubt }), known...)
	all := markup.If(len(known) > 1, keyed("section.card", text("h2", v.say("%d rows are like rows that were entered before.", len(known))),
		answers("all", seenOf(known...), v.say("Leave them all out"), v.say("Enter them all again"))))
	return markup.Join(all, markup.Each(asked[:min(len(asked), shownDoubts)], func(q batch.Question) markup.HTML {
		title, advice, skip := v.say("Line %d is like a row that was entered before.", q.Line), "", v.say("Leave it out")
		if q.Status == batch.InDoubt {
			title, skip = v.say("Did line %d go in?", q.Line), v.say("It went in")
			advice = v.say("Look for it in your program. Before you have it entered again, make sure that its desktop is not merely frozen.")
		}
		var values []markup.HTML
		for at, name := range s.Header() {
			values = append(values, el("div", text("dt", name), text("dd", q.Cells[at])))
		}
		return keyed("section.card.question", text("h2", title), text("p.quiet", q.Detail.In(v.lang)), text("p.quiet", advice),
			el("dl.details.values", markup.Join(values...)), answers(strconv.Itoa(q.Line), seenOf(q), skip, v.say("Enter it again")))
	}))
}

func (v *visit) decideBatch() {
	v.withBatch(func(q *queue.Queue, s *batch.Shared) {
		chosen, decision := chosenQuestions(s, v.posted("line")), batch.Decision(v.posted("do"))
		var lines []int
		for _, question := range chosen {
			lines = append(lines, question.Line)
		}
		if lines == nil || seenOf(chosen...) != v.posted("seen") || decision != batch.Redo && decision != batch.Skip {
			v.formError = errors.New(v.say("These rows have changed since the page was shown, so nothing was decided. Look again."))
		} else {
			_, v.formError = s.Settle(v.r.Context(), q, decision, lines)
		}
		if v.formError != nil {
			v.showBatch(s)
			return
		}
		v.redirect(batchPath(s.Batch))
	})
}

func (v *visit) batchResults() {
	v.withBatch(func(_ *queue.Queue, s *batch.Shared) {
		name := s.Batch + ".results.xlsx"
		data, err := s.Results(name, v.lang)
		if err != nil {
			v.problem(http.StatusInternalServerError, v.say("The batch cannot be read"), v.plain(err))
			return
		}
		v.attach(name)
		_, _ = v.w.Write(data) // the browser has gone
	})
}
