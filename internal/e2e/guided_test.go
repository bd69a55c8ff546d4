package e2e

import (
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/journal"
	"deskbot/internal/testbed"
	"deskbot/internal/testbed/standin"
)

func TestChoicesAreListedAndNoneIsChosen(t *testing.T) {
	withForm(t, everyPlatform, func(d formDesk) {
		listed := d.Must(`{"action":"list_choices","target":"Country"}`)[0].Text
		mustSay(d.t, listed, "France", "Germany")
		mustSay(d.t, d.Must(`{"action":"list_choices","menu":"File"}`)[0].Text, "New", "Export")
		if d.hasMenuTree() {
			mustSay(d.t, d.Must(`{"action":"list_choices","menu":"File > Export"}`)[0].Text, "CSV", "PDF")
		}
		d.fails(action.BadArguments, "--yes", `{"action":"list_choices","menu":"File > New"}`)
		d.refuses(action.BadArguments, "--yes", `{"action":"list_choices","target":"Save"}`)
		d.changes(clickText("保存"), "已保存")
		d.form.AwaitEvents("保存")
		d.form.AwaitField("Country", "China")
	})
}

// smallModel makes a stand-in for a local model of 3 billion parameters the desk's model.
func smallModel(t *testing.T, d *testbed.Desk, replies ...string) *standin.Server {
	server := standin.New(t)
	for _, reply := range replies {
		server.Then(standin.Say(reply))
	}
	server.Capabilities, server.Size = []string{"completion"}, "3B"
	d.Configure("model: " + server.Settings("ollama"))
	return server
}

func TestASmallModelsRunIsVerifiedAndBecomesARoutine(t *testing.T) {
	withForm(t, everyPlatform, func(d formDesk) {
		server := smallModel(d.t, d.Desk, `{"Name":"Ada","Country":"France","Subscribe":true}`)
		end, _ := mustEnd(d.Desk, journal.Done, 0, "--yes", "--save", "subscribe", "Subscribe Ada from France.")
		d.form.AwaitEvents("Save")
		d.form.AwaitField("Country", "France")
		d.form.AwaitField("Subscribe", "true")
		if !end.Verified || end.Steps != 1 || !strings.Contains(end.Summary, "Saved Ada") {
			d.t.Errorf("ended as %+v", end)
		}
		mustSay(d.t, string(server.Requests()[0].Format), `"Name"`, `"Germany"`)

		smallModel(d.t, d.Desk, `{"routine":"Subscribe {{name}} from {{country}}. (name, country)"}`, `{"name":"Bob","country":"Germany"}`)
		end, _ = mustEnd(d.Desk, journal.Done, 0, "--yes", "Subscribe Bob, who is from Germany.")
		d.form.AwaitEvents("Save", "Save")
		d.form.AwaitField("Status", "Saved Bob")
		d.form.AwaitField("Country", "Germany")
		if !end.Verified || !strings.Contains(end.Summary, "routine subscribe") {
			d.t.Errorf("ended as %+v", end)
		}
	})
}

func TestASmallModelPassesTheGate(t *testing.T) {
	withForm(t, []testbed.Platform{testbed.GTK}, func(d formDesk) {
		smallModel(d.t, d.Desk, `{"Name":"Ada"}`, `{"Name":"Ada"}`)
		mustEnd(d.Desk, journal.Refused, 3, "Save the name Ada.")
		mustEnd(d.Desk, journal.Planned, 0, "--dry-run", "Save the name Ada.")
		d.untouched(d.form)
	})
}

func TestASmallModelWithNoWindowGetsTheTools(t *testing.T) {
	t.Parallel()
	d := testbed.New(t, testbed.GTK)
	smallModel(t, d, `{"where":"use files, commands or other tools"}`, writeNote,
		`{"action":"done","summary":"noted","success":true,"expect":{"file":"note.txt"}}`)
	if end, _ := mustEnd(d, journal.Done, 0, "--yes", "Write 张三 into the file note.txt"); !end.Verified {
		t.Errorf("ended as %+v", end)
	}
}
