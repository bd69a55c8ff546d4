package guide

import (
	"slices"
	"strings"
	"testing"

	"deskbot/internal/desktop"
	"deskbot/internal/journal"
)

func messageBox(words string, buttons ...*widget) func(*rig) {
	return func(r *rig) { r.open("Note", append([]*widget{text(words)}, buttons...)...) }
}

func TestWhatCountsAsProof(t *testing.T) {
	ok := button("OK", (*rig).close)
	yes := button("Yes", func(r *rig) {
		r.close()
		says("Saved")(r)
	})
	for name, c := range map[string]struct {
		answer   func(*rig)
		status   journal.Status
		verified bool
	}{
		"a message":             {says("已保存 Ada"), journal.Done, true},
		"a message box":         {messageBox("Saved successfully", ok), journal.Done, true},
		"a question, then word": {messageBox("Really save?", yes, button("No", (*rig).close)), journal.Done, true},
		"a cleared form":        {func(r *rig) { r.front().widgets[0].value = "" }, journal.Done, false},
		"a refusal":             {says("Not saved: Ada"), journal.Failed, false},
		"a refusal in a box":    {messageBox("客户已存在", ok), journal.Failed, false},
		"success beside an error": {func(r *rig) {
			says("Saved")(r)
			says("Error 12")(r)
		}, journal.Failed, false},
		"an unknown message":    {says("Ada: limit 500"), journal.Failed, false},
		"an end of the program": {func(r *rig) { r.windows = nil }, journal.Done, false},
		"nothing":               {func(*rig) {}, journal.Failed, false},
		"a question of weight":  {messageBox("Ada exists. Replace her?", yes, button("No", (*rig).close)), journal.Failed, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig("Customer", box("Name", ""), button("Save", c.answer))
			r.replies = []string{`{"Name":"Ada"}`}
			end := r.run(t, "Add Ada.", c.status)
			if presses := strings.Count(strings.Join(r.calls, "\n"), "click Save"); end.Verified != c.verified || presses != 1 {
				t.Errorf("%+v after %q", end, r.calls)
			}
		})
	}
}

func TestAnOldMessageIsNoProof(t *testing.T) {
	r := newRig("Customer", text("Saved"), box("Name", ""), button("Save", func(*rig) {}))
	r.replies = []string{`{"Name":"Ada"}`}
	r.run(t, "Add Ada.", journal.Failed)
}

func TestAValueMayHoldAWordOfTrouble(t *testing.T) {
	r := newRig("商品", box("名称", ""), button("保存", saves("已保存 不锈钢管")))
	r.replies = []string{`{"名称":"不锈钢管"}`}
	r.run(t, "新增商品，名称是不锈钢管。", journal.Done, "名称=不锈钢管")
}

func TestARefusalThatNamesAFieldAsksThePerson(t *testing.T) {
	city := box("City", "")
	r := newRig("Customer", box("Name", ""), city, button("Save", func(r *rig) {
		if city.value == "" {
			messageBox("City is required", button("OK", (*rig).close))(r)
			return
		}
		saves("Saved")(r)
	}))
	r.replies, r.answers = []string{`{"Name":"Ada"}`}, []string{"Porto"}
	r.run(t, "Add Ada.", journal.Done, "Name=Ada; City=Porto")
}

func TestNewIsPressedBeforeAnOldRecordIsTypedOver(t *testing.T) {
	name := box("Name", "Ann Lee")
	r := newRig("Customers", name, button("New", func(*rig) { name.value = "" }), button("Save", saves("Saved")))
	r.replies = []string{`{"Name":"Ada"}`}
	r.run(t, "Add Ada.", journal.Done, "Name=Ada")
	if r.calls[0] != "click New" {
		t.Error(r.calls)
	}
}

func TestDeleteReachesOnlyTheNamedRecord(t *testing.T) {
	list := func() *rig {
		r := newRig("People", box("Name", ""), button("Save", saves("Saved")))
		for _, name := range []string{"Alice", "Bob"} {
			remove := button("Delete", says("Deleted "+name))
			remove.row = name
			r.front().widgets = append(r.front().widgets, text(name), remove)
		}
		return r
	}
	r := list()
	r.run(t, "Delete Bob.", journal.Done)
	if !slices.Contains(r.calls, "click Delete Bob") || slices.Contains(r.calls, "click Delete Alice") {
		t.Error(r.calls)
	}
	for _, task := range []string{"Delete Carol.", "删除张三。"} {
		r = newRig("People", &widget{role: desktop.RoleOption, name: "Alice", state: desktop.Selected}, button("Delete…", says("Deleted")))
		r.run(t, task, journal.Stuck)
		if len(r.calls) > 0 {
			t.Error(r.calls)
		}
	}
}

func TestARoutineComesFirst(t *testing.T) {
	with := func(replies ...string) *rig {
		r := customerForm(replies...)
		r.opts.Routines = []Routine{{Tool: "routine__add", Name: "add", Description: "Add a customer", Params: []Param{{Name: "name"}}}}
		return r
	}
	const chosen, ada = `{"routine":"Add a customer (name)"}`, `{"name":"Ada"}`
	r := with(chosen, ada)
	if end := r.run(t, "Add the customer Ada.", journal.Done); !end.Verified || !slices.Equal(r.calls, []string{`routine__add {"name":"Ada"}`}) {
		t.Error(end, r.calls)
	}
	// It takes no phone number, so the form is filled in instead.
	with(chosen, ada, `{"Name":"Ada","Phone":"555-0134"}`).run(t, "Add the customer Ada, phone 555-0134.", journal.Done, "Name=Ada; Phone=555-0134")

	r = with(chosen, ada)
	r.run(t, "Delete the customer Ada.", journal.Stuck)
	if slices.ContainsFunc(r.calls, func(call string) bool { return strings.HasPrefix(call, "routine") }) {
		t.Error(r.calls)
	}
}

func TestAQuestionIsAnsweredInTheScreensOwnWords(t *testing.T) {
	r := newRig("Stock", text("Bolts in stock: 120"), text("Nuts in stock: 8"), box("Name", ""), button("Save", saves("Saved")))
	r.replies = []string{`{"line":"Nuts in stock: 8"}`}
	if end := r.run(t, "How many nuts are in stock?", journal.Done); !strings.Contains(end.Summary, "Nuts in stock: 8") || r.calls != nil {
		t.Error(end, r.calls)
	}
	r.prompts, r.replies = nil, []string{`{"line":"9 nuts"}`}
	r.run(t, "How many nuts are in stock?", journal.Failed)
}

func TestADialogThatTakesItsProgramWithItIsNoProof(t *testing.T) {
	r := newRig("Office")
	r.open("New customer", box("Name", ""), button("OK", func(r *rig) { r.windows = nil }))
	r.replies = []string{`{"Name":"Ada"}`}
	r.run(t, "Add Ada.", journal.Failed)
}

func TestTheButtonThatAddsIsPressedForANewRecord(t *testing.T) {
	r := newRig("组件", box("名称", ""), button("添加", saves("已添加")), button("应用修改", func(r *rig) { r.front().widgets[0].value = "" }))
	r.replies = []string{`{"名称":"门禁系统"}`}
	r.run(t, "加一个组件“门禁系统”。", journal.Done, "名称=门禁系统")
}

func TestNeitherABlankFormNorAnAboutPageIsTheTask(t *testing.T) {
	about := &widget{role: desktop.RoleLink, name: "About Trac", press: says("The complete text of the licence")}
	r := newRig("New ticket", about, box("Summary", ""), button("Create ticket", saves("Saved")))
	r.replies = []string{`{}`, `{"click":"Create ticket"}`}
	r.run(t, `On the ticket about the projector, leave the comment "A cable is on order".`, journal.Stuck)
}
