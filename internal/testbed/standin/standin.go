// Package standin is a scripted model server for tests. It speaks all four APIs, and refuses what their makers'
// servers are documented to refuse. It tests the loop and the adapters; it is no evidence that a model can do a task.
package standin

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // pictures are decoded, as a real server does
	_ "image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	"deskbot/internal/action"
)

// T is the part of testing.T that a server needs.
type T interface {
	Cleanup(func())
	Fatalf(format string, args ...any)
}

// Request is what the model was sent, whichever API brought it.
type Request struct {
	Header   http.Header
	Body     []byte
	Model    string
	System   string
	Messages []string // the text of each, results included
	Tools    []string
	Pictures []image.Image
	Format   json.RawMessage // the schema that the reply is held to
	Cached   int             // how many of the messages came from the prompt cache

	marks     []int // the cache breakpoints, each as the number of messages before it
	looksBack bool  // they are Claude's
	loads     bool  // it only asks Ollama to load the model
}

// Text returns all the messages.
func (r Request) Text() string { return strings.Join(r.Messages, "\n") }

// Reply is what the model answers.
type Reply struct {
	Text, Reasoning string
	Calls           []Call
	TooLong         bool // it ends at the length limit

	Status int // a failure instead, with Text as its body
	Header map[string]string
	Cut    bool          // the connection drops before the last event
	Stall  bool          // the stream stands still before the last event
	Wait   time.Duration // for this long before the last event, the stream has only comments
}

// Call is a native tool call. Its arguments need not be JSON.
type Call struct{ Name, Args string }

// Step answers one request.
type Step func(Request) Reply

// Always is the step that gives this reply.
func Always(reply Reply) Step { return func(Request) Reply { return reply } }

// Say answers with text.
func Say(text string) Step { return Always(Reply{Text: text}) }

// Do answers with native calls, each written as an action: {"action":"click","target":{"text":"Save"}}.
func Do(actions ...string) Step { return Always(Calling(actions...)) }

// Done ends the task with success, and with no proof.
func Done() Step { return Do(`{"action":"done","summary":"finished","success":true}`) }

// Calling is the reply that Do gives.
func Calling(actions ...string) (reply Reply) {
	for _, text := range actions {
		var call action.Call
		if err := json.Unmarshal([]byte(text), &call); err != nil {
			panic(fmt.Sprintf("%s: %v", text, err))
		}
		reply.Calls = append(reply.Calls, Call{call.Name, string(call.Args)})
	}
	return reply
}

// Server is a model that follows a script. Set its fields before the first request.
type Server struct {
	*httptest.Server
	// Maker says whose further demands Chat Completions makes: openai, azure, deepseek, moonshot, gemini, mistral,
	// llama.cpp, or openrouter, which has Claude behind it.
	Maker string
	// Refuses maps a text to the message with which a request that holds it is refused.
	Refuses map[string]string

	Key          string   // the key that it demands, if any
	Models       []string // what it lists
	Capabilities []string // what it has, in Ollama's words
	Size         string   // of the model, in Ollama's words
	Context      int      // the most tokens that it takes, at four bytes each
	Template     string   // the model's chat template, if it has one
	Renderer     string   // Ollama's code that takes a template's place, if any
	OnGPU        float64  // how much of the model Ollama keeps there

	mu       sync.Mutex
	script   []Step
	requests []Request
	refusals []string
	issued   map[string]string // by the id of a call: what must come back with it
	cached   map[string]bool
	loaded   bool
}

// New starts a server on a loopback port. A request beyond the end of the script is refused.
func New(t T, script ...Step) *Server {
	s := &Server{
		Maker: "openai", Models: []string{"scripted"}, Capabilities: []string{"completion", "tools", "vision"},
		Size: "30B", Context: 131072, script: script, issued: map[string]string{},
		Template: "{{ range .Messages }}<{{ .Role }}>{{ .Content }}{{ end }}", OnGPU: 1, cached: map[string]bool{},
	}
	routes := http.NewServeMux()
	routes.Handle("POST /v1/chat/completions", s.handle(s.readChat, s.writeChat))
	routes.Handle("POST /v1/responses", s.handle(s.readResponses, s.writeResponses))
	routes.Handle("POST /v1/messages", s.handle(s.readMessages, s.writeMessages))
	routes.Handle("POST /api/chat", s.handle(s.readOllama, writeOllama))
	routes.HandleFunc("GET /v1/models", s.listModels)
	routes.HandleFunc("GET /api/tags", s.listModels)
	routes.HandleFunc("POST /api/show", s.show)
	routes.HandleFunc("POST /api/pull", s.pull)
	routes.HandleFunc("GET /api/ps", s.running)
	routes.HandleFunc("GET /api/v0/models", s.listLMStudio)
	routes.HandleFunc("GET /props", s.props)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.Maker == "azure" {
			http.StripPrefix("/openai", routes).ServeHTTP(w, r)
		} else {
			routes.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

// Close stops the server, without waiting for a stalled stream.
func (s *Server) Close() {
	s.CloseClientConnections()
	s.Server.Close()
}

// Settings returns the YAML of a model at this server, with further settings such as "vision: false".
func (s *Server) Settings(provider string, more ...string) string {
	own := []string{"provider: " + provider, "api_base: " + s.URL, "model_name: " + s.Models[0]}
	return "{" + strings.Join(append(own, more...), ", ") + "}"
}

// Config returns the line of a configuration that makes this server the model, over Chat Completions.
func (s *Server) Config(more ...string) string {
	return "model: " + s.Settings("openai", more...) + "\n"
}

// Then adds steps to the script.
func (s *Server) Then(steps ...Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, steps...)
}

// Requests returns those that reached the script.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Refusals returns why the other requests were refused.
func (s *Server) Refusals() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.refusals)
}

// A reader checks a request by the rules of an API, and fills in what it says. A writer returns the events of a reply,
// whose calls get the ids turn_0, turn_1 and so on. Both run under the server's lock.
type (
	reader func(*Request) error
	writer func(req Request, reply Reply, turn string) []string
)

func (s *Server) handle(read reader, write writer) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		req := Request{Header: r.Header}
		req.Body, _ = io.ReadAll(r.Body)
		if s.Key != "" && cmp.Or(r.Header.Get("X-Api-Key"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")) != s.Key {
			refuse(w, http.StatusUnauthorized, "Incorrect API key provided: "+r.Header.Get("Authorization"))
			return
		}
		step, turn, err := s.accept(&req, read)
		if err != nil {
			s.refuse(w, err.Error())
			return
		}
		reply := step(req)
		for name, value := range reply.Header {
			w.Header().Set(name, value)
		}
		if reply.Status != 0 {
			http.Error(w, reply.Text, reply.Status)
			return
		}
		s.mu.Lock()
		events := write(req, reply, turn)
		s.mu.Unlock()
		stream(w, r, events, reply)
	})
}

func stream(w http.ResponseWriter, r *http.Request, events []string, reply Reply) {
	send := func(text string) {
		_, _ = io.WriteString(w, text)
		_ = http.NewResponseController(w).Flush()
	}
	last := len(events) - 1
	send(strings.Join(events[:last], ""))
	for end := time.Now().Add(reply.Wait); time.Now().Before(end); {
		time.Sleep(50 * time.Millisecond)
		send(": keep-alive\n\n")
	}
	switch {
	case reply.Stall:
		<-r.Context().Done()
	case reply.Cut:
		panic(http.ErrAbortHandler)
	default:
		send(events[last])
	}
}

func (s *Server) accept(req *Request, read reader) (step Step, turn string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err = read(req)
	for text, message := range s.Refuses {
		if bytes.Contains(req.Body, []byte(text)) {
			err = errors.New(message)
		}
	}
	switch {
	case err != nil:
	case req.loads:
		s.loaded = true
		return Always(Reply{}), "", nil
	case !slices.Contains(s.Models, req.Model):
		err = fmt.Errorf("model %q not found", req.Model)
	case len(req.Pictures) > 0 && !slices.Contains(s.Capabilities, "vision"):
		err = fmt.Errorf("%s does not support image input", req.Model)
	case len(req.Tools) > 0 && !slices.Contains(s.Capabilities, "tools"):
		err = fmt.Errorf("%s does not support tools", req.Model)
	case req.tokens() > s.Context:
		err = fmt.Errorf("the input length exceeds the context length")
	case len(s.script) == 0:
		err = fmt.Errorf("the script has ended")
	}
	if err != nil {
		s.refusals = append(s.refusals, err.Error())
		return nil, "", err
	}
	s.useCache(req)
	step, s.script, s.requests = s.script[0], s.script[1:], append(s.requests, *req)
	return step, fmt.Sprintf("turn%d", len(s.requests)), nil
}

func (r Request) tokens() int { return (len(r.System) + len(r.Text())) / 4 }

// refuse rejects a request. OpenRouter keeps its provider's words in the metadata.
func (s *Server) refuse(w http.ResponseWriter, why string) {
	if s.Maker != "openrouter" {
		refuse(w, http.StatusBadRequest, why)
		return
	}
	raw := jsonf(`{"type":"error","error":{"type":"invalid_request_error","message":%s}}`, why)
	w.WriteHeader(http.StatusBadRequest)
	fmt.Fprint(w, jsonf(`{"error":{"message":"Provider returned error","code":400,"metadata":{"raw":%s}}}`, raw))
}

func refuse(w http.ResponseWriter, status int, why string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"error":{"type":"invalid_request_error","message":%s}}`, action.Encode(why))
}

// addPicture takes bare base64 or a data URL, and refuses a picture that some maker would shrink.
func (r *Request) addPicture(data string) error {
	raw, err := base64.StdEncoding.DecodeString(data[strings.IndexByte(data, ',')+1:])
	if err != nil {
		return err
	}
	picture, _, err := image.Decode(bytes.NewReader(raw))
	if err != nil {
		return err
	}
	if size := picture.Bounds().Size(); size.X*size.Y > 1_320_000 {
		return fmt.Errorf("a file of %v would be resized", size)
	}
	r.Pictures = append(r.Pictures, picture)
	return nil
}

// sse writes a server-sent event. Strings among the arguments are written as JSON.
func sse(format string, args ...any) string { return "data: " + jsonf(format, args...) + "\n\n" }

func jsonf(format string, args ...any) string {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = action.Encode(text)
		}
	}
	return fmt.Sprintf(format, args...)
}

// halves cuts a text in two, as a stream does.
func halves(text string) []string {
	runes := []rune(text)
	if len(runes) == 0 {
		return nil
	}
	return []string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
}

func callID(turn string, i int) string { return fmt.Sprintf("%s_%d", turn, i) }
