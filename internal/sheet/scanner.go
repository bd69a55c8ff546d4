package sheet

import (
	"bytes"
	"io"

	"github.com/orisano/gosax"
)

// scanner walks the tags of a large XML part. Its first error ends the walk.
type scanner struct {
	reader *gosax.Reader
	err    error

	name       []byte // of the tag, without its prefix
	closing    bool
	attributes []byte
	text       []byte // between the last tag and this one
}

func newScanner(part io.Reader) *scanner {
	reader := gosax.NewReaderSize(part, 256<<10)
	reader.EmitSelfClosingTag = true
	return &scanner{reader: reader}
}

// next moves to the next tag.
func (s *scanner) next() bool {
	s.text = s.text[:0]
	for s.err == nil {
		var event gosax.Event
		event, s.err = s.reader.Event()
		switch event.Type() {
		case gosax.EventEOF:
			return false
		case gosax.EventText:
			var text []byte
			text, s.err = gosax.Unescape(event.Bytes)
			s.text = append(s.text, text...)
		case gosax.EventCData:
			s.text = append(s.text, bytes.TrimSuffix(bytes.TrimPrefix(event.Bytes, []byte("<![CDATA[")), []byte("]]>"))...)
		case gosax.EventStart, gosax.EventEnd:
			s.name, s.attributes = gosax.Name(event.Bytes)
			s.name, s.closing = s.name[bytes.IndexByte(s.name, ':')+1:], event.Type() == gosax.EventEnd
			return true
		}
	}
	return false
}

// attribute returns an attribute of the tag as it is written. It is valid until the next tag.
func (s *scanner) attribute(name string) []byte {
	for rest := s.attributes; len(rest) > 0; {
		a, after, err := gosax.NextAttribute(rest)
		if err != nil || len(a.Value) < 2 {
			break
		}
		if string(a.Key) == name {
			return a.Value[1 : len(a.Value)-1]
		}
		rest = after
	}
	return nil
}
