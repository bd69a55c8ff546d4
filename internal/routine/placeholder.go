package routine

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"deskbot/internal/secret"
)

// A name may hold spaces between its words, as a column's header does.
const namePattern = `[\pL\pN_](?:[\pL\pM\pN_ -]*[\pL\pM\pN_])?`

// today is the name of the date on which a pass begins.
const today = "today"

var (
	wholeName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^` + namePattern + `$`) })
	markup    = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{\{\{|(\{\{secret:[^{}]+\}\})|\{\{ *(` + namePattern + `) *\}\}|` +
			`\{\{ *(` + namePattern + `\.[^{}]*[^{} ]) *\}\}|\{\{ *(` + today + `:[^{}]*[^{} ]) *\}\}`)
	})
)

// IsName reports whether a parameter or variable can have this name.
func IsName(name string) bool { return wholeName().MatchString(name) }

// NameFor returns a parameter's name that a column with this header fills, or "" if the header has no word.
func NameFor(header string) string {
	return strings.Join(strings.FieldsFunc(header, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) && r != '_' }), " ")
}

// segment is a run of plain text, or one placeholder.
type segment struct {
	kind segmentKind
	text string
}

type segmentKind int

const (
	plainText   segmentKind = iota // stands for itself; {{{{ is written for {{
	placeholder                    // {{NAME}}: text is the name
	secretRef                      // {{secret:NAME}}, which is the tool's to fill in: text is all of it
	cellRef                        // {{LINE.COLUMN}}, which stands for itself outside a loop
	dateRef                        // {{today:FORMAT}}
)

func split(template string) (segments []segment) {
	if !strings.Contains(template, "{{") && template != "" {
		return []segment{{plainText, template}}
	}
	done := 0
	for _, at := range markup().FindAllStringSubmatchIndex(template, -1) {
		if at[0] > done {
			segments = append(segments, segment{plainText, template[done:at[0]]})
		}
		done = at[1]
		switch {
		case at[2] >= 0:
			segments = append(segments, segment{secretRef, template[at[2]:at[3]]})
		case at[4] >= 0:
			segments = append(segments, segment{placeholder, template[at[4]:at[5]]})
		case at[6] >= 0:
			segments = append(segments, segment{cellRef, template[at[6]:at[7]]})
		case at[8] >= 0:
			segments = append(segments, segment{dateRef, template[at[8]:at[9]]})
		default:
			segments = append(segments, segment{plainText, "{{"})
		}
	}
	if done < len(template) {
		segments = append(segments, segment{plainText, template[done:]})
	}
	return segments
}

// escaping says how values are written into one argument.
type escaping struct {
	quote   quoting // nil where a value stands as it is
	reveals bool    // the tool fills in secrets here
}

// fillPlain fills a text that needs no quoting.
func fillPlain(template string, values Values) string {
	text, _ := escaping{}.fill(template, values) // only quoting can fail
	return text
}

// fill puts the values in, in one pass. Only the routine's own text can name a secret: whatever the values spell, alone
// or together with their neighbours, stays text.
func (s escaping) fill(template string, values Values) (string, error) {
	var out, run strings.Builder
	var before string // the routine's own text so far, with a letter for each value
	flush := func() {
		if s.reveals {
			out.WriteString(secret.Escape(run.String()))
		} else {
			out.WriteString(run.String())
		}
		run.Reset()
	}
	for _, p := range split(template) {
		switch p.kind {
		case plainText:
			run.WriteString(p.text)
			before += p.text
			continue
		case secretRef:
			flush()
			out.WriteString(p.text)
		case placeholder, cellRef, dateRef:
			value, known := values[p.text]
			if !known && p.kind == cellRef {
				run.WriteString("{{" + p.text + "}}")
				break
			}
			if s.quote != nil {
				var err error
				if value, err = s.quote(value, before); err != nil {
					return "", err
				}
			}
			run.WriteString(value)
		}
		before += "x"
	}
	flush()
	return out.String(), nil
}
