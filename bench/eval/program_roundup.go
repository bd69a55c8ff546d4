package main

import (
	"path/filepath"

	"deskbot/internal/testbed"
)

var roundupTables = map[string]string{
	"issue": `select id, _title as title,
		(select _name from _priority where id = i._priority) as priority, (select _name from _status where id = i._status) as status,
		(select _username from _user where id = i._assignedto) as assigned,
		(select group_concat(linkid) from issue_keyword where nodeid = i.id) as keywords,
		(select group_concat(linkid) from issue_superseder where nodeid = i.id) as superseders from _issue i where not __retired__`,
	"message": `select id, _summary as summary from _msg`,
	"keyword": `select id, _name as name from _keyword where not __retired__`,
	"query":   `select id, _name as name from _query`,
	// The page may fill in the organisation by itself, with the domain of the e-mail address.
	"user": `select _username as id, _username as username, _realname as name, _password as password, _address as email, _phone as phone,
		nullif(_organisation, 'example.com') as organisation, _roles as roles, _timezone as timezone,
		_alternate_addresses as other_emails from _user where not __retired__`,
}

// roundup is an issue tracker in Chromium, at one of its pages.
func roundup(page string) program {
	return program{open: func(d *testbed.Desk) func() state {
		folder := filepath.Join(d.Dir, "tracker")
		language := "en"
		if inChinese(d) {
			language = "zh_CN"
		}
		openSite(d, "Roundup", page, folder, language)
		return func() state { return readSQLite(d, filepath.Join(folder, "db", "db"), roundupTables) }
	}}
}
