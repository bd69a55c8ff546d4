package cli

import (
	"regexp"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/engine"
	"deskbot/internal/engine/enginetest"
	"deskbot/internal/journal"
	"deskbot/internal/lang"
	"deskbot/internal/replay"
)

// The engine puts these messages together from parts, so only its own output shows whether the catalogue covers them.
func TestEverydayStepsAreToldInChinese(t *testing.T) {
	// What stays as it is: quoted text, the program's name, refs, error codes, keys, arguments' names and times.
	kept := regexp.MustCompile(`"[^"]*"|（[^（）]*，\w+）|（\w+）|\[ref=\w+]|[A-Z_]{5,}|ctrl\+?\w*|\b(ref|near|type|nth|expect|[\d.]+m?s)\b`)
	english := regexp.MustCompile(`[A-Za-z]{2,}`)
	enginetest.Run(t, func(t *testing.T, r *enginetest.Rig) {
		w := r.Desk.Open("Orders")
		w.Field("Name")
		w.Button("Idle", nil)
		w.Button("More", func() { w.Button("Extra", nil) })
		var told strings.Builder
		term := &terminal{lang: lang.Chinese, out: &told}
		job := r.Job(engine.Options{Yes: true, Listener: func(event journal.Event) {
			if event.Action != nil && event.Action.Intent == nil {
				return // it is shown as the JSON that was sent
			}
			term.narrate(event)
			if event.Action != nil {
				told.WriteString(replay.Describe(lang.Chinese, *event.Action.Intent) + "\n")
			}
		}})
		for _, call := range []string{
			`{"action":"type","target":{"text":"Name"},"text":"Ada"}`,
			`{"action":"click","target":{"text":"More"}}`,
			`{"action":"click","target":{"text":"Idle"},"button":"right"}`,
			`{"action":"click","target":{"text":"Idle"},"count":2}`,
			`{"action":"click","target":{"text":"More"},"expect":{"text":"Saved"}}`,
			`{"action":"click","target":{"text":"Extra"}}`,
			`{"action":"click","target":{"text":"Absent"}}`,
			`{"action":"key","keys":["ctrl","s"]}`,
			`{"action":"window","op":"minimise"}`,
		} {
			job.Do(t.Context(), r.Call(call))
		}
		contains(t, told.String(), "\n右键点击按钮 \"Idle\"\n", "\n双击按钮 \"Idle\"\n", string(action.AmbiguousTarget))
		for line := range strings.Lines(told.String()) {
			if word := english.FindString(kept.ReplaceAllString(line, "")); word != "" {
				t.Errorf("%q is left in %s", word, line)
			}
		}
	})
}
