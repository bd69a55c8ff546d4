package model

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// wireName returns a tool's name in a form that every provider takes: up to 64 letters, digits, hyphens and
// underscores, with a letter or an underscore first. A name that had to change gets a hash, so that two never merge.
func wireName(name string) string {
	const longest = 64
	clean := strings.Map(func(r rune) rune {
		if r == '-' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
	if clean == "" || clean[0] <= '9' {
		clean = "_" + clean
	}
	if clean == name && len(name) <= longest {
		return name
	}
	return fmt.Sprintf("%.*s_%08x", longest-9, clean, crc32.ChecksumIEEE([]byte(name)))
}

// Acceptable returns a tool's schema in the part of JSON Schema that every provider takes. Between them they refuse or
// lose references, unions at the top, properties without a type, arrays without items, lists of types, and enumerations
// of anything but strings. The result may allow more than the original does: the tool still checks its arguments.
func Acceptable(schema *jsonschema.Schema) *jsonschema.Schema {
	s := &simplifier{root: schema, budget: 2000}
	plain := s.simplify(schema, nil)
	for _, branch := range plain.AnyOf {
		absorb(plain, branch, false)
	}
	if plain.Properties == nil {
		plain.Properties = map[string]*jsonschema.Schema{}
	}
	return &jsonschema.Schema{
		Type: "object", Properties: plain.Properties, PropertyOrder: plain.PropertyOrder, Required: plain.Required,
	}
}

type simplifier struct {
	root   *jsonschema.Schema
	budget int // of references to follow: a few that each name the next twice would fill any memory
}

// complete simplifies the schema of a value. One that names no type allows them all.
func (s *simplifier) complete(from *jsonschema.Schema, within []string) *jsonschema.Schema {
	schema := s.simplify(from, within)
	if schema.Type == "" && schema.AnyOf == nil {
		list := &jsonschema.Schema{Type: "array", Items: &jsonschema.Schema{AnyOf: scalars()}}
		schema.AnyOf = append(scalars(), &jsonschema.Schema{Type: "object"}, list)
	}
	return schema
}

func scalars() []*jsonschema.Schema {
	return []*jsonschema.Schema{{Type: "string"}, {Type: "number"}, {Type: "boolean"}}
}

// simplify returns a new schema with a type, a union of such, or neither. Within lists the references being followed.
func (s *simplifier) simplify(from *jsonschema.Schema, within []string) *jsonschema.Schema {
	from = cmp.Or(from, &jsonschema.Schema{})
	to := &jsonschema.Schema{Description: from.Description}
	types := typesOf(from)
	if len(types) > 1 {
		for _, kind := range types {
			to.AnyOf = append(to.AnyOf, s.simplify(narrowed(from, kind), within))
		}
		addNote(to, "default", from.Default)
		return to
	}
	to.Type = cmp.Or(types...)
	s.addProperties(to, from, within)
	if to.Type == "array" {
		to.Items = s.complete(cmp.Or(slices.Concat([]*jsonschema.Schema{from.Items}, from.PrefixItems, from.ItemsArray)...), within)
		to.MinItems, to.MaxItems = from.MinItems, from.MaxItems
	}
	to.Minimum, to.Maximum = from.Minimum, from.Maximum
	addValues(to, from)
	s.addLimits(to, from, within)

	if from.Ref != "" {
		s.budget--
		if s.budget < 0 || slices.Contains(within, from.Ref) {
			to.Type = "object"
		} else {
			absorb(to, s.simplify(s.resolve(from.Ref), append(within, from.Ref)), true)
		}
	}
	for _, part := range from.AllOf {
		absorb(to, s.simplify(part, within), true)
	}
	var branches []*jsonschema.Schema
	for _, branch := range slices.Concat(from.AnyOf, from.OneOf) {
		if branch != nil && branch.Type != "null" {
			branches = append(branches, s.complete(branch, within))
		}
	}
	if to.Type == "" && len(branches) > 1 {
		to.AnyOf, branches = branches, nil
	}
	for _, branch := range branches {
		absorb(to, branch, len(branches) == 1)
	}
	return to
}

// narrowed returns what a schema of several types says about one of them.
func narrowed(schema *jsonschema.Schema, kind string) *jsonschema.Schema {
	one := &jsonschema.Schema{Type: kind}
	for _, value := range schema.Enum {
		if typeOfValue(value) == strings.Replace(kind, "integer", "number", 1) {
			one.Enum = append(one.Enum, value)
		}
	}
	switch kind {
	case "string":
		one.Format, one.Pattern = schema.Format, schema.Pattern
		one.MinLength, one.MaxLength = schema.MinLength, schema.MaxLength
	case "number", "integer":
		one.Minimum, one.Maximum = schema.Minimum, schema.Maximum
	case "array":
		one.Items = schema.Items
	case "object":
		one.Properties, one.PropertyOrder = schema.Properties, schema.PropertyOrder
		one.Required, one.AdditionalProperties = schema.Required, schema.AdditionalProperties
	}
	return one
}

func (s *simplifier) addProperties(to, from *jsonschema.Schema, within []string) {
	for _, name := range slices.Concat(from.PropertyOrder, slices.Sorted(maps.Keys(from.Properties))) {
		if property, ok := from.Properties[name]; ok && to.Properties[name] == nil {
			addProperty(to, name, s.complete(property, within), slices.Contains(from.Required, name))
		}
	}
}

func addProperty(to *jsonschema.Schema, name string, property *jsonschema.Schema, required bool) {
	if to.Properties == nil {
		to.Properties = map[string]*jsonschema.Schema{}
	}
	to.Properties[name], to.PropertyOrder = property, append(to.PropertyOrder, name)
	if required {
		to.Required = append(to.Required, name)
	}
}

// absorb adds to a schema what a simplified part of it says. What a mere alternative requires is not required.
func absorb(to, part *jsonschema.Schema, certain bool) {
	if to.Description == "" || certain && !strings.Contains(to.Description, part.Description) {
		to.Description = strings.TrimSpace(to.Description + " " + part.Description)
	}
	if to.Type == "" && (part.Type != "" || to.AnyOf == nil) {
		to.Type, to.AnyOf, to.Enum, to.Items = part.Type, part.AnyOf, part.Enum, part.Items
		to.Minimum, to.Maximum = cmp.Or(to.Minimum, part.Minimum), cmp.Or(to.Maximum, part.Maximum)
	}
	for _, name := range part.PropertyOrder {
		if known := to.Properties[name]; known == nil {
			addProperty(to, name, part.Properties[name], certain && slices.Contains(part.Required, name))
		} else if more := part.Properties[name].Enum; known.Enum != nil && more != nil {
			known.Enum = append(known.Enum, more...)
		}
	}
}

func (s *simplifier) resolve(ref string) *jsonschema.Schema {
	at := s.root
	path := strings.Split(ref, "/")[1:]
	for ; len(path) > 0 && at != nil; path = path[1:] {
		named := map[string]map[string]*jsonschema.Schema{
			"$defs": at.Defs, "definitions": at.Definitions, "properties": at.Properties,
		}
		if path[0] == "items" {
			at = at.Items
		} else if len(path) > 1 {
			at, path = named[path[0]][path[1]], path[1:]
		}
	}
	return cmp.Or(at, &jsonschema.Schema{Type: "object"})
}
