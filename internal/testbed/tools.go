package testbed

import (
	"cmp"
	"os"
	"path/filepath"
)

// Tools returns a path in the folder into which the scripts install programs.
func Tools(names ...string) string {
	return filepath.Join(cmp.Or(os.Getenv("DESKBOT_TOOLS"), "/var/tmp/deskbot-tools"), filepath.Join(names...))
}
