package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"deskbot/internal/testbed"
)

// openSite serves a web program, whose pages have its name in their titles, and shows one of them in Chromium.
// Its script, NAME_site.py, gets the arguments and then a file in which to write its address.
func openSite(d *testbed.Desk, name, page string, args ...string) {
	module := strings.ToLower(name)
	addressFile := filepath.Join(d.Dir, "address")
	python := []string{"PYTHONPATH=" + testbed.Tools(module), "/usr/bin/python3", source(module + "_site.py")}
	server := d.Spawn("env", slices.Concat(python, args, []string{addressFile})...)
	var address []byte
	d.Await(name, func() bool {
		if server.Exited() {
			d.T.Fatalf("%s did not start; `make eval-tools` installs it: %s", name, server.Output())
		}
		address, _ = os.ReadFile(addressFile)
		return address != nil
	})
	profile := filepath.Join(d.Dir, "profile")
	place(filepath.Join(profile, "Default", "Preferences"), `{"translate":{"enabled":false},"credentials_enable_service":false}`)
	window := fmt.Sprint(d.Chromium(string(address)+page, "--start-maximized", "--user-data-dir="+profile).Window)
	d.Await("the page", func() bool { return strings.Contains(d.Tool("xdotool", "getwindowname", window), name) })
}
