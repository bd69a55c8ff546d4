package rows

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

var prices = Wanted{Columns: []string{"name", "unit_price"}}

// valuesOf reads and checks the wanted columns, and returns them with what the person is told.
func valuesOf(data string, wanted Wanted) (values []string, told string, err error) {
	table, err := Parse([]byte(data), wanted)
	if err != nil {
		return nil, "", err
	}
	table.Review(func(format string, args ...any) { told += fmt.Sprintf(format+"\n", args...) })
	for _, row := range table.Rows {
		var cells []string
		for _, name := range append(wanted.Columns, wanted.Optional...) {
			if at := table.Column(name); at >= 0 {
				if fault := table.Check(row, at, Use{Required: true}); fault != nil {
					err = cmp.Or(err, fmt.Errorf("line %d %w", row.Line, fault))
				}
				cells = append(cells, row.Cell(at))
			}
		}
		values = append(values, strings.Join(cells, "|"))
	}
	return values, told, err
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	want := []string{"张三|007", "Li, Si|1.50"}
	for name, text := range map[string]string{
		"clean":         "name,unit_price\n张三,007\n\"Li, Si\",1.50\n",
		"from Excel":    "\uFEFFname,unit_price\r\n张三,007\r\n\"Li, Si\",1.50\r\n,\r\n",
		"semicolons":    "sep=;\nname;unit_price\n张三;007\nLi, Si;1.50",
		"tabs":          "name\tunit_price\r张三\t007\rLi, Si\t1.50\r",
		"a title":       "Prices by name, May\n\n,,\nNo, Unit Price ,ＮＡＭＥ\n1,007,张三\u00A0\n\n2, 1.50, \"Li, Si\"\n",
		"pages":         "May\nname,unit_price,note\n张三,007\nMay\nname,unit_price,note\n\"Li, Si\",1.50,\n",
		"kept as texts": "name,unit_price\n张三,\"=\"\"007\"\"\"\n\"Li, Si\",=\"1.50\"\n",
		"hints":         "*Name (in full),Unit price（元）\n张三,007\n\"Li, Si\",1.50\n",
		"two levels":    "name,Money,\n,unit_price,tax\n张三,007,0\n\"Li, Si\",1.50,0\n",
		"results":       "line,status,name,unit_price,detail\n2,done,张三,007,\n3,pending,\"Li, Si\",1.50,\n",
	} {
		if got, _, err := valuesOf(text, prices); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

func TestWhatIsNoRecordIsLeftOutAndListed(t *testing.T) {
	const header, a, b = "name,unit_price\n", "A,1\n", "B,2\n"
	bodies := map[string]int{ // with the line that is left out
		a + b + "合计,3\n制表人：张三,审核：李四\n": 5, a + "小计,1\n" + b: 3, a + b + "Total,3\n": 4, a + b + ",3\n": 4,
		a + b + "注：单价含税\n": 4, a + b + "All prices are without tax and may change.,\n": 4, a + b + "制表人,张三\n": 4,
		"名称,单价\n" + a + b: 2, ",元\n" + a + b: 2, "(text),(USD)\n" + a + b: 2, a + "East Total,1\n" + b: 3, a + b + "Total,\n": 4,
	}
	for _, label := range []string{"合计（元）", "总合计", "汇总", "本页合计", "合 计：", "Subtotal", "Total (3)", "Grand Total"} {
		bodies[a+b+label+",99\n"] = 4
	}
	for body, line := range bodies {
		got, told, err := valuesOf(header+body, prices)
		if err != nil || !reflect.DeepEqual(got, []string{"A|1", "B|2"}) || !strings.Contains(told, fmt.Sprintf("line %d is no record", line)) {
			t.Errorf("%q gives %q, %v, and says %q", body, got, err, told)
		}
	}
}

func TestRecordsThatOnlyLookOdd(t *testing.T) {
	for _, line := range []string{
		`5" pipe,1`, "Total Energies,1", "Total,France", "合计金融有限公司,1", "Notebook,1", "Note: call Ann,1", "A,abc", "Item,TBD x", "Acme Total,7", "审核部,1",
	} {
		for _, body := range []string{line + "\nB,2\n", "B,2\n" + line + "\n"} {
			if got, told, err := valuesOf("name,unit_price\n"+body, prices); err != nil || len(got) != 2 || !strings.Contains(strings.Join(got, ""), strings.Replace(line, ",", "|", 1)) {
				t.Errorf("%q gives %q, %v, and says %q", body, got, err, told)
			}
		}
	}
}

func TestDoubtfulTablesAreRefused(t *testing.T) {
	t.Setenv("LC_ALL", "C")
	const header = "name,unit_price\n"
	for text, want := range map[string]string{
		"":                                     "empty",
		header:                                 "rows below its header",
		"name,cost\nA,1\n":                     `no column "unit_price"`,
		"name,Name,unit_price\nA,,1":           "twice",
		"name,unit_price(net),unit_price(all)": "twice",
		header + "A,1,200\n":                   "line 2 has 3 values",
		header + "A,1\nB\n":                    "line 3 ends before",
		header + "A,1\nB,\n":                   "line 3 has nothing",
		header + "A,1\n\"B,2\nC,3\n":           "line 3 has a quote",
		header + "5\" A,\"1\nC,3\n":            "line 2 has a quote",
		header + "A,6.22202E+18\n":             "line 2 has 6.22202E+18",
		header + "A,#N/A\n":                    "line 2 has #N/A",
		header + "A,1\nTotal,7\n":              `line 3 has "Total", and could be`,
		header + "\xD5\xC5,1\n":                `gbk: "张"`,
	} {
		if got, _, err := valuesOf(text, prices); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %q, %v", text, got, err)
		}
	}
}

func TestAnOptionalColumnIsNeverPassedOver(t *testing.T) {
	wanted := Wanted{Columns: []string{"name"}, Optional: []string{"level"}}
	if got, _, err := valuesOf("name,level (A-C)\nAnn,B\n", wanted); err != nil || got[0] != "Ann|B" {
		t.Errorf("it gives %q, %v", got, err)
	}
	if got, _, err := valuesOf("name,Customer level\nAnn,B\n", wanted); err == nil {
		t.Errorf("it gives %q", got)
	}
}

func TestRepeatedHeadersDoNotCountAsRows(t *testing.T) {
	page := "name,unit_price\n" + strings.Repeat("A,1\n", 50)
	if table, err := Parse([]byte(strings.Repeat(page, 2000)), prices); err != nil || len(table.Rows) != MaxRows {
		t.Errorf("100,000 rows give %v", err)
	}
	if _, err := Parse([]byte(strings.Repeat(page, 2400)), prices); err == nil || !strings.Contains(err.Error(), "100000") {
		t.Errorf("120,000 rows give %v", err)
	}
}

func TestWhichSheetIsRead(t *testing.T) {
	for _, c := range []struct {
		first, second string
		open          int
		want          string
	}{
		{"name", "name", 0, `those of the sheet "Sheet1"`},
		{"name", "other", 1, `those of the sheet "Sheet1"`},
		{"other", "name", 1, `those of the sheet "May"`},
		{"name", "name", 1, `"Sheet1" and "May" both`},
		{"other", "name", 0, `those of the sheet "May"`},
	} {
		book := excelize.NewFile()
		_, _ = book.NewSheet("May")
		_ = book.SetSheetCol("Sheet1", "A1", &[]string{c.first, "Ann"})
		_ = book.SetSheetCol("May", "A1", &[]string{c.second, "Bob"})
		book.SetActiveSheet(c.open)
		data, _ := book.WriteToBuffer()
		if _, told, err := valuesOf(data.String(), Wanted{Columns: []string{"name"}}); !strings.Contains(fmt.Sprint(told, err), c.want) {
			t.Errorf("%+v says %q, %v", c, told, err)
		}
	}
}

// FuzzTable checks that a table that is accepted has the wanted columns, and its rows in the file's order.
func FuzzTable(f *testing.F) {
	f.Add([]byte("Prices\n\nNo;Unit Price;name\r\n1;\"=\"\"007\"\"\";张三\r\n"))
	f.Add([]byte("\uFEFFname,unit_price\n\"a\nb\",1\n合计,1\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		table, err := Parse(data, prices)
		if err != nil {
			return
		}
		if table.Column("name") < 0 || table.Column("unit_price") < 0 || len(table.Rows) == 0 {
			t.Fatalf("accepted %+v", table)
		}
		table.Review(func(string, ...any) {})
		line := 0
		for _, row := range table.Rows {
			if row.Line <= line {
				t.Fatalf("%+v follows line %d under %q", row, line, table.Header)
			}
			line = row.Line
		}
	})
}

func TestAHeaderIsFoundWithoutKnowingItsColumns(t *testing.T) {
	for text, want := range map[string]string{
		"Customers\n\nName,City,Limit\nAda,Rome,1\nBob,,2\nCy,Bern,3\n": "Name City Limit",
		"line,status,Name,detail\n2,done,Ada,\n":                        "Name",
		"Name,City,\nAda,Rome,1\nBob,Oslo,2\n":                          "could be the header",
	} {
		table, err := Parse([]byte(text), Wanted{any: true})
		got := fmt.Sprint(err)
		if err == nil {
			got = strings.Join(table.Header, " ")
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}
