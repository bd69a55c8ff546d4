package schedule

import (
	"cmp"
	"slices"
	"time"

	"github.com/robfig/cron/v3"
)

const (
	// remembered is how many of a schedule's last times are kept, so that a clock which is set back repeats none.
	remembered = 1500
	// maxCounted bounds the work of counting the times that were missed.
	maxCounted = 100_000
	// grace is how late a run may start without having been missed.
	grace = 2 * time.Minute

	everyHour = 1<<24 - 1
)

// calendar gives a schedule's times. One that names hours goes by the clock on the wall, on which the change to summer
// time is a jump like any other: 02:30 is due once the clock shows that or later. The library alone would drop that
// run in spring, and repeat it in autumn. One that runs every hour goes by the time that has passed.
type calendar struct {
	times cron.Schedule
	wall  *time.Location // nil if it goes by the time that has passed
}

func newCalendar(times cron.Schedule, local *time.Location) calendar {
	spec, ok := times.(*cron.SpecSchedule)
	if !ok {
		return calendar{times: times}
	}
	own := *spec
	if own.Location == time.Local {
		own.Location = local
	}
	if own.Hour&everyHour == everyHour {
		return calendar{times: &own}
	}
	c := calendar{times: &own, wall: own.Location}
	own.Location = time.UTC
	return c
}

// read returns an instant as the schedule reckons it.
func (c calendar) read(t time.Time) time.Time {
	if c.wall == nil {
		return t
	}
	_, offset := t.In(c.wall).Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// instant undoes read.
func (c calendar) instant(t time.Time) time.Time {
	if c.wall == nil || t.IsZero() {
		return t
	}
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, c.wall)
}

// cursor is how far a schedule has been followed.
type cursor struct {
	Checked time.Time `json:"checked"`
	Passed  []int64   `json:"passed,omitempty"` // its last times, as the calendar reckons them
}

// due is the times that have come since the last look.
type due struct {
	count       int
	first, last time.Time
	late        bool // nobody was looking when the last one came
}

// advance moves the cursor to now, whether that is later or earlier. It reports whether it has changed in a way that
// must be stored.
func (c calendar) advance(at *cursor, now time.Time) (d due, changed bool) {
	now = now.Round(0)
	if at.Checked.IsZero() || c.read(now).Before(c.read(at.Checked)) || now.Before(at.Checked) {
		at.Checked = now
		return d, true
	}
	end, next := c.read(now), c.times.Next(c.read(at.Checked))
	_, interval := c.times.(cron.ConstantDelaySchedule)
	if interval && next.After(end) {
		return d, false // it counts from its last time
	}
	for ; !next.IsZero() && !next.After(end) && d.count < maxCounted; next = c.times.Next(next) {
		if _, passed := slices.BinarySearch(at.Passed, next.Unix()); !passed {
			d.count, d.first, d.last = d.count+1, cmp.Or(d.first, next), next
		}
	}
	d.late = now.Sub(at.Checked) > grace && end.Sub(d.last) > grace
	at.Checked = now
	if d.count == 0 {
		return due{}, false
	}
	at.remember(d.last.Unix())
	d.first, d.last = c.instant(d.first), c.instant(d.last)
	return d, true
}

// remember keeps the time that is run. Those that were missed before it may still run, if the clock was only wrong.
func (at *cursor) remember(t int64) {
	if len(at.Passed) >= remembered {
		at.Passed = at.Passed[1:]
	}
	n, _ := slices.BinarySearch(at.Passed, t)
	at.Passed = slices.Insert(at.Passed, n, t)
}

func (c calendar) next(at cursor) time.Time { return c.instant(c.times.Next(c.read(at.Checked))) }
