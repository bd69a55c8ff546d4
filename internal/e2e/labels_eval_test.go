//go:build eval

package e2e

import (
	"flag"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"deskbot/internal/scene"
	"deskbot/internal/testbed"
)

var labelSeed = flag.Int("label-seed", 1, "of the labels that TestEvalLabels shows")

// UMing has bitmaps in the manner of SimSun.
var labelLooks = [][]string{
	{"font=AR PL UMing CN", "pixels=12", "bitmap"}, {"font=AR PL UMing CN", "pixels=14", "bitmap"},
	{"font=WenQuanYi Micro Hei", "pixels=12"}, {"font=WenQuanYi Micro Hei", "pixels=14"}, {"font=WenQuanYi Micro Hei", "pixels=16"},
}

func TestEvalLabels(t *testing.T) {
	right, all := 0, 0
	fontFile := testbed.Tools("ocr/fonts/usr/share/fonts/truetype/arphic/uming.ttc")
	for _, dpi := range []int{96, 120, 144, 168, 192} {
		t.Run(fmt.Sprint(dpi), func(t *testing.T) {
			d := testbed.New(t, testbed.Windows{DPI: dpi}, testbed.Screen("1920x1080"))
			for i, look := range labelLooks {
				for _, scaling := range []string{"native", "dpi-unaware"} {
					seed := fmt.Sprint("seed=", 1000**labelSeed+dpi+10*i+len(scaling))
					form := d.Start("labels", append([]string{"font-file=" + d.Platform.Path(fontFile), seed, scaling}, look...)...)
					misses, count := misnamedFields(d, form)
					right, all = right+count-len(misses), all+count
					if len(misses) > 0 {
						t.Log(look, scaling, strings.Join(misses, ", "))
					}
					form.Stop()
					d.Await("its window to go, since the next gets the same number", func() bool {
						return d.Exec("xdotool", "getwindowname", fmt.Sprint(form.Window)).Run() != nil
					})
				}
			}
		})
	}
	t.Logf("%d of %d fields have their right name", right, all)
	if 1000*right < 995*all {
		t.Error("the target is 99.5%")
	}
}

// misnamedFields lists the fields that the scene does not give under their labels. Each holds its own number.
func misnamedFields(d *testbed.Desk, form *testbed.Program) (misses []string, count int) {
	names := map[string]string{}
	d.Await("the form to be drawn", func() bool {
		for _, found := range regexp.MustCompile(`textbox "(.*?)" .*: "(\d+)"`).FindAllStringSubmatch(d.See(), -1) {
			names[found[2]] = found[1]
		}
		return len(names) > 0
	})
	fields := form.State().Fields
	for label, number := range fields {
		if !scene.SameName(names[number], label) {
			misses = append(misses, label+" as "+names[number])
		}
	}
	return misses, len(fields)
}
