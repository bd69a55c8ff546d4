// Package queue shares batches between desktops through NATS JetStream. A work queue hands the rows out, and may do so
// twice. What keeps a row from being entered twice is its key in a key-value bucket, which changes only by
// compare-and-set: no input is sent before the server has acknowledged that the key says "sending" for this attempt.
package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/poll"
)

// format is the version of what is kept on the server.
const format = 1

const (
	workStream    = "DESKBOT_WORK"
	workersBucket = "deskbot_workers"
	workSubject   = "deskbot.work."

	// DefaultLease is how long a worker may be silent before its row is taken over or is in doubt.
	DefaultLease = 24 * time.Second

	requestTimeout = 5 * time.Second
	retryPause     = 200 * time.Millisecond
)

// Queue is a connection to the server.
type Queue struct {
	conn     *nats.Conn
	js       jetstream.JetStream
	work     jetstream.Stream
	index    jetstream.KeyValue // ledgers and the heads of batches
	rows     jetstream.KeyValue // the state of each row that has been begun or decided
	parts    jetstream.KeyValue // what is too large for one value
	workers  jetstream.KeyValue // who is at work; its keys expire
	lease    time.Duration
	replicas int

	reconnects atomic.Int64
}

// Options say how to connect.
type Options struct {
	config.Queue
	Token   string
	Patient bool              // wait for a server that is not up yet
	Lease   time.Duration     // DefaultLease if zero. It is the same for all who share a server
	Say     func(line string) // told when the connection is lost and when it is back; may be nil
}

func (o Options) say(line string) {
	if o.Say != nil {
		o.Say(line)
	}
}

func (o Options) sayAway() { o.say("the queue's server is out of reach; waiting for it") }

// Connect reaches the server, and makes deskbot's streams there if they are missing. A connection that is lost later
// comes back by itself.
func Connect(ctx context.Context, opts Options) (q *Queue, err error) {
	q = &Queue{lease: opts.Lease, replicas: max(1, opts.Replicas)}
	if q.lease == 0 {
		q.lease = DefaultLease
	}
	for tries := 0; ; tries++ {
		q.conn, err = nats.Connect(opts.URL, q.connectOptions(opts)...)
		_, absent := errors.AsType[*net.OpError](err)
		if !opts.Patient || !absent && !errors.Is(err, nats.ErrNoServers) {
			break
		}
		if tries == 0 {
			opts.sayAway()
		}
		if err := poll.Sleep(ctx, time.Second); err != nil {
			return nil, err
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the queue's server cannot be reached (%w); check queue.url, the token and the certificate", err)
	}
	if err := q.prepare(ctx); err != nil {
		q.conn.Close()
		return nil, fmt.Errorf("the queue cannot be set up on its server (%w); check that JetStream is enabled there", err)
	}
	return q, nil
}

func (q *Queue) connectOptions(opts Options) []nats.Option {
	options := []nats.Option{
		nats.Name("deskbot"), nats.Timeout(requestTimeout), nats.MaxReconnects(-1), nats.ReconnectWait(retryPause), nats.IgnoreAuthErrorAbort(),
		nats.ReconnectBufSize(-1), // a write is not to turn up long after it was given up
		nats.PingInterval(requestTimeout), nats.NoCallbacksAfterClientClose(),
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}), // each request reports its own failure
		nats.DisconnectErrHandler(func(*nats.Conn, error) { opts.sayAway() }),
		nats.ReconnectHandler(func(*nats.Conn) {
			q.reconnects.Add(1)
			opts.say("the queue's server is back")
		}),
	}
	if opts.Token != "" {
		options = append(options, nats.Token(opts.Token))
	}
	if opts.Credentials != "" {
		options = append(options, nats.UserCredentials(opts.Credentials))
	}
	if opts.CA != "" {
		options = append(options, nats.RootCAs(opts.CA))
	}
	if opts.Cert != "" {
		options = append(options, nats.ClientCert(opts.Cert, opts.Key))
	}
	return options
}

func (q *Queue) prepare(ctx context.Context) (err error) {
	if q.js, err = jetstream.New(q.conn, jetstream.WithPublishAsyncTimeout(time.Minute)); err != nil {
		return err
	}
	for _, b := range []struct {
		bucket *jetstream.KeyValue
		name   string
		ttl    time.Duration
	}{{&q.index, "deskbot_index", 0}, {&q.rows, "deskbot_rows", 0}, {&q.parts, "deskbot_parts", 0}, {&q.workers, workersBucket, q.lease}} {
		*b.bucket, err = q.js.KeyValue(ctx, b.name)
		if errors.Is(err, jetstream.ErrBucketNotFound) {
			*b.bucket, err = q.js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: b.name, TTL: b.ttl, Replicas: q.replicas})
		}
		if err != nil {
			return err
		}
	}
	q.work, err = q.js.Stream(ctx, workStream)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		q.work, err = q.js.CreateStream(ctx, jetstream.StreamConfig{
			Name: workStream, Subjects: []string{workSubject + "*"}, Retention: jetstream.WorkQueuePolicy, Replicas: q.replicas,
		})
	}
	return err
}

// Close ends the connection.
func (q *Queue) Close() error {
	_ = q.conn.FlushTimeout(time.Second) // an acknowledgement that is lost only makes a row come round again
	q.conn.Close()
	return nil
}

// Exposed reports a connection that leaves this machine without TLS.
func (q *Queue) Exposed() bool {
	_, err := q.conn.TLSConnectionState()
	server, _ := netip.ParseAddrPort(q.conn.ConnectedAddr())
	return err != nil && server.IsValid() && !server.Addr().IsLoopback()
}

// now reads the server's clock, which stamps the keys. The desktops' clocks are never compared with it.
func (q *Queue) now(ctx context.Context) (time.Time, error) {
	stream, err := q.js.Stream(ctx, workStream)
	if err != nil {
		return time.Time{}, err
	}
	if stream.CachedInfo().TimeStamp.IsZero() {
		return time.Time{}, action.Errorf(action.BadArguments, "the queue needs nats-server 2.10 or later")
	}
	return stream.CachedInfo().TimeStamp, nil
}

// insist calls try until the server has answered or ctx ends. Try must be safe to repeat after a lost answer. An error
// with one of deskbot's codes is an answer.
func insist(ctx context.Context, try func(context.Context) error) error {
	for {
		once, cancel := context.WithTimeout(ctx, requestTimeout)
		err := try(once)
		cancel()
		if _, final := errors.AsType[*action.Error](err); err == nil || final {
			return err
		}
		if poll.Sleep(ctx, retryPause) != nil {
			return fmt.Errorf("the queue's server has not answered (%w): %w", err, ctx.Err())
		}
	}
}

func unreadable(name string) error {
	return action.Errorf(action.BadArguments, "the queue's entry %s is damaged, or is from a newer deskbot; use that one", name)
}

// read decodes a key's value. It returns nil for a key that is not there.
func read(ctx context.Context, bucket jetstream.KeyValue, key string, value any) (jetstream.KeyValueEntry, error) {
	entry, err := bucket.Get(ctx, key)
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		return nil, nil //nolint:nilnil // as documented
	}
	if err == nil && json.Unmarshal(entry.Value(), value) != nil {
		return nil, unreadable(key)
	}
	return entry, err
}

// readAll visits the keys that match a pattern, in the order in which they were last written.
func readAll[T any](ctx context.Context, bucket jetstream.KeyValue, pattern string, visit func(jetstream.KeyValueEntry, T)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watcher, err := bucket.Watch(ctx, pattern)
	if err != nil {
		return err
	}
	// The watcher's own mark counts entries, so it may come early if keys are written meanwhile.
	for marked, behind := false, false; !marked || behind; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(3 * requestTimeout):
			return nats.ErrTimeout
		case entry, open := <-watcher.Updates():
			if !open {
				return nats.ErrConnectionClosed
			}
			if entry == nil {
				marked = true
				continue
			}
			behind = entry.Delta() > 0
			var value T
			if json.Unmarshal(entry.Value(), &value) != nil {
				return unreadable(entry.Key())
			}
			visit(entry, value)
		}
	}
	return nil
}

// subjects lists what follows the prefix in the subjects of a stream that have messages.
func (q *Queue) subjects(ctx context.Context, name, prefix string) (all []string, err error) {
	stream, err := q.js.Stream(ctx, name)
	if err != nil {
		return nil, err
	}
	info, err := stream.Info(ctx, jetstream.WithSubjectFilter(prefix+"*"))
	if err != nil {
		return nil, err
	}
	for subject := range info.State.Subjects {
		all = append(all, strings.TrimPrefix(subject, prefix))
	}
	return all, nil
}

// conflict reports a compare-and-set that somebody else has got ahead of.
func conflict(err error) bool {
	failure, ok := errors.AsType[*jetstream.APIError](err)
	const wrongSequenceInCluster = 10164
	return ok && (failure.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence || failure.ErrorCode == wrongSequenceInCluster)
}
