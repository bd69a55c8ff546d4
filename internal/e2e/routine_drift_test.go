//go:build eval

package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"deskbot/internal/testbed"
)

// drift is a change between the run that a routine was saved from and its replay.
type drift struct {
	name     string
	options  string   // the program's
	env      []string // NAME=VALUE
	xrdb     string   // X resources, from which Tk takes its scale and colours
	size     string   // the window's, as "WIDTH HEIGHT"
	platform testbed.Platform
}

// driftSubject is a program with a job, and what that job leaves when it is done with other values.
type driftSubject struct {
	program      string
	platform     testbed.Platform
	job          []string
	params, sets []string
	fields       map[string]string
	events       []string
	drifts       []drift
}

func driftSubjects() []driftSubject {
	formJob := []string{typeInto("Name", "Ada"), typeInto("客户名称", "张三"), clickText("Subscribe"), clickText("保存")}
	form := func(program string, drifts ...drift) driftSubject {
		return driftSubject{
			program: program, platform: testbed.GTK, job: formJob, drifts: drifts, events: []string{"保存"},
			params: []string{"name=Ada", "customer=张三"}, sets: []string{"name=Grace", "customer=李四"},
			fields: map[string]string{"Name": "Grace", "客户名称": "李四", "Subscribe": "true", "Status": "已保存 李四"},
		}
	}
	return []driftSubject{
		form("gtk",
			drift{name: "moved", options: "at=520,260"},
			drift{name: "resized", size: "1300 950"},
			drift{name: "dark theme", env: []string{"GTK_THEME=Adwaita:dark"}},
			drift{name: "text at 150%", env: []string{"GDK_DPI_SCALE=1.5"}},
			drift{name: "no control tree", env: []string{"NO_AT_BRIDGE=1"}}),
		form("tk",
			drift{name: "moved", options: "at=700,420"},
			drift{name: "resized", size: "900 600"},
			drift{name: "dark colours", xrdb: "*Background: #303030\n*Foreground: #f0f0f0\n*Entry.background: #181818\n*selectColor: #181818"},
			drift{name: "text at 150%", xrdb: "Xft.dpi: 144"}),
		{
			program: "crm", platform: testbed.Windows{}, job: append(slices.Clone(crmJob), clickText("基本信息")),
			params: crmParams, sets: []string{"name=李四", "price=8.00", "zip=200001", "account=007"}, events: []string{"保存 李四"},
			fields: map[string]string{"客户名称": "李四", "单价": "8.00", "邮政编码": "200001", "银行账号": "007", "Status": "已保存 李四"},
			drifts: []drift{
				{name: "moved", options: "at=600,300"},
				{name: "fields reordered", options: "reorder"},
				{name: "dark colours", options: "dark"},
				{name: "larger font", options: "font=18"},
				{name: "smaller font, reordered, moved", options: "font=12 reorder at=300,200"},
				{name: "125%, stretched by Windows", platform: testbed.Windows{DPI: 120}},
				{name: "150%, scaling itself", options: "dpi-aware", platform: testbed.Windows{DPI: 144}},
			},
		},
	}
}

func TestEvalDrift(t *testing.T) {
	counts := map[string]int{}
	table := "| Program | Change | Result |\n|---|---|---|\n"
	for _, s := range driftSubjects() {
		saved := t.TempDir()
		t.Run(s.program+"/save", func(t *testing.T) {
			d := testbed.New(t, s.platform)
			d.Start(s.program)
			d.Must(s.job...)
			saveLast(d, "job", s.params...)
			if err := os.CopyFS(saved, os.DirFS(filepath.Join(d.State, "routines"))); err != nil {
				t.Fatal(err)
			}
		})
		for _, change := range s.drifts {
			t.Run(s.program+"/"+change.name, func(t *testing.T) {
				result := s.replay(t, saved, change)
				counts[result]++
				table += fmt.Sprintf("| %s | %s | %s |\n", s.program, change.name, result)
			})
		}
	}
	total := counts["completed"] + counts["halted"] + counts["wrong"]
	t.Logf("\n%s\n%d of %d completed, %d halted, %d wrong", table, counts["completed"], total, counts["halted"], counts["wrong"])
	if counts["wrong"] > 0 || 10*counts["completed"] < 9*total {
		t.Error("at least 90% must complete, and none go wrong")
	}
}

// replay asks the program what came of the routine. Any event or value that is not the job's is wrong.
func (s driftSubject) replay(t *testing.T, saved string, change drift) string {
	if change.platform != nil {
		s.platform = change.platform
	}
	d := testbed.New(t, s.platform, testbed.Screen("1920x1200"))
	if err := os.CopyFS(filepath.Join(d.State, "routines"), os.DirFS(saved)); err != nil {
		t.Fatal(err)
	}
	if change.xrdb != "" {
		d.Tool("xprop", "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", change.xrdb+"\n")
	}
	altered := d.For(t)
	for _, entry := range change.env {
		name, value, _ := strings.Cut(entry, "=")
		altered.Setenv(name, value)
	}
	program := altered.Start(s.program, strings.Fields(change.options)...)
	if change.size != "" {
		d.Tool("xdotool", append([]string{"windowsize", "--sync", fmt.Sprint(program.Window)}, strings.Fields(change.size)...)...)
	}
	before, args := program.State(), []string{"--yes", "job"}
	for _, set := range s.sets {
		args = append(args, "--set", set)
	}
	outcome, out := runRoutine(d, args...)
	if dir := os.Getenv("DESKBOT_DRIFT_PICTURES"); dir != "" {
		d.Screenshot(filepath.Join(dir, s.program+" "+change.name+".png"))
	}
	after, want := program.State(), maps.Clone(before.Fields)
	maps.Copy(want, s.fields)
	if out.Status == 0 && maps.Equal(after.Fields, want) && slices.Equal(after.Events, s.events) {
		return "completed"
	}
	t.Logf("%s\n%s\nfields %q\nevents %q", outcome.Summary, out.Stderr, after.Fields, after.Events)
	for label, value := range after.Fields {
		if value != before.Fields[label] && value != want[label] && label != "Tab" {
			return "wrong"
		}
	}
	if out.Status == 0 || len(after.Events) > 0 && !slices.Equal(after.Events, s.events) {
		return "wrong"
	}
	return "halted"
}
