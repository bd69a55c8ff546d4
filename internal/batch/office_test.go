package batch

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"deskbot/internal/journal"
)

var officeSeeds = flag.Int("seeds", 25, "how many seeds the property tests try")

// order is a row as the clerk knows it. Its name ends in its id, whatever else is corrected.
type order struct {
	id     int
	name   string
	day    time.Time
	amount float64
}

// office does to its files what people do, and answers each of deskbot's questions truly.
type office struct {
	*rig
	random    *rand.Rand
	homes     []string
	orders    []order
	others    map[string][]order // the files that are not in use, by name
	spelling  int
	count     int
	corrected bool // since the last whole run
	times     map[int]int
	story     []string
}

func (o *office) newOrders(count int) (made []order) {
	for range count {
		o.count++
		day := time.Date(2025, time.Month(1+o.random.IntN(3)), 1+o.random.IntN(14), 0, 0, 0, 0, time.UTC)
		made = append(made, order{o.count, []string{"Ann", "Bob", "张三"}[o.random.IntN(3)], day, float64(995+o.random.IntN(9)) + 0.5})
	}
	return made
}

func (o *office) save() {
	lines := []string{"name,day,amount"}
	for _, r := range o.orders {
		day := r.day.Format([]string{time.DateOnly, "1/2/2006", "2006/1/2"}[o.spelling%3])
		amount := fmt.Sprintf([]string{"%v", "%.2f"}[o.spelling%2], r.amount)
		if o.spelling%2 == 1 && r.amount > 1000 {
			amount = `"1,` + amount[1:] + `"`
		}
		lines = append(lines, fmt.Sprintf("%s-%d,%s,%s", r.name, r.id, day, amount))
	}
	o.writeWhole(strings.Join(lines, " "))
}

// change does one thing to the files or the machine, and names it.
func (o *office) change() string {
	current, fresh := filepath.Base(o.path), fmt.Sprintf("file%d.csv", len(o.story))
	switch o.random.IntN(11) {
	case 0:
		o.others[current] = slices.Clone(o.orders)
		o.switchTo(fresh)
		return "copy"
	case 1:
		o.must(os.Remove(o.path))
		o.switchTo(fresh)
		return "rename"
	case 2:
		moved := filepath.Dir(o.path) + "x"
		o.must(os.Rename(filepath.Dir(o.path), moved))
		o.path = filepath.Join(moved, current)
		return "rename the folder"
	case 3:
		o.random.Shuffle(len(o.orders), func(i, j int) { o.orders[i], o.orders[j] = o.orders[j], o.orders[i] })
		return "sort"
	case 4:
		return o.correct()
	case 5:
		o.orders = append(o.orders, o.newOrders(1+o.random.IntN(2))...)
		return "append"
	case 6:
		o.spelling++
		return "respell"
	case 7:
		if slices.Contains(o.story, "the next day") && strings.Contains(fmt.Sprint(o.story), "back to") {
			return "nothing"
		}
		o.home = o.homes[o.random.IntN(len(o.homes))]
		return "machine " + filepath.Base(o.home)
	case 8:
		o.define(fmt.Sprintf("name: r%d\nparams: [name, day, amount]", len(o.story)), "{{name}}")
		return "rename the routine"
	case 9:
		// A machine cannot know what another entered from a file whose results have been replaced since.
		unknowable := slices.Contains(o.story, "the next day") && strings.Contains(fmt.Sprint(o.story), "machine")
		for name, orders := range o.others {
			if len(o.others) == 1 && !unknowable {
				o.others = map[string][]order{current: o.orders}
				o.orders = orders
				o.switchTo(name)
			}
		}
		return "back to " + filepath.Base(o.path)
	}
	o.orders = o.newOrders(3)
	return "the next day"
}

func (o *office) correct() string {
	if o.corrected {
		return "nothing"
	}
	o.corrected = true
	r := &o.orders[o.random.IntN(len(o.orders))]
	switch o.random.IntN(3) {
	case 0:
		r.name += "e"
	case 1:
		r.day = r.day.AddDate(0, 0, 1)
	default:
		r.amount++
	}
	return fmt.Sprint("correct ", r.id)
}

// runOnce runs the batch, and counts what the program received.
func (o *office) runOnce(opts Options) Outcome {
	o.entered = nil
	outcome := o.run(opts)
	for _, name := range o.entered {
		var id int
		_, _ = fmt.Sscan(name[strings.LastIndexByte(name, '-')+1:], &id)
		o.times[id]++
		if o.times[id] > 1 {
			o.t.Fatalf("%s is entered twice after %q\n%s", name, o.story, o.told)
		}
	}
	return outcome
}

// work runs the file to its end.
func (o *office) work() {
	for outcome, tries := o.runOnce(Options{}), 0; outcome.Status != journal.Done; tries++ {
		if tries > 5*len(o.orders) || outcome.Rows == nil || outcome.Rows.Decide == nil {
			o.t.Fatalf("it does not end after %q\n%s", o.story, o.told)
		}
		opts := Options{InDoubt: Redo, Lines: outcome.Rows.Decide[:1]}
		if o.times[o.orders[opts.Lines[0]-2].id] > 0 {
			opts.InDoubt = Skip
		}
		outcome = o.runOnce(opts)
	}
	for _, r := range o.orders {
		if o.times[r.id] == 0 {
			o.t.Fatalf("%+v is dropped after %q\n%s", r, o.story, o.told)
		}
	}
	o.corrected = false
}

func TestAnOfficeNeverDoublesOrDropsARow(t *testing.T) {
	for seed := range uint64(*officeSeeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			o := &office{rig: newRig(t, ""), random: rand.New(rand.NewPCG(seed, 0)), times: map[int]int{}, others: map[string][]order{}}
			o.homes, o.orders = []string{o.home, t.TempDir()}, o.newOrders(3)
			o.define("params: [name, day, amount]", "{{name}}")
			o.save()
			for range 20 {
				o.story = append(o.story, o.change())
				o.save()
				switch o.random.IntN(4) {
				case 0:
				case 1:
					victim, how := o.random.IntN(3), []fault{crashesSent, crashesUnsent}[o.random.IntN(2)]
					o.fault = func(string) fault { return map[bool]fault{true: how}[len(o.entered) == victim] }
					o.story = append(o.story, "kill")
					o.runOnce(Options{})
					o.failAt("", none)
				default:
					o.story = append(o.story, "run")
					o.work()
				}
			}
		})
	}
}
