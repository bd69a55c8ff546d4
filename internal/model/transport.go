package model

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"net"
	"net/http"
	"sync"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/diag"
	"deskbot/internal/proxy"
)

const (
	defaultTimeout = 5 * time.Minute
	defaultStall   = 2 * time.Minute
	connectTimeout = 4 * time.Second
	lookupTimeout  = 10 * time.Second // for a question about a model, rather than to one

	maxEvent = 16 << 20
	maxReply = 64 << 20
)

// httpClient follows no redirect: a screenshot or a key goes only where the user said.
var httpClient = sync.OnceValue(func() *http.Client {
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: proxy.Through(&http.Transport{
			DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout: 2 * connectTimeout,
			IdleConnTimeout:     time.Minute,
			ForceAttemptHTTP2:   true,
		}),
	}
})

// stream yields the JSON documents of a reply. Each is valid until the next.
type stream = iter.Seq2[[]byte, error]

func tooSlow(format string, limit time.Duration) error {
	return &Error{Kind: Stalled, Detail: fmt.Sprintf(format, limit)}
}

// exchange sends a request and hands the answer to read, within the time allowed for a reply.
func (c *Client) exchange(ctx context.Context, path string, body []byte, read func(stream) error) error {
	limit := c.settings.Timeout.Or(defaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, tooSlow("no whole reply within %s", limit))
	defer cancel()
	return c.exchangeWhileAlive(ctx, path, body, read)
}

// exchangeWhileAlive is exchange for as long as it takes, provided that the answer, once begun, keeps coming.
func (c *Client) exchangeWhileAlive(ctx context.Context, path string, body []byte, read func(stream) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	limit := c.settings.StallTimeout.Or(defaultStall)
	stall := time.AfterFunc(limit, func() { cancel(tooSlow("its reply stood still for %s", limit)) })
	stall.Stop() // reading a long prompt may take a slow machine much longer
	defer stall.Stop()

	response, err := c.send(ctx, path, body)
	if err == nil {
		defer response.Body.Close()
		begun := false
		body := &watchedReader{io.LimitReader(response.Body, maxReply), func() {
			if begun { // any byte shows life, be it a comment or a part of a long event
				stall.Reset(limit)
			}
		}}
		err = read(func(yield func([]byte, error) bool) {
			for event, err := range events(body) {
				begun = true
				stall.Reset(limit)
				if !yield(event, err) {
					return
				}
			}
		})
	}
	if err != nil && ctx.Err() != nil {
		if stalled, ok := errors.AsType[*Error](context.Cause(ctx)); ok {
			return stalled
		}
		return ctx.Err()
	}
	return err
}

// watchedReader reports each read that brings something.
type watchedReader struct {
	reader  io.Reader
	arrived func()
}

func (w *watchedReader) Read(p []byte) (int, error) {
	n, err := w.reader.Read(p)
	if n > 0 {
		w.arrived()
	}
	return n, err
}

// send posts body, or gets where there is none. Any status but success is an error.
func (c *Client) send(ctx context.Context, path string, body []byte) (*http.Response, error) {
	if err := c.findKey(); err != nil {
		return nil, err
	}
	method := http.MethodGet
	header := http.Header{}
	if body != nil {
		method = http.MethodPost
		header.Set("Content-Type", "application/json")
	}
	request, err := http.NewRequestWithContext(ctx, method, c.base.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header
	header.Set("User-Agent", "deskbot")
	if c.preset.API == config.MessagesAPI {
		header.Set("Anthropic-Version", anthropicVersion)
		header.Set("X-Api-Key", c.key)
	} else if c.key != "" {
		header.Set("Authorization", "Bearer "+c.key)
	}
	for name, value := range c.settings.Headers {
		header.Set(name, value)
	}
	response, err := httpClient().Do(request)
	if err != nil {
		return nil, connectionError(err)
	}
	diag.Log.Debug("model request", "host", c.base.Host, "path", path, "bytes", len(body), "status", response.StatusCode)
	if response.StatusCode/100 != 2 {
		defer response.Body.Close()
		return nil, statusError(response)
	}
	return response, nil
}

// fetch asks a question about the server's models, and decodes the answer.
func (c *Client) fetch(ctx context.Context, path string, question, answer any) error {
	limit := min(lookupTimeout, c.settings.Timeout.Or(defaultTimeout))
	ctx, cancel := context.WithTimeoutCause(ctx, limit, tooSlow("no answer within %s", limit))
	defer cancel()
	var body []byte
	if question != nil {
		body = action.Encode(question)
	}
	return c.exchangeWhileAlive(ctx, path, body, func(events stream) error {
		for event, err := range events {
			return decodeEvent(event, err, answer)
		}
		return errCut()
	})
}

// events splits a body into JSON documents, be they server-sent events, lines, or the one document of a server that
// does not stream. Servers' content types are not to be relied on.
func events(body io.Reader) stream {
	return func(yield func([]byte, error) bool) {
		reader := bufio.NewReader(body)
		for {
			first, _, err := reader.ReadRune()
			switch first {
			case ' ', '\t', '\r', '\n', '\ufeff':
				continue
			case '<':
				yield(nil, &Error{Kind: WrongAddress, Detail: "it answered with a web page"})
				return
			}
			if err != nil || reader.UnreadRune() != nil {
				return
			}
			if first == '{' {
				documents(reader, yield)
			} else {
				serverSentEvents(reader, yield)
			}
			return
		}
	}
}

// Both readers end quietly where the body breaks off: each API has its own last event, and its decoder misses that.

func documents(body io.Reader, yield func([]byte, error) bool) {
	decoder := json.NewDecoder(body)
	for {
		var document json.RawMessage
		if decoder.Decode(&document) != nil || !yield(document, nil) {
			return
		}
	}
}

func serverSentEvents(body io.Reader, yield func([]byte, error) bool) {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxEvent)
	var data []byte
	for lines.Scan() {
		piece, isData := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		if isData {
			data = append(data, bytes.TrimSpace(piece)...)
		}
		// An event ends at a blank line, which some servers leave out.
		if len(data) > 0 && (len(lines.Bytes()) == 0 || isData && (json.Valid(data) || string(data) == endOfChat)) {
			if !yield(data, nil) {
				return
			}
			data = data[:0]
		}
	}
}

// decodeEvent reads one of a stream's documents into v. A server may report a failure there, after status 200.
func decodeEvent(event []byte, err error, v any) error {
	if err != nil {
		return err
	}
	if serverError := parseServerError(event); serverError.given {
		return serverError.failure(serverError.status)
	}
	if err := json.Unmarshal(event, v); err != nil {
		return &Error{Kind: Flaky, Detail: "its reply cannot be read: " + err.Error()}
	}
	return nil
}
