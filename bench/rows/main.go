//go:build linux

// Command rows times batches of 20 columns: how soon the first row begins, beside the time that two other libraries
// take only to read the workbook, and what a row costs at the start and at the end.
package main

import (
	"bufio"
	"bytes"
	"context"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// Five of the columns are parameters.
const routine = `format: 1
params: [code, name, day, amount, city]
steps:
  - {action: write_file, path: last.txt, content: "{{code}} {{name}} {{day}} {{amount}} {{city}}"}
`

var peers = []struct{ name, script string }{
	{"calamine", "import sys, python_calamine as c; c.CalamineWorkbook.from_path(sys.argv[1]).get_sheet_by_index(0).to_python()"},
	{"openpyxl", "import sys, openpyxl; list(openpyxl.load_workbook(sys.argv[1], read_only=True).active.values)"},
}

var loadOnly = flag.Bool("load", false, "stop each batch at its first row")

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	flag.Parse()
	deskbot, err := filepath.Abs(flag.Arg(0))
	must(err)
	fmt.Println("file\tfirst row\tMB\tms a row: first tenth\tlast tenth\tagain\tMB\tlog MB\tledger MB")
	for _, name := range []string{"1000.xlsx", "10000.xlsx", "100000.xlsx", "100000.csv"} {
		folder, err := os.MkdirTemp("", "rows")
		must(err)
		var count int
		_, _ = fmt.Sscanf(name, "%d.", &count)
		path := filepath.Join(folder, name)
		must(writeTable(path, count))
		must(os.WriteFile(filepath.Join(folder, "add.yaml"), []byte(routine), 0o600))
		whole := !*loadOnly && strings.HasSuffix(name, ".xlsx")
		first := runBatch(deskbot, path, whole)
		fmt.Printf("%s\t%.2f s\t%d", name, first.load.Seconds(), first.megabytes)
		if whole {
			again, tenth := runBatch(deskbot, path, true), count/10
			perRow := func(from int) float64 {
				return first.rows[from+tenth-1].Sub(first.rows[from]).Seconds() * 1000 / float64(tenth-1)
			}
			fmt.Printf("\t%.2f\t%.2f\t%.2f s\t%d\t%d\t%d", perRow(0), perRow(count-tenth), again.load.Seconds(), again.megabytes,
				megabytesIn(folder, "logs"), megabytesIn(folder, "ledgers"))
		}
		fmt.Println()
		if name == "100000.xlsx" {
			timePeers(path, first.load)
		}
		must(os.RemoveAll(folder))
	}
}

type measured struct {
	load      time.Duration // to the first row, or to the end if there is none
	rows      []time.Time
	megabytes int64
}

func runBatch(deskbot, path string, whole bool) (m measured) {
	cmd := exec.CommandContext(context.Background(), deskbot, "routine", "run", "add.yaml", "--yes", "--json", "--rows", path)
	cmd.Dir = filepath.Dir(path)
	cmd.Env = append(os.Environ(), "DESKBOT_HOME="+filepath.Join(cmd.Dir, "home"), "XDG_RUNTIME_DIR="+cmd.Dir, "DISPLAY=")
	out, err := cmd.StdoutPipe()
	must(err)
	began := time.Now()
	must(cmd.Start())
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if bytes.Contains(lines.Bytes(), []byte(`"type":"action"`)) {
			m.rows = append(m.rows, time.Now())
			if !whole {
				_ = cmd.Process.Kill() // it may have ended
			}
		}
	}
	if err := cmd.Wait(); err != nil && (whole || m.rows == nil) {
		log.Fatalf("%s: %v", path, err)
	}
	m.load, m.megabytes = append(m.rows, time.Now())[0].Sub(began), peak(cmd)
	return m
}

func peak(cmd *exec.Cmd) int64 {
	return cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss * 1024 / 1e6
}

func timePeers(path string, ours time.Duration) {
	for _, peer := range peers {
		cmd, began := exec.CommandContext(context.Background(), flag.Arg(1), "-c", peer.script, path), time.Now()
		must(cmd.Run())
		took := time.Since(began)
		fmt.Printf("  %s\t%.2f s\t%d\tratio %.2f\n", peer.name, took.Seconds(), peak(cmd), ours.Seconds()/took.Seconds())
	}
}

func megabytesIn(folder, part string) (size int64) {
	must(filepath.WalkDir(filepath.Join(folder, "home", part), func(path string, _ fs.DirEntry, err error) error {
		if info, _ := os.Stat(path); info != nil {
			size += info.Size()
		}
		return err
	}))
	return size / 1e6
}
