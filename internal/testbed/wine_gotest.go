package testbed

import (
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// WindowsTests builds a package's tests for Windows and runs those that match a pattern, in the workspace of a Windows
// desk. The package is named like "./internal/proc". It fails unless at least one ran and none failed or was skipped.
func (d *Desk) WindowsTests(pkg, pattern string) {
	d.T.Helper()
	line := WineCommand(WindowsTestProgram(d.T, pkg), "-test.v", "-test.timeout=4m", "-test.run", pattern)
	out := d.Finish(d.Exec(line[0], line[1:]...))
	if out.Status != 0 || !strings.Contains(out.Stdout, "--- PASS") || strings.Contains(out.Stdout, "--- SKIP") {
		d.T.Fatalf("%s under Wine: %s", pkg, out)
	}
	d.T.Logf("%s", out.Stdout)
}

// WindowsTestProgram returns a package's tests as an executable for Windows.
func WindowsTestProgram(t T, pkg string) string {
	t.Helper()
	once, _ := built.LoadOrStore("windows tests"+pkg, sync.OnceValues(func() (string, error) { return buildTests(pkg) }))
	exe, err := once.(func() (string, error))()
	must(t, err)
	return exe
}

func buildTests(pkg string) (string, error) {
	exe := filepath.Join(Root(), "bin", "test", "windows", path.Base(pkg)+".test.exe")
	cmd := exec.Command("go", "test", "-c", "-vet=off", "-ldflags=-s -w", "-tags="+buildTags(), "-o", exe, pkg)
	cmd.Dir, cmd.Env = Root(), slices.Concat(startEnv, []string{"CGO_ENABLED=0", "GOOS=windows"})
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the tests of %s: %w\n%s", pkg, err, out)
	}
	return exe, nil
}
