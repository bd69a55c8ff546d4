package compile

import (
	"fmt"
	"slices"
	"strings"
)

const diffContext = 3

// diff shows a change in the unified format, as one hunk from its first line to its last.
func diff(path, before, after string) string {
	old, now := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	head, tail := 0, 0
	for head < min(len(old), len(now)) && old[head] == now[head] {
		head++
	}
	for tail < min(len(old), len(now))-head && old[len(old)-1-tail] == now[len(now)-1-tail] {
		tail++
	}
	head, tail = max(head-diffContext, 0), max(tail-diffContext, 0)
	old, now = old[head:len(old)-tail], now[head:len(now)-tail]

	// common[i][j] is the length of the longest sequence of lines that old[i:] and now[j:] share.
	common := make([][]uint16, len(old)+1)
	for i := len(old); i >= 0; i-- {
		common[i] = make([]uint16, len(now)+1)
		for j := len(now) - 1; j >= 0 && i < len(old); j-- {
			common[i][j] = max(common[i+1][j], common[i][j+1])
			if old[i] == now[j] {
				common[i][j] = common[i+1][j+1] + 1
			}
		}
	}
	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\n+++ %s\n@@ -%d,%d +%d,%d @@\n", path, path, head+1, len(old), head+1, len(now))
	emit := func(sign, line string) {
		out.WriteString(sign + line)
		if !strings.HasSuffix(line, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
	for i, j := 0, 0; i < len(old) || j < len(now); {
		switch {
		case i < len(old) && j < len(now) && old[i] == now[j]:
			emit(" ", old[i])
			i, j = i+1, j+1
		case j == len(now) || i < len(old) && common[i+1][j] >= common[i][j+1]:
			emit("-", old[i])
			i++
		default:
			emit("+", now[j])
			j++
		}
	}
	return out.String()
}
