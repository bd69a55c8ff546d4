package guide

import (
	"slices"
	"strings"
	"testing"

	"deskbot/internal/desktop"
	"deskbot/internal/journal"
)

func TestAValueLosesItsUnitAndItsLabel(t *testing.T) {
	for task, reply := range map[string]string{
		"Set the speed to 80 kB/s.": `{"Speed":"80 kB/s"}`,
		"把 Speed 设为 80 分钟。":         `{"Speed":"为 80"}`,
	} {
		r := newRig("Limits", box("Speed", "50"), button("OK", saves("Saved")))
		r.replies = []string{reply}
		r.run(t, task, journal.Done, "Speed=80")
	}
}

func TestAWordIsNoCode(t *testing.T) {
	r := newRig("Item", box("Name", ""), box("Code", ""), button("Save", saves("Saved")))
	r.replies = []string{`{"Name":"Bolt","Code":"steel"}`}
	r.run(t, "Add the steel item Bolt.", journal.Done, "Name=Bolt")
}

func TestALabelledNumberIsEnteredThoughTheModelLeftItOut(t *testing.T) {
	r := customerForm(`{"Name":"Ada"}`)
	r.run(t, "Add Ada, phone 555-0134.", journal.Done, "Name=Ada; Phone=555-0134")
	if len(r.prompts) != 1 {
		t.Errorf("asked %q", r.prompts)
	}
}

func TestAFormIsNotSavedWithoutTheValueToCopy(t *testing.T) {
	r := newRig("Prices", text("Bolt: 4.20"), box("Item", ""), box("Price", ""), button("Save", saves("Saved")))
	r.replies = []string{`{"Item":"Nut"}`}
	r.run(t, "Add Nut at the same price as Bolt.", journal.Failed)
}

func TestATaskToAddOverwritesNoSetting(t *testing.T) {
	r := newRig("Basic settings", box("Name", "My project"), button("Apply changes", saves("Saved")))
	r.replies = []string{`{"Name":"question"}`}
	if end := r.finish(t, `Add the ticket type with the name "question".`); end.Status == journal.Done || r.records != nil {
		t.Errorf("%+v with %q", end, r.records)
	}
}

func TestAGenericOptionNeedsItsFieldsName(t *testing.T) {
	r := newRig("Connection", dropDown("Sound", "Local", "Off"), tick("Clipboard sync"), button("Save", saves("Saved")))
	r.front().widgets[1].state = desktop.Checked
	r.replies = []string{`{"Sound":"Off","Clipboard sync":false}`}
	r.run(t, "Turn clipboard sync off.", journal.Done, "")
}

func TestAnAddThatTheEntryEnabledComesBeforeOK(t *testing.T) {
	add := button("Add", func(r *rig) {
		r.front().widgets[0].value = ""
		r.front().widgets = append(r.front().widgets, &widget{role: desktop.RoleOption, name: "riched20"})
	})
	add.state = desktop.Disabled
	library := box("Library", "")
	library.keep = func(typed string) string {
		add.state = 0
		return typed
	}
	r := newRig("Office")
	r.open("Libraries", library, add, button("OK", (*rig).close))
	r.replies = []string{`{"Library":"riched20"}`}
	r.run(t, "Add the library riched20.", journal.Done)
	if want := []string{"type Library", "click Add", "click OK"}; !slices.Equal(r.calls, want) {
		t.Errorf("got %q, want %q", r.calls, want)
	}
}

func TestTheNewRecordsOwnPageIsProof(t *testing.T) {
	r := newRig("New ticket", box("Summary", ""), button("Create ticket", func(r *rig) {
		r.store()
		r.front().title, r.front().widgets = "#7 (Printer jams)", []*widget{box("Comment", "")}
	}))
	r.replies = []string{`{"Summary":"Printer jams"}`}
	if end := r.run(t, `Create a ticket "Printer jams".`, journal.Done, "Summary=Printer jams"); !end.Verified {
		t.Error(end)
	}
}

func TestTheNameOfARecordToCopyFromFillsNoSecondField(t *testing.T) {
	r := newRig("Prices", text("Bolt: 4.20"), box("Item", ""), box("Price", ""), button("Save", saves("Saved")))
	r.replies = []string{`{"Item":"Bolt","Price":"4.20"}`, `{"Item":"Nut"}`}
	r.run(t, "Add Nut at the same price as Bolt.", journal.Done, "Item=Nut; Price=4.20")
}

func TestAPreviewBesideAnErrorIsNoProof(t *testing.T) {
	r := newRig("New ticket", box("Keywords", ""), button("Create ticket", func(r *rig) {
		r.front().widgets = []*widget{text("Warning: the summary is invalid"), {role: desktop.RoleRow, row: "Keywords: | urgent-7"}}
	}))
	r.replies = []string{`{"Keywords":"urgent-7"}`}
	r.run(t, "Create a ticket with the keyword urgent-7.", journal.Failed)
}

func TestALinkWithTheWholeNameComesBeforeOneWithItsStart(t *testing.T) {
	link := func(name string) *widget { return &widget{role: desktop.RoleLink, name: name, press: func(*rig) {}} }
	r := newRig("管理", link("新建任务单"), link("任务单类型"))
	r.finish(t, "任务单类型里再加一种，叫“采购申请”。")
	if len(r.calls) == 0 || r.calls[0] != "click 任务单类型" {
		t.Errorf("got %q", r.calls)
	}
}

func TestAnAddressIsPlacedAgainIfTheModelMadeUpAnother(t *testing.T) {
	for field, second := range map[string]string{"Server": "{}", "Gateway": `{"field":"Gateway"}`} {
		r := newRig("Connection", box(field, ""), box("Domain", ""), button("Save", saves("Saved")))
		r.replies = []string{`{"` + field + `":"store.pc","Domain":"wh01.example.com"}`, second}
		r.run(t, "Save a connection for wh01.example.com.", journal.Done, field+"=wh01.example.com")
	}
}

func TestASizeFillsBothOfItsFields(t *testing.T) {
	r := newRig("显示", box("桌面大小", "800"), box("X", "600"), button("确定", saves("已保存")))
	r.replies = []string{`{"桌面大小":"1280×720","X":"600"}`}
	r.run(t, "大小设成 1280×720。", journal.Done, "桌面大小=1280; X=720")
}

func TestAnEditorThatAddOpenedIsEndedWithEnter(t *testing.T) {
	kind := &widget{role: desktop.RoleCheckBox, name: "Expense"}
	r := newRig("Office")
	r.open("Categories", kind, button("Add", func(r *rig) { r.front().widgets = append(r.front().widgets, box("Name", "")) }), button("Close", (*rig).close))
	r.replies = []string{`{"Expense":true}`, `{"Name":"Travel"}`}
	r.finish(t, `Add the expense category "Travel".`)
	if at := slices.Index(r.calls, "type Name"); at < 0 || !strings.Contains(r.calls[at+1], "enter") {
		t.Errorf("got %q", r.calls)
	}
}

func TestANumberChangesNoUntranslatedSetting(t *testing.T) {
	r := newRig("首选项", tick("自动检查新邮件"), box("Display window for", "10"), button("确定", saves("已保存")))
	r.replies = []string{`{"自动检查新邮件":true,"Display window for":5}`}
	r.run(t, "每 5 分钟自动检查新邮件。", journal.Failed)
}

func TestAChineseNameThatTheModelLeftOutIsAskedForAgain(t *testing.T) {
	r := newRig("新用户", box("名字", ""), box("登录名", ""), button("提交", saves("已保存")))
	r.replies = []string{`{"登录名":"sunli"}`, `{"名字":"孙丽"}`}
	r.run(t, "给新同事孙丽开个账号，登录名 sunli。", journal.Done, "名字=孙丽; 登录名=sunli")
}
