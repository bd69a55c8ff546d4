package model

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"deskbot/internal/config"
)

const defaultRetryFor = 5 * time.Minute

// tries is how often one model is asked before the next has its turn. Other failures are final.
var tries = map[Kind]int{Unreachable: 2, Stalled: 2, Flaky: 4, Busy: 4}

// Chain is a model with its fallbacks, for one conversation.
type Chain struct {
	clients  []*Client
	current  int
	retryFor time.Duration
	answered bool // so the configuration is right, and a failure to connect is worth waiting out
}

// NewChain makes the chain of a configured model.
func NewChain(settings config.Model) (*Chain, error) {
	first, err := New(settings)
	if err != nil {
		return nil, err
	}
	chain := &Chain{clients: []*Client{first}, retryFor: settings.RetryFor.Or(defaultRetryFor)}
	for _, fallback := range first.settings.Fallbacks {
		client, err := New(fallback)
		if err != nil {
			return nil, err
		}
		chain.clients = append(chain.clients, client)
	}
	return chain, nil
}

// Watcher hears what happens to requests that are made under a context, whichever chain makes them.
type Watcher interface {
	Notice(text string) // a retry, a fallback, or a discovery about the model
	Used(Usage)
}

type watcherKey struct{}

// Watch returns a context whose requests are reported to w.
func Watch(ctx context.Context, w Watcher) context.Context {
	return context.WithValue(ctx, watcherKey{}, w)
}

func notify(ctx context.Context, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if w, ok := ctx.Value(watcherKey{}).(Watcher); ok && text != "" {
		w.Notice(text)
	}
}

// Profile returns the profile of the first model that can be had.
func (ch *Chain) Profile(ctx context.Context) (profile Profile, err error) {
	err = ch.askWithRetries(ctx, func(c *Client) (err error) {
		profile, err = c.Profile(ctx)
		return err
	})
	return profile, err
}

// Ask gets a reply from the first model that gives one. Models differ, and a refusal may show what one cannot do, so
// the request is composed afresh for each attempt.
func (ch *Chain) Ask(ctx context.Context, compose func(Profile) (Request, error)) (reply Reply, err error) {
	err = ch.askWithRetries(ctx, func(c *Client) (err error) {
		reply, err = c.Ask(ctx, compose)
		return err
	})
	ch.answered = ch.answered || err == nil
	return reply, err
}

// Ask gets a reply from this model alone, with no retries except to suit what its refusals reveal.
func (c *Client) Ask(ctx context.Context, compose func(Profile) (Request, error)) (Reply, error) {
	reply, req, err := c.askAndLearn(ctx, compose)
	refusal, ok := errors.AsType[*Error](err)
	if !ok || refusal.Kind != Rejected {
		return reply, c.explain(err)
	}
	profile, quirks := c.profile, c.quirks
	for _, guess := range c.guesses(req) {
		notice := guess()
		reply, _, err = c.askAndLearn(ctx, compose)
		switch {
		case err == nil:
			notify(ctx, "%s", notice)
			return reply, nil
		case errors.Is(err, Blind): // the question cannot be put without its picture
			return reply, c.explain(&Error{Kind: Blind, Detail: refusal.Detail})
		case !errors.Is(err, Rejected):
			c.profile, c.quirks = profile, quirks
			return reply, c.explain(err)
		}
	}
	c.profile, c.quirks = profile, quirks
	return Reply{}, c.explain(refusal)
}

// askAndLearn asks again for as long as refusals name a cause that can be removed. It also returns the last request.
func (c *Client) askAndLearn(ctx context.Context, compose func(Profile) (Request, error)) (Reply, Request, error) {
	const mostLessons = 12
	for lessons := 0; ; lessons++ {
		profile, err := c.Profile(ctx)
		if err != nil {
			return Reply{}, Request{}, err
		}
		req, err := compose(profile)
		if err != nil {
			return Reply{}, req, err
		}
		reply, err := c.complete(ctx, req)
		refusal, refused := errors.AsType[*Error](err)
		if !refused {
			if w, ok := ctx.Value(watcherKey{}).(Watcher); ok && err == nil {
				w.Used(reply.Usage)
			}
			return reply, req, err
		}
		notice, learnt := c.learn(refusal, req)
		if !learnt || lessons == mostLessons {
			return Reply{}, req, refusal
		}
		notify(ctx, "%s", notice)
	}
}

// askWithRetries tries each model in turn, starting with the one that answered last. Once the conversation has begun, it
// goes round again while the network is down or the servers are busy or failing.
func (ch *Chain) askWithRetries(ctx context.Context, attempt func(*Client) error) error {
	deadline := time.Now().Add(ch.retryFor)
	pauses := &backoff.ExponentialBackOff{InitialInterval: 500 * time.Millisecond, RandomizationFactor: 0.2,
		Multiplier: 2, MaxInterval: 15 * time.Second}
	var failures []error // of this round, one for each model
	for tried := 1; ; tried++ {
		err := attempt(ch.clients[ch.current])
		failure, ok := errors.AsType[*Error](err)
		if err == nil {
			return nil
		} else if !ok || tries[failure.Kind] == 0 {
			return errors.Join(append(failures, err)...)
		}
		pause := max(pauses.NextBackOff(), failure.retryAfter)
		inTime := time.Now().Add(pause).Before(deadline)
		if tried >= tries[failure.Kind] || !inTime {
			tried, failures = 0, append(failures, err)
			ch.current = (ch.current + 1) % len(ch.clients)
			if len(failures) < len(ch.clients) {
				notify(ctx, "%s; falling back to %s", failure.Cause(), ch.clients[ch.current])
				pauses.Reset()
				continue
			}
			all := errors.Join(failures...)
			if !inTime || !ch.answered || !errors.Is(all, Unreachable) && !errors.Is(all, Busy) && !errors.Is(all, Flaky) {
				return all
			}
			failures = nil
		}
		notify(ctx, "%s; trying again in %s", failure.Cause(), pause.Round(100*time.Millisecond))
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
