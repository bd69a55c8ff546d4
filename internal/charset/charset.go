// Package charset turns the bytes of users' files into text and back.
package charset

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Labels with a meaning of their own. Any other is one of the WHATWG Encoding Standard.
const (
	UTF8    = "utf-8"
	UTF8BOM = "utf-8-bom" // what Excel needs to read a CSV file as UTF-8
)

// Named returns the encoding with this label. The empty label stands for UTF8.
func Named(label string) (encoding.Encoding, error) {
	switch strings.ToLower(label) {
	case "":
		return unicode.UTF8, nil
	case UTF8BOM:
		return unicode.UTF8BOM, nil
	}
	named, err := htmlindex.Get(label)
	if err != nil {
		return nil, fmt.Errorf("there is no encoding %q; give a standard label, such as utf-8, gbk, big5 or windows-1252", label)
	}
	if named == simplifiedchinese.GBK {
		return simplifiedchinese.GB18030, nil // it reads all of GBK, and the rare characters in people's names
	}
	return named, nil
}

// Text is a file's content.
type Text struct {
	Text  string
	Label string // the encoding that writes it back
	// Sample is the first value that is not ASCII, if nobody named the encoding and the file is not Unicode.
	Sample string
}

// Decode reads a file in the encoding that label names. With no label, a file that is not Unicode is in the code page.
// A byte-order mark overrides both. Bytes that the encoding does not have are an error, never replaced.
func Decode(data []byte, label, codePage string) (Text, error) {
	if _, err := Named(label); err != nil {
		return Text{}, err
	}
	decoded := Text{Label: cmp.Or(label, UTF8)}
	line, sample := firstAffected(data)
	switch {
	case bytes.HasPrefix(data, []byte("\uFEFF")):
		decoded.Label = UTF8BOM
	case bytes.HasPrefix(data, []byte("\xFF\xFE")), bytes.HasPrefix(data, []byte("\xFE\xFF")), strings.EqualFold(label, UTF8BOM):
		decoded.Label = UTF8
	case sample == nil, strings.HasPrefix(strings.ToLower(label), "utf"):
	case label != "" && utf8.Valid(data):
		other, _ := decode(sample, label)
		return Text{}, fmt.Errorf("it is UTF-8, in which line %d has %q; as %s that would read %q. Leave the encoding out",
			line, sample, label, other)
	case label == "" && codePage != "" && !utf8.Valid(data):
		decoded.Label = codePage
		decoded.Sample, _ = decode(sample, codePage)
	}
	text, bad := decode(data, decoded.Label)
	switch {
	case strings.Contains(text, "\x00"):
		return Text{}, errors.New("it is not text; if it is a workbook, save it as .xlsx")
	case bad >= 0:
		return Text{}, undecodable(data, 1+strings.Count(text[:bad], "\n"), decoded.Label)
	}
	decoded.Text = text
	return decoded, nil
}

// decode also returns the offset in the text of the first bytes that the encoding does not have, or -1.
func decode(data []byte, label string) (text string, bad int) {
	named, err := Named(label)
	if err != nil {
		return "", 0
	}
	const replacement = "\uFFFD" // stands for bad bytes, unless the file itself holds it
	out, _, _ := transform.Bytes(unicode.BOMOverride(named.NewDecoder()), data)
	text = strings.ToValidUTF8(string(out), replacement)
	if strings.Count(text, replacement) > bytes.Count(data, []byte(replacement)) {
		return text, strings.Index(text, replacement)
	}
	return text, -1
}

// undecodable lets the person choose an encoding by how a line would read in it.
func undecodable(data []byte, line int, label string) error {
	_, sample := firstAffected(bytes.SplitAfterN(data, []byte("\n"), line+1)[min(line-1, bytes.Count(data, []byte("\n")))])
	var readings []string
	for _, other := range []string{"gbk", "big5", "windows-1252"} {
		if _, bad := decode(data, other); bad < 0 {
			reading, _ := decode(sample, other)
			readings = append(readings, fmt.Sprintf("%s: %q", other, reading))
		}
	}
	if readings == nil || bytes.HasPrefix(data, []byte("\uFEFF")) {
		return fmt.Errorf("line %d is not %s; save the file again as UTF-8 or as .xlsx", line, label)
	}
	return fmt.Errorf("line %d is not %s; give the encoding in which it reads right (%s), or save the file as UTF-8",
		line, label, strings.Join(readings, ", "))
}

// firstAffected returns the first value that is not ASCII, with its line.
func firstAffected(data []byte) (line int, value []byte) {
	const separators = ",;\t\r\n\"<>" // none is the second byte of a character in any code page
	for at, b := range data {
		if b < utf8.RuneSelf {
			continue
		}
		value = data[bytes.LastIndexAny(data[:at], separators)+1:]
		if end := bytes.IndexAny(value, separators); end >= 0 {
			value = value[:end]
		}
		return 1 + bytes.Count(data[:at], []byte("\n")), value[:min(len(value), 120)]
	}
	return 0, nil
}

// Encode turns text into a file's bytes.
func Encode(text, label string) ([]byte, error) {
	named, err := Named(label)
	if err != nil {
		return nil, err
	}
	if named == unicode.UTF8BOM {
		text = strings.TrimPrefix(text, "\uFEFF")
	}
	data, err := named.NewEncoder().Bytes([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("the text has characters that %s lacks; use utf-8 or utf-8-bom", label)
	}
	return data, nil
}

// OfCodePage returns the label of a Windows code page, or "" for one that is Unicode or unknown.
func OfCodePage(number int) string {
	if number == 874 || 1250 <= number && number <= 1258 {
		return fmt.Sprintf("windows-%d", number)
	}
	return map[int]string{932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5"}[number]
}
