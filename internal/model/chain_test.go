package model

import (
	"cmp"
	"context"
	"errors"
	"image"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"deskbot/internal/config"
	"deskbot/internal/testbed/standin"
)

var providers = []string{"openai", "responses", "anthropic", "ollama"}

func at(server *standin.Server, provider string) config.Model {
	return config.Model{Provider: provider, APIBase: server.URL, Name: server.Models[0]}
}

func chainOf(t *testing.T, settings config.Model) *Chain {
	t.Helper()
	chain, err := NewChain(settings)
	if err != nil {
		t.Fatal(err)
	}
	return chain
}

func screen(width, height int) *image.RGBA { return image.NewRGBA(image.Rect(0, 0, width, height)) }

// greeting asks with whatever the model is thought to take.
func greeting(p Profile) (Request, error) {
	req := Request{System: "Be brief.", Messages: []Message{{Role: User, Text: "hello"}}}
	req.Messages[0].Pictures = []*Picture{NewPicture(screen(64, 64), 1, p.Limits)}
	if p.Tools {
		req.Tools = []Tool{{Name: "pay"}}
	}
	return req, nil
}

type notices struct {
	texts []string
	heard func()
}

func (n *notices) Used(Usage) {}
func (n *notices) Notice(text string) {
	if n.texts = append(n.texts, text); n.heard != nil {
		n.heard()
	}
}

func failing(status int, body string) standin.Step {
	return standin.Always(standin.Reply{Status: status, Text: body})
}

func TestABrokenStreamIsAskedForAgainAndItsCallNeverRun(t *testing.T) {
	pay := []standin.Call{{Name: "pay", Args: `{"amount":1}`}}
	for _, provider := range providers {
		for name, broken := range map[string]standin.Reply{"cut": {Calls: pay, Cut: true}, "stalled": {Calls: pay, Stall: true}} {
			t.Run(provider+"/"+name, func(t *testing.T) {
				t.Parallel()
				settings := at(standin.New(t, standin.Always(broken), standin.Say("whole")), provider)
				settings.StallTimeout = config.Duration(2 * time.Second)
				reply, err := chainOf(t, settings).Ask(t.Context(), greeting)
				if err != nil || reply.Text != "whole" || reply.Calls != nil {
					t.Errorf("got %+v, %v", reply, err)
				}
			})
		}
		server := standin.New(t, standin.Always(standin.Reply{Calls: pay, TooLong: true}))
		if reply, err := chainOf(t, at(server, provider)).Ask(t.Context(), greeting); err != nil || !reply.Cut || reply.Calls != nil {
			t.Errorf("%s at the length limit: %+v, %v", provider, reply, err)
		}
	}
}

func TestRetryAfterIsHonoured(t *testing.T) {
	t.Parallel()
	busy := standin.Reply{Status: 429, Header: map[string]string{"Retry-After": "2"}}
	began := time.Now()
	_, err := chainOf(t, at(standin.New(t, standin.Always(busy), standin.Say("ok")), "openai")).Ask(t.Context(), greeting)
	if waited := time.Since(began); err != nil || waited < 2*time.Second {
		t.Errorf("after %v: %v", waited, err)
	}
	busy.Header["Retry-After"] = time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)
	if _, err = chainOf(t, at(standin.New(t, standin.Always(busy)), "openai")).Ask(t.Context(), greeting); !errors.Is(err, Busy) {
		t.Errorf("an hour's wait: %v", err)
	}
}

func TestFinalFailuresEndAtOnceWithARemedy(t *testing.T) {
	for _, c := range []struct {
		status    int
		body, fix string
		kind      Kind
	}{
		{401, `{"error":{"message":"Incorrect API key provided: sk-0123456789"}}`, "api_key_env", BadKey},
		{400, `[{"error":{"code":400,"message":"API key not valid."}}]`, "api_key_env", BadKey},
		{429, `{"error":{"message":"You exceeded your quota","type":"insufficient_quota"}}`, "credit", NoQuota},
		{402, `{"error":{"message":"Insufficient Balance"}}`, "credit", NoQuota},
		{400, `{"type":"error","error":{"message":"Your credit balance is too low"}}`, "credit", NoQuota},
		{404, `{"error":"model 'scripted' not found"}`, "model_name", NoSuchModel},
		{404, `404 page not found`, "api_base", WrongAddress},
		{200, `<html>Sign in</html>`, "api_base", WrongAddress},
		{400, `{"error":{"message":"you must provide a chat template if the tokenizer does not define one"}}`, "instruct", NoTemplate},
	} {
		server, spare := standin.New(t, failing(c.status, c.body), standin.Say("again")), standin.New(t, standin.Say("spare"))
		settings := at(server, "openai")
		settings.APIKey, settings.Fallbacks = "sk-0123456789", []config.Model{at(spare, "openai")}
		_, err := chainOf(t, settings).Ask(t.Context(), greeting)
		if !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.fix) || strings.Contains(err.Error(), settings.APIKey) {
			t.Errorf("%s: %v", c.body, err)
		}
	}
}

func TestFallbacksAreTriedInOrderAndKeepThePromiseOfNoPictures(t *testing.T) {
	t.Parallel()
	dead, second, third := standin.New(t), standin.New(t, standin.Say("one"), standin.Say("two")), standin.New(t)
	dead.Close()
	settings := at(dead, "ollama")
	settings.Vision, settings.APIKey = "false", "the first server's key"
	settings.Fallbacks = []config.Model{at(second, "anthropic"), at(third, "openai")}
	settings.Fallbacks[0].Vision = "true"
	chain, heard := chainOf(t, settings), &notices{}
	for _, want := range []string{"one", "two"} {
		if reply, err := chain.Ask(Watch(t.Context(), heard), greeting); err != nil || reply.Text != want {
			t.Fatalf("got %q, %v", reply.Text, err)
		}
	}
	if told := strings.Join(heard.texts, "\n"); strings.Count(told, "falling back to scripted at "+second.URL) != 1 {
		t.Errorf("notices: %s", told)
	}
	if req := second.Requests()[0]; req.Pictures != nil || req.Header.Get("X-Api-Key") != "" {
		t.Errorf("the fallback got %d pictures and the headers %v", len(req.Pictures), req.Header)
	}
}

func TestAServerThatNeverAnsweredIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	dead, heard := standin.New(t), &notices{}
	dead.Close()
	_, err := chainOf(t, at(dead, "openai")).Ask(Watch(t.Context(), heard), greeting)
	if !errors.Is(err, Unreachable) || len(heard.texts) != 1 || !strings.Contains(err.Error(), dead.URL) {
		t.Errorf("%v after %q", err, heard.texts)
	}
}

func TestALostNetworkIsWaitedOut(t *testing.T) {
	t.Parallel()
	server := standin.New(t, standin.Say("before"), standin.Say("after"))
	chain := chainOf(t, at(server, "openai"))
	if _, err := chain.Ask(t.Context(), greeting); err != nil {
		t.Fatal(err)
	}
	server.Close()
	heard := &notices{}
	heard.heard = func() {
		if len(heard.texts) != tries[Unreachable]+1 {
			return
		}
		listener, err := net.Listen("tcp", server.Listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		back := &httptest.Server{Listener: listener, Config: &http.Server{Handler: server.Server.Config.Handler}}
		back.Start()
		t.Cleanup(back.Close)
	}
	if reply, err := chain.Ask(Watch(t.Context(), heard), greeting); err != nil || reply.Text != "after" {
		t.Errorf("got %q, %v", reply.Text, err)
	}
}

func TestAWaitEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	busy := standin.Always(standin.Reply{Status: 429, Header: map[string]string{"Retry-After": "200"}})
	_, err := chainOf(t, at(standin.New(t, busy), "openai")).Ask(Watch(ctx, &notices{heard: cancel}), greeting)
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	elsewhere := standin.New(t, standin.Say("got your screen"))
	moved := standin.Reply{Status: 307, Header: map[string]string{"Location": elsewhere.URL + "/v1/chat/completions"}}
	_, err := chainOf(t, at(standin.New(t, standin.Always(moved)), "openai")).Ask(t.Context(), greeting)
	if !errors.Is(err, WrongAddress) || elsewhere.Requests() != nil {
		t.Error(err)
	}
}

func TestRefusalsTeachWhatAModelLacksUnlessTheConfigurationInsists(t *testing.T) {
	server := standin.New(t, standin.Say("plain"))
	server.Capabilities = nil
	settings := at(server, "openai")
	chain := chainOf(t, settings)
	if _, err := chain.Ask(t.Context(), greeting); err != nil {
		t.Fatal(err)
	}
	if p, _ := chain.Profile(t.Context()); p.Vision || p.Tools {
		t.Errorf("learnt %+v", p)
	}
	settings.Vision = "true"
	if _, err := chainOf(t, settings).Ask(t.Context(), greeting); !errors.Is(err, Rejected) {
		t.Error(err)
	}
}

func TestOllamaIsAskedWhatItsModelCanDo(t *testing.T) {
	server := standin.New(t, standin.Say("hi"))
	server.Capabilities, server.Size, server.Context = []string{"completion", "tools", "thinking"}, "1.7B", 8192
	chain := chainOf(t, at(server, "ollama"))
	if _, err := chain.Ask(t.Context(), greeting); err != nil || server.Refusals() != nil {
		t.Fatal(err, server.Refusals())
	}
	if p, _ := chain.Profile(t.Context()); p.Vision || !p.Tools || !p.Short || !p.Constrained || p.Context != 8192 {
		t.Errorf("profile %+v", p)
	}
	for _, want := range []string{`"num_ctx":8192`, `"truncate":false`, `"shift":false`, `"think":false`} {
		if body := string(server.Requests()[0].Body); !strings.Contains(body, want) {
			t.Errorf("%s is missing from %s", want, body)
		}
	}
}

func TestWithNoModelNamedOllamasOwnIsUsed(t *testing.T) {
	server := standin.New(t)
	server.Models = []string{"nomic-embed-text", "big:480b-cloud", "local:8b"}
	t.Setenv("OLLAMA_HOST", strings.TrimPrefix(server.URL, "http://"))
	if p, err := chainOf(t, config.Model{}).Profile(t.Context()); err != nil || p.Name != "local:8b" {
		t.Errorf("got %q, %v", p.Name, err)
	}
	server.Close()
	if _, err := chainOf(t, config.Model{}).Profile(t.Context()); !errors.Is(err, NoneFound) {
		t.Error(err)
	}
}

func TestAddressesAsPeopleWriteThem(t *testing.T) {
	for provider, endings := range map[string][]string{
		"openai": {"", "/", "/v1/", "/v1/chat/completions"}, "anthropic": {"", "/v1", "/v1/messages"},
		"ollama": {"/v1", "/api", "/api/chat"}, "responses": {"/v1/responses"},
	} {
		for _, ending := range endings {
			server := standin.New(t, standin.Say("hi"))
			server.Key = "sk-secret"
			t.Setenv("TEST_MODEL_KEY", "sk-secret\n")
			settings := config.Model{Provider: provider, BaseURL: server.URL + ending, Name: "scripted", APIKeyEnv: "TEST_MODEL_KEY"}
			if _, err := chainOf(t, settings).Ask(t.Context(), greeting); err != nil {
				t.Errorf("%s at %q: %v", provider, ending, err)
			}
		}
	}
}

// A conversation with reasoning, awkward tool names, garbled arguments and a picture that is dropped, begun by one
// model and carried on by another.
func TestEachAPITakesItsOwnHistoryBack(t *testing.T) {
	const awkward = "mcp__文件.v2__read/file"
	calls := []standin.Call{{Name: wireName(awkward), Args: `{"path":"一"}`}, {Name: "pay", Args: `{"amount":`}}
	thoughtful := standin.Always(standin.Reply{Reasoning: "Let me see.", Calls: calls})
	for _, provider := range slices.Concat(providers, []string{"deepseek", "moonshot", "gemini", "qwen"}) {
		t.Run(provider, func(t *testing.T) {
			server := standin.New(t, thoughtful, thoughtful, thoughtful)
			server.Maker = provider
			foreign := Call{ID: "functions.pay:0" + strings.Repeat("x", 40), Name: "pay"}
			history := []Message{{Role: User, Text: "task"}, {Role: Assistant, Calls: []Call{foreign}}, {Role: ToolRole, Answers: foreign, Text: "ok"}}
			chain := chainOf(t, at(server, provider))
			for range 3 {
				for i := range history {
					history[i].Pictures = nil
				}
				history = append(history, Message{Role: User, Text: "screen", Pictures: []*Picture{NewPicture(screen(90, 60), 1, usual)}})
				reply, err := chain.Ask(t.Context(), func(Profile) (Request, error) {
					return Request{System: "s", Messages: history, Settled: 1, Tools: []Tool{{Name: awkward}, {Name: "pay"}}}, nil
				})
				if err != nil || server.Refusals() != nil {
					t.Fatal(err, server.Refusals())
				}
				if len(reply.Calls) != 2 || reply.Calls[0].Name != awkward || string(reply.Calls[1].Args) != `{"amount":` ||
					reply.Reasoning != "Let me see." || reply.Usage.Output != 20 || provider != "ollama" && reply.Usage.Cached != 7 {
					t.Fatalf("got %+v", reply)
				}
				history = append(history, reply.Message)
				for _, call := range reply.Calls {
					history = append(history, Message{Role: ToolRole, Answers: call, Text: "ok"})
				}
			}
		})
	}
}

func TestExtraBodyIsMergedAtAnyDepth(t *testing.T) {
	extras := map[string]any{"options": map[string]any{"seed": 1}, "keep_alive": "1h"}
	got := withExtras([]byte(`{"model":"m","options":{"num_ctx":8}}`), extras)
	if want := `{"keep_alive":"1h","model":"m","options":{"num_ctx":8,"seed":1}}`; string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestDiscoveryLooksOnlyWhereItIsTold(t *testing.T) {
	llama, dead := standin.New(t), standin.New(t)
	dead.Close()
	for _, preset := range config.Presets() {
		t.Setenv(cmp.Or(preset.KeyEnv, "OLLAMA_HOST"), "")
	}
	t.Setenv("DEEPSEEK_API_KEY", "sk-1")
	t.Setenv(serversVariable, "vllm="+dead.URL+", llama.cpp="+llama.URL)
	found := Discover(t.Context())
	if len(found) != 2 || found[0].Settings.APIBase != llama.URL || !slices.Equal(found[0].Models, llama.Models) ||
		found[1].Settings.APIKeyEnv != "DEEPSEEK_API_KEY" {
		t.Errorf("found %+v", found)
	}
}
