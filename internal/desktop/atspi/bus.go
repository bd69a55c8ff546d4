package atspi

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"deskbot/internal/diag"
)

// The interfaces, and the object at the top of each program.
const (
	accessible = "org.a11y.atspi.Accessible"
	component  = "org.a11y.atspi.Component"
	table      = "org.a11y.atspi.Table"
	textual    = "org.a11y.atspi.Text"

	daemonName = "org.freedesktop.DBus"
	daemonPath = "/org/freedesktop/DBus"
	rootPath   = "/org/a11y/atspi/accessible/root"
	nullPath   = "/org/a11y/atspi/null"
)

// ref names an accessible object.
type ref struct{ bus, path string }

func (r ref) isNull() bool { return r.bus == "" || r.path == "" || r.path == nullPath }

// A program sends each answer by itself. While it has many more to give, they are left to gather and are read at once.
const (
	manyCalls  = 48
	gatherTime = 500 * time.Microsecond
)

// link is a connection to the accessibility bus, or straight to one program. It gathers the many small calls of a
// tree walk into few writes, and never blocks a caller, even if the program at the other end has stopped.
type link struct {
	socket net.Conn
	closed chan struct{}
	crowd  atomic.Pointer[crowd] // the last that was read

	mu      sync.Mutex
	serial  uint32
	waiting map[uint32]chan<- *reply
	unsent  []byte
	writing bool
}

// dial connects to a D-Bus address.
func dial(ctx context.Context, address string) (*link, error) {
	path, err := socketPath(address)
	if err != nil {
		return nil, err
	}
	socket, err := new(net.Dialer).DialContext(ctx, "unix", path)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })() // the handshake knows no deadline
	reader := bufio.NewReaderSize(socket, 64<<10)
	_, _ = fmt.Fprintf(socket, "\x00AUTH EXTERNAL %x\r\n", strconv.Itoa(os.Geteuid())) // a failure shows in the answer
	if line, err := reader.ReadString('\n'); !strings.HasPrefix(line, "OK") {
		_ = socket.Close()
		return nil, cmp.Or(ctx.Err(), err, errors.New("it belongs to another user"))
	}
	l := &link{socket: socket, closed: make(chan struct{}), waiting: map[uint32]chan<- *reply{}, unsent: []byte("BEGIN\r\n")}
	go diag.Contain(func() { l.receive(reader) }) //nolint:errcheck // the link closes, which fails the calls that wait
	return l, nil
}

func socketPath(address string) (string, error) {
	first, _, _ := strings.Cut(strings.TrimPrefix(address, "unix:"), ";")
	for part := range strings.SplitSeq(first, ",") {
		key, value, _ := strings.Cut(part, "=")
		switch key {
		case "path":
			return url.PathUnescape(value)
		case "abstract":
			return url.PathUnescape("@" + value)
		}
	}
	return "", fmt.Errorf("%q is not the address of a local bus", address)
}

func (l *link) close() {
	if l != nil {
		_ = l.socket.Close()
	}
}

func (l *link) isOpen() bool {
	if l == nil {
		return false
	}
	select {
	case <-l.closed:
		return false
	default:
		return true
	}
}

func (l *link) receive(reader *bufio.Reader) {
	defer close(l.closed)
	defer l.close()
	for behind := 0; ; {
		if behind > manyCalls && reader.Buffered() == 0 {
			time.Sleep(gatherTime)
		}
		head, err := reader.Peek(fixedHeader)
		if err != nil || messageLength(head) > maxMessage {
			return
		}
		message := make([]byte, messageLength(head))
		if _, err := io.ReadFull(reader, message); err != nil {
			return
		}
		r := decodeReply(message)
		l.mu.Lock()
		if caller, ok := l.waiting[r.serial]; ok {
			delete(l.waiting, r.serial)
			caller <- r
		}
		behind = len(l.waiting)
		l.mu.Unlock()
	}
}

func (l *link) send(to ref, method string, args []any) chan *reply {
	answer, dot := make(chan *reply, 1), strings.LastIndexByte(method, '.')
	l.mu.Lock()
	defer l.mu.Unlock()
	l.serial = max(l.serial+1, 1)
	l.waiting[l.serial] = answer
	l.unsent = append(l.unsent, encodeCall(l.serial, to, method[:dot], method[dot+1:], args)...)
	if !l.writing {
		l.writing = true
		go l.flush()
	}
	return answer
}

func (l *link) flush() {
	for {
		runtime.Gosched() // let the other callers add theirs
		l.mu.Lock()
		batch := l.unsent
		l.unsent, l.writing = nil, len(batch) > 0
		l.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		if _, err := l.socket.Write(batch); err != nil {
			l.close()
		}
	}
}

// answer is a call under way. Asking several things before reading any answer saves round trips.
type answer[T result] struct {
	ctx   context.Context
	link  *link
	reply chan *reply
}

func ask[T result](ctx context.Context, l *link, r ref, method string, args ...any) answer[T] {
	if ctx.Err() != nil {
		return answer[T]{ctx: ctx, link: l}
	}
	return answer[T]{ctx, l, l.send(r, method, args)}
}

func askProperty[T result](ctx context.Context, l *link, r ref, iface, name string) answer[T] {
	return ask[T](ctx, l, r, daemonName+".Properties.Get", iface, name)
}

// get waits for the answer.
func (a answer[T]) get() (none T, err error) {
	select {
	case r := <-a.reply:
		unread := *r
		a.reply <- r // for whoever asks again
		return decode[T](&unread)
	case <-a.link.closed:
		return none, io.ErrClosedPipe
	case <-a.ctx.Done():
		return none, a.ctx.Err()
	}
}

// value is get for what a control may lack: it returns the zero value then.
func (a answer[T]) value() T {
	value, _ := a.get()
	return value
}
