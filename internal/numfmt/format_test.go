package numfmt

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestShow(t *testing.T) {
	for _, c := range []struct {
		value      float64
		code, want string
		loss       Loss
	}{
		{1.005, "0.00", "1.01", Fine}, {8.165, "#,##0.00", "8.17", Fine}, {999.995, "#,##0.00", "1,000.00", Fine},
		{1234.56, "#,##0", "1,235", Coarse}, {0.125, "0%", "13%", Coarse}, {0.075, "0.0%", "7.5%", Nothing},
		{-5, "0.00;[Red]0.00", "-5.00", Nothing}, {-5, `0.00_ ;[Red]\-0.00\ `, "-5.00", Nothing}, {-5, `0;0" CR"`, "5 CR", Nothing},
		{-1250.5, "#,##0.00;(#,##0.00)", "(1,250.50)", Nothing}, {-0.001, "0.00", "0.00", Fine},
		{-55.25, "0.00E+00", "-5.53E+01", Coarse}, {1500, "0.00E+00", "1.50E+03", Nothing},
		{2134, "00000", "02134", Nothing}, {5550104477, `000\-000\-0000`, "555-010-4477", Nothing}, {1250000, `#,##0,"K"`, "1,250K", Nothing},
		{19.9, `#,##0.00\ [$€-407]`, "19.90 €", Nothing}, {0.1 + 0.2, "General", "0.3", Nothing}, {12.5, `G/通用格式"元"`, "12.5元", Nothing},
		{7, ";;;", "7", Nothing}, {0, "0;-0;;@", "0", Nothing}, {1, `[=1]"Yes";"No"`, "Yes", Nothing}, {2.5, "# ?/?", "2 1/2", Nothing},
		{46054, `yyyy"年"m"月"d"日"`, "2026年2月1日", Nothing}, {1.5625, "[h]:mm", "37:30", Nothing},
		{45720, `[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`, "2025-03-04", Nothing}, {-1, "yyyy-mm-dd", "########", Nothing},
	} {
		if got, _, loss := Parse(c.code).Show(c.value); got != c.want || loss != c.loss {
			t.Errorf("%v as %s shows %q with the loss %d", c.value, c.code, got, loss)
		}
	}
}

func TestRoundingIsThatOfDecimalArithmetic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		exact := big.NewRat(rapid.Int64Range(1, 1e14).Draw(t, "digits"), 10000)
		places := rapid.IntRange(1, 5).Draw(t, "places")
		value, _ := exact.Float64()
		shown, stored, _ := Parse("#,##0." + strings.Repeat("0", places)).Show(value)
		back, _, ok := ParseNumber(shown)
		want, _, _ := ParseNumber(exact.FloatString(places))
		if whole, _, _ := ParseNumber(exact.FloatString(4)); !ok || back != want || stored != whole.String() {
			t.Fatalf("%v shows %s and stores %s", value, shown, stored)
		}
	})
}

func TestReformat(t *testing.T) {
	for _, c := range [][3]string{
		{"2025-03-04", "YYYY/MM/DD", "2025/03/04"}, {"2025年3月4日", "YYYYMMDD", "20250304"}, {"20250304", "DD.MM.YYYY", "04.03.2025"},
		{"25/3/2025 9:30", "YYYY-MM-DD HH:mm", "2025-03-25 09:30"}, {"01/05/2025", "DD/MM/YYYY", "01/05/2025"}, {"", "0.00", ""},
		{"1,234.565", "0.00", "1234.57"}, {"12.5%", "0.000", "0.125"}, {"(¥5)", "0.00", "-5.00"}, {"6222020200112233445", "0", "6222020200112233445"},
		{"1/5/2025", "YYYY-MM-DD", "two ways"}, {"25-03-04", "YYYY-MM-DD", "two ways"}, {"45720", "YYYY-MM-DD", "no date"},
		{"2025-02-30", "YYYY-MM-DD", "no date"}, {"12,50", "0.00", "no number"},
	} {
		got, err := Parse(c[1]).Reformat(c[0])
		if err == nil && got != c[2] || err != nil && (!strings.Contains(c[2], " ") || !strings.Contains(fmt.Sprint(err), c[2])) {
			t.Errorf("%q as %s is %q, %v", c[0], c[1], got, err)
		}
	}
}

// FuzzFormat checks that no format code or text makes it panic.
func FuzzFormat(f *testing.F) {
	f.Add(`[>=1000]#,##0.0,"k";[Red]\-0.00%;"-"??;@`, 1234.5, "2025/3/4 9:30")
	f.Add(`[$-804]yyyy"年"m"月" AM/PM h:mm`, 45720.5, "(¥1,234.50)")
	f.Fuzz(func(t *testing.T, code string, value float64, text string) {
		format := Parse(code)
		_, _ = format.Reformat(text)
		if _, stored, _ := format.Show(value); stored == "" {
			t.Errorf("%v stores nothing", value)
		}
	})
}
