package scene

import (
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/disk"
)

const (
	typedSecretsFile = "typed-secrets.json"
	maxTypedSecrets  = 50
)

// typedSecret is a place where a secret was typed in the open. The field may show it cut or reformatted, and OCR may
// misread it, so looking for its exact value is not enough. Every process on the desktop needs to know of it.
type typedSecret struct {
	Name   string
	Window desktop.WindowID
	App    string
	Field  image.Rectangle // from the corner of the window's frame; empty if the field is not known
}

// NoteTypedSecret remembers, in the desktop's shared folder, that an intent types the named secret.
func NoteTypedSecret(shared, name string, intent action.Intent) error {
	w := intent.Window
	place := typedSecret{Name: name, Window: w.ID, App: w.App}
	if c := intent.Control; c != nil && (c.Role == desktop.RoleTextBox || c.Role == desktop.RoleComboBox || c.Role == desktop.RoleCell) {
		place.Field = c.Box.Rect().Sub(w.Frame.Rect().Min)
	}
	all := slices.DeleteFunc(readTypedSecrets(shared), func(old typedSecret) bool { return old == place })
	all = append(all[max(len(all)-maxTypedSecrets+1, 0):], place)
	return disk.WriteFile(filepath.Join(shared, typedSecretsFile), action.Encode(all), 0o600)
}

func readTypedSecrets(shared string) (all []typedSecret) {
	if data, err := os.ReadFile(filepath.Join(shared, typedSecretsFile)); err == nil {
		_ = json.Unmarshal(data, &all) // a damaged file is an empty one
	}
	return all
}

func (o *Observer) typedSecrets(w desktop.Window) []typedSecret {
	return slices.DeleteFunc(readTypedSecrets(o.Shared), func(t typedSecret) bool { return t.Window != w.ID || t.App != w.App })
}

// area is where in w the secret may show.
func (t typedSecret) area(w desktop.Window) image.Rectangle {
	if t.Field.Empty() {
		return w.Client
	}
	return t.Field.Add(w.Frame.Min)
}

// recognizeSecrets has the texts redacted that look like a secret which was typed there. Where nothing could be read
// in a drawn field, pictures leave that field blank.
func (o *Observer) recognizeSecrets(pane *Pane, places []typedSecret) {
	for _, place := range places {
		area, read := place.area(pane.Window), false
		for _, e := range pane.Elements {
			inField := !place.Field.Empty() && Centre(e.Box).In(area)
			if e.container() || !inField && (!e.Drawn && !place.Field.Empty()) {
				continue
			}
			read = read || inField && (e.Text() != "" || !e.Drawn)
			for line := range strings.Lines(e.Text()) {
				o.Recognize(place.Name, line, inField)
			}
		}
		if !read && !pane.HasTree && (!place.Field.Empty() || !pane.Drawn) {
			pane.unread = append(pane.unread, area)
		}
	}
}

// Masked lists the elements in an area that pictures leave blank because they show a secret.
func (o *Observer) Masked(s *Scene, area image.Rectangle) []*Element {
	return slices.DeleteFunc(s.Elements(), func(e *Element) bool {
		return e.container() || e.State.Has(desktop.Secret) || !Centre(e.Box).In(area) || len(o.secrets([]*Element{e})) == 0
	})
}
