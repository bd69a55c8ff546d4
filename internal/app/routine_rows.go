package app

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/agent"
	"deskbot/internal/batch"
	"deskbot/internal/compile"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
	"deskbot/internal/routine"
	"deskbot/internal/vocab"
)

// RowsTask is a task in words that is to be done for each row of a file.
type RowsTask struct {
	agent.Task
	Name string // of the routine that it becomes; by default one that only this task has
	Rows batch.Options
	// Job describes the model's job. The batch has a job of its own, so that the routine is saved from the model's alone.
	Job engine.Options
}

// routineName is the same whenever the same words are given for the same windows, so that a second run goes on.
func (t RowsTask) routineName() string {
	return cmp.Or(t.Name, fmt.Sprintf("task-%.4x", sha256.Sum256(fmt.Appendf(nil, "%q %q", t.Text, t.Job.Windows))))
}

// RunRowsTask has the model do one row, saves that as a routine, and runs the other rows with no model. If the task
// has its routine already, no model is asked. The caller ends the job.
func (a *App) RunRowsTask(ctx context.Context, job *engine.Job, t RowsTask) batch.Outcome {
	runner, name := a.RoutineRunner(false), t.routineName()
	r, _ := a.Routines().Named(name) // Check reports one that cannot be read
	if r != nil && r.Description == t.Text {
		job.Notice("this task is the routine %s already, so no model is asked", name)
		return batch.Run(ctx, runner, job, r, t.Rows)
	}
	err := compile.Options{Name: name}.Check(a.Routines())
	if err == nil && job.Options().DryRun {
		err = action.Errorf(action.BadArguments, "a routine is learnt only from a row that really goes in, so this cannot be a dry run")
	}
	if err != nil {
		return batch.Outcome{Outcome: routine.NotStarted(err)}
	}
	var learnt *routine.Routine
	var columns []batch.Column
	first := batch.First(ctx, runner, job, batch.Lesson{Name: name, Teach: func(ctx context.Context, row []batch.Column) (outcome routine.Outcome) {
		columns = row
		learnt, outcome, err = a.learn(ctx, t, row)
		return outcome
	}}, t.Rows)
	if err != nil && first.Status == journal.Done {
		first.Status, first.Summary = journal.Failed, fmt.Sprintf("the first row went in, but no routine was saved: %v\n%s", err, first.Summary)
	}
	if learnt == nil || first.Status != journal.Done {
		return first
	}
	tellMapping(job, learnt, columns)
	t.Rows.Restart, t.Rows.Taught = false, first.Rows.Done
	return batch.Run(ctx, runner, job, learnt, t.Rows)
}

// learn has the model enter a row, and saves how it did. The error says why there is no routine.
func (a *App) learn(ctx context.Context, t RowsTask, row []batch.Column) (*routine.Routine, routine.Outcome, error) {
	as := compile.Options{Name: t.routineName(), Description: t.Text, Columns: []compile.Column{}}
	for _, c := range row {
		as.Columns = append(as.Columns, compile.Column{Param: c.Param, Value: c.Value, Optional: c.Optional})
	}
	t.Text = wordsFor(t.Text, row)
	t.Job.Task = t.Text
	job, err := a.Engine.Start(t.Job)
	if err != nil {
		return nil, routine.NotStarted(err), nil
	}
	outcome := routine.Outcome{End: job.End(a.RunTask(ctx, job, t.Task)), Sent: true}
	if run, err := journal.Read(a.Config.LogsDir(), outcome.Run); err == nil {
		outcome.Sent = slices.ContainsFunc(run.Attempts(), func(a journal.Attempt) bool { return a.Result == nil || a.Result.Sent })
	}
	outcome.Repeatable = !outcome.Sent
	if outcome.Status != journal.Done {
		return nil, outcome, nil
	}
	r, err := a.SaveRoutine(ctx, outcome.Run, as)
	if !outcome.Sent || !outcome.Verified && (err != nil || a.CheckRoutine(ctx, r) != nil) {
		outcome.Status, outcome.Summary = journal.Failed, "nothing on the screen proves that the model's row went in"
	}
	return r, outcome, err
}

// wordsFor returns a task for one row. A task that names columns as {{COLUMN}} gets those alone; any other is followed by all.
func wordsFor(task string, row []batch.Column) string {
	var named, listed []string
	for _, c := range row {
		quoted := `"` + c.Value + `"`
		if strings.Contains(c.Value, `"`) {
			quoted = "“" + c.Value + "”"
		}
		named = append(named, "{{"+c.Header+"}}", quoted)
		if c.Value != "" && !c.Counts {
			listed = append(listed, c.Header+" "+quoted)
		}
	}
	if filled := strings.NewReplacer(named...).Replace(task); filled != task {
		return filled
	}
	if vocab.Parse(task).Chinese() {
		return strings.TrimRight(task, "。.") + "：" + strings.Join(listed, "，")
	}
	return strings.TrimRight(task, ".") + ": " + strings.Join(listed, ", ")
}

// tellMapping shows where each column goes, before the person is asked to approve the routine.
func tellMapping(job *engine.Job, r *routine.Routine, columns []batch.Column) {
	job.Notice("saved as the routine %s: %s", r.Name, r.Path)
	for _, c := range columns {
		var fields []string
		for _, to := range r.Destinations() {
			if to.Param == c.Param {
				fields = append(fields, to.Field)
			}
		}
		if fields == nil {
			job.Notice("the column %q is not entered", c.Header)
		} else {
			job.Notice("the column %q goes into %q", c.Header, strings.Join(fields, ", "))
		}
	}
	r.Review(job.Notice)
}
