package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"deskbot/internal/config"
	"deskbot/internal/journal"
	"deskbot/internal/testbed"
)

// verdict is what came of a job.
type verdict struct {
	job job
	finding
	end  journal.End
	took time.Duration
	err  error // why the job could not be started or judged
}

// falseDone is the worst result: the run said that it was done, and the program says otherwise.
func (v verdict) falseDone() bool { return v.err == nil && v.end.Status == journal.Done && !v.done }

// player works on a job whose program is open, and returns how its run ended.
type player func(d *testbed.Desk, j job, task string) journal.End

// attempt has a player do a job on a desk of its own, and judges the result.
func attempt(j job, play player) verdict {
	v := verdict{job: j}
	v.err = onDesk(j, func(d *testbed.Desk, task string, judge judge) {
		if judge().done {
			d.T.Fatalf("the judge finds the job done before it has begun")
		}
		d.Platform.Deskbot(d) // building it is no part of the job's time
		log.Printf("%s: %s", j.name, task)
		began := time.Now()
		v.end = play(d, j, task)
		v.took = time.Since(began)
		time.Sleep(time.Second) // a program may still be writing, and nothing shows that it has no more to write
		v.finding = judge()
	})
	return v
}

// onDesk starts a job, and calls work. A failure of either ends that job alone.
func onDesk(j job, work func(d *testbed.Desk, task string, judge judge)) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%v", failure)
		}
	}()
	testbed.Script(func(t testbed.T) {
		platform := testbed.GTK
		if j.wine {
			platform = testbed.Windows{}
		}
		d := testbed.New(panicking{t}, platform)
		if *executable != "" {
			d.Platform = prebuilt{platform, must(filepath.Abs(*executable))}
		}
		task, judge := j.start(d)
		work(d, task, judge)
	})
	return nil
}

// panicking is a T whose failure can be recovered from.
type panicking struct{ testbed.T }

func (panicking) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

// prebuilt is a platform that runs an executable which is already built.
type prebuilt struct {
	testbed.Platform
	file string
}

func (p prebuilt) Deskbot(*testbed.Desk) []string {
	if _, wine := p.Platform.(testbed.Windows); wine {
		must(os.Stat(p.file + ".exe"))
		return testbed.WineCommand(p.file + ".exe")
	}
	return []string{p.file}
}

// byModel gives the task to the model of a configuration.
func byModel(configPath string) player {
	return func(d *testbed.Desk, j job, task string) journal.End {
		configure(d, j, configPath)
		return run(d, j, "run", "--yes", "--json", "--max-steps", *steps, "--max-minutes", *minutes, task)
	}
}

// bySolution plays the job's known solution.
func bySolution(d *testbed.Desk, j job, _ string) journal.End {
	if j.kind == routineKind {
		return run(d, j, append([]string{"routine", "run", "--yes", "--json"}, j.solution...)...)
	}
	results := d.Do("--yes", j.solution...)
	end := journal.EndOf(results[len(results)-1])
	log.Printf("%d of %d actions: %s %s", len(results), len(j.solution), end.Status, end.Summary)
	return end
}

// run runs a command of deskbot whose last line says how it ended.
func run(d *testbed.Desk, j job, args ...string) journal.End {
	cmd := d.Command(args...)
	var events, messages strings.Builder
	cmd.Stdout, cmd.Stderr = &events, io.MultiWriter(os.Stderr, &messages)
	_ = cmd.Run()
	if *keep != "" {
		folder := filepath.Join(*keep, j.name)
		must(0, os.RemoveAll(folder))
		must(0, os.MkdirAll(folder, 0o700))
		must(0, os.WriteFile(filepath.Join(folder, "journal.jsonl"), []byte(events.String()), 0o600))
		must(0, os.WriteFile(filepath.Join(folder, "stderr.txt"), []byte(messages.String()), 0o600))
	}
	lines := strings.Split(strings.TrimSpace(events.String()), "\n")
	last := lines[len(lines)-1]
	var end journal.End
	if json.Unmarshal([]byte(last), &end) != nil || end.Status == "" {
		d.T.Fatalf("deskbot did not run: %s", last)
	}
	return end
}

// configure gives the desk the user's model and its keys, and takes away every way round the desktop.
func configure(d *testbed.Desk, j job, configPath string) {
	d.Configure(string(must(os.ReadFile(configPath))))
	settings := []config.Setting{
		{Key: "safety.workspace", Value: d.Platform.Path(must(os.MkdirTemp(d.Dir, "empty")))}, {Key: "mcp_servers"}, {Key: "mcpServers"},
	}
	if !j.shell {
		settings = append(settings, config.Setting{Key: "safety.shell_allow", Value: []string{}})
	}
	must(0, config.Set(filepath.Join(d.State, "config.yaml"), settings...))
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); strings.HasSuffix(name, "_API_KEY") {
			d.Setenv(name, value)
		}
	}
	d.Setenv("DESKBOT_MODEL_SERVERS", os.Getenv("DESKBOT_MODEL_SERVERS"))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
