package gui

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

const (
	launchLimit = 20 * time.Second
	notifyTime  = 10 * time.Second
	maxNotice   = 500
)

type launchArgs struct {
	App  string   `json:"app" jsonschema:"a path, a command, or the program's name in the Start menu"`
	Args []string `json:"args,omitempty"`
}

func (c *Controller) launchTool() action.Tool {
	return define(c, "launch", action.Write, action.Traits{ReadsBack: true, OpensWindow: true},
		"Start a program, and wait up to 20 s for its window. Later actions work in it.",
		func(ctx context.Context, o *operation, args launchArgs) (*action.Step, error) {
			step := &action.Step{Intent: action.Intent{Input: true, Launch: append([]string{args.App}, args.Args...), Dir: o.Scope.Workspace}}
			app, err := o.Desk.FindApp(ctx, args.App)
			if err != nil {
				return step, err
			}
			intent := &step.Intent
			intent.Launch, intent.Dir = slices.Concat([]string{app.Path}, app.Args, args.Args), startFolder(app, args.Args, intent.Dir)
			intent.Summary = "launch " + strings.Join(intent.Launch, " ")
			step.Perform = func(ctx context.Context, result *action.Result) error {
				known, err := o.Windows(ctx)
				if err != nil {
					return err
				}
				pid, err := o.Desk.Launch(ctx, app, args.Args, intent.Dir, c.opts.Vault.WithoutSecrets(append(os.Environ(), app.Env...)))
				if err != nil {
					return err
				}
				o.before = &scene.Scene{Windows: known}
				_ = o.sent.note(nil)
				return o.awaitProgram(ctx, result, pid, filepath.Base(app.Path))
			}
			return step, nil
		})
}

// startFolder chooses where a program starts. Old ones look for their settings and data there, so it is their own, unless
// an argument may name a file in the workspace.
func startFolder(app desktop.App, args []string, workspace string) string {
	mayBeFile := func(arg string) bool {
		return !filepath.IsAbs(arg) && !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "/")
	}
	if slices.ContainsFunc(args, mayBeFile) {
		return cmp.Or(app.Dir, workspace)
	}
	return cmp.Or(app.Dir, app.Home, workspace)
}

// awaitProgram waits for a launched program's window. A launcher may hand over to a process of another name, whose
// window is taken if it comes to the front and nothing better follows.
func (o *operation) awaitProgram(ctx context.Context, result *action.Result, pid int, name string) error {
	var all scene.Windows
	var opened desktop.Window
	var otherAt time.Time
	result.Outcome = action.Unverified
	err := poll.Until(ctx, o.Timeout.Or(launchLimit), func() (err error) {
		if all, err = o.Windows(ctx); err != nil {
			return err
		}
		fresh := all.Where(func(w desktop.Window) bool { return scene.Workable(w) && !o.before.Windows.Has(w.ID) })
		own := fresh.Where(func(w desktop.Window) bool { return w.PID == pid || scene.IsProgram(w, name) })
		var found bool
		opened, found = own.First(func(w desktop.Window) bool { return !o.isSplash(ctx, all, w) })
		if found {
			result.Outcome = action.Changed
			return nil
		} else if len(own) > 0 {
			opened = own[0] // it is taken if nothing follows
			return poll.NotYet(action.NoChange, "no window opened")
		}
		opened, found = fresh.First(func(w desktop.Window) bool { return w.Active && !o.isSplash(ctx, all, w) })
		if !found {
			otherAt = time.Now()
		} else if !otherAt.IsZero() && time.Since(otherAt) > verify.TickTime {
			return nil
		}
		return poll.NotYet(action.NoChange, "no window opened")
	})
	if action.CodeOf(err) == action.NoChange && opened.ID == 0 {
		result.Detail = "the program was started, but no new window has opened"
		return nil
	} else if err != nil && action.CodeOf(err) != action.NoChange {
		return err
	}
	o.WorkIn(all, opened)
	o.Scope.Attention.Launched = opened.PID
	o.Home, o.Now, o.Sense = opened, o.before, scene.TreeOnly
	if err := cmp.Or(o.AwaitPaint(ctx), o.Reread(ctx)); err != nil {
		return err
	}
	change := scene.Opened(opened)
	change.Check = &action.Expect{Window: cmp.Or(opened.Title, opened.App)}
	o.reportEffect(result, []scene.Change{change})
	return nil
}

// isSplash reports a window that only tells of a program's start: it has no title bar, and nothing to press or fill in.
func (o *operation) isSplash(ctx context.Context, all scene.Windows, w desktop.Window) bool {
	if w.Terminal || float64(w.Client.Min.Y-w.Frame.Min.Y) > 8*max(w.Scale, 1) {
		return false
	}
	monitors, _ := o.Desk.Monitors(ctx) // without them, the window's content decides
	if slices.ContainsFunc(monitors, func(m desktop.Monitor) bool { return m.Bounds == w.Frame }) {
		return false
	}
	s, err := o.Observer.Observe(ctx, all, scene.Windows{w}, scene.AsNeeded)
	return err != nil || !slices.ContainsFunc(s.Elements(), func(e *scene.Element) bool {
		return e.Editable() || e.IsGrid() || e.Is(desktop.RoleButton, desktop.RoleMenuItem, desktop.RoleLink, desktop.RoleTab)
	})
}

type notifyArgs struct {
	Text string `json:"text"`
}

func (c *Controller) notifyTool() action.Tool {
	return define(c, "notify", action.Read, action.Traits{Essential: true, Waits: true},
		"Show the person an alert of up to 500 characters, on top and without taking the focus, for 10 s or timeout.",
		func(_ context.Context, o *operation, args notifyArgs) (*action.Step, error) {
			if n := len([]rune(strings.TrimSpace(args.Text))); n == 0 || n > maxNotice {
				return nil, action.Errorf(action.BadArguments, "an alert has 1 to %d characters, not %d", maxNotice, n)
			}
			return reading("notify "+scene.Quote(args.Text), func(ctx context.Context, _ *action.Result) error {
				ctx, cancel := context.WithTimeout(ctx, 2*locate.CallLimit)
				defer cancel()
				return o.Desk.Notify(ctx, c.opts.Vault.Redact(args.Text), o.Timeout.Or(notifyTime))
			}), nil
		})
}
