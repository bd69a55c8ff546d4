package main

import (
	"cmp"
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"deskbot/internal/testbed"
)

func click(role, name string) string {
	return fmt.Sprintf(`{"action":"click","target":{"type":%q,"text":%q}}`, role, name)
}

func enter(field, text string) string {
	return fmt.Sprintf(`{"action":"type","target":{"type":"textbox","text":%q},"text":%q}`, field, text)
}

func pick(path string) string { return fmt.Sprintf(`{"action":"select","value":%q}`, path) }

// title names a record. Some of the words are those of error messages.
func title(number int) string {
	return fmt.Sprint([]string{"Paper", "Wrong delivery", "快递费", "Toner", "Failed payment"}[number%5], " ", 100+number)
}

// startOffline starts a program with no network.
func startOffline(d *testbed.Desk, line ...string) {
	d.Start("unshare", append([]string{"--map-current-user", "--net"}, line...)...)
}

const emptyBooks = `<?xml version="1.0"?>
<homebank v="1.4" d="050602">
<properties title="Office" curr="1"/>
<cur key="1" flags="0" iso="EUR" name="Euro" symb="€" syprf="0" dchar="." gchar="," frac="2" rate="0" mdate="0"/>
<account key="1" pos="1" type="1" curr="1" name="Current account" initial="25000" minimum="0" maximum="0"/>
</homebank>`

// homebank (GTK) shows no message for a transaction. Its amount field takes no letters.
var homebank = program{
	name: "HomeBank", columns: []string{"amount", "memo"},
	row: func(number int, valid bool) []string {
		if !valid {
			return []string{"ten", title(number)}
		}
		return []string{fmt.Sprintf("-%d.%02d", 12+number*7, 5+number%90), title(number)}
	},
	job: func(values []string) []string {
		return []string{
			pick("Transaction > Add"), enter("Amount", values[0]), enter("Memo", values[1]),
			click("button", "Add"), click("button", "Close"),
		}
	},
	tidy: []string{click("button", "Close")},
	open: func(d *testbed.Desk) func() []string {
		file := d.Write("office.xhb", emptyBooks)
		startOffline(d, "homebank", file)
		d.Await("the accounts", func() bool { return strings.Contains(d.Run("see").Stdout, "Current account") })
		d.Must(`{"action":"click","target":{"text":"Current account"},"count":2,"expect":{"window":"Current account"}}`)
		return func() (records []string) {
			d.Must(`{"action":"key","window":"office.xhb","keys":"ctrl+s","expect":{"file":"office.xhb"}}`)
			var books struct {
				Transactions []struct {
					Amount float64 `xml:"amount,attr"`
					Memo   string  `xml:"wording,attr"`
				} `xml:"ope"`
			}
			data, err := os.ReadFile(file)
			if err := cmp.Or(err, xml.Unmarshal(data, &books)); err != nil {
				d.T.Fatalf("%v", err)
			}
			for _, t := range books.Transactions {
				records = append(records, fmt.Sprintf("%.2f,%s", t.Amount, t.Memo))
			}
			return records
		}
	},
}

// keepassxc (Qt) refuses nothing, so an invalid row has a line break in a field of one line.
var keepassxc = program{
	name: "KeePassXC", columns: []string{"title", "url"},
	row: func(number int, valid bool) []string {
		if !valid {
			return []string{title(number), "two\nlines"}
		}
		return []string{title(number), fmt.Sprint("https://example.org/", number)}
	},
	job: func(values []string) []string {
		return []string{pick("Entries > New Entry"), enter("Title field", values[0]), enter("Url field", values[1]), click("button", "OK")}
	},
	tidy: []string{click("button", "Cancel"), click("button", "Discard")},
	open: func(d *testbed.Desk) func() []string {
		database, key := filepath.Join(d.Dir, "office.kdbx"), d.Write("office.key", "any file can be the key")
		settings := d.Write("keepassxc.ini", "[General]\nUpdateCheckMessageShown=true\n[GUI]\nCheckForUpdates=false\n")
		d.Tool("keepassxc-cli", "db-create", "--set-key-file", key, "--decryption-time", "100", database)
		startOffline(d, "keepassxc", "--config", settings, "--keyfile", key, database)
		d.Await("the unlocked database", func() bool { return strings.Contains(d.Run("see").Stdout, "Passwords") })
		return func() (records []string) {
			time.Sleep(time.Second) // KeePassXC marks a change in its title, and begins to save it, only after a delay
			d.Await("the database to be saved", func() bool { return !strings.Contains(d.See(), "office.kdbx*") })
			export := d.Tool("keepassxc-cli", "export", "--format", "csv", "--no-password", "--key-file", key, database)
			lines, err := csv.NewReader(strings.NewReader(export)).ReadAll()
			if err != nil {
				d.T.Fatalf("%v", err)
			}
			for _, cells := range lines[1:] {
				records = append(records, cells[1]+","+cells[4])
			}
			return records
		}
	},
}

const addSite = `{"action":"click","target":{"text":"Add","type":"link","near":"Sites"}}`

// django is Django's admin in Chromium. It refuses a domain with a space, and one that it has already.
var django = program{
	name: "Django in Chromium", columns: []string{"domain", "title"},
	row: func(number int, valid bool) []string {
		domain := fmt.Sprintf("s%d.example.org", number)
		if !valid {
			domain = []string{"s0.example.org", "two words.example.org"}[number%2]
		}
		return []string{domain, title(number)}
	},
	job: func(values []string) []string {
		return []string{addSite, enter("Domain name", values[0]), enter("Display name", values[1]), click("button", "Save")}
	},
	tidy: []string{click("link", "Home")},
	open: func(d *testbed.Desk) func() []string {
		database, addressFile := filepath.Join(d.Dir, "site.sqlite"), filepath.Join(d.Dir, "address")
		packages := testbed.Tools("django")
		server := d.Spawn("env", "PYTHONPATH="+packages, "/usr/bin/python3",
			filepath.Join(testbed.Root(), "bench", "eval", "django_site.py"), database, "en", addressFile)
		var address []byte
		d.Await("Django", func() bool {
			if server.Exited() {
				d.T.Fatalf("Django did not start; `make eval-tools` installs it: %s", server.Output())
			}
			address, _ = os.ReadFile(addressFile)
			return address != nil
		})
		d.Chromium(string(address), "--start-maximized")
		d.Await("the page", func() bool { return strings.Contains(d.Run("see").Stdout, "Recent actions") })
		return func() []string {
			const query = `select domain || ',' || name from django_site where domain like '%.org'`
			return strings.Split(strings.TrimSpace(d.Tool("sqlite3", database, query)), "\n")
		}
	},
}
