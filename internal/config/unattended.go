package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/robfig/cron/v3"
)

// Schedule is a routine that `deskbot serve` runs at certain times, or for each file that is put in a folder.
type Schedule struct {
	Routine string            `yaml:"routine"` // a saved routine's name, or a file's path, which is absolute once loaded
	Cron    string            `yaml:"cron"`
	Watch   string            `yaml:"watch"` // absolute once loaded, like Rows
	Rows    string            `yaml:"rows"`  // with cron, a file to work through
	Set     map[string]string `yaml:"set"`
	Missed  string            `yaml:"missed"` // run or skip
}

// Times reads the schedule's cron expression. Seconds may come before the five usual fields.
func (s Schedule) Times() (cron.Schedule, error) {
	if strings.Contains(s.Cron, "TZ=") && !strings.Contains(s.Cron, " ") {
		return nil, errors.New("it has only a time zone") // the library would panic
	}
	return cron.NewParser(cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor).Parse(s.Cron)
}

// Notify says who is told of an unattended run that did not end well.
type Notify struct {
	Webhook    string `yaml:"webhook"`
	WebhookEnv string `yaml:"webhook_env"` // the variable that holds it instead
	Format     string `yaml:"format"`      // by default that of the webhook's host
	SecretEnv  string `yaml:"secret_env"`  // the variable with the key by which DingTalk or Feishu wants messages signed
}

// Queue is the NATS server through which desktops share batches. Its files are absolute once loaded.
type Queue struct {
	URL         string `yaml:"url"` // several are separated by commas
	TokenEnv    string `yaml:"token_env"`
	Credentials string `yaml:"credentials"`
	CA          string `yaml:"ca"`
	Cert        string `yaml:"cert"`
	Key         string `yaml:"key"`
	Replicas    int    `yaml:"replicas"` // in a cluster, for the streams that deskbot makes
}

func (c *Config) finishUnattended() error {
	faults := []error{c.Notify.check()}
	for i := range c.Schedules {
		if err := c.finishSchedule(&c.Schedules[i], c.Schedules[:i]); err != nil {
			faults = append(faults, fmt.Errorf("schedules, entry %d: %w", i+1, err))
		}
	}
	q := &c.Queue
	q.Credentials, q.CA, q.Cert, q.Key = c.place(q.Credentials), c.place(q.CA), c.place(q.Cert), c.place(q.Key)
	if (q.Cert == "") != (q.Key == "") {
		faults = append(faults, errors.New("queue.cert and queue.key go together"))
	}
	return errors.Join(faults...)
}

func (c *Config) finishSchedule(s *Schedule, earlier []Schedule) error {
	s.Watch, s.Rows, s.Missed = c.place(s.Watch), c.place(s.Rows), cmp.Or(s.Missed, "run")
	if ext := filepath.Ext(s.Routine); ext == ".yaml" || ext == ".yml" {
		s.Routine = c.place(s.Routine)
	}
	switch {
	case s.Routine == "" || (s.Cron == "") == (s.Watch == "") || s.Watch != "" && s.Rows != "":
		return errors.New("give a routine, and either cron or watch; rows goes with cron")
	case s.Missed != "run" && s.Missed != "skip":
		return errors.New("missed is run or skip")
	case slices.ContainsFunc(earlier, func(other Schedule) bool { return other.ID() == s.ID() }):
		return errors.New("an earlier entry has the same folder, or runs the same at the same times; remove one")
	case s.Watch != "":
		return nil
	}
	if _, err := s.Times(); err != nil {
		return fmt.Errorf("the cron expression %q cannot be read (%w); write minute, hour, day, month and weekday, such as \"0 8 * * 1-5\"", s.Cron, err)
	}
	return nil
}

// ID is the same for as long as the schedule means the same.
func (s Schedule) ID() string {
	if s.Watch != "" {
		return s.Watch
	}
	return fmt.Sprintf("%q %q %q %q", s.Routine, s.Cron, s.Rows, s.Set)
}

func (n Notify) check() error {
	if !slices.Contains([]string{"", "json", "dingtalk", "wecom", "feishu", "slack"}, n.Format) {
		return errors.New("notify.format is json, dingtalk, wecom, feishu or slack")
	}
	if u, err := url.Parse(n.Webhook); n.Webhook != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		return errors.New("notify.webhook must be an address that starts with https:// or http://")
	}
	return nil
}
