package guide

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/journal"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

const (
	maxMoves   = 8  // in one question
	maxGuesses = 30 // in one question, where the task names none of them
	maxIdle    = 3  // moves in a row that the task does not name
)

const stepRules = "You work a program for the user. Choose what to click next to get the task done."

// step makes one move that is no entry in a form, and reports whether there was one to make.
func (g *guide) step(ctx context.Context, p *page) (bool, error) {
	moves, err := g.moves(ctx, p)
	if err != nil {
		return false, err
	}
	m, err := g.chooseMove(ctx, p, g.withFilling(p, moves))
	if m == nil || err != nil {
		return false, err
	}
	return true, g.perform(ctx, p, m)
}

// withFilling adds the page's fields as a move, where they have not been asked about.
func (g *guide) withFilling(p *page, moves []*move) []*move {
	fields := g.shortlist(g.dataFields(p))
	if len(fields) == 0 || g.form.rounds > 0 || !slices.ContainsFunc(fields, func(f *field) bool { return f.kind != choiceField || len(f.options) > 0 }) {
		return moves
	}
	m := &move{fill: true, score: 0.3}
	var names []string
	for _, f := range fields[:min(len(fields), 4)] {
		names = append(names, f.name)
		if f.is(desktop.Multiline) && f.is(desktop.Focused) && g.task.asksFor("write type enter 写 输入") {
			m.score = 2
		}
	}
	m.text = "type into " + strings.Join(names, ", ")
	at := slices.IndexFunc(moves, func(o *move) bool { return o.score < m.score })
	if at < 0 {
		at = len(moves)
	}
	return slices.Insert(moves, at, m)
}

// chooseMove takes the move that the task plainly names, or else has the model choose among the likely ones.
func (g *guide) chooseMove(ctx context.Context, p *page, moves []*move) (*move, error) {
	guessing := g.idle < maxIdle && g.commits == 0 && !g.form.sent
	if len(moves) == 0 || moves[0].score <= 0.1 && !guessing {
		return nil, nil
	}
	best, most := moves[0], maxMoves
	if best.score < enough && guessing {
		most = maxGuesses
	} else {
		moves = slices.DeleteFunc(moves, func(m *move) bool { return m.score < best.score*0.6 })
	}
	var texts []string
	moves = slices.DeleteFunc(moves, func(m *move) bool {
		if len(texts) == most || slices.Contains(texts, m.text) {
			return true
		}
		texts = append(texts, m.text)
		return false
	})
	if best.score >= enough && (len(moves) == 1 || best.exact && best.score > moves[1].score) {
		return best, nil
	}
	situation := "Window: " + scene.Shorten(p.window.Title, 60)
	if len(g.done) > 0 {
		situation += "\nDone so far: " + strings.Join(g.done[max(len(g.done)-6, 0):], "; ")
	}
	at, err := g.choose(ctx, stepRules, situation+"\nTask: "+g.task.Text, "click", texts)
	if at < 0 || err != nil {
		return nil, err
	}
	return moves[at], nil
}

type clickArgs struct {
	Target action.Target `json:"target"`
	Count  int           `json:"count,omitempty"`
}

// press clicks a move's control, or follows its menu path.
func (g *guide) press(ctx context.Context, p *page, m *move) (result action.Result, err error) {
	g.tried[p.place()+m.id()] = true
	if m.control == nil {
		return g.do(ctx, action.NewCall("select", selectArgs{Value: strings.Join(m.menu, menuSeparator)}))
	}
	return g.doAt(ctx, m.control, func(target action.Target) action.Call {
		args := clickArgs{Target: target}
		if m.opens {
			args.Count = 2
		}
		return action.NewCall("click", args)
	})
}

func (g *guide) perform(ctx context.Context, p *page, m *move) error {
	g.idle++
	if m.score >= enough {
		g.idle = 0
	}
	switch {
	case m.fill:
		g.chosenForm = p.place()
		return nil
	case m.window != "":
		g.tried[p.place()+m.id()] = true
		_, err := g.look(ctx, m.window)
		return err
	case g.isCommand(m):
		return g.commit(ctx, p, m)
	}
	result, err := g.press(ctx, p, m)
	if err != nil || g.DryRun {
		return g.planned(err)
	}
	if !result.OK && result.Error != action.NoChange {
		return nil
	}
	// A link's page comes later than the link's own change of looks.
	changed := func(now *page) bool { return now.signature() != g.seen }
	if result.OK && m.control != nil && m.control.Is(desktop.RoleLink) {
		if err := g.await(ctx, settleTime/2, changed); err != nil {
			return err
		}
	}
	if !result.OK {
		if now, err := g.look(ctx, ""); err != nil || !changed(now) {
			return err
		}
	}
	g.pressedFor(m)
	g.opened = g.opened || vocab.Adding.In(m.label) || m.opens || slices.ContainsFunc(m.menu, scene.PromisesDialog)
	return nil
}

func (g *guide) pressedFor(m *move) {
	g.done = append(g.done, m.text)
	g.asked = slices.ContainsFunc(m.spans, func(s span) bool {
		return g.task.says(pressing+" "+opening, g.task.clauseAt(s).span)
	})
	for _, s := range m.spans {
		// Until it is pressed, Save is not done by a menu that has the word.
		if !g.task.says(acting, s) || m.exact || g.isCommand(m) {
			g.task.pressed = append(g.task.pressed, s)
		}
	}
}

// isCommand reports a move that itself does what the task asks, such as Delete or Save.
func (g *guide) isCommand(m *move) bool {
	return (risky + " " + acting).In(m.label) && len(m.spans) > 0 && !closing.In(m.label)
}

// pickRecord chooses the one row or item that the task names, so that the form beside it shows the right record.
func (g *guide) pickRecord(ctx context.Context, p *page) (bool, error) {
	if g.task.asksFor(vocab.Adding) || g.form.sent || g.DryRun {
		return false, nil
	}
	moves := g.usable(p, g.rowMoves(p))
	if slices.ContainsFunc(moves, func(m *move) bool { return m.opens }) {
		return false, nil
	}
	moves = slices.DeleteFunc(moves, func(m *move) bool { return m.control.Is(desktop.RoleLink) || m.score < moves[0].score })
	slices.SortStableFunc(moves, func(a, b *move) int { return a.spans[0].Start - b.spans[0].Start })
	switch {
	case len(moves) == 0:
		return false, nil
	case len(moves) > 1 && moves[0].spans[0] == moves[1].spans[0]:
		return false, g.halt(journal.Failed, "Several records match %q. Say which one is meant.", "有多条记录符合“%s”，请说明是哪一条。",
			g.task.text(moves[0].spans[0]))
	}
	return true, g.perform(ctx, p, moves[0])
}

// answerMessage deals with a message box that no commit of this run has brought up.
func (g *guide) answerMessage(ctx context.Context, p *page) (bool, error) {
	if moves := g.usable(p, g.controlMoves(p)); len(moves) > 0 && moves[0].score >= 1 {
		return true, g.perform(ctx, p, moves[0])
	}
	buttons := p.buttons()
	message := p.message()
	if next := p.button(advancing + " finish 完成"); next != nil && !vocab.Trouble.In(message) && len(g.done) > 0 {
		return true, g.perform(ctx, p, &move{text: next.label, label: next.label, control: next, score: 1})
	}
	if len(buttons) != 1 || vocab.Trouble.In(message) || g.tried[p.place()+message] {
		return false, g.halt(journal.Failed, "The program says %s. Answer it, and run the task again.",
			"程序提示：%s。请先处理，再重新运行任务。", fmt.Sprintf("%q", scene.Shorten(message, 300)))
	}
	g.tried[p.place()+message] = true
	_, err := g.press(ctx, p, &move{control: buttons[0]})
	return true, g.planned(err)
}
