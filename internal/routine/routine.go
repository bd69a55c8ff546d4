// Package routine does a job again with no model. A routine is a YAML file of actions, which Parse turns into a program.
// A Session interprets it, through the engine like any other driver.
package routine

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"deskbot/internal/action"
	"deskbot/internal/numfmt"
)

// Format is the version of a routine's file.
const Format = 1

const (
	maxFile = 1 << 20
	// defaultTargetTimeout is how long a step waits for its target. Nobody is watching, so it is longer than a model's.
	defaultTargetTimeout = 10 * time.Second
)

// Routine is a routine's file as it was read.
type Routine struct {
	Name          string
	Description   string
	Windows       []string // the window lock
	Apps          []string // the programs that those windows must belong to; any if there are none
	Params        []Param
	Key           string        // the column that tells rows apart, unless the caller names another
	Group         string        // the column whose value neighbouring rows of one record share
	TargetTimeout time.Duration // how long a step waits for its target; the file calls it patience
	Steps         []*Step       // every action, in the file's order

	Path   string // its pictures are named from this file's folder
	Source []byte

	setup, body, recover []statement
	popups               []*popup

	root    *Value
	calls   []*call    // wherever they stand
	loops   []*forEach // likewise
	targets []*Value   // of its conditions
	dates   []string   // the ways in which it names today

	foreign bool // it came from another machine, so it needs approval even if it only reads

	linking sync.Once
	linkErr error
}

// Param is a value that the caller gives.
type Param struct {
	Name        string
	Description string
	Default     *string // nil if the value must be given
	// Format, if set, says how a date or a number is typed.
	Format *numfmt.Format
	Secret bool
}

// Values are parameters and variables by name.
type Values map[string]string

// Load reads a routine's file.
func Load(path string) (*Routine, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && info.Size() > maxFile {
		return nil, action.Errorf(action.BadArguments, "%s is over the limit of %d MB for a routine", path, maxFile>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(data, path)
}

// ParamNames lists the parameters' names in order.
func (r *Routine) ParamNames() []string {
	names := make([]string, len(r.Params))
	for i, param := range r.Params {
		names[i] = param.Name
	}
	return names
}

// Variables lists the names that the steps read values into, in order. They are the routine's output.
func (r *Routine) Variables() (names []string) {
	for _, step := range actionsOf(r.body) {
		if step.Into != "" && !slices.Contains(names, step.Into) && (step.owner == r || !slices.Contains(r.ParamNames(), step.Into)) {
			names = append(names, step.Into)
		}
	}
	return names
}

// datesOn returns a day in each way that the routine writes it.
func (r *Routine) datesOn(now time.Time) Values {
	values := Values{}
	_, offset := now.Zone()
	for _, name := range r.dates {
		values[name], _, _ = dateFormat(name).Show(numfmt.Serial(now.Add(time.Duration(offset) * time.Second)))
	}
	return values
}

// bind checks the values given for the parameters, and adds the defaults.
func (r *Routine) bind(given Values) (Values, error) {
	if err := r.CheckGiven(given); err != nil {
		return nil, err
	}
	values := Values{}
	var missing []string
	for _, param := range r.Params {
		value, ok := given[param.Name]
		switch {
		case ok:
			values[param.Name] = value
		case param.Default != nil:
			values[param.Name] = *param.Default
		default:
			missing = append(missing, param.Name)
		}
		var err error
		if values[param.Name], err = param.format(values[param.Name]); err != nil {
			return nil, err
		}
	}
	if missing != nil {
		return nil, action.Errorf(action.BadArguments, "the routine %s needs a value for %s", r.Name, strings.Join(missing, ", "))
	}
	return values, nil
}

func (p Param) format(value string) (string, error) {
	if p.Format == nil {
		return value, nil
	}
	value, err := p.Format.Reformat(value)
	if err != nil {
		return "", action.Errorf(action.BadArguments, "the parameter %s has a format, and %v", p.Name, err)
	}
	return value, nil
}

// bindLine returns the cells of one row of a group. A column that is also a parameter has its default and its format.
func (r *Routine) bindLine(given Values) (cells Values, err error) {
	cells = Values{}
	for _, column := range r.LineColumns() {
		param := r.Param(column)
		value, ok := given[column]
		if !ok && param.Default != nil {
			value = *param.Default
		}
		if cells[column], err = param.format(value); err != nil {
			return nil, err
		}
		if err := checkText(column, value); err != nil {
			return nil, err
		}
	}
	return cells, nil
}

// Param returns the parameter of this name. One that is not declared must be given, and has no format.
func (r *Routine) Param(name string) Param {
	if at := slices.IndexFunc(r.Params, func(p Param) bool { return p.Name == name }); at >= 0 {
		return r.Params[at]
	}
	return Param{Name: name}
}

func checkText(name, value string) error {
	if strings.ContainsFunc(value, func(c rune) bool { return unicode.IsControl(c) && !strings.ContainsRune("\t\r\n", c) }) {
		return action.Errorf(action.BadArguments, "the value of %s holds a control character", name)
	}
	return nil
}

// CheckGiven reports a value that is for no parameter, or that holds a control character.
func (r *Routine) CheckGiven(given Values) error {
	names := r.ParamNames()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			return action.Errorf(action.BadArguments, "the routine %s has no parameter %q; it has %q", r.Name, name, names)
		}
		if err := checkText(name, given[name]); err != nil {
			return err
		}
	}
	return nil
}

// errorAt reports a mistake in the file.
func (r *Routine) errorAt(line int, format string, args ...any) error {
	return action.Errorf(action.BadArguments, "%s, line %d: %s", r.Path, line, fmt.Sprintf(format, args...))
}

// Declares reports whether the file has a key at its top.
func (r *Routine) Declares(key string) bool { return r.root.Get(key) != nil }
