package batch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"deskbot/internal/compile"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
	"deskbot/internal/routine"
	"deskbot/internal/rows"
	"deskbot/internal/sheet"
)

const threeRows = "code,name C1,Ann C2,bad2 C3,Cy"

func TestARejectedRowIsNotedAndTriedAgain(t *testing.T) {
	inShop(t, threeRows, func(o *shop) {
		o.steps(usual, enterCode, enterName, pressSave)
		var last Progress
		o.want(Options{Progress: func(p Progress) { last = p }}, "done rejected done", "C1:Ann C3:Cy")
		if !strings.Contains(o.resultsText(), "The name bad2 is invalid") || last != (Progress{Total: 3, Done: 2, Rejected: 1}) {
			o.t.Errorf("the progress is %+v, and the results are\n%s", last, o.resultsText())
		}
		o.writeWhole("code,name C1,Ann C2,Bo C3,Cy")
		o.want(Options{}, "done done done", "C2:Bo")
	})
}

func TestFiveMissesInARowStopTheRun(t *testing.T) {
	inShop(t, "code,name C1,bad C2,bad C3,bad C4,bad C5,bad C6,Ann", func(o *shop) {
		o.steps(usual, enterCode, enterName, pressSave)
		o.want(Options{}, "rejected rejected rejected rejected rejected pending", "")
	})
	inShop(t, "code,name C1,bad D1,A1 C2,bad D2,A2 C3,bad D3,A3 C4,bad D4,A4 C5,bad D5,A5 C6,bad", func(o *shop) {
		o.steps(usual, enterCode, enterName, pressSave)
		o.run(Options{})
		o.want(Options{}, strings.Repeat("rejected done ", 5)+"rejected", "") // they were never neighbours
	})
}

func TestABranchFollowsTheScreen(t *testing.T) {
	inShop(t, "code,name C1,Ann C2,Bo C1,Cy", func(o *shop) {
		o.steps(usual, enterCode, pressFind, `{if: {text: "Found {{code}}"}, then: [{reject: "{{code}} is taken"}], else: [`+enterName+`]}`, pressSave)
		o.want(Options{}, "done done rejected", "C1:Ann C2:Bo")
		o.wantTold("C1 is taken")
	})
}

func TestWhatTheRowTypedIsNotWhatTheProgramShows(t *testing.T) {
	inShop(t, "code,name C1,Ann", func(o *shop) {
		o.steps(usual, enterCode, `{if: {text: "{{code}}"}, then: [{reject: listed}]}`, enterName, pressSave)
		o.want(Options{}, "done", "C1:Ann")
	})
}

func TestARowThatStoredAPartIsNeverRejected(t *testing.T) {
	for _, refusal := range []string{`{reject: no}`, `{action: type, target: Name, text: bad}` + "\n  - " + pressSave} {
		inShop(t, "code,name C1,Ann C2,Bo", func(o *shop) {
			o.steps(usual, enterCode, enterName, pressSave, refusal)
			o.want(Options{}, "in_doubt pending", "C1:Ann")
			o.want(Options{}, "in_doubt pending", "")
		})
	}
}

func TestARefusalCountsOnlyIfItIsNewAndAlone(t *testing.T) {
	const save = `{action: click, target: Save, expect: {text: "Saved {{code}}"}, rejected: {text: Refused}}`
	inShop(t, "code,name C1,Ann", func(o *shop) {
		o.start()
		o.window.Label("Refused")
		o.onSave = func(save func()) { time.AfterFunc(2*time.Second, save) }
		o.steps(usual, enterCode, enterName, save)
		o.want(Options{}, "done", "C1:Ann")
	})
	inShop(t, "code,name C1,Ann", func(o *shop) {
		o.onSave = func(save func()) {
			save()
			o.box("Error", "The printer is out of paper", nil)
		}
		o.steps(usual, enterCode, enterName, pressSave)
		o.want(Options{}, "in_doubt", "C1:Ann")
	})
	inShop(t, "code,name Refused-1,Ann", func(o *shop) {
		o.steps(usual, enterCode, enterName, save)
		o.want(Options{}, "done", "Refused-1:Ann")
	})
}

func TestARowThatFailsBeforeItsSaveIsLeftForTheNextRun(t *testing.T) {
	const pick = `{action: type, target: "{{name}}", text: x1}`
	inShop(t, "code,name C1,Nowhere C2,Name", func(o *shop) {
		o.steps(usual, enterCode, pick, pressSave)
		o.want(Options{}, "failed done", "C2:x1")
	})
	inShop(t, "code,name C1,Nowhere C2,Name", func(o *shop) { // with no way back, as in the first release
		o.start()
		o.steps("params: [code, name]", enterCode, pick, pressSave)
		o.want(Options{}, "in_doubt pending", "")
	})
}

func TestNoConstructSavesTwice(t *testing.T) {
	const blind = `{action: click, target: Save, expect: nothing}`
	const proof = `{action: wait, expect: {text: "Saved {{code}}"}}`
	for name, steps := range map[string][]string{
		"while":    {`{while: {not: {text: Saved}}, max: 3, steps: [` + blind + `]}`, proof},
		"retyping": {`{while: {not: {text: Done}}, max: 3, steps: [` + enterName + `, ` + blind + `]}`, proof},
		"if":       {blind, `{if: {not: {text: Saved}}, then: [{action: key, keys: ctrl+s}]}`, proof},
		"run":      {blind, `{run: save}`, proof},
	} {
		inShop(t, "code,name C1,Ann", func(o *shop) {
			presses := 0
			o.start()
			o.onSave = func(func()) { presses++ }
			o.window.OnKey("ctrl+s", o.save)
			o.file("save.yaml", "", blind)
			o.steps(usual, append([]string{enterCode, enterName}, steps...)...)
			o.want(Options{}, "in_doubt", "")
			if presses != 1 {
				o.t.Errorf("%s saved %d times\n%s", name, presses, o.told)
			}
		})
	}
}

func TestPopupsAndRecoverNeverSave(t *testing.T) {
	inShop(t, "code,name C1,Ann", func(o *shop) {
		o.steps(usual+"popups: [{when: {text: No customer}, steps: [{action: click, target: Save}]}]", enterCode, enterName, pressFind, pressSave)
		o.want(Options{}, "failed", "")
		if _, err := routine.Load(o.file("r.yaml", "recover: [{action: click, target: Save}]", pressFind)); err == nil {
			o.t.Error("a recover that saves was taken")
		}
	})
}

func TestAPopupThatHoldsUpTheSaveIsDismissed(t *testing.T) {
	inShop(t, "code,name C1,Ann C2,Bo", func(o *shop) {
		o.onSave = func(save func()) { o.box("Warning", "The stock is high", save) }
		o.steps(usual+"popups: [{when: {text: stock is high}, steps: [{action: click, target: OK}]}]", enterCode, enterName, pressSave)
		o.want(Options{}, "done done", "C1:Ann C2:Bo")
	})
}

func TestSetupStartsAProgramThatHasCrashed(t *testing.T) {
	inShop(t, "code,name C1,Ann C2,Bo", func(o *shop) {
		o.steps(usual, enterCode, enterName, pressSave)
		o.want(Options{Progress: func(Progress) { o.crash() }}, "done done", "C1:Ann C2:Bo")
		if o.starts != 2 {
			o.t.Errorf("it was started %d times", o.starts)
		}
	})
	inShop(t, "code,name C1,Ann C2,Bo", func(o *shop) {
		o.onSave = func(save func()) {
			save()
			o.crash()
		}
		o.steps(usual, enterCode, enterName, pressSave)
		o.want(Options{}, "in_doubt pending", "C1:Ann")
	})
}

const enterLines = `{for_each: rows, as: line, steps: [{action: type, target: Name, text: "{{line.name}}"}, ` +
	`{action: click, target: Add line, expect: {matches: 'Line \d+ added'}}]}`

func TestAGroupIsOneRecord(t *testing.T) {
	for _, key := range []string{"", "code"} {
		inShop(t, "code,name D1,ink D1,ink D1,pen D2,pad D2,bad D3,ink", func(o *shop) {
			o.steps("params: [code]\ngroup: code\nsetup: [{action: start}]\n"+closeBox, enterCode, enterLines, pressSave)
			o.want(Options{Key: key}, "done done done rejected rejected done", "D1:ink+ink+pen D3:ink")
			o.writeWhole("code,name D1,ink D1,ink D1,pen D2,pad D2,cap D3,ink")
			o.want(Options{Key: key}, "done done done done done done", "D2:pad+cap")
			o.writeWhole("code,name D1,ink D1,ink D1,pen D2,pad D2,cap D3,ink D3,nib D4,ink")
			o.want(Options{Key: key}, "done done done done done edited edited pending", "")
			o.want(Options{Key: key, InDoubt: Skip, Lines: []int{8}}, "done done done done done skipped skipped done", "D4:ink")
			o.want(Options{Key: key}, "done done done done done skipped skipped done", "")
		})
	}
}

func TestAGroupThatDisagreesIsRefused(t *testing.T) {
	for table, why := range map[string]string{
		"code,name,day D1,ink,Mon D1,pen,Tue": "two values", "code,name,day D1,ink,Mon ,pen,Mon": "is empty", "code,day D1,Mon": `no column "name"`,
	} {
		inShop(t, table, func(o *shop) {
			o.steps("params: [code, day]\ngroup: code", enterCode, enterLines, pressSave)
			o.wantRefused(Options{}, why)
		})
	}
}

func TestApprovalCoversTheRoutinesThatAreCalled(t *testing.T) {
	inShop(t, "code,name C1,Ann", func(o *shop) {
		asker := &asker{}
		o.file("enter.yaml", "params: [code, name]", enterCode, enterName, pressSave)
		run := func() {
			o.steps(usual, `{run: enter, with: {code: "{{code}}", name: "{{name}}"}}`)
			o.runIn(engine.Options{Approver: asker}, Options{})
		}
		run()
		run()
		if len(asker.asked) != 1 || !strings.Contains(asker.asked[0], "target: Save") || len(o.entered) != 1 {
			o.t.Fatalf("entered %q after the questions %q", o.entered, asker.asked)
		}
		o.file("enter.yaml", "params: [code, name]", enterName, enterCode, pressSave)
		run()
		if len(asker.asked) != 2 || !strings.Contains(asker.asked[1], "has changed") {
			o.t.Errorf("the questions were %q", asker.asked)
		}
		o.file("enter.yaml", "params: [code, name]", `{run: add.yaml}`)
		run()
		o.wantTold("cycle")
	})
}

func TestAnUnknownDialogIsRemembered(t *testing.T) {
	const save = `{action: click, target: Save, expect: {text: "Saved {{code}}"}}`
	remember := func(o *shop, as compile.Meaning) {
		outcome := o.run(Options{})
		proposals, err := compile.Proposals(outcome.Encounter)
		o.must(err)
		_, err = os.Stat(outcome.Halt.Dialog.Picture)
		o.must(err)
		p := proposals[slices.IndexFunc(proposals, func(p compile.Proposal) bool { return p.As == as })]
		o.must(os.WriteFile(p.Path, p.File, 0o600))
		o.routine, err = routine.Load(p.Path)
		o.must(err)
		o.Desk.Front().Close()
	}
	inShop(t, "code,name C1,bad1 C2,badly C3,Cy", func(o *shop) {
		o.start()
		o.steps("params: [code, name]", enterCode, enterName, save)
		remember(o, compile.Refusal)
		o.want(Options{InDoubt: Redo}, "rejected rejected done", "C3:Cy")
	})
	inShop(t, "code,name C1,Ann C2,Bo", func(o *shop) {
		o.start()
		o.onSave = func(save func()) { o.box("Note", "There are 1"+o.code.Value()[1:]+" in stock", save) }
		o.steps("params: [code, name]", enterCode, enterName, save)
		remember(o, compile.Popup)
		o.want(Options{InDoubt: Redo}, "done done", "C1:Ann C2:Bo")
	})
}

func TestAResultsWorkbookIsCorrectedAndRunAgain(t *testing.T) {
	inShop(t, "code,name C1,=Ann C2,bad2 C3,'=Cy", func(o *shop) {
		o.steps(usual, enterCode, enterName, pressSave)
		book := filepath.Join(filepath.Dir(o.path), "out.xlsx")
		o.run(Options{Results: book})
		table, err := rows.Read(book, rows.Wanted{Columns: []string{"code", "name"}})
		o.must(err)
		corrected := [][]string{{"line", "status", "code", "name", "detail"}}
		for _, r := range table.Rows {
			corrected = append(corrected, []string{r.Cell(0), r.Cell(1), r.Cell(2), sheet.Defuse(strings.Replace(r.Cell(3), "bad2", "Bo", 1)), r.Cell(4)})
		}
		if got := corrected[2]; got[1] != "rejected" || got[4] != "The name bad2 is invalid" || table.Rows[2].Cell(3) != "'=Cy" {
			o.t.Fatalf("the workbook has %q", corrected)
		}
		data, err := sheet.Encode(book, corrected)
		o.must(err)
		o.must(os.WriteFile(book, data, 0o600))
		o.path = book
		o.want(Options{}, "done done done", "C2:Bo")
	})
}

func TestAPopupInAWindowOfItsOwnIsDismissed(t *testing.T) {
	inShop(t, "code,name C1,Ann", func(o *shop) {
		o.start()
		update := o.Desk.Open("Updater")
		update.Button("Later", update.Close)
		o.steps(usual+"popups: [{when: {window: Updater}, steps: [{action: click, window: Updater, target: Later}]}]", enterCode, enterName, pressSave)
		o.want(Options{}, "done", "C1:Ann")
		if o.clicks("Later") != 1 {
			o.t.Errorf("the programs received %q", o.Desk.Received())
		}
	})
}

func TestARefusalMayFollowAQuestionOrBeJudgedByACondition(t *testing.T) {
	inShop(t, "code,name C1,Ann", func(o *shop) {
		o.onSave = func(func()) { o.box("Confirm", "Save it?", func() { o.box("Error", "The books are closed", nil) }) }
		o.steps(usual, enterCode, enterName, `{action: click, target: Save, expect: {text: "Save it?"}}`,
			`{action: click, target: OK, expect: {text: "Saved {{code}}"}, rejected: {window: Error}}`)
		o.want(Options{}, "rejected", "")
	})
	inShop(t, "code,name C1,Ann", func(o *shop) {
		o.onSave = func(func()) { o.status.SetName("Abgelehnt") }
		o.steps(usual, enterCode, enterName, `{action: click, target: Save, expect: {matches: Gebucht|Abgelehnt}}`, `{if: {text: Abgelehnt}, then: [{reject: no}]}`)
		o.want(Options{}, "rejected", "")
		o.onSave = func(func()) { o.status.SetName("Gebucht") }
		o.steps(usual, enterCode, enterName, `{action: click, target: Save, expect: {text: Gebucht}}`, `{if: {text: Gebucht}, then: [{reject: no}]}`)
		o.want(Options{}, "in_doubt", "")
	})
}

func TestADryRunPlansEveryWayAndSendsNothing(t *testing.T) {
	inShop(t, "code,name D1,ink D1,pen", func(o *shop) {
		o.start()
		o.steps("params: [code]\ngroup: code\n"+closeBox, enterCode, pressFind, `{if: {text: Found}, then: [{reject: taken}]}`, enterLines, pressSave)
		if outcome := o.runIn(engine.Options{DryRun: true}, Options{}); outcome.Status != journal.Planned || outcome.Rows.Done != 2 {
			o.t.Error(o.told)
		}
		o.WantReceived()
	})
}

func TestASecretStaysOneInTheRoutineThatIsCalled(t *testing.T) {
	inShop(t, "code,name C1,hunter22", func(o *shop) {
		o.file("enter.yaml", "params: [{name: pin, secret: true}]", `{action: type, target: Name, text: "{{pin}}"}`)
		o.steps(usual, enterCode, `{run: enter, with: {pin: "{{name}}"}}`, pressSave)
		o.want(Options{}, "done", "C1:hunter22")
		_ = filepath.WalkDir(o.home, func(path string, _ os.DirEntry, _ error) error {
			if data, _ := os.ReadFile(path); strings.Contains(string(data)+o.resultsText(), "hunter22") {
				o.t.Errorf("%s or the results have the secret", path)
			}
			return nil
		})
	})
}
