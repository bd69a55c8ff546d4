package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const backslashHint = `between double quotes a backslash starts an escape; write a Windows path as "C:/data" or "C:\\data"`

// parse lays a file's content over c, and checks the result.
func (c *Config) parse(data []byte) error {
	if err := c.decode(data); err != nil {
		return fmt.Errorf("%s: %w", c.Path, err)
	}
	return nil
}

func (c *Config) decode(data []byte) error {
	text, err := plainText(data)
	if err != nil {
		return err
	}
	if isJSON(c.Path, text) {
		if text, err = jsonAsYAML(text); err != nil {
			return err
		}
	}
	document, err := readYAML(text)
	if err != nil {
		return err
	}
	root := document.Content[0]
	if err := checkFormat(root); err != nil {
		return err
	}
	if err := errors.Join(append(DamagedPaths(root), unknownKeys(root, reflect.TypeFor[Config]())...)...); err != nil {
		return err
	}
	keepEmptyLists(root)
	workspace := c.Safety.Workspace
	if err := root.Decode(c); err != nil {
		if list, ok := errors.AsType[*yaml.TypeError](err); ok {
			return errors.New(strings.Join(list.Errors, "\n"))
		}
		return err
	}
	if c.Safety.Workspace == "" {
		c.Safety.Workspace = workspace
	}
	c.Safety.Workspace, c.OCR.ModelDir = c.place(c.Safety.Workspace), c.place(c.OCR.ModelDir)
	return errors.Join(c.checkValues(root), c.finishModels(), c.finishServers(), c.finishUnattended())
}

// keepEmptyLists makes an allow-list whose entries are all commented out an empty one. To YAML it is null, which would
// leave the list unset, and so allow everything.
func keepEmptyLists(node *yaml.Node) {
	for _, key := range []string{"shell_allow", "allow_apps", "allow_keys", "allowed"} {
		if list := child(node, key); list != nil && list.ShortTag() == "!!null" && list.Value == "" {
			*list = yaml.Node{Kind: yaml.SequenceNode, Line: list.Line}
		}
	}
	for _, inner := range node.Content {
		keepEmptyLists(inner)
	}
}

// plainText returns UTF-8 with no byte-order mark and Unix line ends.
func plainText(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(utf.BOMOverride(utf.UTF8.NewDecoder()), data)
	if at := bytes.IndexAny(text, "\uFFFD\x00"); at >= 0 {
		return nil, fmt.Errorf("line %d is not UTF-8; save the file with the encoding UTF-8", 1+bytes.Count(text[:at], []byte("\n")))
	}
	return []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))), err
}

// isJSON goes by the content too, since JSON is often pasted into a .yaml file.
func isJSON(path string, text []byte) bool {
	_, err := hujson.Parse(text)
	return err == nil || strings.EqualFold(filepath.Ext(path), ".json") && bytes.HasPrefix(bytes.TrimSpace(text), []byte("{"))
}

// jsonAsYAML drops what YAML cannot read (comments, tabs, surrogate pairs), and keeps every value on its line.
func jsonAsYAML(text []byte) ([]byte, error) {
	value, err := hujson.Parse(bytes.Clone(text))
	if err != nil {
		return nil, SyntaxError(err, text)
	}
	value.Standardize()
	for v := range value.All() {
		var s string
		if literal, ok := v.Value.(hujson.Literal); ok && literal.Kind() == '"' && json.Unmarshal(literal, &s) == nil {
			v.Value = hujson.Literal(strconv.Quote(s))
		}
	}
	return bytes.ReplaceAll(value.Pack(), []byte("\t"), []byte(" ")), nil
}

// readYAML returns the one document of text, whose content is a mapping even if text has none.
func readYAML(text []byte) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var document, next yaml.Node
	for _, node := range []*yaml.Node{&document, &next} {
		if err := decoder.Decode(node); err != nil && !errors.Is(err, io.EOF) {
			return nil, SyntaxError(err, text)
		}
	}
	if !isEmpty(&next) {
		return nil, fmt.Errorf("line %d: a second document starts; remove the ---", next.Line)
	}
	if isEmpty(&document) {
		document = yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode}}}
	}
	return &document, nil
}

func isEmpty(document *yaml.Node) bool {
	return len(document.Content) == 0 || document.Content[0].ShortTag() == "!!null"
}

// SyntaxError adds the likely cause to a parser's complaint.
func SyntaxError(err error, text []byte) error {
	message := strings.TrimPrefix(strings.TrimPrefix(err.Error(), "yaml: "), "hujson: ")
	switch {
	case regexp.MustCompile(`escape|hexdecimal|invalid literal: ".*\\`).MatchString(message):
		message += ": " + backslashHint
	case regexp.MustCompile(`(?m)^ *[\t\x{a0}\x{3000}]`).Match(text) && strings.HasPrefix(err.Error(), "yaml"):
		message += "; indent with plain spaces, not tabs or wide spaces"
	case bytes.Contains(text, []byte("```")):
		message += "; remove the ``` lines that were pasted with it"
	case regexp.MustCompile(`:[\x{a0}\x{3000}]`).Match(text):
		message += "; after a colon write a plain space, not a non-breaking or wide one"
	case regexp.MustCompile(`(?m)^[\s"]*\w+"?：`).Match(text):
		message += "; after a key write the plain colon and a space, not ："
	}
	return errors.New(message)
}

// DamagedPaths finds paths such as "C:\temp\new", which parse, but to a tab and a line break.
func DamagedPaths(node *yaml.Node) (errs []error) {
	escaped := func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune("\u00a0\u2028\u2029", r) }
	if at := strings.IndexFunc(node.Value, escaped); at > 0 && node.Style == yaml.DoubleQuotedStyle &&
		regexp.MustCompile(`^([A-Za-z]:|\.\.?$|~$|\\)`).MatchString(node.Value[:at]) {
		errs = append(errs, fmt.Errorf("line %d: %s", node.Line, backslashHint))
	}
	for _, inner := range node.Content {
		errs = append(errs, DamagedPaths(inner)...)
	}
	return errs
}
