package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/journal"
	"deskbot/internal/testbed"
	"deskbot/internal/testbed/standin"
)

func savedRoutine(d *testbed.Desk, name string) string {
	data, _ := os.ReadFile(filepath.Join(d.State, "routines", name+".yaml"))
	return string(data)
}

// saveLast saves the newest run as a routine.
func saveLast(d *testbed.Desk, name string, params ...string) {
	d.T.Helper()
	args := []string{"routine", "save", "last", name}
	for _, param := range params {
		args = append(args, "--param", param)
	}
	if out := d.Run(args...); out.Status != 0 {
		d.T.Fatalf("saving %s: %s", name, out)
	}
	d.T.Logf("%s", savedRoutine(d, name))
}

func TestASavedRunRepeatsWithOtherValuesAndNoModel(t *testing.T) {
	t.Parallel()
	d := testbed.X11(t)
	form := d.Start("form")
	server := standin.New(t,
		standin.Do(clickText("No such button")),
		standin.Do(clickText("Wizard"), clickText("Cancel")),
		standin.Do(typeInto("Name", "a slip"), typeInto("Name", "Ada")),
		standin.Do(clickText("Subscribe"), `{"action":"select","target":{"text":"Country"},"value":"France"}`),
		standin.Do(clickText("Save")),
		standin.Done())
	d.Configure(server.Config())
	mustEnd(d, journal.Done, 0, "--yes", "--window", "Customer", "--save", "add", "Save Ada of France as a subscriber")
	source := savedRoutine(d, "add")
	t.Log(source)
	mustSay(t, source, "params: [name, country]", `expect: {text: "Saved {{name}}"}`, "template:", "anchor:")
	for _, detour := range []string{"No such", "Wizard", "Cancel", "slip", "Ada", "ref:"} {
		if strings.Contains(source, detour) {
			t.Errorf("the routine holds %q", detour)
		}
	}

	asked, events := len(server.Requests()), form.State().Events
	d.Write("in.csv", "name,country\n张三,China\n{{country}},Germany\n")
	if outcome := routineExits(d, 0, "add", "--rows", "in.csv"); !outcome.Verified || outcome.Rows.Done != 2 {
		t.Errorf("ended as %+v", outcome)
	}
	form.AwaitEvents(append(events, "Save", "Save")...)
	fields := form.State().Fields
	if fields["Status"] != "Saved {{country}}" || fields["Country"] != "Germany" || fields["Subscribe"] != "true" {
		t.Errorf("the form holds %q", fields)
	}
	if len(server.Requests()) != asked {
		t.Error("the routine called the model")
	}

	outcome := routineExits(d, 1, "add", "--set", "name=one\ttwo", "--set", "country=China")
	if halt := outcome.Halt; halt == nil || halt.Result.Sent || !strings.Contains(halt.Scene, `textbox "Name"`) {
		t.Errorf("with a tab in a value it ended as %+v", outcome)
	}
}

// crmJob is one customer entered over three tabs.
var crmJob = []string{
	typeInto("客户名称", "张三"), typeInto("单价", "12.50"),
	clickText("地址信息"), typeInto("邮政编码", "010020"),
	clickText("结算信息"), typeInto("银行账号", "6222020200112233445"),
	clickText("保存"),
}

var crmParams = []string{"name=张三", "price=12.50", "zip=010020", "account=6222020200112233445"}

// customer is a line of the program's own file.
type customer struct {
	Name    string `json:"客户名称"`
	Price   string `json:"单价"`
	Zip     string `json:"邮政编码"`
	Account string `json:"银行账号"`
}

func customersOf(d *testbed.Desk) (all []customer) {
	d.T.Helper()
	for line := range strings.Lines(workspaceFile(d, "records.jsonl")) {
		var c customer
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			d.T.Fatalf("records.jsonl: %v", err)
		}
		all = append(all, c)
	}
	return all
}

// writeCustomers makes in.csv with this many rows, and empties the program's file.
func writeCustomers(d *testbed.Desk, count int) (all []customer) {
	table := "\uFEFF客户清单\r\nName;Price;Zip;Account\r\n"
	for i := range count {
		c := customer{
			Name:  fmt.Sprintf("%c%c商行%d", []rune("赵钱孙李周吴郑王")[i%8], []rune("东南西北中")[i%5], i+1),
			Price: fmt.Sprintf("%d.%d0", 3+i*7%90, i%10), Zip: fmt.Sprintf("%06d", 10000+i*37), Account: fmt.Sprint(6222020200112230000 + i*13),
		}
		all, table = append(all, c), table+fmt.Sprintf("%s;%s;%s;%s\r\n", c.Name, c.Price, c.Zip, c.Account)
	}
	d.Write("in.csv", table)
	d.Write("records.jsonl", "")
	return all
}

func mustHaveCustomers(d *testbed.Desk, want []customer) {
	d.T.Helper()
	if got := customersOf(d); !slices.Equal(got, want) {
		d.T.Fatalf("the program has %d records for %d rows:\n%v\nwant\n%v", len(got), len(want), got, want)
	}
}

// learnEntry saves the routine "enter" from one run.
func learnEntry(d *testbed.Desk) {
	d.T.Helper()
	d.Must(crmJob...)
	saveLast(d, "enter", crmParams...)
}

func TestTheWholeJobIsSavedFromOneRunAndReplays(t *testing.T) {
	t.Parallel()
	d := testbed.Wine(t)
	uploader := d.Start("uploader", "at=760,420")
	crm := d.Start("crm")
	file := func(name string) string { return d.Platform.Path(filepath.Join(d.Workspace, name)) }
	job := slices.Concat([]string{adding(crmJob[0], `"window":"客户管理"`)}, crmJob[1:], []string{clickText("月结")},
		slices.Repeat([]string{clickText("是")}, 5),
		[]string{
			clickText("导出"), typeInto("文件名", file("stock-1.csv")), pressChord("enter"),
			adding(clickText("选择文件"), `"window":"文件上传"`), typeInto("文件名", file("stock-1.csv")), pressChord("enter"),
			clickText("上传"),
		})
	d.Must(job...)
	saveLast(d, "month-end", append(crmParams, "file=stock-1")...)
	events := crm.State().Events

	outcome := routineExits(d, 0, "month-end", "--set", "name=李四", "--set", "price=8", "--set", "zip=200001",
		"--set", "account=007", "--set", "file=库存-2")
	crm.AwaitEvents(append(events, "保存 李四", "是", "是", "是", "是", "是", "月结", "导出 库存-2.csv")...)
	uploader.AwaitEvents("上传 stock-1.csv", "上传 库存-2.csv")
	mustHaveCustomers(d, []customer{{"张三", "12.50", "010020", "6222020200112233445"}, {"李四", "8", "200001", "007"}})
	if sent := workspaceFile(d, "uploaded/库存-2.csv"); sent == "" || sent != workspaceFile(d, "库存-2.csv") || !outcome.Verified {
		t.Errorf("uploaded %q; ended as %+v", sent, outcome)
	}
}

func TestRowsGoPastAPopUpThatComesSometimes(t *testing.T) {
	t.Parallel()
	d := testbed.Wine(t)
	crm := d.Start("crm", "popup-every=2")
	learnEntry(d)
	path := filepath.Join(d.State, "routines", "enter.yaml")
	if err := os.WriteFile(path, []byte(savedRoutine(d, "enter")+"  - {action: click, target: {text: 知道了}, optional: true}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	want := writeCustomers(d, 3)
	routineExits(d, 0, "enter", "--rows", "in.csv")
	mustHaveCustomers(d, want)
	crm.AwaitEvents("保存 张三", "保存 "+want[0].Name, "知道了", "保存 "+want[1].Name, "保存 "+want[2].Name, "知道了")
}

func TestAMovedCommandHaltsAndIsHealed(t *testing.T) {
	t.Parallel()
	d := testbed.Wine(t)
	crm := d.Start("crm", "export-in-menu")
	source := `format: 1
window: 客户管理
patience: 0.5
steps:
  # The stock goes to the head office.
  - {action: click, target: {text: 导出, type: button}, expect: {window: 导出库存}}
  - {action: key, keys: [escape], expect: {gone: 导出库存}}
`
	d.Write("export.yaml", source)
	outcome := routineExits(d, 1, "export.yaml")
	if halt := outcome.Halt; halt == nil || halt.Step != 1 || halt.Result.Error != action.TargetNotFound || halt.Result.Sent {
		t.Fatalf("ended as %+v", outcome)
	}
	crm.AwaitEvents()

	server := standin.New(t, standin.Do(`{"action":"select","target":{"text":"螺丝"},"value":"导出","context":true}`), standin.Done())
	d.Configure(server.Config())
	outcome = routineExits(d, 0, "export.yaml", "--heal")
	t.Log(outcome.Diff)
	mustSay(t, outcome.Diff, "-  - {action: click", "context: true", "   # The stock goes")
	if workspaceFile(d, "export.yaml") != source {
		t.Error("the routine was changed without a yes")
	}
	routineExits(d, 0, "export.yaml.healed")
	if len(server.Requests()) != 2 {
		t.Errorf("the model was called %d times", len(server.Requests()))
	}
}

func TestAnIconClickedByItsPixelsIsFoundElsewhere(t *testing.T) {
	t.Parallel()
	d := testbed.Wine(t)
	crm := d.Start("crm")
	at := crm.State().Centre("print")
	d.Must(clickTarget(fmt.Sprintf(`{"x":%d,"y":%d}`, at.X, at.Y)))
	saveLast(d, "print")
	crm.Stop()
	d.Await("its window to go", func() bool { return !strings.Contains(d.Run("see").Stdout, "客户管理") })

	crm = d.Start("crm", "at=300,200", "export-in-menu") // another icon now lies where this one was
	routineExits(d, 0, "print")
	crm.AwaitEvents("print")
}
