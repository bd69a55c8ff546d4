package app

import (
	"context"
	"os"
	"strings"
	"sync"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/batch"
	"deskbot/internal/config"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
	"deskbot/internal/lang"
	"deskbot/internal/poll"
	"deskbot/internal/queue"
	"deskbot/internal/routine"
	"deskbot/internal/schedule"
	"deskbot/internal/webhook"
)

// notifyTimeout bounds the tries of one message.
const notifyTimeout = 30 * time.Second

// Queue connects to the configured server, and if it is patient waits for one that is not up yet. The caller closes the connection.
func (a *App) Queue(ctx context.Context, patient bool) (*queue.Queue, error) {
	cfg := a.Config.Queue
	if cfg.URL == "" {
		return nil, action.Errorf(action.BadArguments, "no queue is configured; give queue.url in %s", a.Config.Path)
	}
	token := os.Getenv(cfg.TokenEnv)
	if cfg.TokenEnv != "" && token == "" {
		return nil, action.Errorf(action.BadArguments, "the queue's token comes from the environment variable %s, which is not set", cfg.TokenEnv)
	}
	return queue.Connect(ctx, queue.Options{Queue: cfg, Token: token, Patient: patient, Say: a.opts.Say})
}

// Notify tells the webhook, if there is one, also while deskbot is ending.
func (a *App) Notify(ctx context.Context, routine string, r schedule.Report) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), notifyTimeout)
	defer cancel()
	host, _ := os.Hostname() // it is only shown
	e := webhook.Event{Status: r.Status, Routine: routine, Machine: host, Time: time.Now(), Run: r.Run, File: r.File, Summary: a.Vault.Redact(r.Summary)}
	l := lang.User()
	e.Text = strings.TrimSpace(l.Say("deskbot on %s: the routine %s needs attention (%s)", host, routine, r.Status) + "\n" + l.Translate(e.Summary) + "\n" + r.File)
	return webhook.Send(ctx, a.Config.Notify, e)
}

// KeepSchedules runs the schedules until ctx ends. Their jobs are like opts, but ask nobody.
func (l *Live) KeepSchedules(ctx context.Context, opts engine.Options, tell func(routine string, r schedule.Report), warn func(error)) {
	var sending sync.WaitGroup
	defer sending.Wait()
	report := func(routine string, r schedule.Report) {
		tell(routine, r)
		if r.Status == string(journal.Done) || r.Status == string(journal.Planned) {
			return
		}
		sending.Go(func() {
			if err := l.App().Notify(ctx, routine, r); err != nil {
				warn(err)
			}
		})
	}
	keeper := schedule.Keeper{
		Home: l.App().Config.Home, Warn: warn,
		Schedules: func() []config.Schedule { return l.App().Config.Schedules },
		Run:       func(ctx context.Context, job schedule.Job) journal.End { return l.App().runScheduled(ctx, opts, job) },
		Tell:      func(entry config.Schedule, r schedule.Report) { report(entry.Routine, r) },
	}
	if err := keeper.Keep(ctx); err != nil {
		report("schedules", schedule.Report{Status: string(journal.Failed), Summary: err.Error()})
	}
}

func (a *App) runScheduled(ctx context.Context, opts engine.Options, s schedule.Job) journal.End {
	r, err := a.ScheduledRoutine(s.Routine)
	if err != nil {
		return routine.NotStarted(err).End
	}
	opts.Kind, opts.Task, opts.Approver, opts.AutoApprove, opts.Queue = "routine", r.Name, nil, a.Config.Serve.AutoApprove, true
	job, err := a.Engine.Start(opts)
	if err != nil {
		return routine.NotStarted(err).End
	}
	runner := a.RoutineRunner(false)
	if err := awaitTurn(ctx, runner, job, r, s); err != nil {
		return job.End(routine.NotStarted(err).End)
	}
	if s.Rows == "" {
		return job.End(runner.Run(ctx, job, r, s.Set).End)
	}
	return job.End(batch.Run(ctx, runner, job, r, batch.Options{Path: s.Rows, Set: s.Set}).End)
}

// ScheduledRoutine finds a schedule's routine. A name is never taken for a file in the working folder.
func (a *App) ScheduledRoutine(name string) (*routine.Routine, error) {
	if strings.HasSuffix(name, ".yaml") || strings.HasSuffix(name, ".yml") {
		return routine.Load(name)
	}
	return a.Routines().Named(name)
}

// awaitTurn returns once the routine is known to be approved, and the job has the desktop.
func awaitTurn(ctx context.Context, runner *routine.Runner, job *engine.Job, r *routine.Routine, s schedule.Job) error {
	ctx, cancel := job.Context(ctx)
	defer cancel()
	session, err := runner.Open(ctx, job, r)
	if err != nil {
		return err
	}
	if err := session.Approve(ctx); action.CodeOf(err) == action.NeedsApproval {
		return action.Errorf(action.NeedsApproval, "the routine %s is not approved as it is now; run `deskbot routine approve` for it", r.Name)
	} else if err != nil {
		return err
	}
	for {
		err := batch.TakeDesktop(ctx, job, session)
		switch {
		case err == nil:
			return s.Begin()
		case action.CodeOf(err) == action.NoDesktop:
			err = s.Locked(err)
		case action.CodeOf(err) == action.Busy:
			err = nil
		}
		if err == nil {
			err = poll.Sleep(ctx, time.Second)
		}
		if err != nil {
			return err
		}
	}
}
