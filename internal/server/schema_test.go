package server

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/app"
	"deskbot/internal/config"
)

// builtInTools are the tools that a host is offered on a desktop, with no routine or MCP server.
func builtInTools(t *testing.T) []action.Tool {
	t.Setenv("DISPLAY", "")
	a, err := app.New(config.Default(t.TempDir()), app.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { a.Close() })
	tools := slices.DeleteFunc(a.Engine.Tools(t.Context()), func(tool action.Tool) bool { return strings.HasPrefix(tool.Name, "mcp_") })
	return append(tools, ownTools()...)
}

func TestTheListOfToolsStaysSmall(t *testing.T) {
	size := 0
	for _, tool := range builtInTools(t) {
		size += len(action.Encode(describeTool(tool))) + 1
	}
	t.Logf("%d bytes", size)
	if size > 16_300 {
		t.Errorf("it takes %d bytes", size)
	}
}

// validate checks a call as a strict host does.
func validate(tool action.Tool, args []byte) error {
	schema, err := listedSchema(tool).Resolve(nil)
	if err != nil {
		return err
	}
	var value any
	if err := json.Unmarshal(args, &value); err != nil {
		return err
	}
	return schema.Validate(value)
}

func TestAHostThatValidatesAcceptsTheManualsCalls(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	tools, checked := builtInTools(t), 0
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, at := range regexp.MustCompile(`\{"action":`).FindAllIndex(text, -1) {
			var call action.Call
			if json.NewDecoder(strings.NewReader(string(text[at[0]:]))).Decode(&call) != nil {
				continue // a pattern, such as {"action":NAME}
			}
			i := slices.IndexFunc(tools, func(tool action.Tool) bool { return tool.Name == call.Name })
			if i < 0 || strings.Contains(string(call.Args), `"ok":`) { // a result
				continue
			}
			checked++
			if err := validate(tools[i], call.Args); err != nil {
				t.Errorf("%s: %s: %v", page, call.Args, err)
			}
		}
	}
	if checked < 5 {
		t.Errorf("only %d calls were found", checked)
	}
}

func TestAHostThatValidatesAcceptsWhatIsNotListed(t *testing.T) {
	const common = `"comment":"why","timeout":5,"repeat":true,"window":"Orders","expect":{"matches":"Saved \\d+"}`
	targets := []string{`"e6"`, `{"text":"Sa","partial":true,"window":"Orders"}`, `{"nx":0.5,"ny":0.5}`, `{"template":"a.png"}`,
		`{"anchor":{"text":"Total"},"offset":[80,0]}`, `{"anchor":"e6","offset":[80,0]}`, `{"describe":"the gear"}`}
	tools := builtInTools(t)
	for name, own := range map[string]string{
		"click": `"target":TARGET`, "type": `"target":TARGET,"text":"a"`, "drag": `"target":TARGET,"to":TARGET`,
		"read_text": `"target":TARGET`, "hover": `"target":TARGET`, "write_file": `"path":"a","content":""`,
	} {
		tool := tools[slices.IndexFunc(tools, func(tool action.Tool) bool { return tool.Name == name })]
		for _, target := range targets {
			args := "{" + strings.ReplaceAll(own, "TARGET", target) + "," + common + "}"
			if err := validate(tool, []byte(args)); err != nil {
				t.Errorf("%s %s: %v", name, args, err)
			}
		}
	}
}
