package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"deskbot/internal/testbed"
)

const transmissionSettings = `{"user-has-given-informed-consent": true}`

// transmission is a download client (GTK), which stores each preference as soon as it is changed.
var transmission = program{open: func(d *testbed.Desk) func() state {
	file := place(filepath.Join(d.Home, ".config", "transmission", "settings.json"), transmissionSettings)
	startOffline(d, "transmission-gtk")
	// It writes out its defaults with the first change, so one is made here: to the compact view.
	d.Await("the stored defaults", func() bool {
		if string(must(os.ReadFile(file))) != transmissionSettings {
			return true
		}
		d.Tool("xdotool", "key", "alt+c", "sleep", "0.5")
		return false
	})
	return func() state {
		var settings map[string]json.RawMessage
		must(0, json.Unmarshal(must(os.ReadFile(file)), &settings))
		r := record{}
		for name, value := range settings {
			if !strings.HasPrefix(name, "main-window-") {
				r[name] = strings.Trim(string(value), `"`)
			}
		}
		return state{{"settings", "all"}: r}
	}
}}
