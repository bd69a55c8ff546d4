package e2e

import (
	"fmt"
	"path/filepath"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/testbed"
)

func TestAClickReportsWhatChanged(t *testing.T) {
	withForm(t, everyPlatform, func(d formDesk) {
		r := d.changes(clickText("保存"), "已保存")
		if !r.Sent || r.Via != "tree" || !r.Point.Pt().In(d.form.State().Boxes["保存"].Rect()) {
			d.t.Errorf("got %s", action.Encode(r))
		}
		d.changes(clickText("Subscribe"), "checked")
		d.changes(clickText("Slow"), "Finished")
		d.changes(clickText("Wizard"), `dialog "Step 1" opened`)
		d.refuses(action.TargetCovered, "--yes", clickText("Save"))
		d.changes(clickText("Cancel"), `dialog "Step 1" closed`)
		d.changes(adding(clickText("Banana"), `"count":2`), "Open Banana")
		d.changes(adding(clickText("Banana"), `"button":"right"`), "menu opened")
		d.changes(clickText("Rename"), "Rename")
		d.form.AwaitEvents("保存", "Slow", "Wizard", "Cancel", "Open Banana", "Rename")
	})
}

func TestAClickThatDoesNothingFailsBesideARunningClock(t *testing.T) {
	withForm(t, everyPlatform, func(d formDesk) {
		r := d.fails(action.NoChange, "--yes", clickText("Nothing"), clickText("Save"))
		if !r.Sent || r.Outcome != action.Unchanged {
			d.t.Errorf("got %s", action.Encode(r))
		}
		d.Must(adding(clickText("Nothing"), `"expect":"nothing"`))
		d.changes(clickText("不保存"), "已放弃")
		d.form.AwaitEvents("Nothing", "Nothing", "不保存")
	}, "clock")
}

func TestADoubtfulTargetGetsNoClick(t *testing.T) {
	withForm(t, everyPlatform, func(d formDesk) {
		if r := d.refuses(action.AmbiguousTarget, "--yes", clickText("Delete")); len(r.Candidates) != 2 {
			d.t.Errorf("got %s", action.Encode(r))
		}
		if r := d.refuses(action.TargetNotFound, "--yes", clickText("Wiz")); len(r.Candidates) == 0 || r.Candidates[0].Name != "Wizard" {
			d.t.Errorf("got %s", action.Encode(r))
		}
		d.refuses(action.TargetDisabled, "--yes", clickText("Archive"))
		d.refuses(action.CoordOutOfBounds, "--yes", clickTarget(`{"x":5000,"y":10}`))
		d.refuses(action.BadArguments, "--yes", clickTarget(`{"text":"Save","x":1,"y":1}`))
		d.refuses(action.Unsupported, "--yes", clickTarget(`{"describe":"the save button"}`))
		d.refuses(action.ToolNotFound, "--yes", `{"action":"tap","target":{"text":"Save"}}`)
		d.untouched(d.form)
	})
}

func TestEveryFormOfTargetHits(t *testing.T) {
	withForm(t, everyPlatform, func(d formDesk) {
		state := d.form.State()
		save, keep := state.Centre("Save"), state.Centre("保存")
		d.Screenshot(filepath.Join(d.Workspace, "discard.png"), state.Boxes["不保存"].Rect())
		var events []string
		for _, c := range []struct{ target, via, event string }{
			{`{"template":"discard.png"}`, "template", "不保存"},
			{`{"ref":"` + d.refOf(d.See(), `button "保存"`) + `"}`, "tree", "保存"},
			{fmt.Sprintf(`{"x":%d,"y":%d}`, save.X, save.Y), "point", "Save"},
			{fmt.Sprintf(`{"nx":%f,"ny":%f}`, float64(keep.X)/1280, float64(keep.Y)/800), "point", "保存"},
			{fmt.Sprintf(`{"anchor":{"text":"保存"},"offset":[%d,0]}`, save.X-keep.X), "anchor", "Save"},
			{`{"text":"不保","partial":true}`, "tree", "不保存"},
			{`{"text":" ｓａｖｅ： ","type":"button"}`, "tree", "Save"},
			{`{"text":"Delete","nth":2}`, "tree", "Delete Bob"},
		} {
			if r := d.yields(action.Changed, nil, clickTarget(c.target)); r.Via != c.via {
				d.t.Errorf("%s was found via %s", c.target, r.Via)
			}
			events = append(events, c.event)
			d.form.AwaitEvents(events...)
		}
	})
}

func TestAnOldRefNeverHitsAnotherElement(t *testing.T) {
	withForm(t, everyPlatform, func(d formDesk) {
		scene := d.See()
		alices, name := d.refOf(scene, `button "Delete"`), d.refOf(scene, `textbox "Name"`)
		d.Must(clickTarget(`{"text":"Delete","near":{"text":"Alice"}}`))
		d.refuses(action.StaleRef, "--yes", clickTarget(quoted(alices)))
		d.form.AwaitEvents("Delete Alice")

		d.form.Stop()
		twin := d.Start("form")
		d.refuses(action.StaleRef, "--yes", adding(typeAtFocus("lost"), `"target":`+quoted(name)))
		d.untouched(twin)
	})
}

func TestAnExpectationNeedsSomethingNew(t *testing.T) {
	withForm(t, oneToolkit, func(d formDesk) {
		d.confirms(
			typeInto("Name", "Ada"),
			adding(clickText("Slow"), `"expect":{"matches":"^Fini.*d$"}`),
			adding(clickText("Wizard"), `"expect":{"window":"Step 1"}`),
			adding(clickText("Cancel"), `"expect":{"gone":"Step 1"}`),
			adding(pressChord("ctrl+s"), `"expect":{"text":"Saved Ada"}`),
		)
		if r := d.fails(action.ExpectationFailed, "--yes", adding(clickText("Nothing"), `"expect":{"text":"Saved Ada"},"timeout":0.5`)); !r.Sent {
			d.t.Errorf("got %s", action.Encode(r))
		}
		d.form.AwaitEvents("Slow", "Wizard", "Cancel", "Save", "Nothing")
	})
}

func TestSelectPicksOptionsTabsStatesAndMenuPaths(t *testing.T) {
	withForm(t, everyPlatform, func(d formDesk) {
		pick := func(target, value string) string {
			return fmt.Sprintf(`{"action":"select","target":{"text":%q},"value":%q}`, target, value)
		}
		d.confirms(pick("Country", "Germany"), pick("Fruit", "Cherry"), pick("Subscribe", "true"), pick("Subscribe", "true"),
			`{"action":"select","value":"Advanced"}`, `{"action":"select","value":"Wholesale"}`)
		for label, value := range map[string]string{
			"Country": "Germany", "Fruit": "Cherry", "Subscribe": "true", "Tab": "Advanced", "Plan": "Wholesale",
		} {
			d.form.AwaitField(label, value)
		}
		d.changes(`{"action":"select","value":"File > Export > PDF"}`, "PDF")
		d.changes(adding(pick("Apple", "Remove"), `"context":true`), "Remove")
		if d.hasMenuTree() {
			d.fails(action.TargetDisabled, "--yes", `{"action":"select","value":"File > Print"}`)
		}
		d.fails(action.TargetNotFound, "--yes", pick("Country", "Spain"))
		d.changes(`{"action":"select","value":"Help > About"}`, `dialog "About" opened`)
		d.form.AwaitEvents("PDF", "Remove", "About")
		d.form.AwaitField("Country", "Germany")
	})
}

func TestDragAndHover(t *testing.T) {
	withForm(t, everyPlatform, func(d formDesk) {
		track := d.form.State().Boxes["Volume"].Rect()
		y := d.form.State().Centre("Volume").Y
		d.changes(fmt.Sprintf(`{"action":"drag","target":{"x":%d,"y":%d},"to":{"x":%d,"y":%d}}`, track.Min.X+12, y, track.Max.X+4, y), "100")
		d.form.AwaitField("Volume", "100")

		d.yields(action.Changed, []string{"menu opened"}, clickText("File"), `{"action":"hover","target":{"text":"Export"}}`)
		d.Must(clickText("CSV"))
		d.form.AwaitEvents("CSV")
	})
}

func TestWindowsAreArrangedAndACoveredOneIsRaisedFirst(t *testing.T) {
	withForm(t, everyPlatform, func(d formDesk) {
		window := func(arguments string) string { return `{"action":"window","window":"Customer",` + arguments + `}` }
		before := d.form.State().Centre("Save")
		d.confirms(window(`"op":"move","x":140,"y":120`), window(`"op":"minimise"`), window(`"op":"focus"`))
		d.form.Await("the move", func(s testbed.State) bool { return s.Centre("Save").X > before.X+90 })

		cover := d.Start("form", "title=Cover", "at=140,120")
		d.changes(adding(clickText("Save"), `"window":"Customer"`), "Saved")
		d.form.AwaitEvents("Save")
		d.untouched(cover)
		d.confirms(window(`"op":"close"`))
		d.form.Wait()
	})
}

func TestAProgramWithNoTreeIsWorkedByItsPixels(t *testing.T) {
	t.Parallel()
	desk := testbed.X11(t)
	d := formDesk{desk, t, desk.Start("tk")}
	d.confirms(typeInto("Name", "first"), typeInto("Name", "Ada"), typeInto("客户名称", "张三"))
	if r := d.changes(clickText("保存"), "已保存"); r.Via != "ocr" {
		t.Errorf("got %s", action.Encode(r))
	}
	d.fails(action.NoChange, "--yes", clickText("Nothing"))
	d.form.AwaitEvents("保存", "Nothing")
	d.form.AwaitField("Name", "Ada")
	d.form.AwaitField("Status", "已保存 张三")
}

func TestALaunchedProgramIsWorkedAtOnce(t *testing.T) {
	t.Parallel()
	d := formDesk{Desk: testbed.X11(t), t: t}
	d.Must(`{"action":"launch","app":"galculator"}`,
		clickText("7"), adding(clickText("*"), `"expect":"nothing"`), clickText("6"), adding(clickText("="), `"expect":{"text":"42"}`))
	d.Must(`{"action":"launch","app":"Mousepad"}`, typeAtFocus("第一行\nsecond"), `{"action":"select","value":"File > Save As"}`,
		typeInto("Name", filepath.Join(d.Workspace, "note.txt")), adding(clickText("Save"), `"expect":{"file":"note.txt"}`))
	if saved := d.Tool("cat", "note.txt"); saved != "第一行\nsecond" {
		t.Errorf("mousepad saved %q", saved)
	}
	d.refuses(action.TargetNotFound, "--yes", `{"action":"launch","app":"no-such-program"}`)
}
