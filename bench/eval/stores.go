package main

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"deskbot/internal/testbed"
)

// readSQLite returns the rows of some queries, each under the name of a table. The column id tells rows apart.
func readSQLite(d *testbed.Desk, file string, queries map[string]string) state {
	s := state{}
	for table, query := range queries {
		out := d.Tool("sqlite3", "-readonly", "-json", "-cmd", ".timeout 5000", file, query)
		if strings.TrimSpace(out) == "" {
			continue
		}
		var rows []map[string]any
		must(0, json.Unmarshal([]byte(out), &rows))
		for _, row := range rows {
			r := record{}
			for column, value := range row {
				if column != "id" && value != nil {
					r[column] = fmt.Sprint(value)
				}
			}
			s[recordID{table, fmt.Sprint(row["id"])}] = r
		}
	}
	return s
}

// readINI returns a record for each section of a file.
func readINI(file string) map[string]record {
	sections := map[string]record{}
	values := record{}
	for line := range strings.SplitSeq(string(must(os.ReadFile(file))), "\n") {
		name, value, isValue := strings.Cut(line, "=")
		if strings.HasPrefix(line, "[") {
			values = record{}
			sections[strings.Trim(line, "[]")] = values
		} else if isValue {
			values[name] = value
		}
	}
	return sections
}

// place writes a file that a program starts with, and returns its path.
func place(path, content string) string {
	must(0, os.MkdirAll(filepath.Dir(path), 0o700))
	must(0, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// element is any element of an XML file.
type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Children   []element  `xml:",any"`
	Text       string     `xml:",chardata"`
}

// readXML returns a file's root, or an empty element if the program has not written the file yet.
func readXML(file string) element {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return element{}
	}
	return parseXML(must(data, err))
}

func parseXML(data []byte) element {
	var root element
	must(0, xml.Unmarshal(data, &root))
	return root
}

// named returns the children of a name.
func (e element) named(name string) []element {
	return slices.DeleteFunc(slices.Clone(e.Children), func(child element) bool { return child.XMLName.Local != name })
}

// all returns the elements of a name, at any depth.
func (e element) all(name string) []element {
	found := e.named(name)
	for _, child := range e.Children {
		found = append(found, child.all(name)...)
	}
	return found
}

// record returns the attributes and the children's texts, but for those that have their default value.
func (e element) record(defaults record) record {
	r := record{}
	for _, attribute := range e.Attributes {
		r[attribute.Name.Local] = attribute.Value
	}
	for _, child := range e.Children {
		r[child.XMLName.Local] = strings.TrimSpace(child.Text)
	}
	maps.DeleteFunc(r, func(name, value string) bool { return defaults[name] == value })
	return r
}

// take removes a field and returns its value.
func (r record) take(name string) string {
	value := r[name]
	delete(r, name)
	return value
}

// add stores a record under its key. A second one with that key is kept beside the first.
func (s state) add(table, key string, r record) {
	for s[recordID{table, key}] != nil {
		key += " again"
	}
	s[recordID{table, key}] = r
}
