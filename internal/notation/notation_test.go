package notation

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// pairs reads lines of "entered | shown", or "entered | shown | blank".
func pairs(table string, check func(entered, shown, blank string)) {
	for line := range strings.Lines(strings.TrimSpace(table)) {
		cells := append(strings.Split(line, "|"), "")
		check(strings.TrimSpace(cells[0]), strings.TrimSpace(cells[1]), strings.TrimSpace(cells[2]))
	}
}

func TestAFieldsOwnFormatIsTheSameValue(t *testing.T) {
	pairs(`
		12.5 | 12.50
		12.5 | 12,50 €
		1250 | 1,250
		1250 | 1.250,00
		1,250.5 | 1250.50
		1234567 | 12,34,567
		1234567 | 1 234 567,00
		-12.5 | ($12.50)
		-12.5 | −12.50
		.5 | 0.50
		$5 | 5.00
		15 | 15%
		120.5 | ￥120.50
		12 | 12 kg | 0 kg
		7 | 007
		03 | 3
		１２ | 12
		| 0.00
		| (___) ___-____
		5550104477 | (555) 010-4477
		DE89370400440532013000 | DE89 3704 0044 0532 0130 00
		2026-01-05 | 2026/1/5
		2026-01-05 | 2026年1月5日 星期一
		2026-01-05 | Mon, Jan 5, 2026
		2026-01-05 | 05.01.2026
		2026-01-05 | 2026-01-05 00:00:00
		1/5/26 | 01/05/2026
		01/05/2026 | 1/5/26
		31/12/2026 | 12/31/2026
		5/1/1961 | 05/01/61
		03152027 | 03/15/2027
		20270315 | 2027-3-15
		9:05 | 09:05:00
		2026-11-23 14:35 | 11/23/2026 2:35 PM`,
		func(entered, shown, blank string) {
			if !Same(entered, shown, blank) {
				t.Errorf("%q is taken for a change of %q", shown, entered)
			}
		})
}

func TestAChangedValueIsNotTheSame(t *testing.T) {
	pairs(`
		250 | 100
		12.5 | 125
		12.5 | 12
		12.345 | 12.35
		1250 | 12.50
		1250 | 1.250
		1.250 | 1,250
		1.250 | 1.250,00
		12.5 | -12.50
		125 | (125)
		125 | -125 kg
		125 | 1.25 kg
		0.5 | 50%
		5 kg | 5
		$5 | €5
		12 | 12 Main Street
		12 | 12A
		02134 | 2134
		0 |
		| 1
		| Ada
		Pea | Pear
		Ada | ADA
		Ada Lovelace | Ada Love
		m² | m2
		5550104477 | (555) 010-447_
		555-0104 | 5550104
		01/05/2026 | 01/05/2020
		01/05/2026 | 01/05/20
		01/05/2026 | 05/01/2026
		01/05/26 | 01/05/1926
		02/30/2026 | 03/02/2026
		2026-01-05 | 2026-05-01
		03152027 | mm/dd/152027
		2026-11-23 14:35 | 2026-11-23
		14:35 | 2:35 AM`,
		func(entered, shown, blank string) {
			if Same(entered, shown, blank) {
				t.Errorf("%q passes for %q", shown, entered)
			}
		})
}

// writeAmount writes cents in one of the formats that programs use.
func writeAmount(random *rand.Rand, cents int) string {
	marks := [][2]string{{"", "."}, {",", "."}, {".", ","}, {" ", ","}, {"'", "."}, {"", ","}}[random.IntN(6)]
	whole := fmt.Sprint(max(cents, -cents) / 100)
	for at := len(whole) - 3; at > 0; at -= 3 {
		whole = whole[:at] + marks[0] + whole[at:]
	}
	text := fmt.Sprintf("%s%s%02d", whole, marks[1], max(cents, -cents)%100)
	text = fmt.Sprintf([]string{"%s", "$%s", "%s €", "¥ %s", "%s元"}[random.IntN(5)], text)
	if cents < 0 {
		text = fmt.Sprintf([]string{"-%s", "(%s)", "%s-"}[random.IntN(3)], text)
	}
	return text
}

func TestAnAmountIsTheSameInAnyFormatAndNoOtherIs(t *testing.T) {
	random := rand.New(rand.NewPCG(14, 1))
	for range 20_000 {
		cents := (random.IntN(2_000_001) - 1_000_000) / []int{1, 100, 10_000}[random.IntN(3)] * []int{1, 10, 100}[random.IntN(3)]
		other := []int{cents, cents, -cents, cents * 10, cents * 100, cents * 1000, cents / 10, cents / 100, cents / 100 * 100, cents + 1}[random.IntN(10)]
		entered := strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%.2f", float64(cents)/100), "0"), ".")
		shown := writeAmount(random, other)
		if Same(entered, shown, "") != (other == cents) {
			t.Fatalf("%q shown as %q: same is %v", entered, shown, other != cents)
		}
	}
}

func TestADateIsTheSameInAnyFormatAndNoOtherIs(t *testing.T) {
	random := rand.New(rand.NewPCG(14, 2))
	plain := []string{"2006-01-02", "2006/1/2", "2006年1月2日", "2 Jan 2006", "Monday, January 2, 2006"}
	locales := [][]string{{"01/02/2006", "1/2/2006", "01/02/06", "01022006"}, {"02/01/2006", "2.1.2006", "02-01-06", "02012006"}}
	for range 20_000 {
		day := time.Date(1990, 1, 1+random.IntN(20_000), 0, 0, 0, 0, time.UTC)
		other := []time.Time{day, day, day.AddDate(0, 0, 1), day.AddDate(0, 1, 0), day.AddDate(-6, 0, 0)}[random.IntN(5)]
		layouts := slices.Concat(plain, locales[random.IntN(2)])
		entered, shown := day.Format(layouts[random.IntN(len(layouts))]), other.Format(layouts[random.IntN(len(layouts)-1)])
		if Same(entered, shown, "") != other.Equal(day) {
			t.Fatalf("%q shown as %q: same is %v", entered, shown, !other.Equal(day))
		}
	}
}
