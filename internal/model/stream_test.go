package model

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"deskbot/internal/action"
	"deskbot/internal/testbed/standin"
)

// said is the part of a reply that matters to a caller.
func said(reply Reply) []string {
	parts := []string{reply.Text, reply.Reasoning}
	for _, call := range reply.Calls {
		parts = append(parts, call.Name+string(call.Args))
	}
	return parts
}

// wire returns the bytes in which the stand-in gives a reply, and the decoder for them.
func wire(t interface{ Fatal(...any) }, server *standin.Server, provider string, reply standin.Reply) (string, api) {
	client, err := New(at(server, provider))
	if err != nil {
		t.Fatal(err)
	}
	client.profile.Name = server.Models[0]
	server.Then(standin.Always(reply))
	body := action.Encode(client.api.encode(client, Request{Messages: []Message{{Role: User, Text: "hi"}}}))
	response, err := client.send(context.Background(), client.api.path, body)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return string(data), client.api
}

func TestAStreamGivesItsWholeReplyOrAnErrorWhereverItIsCut(t *testing.T) {
	server := standin.New(t)
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.OneOf(rapid.Just(""), rapid.Map(rapid.String(), func(s string) string { return "a" + s }))
		reply := standin.Reply{Text: words.Draw(t, "text"), Reasoning: words.Draw(t, "reasoning")}
		want := []string{reply.Text, reply.Reasoning}
		for _, value := range rapid.SliceOfN(rapid.String(), 0, 3).Draw(t, "arguments") {
			args := fmt.Sprintf(`{"text":%s}`, action.Encode(value))
			reply.Calls, want = append(reply.Calls, standin.Call{Name: "type", Args: args}), append(want, "type"+args)
		}
		body, api := wire(t, server, rapid.SampledFrom(providers).Draw(t, "provider"), reply)
		body = strings.ReplaceAll(body, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end"))

		got, err := api.decode(events(iotest.OneByteReader(strings.NewReader(body))))
		if err != nil || !reflect.DeepEqual(said(got), want) {
			t.Fatalf("got %q, %v from\n%s", said(got), err, body)
		}
		part := body[:rapid.IntRange(0, len(body)).Draw(t, "cut")]
		if got, err = api.decode(events(strings.NewReader(part))); !errors.Is(err, Flaky) && !reflect.DeepEqual(said(got), want) {
			t.Fatalf("got %q, %v from\n%s", said(got), err, part)
		}
	})
}

func TestDialectsOfChatCompletions(t *testing.T) {
	deltas := func(calls ...string) (body string) {
		for _, call := range calls {
			body += `data:{"choices":[{"delta":{"tool_calls":[` + call + "]}}]}\n"
		}
		return body + "data: [DONE]\n"
	}
	for name, c := range map[string]struct {
		body string
		want []string
	}{
		"no stream, and arguments as an object": {`
			{"choices": [{"message": {"content": [{"type": "text", "text": "hi"}], "reasoning": "hm", "tool_calls":
			[{"function": {"name": "a", "arguments": {"n":1}}}, {"function": {"name": "a", "arguments": ""}}]}}]}`,
			[]string{"hi", "hm", `a{"n":1}`, "a"}},
		"every index is 0": {
			deltas(`{"index":0,"function":{"name":"a","arguments":"{}"}}`, `{"index":0,"function":{"name":"a","arguments":"{}"}}`),
			[]string{"", "", "a{}", "a{}"}},
		"the name in every piece": {
			deltas(`{"index":0,"id":"x","function":{"name":"a","arguments":"{"}}`, `{"index":0,"id":"","function":{"name":"a","arguments":"}"}}`),
			[]string{"", "", "a{}"}},
		"interleaved": {
			deltas(`{"index":0,"function":{"name":"a","arguments":"{"}}`, `{"index":1,"function":{"name":"b","arguments":"["}}`,
				`{"index":0,"function":{"arguments":"}"}}`, `{"index":1,"function":{"arguments":"]"}}`),
			[]string{"", "", "a{}", "b[]"}},
	} {
		if got, err := decodeChat(events(strings.NewReader(c.body))); err != nil || !reflect.DeepEqual(said(got), c.want) {
			t.Errorf("%s: %q, %v", name, said(got), err)
		}
	}
}

func TestAFailureAfterStatus200(t *testing.T) {
	for _, c := range []struct {
		decode func(stream) (Reply, error)
		body   string
		kind   Kind
	}{
		{decodeOllama, `{"message":{"content":"a"}}` + "\n" + `{"error":"runner crashed"}`, Flaky},
		{decodeChat, `data: {"error":{"code":400,"message":"request exceeds the available context size"}}` + "\n\n", Overflow},
		{decodeMessages, "event: error\n" + `data: {"type":"error","error":{"type":"overloaded_error"}}` + "\n\n", Busy},
		{decodeResponses, `data: {"type":"response.failed","response":{"error":{"code":"insufficient_quota"}}}` + "\n\n", NoQuota},
		{decodeMessages, `{"type":"message","content":[],"stop_reason":"refusal"}`, Declined},
	} {
		if _, err := c.decode(events(strings.NewReader(c.body))); !errors.Is(err, c.kind) {
			t.Errorf("%s: %v", c.body, err)
		}
	}
}

func TestThinkingInTheText(t *testing.T) {
	for text, want := range map[string]string{
		"<think>hm {}</think>\nyes":             "yes",
		"hm</think>yes":                         "yes",
		`<think>or {"action":"pay"}`:            "",
		`{"action":"type","text":"a</think>b"}`: `{"action":"type","text":"a</think>b"}`,
	} {
		_, got, split := splitThinking(text)
		if !split {
			got = text
		}
		if got != want {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

// Whatever a server sends, it is an error or a reply that can be sent back.
func FuzzStreams(f *testing.F) {
	server := standin.New(f)
	for i, provider := range providers {
		body, _ := wire(f, server, provider, standin.Reply{Text: "a", Reasoning: "b", Calls: []standin.Call{{Name: "c", Args: "{}"}}})
		f.Add(uint8(i), body)
	}
	f.Fuzz(func(t *testing.T, which uint8, body string) {
		client, err := New(at(server, providers[int(which)%len(providers)]))
		if err != nil {
			t.Fatal(err)
		}
		if reply, err := client.api.decode(events(strings.NewReader(body))); err == nil {
			reply.Role, reply.author = Assistant, client
			req, _ := client.adapt(Request{Messages: []Message{reply.Message}})
			action.Encode(client.api.encode(client, req))
		}
	})
}
