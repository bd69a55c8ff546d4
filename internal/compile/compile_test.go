package compile

import (
	"regexp"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/routine"
)

func TestChecksHoldForOtherValues(t *testing.T) {
	w := &writer{bound: bindingsOf(routine.Values{"name": "Ada", "price": "12", "count": "1"})}
	for text, want := range map[string]action.Expect{
		"Saved Ada":            {Text: "Saved {{name}}"},
		"已保存Ada，单价12":          {Text: "已保存{{name}}，单价{{price}}"},
		"Saved Adam":           {Text: "Saved Adam"},
		"Record 1 (Ada) saved": {Matches: `Record\s*\d+\s*\({{name}}\)\s*saved`},
		"Total 12.50":          {Matches: `Total\s*[\d.,]*\d`},
		"Shows {{x}}":          {Text: "Shows {{{{x}}"},
	} {
		if got := *w.generalize(action.Expect{Text: text}); got != want {
			t.Errorf("%q became %s", text, got)
		}
	}
}

func TestAValueThatWasReadAndTypedBecomesAVariable(t *testing.T) {
	read := &recordedAction{tool: "read_file", intent: action.Intent{Effect: action.Read}, result: action.Result{Text: "Order 7\nTotal: 23.5 yuan"}}
	typed := &recordedAction{tool: "type", intent: action.Intent{Effect: action.Write, Input: true}}
	typed.readArgs(action.Call{Args: []byte(`{"text":"23.5"}`)})
	_, variables := withVariables([]*recordedAction{read, typed}, nil)
	found := regexp.MustCompile(read.extract).FindStringSubmatch("Order 8\nTotal: 1,200 yuan")
	if found == nil || found[1] != "1,200" || variables.plain("23.5") != "{{"+read.into+"}}" {
		t.Errorf("%s takes %q", read.extract, found)
	}
}
