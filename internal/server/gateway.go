package server

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"time"
	"unicode/utf8"

	"deskbot/internal/action"
)

const (
	maxBody      = 4 << 20
	bodyPatience = 30 * time.Second

	// sessionHeader names a caller, so that scripts on one machine keep their own windows, and keep them longer.
	sessionHeader = "Deskbot-Session"
	namedIdle     = 30 * time.Minute
	unnamedIdle   = time.Minute
)

func gatewayCaller(r *http.Request) identity {
	address, _, _ := net.SplitHostPort(r.RemoteAddr)
	if name := r.Header.Get(sessionHeader); name != "" {
		return identity{kind: "gateway", name: address + " " + name, idle: namedIdle}
	}
	return identity{kind: "gateway", name: address, idle: unnamedIdle}
}

// gatewayResult is a result with its pictures, at their full size.
type gatewayResult struct {
	action.Result
	Pictures []gatewayPicture `json:"pictures,omitempty"`
}

type gatewayPicture struct {
	PNG []byte     `json:"png"` // in base64
	Box action.Box `json:"bounding_box"`
}

func withPictures(result action.Result) gatewayResult {
	out := gatewayResult{Result: result}
	for _, picture := range result.Pictures {
		out.Pictures = append(out.Pictures, gatewayPicture{encodePNG(picture), action.BoxOf(picture.Bounds())})
	}
	return out
}

// serveAction is POST /gui/action.
func (s *Server) serveAction(w http.ResponseWriter, r *http.Request) {
	body, ok := readBody(w, r)
	if !ok {
		return
	}
	calls, isArray, err := action.ParseBatch(body)
	if err != nil {
		refuse(w, http.StatusBadRequest, err)
		return
	}
	results, status := s.relay(r.Context(), s.gatewayRequest(r), calls...)
	answers := make([]gatewayResult, len(results))
	for i, result := range results {
		answers[i] = withPictures(result)
	}
	if isArray {
		answer(w, status, answers)
	} else {
		answer(w, status, answers[0])
	}
}

func (s *Server) gatewayRequest(r *http.Request) request {
	from := gatewayCaller(r)
	return request{from: from, approver: s.peopleFor(from.kind)}
}

// relay performs a gateway's request, and returns at least one result and the HTTP status to answer with.
func (s *Server) relay(ctx context.Context, req request, calls ...action.Call) ([]action.Result, int) {
	// Unrelated scripts share an address. An alert or a look must not wait behind another's approval or long command.
	if s.busy(req.from) && s.onlyReads(ctx, calls) {
		req.from.name += " aside"
	}
	results, err := s.performCalls(ctx, req, calls...)
	switch {
	case errors.Is(err, errQueueFull):
		return []action.Result{failure(calls[0].Name, err)}, http.StatusTooManyRequests
	case err != nil:
		return []action.Result{failure(calls[0].Name, err)}, http.StatusOK
	}
	return results, http.StatusOK
}

func (s *Server) onlyReads(ctx context.Context, calls []action.Call) bool {
	for _, call := range calls {
		if tool, err := s.live.App().Engine.Tool(ctx, call.Name); err != nil || tool.Effect != action.Read {
			return false
		}
	}
	return true
}

// readBody answers by itself if it cannot return the body.
func readBody(w http.ResponseWriter, r *http.Request) ([]byte, bool) {
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(bodyPatience)) // every real connection supports it
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		refuse(w, http.StatusRequestEntityTooLarge, errTooLarge())
		return nil, false
	}
	// Decoding would turn Chinese in another encoding into replacement marks, and those would be typed.
	if err == nil && !utf8.Valid(body) {
		err = errors.New("it is not UTF-8; in PowerShell add -ContentType 'application/json; charset=utf-8'")
	}
	if err != nil {
		refuse(w, http.StatusBadRequest, action.Errorf(action.BadArguments, "the body cannot be read: %v", err))
		return nil, false
	}
	_ = control.SetReadDeadline(time.Time{})
	return bytes.TrimPrefix(body, []byte("\ufeff")), true
}

func errTooLarge() error {
	return action.Errorf(action.BadArguments, "a request has at most %d MB", maxBody>>20)
}

func answer(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "1")
	}
	w.WriteHeader(status)
	_, _ = w.Write(append(action.Encode(v), '\n')) // the caller has gone
}

func refuse(w http.ResponseWriter, status int, err error) {
	e := action.AsError(err)
	answer(w, status, struct {
		Error  action.Code `json:"error"`
		Detail string      `json:"detail"`
	}{e.Code, e.Detail})
}
