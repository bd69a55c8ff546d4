package model

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"

	"deskbot/internal/action"
	"deskbot/internal/testbed/standin"
)

const (
	anyScalar = `{"type":"string"},{"type":"number"},{"type":"boolean"}`
	anything  = `{"anyOf":[` + anyScalar + `,{"type":"object"},{"type":"array","items":{"anyOf":[` + anyScalar + `]}}]}`
)

var schemas = []struct{ name, from, to string }{
	{"empty", `{}`, `{"type":"object","properties":{}}`},
	{"untyped, nullable and without items",
		`{"$schema":"x","properties":{"a":{},"b":{"type":["null","array"]},"c":true},"required":["a","ghost"]}`,
		`{"type":"object","properties":{"a":` + anything + `,"b":{"type":"array","items":` + anything + `},"c":` + anything + `},"required":["a"]}`},
	{"several types",
		`{"properties":{"cell":{"type":["string","number","null"],"description":"d","maxLength":9},"e":{"enum":["all",1]}}}`,
		`{"type":"object","properties":{"cell":{"description":"d","anyOf":[{"type":"string","description":"(greatest length 9)"},{"type":"number"}]},` +
			`"e":{"anyOf":[{"type":"string","enum":["all"]},{"type":"number","description":"(one of [1])"}]}}}`},
	{"formats, patterns and maps",
		`{"properties":{"d":{"description":"due","anyOf":[{"type":"string","format":"date","pattern":"^2"},{"type":"null"}]},` +
			`"m":{"type":"object","additionalProperties":{"type":"integer"}},"n":{"type":"object","additionalProperties":false}}}`,
		`{"type":"object","properties":{"d":{"type":"string","description":"due (format date) (pattern ^2)"},` +
			`"m":{"type":"object","description":"(any keys, each with a value of type integer)"},"n":{"type":"object"}}}`},
	{"an optional reference that recurs",
		`{"properties":{"n":{"anyOf":[{"$ref":"#/$defs/N"},{"type":"null"}],"default":null}},"$defs":{"N":{"properties":{"next":{"$ref":"#/$defs/N"}}}}}`,
		`{"type":"object","properties":{"n":{"type":"object","properties":{"next":{"type":"object"}}}}}`},
	{"a union at the top",
		`{"oneOf":[{"properties":{"k":{"const":"a"}},"required":["k"]},{"properties":{"k":{"const":"b"},"n":{"enum":[1,2],"default":1}}}]}`,
		`{"type":"object","properties":{"k":{"type":"string","enum":["a","b"]},"n":{"type":"number","description":"(one of [1,2]) (default 1)"}}}`},
	{"a union within",
		`{"properties":{"v":{"oneOf":[{"type":"string","format":"uri"},{"type":"integer"}]}}}`,
		`{"type":"object","properties":{"v":{"anyOf":[{"type":"string","description":"(format uri)"},{"type":"integer"}]}}}`},
}

func TestSchemasAreMadeAcceptable(t *testing.T) {
	for _, c := range schemas {
		var schema jsonschema.Schema
		if err := json.Unmarshal([]byte(c.from), &schema); err != nil {
			t.Fatal(err)
		}
		if got := string(action.Encode(Acceptable(&schema))); got != c.to {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.to)
		}
	}
}

func TestMapsWithinMapsStayShort(t *testing.T) {
	schema := &jsonschema.Schema{Type: "string"}
	for range 20 {
		list := &jsonschema.Schema{Type: "array", Items: schema}
		schema = &jsonschema.Schema{Type: "object", AdditionalProperties: list}
	}
	tool := &jsonschema.Schema{Properties: map[string]*jsonschema.Schema{"deep": schema}}
	if size := len(action.Encode(Acceptable(tool))); size > 2000 {
		t.Errorf("%d bytes", size)
	}
}

func FuzzSchemas(f *testing.F) {
	for _, c := range schemas {
		f.Add(c.name, c.from)
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		var schema jsonschema.Schema
		if json.Unmarshal([]byte(text), &schema) != nil {
			return
		}
		_, err := chainOf(t, at(standin.New(t, standin.Say("ok")), "openai")).Ask(t.Context(), func(Profile) (Request, error) {
			return Request{Messages: []Message{{Role: User, Text: "hi"}}, Tools: []Tool{{Name: name, Schema: &schema}}}, nil
		})
		if err != nil {
			t.Error(err)
		}
	})
}

func TestNamesAreAcceptableAndStayApart(t *testing.T) {
	acceptable := regexp.MustCompile(`^[a-zA-Z_][\w-]{0,63}$`)
	names := rapid.OneOf(rapid.String(), rapid.StringMatching(`x{60}[._读写]{1,9}`))
	rapid.Check(t, func(t *rapid.T) {
		a, b := names.Draw(t, "a"), names.Draw(t, "b")
		if !acceptable.MatchString(wireName(a)) || a != b && wireName(a) == wireName(b) || wireName(wireName(a)) != wireName(a) {
			t.Fatalf("%q and %q", wireName(a), wireName(b))
		}
	})
}
