package server

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// lastCallTimeout is how long calls may still take once the input has ended, as it does at once behind `echo |`.
const lastCallTimeout = 3 * time.Second

// ServeStream is the MCP server on one pair of streams. It returns when the input or ctx ends.
func (s *Server) ServeStream(ctx context.Context, in io.Reader, out io.Writer) error {
	defer context.AfterFunc(ctx, s.end)() // the SDK waits for running calls before it returns
	err := s.newEndpoint().sdk.Run(ctx, &stream{
		in: bufio.NewReader(in), out: out, incoming: make(chan jsonrpc.Message),
		closed: make(chan struct{}), answered: make(chan struct{}, 1), open: map[jsonrpc.ID]bool{},
	})
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// stream is an mcp.Transport and its mcp.Connection. Unlike the SDK's, it answers a line that is no message with an
// error and goes on.
type stream struct {
	in       *bufio.Reader
	incoming chan jsonrpc.Message
	closed   chan struct{}
	closing  sync.Once
	answered chan struct{}

	mu   sync.Mutex
	out  io.Writer
	open map[jsonrpc.ID]bool // calls that have no answer yet
}

func (s *stream) Connect(context.Context) (mcp.Connection, error) {
	go s.scan()
	return s, nil
}

func (s *stream) SessionID() string { return "" }

func (s *stream) Close() error {
	s.closing.Do(func() { close(s.closed) })
	return nil
}

func (s *stream) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-s.incoming:
		return message, nil
	case <-s.closed:
		return nil, io.EOF
	}
}

func (s *stream) scan() {
	defer s.Close()
	for {
		line, err := s.readLine()
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		if len(line) > 0 {
			s.deliver(line)
		}
		if err != nil {
			break
		}
	}
	for deadline := time.After(lastCallTimeout); s.awaitsAnswers(); {
		select {
		case <-s.answered:
		case <-deadline:
			return
		}
	}
}

// readLine keeps no more of a line than shows that it is too long.
func (s *stream) readLine() (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = s.in.ReadSlice('\n')
		if len(line) <= maxBody {
			line = append(line, part...)
		}
	}
	return line, err
}

func (s *stream) deliver(line []byte) {
	message, err := jsonrpc.DecodeMessage(line)
	switch {
	case len(line) > maxBody:
		s.refuse(jsonrpc.CodeInvalidRequest, fmt.Sprintf("a message has at most %d MB", maxBody>>20))
	case err != nil && !json.Valid(line):
		s.refuse(jsonrpc.CodeParseError, "not valid JSON")
	case err != nil:
		s.refuse(jsonrpc.CodeInvalidRequest, "each line is one JSON-RPC 2.0 message")
	default:
		if call, ok := message.(*jsonrpc.Request); ok && call.IsCall() && call.Method != "subscriptions/listen" {
			s.mu.Lock()
			s.open[call.ID] = true
			s.mu.Unlock()
		}
		select {
		case s.incoming <- message:
		case <-s.closed:
		}
	}
}

func (s *stream) refuse(code int64, reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = json.NewEncoder(s.out).Encode(rpcAnswer{Version: "2.0", Error: &jsonrpc.Error{Code: code, Message: reason}})
}

func (s *stream) awaitsAnswers() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.open) > 0
}

func (s *stream) Write(_ context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err = s.out.Write(append(data, '\n'))
	if answer, ok := message.(*jsonrpc.Response); ok {
		delete(s.open, answer.ID)
		select {
		case s.answered <- struct{}{}:
		default:
		}
	}
	return err
}
