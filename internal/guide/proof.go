package guide

import (
	"cmp"
	"context"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/journal"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

const (
	proofTime = 10 * time.Second // for a program to answer a commit
	doubtTime = 2 * time.Second  // for a clearer answer to follow an unclear one
	maxBoxes  = 3                // message boxes after one commit
)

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
	if e := g.rewritten(result); e != nil {
		delete(g.tried, p.place()+m.id())
		e.value = *result.Actual
		return g.enter(ctx, e)
	}
	if !result.OK && result.Error != action.NoChange || !result.Sent {
		return g.halt(journal.Failed, "%q could not be pressed: %s", m.text, result.Detail)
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
	case r.kind <= doubtful || r.kind == boxed:
		return g.halt(journal.Failed, "%q was pressed once, and the program did not confirm it%s. Look at the program before you run the task again.", m.text, g.shows(r.text))
	}
	if r.kind == closed && closing.In(m.label) && !vocab.Saving.In(m.label) {
		r.kind = cleared // Close closes whether or not it keeps anything
	}
	g.accept(before, m, r)
	return g.restate(ctx, result, r)
}

func (g *guide) shows(text string) string {
	if text == "" {
		return ""
	}
	return g.task.lang.Say("; it shows %q", scene.Shorten(text, 200))
}

// answerBox reads a message box, and closes it unless it asks something that the task has not answered.
func (g *guide) answerBox(ctx context.Context, before *page, m *move, message string) (reaction, error) {
	box, own := g.page, g.own(message)
	buttons := box.buttons()
	button := box.button(agreeing + " " + vocab.Saving)
	trouble := vocab.SaysTrouble(own) || vocab.Set("error warning 错误 警告").In(box.window.Title)
	if len(buttons) == 1 {
		button = buttons[0]
	} else if asked := g.chosenButton(box, message); asked != nil {
		button, trouble = asked, false
	} else if trouble || button == nil || !vocab.Set("sure really save confirm 确定 确认 保存").In(own) || vocab.Removing.In(own) {
		if vocab.SaysStored(own) {
			return reaction{stored, message}, nil // what it offers next is the person's choice
		}
		answer, err := g.askPerson(ctx, "The program asks: %q Which button?", message)
		at := slices.IndexFunc(buttons, func(c *control) bool { return scene.SameName(c.label, answer) })
		if at < 0 {
			return reaction{}, cmp.Or(err, g.halt(journal.Failed, "The program asks %q. Answer it there.", message))
		}
		button, trouble = buttons[at], vocab.Dismissing.In(buttons[at].label)
	}
	if _, err := g.press(ctx, box, &move{control: button}); err != nil {
		return reaction{}, err
	}
	if trouble || vocab.SaysStored(own) && len(buttons) == 1 {
		_, err := g.lookSettled(ctx)
		if trouble {
			return reaction{refused, message}, err
		}
		return reaction{stored, message}, err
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
	unconfirmed := g.page.window.ID == before.window.ID && before.isDialog() && vocab.Adding.In(m.label) && g.page.button(confirming) != nil
	g.mustSave = unconfirmed || document && (t.asksFor(vocab.Saving) || !g.wasUnsaved)
	g.form, g.opened, g.opener, g.guessed = form{rounds: maxRounds, place: before.place()}, false, nil, false
	clear(g.menus)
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
