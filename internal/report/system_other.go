//go:build !windows

package report

import (
	"os"
	"regexp"
	"strings"

	"golang.org/x/sys/unix"
)

func systemVersion() string {
	var parts []string
	release, _ := os.ReadFile("/etc/os-release") // not every system has one
	if name := regexp.MustCompile(`(?m)^PRETTY_NAME="?([^"\n]*)`).FindSubmatch(release); name != nil {
		parts = append(parts, string(name[1]))
	}
	var kernel unix.Utsname
	if unix.Uname(&kernel) == nil {
		parts = append(parts, "kernel "+unix.ByteSliceToString(kernel.Release[:]))
	}
	for _, name := range []string{"XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE"} {
		if value := os.Getenv(name); value != "" {
			parts = append(parts, value)
		}
	}
	return strings.Join(parts, ", ")
}
