// Package guide does a task with a small model. Code reads the screen, keeps account of the task, works the controls
// and finds the proof. The model only answers short questions: which routine, which value for which field, which button.
package guide

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/gui"
	"deskbot/internal/journal"
	"deskbot/internal/model"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

// Host is the job and the model that a task is done with.
type Host interface {
	Look(ctx context.Context, look gui.Look) (*scene.Scene, error)
	Do(ctx context.Context, call action.Call) action.Result
	// Ask returns the text of the model's reply.
	Ask(ctx context.Context, req model.Request) (string, error)
	// AskPerson reports NEEDS_APPROVAL if there is nobody.
	AskPerson(ctx context.Context, question string) (string, error)
}

// Options are the circumstances of a task.
type Options struct {
	Routines []Routine
	Secrets  []string // their names
	Today    time.Time
	DryRun   bool
	Locked   bool // the job may not leave its windows
}

// ErrNeedsTools says that the task is not one for a window, and that nothing has been done.
var ErrNeedsTools = errors.New("the task needs files, commands or other tools")

// maxTurns bounds a run in which the model is not asked, and so no step is counted.
const maxTurns = 60

// guide is one task in progress.
type guide struct {
	Host
	Options
	task *task
	end  journal.End

	first      desktop.WindowID // the window that the run began in
	page       *page            // the latest look
	seen       string           // the signature of the look that the turn began with
	form       form
	chosenForm string // the place whose fields the model chose to fill in
	editing    bool   // the run pressed Edit, so the form is an existing record's
	opened     bool   // the run opened the form, so what it holds are defaults or the record that was meant

	tabs    map[string]map[string][]*control // the controls of each tab of each place
	options map[string][]gui.Choice
	menus   map[string][]gui.Choice
	tried   map[string]bool

	notes      [][]string // lines of the screen that values may come from
	references []span     // the parts of the task that name those lines

	done    []string // for the model and the summary
	guesses int      // moves that the task did not name
	asked   bool     // the last move was one that the task asks for in itself
	guessed bool     // the way to the form was the model's choice
	opener  *move    // the Add or New that the run has pressed
	commits int
	proof   reaction // to the last commit

	wasUnsaved, couldSave bool // the document had changes before the run
	mustSave              bool
}

// halt ends a run.
type halt struct{ end journal.End }

func (h *halt) Error() string { return h.end.Summary }

func (g *guide) halt(status journal.Status, format string, args ...any) error {
	summary := g.task.lang.Say(format, args...)
	if len(g.done) > 0 {
		summary += g.task.lang.Say(" Done so far: %s.", strings.Join(g.done, ", "))
	}
	return &halt{journal.End{Status: status, Summary: summary}}
}

// planned ends a dry run at its first press, since the screen will not change.
func (g *guide) planned(err error) error {
	if err != nil || !g.DryRun {
		return err
	}
	return &halt{journal.End{Status: journal.Planned, Summary: g.task.lang.Say(
		"This is the plan as far as the present screen shows.")}}
}

// Run does a task, and says how it ended. An error is the host's, or ErrNeedsTools.
func Run(ctx context.Context, host Host, task string, opts Options) (journal.End, error) {
	g := &guide{
		Host: host, Options: opts, task: readTask(task), tabs: map[string]map[string][]*control{},
		options: map[string][]gui.Choice{}, menus: map[string][]gui.Choice{}, tried: map[string]bool{},
	}
	err := g.run(ctx)
	if h, ok := errors.AsType[*halt](err); ok {
		return h.end, nil
	}
	return g.end, err
}

func (g *guide) run(ctx context.Context) error {
	if ran, err := g.tryRoutine(ctx); ran || err != nil {
		return err
	}
	g.done = nil
	if err := g.start(ctx); err != nil {
		return err
	}
	if g.task.isQuestion() {
		return g.answer(ctx, g.page)
	}
	for range maxTurns {
		p, err := g.lookSettled(ctx)
		if err != nil {
			return err
		}
		g.seen = p.signature()
		if g.form.place != p.place() {
			g.form.place, g.form.rounds = p.place(), 0
		}
		g.task.notice(p)
		g.takeNotes(p)
		if g.finished(p) {
			return nil
		}
		if moved, err := g.turn(ctx, p); err != nil {
			return err
		} else if !moved {
			break
		}
	}
	return g.halt(journal.Stuck, "No way was found to do %q. Name the buttons or menus in the task, or record the job as a routine.", cmp.Or(g.task.rest(g.task.open()), g.task.Text))
}

// turn does the next thing on a page, and reports whether there was one.
func (g *guide) turn(ctx context.Context, p *page) (bool, error) {
	if len(p.scene.Panes) > 0 && scene.IsMenu(p.scene.Panes[0].Window) && !g.tried[g.seen+"menu"] {
		g.tried[g.seen+"menu"] = true
		return true, g.answerMenu(ctx, p, p.scene.Panes[0])
	}
	if p.isMessage() && !g.form.sent {
		return g.answerMessage(ctx, p)
	}
	if g.mustSave {
		return true, g.saveDocument(ctx, p)
	}
	p, err := g.survey(ctx, p)
	if err != nil {
		return false, err
	}
	if g.chosenForm == p.place() || g.form.sent || g.isForm(p) && g.isForTask(p) {
		if picked, err := g.pickRecord(ctx, p); picked || err != nil {
			return picked, err
		}
		if asked, err := g.fill(ctx, p); asked || err != nil {
			return asked, err
		}
	}
	if g.form.sent || g.DryRun && len(g.form.entries) > 0 {
		return true, g.save(ctx, p)
	}
	if g.isSoAlready() {
		g.asked, g.done = true, append(g.done, g.task.lang.Say("nothing had to be changed"))
		return true, nil
	}
	return g.step(ctx, p)
}

// isSoAlready reports a form whose named fields held what the task asks for.
func (g *guide) isSoAlready() bool {
	t := g.task
	named := slices.ContainsFunc(g.form.entries, func(e *entry) bool { return t.mention(e.field.name).Share >= enough || e.field.kind == checkField })
	return named && !g.asked && !t.asksFor(vocab.Adding) && len(t.open()) == 0
}

// finished reports whether all of the task is accounted for, and then sets the run's end.
func (g *guide) finished(p *page) bool {
	t := g.task
	enters := t.asksFor(vocab.Adding + " " + vocab.Editing)
	if g.form.sent || g.mustSave || len(t.open()) > 0 || g.commits == 0 && (!g.asked || enters && len(g.form.entries) == 0) {
		return false
	}
	summary := strings.Join(g.done, ", ") + t.lang.Say(".")
	verified := g.proof.kind >= closed && !p.unsaved()
	switch {
	case g.proof.kind == closed:
		summary += t.lang.Say(" The program took it without a complaint.")
	case g.proof.text != "":
		summary += t.lang.Say(" The program shows %q.", scene.Shorten(g.proof.text, 200))
	default:
		summary += t.lang.Say(" The program gave no confirmation; check it there.")
	}
	summary += g.skipped()
	if p.unsaved() {
		summary += t.lang.Say(" The document has changes that are not saved yet.")
	}
	g.end = journal.End{Status: journal.Done, Verified: verified, Summary: summary}
	return true
}

// skipped tells the person which words of the task were not acted on.
func (g *guide) skipped() string {
	words := g.task.skipped()
	if words == "" {
		return ""
	}
	return g.task.lang.Say(" Nothing was entered for %q.", words)
}

// do performs an action, and ends the run where no other way could help.
func (g *guide) do(ctx context.Context, call action.Call) (action.Result, error) {
	result := g.Do(ctx, call)
	switch {
	case ctx.Err() != nil:
		return result, ctx.Err()
	case result.Declined || result.Error == action.NeedsApproval || result.Error == action.Denied:
		return result, &halt{journal.End{Status: journal.Refused, Summary: result.Detail}}
	case slices.Contains([]action.Code{action.Busy, action.Stopped, action.NoDesktop, action.ElevatedTarget}, result.Error):
		return result, result.Err()
	}
	return result, nil
}
