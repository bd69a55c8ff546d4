package ledger

import (
	"crypto/sha256"
	"encoding/binary"
	"strconv"
	"strings"

	"deskbot/internal/numfmt"
)

// fingerprint stands for a cell. Its upper 48 bits are a salted digest of what the cell means, so that 1,234.50 and
// 1234.5 have the same. The rest tell how it was spelled, which settles whether two such cells are really equal.
// It is 0 for an empty cell.
type fingerprint uint64

// The kinds of value, in a fingerprint's two lowest bits.
const (
	textKind fingerprint = 1 + iota
	numberKind
	dateKind
)

// field is a part of a fingerprint's spelling. It is 0 where the text does not tell.
type field struct{ shift, bits int }

var (
	width    = field{2, 5} // of a number with leading zeros
	places   = field{7, 4}
	currency = field{11, 3}

	order   = field{2, 2} // of day and month: 1 if the month is the smaller
	written = field{4, 2} // the same for the number written first, where either could be the month
	century = field{6, 2}
	seconds = field{8, 6}
)

func (f field) of(p fingerprint) int { return int(p>>f.shift) & (1<<f.bits - 1) }

func (f field) with(value int) fingerprint { return fingerprint(min(value, 1<<f.bits-1)) << f.shift }

func (p fingerprint) meaning() uint64 { return uint64(p >> 16) }

func (p fingerprint) isDate() bool { return p&3 == dateKind }

func fingerprintOf(salt, text string) fingerprint {
	if text == "" {
		return 0
	}
	var buffer [128]byte
	meaning, spelling := append(buffer[:0], salt...), textKind
	if n, how, ok := numfmt.ParseNumber(text); ok {
		meaning = append(meaning, n.String()...)
		spelling = numberKind | width.with(how.Width) | places.with(how.Places) | currency.with(how.Currency)
	} else if d, ok := numfmt.ParseDate(text); ok {
		for _, part := range [...]int{d.Year % 100, min(d.Month, d.Day), max(d.Month, d.Day), d.Minutes} {
			meaning = strconv.AppendInt(append(meaning, 0), int64(part), 10)
		}
		spelling = dateSpelling(d)
	} else if strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
		meaning = append(meaning, strings.ToUpper(text)...)
	} else {
		meaning = append(meaning, strings.ReplaceAll(text, "\r\n", "\n")...)
	}
	sum := sha256.Sum256(meaning)
	return fingerprint(binary.BigEndian.Uint64(sum[:]))&^0xFFFF | spelling
}

func dateSpelling(d numfmt.Date) fingerprint {
	spelling, which := dateKind|seconds.with(d.Seconds+1), order
	if d.Unordered {
		which = written
	}
	if d.Year >= 100 {
		spelling |= century.with(1 + d.Year/100%3)
	}
	if d.Month > d.Day {
		return spelling | which.with(2)
	}
	return spelling | which.with(1)
}

// respelled reports whether a cell is an earlier one, perhaps as a spreadsheet has saved it. A spreadsheet drops
// leading zeros and never adds them, so 7 may be the earlier 007, but 007 is not the earlier 7.
func respelled(then, now fingerprint) bool {
	agree := func(f field) bool { return f.of(then) == f.of(now) || f.of(then) == 0 || f.of(now) == 0 }
	switch {
	case then == now:
		return true
	case then.meaning() != now.meaning() || then&3 != now&3:
		return false
	case now.isDate():
		return agree(order) && agree(written) && agree(century) && agree(seconds)
	}
	return agree(currency) && (width.of(now) == 0 || width.of(now) == width.of(then))
}

// cells are a row's fingerprints: as it is stored, and then in each other way that it reads.
type cells [][]fingerprint

// agree reports whether a cell of an earlier row and one of a row now are equal in any reading.
func agree(then cells, was int, now cells, is int) bool {
	for _, a := range then {
		for _, b := range now {
			if respelled(a[was], b[is]) {
				return true
			}
		}
	}
	return false
}

// packed is fingerprints as a ledger writes them.
type packed []byte

func pack(prints []fingerprint) packed {
	data := make(packed, 0, 8*len(prints))
	for _, p := range prints {
		data = binary.BigEndian.AppendUint64(data, uint64(p))
	}
	return data
}

func (data packed) unpack() []fingerprint {
	prints := make([]fingerprint, len(data)/8)
	for i := range prints {
		prints[i] = fingerprint(binary.BigEndian.Uint64(data[8*i:]))
	}
	return prints
}
