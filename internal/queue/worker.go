package queue

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/diag"
)

// Presence is what a worker says of itself. It is for people; no guarantee rests on it.
type Presence struct {
	Name    string    `json:"name"`            // the machine and the process
	Batch   string    `json:"batch,omitempty"` // empty while it is idle
	Line    int       `json:"line,omitempty"`
	Done    int       `json:"done"`
	Waiting string    `json:"waiting,omitempty"` // why it takes no rows
	Seen    time.Time `json:"seen"`
}

// Worker is this process, as a taker of rows.
type Worker struct {
	Name string
	q    *Queue
	home string
	key  string
	stop func()

	mu       sync.Mutex
	presence Presence
}

// Enlist shows this process among the workers until Leave. Home is the state folder.
func (q *Queue) Enlist(home string) *Worker {
	host, _ := os.Hostname() // the process's number still tells workers apart
	w := &Worker{Name: fmt.Sprintf("%s/%d", host, os.Getpid()), q: q, home: home, key: rand.Text()}
	w.presence.Name = w.Name
	ctx, cancel := context.WithCancel(context.Background())
	gone := make(chan struct{})
	w.stop = func() { cancel(); <-gone }
	go diag.Guard(func() error { //nolint:errcheck // it logs a panic
		defer close(gone)
		for tick := time.Tick(q.lease / renewalsPerLease); ; {
			w.announce(ctx)
			select {
			case <-ctx.Done():
				return nil
			case <-tick:
			}
		}
	})
	return w
}

func (w *Worker) announce(ctx context.Context) {
	w.mu.Lock()
	value := action.Encode(w.presence)
	w.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	_, _ = w.q.workers.Put(ctx, w.key, value) // the next one may arrive
}

// Tell changes what the worker says of itself.
func (w *Worker) Tell(change func(*Presence)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change(&w.presence)
}

// Leave takes the worker off the list.
func (w *Worker) Leave() {
	w.stop()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = w.q.workers.Delete(ctx, w.key) // or it expires
}

// Workers lists those that have been heard from within a lease, by name.
func (q *Queue) Workers(ctx context.Context) ([]Presence, error) {
	keys, err := q.subjects(ctx, "KV_"+workersBucket, "$KV."+workersBucket+".") // a watcher would wait for keys that expire
	all := []Presence{}
	for _, key := range keys {
		var p Presence
		entry, err := read(ctx, q.workers, key, &p)
		if err != nil {
			return nil, err
		}
		if entry != nil {
			p.Seen = entry.Created()
			all = append(all, p)
		}
	}
	slices.SortFunc(all, func(a, b Presence) int { return strings.Compare(a.Name, b.Name) })
	return all, err
}
