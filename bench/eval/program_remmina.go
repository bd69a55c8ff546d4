package main

import (
	"os"
	"path/filepath"
	"strings"

	"deskbot/internal/testbed"
)

var remminaDefaults = record{
	"sound": "off", "colordepth": "99", "resolution_mode": "2", "network": "none", "gwtransp": "http",
	"ignore-tls-errors": "1", "freerdp_log_level": "INFO",
}

// remmina is a remote desktop client (GTK), which stores each connection in a file. With --new it shows an empty one.
func remmina(args ...string) program {
	return program{open: func(d *testbed.Desk) func() state {
		startOffline(d, append([]string{"remmina", "--no-tray-icon"}, args...)...)
		return func() state {
			s := state{}
			for _, file := range must(filepath.Glob(filepath.Join(d.Home, ".local", "share", "remmina", "*.remmina"))) {
				r := record{}
				for line := range strings.SplitSeq(string(must(os.ReadFile(file))), "\n") {
					name, value, _ := strings.Cut(line, "=")
					if value != "0" && value != remminaDefaults[name] {
						r[name] = value
					}
				}
				s.add("connection", r["name"], r)
			}
			return s
		}
	}}
}
