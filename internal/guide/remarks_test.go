package guide

import (
	"strings"
	"testing"

	"deskbot/internal/journal"
)

func TestARemarkDoesNotStopTheSaveAndIsNamed(t *testing.T) {
	for task, c := range map[string]struct{ reply, stored, remark string }{
		"Add Ada in Porto. She rang this morning.": {`{"Name":"Ada","City":"Porto"}`, "Name=Ada; City=Porto", "She rang this morning"},
		"新增客户张三，她下午就要来了。":                          {`{"Name":"张三"}`, "Name=张三", "她下午就要来了"},
	} {
		end := customerForm(c.reply).run(t, task, journal.Done, c.stored)
		if !strings.Contains(end.Summary, c.remark) {
			t.Errorf("the summary does not name the remark: %s", end.Summary)
		}
	}
}

func TestARequestWithNoFieldStopsTheSave(t *testing.T) {
	for _, task := range []string{"Add Ada. She should get paper invoices.", "Add Ada, and keep her invoices on paper."} {
		customerForm(`{"Name":"Ada"}`).run(t, task, journal.Failed)
	}
	customerForm(`{"Name":"张三"}`).run(t, "新增客户张三，把发票改用纸质。", journal.Failed)
}

func TestARateIsNothingToCount(t *testing.T) {
	r := newRig("Mail", box("Check interval", "10"), button("OK", saves("Saved")))
	r.replies = []string{`{"Check interval":15}`}
	r.run(t, "Set the check interval to every 15 minutes.", journal.Done, "Check interval=15")
}
