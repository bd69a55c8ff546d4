// Package diag keeps the diagnostic log, for bug reports, and turns panics into errors.
package diag

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"
)

// maxSize is the size at which the log is renamed to deskbot.log.old, and a new one begins.
const maxSize = 2 << 20

const oldSuffix = ".old"

var (
	level slog.LevelVar
	state atomic.Pointer[sink]

	// Log is the diagnostic log. Pass what varies as attributes, not in the message.
	Log = slog.New(slog.NewTextHandler(writer{}, &slog.HandlerOptions{Level: &level, ReplaceAttr: redact}))
)

// sink is the log's file, and the function that takes secrets out of what is written there.
type sink struct {
	path   string
	redact func(string) string
}

// Open sends the log to a file in the state folder. Until then it goes to standard error.
func Open(home string, redact func(string) string) {
	state.Store(&sink{Files(home)[0], redact})
}

// Files returns the paths of the log and of the one before it.
func Files(home string) []string {
	path := filepath.Join(home, "deskbot.log")
	return []string{path, path + oldSuffix}
}

// Verbose adds the debug lines, and copies the log to standard error.
func Verbose() { level.Set(slog.LevelDebug) }

func redact(_ []string, attr slog.Attr) slog.Attr {
	s, kind := state.Load(), attr.Value.Kind()
	if s != nil && (kind == slog.KindString || kind == slog.KindAny) {
		attr.Value = slog.StringValue(s.redact(fmt.Sprint(attr.Value)))
	}
	return attr
}

// writer opens the file for each line, since several processes share it and any of them may rename it.
type writer struct{}

func (writer) Write(line []byte) (int, error) {
	s := state.Load()
	if s == nil {
		return os.Stderr.Write(line)
	}
	if level.Level() == slog.LevelDebug {
		_, _ = os.Stderr.Write(line)
	}
	if info, err := os.Stat(s.path); err == nil && info.Size() > maxSize {
		_ = os.Rename(s.path, s.path+oldSuffix) // the next line tries again
	}
	file, err := os.OpenFile(s.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return file.Write(line)
}
