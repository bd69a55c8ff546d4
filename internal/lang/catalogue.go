package lang

import (
	"embed"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed zh/*.po
var files embed.FS

// catalogue maps English messages to Chinese. It is read when the first one is needed.
var catalogue = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	names, _ := fs.Glob(files, "zh/*.po")
	for _, name := range names {
		for _, e := range readEntries(name) {
			all[e.english] = e.chinese
		}
	}
	return all
})

type entry struct{ english, chinese string }

// readEntries reads an embedded file in gettext's PO format, without plurals and contexts. The header and entries
// that have no translation are left out.
func readEntries(name string) []entry {
	source, _ := files.ReadFile(name)
	var entries []entry
	var field *string
	for line := range strings.Lines(string(source)) {
		keyword, _, _ := strings.Cut(line, `"`)
		switch strings.TrimSpace(keyword) {
		case "msgid":
			entries = append(entries, entry{})
			field = &entries[len(entries)-1].english
		case "msgstr":
			field = &entries[len(entries)-1].chinese
		case "": // a long string goes on
		default: // a comment
			continue
		}
		if text, err := strconv.Unquote(strings.TrimSpace(line[len(keyword):])); err == nil {
			*field += text
		}
	}
	return slices.DeleteFunc(entries, func(e entry) bool { return e.english == "" || e.chinese == "" })
}
