//go:build eval

package sheet

import (
	"encoding/csv"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var seed = flag.String("seed", "1", "of the values")

func run(t *testing.T, command ...string) {
	t.Helper()
	if out, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput(); err != nil {
		t.Fatalf("%q: %v\n%s", command, err, out)
	}
}

// alike allows for a minus before a number that rounds to zero, which Excel leaves out, and for a 0 that shows as nothing.
func alike(ours, theirs string) bool {
	theirs = strings.TrimSpace(theirs)
	return ours == theirs || ours+theirs == "0" || "-"+ours == theirs && !strings.ContainsAny(ours, "123456789")
}

func TestEvalCellsAreAsLibreOfficeShowsThem(t *testing.T) {
	folder := t.TempDir()
	convert := func(file, filter, into string) {
		run(t, "soffice", "-env:UserInstallation=file://"+folder+"/profile", "--headless", "--convert-to", filter,
			"--outdir", filepath.Join(folder, into), filepath.Join(folder, file))
	}
	run(t, "/usr/bin/python3", "testdata/books.py", folder, *seed, "2000")
	for _, filter := range []string{"xlsx", "xls", "html"} {
		convert("openpyxl.xlsx", filter, "libreoffice")
	}
	for _, file := range []string{
		"openpyxl.xlsx", "xlsxwriter.xlsx", "xlwt.xls", "libreoffice/openpyxl.xlsx", "libreoffice/openpyxl.xls",
	} {
		convert(file, "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,true", "shown")
		shown, err := os.ReadFile(filepath.Join(folder, "shown", strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))+".csv"))
		if err != nil {
			t.Fatal(err)
		}
		want, err := csv.NewReader(strings.NewReader(string(shown))).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		files := []string{file}
		if file == "openpyxl.xlsx" {
			files = append(files, "libreoffice/openpyxl.html")
		}
		for _, file := range files {
			got, wrong := readFile(t, filepath.Join(folder, file), "").Rows, 0
			if len(got) != len(want) {
				t.Fatalf("%s has %d rows, not %d", file, len(got), len(want))
			}
			for i, row := range got {
				if alike(row.Cell(1), want[i][1]) {
					continue
				}
				wrong++
				if wrong <= 20 {
					t.Errorf("%s: %.40q in the format %s reads %.40q, and LibreOffice shows %.40q", file, row.Stored(1), row.Cell(0), row.Cell(1), want[i][1])
				}
			}
			t.Logf("%s: %d of %d cells agree", file, len(got)-wrong, len(got))
		}
	}
}
