package main

import (
	"path/filepath"
	"strings"

	"deskbot/internal/testbed"
)

// keepassxc is a password manager (Qt), with an unlocked database that it saves after each change.
var keepassxc = program{open: func(d *testbed.Desk) func() state {
	database := filepath.Join(d.Dir, "office.kdbx")
	key := place(filepath.Join(d.Dir, "office.key"), "any file can be the key")
	settings := place(filepath.Join(d.Home, ".config", "keepassxc", "keepassxc.ini"), "[General]\nUpdateCheckMessageShown=true\n[GUI]\nCheckForUpdates=false\n")
	cli := func(command string, args ...string) string {
		return d.Tool("keepassxc-cli", append([]string{command, "--no-password", "--key-file", key, database}, args...)...)
	}
	d.Tool("keepassxc-cli", "db-create", "--set-key-file", key, "--decryption-time", "100", database)
	cli("add", "Webmail", "--username", "office", "--url", "https://mail.example.com")
	cli("add", "Courier", "--username", "dispatch", "--url", "https://parcels.example.com")
	startOffline(d, "keepassxc", "--keyfile", key, database)
	d.Await("the unlocked database", func() bool { return strings.Contains(d.See(), "Webmail") })
	return func() state {
		s := state{}
		sections := readINI(settings)
		delete(sections["GUI"], "TrayIconAppearance") // it fills this in whenever its settings are saved
		for _, name := range []string{"General", "GUI", "Security"} {
			s.add("settings", name, sections[name])
		}
		export := parseXML([]byte(cli("export")))
		meta := export.named("Meta")[0].record(nil)
		s.add("database", "settings", record{
			"Name": meta["DatabaseName"], "Description": meta["DatabaseDescription"], "DefaultUserName": meta["DefaultUserName"],
		})
		for _, group := range export.all("Group") {
			fields := group.record(nil)
			s.add("group", fields["UUID"], record{"Name": fields["Name"], "Notes": fields["Notes"]})
			for _, entry := range group.named("Entry") {
				r := record{}
				for _, field := range entry.named("String") {
					pair := field.record(nil)
					r[pair["Key"]] = pair["Value"]
				}
				r["Tags"] = entry.record(nil)["Tags"]
				s.add("entry", r["Title"], r)
			}
		}
		return s
	}
}}
