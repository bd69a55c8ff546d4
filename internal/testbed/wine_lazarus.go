package testbed

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/gofrs/flock"
)

var lazarusPrograms = []string{"form", "crm", "uploader", "layers", "unruly", "gallery", "labels"}

// Lazarus returns the executable of a program in testdata/windows. It is compiled only after a change.
func Lazarus(t T, name string) string {
	t.Helper()
	exe, err := compileLazarus(filepath.Join(Root(), "internal", "testbed", "testdata", "windows"), name)
	must(t, err)
	return exe
}

func compileLazarus(sources, name string) (string, error) {
	digest := sha256.New()
	for _, file := range []string{"fixture.pas", name + ".lpr"} {
		text, err := os.ReadFile(filepath.Join(sources, file))
		if err != nil {
			return "", err
		}
		digest.Write(text)
	}
	exe := filepath.Join(wineTools, "programs", fmt.Sprintf("%.8x", digest.Sum(nil)), name+".exe")

	lock := flock.New(filepath.Join(wineTools, "lazarus.lock")) // all programs share the compiled library
	if err := lock.Lock(); err != nil {
		return "", fmt.Errorf("%w; `make test-tools` installs Lazarus", err)
	}
	defer lock.Close()
	if _, err := os.Stat(exe); err == nil {
		return exe, nil
	}
	if err := os.MkdirAll(filepath.Dir(exe), 0o755); err != nil {
		return "", err
	}
	cmd := exec.Command(filepath.Join(wineTools, "lazarus"), name+".lpr", exe)
	cmd.Dir, cmd.Env = sources, startEnv
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("compiling %s: %w\n%s", name, err, out)
	}
	return exe, nil
}
