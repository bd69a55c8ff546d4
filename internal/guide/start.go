package guide

import (
	"context"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/journal"
	"deskbot/internal/vocab"
)

const startRules = "Choose where the user's task is to be done."

// start finds the window to work in: one that the task names, the one in front, or that of a program to be started.
func (g *guide) start(ctx context.Context) error {
	p, err := g.lookSettled(ctx)
	if err != nil {
		return err
	}
	others := g.usable(p, g.windowMoves(p))
	if g.task.asksFor(referring) {
		if p, err = g.readOthers(ctx, p, others); err != nil {
			return err
		}
	}
	named := len(g.task.names(p.window.Title))+len(g.task.names(p.window.App)) > 0
	switch {
	case len(others) > 0 && others[0].score >= 1.5 && !named && (len(g.notes) == 0 || !g.isForm(p)):
		p, err = g.look(ctx, others[0].window)
	case !g.Locked && !named && !g.concerns(p):
		p, err = g.chooseWindow(ctx, p, others)
	}
	if err == nil {
		g.first = p.window.ID
		g.wasUnsaved, g.couldSave = p.unsaved(), p.offersSave()
	}
	return err
}

// readOthers takes notes in the other windows that the task mentions, and comes back.
func (g *guide) readOthers(ctx context.Context, p *page, others []*move) (*page, error) {
	for _, m := range slices.DeleteFunc(slices.Clone(others), func(m *move) bool { return m.score <= 0 }) {
		other, err := g.look(ctx, m.window)
		if err != nil {
			return nil, err
		}
		g.task.notice(other)
		g.takeNotes(other)
	}
	g.takeNotes(p)
	return g.look(ctx, p.scene.WindowRef(p.window.ID))
}

// concerns reports whether the task may be about a page.
func (g *guide) concerns(p *page) bool {
	t := g.task
	if p.window.ID == 0 || p.window.Terminal || t.asksFor("launch start 启动") && !g.isForm(p) {
		return false
	}
	aboutFiles := t.asksFor("file folder command script 文件 文件夹 命令 脚本") && !t.asksFor(vocab.Saving+" "+pressing)
	namesField := slices.ContainsFunc(p.fields(), func(f *field) bool { return t.mention(f.name).Share > enough })
	return !aboutFiles || namesField || len(t.mention(p.window.Title).Spans) > 0
}

func (g *guide) chooseWindow(ctx context.Context, p *page, others []*move) (*page, error) {
	const program, tools = "start a program", "use files, commands or other tools"
	var choices []string
	if p.window.ID != 0 {
		others = append([]*move{{text: "the window " + p.window.Title, window: p.scene.WindowRef(p.window.ID)}}, others...)
	}
	others = others[:min(len(others), maxMoves)]
	for _, m := range others {
		choices = append(choices, m.text)
	}
	at, err := g.choose(ctx, startRules, "Task: "+g.task.Text, "where", append(choices, program, tools))
	switch {
	case err != nil:
		return nil, err
	case at >= 0 && at < len(others):
		return g.look(ctx, others[at].window)
	case at == len(others):
		return g.launch(ctx)
	}
	return nil, ErrNeedsTools
}

// launch starts the program that the task names.
func (g *guide) launch(ctx context.Context) (*page, error) {
	entries, err := g.readValues(ctx, "Start a program", g.task.Text, []*field{{name: "Program"}})
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, ErrNeedsTools
	}
	name := entries[0].value
	result, err := g.do(ctx, action.NewCall("launch", struct {
		App string `json:"app"`
	}{name}))
	if err != nil || g.DryRun {
		return nil, g.planned(err)
	}
	if !result.OK {
		return nil, g.halt(journal.Failed, "%q could not be started: %s", name, result.Detail)
	}
	g.pressedFor(&move{text: name, spans: []span{entries[0].at}})
	return g.lookSettled(ctx)
}
