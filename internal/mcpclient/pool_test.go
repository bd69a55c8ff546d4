package mcpclient

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/proc"
)

func TestOnlyTheServerThatIsNeededStarts(t *testing.T) {
	h := newHost(t, mock("a"), mock("b"))
	h.Actions()
	if tool, err := h.Lookup(t.Context(), "click"); tool != nil || err != nil || len(h.noted("starts")) != 0 {
		t.Fatalf("found %v, %v; starts %v", tool, err, h.noted("starts"))
	}
	tool, err := h.Lookup(t.Context(), "mcp__b__echo")
	if err != nil {
		t.Fatal(err)
	}
	const args = `{"id":9007199254740993,"timeout":"its own","名":"<张三>"}`
	result := perform(t.Context(), *tool, h.scope, json.RawMessage(args))
	if result.Text != args || !result.Sent || result.Outcome != action.Unverified || len(h.noted("starts")) != 1 {
		t.Errorf("result %s; starts %v", action.Encode(result), h.noted("starts"))
	}
}

func TestEveryRevisionIsAgreedOn(t *testing.T) {
	for _, revision := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"} {
		h := newHost(t, mock("m", revision))
		h.must("m", "echo", `{}`)
		if status := h.Statuses(t.Context())[0]; status.Protocol != revision || len(status.Tools) != 10 {
			t.Errorf("%s: agreed on %s, with %d tools from pages of 3", revision, status.Protocol, len(status.Tools))
		}
	}
}

func TestAwkwardServersConnect(t *testing.T) {
	t.Parallel()
	for _, traits := range []string{
		"noisy", "ignores-discover", "exits-on-discover", "hangs-on-discover", "slow", "slow 2026-07-28", "slow exits-on-discover",
	} {
		t.Run(traits, func(t *testing.T) {
			t.Parallel()
			server := mock("m", strings.Fields(traits)...)
			if traits == "hangs-on-discover" {
				server.ConnectTimeout = config.Duration(10 * time.Second)
			}
			newHost(t, server).must("m", "echo", `{}`)
		})
	}
}

func TestAFailingServerCostsOnlyItsOwnTools(t *testing.T) {
	t.Parallel()
	mute := mock("mute", "mute")
	mute.ConnectTimeout = config.Duration(300 * time.Millisecond)
	h := newHost(t, mute, mock("crash", "crash"), program("absent", []string{"no-such-program"}), mock("good"))
	if tools := h.Tools(t.Context()); len(tools) != 10 || tools[0].Server != "good" {
		t.Errorf("%d tools", len(tools))
	}
	h.must("good", "echo", `{"text":"still here"}`)
	starts := len(h.noted("starts"))
	if h.Tools(t.Context()); len(h.noted("starts")) != starts {
		t.Error("a second listing waited for the failed servers again")
	}
	h.fails(h.call("mute", "echo", `{}`), action.Timeout, "connect_timeout")
	h.fails(h.call("crash", "echo", `{}`), action.ToolFailed, `(exit status 7); it last printed "cannot find module left-pad"`)
	h.fails(h.call("absent", "echo", `{}`), action.ToolFailed, `no program "no-such-program"`)
	if lines := strings.Join(h.lines, "\n"); !strings.Contains(lines, `"good": ready in`) {
		t.Errorf("progress:\n%s", lines)
	}
}

func TestADeadOrHungServerIsRestartedButTheCallIsNotRepeated(t *testing.T) {
	t.Parallel()
	server := mock("m", "freezes")
	server.Timeout, server.ListTimeout = config.Duration(2*time.Second), config.Duration(3*time.Second)
	h := newHost(t, server)
	died := h.call("m", "die", `{}`)
	h.fails(died, action.ToolFailed, "exit status 9")
	h.fails(h.call("m", "hang", `{}`), action.Timeout, "no answer within 2s")
	h.must("m", "echo", `{}`)
	if !died.Sent || len(h.noted("deaths")) != 1 || len(h.noted("starts")) != 3 {
		t.Errorf("sent %v, deaths %v, starts %v", died.Sent, h.noted("deaths"), h.noted("starts"))
	}
}

func TestAServerOutlivesOneSlowCall(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		h := newHost(t, mock("m", revision))
		h.must("m", "echo", `{}`)
		step, _ := h.servers[0].prepare("hang", nil, h.scope, 0.2)
		var slow action.Result
		slow.Fail(step.Perform(t.Context(), &slow))
		h.fails(slow, action.Timeout, "the call was cancelled")
		h.must("m", "echo", `{}`)
		if !slow.Sent || len(h.noted("starts")) != 1 {
			t.Errorf("%s: sent %v, starts %v", revision, slow.Sent, h.noted("starts"))
		}
	}
}

func TestToolsCarryTheirServersInstructions(t *testing.T) {
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		if got := newHost(t, mock("m", revision)).Tools(t.Context())[0].Instructions; got != "Call echo first." {
			t.Errorf("%s: %q", revision, got)
		}
	}
}

func TestCloseEndsAStubbornServerAndItsChildren(t *testing.T) {
	t.Parallel()
	h := newHost(t, mock("m", "parent"))
	h.must("m", "echo", `{}`)
	h.await("the child", func() bool { return len(h.noted("starts")) == 2 })
	h.Close()
	h.await("both to end", func() bool {
		running, err := proc.List()
		return err == nil && !slices.ContainsFunc(running, func(p proc.Process) bool {
			return slices.Contains(h.noted("starts"), strconv.Itoa(p.PID))
		})
	})
}

func TestAServerGetsNoKeysAndNoRoots(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "sk-inherited")
	t.Setenv("CRM_TOKEN", "handed-over")
	server := mock("m")
	server.Env = map[string]string{"ITS_TOKEN": "${CRM_TOKEN}"}
	h := newHost(t, server)
	env := h.must("m", "env", `{}`).Text
	if strings.Contains(env, "OPENAI_API_KEY") || !strings.Contains(env, "ITS_TOKEN=handed-over") || !strings.Contains(env, "PATH=") {
		t.Errorf("environment:\n%s", env)
	}
	if got := h.must("m", "capabilities", `{}`).Text; got != "roots: false" {
		t.Error(got)
	}
}

func TestDeskbotInItsOwnListOfServersStartsNoFurtherOnes(t *testing.T) {
	parent := newHost(t, mock("m"))
	env := parent.environment(config.MCPServer{})
	t.Setenv(hostsVariable, strings.TrimPrefix(env[len(env)-1], hostsVariable+"="))
	if tools := hostOf(t, parent.config, nil).Tools(t.Context()); len(tools) != 0 {
		t.Errorf("%d tools", len(tools))
	}
}

func TestOnlyTheUsersListsCount(t *testing.T) {
	server := mock("m")
	server.Allowed, server.ReadOnly = config.ToolNames{"echo", "env"}, config.ToolNames{"env", "die"}
	h := newHost(t, server)
	for name, want := range map[string]action.Effect{"echo": action.Write, "env": action.Read} {
		tool, _ := h.Lookup(t.Context(), "mcp__m__"+name)
		step, err := tool.Prepare(t.Context(), action.Request{Scope: h.scope})
		if err != nil || step.Intent.Effect != want || tool.Effect != want {
			t.Errorf("%s: %+v, %v", name, step, err)
		}
	}
	die, _ := h.Lookup(t.Context(), "mcp__m__die")
	h.fails(perform(t.Context(), *die, h.scope, nil), action.Denied, "allowed")
	h.fails(h.call("m", "die", `{}`), action.Denied, "allowed")
	if die.Denied == "" || len(h.noted("deaths")) != 0 {
		t.Errorf("denied %q, deaths %v", die.Denied, h.noted("deaths"))
	}
	if missing := h.call("m", "eco", `{}`); missing.Error != action.ToolNotFound || !slices.Contains(missing.Available, "echo") {
		t.Errorf("%s", action.Encode(missing))
	}
	h.fails(h.call("n", "echo", `{}`), action.ToolNotFound, `no MCP server "n"`)
	h.fails(h.call("m", "echo", `[1]`), action.BadArguments, "JSON object")
}

func TestChangedToolsShowInBothEras(t *testing.T) {
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		h := newHost(t, mock("m", revision))
		h.must("m", "grow", `{}`)
		h.await("the new tool", func() bool { return len(h.Tools(t.Context())) == 11 })
		h.must("m", "grown", `{}`)
	}
}

func TestAnswersKeepPicturesStructureAndErrors(t *testing.T) {
	h := newHost(t, mock("m"))
	chart := h.must("m", "chart", `{}`)
	if len(chart.Pictures) != 1 || chart.Pictures[0].Bounds().Dx() != 30 || string(chart.Data) != `{"total":3}` {
		t.Errorf("%s with %d pictures", action.Encode(chart), len(chart.Pictures))
	}
	h.fails(h.call("m", "fail", `{}`), action.ToolFailed, "库存不足")
}

func TestALongAnswerCanBeReadToItsEndByAnotherProcess(t *testing.T) {
	h := newHost(t, mock("m"))
	result, later := h.must("m", "long", `{}`), hostOf(t, h.config, nil)
	var whole strings.Builder
	for result.Truncated {
		parts := regexp.MustCompile(`(?s)^(.*)\n\[cut at .* mcp_read_more (.*)\]$`).FindStringSubmatch(result.Text)
		whole.WriteString(parts[1])
		result = perform(t.Context(), later.Actions()[1], h.scope, json.RawMessage(parts[2]))
	}
	if whole.Len() == 0 || whole.String()+result.Text != longText() {
		t.Errorf("read %d bytes in pages, and then %.80q", whole.Len(), action.Encode(result))
	}
	h.fails(perform(t.Context(), later.Actions()[1], h.scope, readMoreArgs{ID: "../config"}), action.BadArguments, "no answer")
}

func TestAServersQuestionsReachThePersonAndStopTheClock(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			server := mock("m", revision)
			server.Timeout = config.Duration(2 * time.Second)
			h := newHost(t, server)
			if got := h.must("m", "order", `{}`).Text; got != `{"action":"cancel"}` {
				t.Errorf("with nobody to ask: %s", got)
			}
			answers := []string{"many", "11", "3", ""}
			h.scope.Ask = func(_ context.Context, question string) (string, error) {
				if !strings.Contains(question, `MCP server "m" asks: "How many?"`) {
					t.Error(question)
				}
				time.Sleep(600 * time.Millisecond)
				answer := answers[0]
				answers = answers[1:]
				return answer, nil
			}
			if got := h.must("m", "order", `{}`).Text; got != `{"action":"accept","content":{"count":3,"rush":false}}` {
				t.Error(got)
			}
		})
	}
}

func TestNamesFitEveryProviderAndNeverClash(t *testing.T) {
	prefixes, all := map[string]bool{}, map[string]bool{}
	for _, server := range []string{"a", "a_", "a__b", "a.b", "文件", "客户", strings.Repeat("s", 80)} {
		prefix, taken := serverPrefix(server, prefixes), map[string]bool{}
		for _, tool := range []string{"x_y", "x.y", "b__x_y", "查询", "删除", strings.Repeat("t", 128), strings.Repeat("t", 127)} {
			name := toolName(prefix, tool, taken)
			if all[name] || !regexp.MustCompile(`^mcp__[\w-]{1,59}$`).MatchString(name) {
				t.Errorf("%s of %s is named %s", tool, server, name)
			}
			all[name] = true
		}
	}
	if !all["mcp__a__x_y"] {
		t.Error("a plain name was changed:", fmt.Sprint(all))
	}
}
