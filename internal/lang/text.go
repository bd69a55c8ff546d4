package lang

import (
	"cmp"
	"fmt"
)

// Text is a message whose reader is not known yet. As a string, and in JSON, it is English.
type Text struct {
	EN     string
	format string // the key in the catalogue; empty for text that is not translated
	args   []any
	zh     string // the Chinese, where it is worded already
}

// Textf makes a message, filled in as by fmt.Sprintf. Arguments that are Texts or errors are translated with it.
func Textf(format string, args ...any) Text {
	return Text{EN: fmt.Sprintf(format, args...), format: format, args: args}
}

// Same is text that is not translated: a name, a figure, or another program's words.
func Same(text string) Text { return Text{EN: text} }

// OfError is an error's message.
func OfError(err error) Text { return Textf("%v", err) }

// In returns the message in a language.
func (t Text) In(l Lang) string {
	if l != Chinese {
		return t.EN
	}
	if t.format == "" {
		return cmp.Or(t.zh, t.EN)
	}
	format, ok := catalogue()[t.format]
	if !ok {
		format = t.format
	}
	args := make([]any, len(t.args))
	for i, arg := range t.args {
		switch arg := arg.(type) {
		case Text:
			args[i] = arg.In(l)
		case error:
			args[i] = l.Translate(arg.Error())
		default:
			args[i] = arg
		}
	}
	return fmt.Sprintf(format, args...)
}

// Map returns the message with change applied to it in each language.
func (t Text) Map(change func(string) string) Text {
	return Text{EN: change(t.EN), zh: change(t.In(Chinese))}
}

func (t Text) String() string { return t.EN }

// MarshalText writes the English message.
func (t Text) MarshalText() ([]byte, error) { return []byte(t.EN), nil }
