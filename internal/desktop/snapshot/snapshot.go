// Package snapshot is the stored form of a window as a back end reported it: its place, its control tree and its picture.
// A bug report holds one, and the fake desktop replays it.
package snapshot

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io/fs"

	"deskbot/internal/desktop"
)

const (
	format = 1
	// IndexFile holds all but the pictures.
	IndexFile = "window.json"
)

// Snapshot is one window with its open dialogs and menus.
type Snapshot struct {
	Monitors []desktop.Monitor
	Panes    []Pane // the topmost first
}

// Pane is one of those.
type Pane struct {
	Window    desktop.Window
	Tree      desktop.Tree // with no root if it gave none
	TreeError string       `json:",omitempty"`
	Picture   *image.RGBA  `json:"-"` // of its client area
}

type index struct {
	Format int `json:"format"`
	Snapshot
}

func pictureFile(pane int) string { return fmt.Sprintf("window-%d.png", pane+1) }

// Files returns the files of a snapshot, by their names.
func (s Snapshot) Files() (map[string][]byte, error) {
	data, err := json.Marshal(index{format, s})
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{IndexFile: data}
	for i, pane := range s.Panes {
		var picture bytes.Buffer
		if err := png.Encode(&picture, pane.Picture); err != nil {
			return nil, err
		}
		files[pictureFile(i)] = picture.Bytes()
	}
	return files, nil
}

// Read reads those files from a folder or a zip file.
func Read(files fs.FS) (Snapshot, error) {
	var stored index
	data, err := fs.ReadFile(files, IndexFile)
	if err == nil {
		err = json.Unmarshal(data, &stored)
	}
	if err != nil {
		return Snapshot{}, err
	}
	if stored.Format != format {
		return Snapshot{}, fmt.Errorf("%s is in format %d, not %d", IndexFile, stored.Format, format)
	}
	for i := range stored.Panes {
		pane := &stored.Panes[i]
		if pane.Picture, err = readPicture(files, pictureFile(i), pane.Window.Client); err != nil {
			return Snapshot{}, err
		}
	}
	return stored.Snapshot, nil
}

func readPicture(files fs.FS, name string, place image.Rectangle) (*image.RGBA, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoded, err := png.Decode(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if decoded.Bounds().Size() != place.Size() {
		return nil, fmt.Errorf("%s is %v, and its window %v", name, decoded.Bounds().Size(), place.Size())
	}
	picture := image.NewRGBA(place)
	draw.Draw(picture, place, decoded, image.Point{}, draw.Src)
	return picture, nil
}
