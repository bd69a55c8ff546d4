package replay

import (
	"testing"

	"deskbot/internal/lang"
)

func TestPlainLeavesOutWhatNeedsATerminal(t *testing.T) {
	for english, want := range map[string]string{
		"3 hidden rows are entered too; --hidden skip leaves them":    "3 hidden rows are entered too",
		"another job is driving; wait, or end it with `deskbot stop`": "another job is driving",
		`step 2: TARGET_NOT_FOUND: no button "OK" [ref=e4]`:           `step 2: no button "OK"`,
		"crm.exe is not in safety.allow_apps":                         "crm.exe is not in “Programs it may work”",
		`it holds "a; --b A_B: api_base"`:                             `it holds "a; --b A_B: api_base"`,
		`the columns ["a b" "c"] are left`:                            `the columns "a b", "c" are left`,
		"give --sheet":                                                "give --sheet",
	} {
		if got := Plain(lang.English, english); got != want {
			t.Errorf("%q became %q, want %q", english, got, want)
		}
	}
}
