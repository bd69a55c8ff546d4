package main

import (
	"path/filepath"

	"deskbot/internal/testbed"
)

var djangoTables = map[string]string{
	"user": `select username as id, username, password, first_name, last_name, email, is_active, is_staff, is_superuser,
		(select group_concat(name) from auth_user_groups join auth_group g on g.id = group_id where user_id = u.id) as groups,
		(select group_concat(permission_id) from auth_user_user_permissions where user_id = u.id) as permissions from auth_user u`,
	"group":    `select id, name, (select group_concat(permission_id) from auth_group_permissions where group_id = g.id) as permissions from auth_group g`,
	"site":     `select id, domain, name from django_site`,
	"redirect": `select r.id, domain as site, old_path, new_path from django_redirect r join django_site s on s.id = site_id`,
	"page": `select id, url, title, content, template_name, registration_required,
		(select group_concat(domain) from django_flatpage_sites join django_site s on s.id = site_id where flatpage_id = p.id) as sites from django_flatpage p`,
}

// djangoAdmin is Django's admin site in Chromium, at a page below /admin/.
func djangoAdmin(page string) program {
	return program{open: func(d *testbed.Desk) func() state {
		database := filepath.Join(d.Dir, "site.sqlite")
		language := "en"
		if inChinese(d) {
			language = "zh-hans"
		}
		openSite(d, "Django", page, database, language)
		return func() state { return readSQLite(d, database, djangoTables) }
	}}
}
