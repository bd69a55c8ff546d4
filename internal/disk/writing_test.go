//go:build linux || windows

package disk

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOpenForWriting(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "in.csv"))
	if err != nil {
		t.Fatal(err)
	}
	before := OpenForWriting(file.Name())
	if err := file.Close(); err != nil || !before || OpenForWriting(file.Name()) {
		t.Fatal(before, err)
	}
}
