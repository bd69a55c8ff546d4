package console

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"deskbot/internal/bundle"
	"deskbot/internal/compile"
	"deskbot/internal/disk"
	"deskbot/internal/markup"
	"deskbot/internal/routine"
)

// trashStamp begins the name of a deleted routine's file.
const trashStamp = "20060102-150405.000 "

func (v *visit) manageForms(r *routine.Routine) markup.HTML {
	path, version := routinePath(r.Name)+"/manage", hidden("version", versionOf(r))
	return el("details.card.section.manage", markup.Flag("open", v.formError != nil && v.r.PostForm.Has("new_name")),
		text("summary.offer", v.say("Rename, duplicate or delete")),
		v.form("form", path, version, field("new_name", v.say("New name"), "", v.input("new_name", "", markup.Flag("required", true))),
			el("div.buttons", button("button", "do", "rename", v.say("Rename")), button("button", "do", "duplicate", v.say("Duplicate")))),
		v.form("form", path, version, field("description", v.say("Description"), "", v.textarea("description", 2, []string{r.Description})),
			el("div.buttons", button("button", "do", "describe", v.say("Save")))),
		v.form("form.buttons", path, button("button.danger", "do", "delete", v.say("Delete this routine"))))
}

func (v *visit) manageRoutine() {
	if v.posted("do") == "delete" {
		v.formError = v.deleteRoutine(v.r.PathValue("name"))
		if v.formError != nil {
			v.routines()
		}
		return
	}
	r := v.namedRoutine()
	if r == nil {
		return
	}
	switch v.posted("do") {
	case "rename":
		v.formError = v.renameRoutine(r, v.posted("new_name"))
	case "duplicate":
		v.formError = v.duplicateRoutine(r, v.posted("new_name"))
	case "describe":
		v.formError = v.describeRoutine(r)
	default:
		v.formError = v.shoot(cmp.Or(r.Windows...))
		if v.formError == nil {
			v.redirect(routinePath(r.Name))
		}
	}
	if v.formError != nil {
		v.routinePage()
	}
}

func (v *visit) describeRoutine(r *routine.Routine) error {
	if v.posted("version") != versionOf(r) {
		clear(v.r.PostForm)
		return v.routineOutdated()
	}
	file, err := compile.Describe(r, strings.ReplaceAll(v.posted("description"), "\r\n", "\n"))
	if err != nil {
		return err
	}
	return v.rewrite(r, file, routinePath(r.Name), v.say("Saved."))
}

func (v *visit) renameRoutine(r *routine.Routine, name string) error {
	v.changing.Lock()
	defer v.changing.Unlock()
	if err := v.idle(); err != nil {
		return err
	}
	renamed, err := v.app.RenameRoutine(r.Name, name)
	if err != nil {
		return err
	}
	for _, known := range v.sheets.list() {
		if s := v.sheets.get(known.id, false); s != nil && known.Routine == r.Path {
			err = errors.Join(err, s.update(func() { s.Routine = renamed.Path }))
		}
	}
	if err == nil {
		v.changed(routinePath(name), v.say("Renamed. It still knows which rows it has entered."), nil)
	}
	return err
}

func (v *visit) duplicateRoutine(r *routine.Routine, name string) error {
	return v.unpack(filepath.Base(r.Path), r.Source, name, v.say("This is the copy."))
}

// unpack adds a routine to the saved ones, and goes to its page.
func (v *visit) unpack(fileName string, data []byte, name, message string) error {
	v.changing.Lock()
	defer v.changing.Unlock()
	r, err := bundle.Unpack(v.app.Routines(), fileName, data, name)
	if err == nil {
		v.changed(routinePath(r.Name), message, nil)
	}
	return err
}

func (v *visit) exportRoutine() {
	r := v.namedRoutine()
	if r == nil {
		return
	}
	data, err := bundle.Pack(v.app.Routines(), r)
	if err == nil && slices.ContainsFunc(r.Steps, (*routine.Step).TypesPassword) {
		err = errors.New(v.say("A step has a password written in it. Make that value a parameter first."))
	}
	if err != nil {
		v.problem(http.StatusUnprocessableEntity, v.say("This routine cannot be exported"), v.plain(err))
		return
	}
	v.attach(r.Name + bundle.Extension)
	_, _ = v.w.Write(data) // the browser has gone
}

func (v *visit) importRoutine() {
	if trashed := v.posted("restore"); trashed != "" {
		var page string
		page, v.formError = v.restore(filepath.Base(trashed))
		if v.formError == nil {
			v.changed(page, v.say("Undone."), nil)
		}
	} else {
		name, data, err := v.uploaded()
		if err == nil {
			err = v.unpack(name, data, v.posted("name"), v.say("Imported. Read its steps before you run it."))
		}
		v.formError = err
	}
	if v.formError != nil {
		v.routines()
	}
}

func (v *visit) trashDir() string { return filepath.Join(v.app.Config.Home, "deleted") }

// deleteRoutine keeps a copy first. A routine that cannot be packed loses only its own file, and keeps its pictures.
func (v *visit) deleteRoutine(name string) error {
	v.changing.Lock()
	defer v.changing.Unlock()
	library := v.app.Routines()
	entries := library.List()
	at := slices.IndexFunc(entries, func(e routine.Entry) bool { return e.Name == name })
	if at < 0 {
		v.redirect("/routines") // a double click
		return nil
	}
	entry := entries[at]
	err := errors.Join(v.idle(), os.MkdirAll(v.trashDir(), 0o700))
	var packed []byte
	if err == nil && entry.Routine != nil {
		err = library.CheckUncalled(entry.Routine)
		packed, _ = bundle.Pack(library, entry.Routine)
	}
	if err != nil {
		return err
	}
	trashed := time.Now().Format(trashStamp) + filepath.Base(entry.Path)
	if packed == nil {
		err = os.Rename(entry.Path, filepath.Join(v.trashDir(), trashed))
	} else {
		trashed = time.Now().Format(trashStamp) + name + bundle.Extension
		if err = disk.WriteFile(filepath.Join(v.trashDir(), trashed), packed, 0o600); err == nil {
			_, err = library.Delete(name)
		}
	}
	if err == nil {
		v.changed("/routines", v.say("The routine %s was deleted.", name), func(v *visit) (string, error) { return v.restore(trashed) })
	}
	return err
}

// restore brings a deleted routine back, and returns the page that shows it.
func (v *visit) restore(trashed string) (page string, err error) {
	v.changing.Lock()
	defer v.changing.Unlock()
	path, name := filepath.Join(v.trashDir(), trashed), trashed[min(len(trashStamp), len(trashed)):]
	data, err := os.ReadFile(path)
	if err != nil {
		return "", errors.New(v.say("It was undone already, or something else has been changed since."))
	}
	library := v.app.Routines()
	if !strings.HasSuffix(name, bundle.Extension) {
		if library.Has(routineName(name)) {
			return "", fmt.Errorf("there is a routine %s already; choose another name", routineName(name))
		}
		return "/routines", os.Rename(path, filepath.Join(string(library), name))
	}
	r, err := bundle.Restore(library, data)
	if err != nil {
		return "", err
	}
	return routinePath(r.Name), os.Remove(path)
}

func (v *visit) trashList() markup.HTML {
	files, _ := os.ReadDir(v.trashDir()) // there is no folder before the first
	slices.Reverse(files)
	return markup.If(len(files) > 0, el("details.card", text("summary.offer", v.say("Deleted routines")),
		markup.Each(files, func(file os.DirEntry) markup.HTML {
			stamp, name := file.Name()[:min(len(trashStamp), len(file.Name()))], file.Name()[min(len(trashStamp), len(file.Name())):]
			when, err := time.Parse(trashStamp, stamp)
			return markup.If(err == nil, v.form("form.row.field", "/imports", text("span.grow", strings.TrimSuffix(name, bundle.Extension)),
				text("span.quiet.small", when.Format(time.DateOnly)), button("button.slim", "restore", file.Name(), v.say("Restore"))))
		})))
}
