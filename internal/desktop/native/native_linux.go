package native

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"unicode"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/x11"
)

func open() (desktop.Desktop, error) {
	d, err := x11.Open()
	if err != nil {
		return nil, err
	}
	return d, nil
}

// name is the same for every spelling of one display: ":1", ":1.0" and "unix:1" share a pointer.
func name() string {
	host, number, _ := strings.Cut(strings.TrimPrefix(os.Getenv("DISPLAY"), "unix"), ":")
	number, _, _ = strings.Cut(number, ".")
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '-'
	}, fmt.Sprintf("x11-%s-%s", host, number))
}

func runtimeDir() string {
	if dir := os.Getenv("XDG_RUNTIME_DIR"); dir != "" {
		return filepath.Join(dir, "deskbot")
	}
	// Any user could have made this name first, and would then hold the lease and the stop request.
	shared := filepath.Join(os.TempDir(), "deskbot-"+strconv.Itoa(os.Getuid()))
	_ = os.Mkdir(shared, 0o700) // what is there is judged next
	if isPrivate(shared) {
		return shared
	}
	return filepath.Join(os.Getenv("HOME"), ".deskbot", "run")
}

// isPrivate reports whether path is a folder, and no link, that only this user can enter.
func isPrivate(path string) bool {
	var stat syscall.Stat_t
	return syscall.Lstat(path, &stat) == nil && stat.Mode&syscall.S_IFMT == syscall.S_IFDIR &&
		int(stat.Uid) == os.Getuid() && stat.Mode&0o077 == 0
}

func runHelper() { x11.RunHelper() }
