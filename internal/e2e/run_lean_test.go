package e2e

import (
	"slices"
	"strings"
	"testing"

	"deskbot/internal/journal"
	"deskbot/internal/testbed"
	"deskbot/internal/testbed/standin"
)

func TestRunSendsLittle(t *testing.T) {
	t.Parallel()
	desk := testbed.New(t, testbed.GTK)

	onForm(t, desk, "a plain form", func(t *testing.T, d *testbed.Desk, form *testbed.Program) {
		server := standin.New(t, standin.Do(typeAda), standin.Do(clickSave, doneAndSaved))
		d.Configure(server.Config())
		mustEnd(d, journal.Done, 0, "--yes", "save Ada")
		form.AwaitEvents("Save")
		first, second := server.Requests()[0], server.Requests()[1]
		t.Logf("the first request takes %d bytes", len(first.Body))
		if len(first.Body) > 8000 || second.Pictures != nil {
			t.Errorf("%d bytes, and then %d pictures: %s", len(first.Body), len(second.Pictures), first.Body)
		}
		if second.System != first.System || !slices.Equal(second.Tools, first.Tools) ||
			!slices.Equal(second.Messages[:len(first.Messages)], first.Messages) {
			t.Errorf("the second request does not begin with the first: %s", second.Body)
		}
		added := second.Messages[len(first.Messages):]
		if len(added) != 2 || !strings.Contains(added[1], `: "Ada"`) || strings.Contains(added[1], `button "Save"`) {
			t.Errorf("after the call and its result there should be only what changed: %q", added)
		}
	})

	onForm(t, desk, "the other tools are found and used", func(t *testing.T, d *testbed.Desk, _ *testbed.Program) {
		d.Write("name.txt", "Grace")
		server := standin.New(t, standin.Do(`{"action":"find_tools","query":"read_file"}`,
			`{"action":"use_tool","name":"read_file","arguments":{"path":"name.txt"}}`), standin.Done())
		d.Configure(server.Config())
		mustEnd(d, journal.Done, 0, "--yes", "read the name")
		mustSay(t, server.Requests()[1].Text(), "read_file(path: string", "Grace")
		if tools := server.Requests()[1].Tools; slices.Contains(tools, "read_file") {
			t.Errorf("it was offered %q", tools)
		}
	})

	onForm(t, desk, "a point needs a picture", func(t *testing.T, d *testbed.Desk, form *testbed.Program) {
		server := standin.New(t, standin.Do(`{"action":"click","x":100,"y":100}`), standin.Done())
		d.Configure(server.Config())
		d.Run("run", "--yes", "press something")
		mustSay(t, server.Requests()[1].Text(), `"sent":false`, "you had none")
		if pictures, events := server.Requests()[1].Pictures, form.State().Events; len(pictures) != 1 || len(events) > 0 {
			t.Errorf("the model got %d pictures, and the form %q", len(pictures), events)
		}
	})
}
