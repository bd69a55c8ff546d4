package main

import (
	"path/filepath"

	"deskbot/internal/testbed"
)

var ihatemoneyTables = map[string]string{
	"project": `select id, name, password, contact_email, logging_preference as history, default_currency as currency from project`,
	"person":  `select id, name, weight, activated from person`,
	"bill": `select id, what, printf('%.2f', amount) as amount, bill_type as type, external_link as link,
		nullif(original_currency, 'XXX') as currency, iif(date = date('now', 'localtime'), 'today', date) as date,
		(select name from person where id = payer_id) as payer,
		(select group_concat(name) from (select name from billowers join person on id = person_id where bill_id = b.id order by id)) as owers
		from bill b`,
}

// ihatemoney keeps a group's shared expenses, in Chromium, at a page of its one project.
func ihatemoney(page string) program {
	return program{open: func(d *testbed.Desk) func() state {
		database := filepath.Join(d.Dir, "kitty.sqlite")
		language := "en"
		if inChinese(d) {
			language = "zh_Hans"
		}
		openSite(d, "IHateMoney", page, database, language)
		return func() state { return readSQLite(d, database, ihatemoneyTables) }
	}}
}
