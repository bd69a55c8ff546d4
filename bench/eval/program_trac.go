package main

import (
	"path/filepath"

	"deskbot/internal/testbed"
)

var tracTables = map[string]string{
	"ticket": `select id, summary, description, type, priority, component, milestone, version, keywords, cc, owner, status, resolution from ticket`,
	"comment": `select ticket || '.' || oldvalue as id, ticket, newvalue as text from ticket_change
		where field = 'comment' and newvalue != ''`,
	"component":  `select name as id, name, owner, description from component`,
	"milestone":  `select name as id, name, nullif(due, 0) as due, nullif(completed, 0) as completed, description from milestone`,
	"version":    `select name as id, name, description from version`,
	"choice":     `select type || ' ' || name as id, type, name, value as position from enum`,
	"permission": `select username || ' ' || action as id, username, action from permission`,
	"page":       `select name || ' ' || version as id, name, text from wiki`,
	"report":     `select id, title, query, description from report`,
	"preference": `select sid || ' ' || name as id, name, value from session_attribute where name in ('name', 'email', 'tz', 'language')`,
}

// trac is a project tracker in Chromium, at one of its pages.
func trac(page string) program {
	return program{open: func(d *testbed.Desk) func() state {
		folder := filepath.Join(d.Dir, "project")
		language := "en_US"
		if inChinese(d) {
			language = "zh_CN"
		}
		openSite(d, "Trac", page, folder, language)
		return func() state { return readSQLite(d, filepath.Join(folder, "db", "trac.db"), tracTables) }
	}}
}
