package e2e

import (
	"testing"

	"deskbot/internal/testbed"
	"deskbot/internal/testbed/standin"
)

func TestATaskAndAFileBecomeABatch(t *testing.T) {
	t.Parallel()
	d := testbed.New(t, testbed.GTK)
	form := d.Start("form")
	server := standin.New(t, standin.Do(typeAda, clickSave, doneAndSaved))
	d.Configure(server.Config())
	d.Write("in.csv", "New customers\nNo.,Full name,Desk\n1,Ada,east\n2,Bob,west\n")
	run := func(status int, words ...string) {
		t.Helper()
		out := d.Run("run", "Add each as a customer", "--rows", "in.csv", "--yes")
		if out.Status != status || len(server.Requests()) != 1 {
			t.Fatalf("after %d calls of the model: %s", len(server.Requests()), out)
		}
		mustSay(t, out.Stdout+out.Stderr, words...)
	}
	run(0, `the column "Full name" goes into "Name"`, `the column "Desk" is not entered`, "2 of 2 rows done")
	mustSay(t, server.Requests()[0].Text(), `Add each as a customer: Full name "Ada", Desk "east"`)
	form.AwaitField("Status", "Saved Bob")

	d.Write("in.csv", "New customers\nNo.,Full name,Desk\n1,Ada,east\n2,Bob,west\n3,Cy,east\n")
	run(0, "1 of 3 rows done, 2 done earlier")
	form.AwaitEvents("Save", "Save", "Save")

	if out := d.Run("run", "Add them all", "--rows", "in.csv", "--yes"); out.Status != 1 || len(server.Requests()) != 1 {
		t.Errorf("other words entered the same rows: %s", out)
	}
}
