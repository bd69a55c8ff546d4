package main

import (
	"fmt"
	"strconv"
	"time"

	"deskbot/internal/testbed"
)

const homebankFile = `<?xml version="1.0"?>
<homebank v="1.4" d="050602">
<properties title="Office" curr="1" auto_smode="1" auto_weekday="1"/>
<cur key="1" flags="0" iso="EUR" name="Euro" symb="€" syprf="0" dchar="." gchar="," frac="2" rate="0" mdate="0"/>
<account key="1" pos="1" type="1" curr="1" name="Current account" initial="2500" minimum="0" maximum="0"/>
<account key="2" pos="2" type="2" curr="1" name="Petty cash" initial="200" minimum="0" maximum="0"/>
<pay key="1" name="City Power"/>
<cat key="1" name="Utilities"/>
<ope date="739000" amount="-80" account="1" payee="1" category="1" wording="March bill"/>
</homebank>`

// homebank keeps accounts (GTK). What is entered counts only once its file is saved.
var homebank = program{open: func(d *testbed.Desk) func() state {
	file := d.Write("office.xhb", homebankFile)
	startOffline(d, "homebank", file)
	d.Await("the window after the splash", func() bool {
		return d.Finish(d.Exec("xdotool", "search", "--onlyvisible", "--name", "office.xhb")).Status == 0
	})
	today := fmt.Sprint(dayNumber(time.Now()))
	return func() state {
		s := state{}
		for _, entry := range readXML(file).Children {
			table := entry.XMLName.Local
			r := entry.record(nil)
			switch table {
			case "cur": // it completes these whenever it saves
			case "properties":
				s.add("file", table, record{"title": r["title"], "auto_smode": r["auto_smode"], "auto_weekday": r["auto_weekday"]})
			case "ope":
				r["amount"] = fmt.Sprintf("%.2f", must(strconv.ParseFloat(r["amount"], 64)))
				day := r["date"]
				if day == today {
					r["date"] = "today"
				}
				s.add("transaction", day, r)
			default:
				s.add(table, r.take("key"), r)
			}
		}
		return s
	}
}}

// dayNumber counts days as GLib does, from 1 on the first day of the year 1.
func dayNumber(t time.Time) int64 {
	const firstOf1970 = 719163
	_, offset := t.Zone()
	return (t.Unix()+int64(offset))/(24*60*60) + firstOf1970
}
