package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/engine"
	"deskbot/internal/engine/enginetest"
	"deskbot/internal/journal"
	"deskbot/internal/routine"
	"deskbot/internal/secret"
	"deskbot/internal/system"
)

func withSecret(t *testing.T, value string, test func(t *testing.T, r *enginetest.Rig)) {
	t.Setenv("TEST_SECRET", value)
	synctest.Test(t, func(t *testing.T) {
		r := enginetest.New(t, func(c *config.Config) { c.Secrets = map[string]config.Secret{"erp": {Env: "TEST_SECRET"}} })
		r.Add(system.Tools(system.Options{Boundary: secret.New(r.Config).Boundary, Locks: t.TempDir()})...)
		test(t, r)
	})
}

// wantNowhere fails if a text is in a journal, or in what was shown.
func wantNowhere(t *testing.T, r *enginetest.Rig, text string, shown ...any) {
	t.Helper()
	all := string(action.Encode(shown))
	journals, _ := filepath.Glob(filepath.Join(r.Config.LogsDir(), "*", "events.jsonl"))
	for _, path := range journals {
		data, _ := os.ReadFile(path)
		all += string(data)
	}
	if len(journals) == 0 || strings.Contains(strings.ToLower(all), strings.ToLower(text)) {
		t.Errorf("%q is in %s", text, all)
	}
}

func runRoutine(t *testing.T, r *enginetest.Rig, steps string) routine.Outcome {
	t.Helper()
	parsed, err := routine.Parse([]byte("format: 1\nwindow: CRM\nsteps: "+steps), "r.yaml")
	if err != nil {
		t.Fatal(err)
	}
	session, err := (&routine.Runner{Home: r.Config.Home, Redact: secret.New(r.Config).Redact}).Open(t.Context(), r.OwnJob(), parsed)
	if err != nil {
		t.Fatal(err)
	}
	outcome := session.Run(t.Context(), routine.Pass{Values: routine.Values{}})
	r.OwnJob().End(outcome.End)
	return outcome
}

func TestARoutineCopiesAValueThatHoldsASecret(t *testing.T) {
	withSecret(t, "888888", func(t *testing.T, r *enginetest.Rig) {
		w := r.Desk.Open("CRM")
		w.Field("Phone").SetValue("13888888812")
		mobile := w.Field("Mobile")
		outcome := runRoutine(t, r, `[{action: read_text, target: Phone, into: a}, {action: write_file, path: a.txt, content: "{{a}}"},
  {action: read_file, path: a.txt, into: b}, {action: type, target: Mobile, text: "{{b}}"}]`)
		written, _ := os.ReadFile(filepath.Join(r.Config.Safety.Workspace, "a.txt"))
		if outcome.Status != journal.Done || mobile.Value() != "13888888812" || string(written) != "13888888812" {
			t.Errorf("the field got %q and the file %q: %s", mobile.Value(), written, outcome.Summary)
		}
		wantNowhere(t, r, "888888", outcome)
	})
}

func TestACallerCanQuoteWhatItWasShown(t *testing.T) {
	withSecret(t, "abc123", func(t *testing.T, r *enginetest.Rig) {
		w := r.Desk.Open("CRM")
		w.Field("Code").SetValue("X-ABC123")
		copied, status := w.Field("Copy"), w.Label("Ready")
		w.Button("Open X-ABC123", func() { status.SetName("Opened X-ABC123") })
		shown := r.Do(`{"action":"read_text","target":"Code"}`).Text
		typed := r.Want(`{"action":"type","target":"Copy","text":"`+shown+`"}`, action.Confirmed)
		opened := r.Want(`{"action":"click","target":"Open `+shown+`","expect":{"text":"Opened `+shown+`"}}`, action.Confirmed)
		if checks := fmt.Sprint(opened.Evidence.Checks); strings.Contains(checks, "ABC123") {
			t.Errorf("a saved routine is offered %s", checks)
		}
		if copied.Value() != "X-ABC123" {
			t.Errorf("%q was entered as %q", shown, copied.Value())
		}
		wantNowhere(t, r, "abc123", shown, typed, opened)
	})
}

func TestASecretStaysHiddenInAFieldThatChangesIt(t *testing.T) {
	for _, filter := range []func(string) string{
		strings.ToUpper,
		func(text string) string { return text[:min(len(text), 6)] },
		func(text string) string { return strings.ReplaceAll(text, "-", "") },
	} {
		withSecret(t, "hunter-2027", func(t *testing.T, r *enginetest.Rig) {
			r.Desk.Open("CRM").Field("Token").Filter(filter)
			typed := r.Do(`{"action":"type","target":"Token","text":"{{secret:erp}}"}`)
			wantNowhere(t, r, "hunter", typed, r.Do(`{"action":"observe"}`))
		})
	}
}

func TestAPasswordAtAMisspeltTargetIsNotJournalled(t *testing.T) {
	withSecret(t, "unused", func(t *testing.T, r *enginetest.Rig) {
		r.Desk.Open("CRM").Field("Password")
		for _, call := range []string{
			`{"action":"type","target":"Pasword","text":"90210777"}`,
			`{"action":"type","targte":"Password","text":"90210777"}`,
			`{"action":"type","target":"Password","text":90210777}`,
			`{"action":"type","target":"Password","text":"90210777","window":"ERP"}`,
		} {
			if r.Do(call).OK {
				t.Errorf("%s succeeds", call)
			}
			r.Job(engine.Options{DryRun: true}).Do(t.Context(), r.Call(call))
		}
		wantNowhere(t, r, "90210777", runRoutine(t, r, `[{action: type, target: Pasword, text: "90210777"}]`))
	})
}

func TestNoPageOfAFileHoldsHalfASecret(t *testing.T) {
	withSecret(t, "Tr0ub4dor&3", func(t *testing.T, r *enginetest.Rig) {
		content := strings.Repeat("x", 19_994) + "Tr0ub4dor&amp;3 end"
		if err := os.WriteFile(filepath.Join(r.Config.Safety.Workspace, "a.xml"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		first, second := r.Do(`{"action":"read_file","path":"a.xml"}`), r.Do(`{"action":"read_file","path":"a.xml","offset":19997}`)
		wantNowhere(t, r, "b4d", first, second)
		wantNowhere(t, r, "Tr0u", first, second)
		r.Want(`{"action":"write_file","path":"b.xml","content":"`+first.Text+second.Text+`"}`, action.Confirmed)
		if copied, _ := os.ReadFile(filepath.Join(r.Config.Safety.Workspace, "b.xml")); string(copied) != content {
			t.Errorf("the copy ends with %q", copied[19_990:])
		}
	})
}
