//go:build linux

package server

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbot/internal/action"
)

func TestSettingsPassOnWhatTheServerNeedsAndHoldNoKey(t *testing.T) {
	t.Setenv("MY_MODEL_KEY", "sk-not-to-be-printed")
	r := newRig(t, false, `
model: {provider: openai, api_base: "http://127.0.0.1:1", model_name: m, api_key_env: MY_MODEL_KEY}
secrets: {erp: {env: ERP_PASSWORD}}
mcp_servers: [{name: git, command: git-server, env: {TOKEN: "${env:GIT_TOKEN}"}}]`)
	launch := LaunchOf(r.live.App().Config, `C:\我的 工具\deskbot.exe`, []string{"mcp"})
	for _, host := range Hosts {
		text, lost := host.Settings(launch)
		if strings.Contains(text, "sk-not") || !strings.Contains(text, `"C:\\我的 工具\\deskbot.exe"`) ||
			!strings.Contains(text, r.desk.State) || json.Valid([]byte(text)) == (host.Name == "codex") {
			t.Errorf("%s:\n%s", host.Name, text)
		}
		for _, name := range strings.Fields("DISPLAY XAUTHORITY XDG_RUNTIME_DIR MY_MODEL_KEY ERP_PASSWORD GIT_TOKEN") {
			if !host.inherits && !strings.Contains(text, `"`+name+`"`) && !slices.Contains(lost, name) {
				t.Errorf("%s loses %s without a word:\n%s", host.Name, name, text)
			}
		}
	}
}

func TestWithNoDesktopObserveIsListedAndSaysWhy(t *testing.T) {
	r := newRig(t, false, "")
	session := r.connect("2025-11-25", nil)
	list, err := session.ListTools(t.Context(), nil)
	r.must(err)
	if names := string(action.Encode(list.Tools)); !strings.Contains(names, `"name":"observe"`) || strings.Contains(names, `"name":"click"`) {
		t.Error(names)
	}
	if result := r.call(session, "observe", `{}`); result.Error != action.NoDesktop || !strings.Contains(result.Detail, "DISPLAY") {
		t.Errorf("%s", action.Encode(result))
	}
}

func TestNoToolThatCanSaveAFileIsCalledReadOnly(t *testing.T) {
	for _, tool := range builtInTools(t) {
		if tool.Desktop && tool.Schema.Properties["path"] != nil && describeTool(tool).Annotations.ReadOnlyHint {
			t.Error(tool.Name)
		}
	}
}

func TestAHostThatPrefersStructuredContentGetsPlainText(t *testing.T) {
	for client, structured := range map[string]bool{"claude-code": false, "codex-mcp-client": false, "a script": true} {
		r := newRig(t, false, "")
		r.client = client
		answer, err := r.connect("2025-11-25", nil).CallTool(t.Context(), &mcp.CallToolParams{Name: "attend", Arguments: markArgs{"xx"}})
		r.must(err)
		if (answer.StructuredContent != nil) != structured || answer.Content[1].(*mcp.TextContent).Text != "**" {
			t.Errorf("%s got %s", client, action.Encode(answer))
		}
	}
}
