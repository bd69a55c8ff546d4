// Command eval gives a model jobs on programs that we did not write, and judges each by the program's own state. The
// agent's workspace is an empty folder, so the files of a job can be reached through the desktop alone.
//
// A program_*.go file opens a program and reads what it has stored. The tasks_*.go files say what is asked of it.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"

	"deskbot/internal/config"
	"deskbot/internal/testbed"
)

var (
	configFile = flag.String("config", "", "the configuration `FILE` that names the model; by default the usual one")
	only       = flag.String("only", "", "run the jobs whose names match this `REGEXP`")
	kindList   = flag.String("kind", "form,routine,miniwob,other", "run the jobs of these `KINDS`")
	set        = flag.String("set", "all", "run the jobs of this `SET`: tuned, held-out or all")
	miniwob    = flag.String("miniwob", testbed.Tools("miniwob"), "the `FOLDER` into which the miniwob package is installed")
	firstSeed  = flag.Int("first-seed", 0, "the seed of each MiniWoB++ page's first episode")
	seeds      = flag.Int("seeds", 1, "episodes of each MiniWoB++ page")
	steps      = flag.String("steps", "25", "the most turns of the model in a job")
	minutes    = flag.String("minutes", "10", "the most minutes for a job")
	keep       = flag.String("keep", "", "keep each job's journal and standard error in this `FOLDER`")
	executable = flag.String("deskbot", "", "use this `FILE`, and FILE.exe under Wine, and build nothing")
	scene      = flag.Bool("scene", false, "print each job's task and first scene, and run nothing")
	solve      = flag.Bool("solve", false, "check the jobs that have a known solution by playing it, with no model")
)

func main() {
	flag.Parse()
	jobs, err := chosen(slices.Concat(
		webFormJobs(), desktopFormJobs(), routineJobs(), requestJobs(),
		linuxJobs(), webJobs(), wineJobs(), tableJobs(), miniwobJobs(*miniwob, *firstSeed, *seeds),
	))
	if err != nil {
		log.Fatal(err)
	}
	var ok bool
	switch {
	case *scene:
		ok = printScenes(jobs)
	case *solve:
		fmt.Print("Actions from the known solutions\n\n")
		verdicts := report(slices.DeleteFunc(jobs, func(j job) bool { return j.solution == nil }), bySolution)
		ok = !slices.ContainsFunc(verdicts, func(v verdict) bool { return !v.done })
	default:
		cfg, err := config.Load(config.Source{Flag: *configFile})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("Actions chosen by %s\n\n", cmp.Or(cfg.Model.Name, "the model that "+cfg.Model.Provider+" serves"))
		ok = !slices.ContainsFunc(report(jobs, byModel(cfg.Path)), func(v verdict) bool { return v.err != nil })
	}
	if !ok {
		os.Exit(1)
	}
}

// chosen returns the jobs that the flags ask for.
func chosen(jobs []job) ([]job, error) {
	names, err := regexp.Compile(*only)
	if err != nil {
		return nil, err
	}
	wanted := strings.Split(*kindList, ",")
	for _, name := range wanted {
		if !slices.Contains(kindNames, name) {
			return nil, fmt.Errorf("-kind takes some of %s, not %q", strings.Join(kindNames, ","), name)
		}
	}
	jobs = slices.DeleteFunc(jobs, func(j job) bool {
		return !names.MatchString(j.name) || !slices.Contains(wanted, j.kind.String()) || (*set != "all" && *set != j.set())
	})
	if len(jobs) == 0 {
		return nil, fmt.Errorf("no job matches -only %q, -kind %q and -set %q", *only, *kindList, *set)
	}
	return jobs, nil
}

// printScenes reports whether every job started.
func printScenes(jobs []job) bool {
	ok := true
	for _, j := range jobs {
		err := onDesk(j, func(d *testbed.Desk, task string, _ judge) { fmt.Printf("## %s\n\n%s\n\n%s\n", j.name, task, d.See()) })
		if err != nil {
			log.Printf("%s: %v", j.name, err)
			ok = false
		}
	}
	return ok
}
