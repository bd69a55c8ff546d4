package main

import (
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"deskbot/internal/testbed"
)

// winecfg is Wine's control panel. Like all programs under Wine here, it speaks Chinese.
var winecfg = program{wine: true, open: func(d *testbed.Desk) func() state {
	d.StartWindows("winecfg")
	return func() state {
		s := readRegistry(d, `HKCU\Software\Wine`, `HKLM\Software\Microsoft\Windows NT\CurrentVersion`)
		// A look at the page of themes is enough for it to store a copy of the colours.
		maps.DeleteFunc(s, func(id recordID, values record) bool { return len(values) == 0 || strings.HasSuffix(id.key, `\Colors`) })
		return s
	}
}}

const (
	browserKey  = `HKEY_CURRENT_USER\Software\Microsoft\Internet Explorer\Main`
	internetKey = `HKEY_CURRENT_USER\Software\Microsoft\Windows\CurrentVersion\Internet Settings`
)

// internetOptions is the Internet applet of Wine's control panel.
var internetOptions = program{wine: true, open: func(d *testbed.Desk) func() state {
	d.StartWindows("control", "inetcpl.cpl")
	return func() state {
		s := readRegistry(d, browserKey, internetKey)
		browser := s[recordID{"key", browserKey}]
		browser["Start Page"] = strings.TrimSuffix(browser["Start Page"], "/") // OK adds one to a bare host
		settings := s[recordID{"key", internetKey}]
		if settings["ProxyEnable"] == "dword:00000000" {
			delete(settings, "ProxyEnable") // the default
		}
		// This key packs the connection's settings into bytes. Only automatic detection is stored nowhere else.
		connections := recordID{"key", internetKey + `\Connections`}
		if detectsProxy(s[connections]["DefaultConnectionSettings"]) {
			settings["AutoDetect"] = "1"
		}
		maps.DeleteFunc(s, func(id recordID, values record) bool { return len(values) == 0 || id == connections })
		return s
	}
}}

// detectsProxy reads the flags, which are the ninth byte of a connection's settings.
func detectsProxy(settings string) bool {
	const flags, autoDetect = 8, 0x08
	bytes := strings.Split(settings, ",")
	return len(bytes) > flags && must(strconv.ParseUint(bytes[flags], 16, 8))&autoDetect != 0
}

const ledgerKey = `HKEY_CURRENT_USER\Software\Ledger`

const ledgerSettings = `REGEDIT4

[` + ledgerKey + `]
"Branch"="North"
"Printer"="Front desk"
"Server"="db1.example.com"

[HKEY_CURRENT_USER\Software\Microsoft\Windows\CurrentVersion\Applets\Regedit]
"LastKey"="HKEY_CURRENT_USER\\Software\\Ledger"
`

// regedit is Wine's registry editor, at the settings of an accounting program.
var regedit = program{wine: true, open: func(d *testbed.Desk) func() state {
	reg(d, "import", d.Platform.Path(place(filepath.Join(d.Dir, "ledger.reg"), ledgerSettings)))
	d.StartWindows("regedit")
	return func() state { return readRegistry(d, `HKCU\Software`) }
}}

func reg(d *testbed.Desk, args ...string) {
	line := testbed.WineCommand("reg", args...)
	d.Tool(line[0], line[1:]...)
}

// readRegistry returns a record for each key at or below the roots.
func readRegistry(d *testbed.Desk, roots ...string) state {
	s := state{}
	file := filepath.Join(d.Dir, "export.reg")
	for _, root := range roots {
		reg(d, "export", root, d.Platform.Path(file), "/y")
		text := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().String(string(must(os.ReadFile(file)))))
		var values record
		for line := range strings.SplitSeq(strings.ReplaceAll(text, "\\\r\n", ""), "\r\n") {
			name, value, isValue := strings.Cut(line, "=")
			if strings.HasPrefix(line, "[") {
				values = record{}
				s[recordID{"key", strings.Trim(line, "[]")}] = values
			} else if isValue {
				values[strings.Trim(name, `"`)] = strings.Trim(value, `"`)
			}
		}
	}
	return s
}
