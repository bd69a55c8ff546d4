// Package bundle packs a routine into one file, with its pictures and the routines that it runs, and unpacks it into
// another library.
package bundle

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"deskbot/internal/compile"
	"deskbot/internal/disk"
	"deskbot/internal/routine"
)

// Extension ends the name of a bundle. It is a ZIP file, whose first entry is the routine.
const Extension = ".deskbot.zip"

const (
	maxBytes = 32 << 20 // unpacked
	maxFiles = 2000
)

// Pack returns the bundle of a saved routine.
func Pack(library routine.Library, r *routine.Routine) ([]byte, error) {
	if err := r.Link(library); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	others := slices.DeleteFunc(r.Files(), func(file string) bool { return file == r.Path })
	for _, file := range slices.Insert(others, 0, r.Path) {
		name, err := filepath.Rel(filepath.Dir(r.Path), file)
		if err != nil || !allowed(filepath.ToSlash(name)) {
			return nil, fmt.Errorf("%s cannot go with the routine; keep its pictures and the routines that it runs in its own folder", file)
		}
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		entry, err := archive.Create(filepath.ToSlash(name))
		if err == nil {
			_, err = entry.Write(data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

func isRoutine(name string) bool { return path.Ext(name) == ".yaml" || path.Ext(name) == ".yml" }

func allowed(name string) bool {
	picture := slices.Contains([]string{".png", ".jpg", ".jpeg", ".bmp"}, strings.ToLower(path.Ext(name)))
	return filepath.IsLocal(name) && path.Clean(name) == name && !strings.ContainsAny(name, `\:`) && (picture || isRoutine(name))
}

// Unpack adds a bundle, or a routine's bare file, to a library. The routine gets the given name, if there is one. No file
// is replaced, and after an error none is added.
func Unpack(library routine.Library, fileName string, data []byte, name string) (*routine.Routine, error) {
	first, files, err := read(fileName, data)
	if err != nil {
		return nil, err
	}
	return add(library, first, files, name)
}

// Restore puts a bundle back into the library that it was made from. The routines that it runs stay as they are now.
func Restore(library routine.Library, data []byte) (*routine.Routine, error) {
	first, files, err := read(Extension, data)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(files, func(name string, _ []byte) bool {
		_, err := os.Stat(filepath.Join(string(library), name))
		return err == nil && name != first
	})
	return add(library, first, files, "")
}

func add(library routine.Library, first string, files map[string][]byte, name string) (*routine.Routine, error) {
	r, err := routine.Parse(files[first], filepath.Join(string(library), first))
	if err != nil {
		return nil, err
	}
	name = cmp.Or(name, r.Name)
	if err := routine.CheckName(name); err != nil {
		return nil, err
	}
	if library.Has(name) {
		return nil, fmt.Errorf("there is a routine %s already; choose another name", name)
	}
	source := r.Source
	if name != r.Name {
		if source, err = compile.Rename(r, name); err != nil {
			return nil, err
		}
	}
	delete(files, first)
	files[name+".yaml"] = source
	if err := dropKnown(library, files); err != nil {
		return nil, err
	}
	if err := write(library, files); err != nil {
		return nil, err
	}
	return routine.Load(library.Path(name))
}

// dropKnown leaves out the files that the library has already, and reports one that it has with other content.
func dropKnown(library routine.Library, files map[string][]byte) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file := filepath.Join(string(library), name)
		old, err := os.ReadFile(file)
		if err == nil && bytes.Equal(old, files[name]) {
			delete(files, name)
			continue
		}
		taken := !os.IsNotExist(err)
		if isRoutine(name) {
			callee, err := routine.Parse(files[name], file)
			if err != nil {
				return err
			}
			taken = taken || library.Has(callee.Name)
		}
		if taken {
			return fmt.Errorf("it needs %s, and you have a different one of that name; rename yours first", name)
		}
	}
	return nil
}

func write(library routine.Library, files map[string][]byte) (err error) {
	for name, data := range files {
		file := filepath.Join(string(library), name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o700), disk.WriteFile(file, data, 0o600))
	}
	if err != nil {
		for name := range files {
			_ = os.Remove(filepath.Join(string(library), name)) // it may be the one that could not be written
		}
	}
	return err
}

func read(fileName string, data []byte) (first string, files map[string][]byte, err error) {
	if isRoutine(fileName) && allowed(fileName) {
		return fileName, map[string][]byte{fileName: data}, nil
	}
	foreign := errors.New("this file is no exported routine; choose the one that Export has made")
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil || len(archive.File) == 0 || len(archive.File) > maxFiles || !isRoutine(archive.File[0].Name) {
		return "", nil, foreign
	}
	files = map[string][]byte{}
	room := uint64(maxBytes)
	for _, entry := range archive.File {
		if !allowed(entry.Name) || entry.UncompressedSize64 > room {
			return "", nil, foreign
		}
		room -= entry.UncompressedSize64 // the reader gives no more than is stated
		content, err := entry.Open()
		if err == nil {
			files[entry.Name], err = io.ReadAll(content)
		}
		if err != nil {
			return "", nil, foreign
		}
	}
	return archive.File[0].Name, files, nil
}
