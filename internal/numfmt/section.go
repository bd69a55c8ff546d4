package numfmt

import (
	"strconv"
	"strings"

	"github.com/xuri/nfp"
)

type sectionKind int

const (
	digitsKind sectionKind = iota
	dateKind
	exponentKind
	otherKind // a fraction, or Chinese numerals
)

// section is the part of a format for one range of numbers. Digits are laid out here because excelize rounds in binary,
// and so shows 1.005 as 1.00.
type section struct {
	kind      sectionKind
	condition *condition
	parts     []part
	whole     string // the placeholders before the point
	fraction  string // and after it
	grouped   bool
	power     int // of ten, by which the number is multiplied
}

// part is a literal, or one of the roles below.
type part struct {
	role byte
	text string
}

const (
	wholeDigit = 1 + iota
	point
	fractionDigit
	general
)

type condition struct {
	operator string
	operand  float64
}

func (c condition) holds(value float64) bool {
	return value < c.operand && strings.Contains(c.operator, "<") || value > c.operand && strings.Contains(c.operator, ">") ||
		value == c.operand && strings.Contains(c.operator, "=")
}

func (c condition) negativesOnly() bool { return c.operator[0] == '<' && c.operand <= 0 }

func newSection(tokens []nfp.Token) (s section) {
	commas, role := 0, byte(wholeDigit)
	for _, token := range tokens {
		switch token.TType {
		case nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeHashPlaceHolder, nfp.TokenTypeDigitalPlaceHolder:
			s.grouped, commas = s.grouped || commas > 0, 0
			s.addPlaceholders(role, token.TValue)
		case nfp.TokenTypeDecimalPoint:
			s.power, commas, role = s.power-3*commas, 0, fractionDigit
			s.parts = append(s.parts, part{role: point})
		case nfp.TokenTypeThousandsSeparator:
			commas++
		case nfp.TokenTypeLiteral:
			if token.TValue == "," && commas > 0 {
				commas++
			} else {
				s.parts = append(s.parts, part{text: token.TValue})
			}
		default:
			s.addOther(token)
		}
	}
	s.power -= 3 * commas
	return s
}

func (s *section) addPlaceholders(role byte, placeholders string) {
	for range placeholders {
		s.parts = append(s.parts, part{role: role})
	}
	if role == wholeDigit {
		s.whole += placeholders
	} else {
		s.fraction += placeholders
	}
}

func (s *section) addOther(token nfp.Token) {
	switch token.TType {
	case nfp.TokenTypePercent:
		s.power += 2
		s.parts = append(s.parts, part{text: "%"})
	case nfp.TokenTypeGeneral:
		s.parts = append(s.parts, part{role: general})
	case nfp.TokenTypeCurrencyLanguage:
		for _, inner := range token.Parts {
			if inner.Token.TType == nfp.TokenSubTypeCurrencyString {
				s.parts = append(s.parts, part{text: inner.Token.TValue})
			}
		}
	case nfp.TokenTypeCondition:
		if len(token.Parts) == 2 && token.Parts[0].Token.TValue != "" {
			operand, _ := strconv.ParseFloat(token.Parts[1].Token.TValue, 64)
			s.condition = &condition{token.Parts[0].Token.TValue, operand}
		}
	case nfp.TokenTypeDateTimes, nfp.TokenTypeElapsedDateTimes:
		s.kind = dateKind
	case nfp.TokenTypeExponential:
		s.kind = exponentKind
	case nfp.TokenTypeFraction, nfp.TokenTypeSwitchArgument:
		if s.kind == digitsKind {
			s.kind = otherKind
		}
	}
}

// literals returns what the section shows besides digits and spaces.
func (s section) literals() (text string) {
	for _, p := range s.parts {
		text += strings.TrimSpace(p.text)
	}
	return text
}

func (s section) show(n Number, withSign bool) (string, Loss) {
	exact := n.shift(s.power)
	rounded, loss := exact.round(len(s.fraction)), Nothing
	switch {
	case s.whole+s.fraction == "":
		rounded = exact
	case rounded == exact:
	case len(s.fraction) >= 2:
		loss = Fine
	default:
		loss = Coarse
	}
	whole, fraction := s.digits(rounded)
	var shown strings.Builder
	if withSign && rounded.Negative {
		shown.WriteByte('-')
	}
	left := len(s.whole) // the placeholders still to fill. The first takes the digits that are too many
	for _, p := range s.parts {
		switch p.role {
		case wholeDigit:
			left--
			take := max(len(whole)-left, 0)
			shown.WriteString(whole[:take])
			whole = whole[take:]
		case point:
			shown.WriteString(whole)
			whole = ""
			if fraction != "" {
				shown.WriteByte('.')
			}
		case fractionDigit:
			take := min(len(fraction), 1)
			shown.WriteString(fraction[:take])
			fraction = fraction[take:]
		case general:
			shown.WriteString(Number{Whole: exact.Whole, Fraction: exact.Fraction}.String())
		default:
			shown.WriteString(p.text)
		}
	}
	return shown.String(), loss
}

// digits pads a number with the zeros that the placeholders ask for.
func (s section) digits(n Number) (whole, fraction string) {
	whole = strings.Repeat("0", max(len(strings.TrimLeft(s.whole, "#?"))-len(n.Whole), 0)) + n.Whole
	if s.grouped {
		whole = group(whole)
	}
	return whole, n.Fraction + strings.Repeat("0", max(len(strings.TrimRight(s.fraction, "#?"))-len(n.Fraction), 0))
}
