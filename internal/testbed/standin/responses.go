package standin

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"deskbot/internal/action"
)

type item struct {
	Type, ID, Status, Role string
	Name, Arguments        string
	CallID                 string `json:"call_id"`
	Output                 json.RawMessage
	Encrypted              string `json:"encrypted_content"`
	Summary                []struct{ Type, Text string }
	Content                []itemPart
}

type itemPart struct {
	Type, Text, Detail string
	ImageURL           string      `json:"image_url"`
	Breakpoint         *breakpoint `json:"prompt_cache_breakpoint"`
}

type breakpoint struct{ Mode string }

func (s *Server) readResponses(req *Request) error {
	var body struct {
		Model, Instructions string
		Input               []item
		Tools               []struct {
			Type string
			function
			Strict *bool
		}
		Include         []string
		Reasoning       struct{ Effort, Summary, Context string }
		CacheKey        string `json:"prompt_cache_key"`
		MaxOutputTokens int    `json:"max_output_tokens"`
		Temperature     *float64
		Store           *bool
		Stream          bool
	}
	errs := []error{action.DecodeStrict(req.Body, &body),
		unless(body.Store != nil && !*body.Store, "the conversation would be stored")}
	req.Model, req.System = body.Model, body.Instructions
	for _, tool := range body.Tools {
		errs = append(errs, req.addTool(tool.Name, tool.Parameters),
			unless(tool.Strict != nil && !*tool.Strict, "in strict mode every property is required"))
	}
	var calls pairing
	var reasoned string
	for _, it := range body.Input {
		switch it.Type {
		case "reasoning":
			reasoned = it.Encrypted
			errs = append(errs, unless(it.Encrypted != "" && it.Summary != nil, "the item was not found: items are not stored"))
		case "function_call":
			errs = append(errs, calls.call(it.CallID, it.Name, []byte(it.Arguments)),
				unless(s.issued[it.CallID] == "" || s.issued[it.CallID] == reasoned, "a call came without its reasoning item"))
		case "function_call_output":
			var text string
			if json.Unmarshal(it.Output, &text) == nil {
				it.Content = []itemPart{{Type: "input_text", Text: text}}
			} else {
				errs = append(errs, action.DecodeStrict(it.Output, &it.Content))
			}
			errs = append(errs, calls.answer(it.CallID), req.addItem(it))
		default:
			errs = append(errs, calls.settled(), req.addItem(it))
		}
	}
	return errors.Join(append(errs, calls.settled())...)
}

func (r *Request) addItem(it item) error {
	var text string
	var errs []error
	for _, part := range it.Content {
		errs = append(errs, unless((it.Role == "assistant") == (part.Type == "output_text"), "a part does not suit its role"))
		if text += part.Text; part.Type == "input_image" {
			errs = append(errs, r.addPicture(part.ImageURL))
		}
	}
	r.Messages = append(r.Messages, text)
	r.mark(slices.ContainsFunc(it.Content, func(part itemPart) bool { return part.Breakpoint != nil }))
	return errors.Join(errs...)
}

func (s *Server) writeResponses(req Request, reply Reply, turn string) []string {
	var items []string
	var encrypted string
	if reply.Reasoning != "" {
		if strings.Contains(string(req.Body), "reasoning.encrypted_content") {
			encrypted = "sealed " + turn
		}
		var summary []byte
		if strings.Contains(string(req.Body), `"summary":"auto"`) {
			summary = []byte(jsonf(`{"type":"summary_text","text":%s}`, reply.Reasoning))
		}
		items = append(items, jsonf(`{"type":"reasoning","id":%s,"encrypted_content":%s,"summary":[%s]}`, "rs_"+turn, encrypted, summary))
	}
	if reply.Text != "" {
		items = append(items, jsonf(`{"type":"message","id":%s,"role":"assistant","content":[{"type":"output_text","text":%s}]}`,
			"msg_"+turn, reply.Text))
	}
	for i, call := range reply.Calls {
		id := callID(turn, i)
		s.issued[id] = encrypted
		items = append(items, jsonf(`{"type":"function_call","id":%s,"call_id":%s,"name":%s,"arguments":%s}`, "fc_"+id, id, call.Name, call.Args))
	}
	events := []string{"event: response.created\n" + sse(`{"type":"response.created","response":{"status":"in_progress","error":null}}`)}
	for _, it := range items {
		events = append(events, sse(`{"type":"response.output_item.done","item":%s}`, []byte(it)))
	}
	status := "completed"
	if reply.TooLong {
		status = "incomplete"
	}
	return append(events, sse(`{"type":%s,"response":{"status":%s,"error":null,"output":[%s],"usage":{"input_tokens":%d,`+
		`"output_tokens":20,"input_tokens_details":{"cached_tokens":7}}}}`,
		"response."+status, status, []byte(strings.Join(items, ",")), 10+req.tokens()))
}
