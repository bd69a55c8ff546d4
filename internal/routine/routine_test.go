package routine

import (
	"encoding/json"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/gui"
	"deskbot/internal/system"
)

// builtIn declares the tools, none of which is called.
func builtIn(t testing.TB) toolset {
	tools := toolset{}
	for _, tool := range append(gui.New(gui.Options{}).Tools(t.Context(), "any"), system.Tools(system.Options{})...) {
		tools[tool.Name] = stepTool{tool, tool.FullSchema()}
	}
	return tools
}

func withStep(step string) []byte {
	return []byte("format: 1\nparams: [a]\nsteps:\n  - " + step + "\n")
}

func TestStepsBecomeCalls(t *testing.T) {
	tools := builtIn(t)
	for _, c := range []struct{ step, value, want string }{
		{`{action: type, target: 007, text: 1.50}`, "", `{"target":{"text":"007"},"text":"1.50"}`},
		{`{action: type, text: no}`, "", `{"text":"no"}`},
		{`{action: type, text: {{a}}}`, `"},"x":"`, `{"text":"\"},\"x\":\""}`},
		{`{action: type, text: "{{{{a}} {{ a }}"}`, "x", `{"text":"{{a}} x"}`},
		{`{action: click, target: "{{a}}"}`, "e12", `{"target":{"text":"e12"}}`},
		{`{action: click, target: {text: 1, nth: "{{a}}", or: [{anchor: 2, offset: [3, 4]}]}}`, "2",
			`{"target":{"nth":2,"or":[{"anchor":{"text":"2"},"offset":[3,4]}],"text":"1"}}`},
		{`{action: key, keys: [ctrl, 1], expect: nothing, timeout: 3s}`, "", `{"expect":"nothing","keys":["ctrl","1"],"timeout":"3s"}`},
		{`{action: wait, expect: {matches: "^No {{a}}$", text: 12}}`, "(1.5) x", `{"expect":{"matches":"^No (?:\\(1\\.5\\)\\s*x)$","text":"12"}}`},
		{`{action: http_post, url: "http://h/?q={{a}}", json: {n: 1.50, z: 007, v: "{{a}}", b: true}}`, "1&x=2",
			`{"json":{"b":true,"n":1.50,"v":"1&x=2","z":"007"},"url":"http://h/?q=1%26x%3D2"}`},
	} {
		r, err := Parse(withStep(c.step), "r.yaml")
		if err != nil {
			t.Fatal(err)
		}
		if call, err := r.Steps[0].call(tools[r.Steps[0].Action], Values{"a": c.value}); err != nil || string(call.Args) != c.want {
			t.Errorf("%s gave %s, %v", c.step, call.Args, err)
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	tools := builtIn(t)
	for source, want := range map[string]string{
		"steps: []":                          "line 1: a routine begins with `format: 1`",
		"format: 2\nnovel: 1":                "line 1: the format is \"2\"",
		"format: 1\nstep: []":                `line 2: unknown key "step"`,
		"format: 1\nsteps:\n\t- x":           "indent with plain spaces",
		"```yaml\nformat: 1\n```":            "remove the ``` lines",
		"format: 1\nname: ../x":              "line 2:",
		"format: 1\nsteps: &s [*s]":          "counting each alias",
		"format: 1\nsteps: [x]\n---\nb: 1":   "more than one",
		string(withStep("click")):            "line 4: a step is an action",
		string(withStep("{action: click}")):  "line 4: click needs target",
		string(withStep("{action: [click}")): "line",

		string(withStep(`{action: type, text: "{{b}}"}`)):                        "line 4: {{b}} is no parameter",
		string(withStep(`{action: type, text: x, text: y}`)):                     "line 4: text is given twice",
		string(withStep(`{action: type, text: x, expected: y}`)):                 `line 4: unknown key "expected"`,
		string(withStep(`{action: click, target: {ref: e1}}`)):                   "line 4: target: a ref",
		string(withStep(`{action: click, target: {txet: Save}}`)):                `line 4: target: unknown key "txet"`,
		string(withStep(`{action: click, target: {text: "{{a}}", type: cell}}`)): "line 4: target: its text {{a}} is empty",
		string(withStep(`{action: wait, expect: {text: "{{a}}", gone: x}}`)):     "line 4: expect: its text {{a}} is empty",
	} {
		r, err := Parse([]byte(source), "r.yaml")
		if err == nil {
			err = tools.check(r, Values{"a": ""}, nil)
		}
		if action.CodeOf(err) != action.BadArguments || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", source, err)
		}
	}
}

// FuzzRoutine checks that whatever a file and a value hold, a step becomes one JSON object or is BAD_ARGUMENTS.
func FuzzRoutine(f *testing.F) {
	tools := builtIn(f)
	f.Add(withStep(`{action: type, target: &t {text: 1, or: [{anchor: 2, offset: [3, 4]}]}, text: {{a}}, optional: true}`), `"},"x":"`)
	f.Add(withStep(`{action: read_text, into: b, extract: "(\\d+)", expect: {matches: "^{{a}}$"}, timeout: 3s}`), "{{a}}")
	f.Fuzz(func(t *testing.T, source []byte, value string) {
		r, err := Parse(source, "r.yaml")
		if err != nil {
			if action.CodeOf(err) != action.BadArguments {
				t.Fatalf("%v is not BAD_ARGUMENTS", err)
			}
			return
		}
		for _, step := range r.Steps {
			if tool, known := tools[step.Action]; known {
				if call, err := step.call(tool, Values{"a": value}); err == nil && !json.Valid(call.Args) {
					t.Fatalf("line %d gave %s", step.Line, call.Args)
				}
			}
		}
	})
}

func TestALastDesktopStepNeedsAnExpectUnlessItReadsBack(t *testing.T) {
	tools := builtIn(t)
	tools["swipe"] = stepTool{Tool: action.Tool{Effect: action.Write, Desktop: true}} // a new action, with no traits
	for name, needs := range map[string]bool{
		"swipe": true, "click": true, "key": true, "drag": true, "scroll": true, "hover": true,
		"type": false, "select": false, "launch": false, "window": false, "list_choices": false, "write_file": false,
	} {
		r, err := Parse(withStep("{action: "+name+"}"), "r.yaml")
		if err != nil {
			t.Fatal(err)
		}
		if err := (&Session{routine: r, shared: &shared{tools: tools}}).CheckCommit(); (err != nil) != needs {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAWindowsPathThatYAMLWouldDamageIsRefused(t *testing.T) {
	for path, refused := range map[string]bool{`"C:\new\table.txt"`: true, `'C:\new\table.txt'`: false, `"two\nlines"`: false} {
		if _, err := Parse(withStep("{action: type, text: "+path+"}"), "r.yaml"); (err != nil) != refused {
			t.Errorf("%s gave %v", path, err)
		}
	}
}
