package standin

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"deskbot/internal/action"
)

func (s *Server) readOllama(req *Request) error {
	var body struct {
		Model    string
		Messages []struct {
			Role, Content, Thinking string
			Images                  []string
			ToolName                string `json:"tool_name"`
			ToolCallID              string `json:"tool_call_id"`
			ToolCalls               []struct {
				ID       string
				Function struct {
					Name      string
					Arguments map[string]json.RawMessage
				}
			} `json:"tool_calls"`
		}
		Tools []struct {
			Type     string
			Function function
		}
		Format, Think   json.RawMessage
		Stream          bool
		Truncate, Shift *bool
		Options         map[string]float64
	}
	errs := []error{action.DecodeStrict(req.Body, &body),
		unless(body.Think == nil || string(body.Think) == "false" || slices.Contains(s.Capabilities, "thinking"),
			"the model does not support thinking")}
	req.Model, req.Format = body.Model, body.Format
	req.loads = len(body.Messages) == 0
	for _, tool := range body.Tools {
		errs = append(errs, req.addTool(tool.Function.Name, tool.Function.Parameters))
	}
	for _, m := range body.Messages {
		if m.Role == "system" {
			req.System = m.Content
		} else {
			req.Messages = append(req.Messages, m.Content)
		}
		for _, data := range m.Images {
			errs = append(errs, unless(!strings.HasPrefix(data, "data:"), "illegal base64 data"), req.addPicture(data))
		}
	}
	for req.tokens() > int(cmp.Or(body.Options["num_ctx"], 4096)) && len(req.Messages) > 0 {
		if body.Truncate != nil && !*body.Truncate {
			return errors.New("the input length exceeds the context length")
		}
		req.Messages = req.Messages[1:] // in silence, as Ollama does
	}
	return errors.Join(errs...)
}

func writeOllama(req Request, reply Reply, _ string) (lines []string) {
	message := func(format string, args ...any) {
		lines = append(lines, `{"message":{"role":"assistant",`+jsonf(format, args...)+`},"done":false}`+"\n")
	}
	for _, piece := range halves(reply.Reasoning) {
		message(`"content":"","thinking":%s`, piece)
	}
	for _, piece := range halves(reply.Text) {
		message(`"content":%s`, piece)
	}
	for _, call := range reply.Calls { // older versions give no ids
		args := []byte(call.Args)
		if !json.Valid(args) {
			args = action.Encode(call.Args)
		}
		message(`"content":"","tool_calls":[{"function":{"name":%s,"arguments":%s}}]`, call.Name, args)
	}
	reason := "stop"
	if reply.TooLong {
		reason = "length"
	}
	return append(lines, jsonf(`{"message":{"role":"assistant","content":""},"done":true,"done_reason":%s,`+
		`"prompt_eval_count":%d,"eval_count":20}`, reason, 10+req.tokens())+"\n")
}

// listModels answers in OpenAI's form and Ollama's at once, as llama.cpp does.
func (s *Server) listModels(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var entries []string
	for _, name := range s.Models {
		entries = append(entries, jsonf(`{"id":%[1]s,"name":%[1]s}`, name))
	}
	fmt.Fprintf(w, `{"data":[%[1]s],"models":[%[1]s]}`, strings.Join(entries, ","))
}

func (s *Server) show(w http.ResponseWriter, _ *http.Request) {
	template := cmp.Or(s.Template, "{{ .Prompt }}")
	modelfile := "FROM weights\nTEMPLATE " + template + "\n"
	if s.Renderer != "" {
		modelfile += "RENDERER " + s.Renderer + "\n"
	}
	fmt.Fprint(w, jsonf(`{"template":%s,"modelfile":%s,"capabilities":%s,"details":{"family":"llama","parameter_size":%s},`+
		`"model_info":{"llama.context_length":%d}}`, template, modelfile, action.Encode(s.Capabilities), s.Size, s.Context))
}

func (s *Server) pull(w http.ResponseWriter, r *http.Request) {
	var wanted struct{ Model string }
	if err := json.NewDecoder(r.Body).Decode(&wanted); err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Models = append(s.Models, wanted.Model)
	fmt.Fprint(w, `{"status":"pulling manifest"}
{"status":"pulling 1a2b","total":2000000000,"completed":500000000}
{"status":"pulling 1a2b","total":2000000000,"completed":2000000000}
{"status":"success"}
`)
}
