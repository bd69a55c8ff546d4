package queue_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/poll"
	"deskbot/internal/queue"
	"deskbot/internal/queue/queuetest"
)

var seeds = flag.Int("seeds", 3, "how many seeds the property test tries")

const lease = 600 * time.Millisecond

type rig struct {
	*testing.T
	server *queuetest.Server
	q      *queue.Queue
	batch  string
}

func work(line int) queue.Work { return queue.Work{Line: line, Values: [][]string{{"x"}}} }

func newRig(t *testing.T, rows int) *rig {
	t.Parallel()
	r := &rig{T: t, server: queuetest.Start(t), batch: queue.NewID()}
	r.q = r.server.Connect(t, lease)
	l, err := r.q.Ledger(t.Context(), "r", "steps")
	r.must(err)
	var all []queue.Work
	for line := range rows {
		all = append(all, work(line))
	}
	r.must(r.q.Add(t.Context(), l, queue.Batch{ID: r.batch}, nil, all))
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) join(home string) *queue.Feed {
	w := r.q.Enlist(home)
	r.Cleanup(w.Leave)
	feed, err := w.Join(r.Context(), r.batch)
	r.must(err)
	r.Cleanup(feed.Close)
	return feed
}

func (r *rig) next(feed *queue.Feed) (c *queue.Claim) {
	r.Helper()
	r.must(poll.Until(r.Context(), time.Minute, func() (err error) {
		if c, err = feed.Next(r.Context()); errors.Is(err, queue.ErrNoRow) {
			return poll.Retry(err)
		}
		return err
	}))
	r.Cleanup(c.Freeze)
	return c
}

func (r *rig) await(line int, mark queue.Mark) (s queue.State) {
	r.Helper()
	r.must(poll.Until(r.Context(), time.Minute, func() error {
		states, err := r.q.States(r.Context(), r.batch)
		if s = states[line]; s.Mark != mark {
			return poll.Retry(fmt.Errorf("line %d is %q, not %q: %w", line, s.Mark, mark, err))
		}
		return nil
	}))
	return s
}

// begunAndFrozen returns a claim whose row has come to be in doubt.
func (r *rig) begunAndFrozen(home string) (*queue.Claim, queue.State) {
	c := r.next(r.join(home))
	r.must(c.Begin(r.Context(), "run", nil))
	c.Freeze()
	return c, r.await(c.Line, queue.InDoubt)
}

func TestARowThatWasNotBegunIsTakenOverOnNATS(t *testing.T) {
	r := newRig(t, 1)
	frozen := r.next(r.join(t.TempDir()))
	frozen.Freeze()
	r.must(r.next(r.join(t.TempDir())).Begin(t.Context(), "second", nil))
	if err := frozen.Begin(t.Context(), "first", nil); !errors.Is(err, queue.ErrTaken) {
		t.Fatalf("the thawed worker may begin too: %v", err)
	}
}

func TestAThawedWorkerSendsNoMoreOfARowInDoubtOnNATS(t *testing.T) {
	r := newRig(t, 1)
	frozen, seen := r.begunAndFrozen(t.TempDir())
	if err := frozen.Check(t.Context()); !errors.Is(err, queue.ErrLapsed) {
		t.Fatalf("it may go on: %v", err)
	}
	_, err := r.q.Redo(t.Context(), r.batch, work(0), seen)
	r.must(err)
	r.must(frozen.Settle(t.Context(), queue.State{Mark: queue.InDoubt}))
	r.await(0, queue.Pending)
	r.must(r.next(r.join(t.TempDir())).Begin(t.Context(), "second", nil))
}

func TestALateDoneOverridesARedoOnNATS(t *testing.T) {
	r := newRig(t, 1)
	frozen, seen := r.begunAndFrozen(t.TempDir())
	_, err := r.q.Redo(t.Context(), r.batch, work(0), seen)
	r.must(err)
	r.must(frozen.Settle(t.Context(), queue.State{Mark: queue.Done}))
	if c, err := r.join(t.TempDir()).Next(t.Context()); !errors.Is(err, queue.ErrNoRow) {
		t.Fatalf("the row is handed out again: %v, %v", c, err)
	}
	if changed, _ := r.q.Skip(t.Context(), r.batch, 0, seen); changed {
		t.Fatal("a decision on an earlier state counts")
	}
}

func TestTheWitnessReportsARowThatTheServerMissedOnNATS(t *testing.T) {
	r, home := newRig(t, 1), t.TempDir()
	cutOff, _ := r.begunAndFrozen(home)
	r.server.Kill()
	ctx, cancel := context.WithTimeout(t.Context(), lease)
	defer cancel()
	if cutOff.Settle(ctx, queue.State{Mark: queue.Done}) == nil {
		t.Fatal("a server that is gone has answered")
	}
	r.server.Start()
	_, _ = r.join(home).Next(t.Context())
	r.await(0, queue.Done)
}

func TestTheWitnessOutlastsAServerThatLostWritesOnNATS(t *testing.T) {
	r, home, backup := newRig(t, 2), t.TempDir(), t.TempDir()
	r.server.Kill()
	r.must(os.CopyFS(backup, os.DirFS(r.server.Store)))
	r.server.Start()
	feed := r.join(home)
	c := r.next(feed)
	r.must(c.Begin(t.Context(), "run", nil))
	r.must(c.Settle(t.Context(), queue.State{Mark: queue.Done}))
	c.Release()
	r.server.Kill()
	r.server.Store = backup
	r.server.Start()
	if again := r.next(r.join(home)); again.Line == c.Line {
		t.Fatal("the row is handed out again")
	}
	r.await(c.Line, queue.Done)
}

func TestOfTwoBatchesJudgedTogetherOneIsRefusedOnNATS(t *testing.T) {
	r := newRig(t, 1)
	l, err := r.q.Ledger(t.Context(), "renamed", "steps")
	r.must(err)
	r.must(r.q.Add(t.Context(), l, queue.Batch{ID: queue.NewID()}, nil, []queue.Work{work(1)}))
	if err := r.q.Add(t.Context(), l, queue.Batch{ID: queue.NewID()}, nil, []queue.Work{work(1)}); action.CodeOf(err) != action.Busy {
		t.Fatal(err)
	}
	if open, err := r.q.Unfinished(t.Context()); len(open) != 2 || open[0].ID != r.batch || len(l.Batches) != 1 {
		t.Fatalf("%v, %v, after %v", open, err, l.Batches)
	}
}

func TestTheServerWantsTheTokenAndIsKnownByItsCertificateOnNATS(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	cmd := exec.CommandContext(t.Context(), "openssl", strings.Fields("req -x509 -newkey rsa:2048 -nodes -days 3650 -keyout key.pem -out cert.pem "+
		"-subj /CN=deskbot-queue -addext subjectAltName=IP:127.0.0.1")...)
	cmd.Dir = folder
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	server := queuetest.New(t, fmt.Sprintf("tls { cert_file: %q, key_file: %q }", folder+"/cert.pem", folder+"/key.pem"))
	server.Start()
	for _, c := range []struct {
		ca, token string
		ok        bool
	}{{folder + "/cert.pem", queuetest.Token, true}, {folder + "/cert.pem", "wrong", false}, {"", queuetest.Token, false}} {
		q, err := queue.Connect(t.Context(), queue.Options{Queue: config.Queue{URL: "tls://" + server.Address, CA: c.ca}, Token: c.token, Patient: true})
		if (err == nil) != c.ok {
			t.Errorf("%+v: %v", c, err)
		}
		if err == nil {
			_ = q.Close()
		}
	}
}

// program counts the saves of each row.
type program struct {
	sync.Mutex
	saves map[int]int
}

// attempt takes a row through its steps, and may die, freeze or fail before any of them.
func (p *program) attempt(ctx context.Context, c *queue.Claim, random *rand.Rand) {
	dies := func() bool {
		switch random.IntN(14) {
		case 0:
			c.Freeze()
			return true
		case 1:
			c.Freeze()
			time.Sleep(lease * time.Duration(1+random.IntN(6)) / 3)
		}
		return false
	}
	if dies() {
		return
	}
	if c.Begin(ctx, "run", nil) != nil {
		c.Release()
		return
	}
	if dies() {
		return
	}
	end := queue.Done
	p.Lock() // the check and the input are one moment, as against a person who looks in the program
	switch {
	case random.IntN(10) == 0:
		end = queue.Pending
	case c.Check(ctx) != nil:
		end = queue.InDoubt
	default:
		p.saves[c.Line]++
	}
	p.Unlock()
	if !dies() {
		_ = c.Settle(ctx, queue.State{Mark: end})
		c.Release()
	}
}

func TestNoFaultDoublesOrDropsARowOnNATS(t *testing.T) {
	const rows, workers = 60, 6
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r, p := newRig(t, rows), &program{saves: map[int]int{}}
			ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
			var all sync.WaitGroup
			for n := range uint64(workers) {
				feed, random := r.join(t.TempDir()), rand.New(rand.NewPCG(seed, n))
				all.Go(func() {
					for ctx.Err() == nil {
						if c, err := feed.Next(ctx); err == nil {
							p.attempt(ctx, c, random)
						}
					}
				})
			}
			defer all.Wait()
			defer cancel()
			for ended, kills := 0, 0; ended < rows; r.must(poll.Sleep(ctx, lease/6)) {
				if kills < 2 && ended > (kills+1)*rows/4 {
					r.server.Kill()
					r.server.Start()
					kills++
				}
				ended = r.decideTruly(p)
			}
			p.Lock()
			defer p.Unlock()
			for line := range rows {
				if p.saves[line] != 1 {
					t.Errorf("line %d was saved %d times", line, p.saves[line])
				}
			}
		})
	}
}

// decideTruly decides each row in doubt by what the program has, and counts those that have ended.
func (r *rig) decideTruly(p *program) (ended int) {
	states, _ := r.q.States(r.Context(), r.batch) // the server may be starting
	for line, s := range states {
		p.Lock()
		saved := p.saves[line] > 0
		p.Unlock()
		switch {
		case s.Mark == queue.Done || s.Mark == queue.Skipped:
			ended++
		case s.Mark == queue.InDoubt && saved:
			_, _ = r.q.Skip(r.Context(), r.batch, line, s)
		case s.Mark == queue.InDoubt:
			_, _ = r.q.Redo(r.Context(), r.batch, work(line), s)
		}
	}
	return ended
}
