package guide

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/gui"
	"deskbot/internal/journal"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

const (
	maxMoves   = 8  // in one question
	maxUnnamed = 30 // in one question, where the task names none of them
	maxGuesses = 3  // moves in a run that the task does not name
)

const stepRules = "You work a program for the user. Choose what to click next to get the task done."

// step makes one move that is no entry in a form, and reports whether there was one to make.
func (g *guide) step(ctx context.Context, p *page) (bool, error) {
	if g.form.rounds == 0 && g.commits == 0 && p.isEditor() && g.task.asksFor(writing) {
		g.chosenForm = p.place()
		return true, nil
	}
	moves, err := g.moves(ctx, p)
	if err != nil {
		return false, err
	}
	m, err := g.chooseMove(ctx, p, g.withFilling(p, moves))
	switch {
	case err != nil:
		return false, err
	case m == nil:
		return g.backOut(ctx, p)
	}
	return true, g.perform(ctx, p, m)
}

// backOut closes a dialog that the run has opened in vain, and reports whether there was one.
func (g *guide) backOut(ctx context.Context, p *page) (bool, error) {
	cancel := p.button("cancel close 取消 关闭")
	if !p.isDialog() || cancel == nil || p.window.ID == g.first || len(g.done) == 0 || g.commits > 0 || g.form.sent || g.tried[p.place()+cancel.key] {
		return false, nil
	}
	g.tried[p.place()+cancel.key] = true
	_, err := g.press(ctx, p, &move{control: cancel})
	g.task.pressed, g.task.shown, g.done, g.opener = nil, nil, nil, nil
	g.opened, g.editing = false, false
	return true, g.planned(err)
}

// withFilling adds the page's fields as a move, where they have not been asked about.
func (g *guide) withFilling(p *page, moves []*move) []*move {
	fields := g.shortlist(g.dataFields(p))
	if len(fields) == 0 || g.form.rounds > 0 || g.task.onlyCommands() || g.task.alters() && p.startsRecord() || !slices.ContainsFunc(fields, func(f *field) bool { return f.kind != choiceField || len(f.options) > 0 }) {
		return moves
	}
	m := &move{fill: true, score: 0.3}
	var names []string
	for _, f := range fields[:min(len(fields), 4)] {
		names = append(names, f.name)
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
	guessing := g.mayGuess()
	if len(moves) == 0 || moves[0].score < enough && !guessing {
		return nil, nil
	}
	best, most := moves[0], maxMoves
	settings := slices.IndexFunc(moves, func(m *move) bool { return m.menu != nil && configuring.In(m.label) })
	if best.score < enough && settings >= 0 && !g.task.asksFor(vocab.Adding+" "+acting) {
		return moves[settings], nil
	}
	if best.score < enough && guessing {
		most = maxUnnamed
		moves = slices.DeleteFunc(moves, func(m *move) bool { return m.score <= 0.1 && !m.onlyOpens(p) })
	} else {
		moves = slices.DeleteFunc(moves, func(m *move) bool { return m.score < best.score*0.75 })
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
	if len(moves) == 0 {
		return nil, nil
	}
	situation := "Window: " + scene.Shorten(p.window.Title, 60)
	if len(g.done) > 0 {
		situation += "\nDone so far: " + strings.Join(g.done[max(len(g.done)-6, 0):], "; ")
	}
	at, err := g.choose(ctx, stepRules, situation+"\nTask: "+g.task.Text, "click", texts)
	if at < 0 || err != nil {
		return nil, err
	}
	g.guessed = g.guessed || !g.form.sent
	return moves[at], nil
}

// mayGuess reports whether a move may be tried that the task does not name.
func (g *guide) mayGuess() bool {
	return g.guesses < maxGuesses && g.commits == 0 && len(g.form.entries) == 0 && g.opener == nil
}

// onlyOpens reports a move that can be tried on a guess, since it leads somewhere and changes nothing.
func (m *move) onlyOpens(p *page) bool {
	if m.is(desktop.RoleButton) && p.menuBar == nil {
		return utf8.RuneCountInString(m.label) > 1 && vocab.Parse(m.label).Tokens != nil && len(p.fields()) == 0 || leads(m.label)
	}
	if m.control != nil && m.control.Parent.Is(desktop.RoleRow) && len(m.control.Parent.Children) > 3 {
		return false // a record that the task does not name
	}
	return m.label == "" || opensDialog(m.name()) || leads(m.label) || m.is(desktop.RoleLink, desktop.RoleTab)
}

// leads reports a label such as "New entry", which opens a form. A longer one, such as "Add to recipients", is a command.
func leads(label string) bool {
	return leading.In(label) && !vocab.Set("to with from 到 至").In(label)
}

// press clicks a move's control, or follows its menu path.
func (g *guide) press(ctx context.Context, p *page, m *move) (result action.Result, err error) {
	g.tried[p.place()+m.id()] = true
	if m.control == nil {
		return g.do(ctx, action.NewCall("select", gui.SelectArgs{Value: menuPath(m.menu)}))
	}
	return g.doAt(ctx, m.control, func(target action.Target) action.Call {
		args := gui.ClickArgs{Target: target}
		if m.opens {
			args.Count = 2
		}
		return action.NewCall("click", args)
	})
}

func (g *guide) perform(ctx context.Context, p *page, m *move) error {
	if m.score < enough {
		g.guesses++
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
	case m.menu != nil && !opensDialog(m.name()) && !leading.In(m.label) && g.task.asksFor(switching) && g.wants(m.label).Share == 1:
		return g.toggle(ctx, p, m)
	}
	return g.navigate(ctx, p, m)
}

// navigate makes a move that leads somewhere, and counts it only if it did.
func (g *guide) navigate(ctx context.Context, p *page, m *move) error {
	result, err := g.press(ctx, p, m)
	if err != nil || g.DryRun {
		return g.planned(err)
	}
	if !result.OK && result.Error != action.NoChange {
		return nil
	}
	// A link's page comes later than the link's own change of looks.
	changed := func(now *page) bool { return now.signature() != g.seen }
	if result.OK && m.is(desktop.RoleLink) {
		loaded := func(now *page) bool {
			return now.window.Title != p.window.Title || len(now.controls) != len(p.controls)
		}
		if err := g.await(ctx, settleTime/2, loaded); err != nil {
			return err
		}
	}
	if !result.OK || m.is(desktop.RoleText, desktop.RoleImage) && !m.control.Drawn {
		if now, err := g.look(ctx, ""); err != nil || !changed(now) {
			return err
		}
	}
	g.pressedFor(m)
	g.noteWhoseForm(m)
	g.opened = g.opened || g.opener != nil || m.opens || slices.ContainsFunc(m.menu, opensDialog)
	return nil
}

// noteWhoseForm lets the later of an Add and a row's Edit say whether the form is a new record's.
func (g *guide) noteWhoseForm(m *move) {
	switch {
	case vocab.Adding.In(m.label):
		g.opener, g.editing = m, false
	case m.control != nil && m.control.Row != "" && altering.In(m.label+" "+m.control.label): // a move to a row has no label of its own
		g.opener, g.editing = nil, true
	}
}

// toggle sets the tick of a menu entry, and reads it back.
func (g *guide) toggle(ctx context.Context, p *page, m *move) error {
	wanted := !g.task.says(unsetting, g.task.clauseAt(m.spans[0]).span)
	if m.checked != wanted {
		if _, err := g.press(ctx, p, m); err != nil || g.DryRun {
			return g.planned(err)
		}
		now, err := g.lookSettled(ctx)
		if err != nil || now.window.ID != p.window.ID {
			g.pressedFor(m)
			return err
		}
		clear(g.menus)
		entries, err := g.menu(ctx, p, m.menu[:len(m.menu)-1])
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(entries, func(c gui.Choice) bool { return c.Name == m.name() && c.Checked == wanted }) {
			return g.halt(journal.Failed, "%q was chosen once, and its tick does not show that it worked. Look at the program.", m.text)
		}
		g.proof = reaction{kind: closed}
	}
	g.tried[p.place()+m.id()] = true
	g.pressedFor(m)
	g.asked = true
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
	named := (risky + " " + acting).In(m.label) || m.menu != nil && acting.In(m.text)
	return named && len(m.spans) > 0 && !closing.In(m.label) && !(vocab.Searching + " replace 替换").In(m.label)
}

// answerMenu follows a menu that the last press has opened, or else closes it.
func (g *guide) answerMenu(ctx context.Context, p *page, menu *scene.Pane) error {
	var moves []*move
	for _, e := range menu.Elements {
		if c := (&control{Element: e, label: cleanLabel(e.Name), key: "menu " + e.Name}); c.label != "" && c.enabled() {
			moves = append(moves, g.moveOf(c))
		}
	}
	moves = slices.DeleteFunc(g.usable(p, moves), func(m *move) bool { return m.score < enough })
	m, err := g.chooseMove(ctx, p, moves)
	if err != nil {
		return err
	}
	if m == nil || g.form.sent {
		_, err := g.do(ctx, keyCall("escape"))
		return err
	}
	return g.perform(ctx, p, m)
}

// answerMessage deals with a message box that no commit of this run has brought up.
func (g *guide) answerMessage(ctx context.Context, p *page) (bool, error) {
	if moves := g.usable(p, g.controlMoves(p)); len(moves) > 0 && moves[0].score >= 1 {
		return true, g.perform(ctx, p, moves[0])
	}
	buttons := p.buttons()
	message := p.message()
	if next := cmp.Or(p.nextButton(), p.button("finish 完成")); next != nil && !vocab.SaysTrouble(message) && len(g.done) > 0 {
		if vocab.Submitting.In(next.label) {
			return true, g.commit(ctx, p, g.moveOf(next))
		}
		return true, g.perform(ctx, p, &move{text: next.label, label: next.label, control: next, score: 1})
	}
	if len(buttons) != 1 || vocab.SaysTrouble(message) || g.tried[p.place()+message] {
		return false, g.halt(journal.Failed, "The program says %s. Answer it, and run the task again.", fmt.Sprintf("%q", scene.Shorten(message, 300)))
	}
	g.tried[p.place()+message] = true
	_, err := g.press(ctx, p, &move{control: buttons[0]})
	return true, g.planned(err)
}
