package routine

import (
	"regexp"
	"strings"
	"sync"

	"deskbot/internal/secret"
)

// A name may hold spaces between its words, as a column's header does.
const namePattern = `[\pL\pN_](?:[\pL\pM\pN_ -]*[\pL\pM\pN_])?`

var (
	wholeName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^` + namePattern + `$`) })
	markup    = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{\{\{|(\{\{secret:[^{}]+\}\})|\{\{ *(` + namePattern + `) *\}\}`)
	})
)

// IsName reports whether a parameter or variable can have this name.
func IsName(name string) bool { return wholeName().MatchString(name) }

// piece is a part of a text in a routine.
type piece struct {
	kind pieceKind
	text string
}

type pieceKind int

const (
	written   pieceKind = iota // stands for itself; {{{{ is written for {{
	named                      // {{NAME}}: text is the name
	secretRef                  // {{secret:NAME}}, which is the tool's to fill in: text is all of it
)

func split(template string) (pieces []piece) {
	done := 0
	for _, at := range markup().FindAllStringSubmatchIndex(template, -1) {
		if at[0] > done {
			pieces = append(pieces, piece{written, template[done:at[0]]})
		}
		done = at[1]
		switch {
		case at[2] >= 0:
			pieces = append(pieces, piece{secretRef, template[at[2]:at[3]]})
		case at[4] >= 0:
			pieces = append(pieces, piece{named, template[at[4]:at[5]]})
		default:
			pieces = append(pieces, piece{written, "{{"})
		}
	}
	if done < len(template) {
		pieces = append(pieces, piece{written, template[done:]})
	}
	return pieces
}

// placement is the kind of text that a value is put into.
type placement struct {
	quote   quoting // nil where a value stands as it is
	reveals bool    // the tool fills in secrets here
}

// fillPlain fills a text that needs no quoting.
func fillPlain(template string, values Values) string {
	text, _ := placement{}.fill(template, values) // only quoting can fail
	return text
}

// fill puts the values in, in one pass. Only the routine's own text can name a secret: whatever the values spell, alone
// or together with their neighbours, stays text.
func (s placement) fill(template string, values Values) (string, error) {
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
		case written:
			run.WriteString(p.text)
			before += p.text
			continue
		case secretRef:
			flush()
			out.WriteString(p.text)
		case named:
			value := values[p.text]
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
