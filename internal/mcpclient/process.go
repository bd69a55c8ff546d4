package mcpclient

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/proc"
)

const (
	maxMessage   = 32 << 20
	maxLastWords = 1500
	exitTimeout  = 500 * time.Millisecond
)

// process is a running server, as an mcp.Transport and its mcp.Connection. The SDK's own would end the session at the
// first line of output that is no message, and leave the server's children running.
type process struct {
	cmd     *proc.Cmd
	stdin   io.WriteCloser
	stdout  *os.File
	lines   *bufio.Scanner
	writing sync.Mutex
	stderr  tailBuffer // standard error, and whatever on standard output is no message
	hungUp  atomic.Bool
	exited  chan struct{}
}

func startProcess(c config.MCPServer, env []string) (*process, error) {
	p := &process{cmd: proc.Command(context.Background(), c.Command, c.Args...), exited: make(chan struct{})}
	// A pipe of our own, because Wait would close one of its making before the last messages were read.
	stdout, childEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childEnd.Close()
	p.cmd.Env, p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = env, c.Dir, childEnd, &p.stderr
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		stdout.Close()
		if _, dirErr := os.Stat(c.Dir); dirErr == nil && (errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist)) {
			return nil, fmt.Errorf("there is no program %q: install it, or give its full path as command", c.Command)
		}
		return nil, fmt.Errorf("cannot start %q in %s: %w", c.Command, c.Dir, err)
	}
	p.stdout, p.lines = stdout, bufio.NewScanner(stdout)
	p.lines.Buffer(nil, maxMessage)
	go func() {
		_ = p.cmd.Wait() // explain reads the exit status
		close(p.exited)
	}()
	return p, nil
}

func (p *process) Connect(context.Context) (mcp.Connection, error) { return p, nil }
func (p *process) SessionID() string                               { return "" }

func (p *process) Read(context.Context) (jsonrpc.Message, error) {
	for p.lines.Scan() {
		line := p.lines.Bytes()
		if start := bytes.IndexByte(line, '{'); start >= 0 { // a banner may lack its line break
			if message, err := jsonrpc.DecodeMessage(bytes.Clone(line[start:])); err == nil {
				return message, nil
			}
		}
		fmt.Fprintf(&p.stderr, "%s\n", line)
	}
	if errors.Is(p.lines.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("it sent a message of more than %d MB", maxMessage>>20)
	}
	p.hungUp.Store(true)
	return nil, cmp.Or(p.lines.Err(), io.EOF)
}

func (p *process) Write(ctx context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	written := make(chan error, 1)
	go func() { // a server that has stopped reading would block this for good
		p.writing.Lock()
		defer p.writing.Unlock()
		_, err := p.stdin.Write(append(data, '\n'))
		written <- err
	}()
	select {
	case err := <-written:
		if err != nil {
			p.hungUp.Store(true)
		}
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Close asks the server to exit, by ending its input, and does not wait long.
func (p *process) Close() error {
	p.stdin.Close()
	go func() {
		select {
		case <-p.exited:
		case <-time.After(exitTimeout):
			p.cmd.Kill()
		}
	}()
	return nil
}

// end returns once the server and its children are gone.
func (p *process) end() {
	if p != nil {
		p.Close()
		<-p.exited
		p.stdout.Close()
	}
}

func (p *process) explain(err error) error {
	if p == nil {
		return err
	}
	if p.hungUp.Load() && action.CodeOf(err) == action.ToolFailed && refusal(err) == nil {
		p.end()
		err = fmt.Errorf("its program ended (%v)", p.cmd.ProcessState)
	}
	if stderr := p.stderr.String(); stderr != "" {
		return fmt.Errorf("%w; it last printed %q", err, stderr)
	}
	return err
}

// tailBuffer keeps the end of what is written to it.
type tailBuffer struct {
	mu   sync.Mutex
	text []byte
}

func (w *tailBuffer) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.text = append(w.text, data[max(0, len(data)-maxLastWords):]...)
	w.text = w.text[max(0, len(w.text)-maxLastWords):]
	return len(data), nil
}

func (w *tailBuffer) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(string(w.text), ""))
}
