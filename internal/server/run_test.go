//go:build linux

package server

import (
	"context"
	"encoding/json"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbot/internal/action"
)

const unasked = "safety: {confirm: false}"

// impatient makes calls answer with their run's id at once.
func (r *rig) impatient() { r.waits.answer = 50 * time.Millisecond }

// running makes a call that must answer with a run's id, and returns the arguments that wait for that run.
func (r *rig) running(session *mcp.ClientSession, name, args string) string {
	r.t.Helper()
	answer, err := session.CallTool(r.t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(args)})
	r.must(err)
	var named waitArgs
	r.must(json.Unmarshal(action.Encode(answer.StructuredContent), &named))
	result, wait := r.resultOf(answer), string(action.Encode(named))
	if result.Error != action.Running || !result.Sent || !strings.Contains(result.Detail, wait) {
		r.t.Fatalf("%s answered %s", name, action.Encode(answer))
	}
	return wait
}

// ended waits for a run as a model does, and returns its result.
func (r *rig) ended(session *mcp.ClientSession, wait string) (result action.Result) {
	r.t.Helper()
	r.desk.Await("the run's end", func() bool {
		result = r.call(session, waitName, wait)
		return result.Error != action.Running
	})
	return result
}

func TestHostsAreAnsweredWithinFiftySeconds(t *testing.T) {
	if r := newRig(t, false, ""); r.waits.answer >= 50*time.Second || r.waits.silence >= r.waits.answer {
		t.Errorf("%+v", r.waits)
	}
}

func TestALongCallIsWaitedForAndNeverBegunTwice(t *testing.T) {
	eachWay(t, unasked, func(r *rig, revision string) {
		r.impatient()
		session := r.connect(revision, nil)
		wait := r.running(session, "steps", `{"text":"a hold b"}`)
		r.awaitMarks("a holding")
		if r.running(session, "steps", `{"comment":"it timed out", "text":"a hold b"}`) != wait || r.running(session, waitName, wait) != wait {
			r.t.Error("the call has two runs")
		}
		r.want(r.call(session, "mark", `{"text":"meanwhile"}`), action.Busy)

		close(r.release)
		r.awaitMarks("a holding b")
		r.running(session, "steps", `{"text":"a hold b"}`) // it has ended, but the client does not know
		for range 2 {
			if result := r.ended(session, wait); !result.OK || result.Action != "steps" {
				r.t.Errorf("%s", action.Encode(result))
			}
		}
		r.wantMarks("a holding b")

		r.call(session, "steps", `{"text":"a hold b"}`) // now it is meant
		r.awaitMarks("a holding b a holding b")
		r.want(r.call(session, waitName, `{"run":"made up"}`), action.BadArguments)
	})
}

func TestARunIsStoppedByItsID(t *testing.T) {
	r := newRig(t, false, unasked)
	r.impatient()
	session := r.connect("2025-11-25", nil)
	wait := r.running(session, "steps", `{"text":"a hold b"}`)
	r.awaitMarks("a holding")
	r.want(r.ended(session, strings.Replace(wait, "}", `,"stop":true}`, 1)), action.Stopped)
	r.wantMarks("a holding cancelled")
}

func TestACallThatTheHostGaveUpIsNotSentAgainUnheard(t *testing.T) {
	eachWay(t, unasked, func(r *rig, revision string) {
		session := r.connect(revision, nil)
		giveUp := func(args, after string) {
			ctx, cancel := context.WithCancel(r.t.Context())
			go session.CallTool(ctx, &mcp.CallToolParams{Name: "steps", Arguments: json.RawMessage(args)}) //nolint:errcheck // cancelled
			r.awaitMarks(after)
			cancel()
			r.awaitMarks(after + " cancelled")
		}
		giveUp(`{"text":"hold"}`, "holding")
		giveUp(`{"text":"hold"}`, "holding cancelled holding") // nothing was sent, so it may be made again
		const before = "holding cancelled holding cancelled "
		giveUp(`{"text":"a hold b"}`, before+"a holding")
		r.want(r.ended(session, r.running(session, "steps", `{"text":"a hold b"}`)), action.Stopped)
		r.wantMarks(before + "a holding cancelled")
	})
}

func TestAHostThatTimesOutWithoutSayingSoSendsNothingTwice(t *testing.T) {
	r := newRig(t, false, unasked)
	session := r.connect("2025-11-25", nil)
	go session.CallTool(t.Context(), &mcp.CallToolParams{Name: "steps", Arguments: markArgs{"a hold"}}) //nolint:errcheck // unheard
	r.awaitMarks("a holding")
	time.Sleep(resendAfter)
	wait := r.running(session, "steps", `{"text":"a hold"}`)
	close(r.release)
	r.want(r.ended(session, wait), "")
	r.wantMarks("a holding")
}

func TestEqualCallsThatAreAnsweredAreAllPerformed(t *testing.T) {
	eachWay(t, unasked, func(r *rig, revision string) {
		session := r.connect(revision, nil)
		for range 3 {
			r.want(r.call(session, "mark", `{"text":"tab"}`), "")
		}
		r.wantMarks("tab tab tab")
	})
}

func TestALaterQuestionOfALongCallReachesTheHost(t *testing.T) {
	eachWay(t, hostApproves, func(r *rig, revision string) {
		r.impatient()
		p := &person{answers: []string{"accept", "decline"}}
		session := r.connect(revision, p.options())
		wait := r.running(session, "steps", `{"text":"hold a b"}`)
		r.waits.answer = time.Minute
		close(r.release)
		r.want(r.ended(session, wait), action.Denied)
		r.wantMarks("holding a")
	})
}

func TestAQuestionThatTheHostDropsGoesToTheConsole(t *testing.T) {
	for name, handler := range map[string]func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error){
		"cancel": (&person{}).options().ElicitationHandler,
		"error":  func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) { return nil, context.Canceled },
		"silence": func(ctx context.Context, _ *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			select {
			case <-ctx.Done():
				return nil, ctx.Err()
			case <-time.After(5 * time.Second): // the notice that closes the form may lose the race with the answer
			}
			return &mcp.ElicitResult{Action: "cancel"}, nil
		},
	} {
		for _, revision := range []string{"2025-11-25", firstStatelessRevision} {
			if revision == firstStatelessRevision && name != "cancel" {
				continue // such a client never calls again, and nothing is left waiting
			}
			t.Run(name+" "+revision, func(t *testing.T) {
				r := newRig(t, true, hostApproves)
				r.waits.silence = 10 * time.Millisecond
				r.console.thinking.Store(1)
				r.want(r.call(r.connect(revision, &mcp.ClientOptions{ElicitationHandler: handler}), "mark", `{"text":"a"}`), "")
				r.wantMarks("a")
			})
		}
	}
}

func TestAConsoleThatIsOpenedLateGetsTheQuestionOfASilentHost(t *testing.T) {
	r := newRig(t, true, hostApproves)
	r.waits = waits{answer: 50 * time.Millisecond, silence: 10 * time.Millisecond}
	var shown, closed atomic.Bool
	session := r.connect("2025-11-25", &mcp.ClientOptions{
		ElicitationHandler: func(ctx context.Context, _ *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			shown.Store(true)
			select {
			case <-ctx.Done():
				closed.Store(true)
			case <-t.Context().Done():
			}
			return &mcp.ElicitResult{Action: "accept"}, nil
		},
	})
	wait := r.running(session, "mark", `{"text":"a"}`)
	r.desk.Await("the remedy", func() bool {
		return strings.Contains(r.call(session, waitName, wait).Detail, "console") && shown.Load()
	})
	r.wantMarks("")
	r.console.thinking.Store(1)
	r.want(r.ended(session, wait), "")
	r.wantMarks("a")
	r.desk.Await("the host's form to close", closed.Load)
}

func TestACancelledQuestionWithNoConsoleNamesTheRemedy(t *testing.T) {
	r := newRig(t, false, "")
	result := r.call(r.connect(firstStatelessRevision, (&person{}).options()), "mark", `{"text":"a"}`)
	if result.Error != action.NeedsApproval || !strings.Contains(result.Detail, "deskbot mcp --yes") {
		t.Errorf("%s", action.Encode(result))
	}
}
