package model

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"deskbot/internal/testbed/standin"
)

// conversation is a run in which the model thinks and calls a tool at every step.
type conversation struct {
	t       *testing.T
	server  *standin.Server
	chain   *Chain
	tools   []Tool
	history []Message
}

func newConversation(t *testing.T, provider, name string) *conversation {
	server := standin.New(t)
	server.Maker, server.Models = provider, []string{name}
	return &conversation{t, server, chainOf(t, at(server, provider)), []Tool{{Name: "pay"}}, []Message{{Role: User, Text: "task"}}}
}

// step takes a step, which a picture follows, and returns the request that was answered.
func (c *conversation) step() standin.Request {
	c.t.Helper()
	c.server.Then(standin.Always(standin.Reply{Reasoning: "Let me see.", Calls: []standin.Call{{Name: "pay", Args: "{}"}}}))
	reply, err := c.chain.Ask(c.t.Context(), func(Profile) (Request, error) {
		return Request{System: "Be brief.", Messages: c.history, Tools: c.tools, Settled: len(c.history) - 1}, nil
	})
	if err != nil {
		c.t.Fatal(err)
	}
	c.history = append(c.history, reply.Message,
		Message{Role: ToolRole, Answers: reply.Calls[0], Text: fmt.Sprint("result ", len(c.history))},
		Message{Role: User, Text: "screen", Pictures: []*Picture{NewPicture(screen(20, 20), 1, usual)}})
	requests := c.server.Requests()
	return requests[len(requests)-1]
}

func TestEachRequestFindsTheWholeOfTheLastInTheCache(t *testing.T) {
	for _, model := range [][2]string{
		{"anthropic", "claude-opus-5-5"}, {"openrouter", "anthropic/claude-opus-5.5"}, {"litellm", "claude-fable-5-1"},
		{"responses", "gpt-5.6"}, {"responses", "my-deployment"}, {"openrouter", "openai/gpt-6"},
	} {
		c := newConversation(t, model[0], model[1])
		last := c.step()
		for step := range 7 {
			req := c.step()
			if req.Cached != len(last.Messages) {
				t.Errorf("%s, step %d: %d of %d messages were cached", model, step, req.Cached, len(last.Messages))
			}
			last = req
		}
		keyed := strings.Contains(string(last.Body), `"prompt_cache_key":"deskbot-`)
		if keyed == strings.Contains(model[1], "claude") || c.server.Refusals() != nil {
			t.Errorf("%s: a key: %t, refusals: %q", model, keyed, c.server.Refusals())
		}
	}
}

func TestModelsThatCacheAloneGetNoMarks(t *testing.T) {
	for _, model := range [][2]string{{"deepseek", "deepseek-flash"}, {"responses", "gpt-5.1"}, {"openai", "any"}} {
		c := newConversation(t, model[0], model[1])
		c.step()
		if body := string(c.step().Body); strings.Contains(body, "cache_control") || strings.Contains(body, "breakpoint") {
			t.Errorf("%s: %s", model, body)
		}
	}
}

func TestSignedThinkingGoesBackUntilItsPastChanges(t *testing.T) {
	edits := map[string]struct {
		edit func(*conversation)
		kept int // of the three thoughts so far
	}{
		"none":               {func(*conversation) {}, 3},
		"a result is cut":    {func(c *conversation) { c.history[5].Text = "…" }, 2},
		"a picture goes":     {func(c *conversation) { c.history[3].Pictures = nil }, 1},
		"a step goes":        {func(c *conversation) { c.history = slices.Delete(c.history, 1, 4) }, 0},
		"a tool is on offer": {func(c *conversation) { c.tools = append(c.tools, Tool{Name: "more"}) }, 0},
	}
	for _, provider := range []string{"anthropic", "openrouter"} {
		for name, e := range edits {
			c := newConversation(t, provider, "claude-fable-5-1")
			for range 3 {
				c.step()
			}
			e.edit(c)
			for later := range 3 {
				kept := strings.Count(string(c.step().Body), `"signature"`)
				if kept != e.kept+later || c.server.Refusals() != nil {
					t.Errorf("%s, %s: %d thoughts went back %d steps later; %q", provider, name, kept, later, c.server.Refusals())
				}
			}
		}
	}
}

func TestClaudeUnderAnAliasIsKnownByItsRefusal(t *testing.T) {
	c := newConversation(t, "openrouter", "house-model")
	c.step()
	c.history[0].Text = "another task"
	c.step()
	if body := string(c.step().Body); strings.Count(body, `"signature"`) != 1 || len(c.server.Refusals()) != 1 {
		t.Errorf("%q, then %s", c.server.Refusals(), body)
	}
}

func TestOtherReasoningOutlivesAnEdit(t *testing.T) {
	for provider, name := range map[string]string{"deepseek": "deepseek-flash", "gemini": "gemini-3", "responses": "gpt-5.1"} {
		c := newConversation(t, provider, name)
		c.step()
		c.history[0].Text = "another task"
		body := string(c.step().Body) // the stand-in refuses a call without its reasoning
		if c.server.Refusals() != nil || provider == "responses" && !strings.Contains(body, `"context":"all_turns"`) {
			t.Errorf("%s: %q for %s", provider, c.server.Refusals(), body)
		}
	}
}
