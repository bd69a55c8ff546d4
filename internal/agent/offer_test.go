package agent

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/model"
)

func namesOf(tools []model.Tool) (names []string) {
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	return names
}

func TestRoutinesAndMCPToolsAreListedUntilThereAreMany(t *testing.T) {
	tools := []action.Tool{
		{Name: callTool, Schema: fields("server", "tool")},
		{Name: action.RoutinePrefix + "order", Schema: fields("item"), Verbatim: true},
	}
	remote := func(name, description string, arguments ...string) {
		tools = append(tools, action.Tool{
			Name: "mcp__erp__" + name, Server: "erp", Description: description, Schema: fields(arguments...), Verbatim: true,
		})
	}
	remote("new_invoice", "Bill a customer.", "customer")
	few := newToolbox(tools)
	if got := namesOf(few.offer(roomy(), false)); !slices.Equal(got, []string{doneTool, findTool, tools[1].Name, tools[2].Name, useTool}) {
		t.Errorf("with one: %q", got)
	}
	for i := range 200 {
		remote(fmt.Sprint("report", i), "A report on a customer.")
	}
	many := newToolbox(tools)
	if got := namesOf(many.offer(roomy(), false)); !slices.Equal(got, []string{doneTool, findTool, tools[1].Name, useTool}) {
		t.Errorf("with many: %q", got)
	}
	found, err := many.search(action.NewCall(findTool, findArgs{"customer invoice"}), roomy())
	if err != nil || !strings.HasPrefix(found, "- mcp__erp__new_invoice(customer?: string): Bill") {
		t.Errorf("found %s, %v", found, err)
	}
	if news := many.since(few); !strings.Contains(news, "mcp__erp__report0") || strings.Contains(news, "invoice") || many.since(many) != "" {
		t.Errorf("the model is told %q", news)
	}
}

func TestEveryToolIsOfferedOrNamedInFewTokens(t *testing.T) {
	tools := desktopTools(t)
	offered := tools.offer(roomy(), false)
	if size := (model.Request{Tools: offered}).Tokens(); size > 900 {
		t.Errorf("they take %d tokens", size)
	}
	for _, tool := range tools.usable(roomy()) {
		if !slices.Contains(namesOf(offered), tool.Name) && !strings.Contains(offered[len(offered)-1].Description, " "+tool.Name) {
			t.Errorf("the model does not hear of %s", tool.Name)
		}
	}
	if slices.Contains(namesOf(offered), "launch") || !slices.Contains(namesOf(tools.offer(roomy(), true)), "launch") {
		t.Error("launch should be offered just when no window is open")
	}
}

func TestTheModelIsToldEachServersInstructionsOnceAndInShort(t *testing.T) {
	box := newToolbox([]action.Tool{
		{Name: "mcp__erp__a", Server: "erp", Instructions: "Open a ledger first."},
		{Name: "mcp__erp__b", Server: "erp", Instructions: "Open a ledger first."},
		{Name: "mcp__web__a", Server: "web", Instructions: strings.Repeat("Browse. ", 50_000)},
		{Name: "mcp__off__a", Server: "off", Instructions: "Use me.", Denied: "not allowed"},
	})
	r := &run{tools: box, profile: roomy()}
	prompt := r.instructions(nil)
	if strings.Count(prompt, "Open a ledger first.") != 1 || strings.Contains(prompt, "Use me.") || len(prompt) > 10_000 {
		t.Errorf("%d bytes: %.3000s", len(prompt), prompt)
	}
}
