package agent

import (
	"encoding/json"
	"fmt"
	"image"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/gui"
	"deskbot/internal/model"
)

var testNames = map[string]string{"e1": "Name", "e2": "Serial", "e3": "Delete", "e4": "Delete", "e5": "Save", "e6": "Archive", "e7": "Quit"}

// desktopTools are the real declarations, which need no desktop until they are called.
func desktopTools(t testing.TB) toolbox {
	return newToolbox(gui.New(gui.Options{Config: config.Default(t.TempDir())}).Tools(t.Context(), "any"))
}

// understand returns the calls in a reply as JSON, or what is wrong with it.
func understand(tools toolbox, text string) string {
	found, err := callsIn(text)
	if err != nil {
		return err.Error()
	}
	var lines []string
	for _, call := range found {
		repaired, err := tools.repair(call, testNames)
		if err != nil {
			return err.Error()
		}
		lines = append(lines, string(action.Encode(repaired)))
	}
	return strings.Join(lines, " ")
}

const clickSave = `{"action":"click","target":{"text":"Save"}}`

var sloppyReplies = map[string]string{
	"Sure {as you wish}! ```json\n" + clickSave + "\n``` That should do.": clickSave,
	"[" + clickSave + "," + clickSave + ",]":                              clickSave + " " + clickSave,
	`I will send ` + clickSave + `. Here: ` + clickSave:                   clickSave,
	`{"thought":"x","actions":[` + clickSave + `]}`:                       clickSave,

	`<tool_call>{"name":"click","arguments":{"target":{"text":"Save"}}}</tool_call>`:       clickSave,
	"<function=click>\n<parameter=target>\n{\"text\":\"Save\"}\n</parameter>\n</function>": clickSave,
	`{"action":"Click","params":{"Target":{"name":"Save","ref":"","near":null}}}`:          clickSave,
	`{"action":"click","text":"Save","confidence":0.9,"expect":{},"button":null}`:          clickSave,

	`{"action":"click","x":"12","y":34.0,"count":"2","button":"Right","reason":"why"}`: `{"action":"click","button":"right","comment":"why","count":2,"target":{"x":12,"y":34}}`,
	`{"action":"type","target":"[ref=e1]","text":1.50,"append":"False"}`:               `{"action":"type","append":false,"target":"e1","text":"1.50"}`,
	`{"action":"type","text":"{\"n\":007}","expect":"Saved"}`:                          `{"action":"type","expect":{"text":"Saved"},"text":"{\"n\":007}"}`,
	`{"action":"key","keys":"ctrl+s","expect":{"nothing":true}}`:                       `{"action":"key","expect":"nothing","keys":["ctrl","s"]}`,
	`{"action":"click","target":{"ref":"e5","text":"Save"}}`:                           `{"action":"click","target":{"ref":"e5"}}`,

	`{"action":"click","target":7}`:                                    `{"action":"click","target":"7"}`,
	`{"action":"click","target":"","x":1,"y":2}`:                       `{"action":"click","target":{"x":1,"y":2}}`,
	`{"action":"click","target":"{\"text\":\"Save\"}"}`:                clickSave,
	`{"action":"use_tool","name":"click","arguments":{"text":"Save"}}`: clickSave,
	`{"action":"use_tool","name":"scroll","amount":"2"}`:               `{"action":"scroll","amount":2}`,
	`{"action":"use_tool","name":"scroll","arguments":"down"}`:         "the arguments are not one JSON object",

	// What has no single reading is passed on as it is, to be refused.
	`{"action":"click","target":{"ref":"e3","text":"Save"}}`: `{"action":"click","target":{"ref":"e3","text":"Save"}}`,
	`{"action":"click","target":"Save","double":true}`:       `{"action":"click","double":true,"target":"Save"}`,

	`[` + clickSave + `,{"action":"click","tar`:                  "its JSON is not valid",
	`Either ` + clickSave + ` or {"action":"observe"}`:           "it holds several actions",
	`[` + clickSave + `,{"target":"Pay"}]`:                       "an array holds",
	`{'action': 'observe'}`:                                      "its JSON is not valid",
	`The customer is {"name":"Ada"}.`:                            "it holds no action",
	"<function=click><parameter=target>Save":                     "a <function> is not closed",
	`{"name":"click","arguments":"{\"target\": {\"text\": \"S"}`: "the arguments are not one JSON object. You wrote:",
}

func TestSloppyRepliesAreTakenWhereTheyHaveOneReading(t *testing.T) {
	tools := desktopTools(t)
	for text, want := range sloppyReplies {
		if got := understand(tools, text); got != want && (want[0] == '{' || !strings.HasPrefix(got, want)) {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestTheUsersTextSurvivesParsingAndRepair(t *testing.T) {
	tools := desktopTools(t)
	awkward := rapid.SampledFrom([]string{clickSave, "<function=key>", "</think>", "// x", `\`, `"`, "007", "null", "}]"})
	rapid.Check(t, func(t *rapid.T) {
		text := action.Encode(strings.Join(rapid.SliceOf(rapid.OneOf(rapid.String(), awkward)).Draw(t, "text"), ""))
		call := fmt.Sprintf(`{"action":"type","text":%s}`, text)
		if got := understand(tools, rapid.SampledFrom([]string{"", "Now: ", "```json\n"}).Draw(t, "prose")+call); got != call {
			t.Fatalf("got %s", got)
		}
	})
}

func FuzzReplies(f *testing.F) {
	for text := range sloppyReplies {
		f.Add(text)
	}
	tools := desktopTools(f)
	frame := &model.Frame{Picture: &model.Picture{Source: image.Rect(0, 0, 99, 99), Size: image.Pt(50, 50)}}
	f.Fuzz(func(t *testing.T, text string) {
		calls, _ := callsIn(text)
		for _, call := range append(calls, model.Call{Name: "click", Args: []byte(text)}) {
			repaired, err := tools.repair(call, nil)
			if err == nil {
				repaired, _ = onDesktop(repaired, frame)
			}
			if line, _ := repaired.MarshalJSON(); !json.Valid(line) {
				t.Errorf("the journal would get %s", line)
			}
		}
	})
}

func TestCoordinatesAreConvertedWhereverATargetHasThem(t *testing.T) {
	monitor := image.Rect(-1920, 0, 0, 1080)
	frame := &model.Frame{Picture: &model.Picture{Source: monitor, Size: image.Pt(1365, 768)}, Convention: model.PerMille}
	for args, want := range map[string]string{
		`{"target":{"anchor":{"x":500,"y":500}},"to":{"x":0,"y":1000}}`: `{"target":{"anchor":{"x":-960,"y":540}},"to":{"x":-1920,"y":1079}}`,
		`{"region":[0,0,500,1000]}`:                                     `{"region":[-1920,0,-960,1080]}`,
		`{"op":"move","x":500,"y":500}`:                                 `{"op":"move","x":500,"y":500}`,
	} {
		got, err := onDesktop(action.Call{Args: []byte(args)}, frame)
		if err != nil || string(got.Args) != want || (got.Seen != nil) != strings.Contains(args, "target") {
			t.Errorf("%s: %s, %v", args, got.Args, err)
		}
	}
}
