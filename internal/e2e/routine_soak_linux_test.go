//go:build soak

package e2e

import (
	"testing"
	"time"

	"deskbot/internal/testbed"
	"deskbot/internal/testbed/standin"
)

func TestSoakRoutineRows(t *testing.T) {
	const rows = 200
	d, server := testbed.Wine(t), standin.New(t)
	d.Configure(server.Config())
	d.Start("crm")
	learnEntry(d)
	want := writeCustomers(d, rows)
	began, cmd := time.Now(), d.Command("routine", "run", "--yes", "enter", "--rows", "in.csv")
	p := d.Supervise(cmd)
	for !p.Exited() {
		time.Sleep(time.Second)
	}
	if cmd.ProcessState.ExitCode() != 0 {
		t.Fatal(p.Output())
	}
	mustHaveCustomers(d, want)
	if calls := len(server.Requests()); calls > 0 {
		t.Errorf("the model was called %d times", calls)
	}
	t.Logf("%d rows in %v", rows, time.Since(began).Round(time.Second))
}

func TestSoakRoutineKills(t *testing.T) { enterThroughKills(t, testbed.Wine(t), 200, 20) }

func TestSoakBackOffice(t *testing.T) {
	j, began := newAccountsJob(testbed.Wine(t), 500), time.Now()
	j.run(t, 5)
	j.judge(t)
	t.Logf("500 rows in %v", time.Since(began).Round(time.Second))
}
