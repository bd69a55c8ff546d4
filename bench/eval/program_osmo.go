package main

import (
	"path/filepath"

	"deskbot/internal/testbed"
)

const osmoTasks = `<?xml version="1.0" encoding="utf-8"?>
<osmo_tasks version="000404"><category_entries><name>Office</name><name>Finance</name><name>采购</name></category_entries>
<tasks_entries/></osmo_tasks>`

const osmoContacts = `<?xml version="1.0" encoding="utf-8"?>
<osmo_contacts><contacts_groups><name>客户</name><name>供应商</name></contacts_groups>
<contacts_records/></osmo_contacts>`

var osmoTaskDefaults = record{
	"status": "0", "due_date": "0", "due_time": "-1", "done_date": "0", "active": "1", "offline_ignore": "0", "repeat": "0",
	"repeat_day": "127", "repeat_month_interval": "0", "repeat_day_interval": "0", "repeat_start_day": "0",
	"repeat_time_start": "0", "repeat_time_end": "1439", "repeat_time_interval": "0", "repeat_counter": "0", "warning_days": "0",
	"warning_time": "0", "postpone_time": "10", "sound_enable": "1", "notification_dialog_enable": "1",
}

// osmo is a personal organiser (GTK). It stores a task's priority as 0 for low, 1 for medium and 2 for high.
var osmo = program{open: func(d *testbed.Desk) func() state {
	folder := filepath.Join(d.Home, ".local", "share", "osmo")
	tasks := place(filepath.Join(folder, "tasks_entries.xml"), osmoTasks)
	contacts := place(filepath.Join(folder, "contacts_records.xml"), osmoContacts)
	startOffline(d, "osmo")
	return func() state {
		s := state{}
		for _, entry := range readXML(tasks).all("entry") {
			r := entry.record(osmoTaskDefaults)
			r.take("start_date") // today
			s.add("task", r.take("id"), r)
		}
		for _, entry := range readXML(contacts).all("record") {
			r := entry.record(record{"birthday_date": "0", "name_day_date": "0"})
			s.add("contact", r["last_name"], r)
		}
		return s
	}
}}
