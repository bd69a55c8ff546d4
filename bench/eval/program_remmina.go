package main

import (
	"maps"
	"path/filepath"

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
				r := readINI(file)["remmina"]
				maps.DeleteFunc(r, func(name, value string) bool { return value == "0" || value == remminaDefaults[name] })
				s.add("connection", r["name"], r)
			}
			return s
		}
	}}
}
