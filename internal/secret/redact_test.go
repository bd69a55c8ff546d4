package secret

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"deskbot/internal/config"
)

func vaultOf(t *testing.T, value string) *Vault {
	t.Setenv("TEST_SECRET", value)
	return New(&config.Config{Secrets: map[string]config.Secret{"erp": {Env: "TEST_SECRET"}}})
}

func randomText(random *rand.Rand, alphabet string, length int) string {
	letters := []rune(alphabet)
	text := make([]rune, length)
	for i := range text {
		text[i] = letters[random.IntN(len(letters))]
	}
	return string(text)
}

// randomSecret begins and ends with letters that no other text has, so that any part which is left can be seen.
func randomSecret(random *rand.Rand) string {
	return "Qz" + randomText(random, "aB7 &<>\"'\\/%+;#=é密😀\n\t", 4+random.IntN(10)) + "zQ"
}

func unquoted(quoted string) string { return quoted[1 : len(quoted)-1] }

// encodings are the ways in which files and fields hold a value.
var encodings = map[string]func(string) string{
	"plain": func(s string) string { return s },
	"upper": strings.ToUpper,
	"lower": strings.ToLower,
	"HTML":  html.EscapeString,
	"query": url.QueryEscape,
	"path":  url.PathEscape,
	"Go":    func(s string) string { return unquoted(strconv.QuoteToASCII(s)) },
	"CSV":   strings.NewReplacer(`"`, `""`, "\n", "\r\n").Replace,
	"SQL":   strings.NewReplacer(`'`, `''`).Replace,
	"XML": func(s string) string {
		var out bytes.Buffer
		_ = xml.EscapeText(&out, []byte(s))
		return strings.ReplaceAll(out.String(), "&#39;", "&apos;")
	},
	"JSON": func(s string) string {
		data, _ := json.Marshal(s)
		return strings.ReplaceAll(unquoted(string(data)), "/", `\/`)
	},
	"JSON in ASCII": func(s string) (out string) {
		for _, unit := range utf16.Encode([]rune(s)) {
			out += fmt.Sprintf(`\u%04X`, unit)
		}
		return out
	},
}

func TestRedactionHidesEveryEncodingAndRevealUndoesIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		value := randomSecret(random)
		v := vaultOf(t, value)
		for name, encode := range encodings {
			before, after := randomText(random, "ab1 &\\{%中", random.IntN(6)), randomText(random, "ab1 &\\}%中", random.IntN(6))
			text := before + encode(value) + after
			shown := v.RedactContent(text)
			if !strings.HasPrefix(shown, before+"{{secret:erp") || !strings.HasSuffix(shown, "}}"+after) || v.Redact(shown) != shown {
				t.Fatalf("%s of %q: %q is shown as %q", name, value, text, shown)
			}
			if entered, err := v.Reveal(shown, ""); entered != text {
				t.Fatalf("%s of %q: %q is entered as %q (%v)", name, value, text, entered, err)
			}
		}
	}
}

func TestNoCutAtABoundaryLeavesHalfASecret(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 40 {
		value := randomSecret(random)
		v := vaultOf(t, value)
		for name, encode := range encodings {
			text := "ab " + encode(value) + " cd"
			for at := range len(text) {
				cut := v.Boundary(text, at)
				if shown := v.RedactContent(text[:cut]) + v.RedactContent(text[cut:]); cut > at || shown != v.RedactContent(text) {
					t.Fatalf("%s of %q, cut at %d: %q", name, value, at, shown)
				}
			}
		}
	}
}

func TestAShortenedSecretIsHidden(t *testing.T) {
	v := vaultOf(t, "Tr0ub4dor&3")
	for _, text := range []string{"key Tr0ub4…more", "more…4dor&3 key"} {
		if shown := v.Redact(text); strings.Contains(shown, "Tr0") || strings.Contains(shown, "r&3") || v.Restore(shown) != text {
			t.Errorf("%q is shown as %q", text, shown)
		}
	}
}

func TestAMisreadSecretIsRecognizedAndOtherTextIsNot(t *testing.T) {
	for text, want := range map[string]struct{ inField, elsewhere bool }{
		"TrOub4d0r &3": {true, true}, "$ login TROUB4DOR83": {true, true}, "Tr0ub": {true, false}, "7r9ub-dor": {true, false},
		"Customer": {}, "Save": {}, "2027-01-03": {}, "": {},
	} {
		for inField, hidden := range map[bool]bool{true: want.inField, false: want.elsewhere} {
			v := vaultOf(t, "Tr0ub4dor&3")
			v.Recognize("erp", text, inField)
			if shown := v.Redact(text); Mentioned(shown) != hidden {
				t.Errorf("%q, in the field %v, is shown as %q", text, inField, shown)
			}
		}
	}
}

func TestMarksThatCannotBeUndoneAreNeverEntered(t *testing.T) {
	v := testVault(t)
	if _, err := v.Reveal("a template's {{key}}", ""); err != nil {
		t.Errorf("before any key was hidden: %v", err)
	}
	for _, text := range []string{v.Redact("key=sk-0123456789"), v.Redact("SECRET"), "{{secret:erp~abcdef}}"} {
		if entered, err := v.Reveal(text, "notepad"); err == nil {
			t.Errorf("%q is entered as %q", text, entered)
		}
	}
}
