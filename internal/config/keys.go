package config

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"deskbot/internal/textmetric"
)

// unknownKeys reports each key under node that the type t does not have, and each value of the wrong kind, with its
// line. A type with its own UnmarshalYAML is left to check itself.
func unknownKeys(node *yaml.Node, t reflect.Type) []error { return misfits(node, t, "") }

func misfits(node *yaml.Node, t reflect.Type, path string) (errs []error) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if node.Kind == yaml.AliasNode || node.ShortTag() == "!!null" || t.Kind() == reflect.Interface ||
		t == reflect.TypeFor[yaml.Node]() || reflect.PointerTo(t).Implements(reflect.TypeFor[yaml.Unmarshaler]()) {
		return nil
	}
	switch {
	case t.Kind() == reflect.Slice && node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			errs = append(errs, misfits(item, t.Elem(), path+"[]")...)
		}
	case t.Kind() == reflect.Map && node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			errs = append(errs, misfits(pair[1], t.Elem(), joinKeys(path, pair[0].Value))...)
		}
	case t.Kind() == reflect.Struct && node.Kind == yaml.MappingNode:
		known := keysOf(t)
		for pair := range slices.Chunk(node.Content, 2) {
			if field, ok := known[pair[0].Value]; ok {
				errs = append(errs, misfits(pair[1], field, joinKeys(path, pair[0].Value))...)
			} else if pair[0].ShortTag() != "!!merge" {
				errs = append(errs, unknownKey(pair[0], path, known))
			}
		}
	case !isScalarOf(node, t):
		errs = append(errs, fmt.Errorf("line %d: %s must be %s", node.Line, cmp.Or(path, "this"), kindName(t)))
	}
	return errs
}

// isScalarOf is stricter than the library, which would cut 1.5 down to a whole number.
func isScalarOf(node *yaml.Node, t reflect.Type) bool {
	return node.Kind == yaml.ScalarNode && node.Decode(reflect.New(t).Interface()) == nil &&
		(t.Kind() != reflect.Int || node.ShortTag() != "!!float")
}

func joinKeys(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

func kindName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return "keys with values, each written `key: value`"
	case reflect.Slice:
		return "a list, such as [a, b]"
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "text; put it in quotes if it has a colon or a bracket"
	case reflect.Float64:
		return "a number"
	default:
		return "a whole number, with no quotes or point"
	}
}

// keysOf returns the keys of a struct, with their types.
func keysOf(t reflect.Type) map[string]reflect.Type {
	keys := map[string]reflect.Type{}
	for field := range t.Fields() {
		switch name, option, _ := strings.Cut(field.Tag.Get("yaml"), ","); {
		case option == "inline" && field.Type.Kind() == reflect.Struct:
			maps.Copy(keys, keysOf(field.Type))
		case name != "" && name != "-":
			keys[name] = field.Type
		}
	}
	return keys
}

func unknownKey(key *yaml.Node, path string, known map[string]reflect.Type) error {
	names := slices.Sorted(maps.Keys(known))
	hint := fmt.Sprintf("the nearest known key is %q", nearest(key.Value, names))
	for _, section := range names { // the commonest slip is a lost indent
		if t := known[section]; t.Kind() == reflect.Struct && keysOf(t)[key.Value] != nil {
			hint = fmt.Sprintf("indent it under %q", section)
			break
		}
	}
	return fmt.Errorf("line %d: unknown key %q; %s", key.Line, joinKeys(path, key.Value), hint)
}

// nearest returns the known word that the fewest edits make of word, preferring one that holds it.
func nearest(word string, known []string) string {
	if len(known) == 0 {
		return ""
	}
	word = strings.ToLower(word)
	cost := func(other string) int {
		edits := textmetric.EditDistance(word, strings.ToLower(other))
		if len(word) > 2 && strings.Contains(other, word) {
			return min(edits, 2)
		}
		return edits
	}
	return slices.MinFunc(known, func(a, b string) int { return cost(a) - cost(b) })
}

// child returns the value of a key in a mapping, or nil.
func child(mapping *yaml.Node, key string) *yaml.Node {
	if at := keyIndex(mapping, key); at >= 0 {
		return mapping.Content[at+1]
	}
	return nil
}

func keyIndex(mapping *yaml.Node, key string) int {
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}
