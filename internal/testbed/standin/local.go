package standin

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
)

// This file answers the questions that servers on the user's machine take about their models.

// builtInChatML is the template that llama.cpp reports for a model that has none.
const builtInChatML = "{%- for message in messages -%}\n" +
	"  {{- '<|im_start|>' + message.role + '\n' + message.content + '<|im_end|>\n' -}}\n" +
	"{%- endfor -%}\n{%- if add_generation_prompt -%}\n  {{- '<|im_start|>assistant\n' -}}\n{%- endif -%}"

func (s *Server) props(w http.ResponseWriter, r *http.Request) {
	if s.Maker != "llama.cpp" {
		http.NotFound(w, r)
		return
	}
	fmt.Fprint(w, jsonf(`{"default_generation_settings":{"n_ctx":%d},"modalities":{"vision":%t},"chat_template":%s,`+
		`"chat_template_caps":{"supports_tools":true,"supports_tool_calls":%t}}`,
		s.Context, slices.Contains(s.Capabilities, "vision"), cmp.Or(s.Template, builtInChatML), slices.Contains(s.Capabilities, "tools")))
}

func (s *Server) listLMStudio(w http.ResponseWriter, _ *http.Request) {
	kind := "llm"
	if slices.Contains(s.Capabilities, "vision") {
		kind = "vlm"
	}
	fmt.Fprint(w, jsonf(`{"data":[{"id":%s,"type":%s,"arch":"llama","state":"loaded","max_context_length":262144,`+
		`"loaded_context_length":%d}]}`, s.Models[0], kind, s.Context))
}

// running lists the model only once a request has loaded it, as Ollama does.
func (s *Server) running(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	const size = 4_000_000_000
	var entry []byte
	if s.loaded {
		entry = []byte(jsonf(`{"name":%s,"size":%d,"size_vram":%d}`, s.Models[0]+":latest", int64(size), int64(s.OnGPU*size)))
	}
	fmt.Fprintf(w, `{"models":[%s]}`, entry)
}
