package e2e

import (
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/testbed"
)

// quietPage shows its answer only in the pixels. It refuses the code A3, and empties the field after any other.
const quietPage = `<!doctype html><meta charset=utf-8><title>Stock</title><body style="font: 20px sans-serif">
<p><label>Code <input id=code></label>
<p><button onclick="said.innerText = (code.value == 'A3' ? 'Not saved ' : 'Saved ') + code.value; if (code.value != 'A3') code.value = ''">
Save</button> <button>Help</button>
<p id=said aria-hidden=true style="margin-top: 200px">Ready`

func TestAMessageThatTheTreeLeavesOutIsReadFromThePixels(t *testing.T) {
	t.Parallel()
	d := formDesk{Desk: testbed.X11(t), t: t}
	d.Chromium("file://" + d.Write("page.html", quietPage))
	d.Must(`{"action":"wait","expect":{"text":"Code"},"timeout":60}`)
	expecting := func(button, text string) string {
		return adding(clickText(button), `"timeout":8,"expect":{"text":"`+text+`"}`)
	}
	d.confirms(typeInto("Code", "A2"), expecting("Save", "Saved A2"))
	d.confirms(typeInto("Code", "A2"), expecting("Save", "Saved A2"))
	d.shows(d.fails(action.ExpectationFailed, "--yes", expecting("Help", "Saved A2")).Detail, "already showing")
	d.fails(action.ExpectationFailed, "--yes", typeInto("Code", "A3"), expecting("Save", "Saved A3"))
}

func TestSavingNamesItsConstantsAndWeakSteps(t *testing.T) {
	t.Parallel()
	d := testbed.X11(t)
	d.Start("form")
	d.Must(typeInto("Name", "Ada"), typeInto("客户名称", "-12.50"), clickText("Save"), adding(clickText("Save"), `"expect":"nothing"`))
	out := d.Run("routine", "save", "last", "add", "--param", "name=Ada")
	mustSay(t, out.Stderr, `step 2 keeps the constant "-12.50" for "客户名称"`, "step 4 is weak")
	mustSay(t, d.Run("routine", "list", "--json").Stdout, `"value":"-12.50"`, `"weak":[{"step":4,"weakness":"no_proof"}]`)
}
