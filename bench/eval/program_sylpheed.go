package main

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"deskbot/internal/testbed"
)

const sylpheedAccount = `[Account: 1]
account_name=Office
is_default=1
name=Front desk
address=desk@example.com
protocol=0
receive_server=pop.example.com
smtp_server=smtp.example.com
user_id=desk
`

const sylpheedFolders = `<?xml version="1.0" encoding="UTF-8"?>
<folderlist><folder type="mh" name="Mailbox" path="Mail"/></folderlist>`

// sylpheedLayout matches the preferences that hold the places and sizes of windows and columns.
var sylpheedLayout = regexp.MustCompile(`(_x|_y|width|height|_maximized)$|_col_`)

// sylpheed is a mail client (GTK 2) with one account. It stores its address book when that window is closed.
var sylpheed = program{open: func(d *testbed.Desk) func() state {
	folder := filepath.Join(d.Home, ".sylpheed-2.0")
	accounts := place(filepath.Join(folder, "accountrc"), sylpheedAccount)
	preferences := place(filepath.Join(folder, "sylpheedrc"), "[Common]\nauto_update_check=0\n")
	place(filepath.Join(folder, "folderlist.xml"), sylpheedFolders)
	// It writes out its defaults when it ends, so it is run once beforehand.
	first := startOffline(d, "sylpheed")
	d.Tool("sylpheed", "--exit")
	first.Wait()
	startOffline(d, "env", "GTK_MODULES=gail:atk-bridge", "sylpheed")
	return func() state {
		s := state{}
		for section, r := range readINI(accounts) {
			s.add("account", strings.TrimPrefix(section, "Account: "), r)
		}
		common := readINI(preferences)["Common"]
		maps.DeleteFunc(common, func(name, _ string) bool { return sylpheedLayout.MatchString(name) })
		s.add("preferences", "all", common)
		for _, file := range must(filepath.Glob(filepath.Join(folder, "templates", "*"))) {
			r := sylpheedTemplate(file)
			s.add("template", r["Name"], r)
		}
		for _, file := range must(filepath.Glob(filepath.Join(folder, "addrbook-0*.xml"))) {
			book := readXML(file)
			for _, person := range book.all("person") {
				r := sylpheedContact(person)
				r["book"] = book.record(nil)["name"]
				s.add("contact", r.take("uid"), r)
			}
		}
		return s
	}
}}

// sylpheedTemplate reads a template, which is laid out like a message.
func sylpheedTemplate(file string) record {
	head, body, _ := strings.Cut(string(must(os.ReadFile(file))), "\n\n")
	r := record{"text": strings.TrimSpace(body)}
	for line := range strings.SplitSeq(head, "\n") {
		name, value, _ := strings.Cut(line, ": ")
		r[name] = value
	}
	return r
}

func sylpheedContact(person element) record {
	r := person.record(nil)
	var addresses []string
	for _, address := range person.all("address") {
		fields := address.record(nil)
		addresses = append(addresses, strings.TrimSpace(fields["email"]+" "+fields["alias"]+" "+fields["remarks"]))
	}
	r["email"] = strings.Join(addresses, ",")
	return r
}
