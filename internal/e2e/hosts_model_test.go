//go:build linux && hosts

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"deskbot/internal/action"
)

// hostModel is a scripted model for other programs' agent loops, in the three APIs that they speak. Unlike package
// standin it checks nothing: the requests are not deskbot's.
type hostModel struct {
	*httptest.Server
	script []hostStep

	mu      sync.Mutex
	results []string // of the calls so far, as the host showed them to the model
}

// hostStep returns the next action, given the result of the last.
type hostStep func(last string) string

func always(call string) hostStep { return func(string) string { return call } }

// hostCall is a call under the host's name for the tool. Its zero value ends the conversation.
type hostCall struct {
	id, name, args string
}

func newHostModel(t *testing.T, script ...hostStep) *hostModel {
	m := &hostModel{script: script}
	m.Server = httptest.NewServer(m)
	t.Cleanup(m.Close)
	return m
}

func (m *hostModel) shown() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.results)
}

func (m *hostModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var request any
	_ = json.Unmarshal(body, &request) // a host also asks for other things, with no body
	write := map[string]func(hostCall) []string{
		"messages": messagesEvents, "responses": responsesEvents, "streamGenerateContent": geminiEvents,
	}[r.URL.Path[strings.LastIndexAny(r.URL.Path, "/:")+1:]]
	if write == nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range write(m.next(string(body), toolResults(request))) {
		var head struct{ Type string }
		if json.Unmarshal([]byte(event), &head) == nil && head.Type != "" {
			fmt.Fprintf(w, "event: %s\n", head.Type)
		}
		fmt.Fprintf(w, "data: %s\n\n", event)
	}
}

var (
	observeTool = regexp.MustCompile(`"name":"(\w*)observe"`)
	// Claude Code gives only the names of tools, until the model searches for them.
	deferredTool = regexp.MustCompile(`mcp__deskbot__\w+`)
)

const searchID = "call_for_schemas"

func (m *hostModel) next(request string, results []string) hostCall {
	listed := observeTool.FindStringSubmatch(request)
	if deferred := deferredTool.FindAllString(request, -1); listed == nil && deferred != nil && len(results) == 0 {
		return hostCall{searchID, "ToolSearch", `{"query":"select:` + strings.Join(deferred, ",") + `"}`}
	}
	results = slices.DeleteFunc(results, func(result string) bool { return strings.Contains(result, searchID) })
	if listed == nil { // a question on the side, such as for a title
		return hostCall{}
	}
	m.mu.Lock()
	m.results = results
	m.mu.Unlock()
	step := len(results)
	if step >= len(m.script) {
		return hostCall{}
	}
	var call action.Call
	if err := json.Unmarshal([]byte(m.script[step](append([]string{""}, results...)[step])), &call); err != nil {
		panic(err)
	}
	return hostCall{fmt.Sprint("call_", step), listed[1] + call.Name, string(call.Args)}
}

// toolResults finds the results in a conversation of any of the APIs.
func toolResults(v any) (results []string) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			results = append(results, toolResults(item)...)
		}
	case map[string]any:
		if v["type"] == "tool_result" || v["type"] == "function_call_output" || v["functionResponse"] != nil {
			return []string{allText(v)}
		}
		for _, key := range []string{"messages", "input", "contents", "content", "parts"} {
			results = append(results, toolResults(v[key])...)
		}
	}
	return results
}

func allText(v any) (text string) {
	switch v := v.(type) {
	case string:
		return v + "\n"
	case []any:
		for _, item := range v {
			text += allText(item)
		}
	case map[string]any:
		for _, item := range v {
			text += allText(item)
		}
	}
	return text
}

func messagesEvents(call hostCall) []string {
	block, delta, reason := `{"type":"text","text":""}`, `{"type":"text_delta","text":"Finished."}`, "end_turn"
	if call.name != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{}}`, call.id, call.name)
		delta, reason = `{"type":"input_json_delta","partial_json":`+quoted(call.args)+`}`, "tool_use"
	}
	return []string{
		`{"type":"message_start","message":{"id":"msg_` + call.id + `","type":"message","role":"assistant","model":"scripted",` +
			`"content":[],"usage":{"input_tokens":1,"output_tokens":1}}}`,
		`{"type":"content_block_start","index":0,"content_block":` + block + `}`,
		`{"type":"content_block_delta","index":0,"delta":` + delta + `}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"` + reason + `"},"usage":{"output_tokens":1}}`,
		`{"type":"message_stop"}`,
	}
}

func responsesEvents(call hostCall) []string {
	item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Finished."}]}`
	if call.name != "" {
		item = fmt.Sprintf(`{"type":"function_call","call_id":%q,"namespace":"mcp__deskbot","name":%q,"arguments":%s}`,
			call.id, call.name, quoted(call.args))
	}
	return []string{
		`{"type":"response.created","response":{"id":"r"}}`,
		`{"type":"response.output_item.done","item":` + item + `}`,
		`{"type":"response.completed","response":{"id":"r","usage":{"input_tokens":1,"output_tokens":1,"total_tokens":2}}}`,
	}
}

func geminiEvents(call hostCall) []string {
	part := `{"text":"Finished."}`
	if call.name != "" {
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, call.name, call.args)
	}
	return []string{`{"candidates":[{"content":{"role":"model","parts":[` + part + `]},"finishReason":"STOP"}]}`}
}
