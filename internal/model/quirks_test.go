package model

import (
	"encoding/json"
	"errors"
	"image"
	"image/draw"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/testbed/standin"
)

func TestARefusedOptionIsLeftOutAlone(t *testing.T) {
	refusals := map[string]string{
		"prompt_cache_breakpoint": "prompt_cache_breakpoint is not supported on this model",
		"prompt_cache_key":        "Unknown parameter: 'prompt_cache_key'.",
		`"summary":"auto"`:        "Your organization must be verified to generate reasoning summaries.",
		"all_turns":               "Unsupported value: 'all_turns' is not supported with this model.",
		`"output":[`:              "1 validation error for body",
	}
	for option, message := range refusals {
		c := newConversation(t, "responses", "gpt-5.6")
		c.server.Refuses = map[string]string{option: message}
		c.step()
		c.step()
		body := string(c.step().Body)
		for _, kept := range []string{"prompt_cache_key", `"summary":"auto"`, "all_turns", "sealed", "input_image"} {
			if kept != option && !strings.Contains(body, kept) {
				t.Errorf("%s went with %s", kept, option)
			}
		}
		if len(c.server.Refusals()) != 1 {
			t.Errorf("%s: %q", option, c.server.Refusals())
		}
	}
}

func TestAModelThatRefusesToolsOverChatGetsResponses(t *testing.T) {
	server := standin.New(t, standin.Say("hi"))
	server.Maker, server.Key = "azure", "secret"
	server.Refuses = map[string]string{`"function":{`: "Function tools with reasoning_effort are not supported for gpt-5.6 " +
		"in /v1/chat/completions. Please use /v1/responses instead."}
	t.Setenv("AZURE_OPENAI_ENDPOINT", server.URL+"/")
	t.Setenv("AZURE_OPENAI_API_KEY", "secret")
	_, err := chainOf(t, config.Model{Provider: "azure", Name: "scripted"}).Ask(t.Context(), greeting)
	if err != nil || len(server.Requests()[0].Tools) != 1 {
		t.Errorf("%v after %q", err, server.Refusals())
	}
}

func TestWhereRequestsGo(t *testing.T) {
	const azure = "https://acme.openai.azure.com"
	for _, c := range []struct{ provider, base, want, name string }{
		{"openai", "", "https://api.openai.com/v1/responses", "m"},
		{"", "https://api.openai.com", "https://api.openai.com/v1/responses", "m"},
		{"", "https://api.openai.com/v1/chat/completions", "https://api.openai.com/v1/chat/completions", "m"},
		{"openai", "https://proxy.example", "https://proxy.example/v1/chat/completions", "m"},
		{"", "https://openrouter.ai", "https://openrouter.ai/api/v1/chat/completions", "m"},
		{"", azure, azure + "/openai/v1/chat/completions", "m"},
		{"responses", azure + "/openai/responses?api-version=1", azure + "/openai/v1/responses", "m"},
		{"openai", azure + "/openai/deployments/mine/chat/completions?api-version=1", azure + "/openai/v1/chat/completions", "mine"},
		{"anthropic", "https://acme.services.ai.azure.com/anthropic", "https://acme.services.ai.azure.com/anthropic/v1/messages", "m"},
	} {
		client := chainOf(t, config.Model{Provider: c.provider, APIBase: c.base, Name: "m"}).clients[0]
		if got := client.base.JoinPath(client.api.path).String(); got != c.want || client.settings.Name != c.name {
			t.Errorf("%+v: %s at %s", c, client.settings.Name, got)
		}
	}
}

func TestARefusalOfPicturesNeedNotNameThem(t *testing.T) {
	for _, message := range []string{"Unexpected item type in content.", "messages.content.type 参数非法，取值范围 ['text']"} {
		server := standin.New(t, standin.Say("text"), standin.Say("doctor"))
		server.Refuses = map[string]string{"image_url": message}
		chain, heard := chainOf(t, at(server, "qwen")), &notices{}
		_, err := chain.Ask(Watch(t.Context(), heard), greeting)
		if p, _ := chain.Profile(t.Context()); err != nil || p.Vision || len(heard.texts) != 1 {
			t.Errorf("%s: %v, %+v, %q", message, err, p, heard.texts)
		}
		if e, err := chainOf(t, at(server, "qwen")).clients[0].Examine(t.Context()); err != nil || e.Profile.Vision {
			t.Errorf("%s: the examination gave %+v, %v", message, e, err)
		}
	}
}

func TestAWrongGuessIsTakenBack(t *testing.T) {
	server := standin.New(t, failing(400, "first"), failing(400, "second"), standin.Say("seen"), failing(400, "later"), standin.Say("blind"))
	chain := chainOf(t, at(server, "openai"))
	if _, err := chain.Ask(t.Context(), greeting); !errors.Is(err, Rejected) || !strings.Contains(err.Error(), "first") {
		t.Error(err)
	}
	if _, err := chain.Ask(t.Context(), greeting); err != nil || server.Requests()[2].Pictures == nil {
		t.Errorf("after a wrong guess: %v", err)
	}
	if _, err := chain.Ask(t.Context(), greeting); !errors.Is(err, Rejected) {
		t.Errorf("a model that has taken a picture: %v", err)
	}
}

func TestOpenRoutersProviderIsHeard(t *testing.T) {
	server := standin.New(t, standin.Say("plain"))
	server.Maker, server.Capabilities = "openrouter", nil
	if _, err := chainOf(t, at(server, "openrouter")).Ask(t.Context(), greeting); err != nil {
		t.Error(err)
	}
}

func TestAnEmptyReplyGoesBackToDeepSeekWithReasoning(t *testing.T) {
	for provider, refusals := range map[string]int{"deepseek": 0, "litellm": 1} {
		server := standin.New(t, standin.Say("ok"))
		server.Maker = "deepseek"
		_, err := chainOf(t, at(server, provider)).Ask(t.Context(), func(Profile) (Request, error) {
			return Request{Messages: []Message{{Role: User, Text: "task"}, {Role: Assistant}, {Role: User, Text: "go on"}}}, nil
		})
		if err != nil || len(server.Refusals()) != refusals {
			t.Errorf("%s: %v after %q", provider, err, server.Refusals())
		}
	}
}

func TestAServerMayForbidTheUserToFollowAResult(t *testing.T) {
	c := newConversation(t, "openai", "mistral-small")
	c.server.Maker = "mistral"
	c.step()
	c.step()
	if req := c.step(); len(req.Pictures) != 2 || len(c.server.Refusals()) != 1 {
		t.Errorf("%d pictures after %q", len(req.Pictures), c.server.Refusals())
	}
}

func TestNoEffortAtAnthropic(t *testing.T) {
	const off, low = `"thinking":{"type":"disabled"}`, `"effort":"low"`
	for _, c := range []struct{ refused, message, want string }{
		{"nothing", "", off + `,"output_config":{` + low},
		{off, `"thinking.type.disabled" is not supported for this model.`, low},
		{low, "This model does not support the effort parameter.", off},
	} {
		server := standin.New(t, standin.Say("hi"))
		server.Refuses = map[string]string{c.refused: c.message}
		settings := at(server, "anthropic")
		settings.ReasoningEffort = "none"
		_, err := chainOf(t, settings).Ask(t.Context(), greeting)
		if err != nil || !strings.Contains(string(server.Requests()[0].Body), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestGeminiWritesOpenObjectsAsStrings(t *testing.T) {
	schema := action.SchemaFor[struct {
		Body json.RawMessage     `json:"body"`
		Note string              `json:"note"`
		Rows []map[string]string `json:"rows"`
	}]()
	const want = `{"body":{"n":12345678901234567890},"note":"{}","rows":[{"a":"一"},{"b":"2"}]}`
	written := `{"body":"{\"n\":12345678901234567890}","note":"{}","rows":["{\"a\":\"一\"}",{"b":"2"}]}`
	server := standin.New(t, standin.Always(standin.Reply{Calls: []standin.Call{{Name: "post", Args: written}}}))
	server.Maker = "gemini"
	reply, err := chainOf(t, at(server, "gemini")).Ask(t.Context(), func(Profile) (Request, error) {
		tools := []Tool{{Name: "post", Schema: schema}, {Name: "observe", Schema: &jsonschema.Schema{}}}
		return Request{Messages: []Message{{Role: User, Text: "task"}}, Tools: tools}, nil
	})
	if err != nil || string(reply.Calls[0].Args) != want {
		t.Errorf("got %s, %v", reply.Calls, err)
	}
}

func TestConventionsByName(t *testing.T) {
	for name, want := range map[string]Convention{
		"deepseek-flash": PerMille, "doubao-seed-2": PerMille, "kimi-k3": Fraction, "openai/gpt-5.6": Pixels, "o3": Pixels,
		"qwen4-max": "", "gemma4": "", "nemo4": "",
	} {
		if got := familyOf(name).coordinates; got != want {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestAnUnknownModelIsTestedOnceBeforeItPoints(t *testing.T) {
	t.Cleanup(measured.Clear)
	desktop, panel := screen(1920, 1080), image.Rect(900, 500, 1020, 580)
	draw.Draw(desktop, panel, image.NewUniform(palette["blue"]), image.Point{}, draw.Src)
	for _, convention := range Conventions() {
		step := pointing(convention, 0)
		server := standin.New(t, step, step, step)
		server.Models = []string{"unheard-of " + string(convention)}
		vision := Vision{Settings: at(server, "openai"), Redact: strings.TrimSpace}
		for range 2 {
			if p, err := vision.Point(t.Context(), desktop, "the blue panel"); err != nil || !p.In(panel) {
				t.Errorf("%s: %v, %v", convention, p, err)
			}
		}
	}
	vision := Vision{Settings: at(standin.New(t, standin.Say("[5,5]"), standin.Say("[5,5]")), "openai"), Redact: strings.TrimSpace}
	if p, err := vision.Point(t.Context(), desktop, "the blue panel"); action.CodeOf(err) != action.Unsupported {
		t.Errorf("a model that cannot point: %v, %v", p, err)
	}
}
