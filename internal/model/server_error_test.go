package model

import (
	"errors"
	"strings"
	"testing"
	"time"

	"deskbot/internal/config"
	"deskbot/internal/testbed/standin"
)

func TestServerErrorsAsProvidersWordThem(t *testing.T) {
	for _, c := range []struct {
		status int // 0 within a stream
		body   string
		kind   Kind
		wait   time.Duration
	}{
		{429, `{"error":{"code":"insufficient_quota","message":"You exceeded your current quota. See https://help.aliyun.com/zh/model-studio/error-code#token-limit"}}`, Busy, 0},
		{429, `{"error":{"code":"insufficient_quota","message":"You exceeded your current quota"}}`, NoQuota, 0},
		{403, `{"error":{"code":"unsupported_country_region_territory","message":"Country, region, or territory not supported"}}`, Region, 0},
		{400, `[{"error":{"code":400,"message":"User location is not supported for the API use."}}]`, Region, 0},
		{403, `{"error":{"message":"This model is not available in your region."}}`, Region, 0},
		{403, `{"error":{"message":"Your API key was reported as leaked."}}`, BadKey, 0},
		{429, `{"error":{"code":"1113","message":"余额不足或无可用资源包,请充值。"}}`, NoQuota, 0},
		{429, `[{"error":{"code":429,"message":"You exceeded your current quota","details":[{"retryDelay": "26s"}]}}]`, Busy, 26 * time.Second},
		{429, `{"error":{"code":"429","message":"Please retry after 7 seconds."}}`, Busy, 7 * time.Second},
		{429, `{"error":{"message":"Rate limit reached. Please try again in 1m2.5s. Visit us"}}`, Busy, 62500 * time.Millisecond},
		{429, `{"error":{"code":"rate_limit_exceeded","message":"Request too large for gpt-4o on tokens per min"}}`, Overflow, 0},
		{0, `{"error":{"code":"rate_limit_exceeded","message":"Please try again in 11.054s."}}`, Busy, 11054 * time.Millisecond},
		{0, `{"type":"error","code":"rate_limit_exceeded","message":"Try again in 20ms"}`, Busy, 20 * time.Millisecond},
		{0, `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`, Busy, 0},
		{0, `{"error":{"code":429,"message":"Provider returned error"}}`, Busy, 0},
		{400, `{"error":{"message":"Provider returned error","metadata":{"raw":"{\"error\":{\"message\":\"prompt is too long\"}}"}}}`, Overflow, 0},
		{429, `{"error":{"message":"Provider returned error","metadata":{"raw":"slow down; retry in 3s"}}}`, Busy, 3 * time.Second},
	} {
		var err error = parseServerError([]byte(c.body)).failure(c.status)
		if c.status == 0 {
			err = decodeEvent([]byte(c.body), nil, new(struct{}))
		}
		if failure, _ := errors.AsType[*Error](err); failure == nil || failure.Kind != c.kind || failure.retryAfter != c.wait {
			t.Errorf("%s: %#v", c.body, err)
		}
	}
}

func TestPassingFailuresAreWaitedOutOnceARunHasBegun(t *testing.T) {
	for name, c := range map[string]struct {
		provider string
		failure  standin.Step
	}{
		"bad gateway": {"openai", failing(502, "")},
		"overloaded":  {"anthropic", failing(200, `data: {"type":"error","error":{"type":"overloaded_error"}}`)},
		"rate limit":  {"responses", failing(200, `data: {"type":"response.failed","response":{"error":{"code":"rate_limit_exceeded"}}}`)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := standin.New(t, standin.Say("before"), c.failure, c.failure, c.failure, c.failure, standin.Say("after"))
			chain := chainOf(t, at(server, c.provider))
			for _, want := range []string{"before", "after"} {
				if reply, err := chain.Ask(t.Context(), greeting); err != nil || reply.Text != want {
					t.Fatalf("got %q, %v", reply.Text, err)
				}
			}
		})
	}
}

func TestAWaitInTheBodyIsHonoured(t *testing.T) {
	t.Parallel()
	server := standin.New(t, failing(429, `[{"error":{"code":429,"details":[{"retryDelay":"1.5s"}]}}]`), standin.Say("ok"))
	heard := &notices{}
	_, err := chainOf(t, at(server, "gemini")).Ask(Watch(t.Context(), heard), greeting)
	if err != nil || !strings.Contains(strings.Join(heard.texts, ""), "again in 1.5s") {
		t.Errorf("%v after %q", err, heard.texts)
	}
}

func TestKeepAlivesAreNoStall(t *testing.T) {
	t.Parallel()
	settings := at(standin.New(t, standin.Always(standin.Reply{Text: "late", Wait: 3 * time.Second})), "responses")
	settings.StallTimeout = config.Duration(2 * time.Second)
	if reply, err := chainOf(t, settings).Ask(t.Context(), greeting); err != nil || reply.Text != "late" {
		t.Errorf("got %q, %v", reply.Text, err)
	}
}
