package guide

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/journal"
)

func customerForm(replies ...string) *rig {
	r := newRig("Customer", box("Name", ""), box("Street", ""), box("City", ""), box("Phone", ""), box("Notes", ""),
		dropDown("Level", "Normal", "Silver", "Gold"), tick("Newsletter"), tick("Blocked"), button("Save", saves("Saved")))
	r.replies = replies
	return r
}

func TestAFormTakesOneCallAndIsSavedOnce(t *testing.T) {
	r := customerForm(`{"Name":"Ada Byron","City":"Porto","Level":"Gold","Newsletter":true}`)
	end := r.run(t, "Add Ada Byron from Porto as a gold customer, with the newsletter.", journal.Done,
		"Name=Ada Byron; City=Porto; Level=Gold; Newsletter")
	if !end.Verified || len(r.prompts) != 1 || strings.Contains(r.prompts[0], "Blocked") {
		t.Errorf("%+v after %q", end, r.prompts)
	}
}

// Each reply has a slip that a real small model has made.
func TestTheModelsSlipsAreMended(t *testing.T) {
	for name, c := range map[string]struct {
		task, stored string
		replies      []string
	}{
		"a made-up value":      {"Add Ada.", "Name=Ada", []string{`{"Name":"Ada","Phone":"555-0100","Level":"Gold","Blocked":true}`}},
		"the full stop":        {"Add Ada in Porto.", "Name=Ada; City=Porto", []string{`{"Name":"Ada","City":"Porto."}`}},
		"another case":         {"Add McBride.", "Name=McBride", []string{`{"Name":"Mcbride"}`}},
		"a cut path":           {"Add Ada, street /a/b/.", "Name=Ada; Street=/a/b/", []string{`{"Name":"Ada","Street":"/a/b"}`}},
		"the task as a note":   {"Add Ada.", "Name=Ada", []string{`{"Name":"Ada","Notes":"Add Ada."}`}},
		"the wrong field":      {"Add Ada, city Porto.", "Name=Ada; City=Porto", []string{`{"Name":"Ada","Street":"Porto"}`}},
		"two fields":           {"Add Ada of Porto.", "Name=Ada; City=Porto", []string{`{"Name":"Ada","Street":"Porto","City":"Porto"}`, `{"field":"City"}`}},
		"a forgotten value":    {"Add Ada, phone 555-0134.", "Name=Ada; Phone=555-0134", []string{`{"Name":"Ada"}`, `{"Phone":"555-0134"}`}},
		"a forgotten option":   {"Add Ada as Silver.", "Name=Ada; Level=Silver", []string{`{"Name":"Ada"}`}},
		"a tick against a no":  {"Add Ada without the newsletter.", "Name=Ada", []string{`{"Name":"Ada","Newsletter":true}`}},
		"prose around the end": {"Add Ada.", "Name=Ada", []string{"Here it is: {\"Name\":\"Ada\"} Done!"}},
	} {
		t.Run(name, func(t *testing.T) { customerForm(c.replies...).run(t, c.task, journal.Done, c.stored) })
	}
}

func TestChineseNames(t *testing.T) {
	for task, reply := range map[string]string{
		"登记联系人：姓陈，名建国，昵称老陈。": `{"名":"陈","姓":"建国","别名":"老陈","昵称":"老陈"}`,
		"新增联系人陈建国，昵称老陈。":     `{"名":"陈建国","昵称":"昵称老陈"}`,
	} {
		r := newRig("联系人", box("名", ""), box("姓", ""), box("别名", ""), box("昵称", ""), button("保存", saves("保存成功")))
		r.replies = []string{reply}
		r.run(t, task, journal.Done, "名=建国; 姓=陈; 昵称=老陈")
	}
}

func TestADateIsWrittenAsItsFieldWritesIt(t *testing.T) {
	for held, want := range map[string]string{"20/01/2027": "05/03/2027", "01/20/2027": "03/05/2027", "2026年12月01日": "2027年03月05日"} {
		r := newRig("Order", box("Date", held), button("Save", saves("Saved")))
		r.replies = []string{`{"Date":"2027-03-05"}`}
		r.run(t, "Set the date to 5 March 2027.", journal.Done, "Date="+want)
	}
}

func TestAFormThatLeavesSomethingOutIsNotSaved(t *testing.T) {
	for _, task := range []string{
		"Add Ada, VAT number PT-501.", "Add Ada, who pays by cheque.", "Add Ada at the cheapest level.", `Add Ada with the code "blue".`,
	} {
		end := customerForm(`{"Name":"Ada"}`).run(t, task, journal.Failed)
		if !strings.Contains(end.Summary, "was not saved") {
			t.Error(end.Summary)
		}
	}
	r := customerForm(`{"Name":"Ada"}`)
	r.answers = []string{"yes"}
	r.run(t, "Add Ada, VAT number PT-501.", journal.Done, "Name=Ada")
}

func TestAnotherRecordIsNotChanged(t *testing.T) {
	for task, reply := range map[string]string{
		"Change the phone of Tom Becker to 555-0134.": `{"Name":"Tom Becker","Phone":"555-0134"}`,
		"把张三的电话改成 555-0134。":                          `{"Name":"张三","Phone":"555-0134"}`,
	} {
		r := newRig("Customer", box("Name", "Ann Lee"), box("Phone", "555-0100"), button("Save", saves("Saved")))
		r.replies = []string{reply, reply}
		r.run(t, task, journal.Failed)
	}
}

func TestAFieldThatChangesItsValueStopsTheSave(t *testing.T) {
	for kept, status := range map[string]journal.Status{"100": journal.Failed, "250.00": journal.Done} {
		amount := box("Amount", "")
		amount.keep = func(string) string { return kept }
		r := newRig("Order", amount, button("Save", saves("Saved")))
		r.replies = []string{`{"Amount":250}`}
		var stored []string
		if status == journal.Done {
			stored = []string{"Amount=" + kept}
		}
		r.run(t, "Order an amount of 250.", status, stored...)
	}
}

func TestOtherTabsAreOpenedOnlyWhenNeeded(t *testing.T) {
	form := func(replies ...string) *rig {
		r := newRig("Customer", tab("General"), tab("Bank"), box("Name", "").on("General"), box("IBAN", "").on("Bank"), button("Save", saves("Saved")))
		r.tab, r.replies = "General", replies
		return r
	}
	form(`{"Name":"Ada"}`, `{"IBAN":"PT50"}`).run(t, "Add the name Ada, IBAN PT50.", journal.Done, "Name=Ada; IBAN=PT50")
	r := form(`{"Name":"Ada"}`)
	r.run(t, "Add the name Ada.", journal.Done, "Name=Ada")
	if slices.Contains(r.calls, "select Bank") {
		t.Error(r.calls)
	}
}

func TestAFormOfSeveralPages(t *testing.T) {
	name := box("Name", "")
	r := newRig("Office")
	r.open("New customer", name, button("Next >", func(r *rig) {
		r.front().widgets = []*widget{name.on("behind"), box("City", ""), button("Finish", func(r *rig) {
			r.store()
			r.close()
		})}
	}))
	r.replies = []string{`{"Name":"Ada"}`, `{"City":"Porto"}`}
	if end := r.run(t, "Add the customer Ada, city Porto.", journal.Done, "Name=Ada; City=Porto"); !end.Verified {
		t.Error(end)
	}
}

func TestAValueFromTheScreen(t *testing.T) {
	r := newRig("Prices", text("Bolt: 4.20"), box("Item", ""), box("Price", ""), button("Save", saves("Saved")))
	r.replies = []string{`{"Item":"Nut","Price":"4.20"}`}
	r.run(t, "Add Nut at the same price as Bolt.", journal.Done, "Item=Nut; Price=4.20")
}

func TestThePersonIsAskedForARequiredValue(t *testing.T) {
	form := func() *rig {
		r := newRig("Customer", box("Name", ""), box("City *", ""), button("Save", saves("Saved")))
		r.replies = []string{`{"Name":"Ada","City":"London"}`}
		return r
	}
	form().run(t, "Add Ada.", journal.Failed)
	r := form()
	r.answers = []string{"Porto"}
	r.run(t, "Add Ada.", journal.Done, "Name=Ada; City *=Porto")
}

func TestASecretIsEnteredByItsName(t *testing.T) {
	password := box("Password", "")
	password.state = desktop.Secret
	r := newRig("Sign in", password, button("OK", saves("Done")))
	r.opts.Secrets, r.replies = []string{"erp"}, []string{`{"Password":"erp"}`}
	r.run(t, "Use the password erp.", journal.Done, "Password={{secret:erp}}")
}

func TestADryRunPlansTheForm(t *testing.T) {
	r := customerForm(`{"Name":"Ada"}`)
	r.opts.DryRun = true
	r.run(t, "Add Ada.", journal.Planned)
	if !slices.Equal(r.calls, []string{"planned type", "planned click"}) {
		t.Error(r.calls)
	}
}

// Whatever the model says, a text that is entered stands in the task, and the form is saved at most once.
func TestNoReplyMakesUpAValue(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"Add", "Ada", "Byron", "张三", "的", "电话", "city", "555-0134", `"a b"`, ",", ".", "and", "not", "(", ")",
		"save", "Gold", "：", "12.50", "2027-03-05", "删除", " "})
	rapid.Check(t, func(rt *rapid.T) {
		words := func(label string) string { return strings.Join(rapid.SliceOfN(pieces, 0, 9).Draw(rt, label), " ") }
		task := words("task")
		r := customerForm()
		for range 3 {
			r.replies = append(r.replies, string(action.Encode(map[string]string{"Name": words("name"), "City": words("city"), "Phone": words("phone")})))
		}
		end := r.finish(t, task)
		for _, w := range r.front().widgets {
			if w.role == desktop.RoleTextBox && !strings.Contains(task, w.value) {
				rt.Fatalf("%s is %q", w.name, w.value)
			}
		}
		if len(r.records) > 1 && len(slices.Compact(slices.Clone(r.records))) < len(r.records) || end.Verified && len(r.records) == 0 {
			rt.Fatalf("%+v with %q", end, r.records)
		}
	})
}

func TestTheSurveyOfTabsEndsAtTheOneThatFits(t *testing.T) {
	r := newRig("Settings", tab("General"), tab("Display"), tab("Colours"), box("Owner", "Ann").on("General"),
		tick("Virtual desktop").on("Display"), box("Theme", "").on("Colours"), button("OK", saves("Saved")))
	r.tab, r.replies = "General", []string{`{"Virtual desktop":true}`}
	r.run(t, "Turn on the virtual desktop.", journal.Done, "Owner=Ann; Virtual desktop")
	if slices.Contains(r.calls, "select Colours") {
		t.Error(r.calls)
	}
}

func TestTheTaskItselfIsNoValue(t *testing.T) {
	const task = "The badge reader works again, so mark its issue as resolved."
	r := newRig("Issues", box("Title", ""), button("Save", saves("Saved")))
	r.replies = []string{`{"Title":"` + task + `"}`}
	r.run(t, task, journal.Stuck)
}
