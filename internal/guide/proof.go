package guide

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/journal"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

const (
	proofTime = 10 * time.Second // for a program to answer a commit
	doubtTime = 2 * time.Second  // for a clearer answer to follow an unclear one
	maxBoxes  = 3                // message boxes after one commit
)

// reactionKind is what a program made of a commit, the least telling first.
type reactionKind int

const (
	silent    reactionKind = iota
	unclear                // it shows something that is neither a yes nor a no
	cleared                // the form was emptied or replaced
	continued              // it opened another form
	boxed                  // it opened a message box
	closed                 // the form's dialog closed, its button went grey, or the document's title got or lost its star
	listed                 // an entered value shows in a new row
	stored                 // it says so
	refused
)

type reaction struct {
	kind reactionKind
	text string
}

// lines returns what a scene says outside its fields and buttons. Rows come apart.
func lines(s *scene.Scene) (prose, rows []string) {
	for _, pane := range s.Panes {
		if scene.IsMenu(pane.Window) {
			continue
		}
		texts := *pane
		texts.Elements = nil
		for _, e := range pane.Elements {
			switch {
			case e.Is(desktop.RoleRow):
				rows = append(rows, e.Row)
			case e.Is(desktop.RoleOption, desktop.RoleTreeItem):
				rows = append(rows, e.Name)
			case e.Parent.Is(desktop.RoleRow, desktop.RoleTextBox) || e.IsLabel():
			case e.Is(desktop.RoleText, desktop.RoleLink), e.Is(desktop.RoleTextBox) && e.State.Has(desktop.ReadOnly):
				texts.Elements = append(texts.Elements, e)
			}
		}
		prose = append(prose, texts.Lines()[1:]...)
	}
	return prose, rows
}

// added returns the lines that now stand more often than before.
func added(before, after []string) []string {
	old := map[string]int{}
	for _, line := range before {
		old[line]++
	}
	return slices.DeleteFunc(slices.Clone(after), func(line string) bool {
		old[line]--
		return old[line] >= 0
	})
}

// own returns a line without the entered values, which may hold any word.
func (g *guide) own(line string) string {
	for _, e := range g.form.entries {
		if e.field.kind != checkField && e.value != "" {
			line = strings.ReplaceAll(line, e.value, " ")
		}
	}
	return line
}

// reaction compares the page before a commit with the page now. On the same form any word of trouble outweighs a word
// of success; a new page may explain its own fields in such words.
func (g *guide) reaction(before, after *page) reaction {
	if after.window.ID != before.window.ID && after.window.ID != 0 && !before.scene.Windows.Has(after.window.ID) && after.isDialog() {
		if after.isMessage() {
			return reaction{boxed, after.message()}
		}
		return reaction{kind: continued}
	}
	oldProse, oldRows := lines(before.scene)
	prose, rows := lines(after.scene)
	prose, rows = added(oldProse, prose), added(oldRows, rows)
	find := func(among []string, test func(string) bool) string {
		if at := slices.IndexFunc(among, test); at >= 0 {
			return among[at]
		}
		return ""
	}
	yes := find(prose, func(line string) bool { return vocab.SaysStored(g.own(line)) })
	troubles := slices.DeleteFunc(slices.Clone(prose), func(line string) bool { return !vocab.Trouble.In(g.own(line)) })
	no := strings.Join(troubles[:min(len(troubles), 3)], " ")
	question := find(prose, vocab.Asks)
	agree := after.button(agreeing)
	row := find(rows, g.showsEntry)
	gone := !after.scene.Windows.Has(before.window.ID)
	holds := !gone && g.stillHolds(before, after)
	signIn := len(after.secrets()) > len(before.secrets()) && !gone
	switch {
	case question != "" && yes == "" && agree != nil && before.again(agree) == nil: // a page that asks, in place of a box
		return reaction{boxed, question}
	case no != "" && (yes == "" && row == "" || holds && after.place() == before.place()):
		return reaction{refused, no}
	case yes != "":
		return reaction{stored, yes}
	case signIn:
		return reaction{refused, after.window.Title}
	case row != "":
		return reaction{listed, row}
	case g.task.asksFor(vocab.Removing) && g.lostNamed(before, after):
		return reaction{kind: closed}
	case gone, before.unsaved() != after.unsaved(), before.isDialog() && !before.offersSave() && after.offersSave():
		return reaction{closed, before.window.Title}
	case g.wasReset(before, after) || len(g.form.entries) > 0 && !holds && len(after.where(desktop.RoleButton)) != len(before.where(desktop.RoleButton)):
		return reaction{kind: cleared}
	case len(prose)+len(rows) > 0:
		return reaction{unclear, strings.Join(slices.Concat(prose, rows), " ")}
	}
	return reaction{}
}

// lostNamed reports that a line which the task names has gone from a page that is otherwise the same.
func (g *guide) lostNamed(before, after *page) bool {
	oldProse, oldRows := lines(before.scene)
	prose, rows := lines(after.scene)
	lost := added(slices.Concat(prose, rows), slices.Concat(oldProse, oldRows))
	return before.place() == after.place() && slices.ContainsFunc(lost, func(line string) bool {
		return slices.ContainsFunc(g.task.literals, func(l literal) bool { return scene.Occurrences(line, g.task.text(l.span)) > 0 })
	})
}

func (p *page) secrets() []*control {
	return slices.DeleteFunc(p.where(desktop.RoleTextBox), func(c *control) bool { return !c.State.Has(desktop.Secret) })
}

func (g *guide) showsEntry(line string) bool {
	return slices.ContainsFunc(g.form.entries, func(e *entry) bool {
		return e.field.kind == textField && len(e.value) > 1 && scene.Occurrences(line, e.value) > 0
	})
}

// stillHolds reports whether the form still shows something that was entered.
func (g *guide) stillHolds(before, after *page) bool {
	return slices.ContainsFunc(g.form.entries, func(e *entry) bool {
		was, now := before.again(e.field.control), after.again(e.field.control)
		return was != nil && now != nil && (e.field.kind == textField || !g.typed()) && now.FormValue() == was.FormValue()
	})
}

// wasReset reports a field that still shows, and no longer holds what was typed.
func (g *guide) wasReset(before, after *page) bool {
	return slices.ContainsFunc(g.form.entries, func(e *entry) bool {
		was, now := before.again(e.field.control), after.again(e.field.control)
		return was != nil && now != nil && e.field.kind == textField && was.Value != "" && (now.Value == "" || now.Value == e.field.value) && now.Value != was.Value
	})
}

func (g *guide) typed() bool {
	return slices.ContainsFunc(g.form.entries, func(e *entry) bool { return e.field.kind == textField })
}

// awaitReaction waits for the program's answer, and a little longer for one that is not clear.
func (g *guide) awaitReaction(ctx context.Context, before *page, m *move) (r reaction, err error) {
	var since time.Time
	last := ""
	err = g.await(ctx, proofTime, func(now *page) bool {
		still := now.signature() == last
		r, last = g.reaction(before, now), now.signature()
		if m.control != nil && r.kind <= unclear && (vocab.Saving + " apply 应用").In(m.label) && len(g.form.entries) == 0 {
			if button := now.again(m.control); button != nil && !button.enabled() {
				r = reaction{kind: closed}
			}
		}
		if r.kind == silent || len(now.controls) == 0 && now.window.ID != 0 {
			return false
		}
		since = cmp.Or(since, time.Now())
		return r.kind > cleared && still || time.Since(since) > doubtTime
	})
	return r, err
}

// commit presses what saves a form or carries out a command, once, and finds out what the program made of it.
func (g *guide) commit(ctx context.Context, p *page, m *move) error {
	before := g.page
	result, err := g.send(ctx, p, m)
	if err != nil || g.DryRun {
		return g.planned(err)
	}
	if !result.OK && result.Error != action.NoChange || !result.Sent {
		return g.halt(journal.Failed, "%q could not be pressed: %s", "无法按下“%s”：%s", m.text, result.Detail)
	}
	r, err := g.awaitReaction(ctx, before, m)
	for boxes := 0; err == nil && r.kind == boxed && boxes < maxBoxes; boxes++ {
		r, err = g.answerBox(ctx, before, m, r.text)
	}
	if err == nil && r.kind == unclear {
		r, err = g.weigh(ctx, m, r)
	}
	switch {
	case err != nil:
		return err
	case r.kind == refused:
		delete(g.tried, p.place()+m.id())
		return g.refusal(ctx, g.page, r.text)
	case r.kind == continued && m.unasked: // the document has no file yet, and naming one is up to the person
		_, err := g.do(ctx, keyCall("escape"))
		return err
	case r.kind == continued:
		g.pressedFor(m)
		g.opened = true
		g.form.sent = true
		return nil
	case r.kind == silent || r.kind == unclear || r.kind == boxed:
		return g.halt(journal.Failed, "%q was pressed once, and the program did not confirm it%s. Look at the program before you run the task again.",
			"已按下“%s”一次，但程序没有确认%s。重新运行任务之前，请先查看程序。", m.text, g.shows(r.text))
	}
	g.accept(before, m, r)
	return g.restate(ctx, result, r)
}

func (g *guide) shows(text string) string {
	if text == "" {
		return ""
	}
	return g.task.lang.Say("; it shows %q", "，它显示“%s”", scene.Shorten(text, 200))
}

// answerBox reads a message box, and closes it unless it asks something that the task has not answered.
func (g *guide) answerBox(ctx context.Context, before *page, m *move, message string) (reaction, error) {
	box, own := g.page, g.own(message)
	buttons := box.buttons()
	button := box.button(agreeing + " " + vocab.Saving)
	trouble := vocab.Trouble.In(own) || vocab.Set("error warning 错误 警告").In(box.window.Title)
	if len(buttons) == 1 {
		button = buttons[0]
	} else if asked := g.chosenButton(box, message); asked != nil {
		button, trouble = asked, false
	} else if trouble || button == nil || !vocab.Set("sure really save confirm 确定 确认 保存").In(own) || vocab.Removing.In(own) {
		if vocab.SaysStored(own) {
			return reaction{stored, message}, nil // what it offers next is the person's choice
		}
		answer, err := g.askPerson(ctx, "The program asks: %q Which button?", "程序询问：“%s” 按哪个按钮？", message)
		at := slices.IndexFunc(buttons, func(c *control) bool { return scene.SameName(c.label, answer) })
		if at < 0 {
			return reaction{}, cmp.Or(err, g.halt(journal.Failed, "The program asks %q. Answer it there.", "程序询问“%s”。请在程序中回答。", message))
		}
		button, trouble = buttons[at], vocab.Dismissing.In(buttons[at].label)
	}
	if _, err := g.press(ctx, box, &move{control: button}); err != nil {
		return reaction{}, err
	}
	if trouble || vocab.SaysStored(own) && len(buttons) == 1 {
		_, err := g.lookSettled(ctx)
		return reaction{map[bool]reactionKind{true: refused, false: stored}[trouble], message}, err
	}
	r, err := g.awaitReaction(ctx, before, m)
	if len(buttons) == 1 && r.kind <= unclear {
		r = reaction{unclear, message}
	}
	return r, err
}

// chosenButton returns the button of a question that the task has already chosen, as Delete or Yes when it says to delete.
func (g *guide) chosenButton(box *page, message string) *control {
	if !g.task.asksFor(vocab.Removing) || !vocab.Removing.In(message) || g.form.sent {
		return nil
	}
	return cmp.Or(box.button(agreeing), box.button(vocab.Removing))
}

const weighRules = "A form was sent to a program, and the program then showed a message. Say what the message means."

// weigh judges an answer that is neither a known yes nor a known no. A small model takes almost anything for a yes, so
// it can only veto, and only a press that the task itself asked for can count as done.
func (g *guide) weigh(ctx context.Context, m *move, r reaction) (reaction, error) {
	if g.task.asksFor(vocab.Searching) && !g.task.asksFor(vocab.Adding+" "+vocab.Editing+" "+acting) {
		return reaction{cleared, r.text}, nil
	}
	if !m.exact {
		return r, nil
	}
	meanings := []string{"it does not say", "the form was accepted", "the form was refused"}
	at, err := g.choose(ctx, weighRules, "Message: "+scene.Shorten(r.text, 300), "meaning", meanings)
	r.kind = cleared
	if at == len(meanings)-1 {
		r.kind = refused
	}
	return r, err
}

// accept notes a commit that the program has taken.
func (g *guide) accept(before *page, m *move, r reaction) {
	t := g.task
	g.pressedFor(m)
	g.commits++
	g.proof = r
	// A program that keeps its records in a document has stored nothing until that is saved.
	lingers := g.page.window.ID == before.window.ID && before.isDialog() && before.toolbarSave() != nil && !vocab.Saving.In(m.label)
	document := lingers || g.page.unsaved() || before.isDialog() && g.page.offersSave() && !g.couldSave
	if !document {
		t.pressed = append(t.pressed, t.words(vocab.Saving+" submit 提交")...)
	} else {
		t.pressed = slices.DeleteFunc(t.pressed, func(s span) bool { return t.says(vocab.Saving, s) })
	}
	g.mustSave = document && (t.asksFor(vocab.Saving) || !g.wasUnsaved)
	g.form, g.opened, g.opener, g.guessed = form{rounds: maxRounds, place: before.place()}, false, nil, false
	clear(g.menus)
}

// toolbarSave returns the Save on the toolbar of the program's main window, or nil.
func (p *page) toolbarSave() *scene.Element {
	main := p.scene.Pane(p.scene.Windows.Main(p.window).ID)
	if main == nil || !slices.ContainsFunc(main.Elements, (*scene.Element).OpensMenu) {
		return nil
	}
	at := slices.IndexFunc(main.Elements, func(e *scene.Element) bool { return e.Is(desktop.RoleButton) && vocab.Saving.In(e.Name) })
	if at < 0 {
		return nil
	}
	return main.Elements[at]
}

func (p *page) offersSave() bool {
	save := p.toolbarSave()
	return save != nil && !save.State.Has(desktop.Disabled)
}

// restate waits for a proof that came after the press had returned, so that the journal and a saved routine have it.
func (g *guide) restate(ctx context.Context, press action.Result, r reaction) error {
	expect := action.Expect{Text: r.text}
	if r.kind != stored || slices.Contains(press.Evidence.Checks, expect) || !slices.ContainsFunc(g.page.scene.Panes, func(p *scene.Pane) bool {
		return slices.Contains(p.Lines(), r.text)
	}) {
		return nil
	}
	_, err := g.do(ctx, action.NewCall("wait", action.Common{Expect: &expect, Timeout: 1}))
	return err
}
