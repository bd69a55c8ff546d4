package guide

import (
	"slices"
	"testing"

	"deskbot/internal/desktop"
	"deskbot/internal/journal"
	"deskbot/internal/scene"
)

func TestATaskToAddChangesNoExistingRecord(t *testing.T) {
	edit := &widget{role: desktop.RoleLink, name: "编辑", row: "王强 | 下午茶 | 36.00", press: func(r *rig) {
		r.front().title, r.front().widgets = "帐单", []*widget{box("多少", "36.00"), text("王强"), button("确定", saves("帐单已修改"))}
	}}
	r := newRig("帐本", edit)
	r.replies = []string{`{"click":"编辑"}`, `{"多少":"56.5"}`, `{"多少":"56.5"}`}
	if end := r.finish(t, "王强垫了 56.5，记一下。"); end.Status == journal.Done || r.records != nil || !slices.Contains(r.calls, "click 编辑 "+edit.row) {
		t.Errorf("%+v with %q after %q", end, r.records, r.calls)
	}
}

func TestOneWordOfARiskyButtonIsNoReasonToPressIt(t *testing.T) {
	r := newRig("Users", button("Log out", func(*rig) {}))
	r.finish(t, "Maria is locked out again.")
	if r.calls != nil {
		t.Errorf("got %q", r.calls)
	}
}

func TestValuesStayInOneOfAPagesForms(t *testing.T) {
	page := func(replies ...string) *rig {
		r := newRig("Permissions", box("Subject", ""), dropDown("Action", "VIEW", "CREATE"), button("Add", saves("Added")),
			box("Target", ""), button("Add", says("Nothing to copy")))
		r.paged, r.replies = true, replies
		return r
	}
	const task = "Grant CREATE to user7."
	page(`{"Subject":"user7","Action":"CREATE","Target":"user7"}`, `{"field":"Target"}`).run(t, task, journal.Done, "Subject=user7; Action=CREATE")
	r := page(`{"Action":"CREATE","Target":"user7"}`)
	r.run(t, task, journal.Failed)
	if slices.Contains(r.calls, "click Add") {
		t.Errorf("got %q", r.calls)
	}
}

func TestARoutinesMissingParameterIsAskedForAgain(t *testing.T) {
	r := newRig("Bills")
	r.opts.Routines = []Routine{{Tool: "routine__amount", Description: "Change the amount of a bill", Params: []Param{{Name: "bill"}, {Name: "amount"}}}}
	r.replies = []string{`{"routine":"Change the amount of a bill (bill, amount)"}`, `{"bill":"Cake","amount":"36.00"}`, `{"amount":"39.90"}`}
	r.run(t, "The new amount for the Cake is 39.90, not 36.", journal.Done)
	if want := []string{`routine__amount {"amount":"39.90","bill":"Cake"}`}; !slices.Equal(r.calls, want) {
		t.Errorf("got %q", r.calls)
	}
}

func TestARowsEditAfterAnAddOpensAnOldRecord(t *testing.T) {
	g := &guide{}
	add, edit := &move{label: "添加"}, &move{control: &control{label: "编辑", Element: &scene.Element{Row: "王强 | 36.00"}}}
	for _, m := range []*move{add, edit, add} {
		g.noteWhoseForm(m)
		if g.editing != (m == edit) || (g.opener == nil) != g.editing {
			t.Errorf("after %s, editing is %v", m.label, g.editing)
		}
	}
}
