package schedule

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/disk"
)

const format = 1

// The statuses of a report besides those of a run.
const (
	Missed      = "missed"
	Interrupted = "interrupted"
)

// Report says how a run of a schedule ended, or that it did not take place.
type Report struct {
	Time    time.Time `json:"time"`
	Status  string    `json:"status"`
	Summary string    `json:"summary"`
	Run     string    `json:"run,omitempty"`
	File    string    `json:"file,omitempty"`
}

// record is what is stored of one schedule.
type record struct {
	cursor
	Waiting time.Time `json:"waiting,omitzero"` // when the run was due that has yet to start
	Running time.Time `json:"running,omitzero"` // when the run started that has yet to end
	Last    *Report   `json:"last,omitempty"`
}

type state struct {
	Format  int                `json:"format"`
	Records map[string]*record `json:"schedules"`
}

func statePath(home string) string { return filepath.Join(home, "schedules.json") }

func readState(home string) (state, error) {
	s := state{Format: format, Records: map[string]*record{}}
	data, err := os.ReadFile(statePath(home))
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err == nil && (json.Unmarshal(data, &s) != nil || s.Format != format || s.Records == nil) {
		err = fmt.Errorf("%s is damaged or from a newer deskbot, so no schedule runs; delete it to go on from now", statePath(home))
	}
	return s, err
}

func (s state) write(home string) error {
	return disk.WriteFile(statePath(home), action.Encode(s), 0o600)
}

func (s state) of(entry config.Schedule) *record {
	if s.Records[entry.ID()] == nil {
		s.Records[entry.ID()] = &record{}
	}
	return s.Records[entry.ID()]
}

// Status is how a schedule stands.
type Status struct {
	Routine string    `json:"routine"`
	Cron    string    `json:"cron,omitempty"`
	Watch   string    `json:"watch,omitempty"`
	Next    time.Time `json:"next,omitzero"`
	Waiting bool      `json:"waiting,omitempty"`
	Running bool      `json:"running,omitempty"`
	Last    *Report   `json:"last,omitempty"`
}

// List says how the configuration's schedules stand.
func List(cfg *config.Config) ([]Status, error) {
	s, err := readState(cfg.Home)
	if err != nil {
		return nil, err
	}
	all := []Status{}
	for _, entry := range cfg.Schedules {
		r := s.of(entry)
		status := Status{Routine: entry.Routine, Cron: entry.Cron, Watch: entry.Watch, Waiting: !r.Waiting.IsZero(), Running: !r.Running.IsZero(), Last: r.Last}
		if times, err := entry.Times(); err == nil {
			status.Next = newCalendar(times, time.Local).next(cursor{Checked: time.Now()})
		}
		all = append(all, status)
	}
	return all, nil
}
