package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"deskbot/internal/disk"
)

// Setting is a new value for a key, such as "safety.shell_allow". A nil Value, or a nil list, removes the key.
// In a list of named items, "mcp_servers.fs" is the item whose name is fs; it can only be removed.
type Setting struct {
	Key   string
	Value any // of a struct, only the fields that are set are written
}

// Set changes keys in the file at path and keeps the rest, comments included. A missing file starts as the template.
// If the result would not load, nothing is written. A trusted file stays trusted, and a new one is.
func Set(path string, settings ...Setting) error {
	c, old, err := open(path)
	isNew := c != nil && errors.Is(err, fs.ErrNotExist)
	switch {
	case isNew && strings.EqualFold(filepath.Ext(path), ".json"):
		old = []byte("{}\n")
	case isNew:
		old = template
	case err != nil:
		return err
	}
	text, err := plainText(old)
	edit := setInYAML
	if isJSON(path, text) {
		edit = setInJSON
	}
	for _, setting := range settings {
		if err == nil {
			text, err = edit(text, strings.Split(setting.Key, "."), valueNode(setting.Value))
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.Path, err)
	}
	if bytes.Contains(old, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	if err := c.parse(text); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(c.Path), 0o700); err != nil {
		return err
	}
	if err := disk.WriteFile(c.Path, text, 0o600); err != nil {
		return err
	}
	if _, trusted := c.trusted(old); trusted || isNew && filepath.Base(path) == LocalName {
		return c.trust(text)
	}
	return nil
}

func setInYAML(text []byte, keys []string, value *yaml.Node) ([]byte, error) {
	document, err := readYAML(text)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if root := document.Content[0]; root.Line == 0 { // the parser keeps no comments of a file that has nothing else
		out.Write(append(text, '\n'))
	}
	if err := setKey(document.Content[0], keys, value); err != nil {
		return nil, err
	}
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(document), encoder.Close()); err != nil {
		return nil, err
	}
	// The parser drops blank lines; put one back wherever a section ends.
	return regexp.MustCompile(`(?m)^( .*|format:.*)\n(\S)`).ReplaceAll(out.Bytes(), []byte("$1\n\n$2")), nil
}

func setKey(mapping *yaml.Node, keys []string, value *yaml.Node) error {
	at := keyIndex(mapping, keys[0])
	switch {
	case mapping.Kind == yaml.SequenceNode && (value != nil || len(keys) > 1):
		return errInList(keys[0])
	case mapping.Kind == yaml.SequenceNode:
		mapping.Content = slices.DeleteFunc(mapping.Content, func(item *yaml.Node) bool {
			name := child(item, "name")
			return name != nil && name.Value == keys[0]
		})
		return nil
	case at < 0 && value == nil:
		return nil
	case at < 0:
		if len(mapping.Content) == 0 || mapping.Kind != yaml.MappingNode {
			mapping.Kind, mapping.Tag, mapping.Value, mapping.Style, mapping.Content = yaml.MappingNode, "", "", 0, nil
		}
		at = len(mapping.Content)
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: keys[0]}, &yaml.Node{})
	}
	key, old := mapping.Content[at], mapping.Content[at+1]
	switch {
	case len(keys) > 1:
		return setKey(old, keys[1:], value)
	case value == nil:
		mapping.Content = slices.Delete(mapping.Content, at, at+2)
	case value.Kind == yaml.ScalarNode || value.Style == yaml.FlowStyle:
		value.LineComment, key.LineComment = key.LineComment+old.LineComment, ""
		*old = *value
	default:
		key.LineComment += old.LineComment
		*old = *value
	}
	return nil
}

func errInList(name string) error {
	return fmt.Errorf("%s is an item of a list, which can only be removed; edit the file to change it", name)
}

func setInJSON(text []byte, keys []string, value *yaml.Node) ([]byte, error) {
	document, err := hujson.Parse(text)
	if err != nil {
		return nil, SyntaxError(err, text)
	}
	type operation struct {
		Op    string `json:"op"`
		Path  string `json:"path"`
		Value any    `json:"value"`
	}
	var patch []operation
	pointer := ""
	for i, key := range keys {
		if list, ok := valueAt(&document, pointer).(*hujson.Array); ok {
			if value != nil || i < len(keys)-1 {
				return nil, errInList(key)
			}
			at := slices.IndexFunc(list.Elements, func(item hujson.Value) bool {
				name, ok := valueAt(&item, "/name").(hujson.Literal)
				return ok && name.String() == key
			})
			if at < 0 {
				return text, nil
			}
			key = fmt.Sprint(at)
		}
		pointer += "/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(key)
		found, last := valueAt(&document, pointer), i == len(keys)-1
		switch {
		case value == nil && found == nil:
			return text, nil
		case value == nil && last:
			patch = append(patch, operation{Op: "remove", Path: pointer})
		case last:
			patch = append(patch, operation{Op: "add", Path: pointer})
			err = value.Decode(&patch[len(patch)-1].Value)
		case found == nil || found.Kind() == 'n':
			patch = append(patch, operation{"add", pointer, struct{}{}})
		}
	}
	encoded, encodeErr := json.Marshal(patch)
	if err := errors.Join(err, encodeErr, document.Patch(encoded)); err != nil {
		return nil, err
	}
	return document.Pack(), nil
}

// valueAt returns what a JSON pointer leads to, or nil.
func valueAt(root *hujson.Value, pointer string) hujson.ValueTrimmed {
	if found := root.Find(pointer); found != nil {
		return found.Value
	}
	return nil
}
