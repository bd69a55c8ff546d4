package batch

import (
	"os"
	"path/filepath"
	"testing"

	"deskbot/internal/action"
)

func TestALedgerCutShortKeepsItsWholeLines(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ledger.jsonl")
	if err := os.WriteFile(path, []byte(`{"format":1,"id":1,"mark":"begun"}`+"\n"+`{"format":1,"id":1,"mark":"fini`), 0o600); err != nil {
		t.Fatal(err)
	}
	first, second := &fileLedger{path: path}, &fileLedger{path: path, restart: true}
	defer first.Close()
	if err := first.open(); err != nil {
		t.Fatal(err)
	}
	if err := second.open(); action.CodeOf(err) != action.Busy {
		t.Errorf("a second process got %v", err)
	}
	if err := first.Write(&Record{State: Finished}); err != nil {
		t.Fatal(err)
	}
	if _, err := second.read(); err != nil || len(second.records) != 2 || second.records[0].State != Begun || second.records[1].ID != 2 {
		t.Errorf("it reads back as %+v, %v", second.records, err)
	}
}

func TestRespelledValuesAreTheSame(t *testing.T) {
	for a, b := range map[string]string{"007": "7", "1.50": "1.5", "10.0": "10", "2025-01-05": "2025/1/5", "0.50": "0.5"} {
		if canonical(a) != canonical(b) {
			t.Errorf("%s is %s, and %s is %s", a, canonical(a), b, canonical(b))
		}
	}
	for a, b := range map[string]string{"1.05": "1.5", "100": "10", "-1": "1", "A07": "A7"} {
		if canonical(a) == canonical(b) {
			t.Errorf("%s and %s are one", a, b)
		}
	}
}
