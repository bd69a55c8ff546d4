package diag

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func open(t *testing.T) (path string) {
	home := t.TempDir()
	Open(home, strings.NewReplacer(`hun"ter2`, "{{secret:erp}}").Replace)
	return filepath.Join(home, "deskbot.log")
}

func TestNoKindOfValueCarriesASecretIntoTheLog(t *testing.T) {
	const secret = `hun"ter2`
	path := open(t)
	Log.With("bound", secret).Warn(secret, "error", errors.New(secret), "list", []string{secret}, "struct", struct{ Text string }{secret})
	Log.Debug("only with --verbose")
	if err := Guard(func() error { panic(secret) }); !errors.Is(err, ErrPanic) {
		t.Errorf("a panic gave %v", err)
	}
	data, _ := os.ReadFile(path)
	if log := string(data); strings.Count(log, "{{secret:erp}}") != 6 || strings.Contains(log, "ter2") || strings.Contains(log, "verbose") {
		t.Errorf("the log holds:\n%s", log)
	}
}

func TestTheLogIsBounded(t *testing.T) {
	path := open(t)
	for range 5 {
		Log.Warn(strings.Repeat("x", maxSize/2))
	}
	for _, name := range []string{path, path + ".old"} {
		if info, err := os.Stat(name); err != nil || info.Size() > maxSize+1000 {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
}
