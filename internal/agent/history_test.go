package agent

import (
	"errors"
	"fmt"
	"image"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"

	"deskbot/internal/action"
	"deskbot/internal/model"
)

const theTask = "Task: the one thing that must stay"

func unchanged(text string) string { return text }

func roomy() model.Profile {
	return model.Profile{Tools: true, Vision: true, Context: 128_000, Limits: model.Limits{Patch: 28, Patches: 200}}
}

func newHistory() *history {
	h := &history{opening: theTask}
	h.add(&turn{scene: "the first screen"})
	return h
}

func turnOf(i int, text, scene string) *turn {
	call := model.Call{ID: fmt.Sprint(i), Name: "read_file", Args: fmt.Appendf(nil, `{"path":"%d"}`, i)}
	return &turn{
		reply: model.Message{Role: model.Assistant, Calls: []model.Call{call}},
		deeds: []*deed{{call: action.Call{Name: call.Name, Args: call.Args}, result: &action.Result{OK: true, Text: text}}},
		scene: scene, screen: &picture{source: image.Rect(0, 0, 800, 600), zoom: 1},
	}
}

func TestHistoryAlwaysFitsAndKeepsTheTaskAndTheLastScreen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h, profile := newHistory(), roomy()
		profile.Context = rapid.IntRange(1500, 9000).Draw(t, "context")
		profile.Tools = rapid.Bool().Draw(t, "native")
		filler := rapid.Map(rapid.IntRange(0, 3000), func(n int) string { return strings.Repeat("字 a", n) })
		for i := range rapid.IntRange(1, 20).Draw(t, "turns") {
			h.add(turnOf(i, filler.Draw(t, "result"), fmt.Sprint("screen ", i, filler.Draw(t, "scene"))))
			var req model.Request
			frame, err := h.fit(&req, profile, unchanged)
			if err != nil || frame == nil || req.Tokens() > profile.Context*4/5+1 {
				t.Fatalf("%d tokens, %v", req.Tokens(), err)
			}
			first, last := req.Messages[0], req.Messages[len(req.Messages)-1]
			if !strings.HasPrefix(first.Text, theTask) || !strings.Contains(last.Text, fmt.Sprint("screen ", i)) {
				t.Fatalf("it begins %.80q and ends %.80q", first.Text, last.Text)
			}
			for j, m := range req.Messages {
				if len(m.Calls) > 0 && req.Messages[j+1].Answers.ID != m.Calls[0].ID {
					t.Fatalf("message %d has no answer", j)
				}
			}
		}
	})
}

func TestHistoryKeepsEveryResultAFewPicturesAndAStablePrefix(t *testing.T) {
	h, appended := newHistory(), 0
	var before model.Request
	for i := range 12 {
		h.add(turnOf(i, fmt.Sprintf("result %d.", i), "screen"))
		var req model.Request
		if _, err := h.fit(&req, roomy(), unchanged); err != nil {
			t.Fatal(err)
		}
		pictures, results := 0, 0
		for _, m := range req.Messages {
			pictures, results = pictures+len(m.Pictures), results+strings.Count(m.Text, "result ")
		}
		if pictures < 1 || pictures > mostScreens || results != i+1 {
			t.Errorf("step %d has %d pictures and %d results", i, pictures, results)
		}
		if before.Settled > 0 && !reflect.DeepEqual(req.Messages[:before.Settled], before.Messages[:before.Settled]) {
			t.Errorf("step %d changed what was settled", i)
		}
		if n := len(before.Messages); n <= len(req.Messages) && reflect.DeepEqual(req.Messages[:n], before.Messages) {
			appended++
		}
		before = req
	}
	if appended < 7 {
		t.Errorf("only %d of 12 requests began with the whole of the one before", appended)
	}
}

func TestATaskThatCannotFitIsRefusedAndNotCut(t *testing.T) {
	h, profile := newHistory(), roomy()
	h.opening, profile.Context = strings.Repeat("long ", 2000), 2048
	if _, err := h.fit(&model.Request{}, profile, unchanged); !errors.Is(err, model.Overflow) {
		t.Error(err)
	}
}

func TestManyMCPToolsAreSearchedFor(t *testing.T) {
	tools := []action.Tool{{Name: callTool, Schema: fields("server", "tool")}}
	offered := func() (names []string) {
		for _, tool := range newToolbox(tools).offer(roomy()) {
			names = append(names, tool.Name)
		}
		return names
	}
	remote := func(name, description string, schema *jsonschema.Schema) {
		tools = append(tools, action.Tool{Name: "mcp__erp__" + name, Server: "erp", Description: description, Schema: schema})
	}
	remote("new_invoice", "Bill a customer.", fields("customer"))
	if got := offered(); !slices.Equal(got, []string{askTool, doneTool, "mcp__erp__new_invoice"}) {
		t.Errorf("with one: %q", got)
	}
	for i := range 200 {
		remote(fmt.Sprint("report", i), "A report on a customer.", fields())
	}
	if got := offered(); !slices.Equal(got, []string{callTool, findTool, askTool, doneTool}) {
		t.Errorf("with many: %q", got)
	}
	found, err := newToolbox(tools).search(action.NewCall(findTool, findArgs{"customer invoice"}))
	if err != nil || !strings.HasPrefix(found, "server erp, tool new_invoice(customer?: string): Bill") {
		t.Errorf("found %s, %v", found, err)
	}
}

func TestToolDefinitionsStaySmall(t *testing.T) {
	if size := (model.Request{Tools: desktopTools(t).offer(roomy())}).Tokens(); size > 4200 {
		t.Errorf("they take %d tokens", size)
	}
}
