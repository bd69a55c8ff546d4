package main

import (
	"path/filepath"
	"strings"

	"deskbot/internal/testbed"
)

// The greeting of a version that is newer than any keeps the welcome dialog away.
const filezillaSettings = `<FileZilla3><Settings><Setting name="Greeting version">99.0.0</Setting>
<Setting name="Sitemanager last selected">0/Reports</Setting></Settings></FileZilla3>`

const filezillaSites = `<FileZilla3><Servers><Server><Host>old.example.com</Host><Port>21</Port><Protocol>0</Protocol><Type>0</Type>
<User>guest</User><Logontype>2</Logontype><PasvMode>MODE_DEFAULT</PasvMode><EncodingType>Auto</EncodingType>
<BypassProxy>0</BypassProxy><Name>Reports</Name><SyncBrowsing>0</SyncBrowsing><DirectoryComparison>0</DirectoryComparison>
</Server></Servers></FileZilla3>`

// filezilla is an FTP client (wxWidgets) with one site in its site manager.
var filezilla = program{open: func(d *testbed.Desk) func() state {
	folder := filepath.Join(d.Home, ".config", "filezilla")
	place(filepath.Join(folder, "filezilla.xml"), filezillaSettings)
	sites := place(filepath.Join(folder, "sitemanager.xml"), filezillaSites)
	startOffline(d, "filezilla")
	return func() state {
		s := state{}
		for _, server := range readXML(sites).all("Server") {
			r := server.record(nil)
			s.add("site", r["Name"], r)
		}
		for _, bookmark := range readXML(filepath.Join(folder, "bookmarks.xml")).all("Bookmark") {
			r := bookmark.record(record{"SyncBrowsing": "0", "DirectoryComparison": "0"})
			r["LocalDir"] = strings.TrimSuffix(r["LocalDir"], "/")
			s.add("bookmark", r["Name"], r)
		}
		return s
	}
}}
