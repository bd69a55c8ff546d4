package routine

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"deskbot/internal/action"
	"deskbot/internal/charset"
	"deskbot/internal/config"
	"deskbot/internal/numfmt"
)

// Parse reads a routine. Path names it in messages, and says where its pictures are.
func Parse(data []byte, path string) (*Routine, error) {
	r := &Routine{Path: path, Source: data, TargetTimeout: defaultTargetTimeout}
	r.Name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	decoded, err := charset.Decode(data, charset.UTF8, "")
	text := decoded.Text
	if err != nil {
		return nil, action.Errorf(action.BadArguments, "%s is not UTF-8 text; save it as UTF-8", path)
	}
	var doc, more yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
		return nil, action.Errorf(action.BadArguments, "%s is empty", path)
	} else if err != nil {
		return nil, action.Errorf(action.BadArguments, "%s, %v", path, config.SyntaxError(err, []byte(text)))
	}
	if err := decoder.Decode(&more); !errors.Is(err, io.EOF) && (err != nil || more.Content[0].Tag != "!!null") {
		return nil, action.Errorf(action.BadArguments, "%s holds more than one YAML document; a routine is one", path)
	}
	if damaged := config.DamagedPaths(&doc); damaged != nil {
		return nil, action.Errorf(action.BadArguments, "%s, %v", path, damaged[0])
	}
	root, err := r.valueOf(doc.Content[0], new(maxNodes))
	if err == nil {
		err = r.parseTop(root)
	}
	if err == nil && r.calls == nil { // otherwise it waits for the other routines
		err = r.Link("")
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Routine) parseTop(root *Value) error {
	r.root = root
	format := root.Get("format")
	switch {
	case format == nil:
		return r.errorAt(root.Line, "a routine begins with `format: %d`", Format)
	case format.Text != strconv.Itoa(Format):
		return r.errorAt(format.Line, "the format is %q, and this deskbot reads format %d; a newer one may be needed", format.Text, Format)
	}
	for _, entry := range root.entries() {
		var err error
		switch entry.Key {
		case "format":
		case "name":
			r.Name = entry.Text
			if err = CheckName(r.Name); err != nil {
				err = r.errorAt(entry.Line, "%v", err)
			}
		case "description":
			r.Description = strings.TrimSpace(entry.Text)
		case "patience":
			err = r.parsePatience(entry)
		case "window":
			err = entry.each(r.parseWindow)
		case "app":
			err = entry.each(r.parseApp)
		case "params":
			err = entry.each(r.parseParam)
		case "key":
			r.Key, err = r.parseColumn(entry)
		case "group":
			r.Group, err = r.parseColumn(entry)
		case "steps":
			r.body, err = r.parseBlock(entry, inSteps)
		case "setup":
			r.setup, err = r.parseBlock(entry, inSetup)
		case "recover":
			r.recover, err = r.parseBlock(entry, inRecover)
		case "popups":
			err = entry.each(r.parsePopup)
		default:
			err = r.errorAt(entry.Line, "unknown key %q; a routine has format, name, description, window, app, params, key, group, "+
				"patience, setup, popups, steps and recover", entry.Key)
		}
		if err != nil {
			return err
		}
	}
	steps := cmp.Or(root.Get("steps"), root)
	if len(r.body) == 0 || len(r.Steps) > action.MaxBatch || steps.Kind != List {
		return r.errorAt(steps.Line, "steps is a list of 1 to %d actions", action.MaxBatch)
	}
	return nil
}

func (r *Routine) parseColumn(v *Value) (string, error) {
	name := strings.TrimSpace(v.Text)
	if name == "" {
		return "", r.errorAt(v.Line, "%s is the name of one column", v.Key)
	}
	return name, nil
}

func (r *Routine) parsePatience(v *Value) error {
	var seconds action.Seconds
	if err := seconds.UnmarshalJSON(v.Literal); err != nil {
		return r.errorAt(v.Line, "patience: %v", err)
	}
	r.TargetTimeout = seconds.Or(defaultTargetTimeout)
	return nil
}

func (r *Routine) parseWindow(v *Value) error {
	if strings.TrimSpace(v.Text) == "" {
		return r.errorAt(v.Line, "a window is a part of its title, or its program's name")
	}
	r.Windows = append(r.Windows, v.Text)
	return nil
}

func (r *Routine) parseApp(v *Value) error {
	if strings.TrimSpace(v.Text) == "" || strings.Contains(v.Text, "{{") {
		return r.errorAt(v.Line, "app is a program's name, such as crm.exe")
	}
	r.Apps = append(r.Apps, v.Text)
	return nil
}

func (r *Routine) parseParam(v *Value) error {
	param := Param{Name: v.Text}
	for _, entry := range v.entries() {
		switch entry.Key {
		case "name":
			param.Name = entry.Text
		case "description":
			param.Description = entry.Text
		case "default":
			param.Default = &entry.Text
		case "format":
			param.Format = numfmt.Parse(entry.Text)
			if !param.Format.Usable() {
				return r.errorAt(entry.Line, `a parameter's format is that of a date or a number, such as YYYY/MM/DD, 0.00 or "#,##0"`)
			}
		case "secret":
			if entry.Kind != Scalar || yaml.Unmarshal([]byte(entry.Text), &param.Secret) != nil {
				return r.errorAt(entry.Line, "secret is true or false")
			}
		default:
			return r.errorAt(entry.Line, "unknown key %q; a parameter is a name, or has name, description, default, format and secret", entry.Key)
		}
	}
	switch {
	case !IsName(param.Name):
		return r.errorAt(v.Line, "%q cannot name a parameter: use letters, digits, _ and -", param.Name)
	case param.Secret && param.Format != nil:
		return r.errorAt(v.Line, "a secret parameter is typed as it is given, and has no format")
	case slices.Contains(r.ParamNames(), param.Name):
		return r.errorAt(v.Line, "the parameter %s is given twice", param.Name)
	}
	r.Params = append(r.Params, param)
	return nil
}
