package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/testbed"
)

func TestOnlyWhatIsOnTopIsPressed(t *testing.T) {
	t.Parallel()
	testbed.On(t, everyPlatform, func(t *testing.T, desk *testbed.Desk) {
		fixture := map[testbed.Platform]string{testbed.GTK: "layers_gtk", testbed.Qt: "layers_qt", testbed.Windows{}: "layers"}
		d := formDesk{desk, t, desk.Start(fixture[desk.Platform])}
		d.sceneWith(`button "Check" [ref`)
		d.refuses(action.TargetCovered, "--yes", clickText("Send"))
		d.Must(clickText("Check"), clickText("Undo"))
		d.form.AwaitEvents("Check", "Undo")
		if desk.Platform == testbed.GTK {
			d.Must(`{"action":"scroll","amount":40}`)
			d.confirms(typeInto("Line 40", "last"))
			d.form.AwaitField("Line 40", "last")
			return
		}
		d.Must(clickText("Print"))
		d.form.AwaitEvents("Check", "Undo", "Print")
		d.confirms(typeInto("Customer no", "C1"), typeInto("Invoice no", "5512"))
		d.form.AwaitField("Customer no", "C1")
		d.form.AwaitField("Invoice no", "5512")
	})
}

// layeredPage notes in its title what was pressed. Its suggestions come before the button that they cover.
const layeredPage = `<!doctype html><meta charset=utf-8><title>Got</title>
<body onclick="document.title += ' ' + (event.target.dataset.name ?? '')">
<table border=1><tr><td data-name=cell>Row one</table>
<input aria-label=City oninput="hints.hidden = false" onkeydown="if (event.key == 'Escape') hints.hidden = true">
<div id=hints hidden role=listbox style="position: absolute; background: #eee; width: 200px; height: 40px">
	<div role=option data-name=hint>Yorkshire</div></div>
<div><button data-name=save>Save</button></div>
<p style="position: relative; margin-top: 60px"><input id=town style="width: 170px">
	<label for=town style="position: absolute; left: 0; width: 170px">Town</label>
<div style="position: relative"><button data-name=through>Check</button>
	<div style="position: absolute; inset: 0; pointer-events: none">Draft draft</div></div>
<div><div data-name=toast style="position: absolute; background: #ff0; width: 200px; height: 30px">Welcome back</div>
	<button data-name=send>Send</button></div>
<p><button onclick="editor.hidden = false">Edit</button>
<div id=editor hidden role=dialog aria-modal=true aria-label="Edit row" style="position: fixed; left: 0; top: 0; background: #fff">
	<button data-name=store style="width: 200px; height: 60px">Store</button></div>`

func TestOnlyWhatIsOnTopOfAPageIsPressed(t *testing.T) {
	t.Parallel()
	t.Run("Chromium", func(t *testing.T) { pressInLayers(t, func(d formDesk, url string) { d.Chromium(url) }) })
	t.Run("Firefox", func(t *testing.T) { pressInLayers(t, func(d formDesk, url string) { d.Firefox(url) }) })
}

func pressInLayers(t *testing.T, open func(d formDesk, url string)) {
	t.Parallel()
	d := formDesk{Desk: testbed.X11(t), t: t}
	open(d, "file://"+d.Write("page.html", layeredPage))
	d.Must(`{"action":"wait","expect":{"text":"Row one"},"timeout":60}`)
	d.sceneWith(`button "Edit" [ref`)
	d.confirms(typeInto("Town", "Leeds"), adding(clickText("Check"), `"expect":{"window":"Got through"}`),
		typeInto("City", "York"), adding(clickText("Save"), `"expect":{"window":"Got through save"}`))
	d.refuses(action.TargetCovered, "--yes", clickText("Send"))
	d.Must(clickText("Edit"))
	d.sceneWith(`dialog "Edit row" [modal]`)
	d.refuses(action.TargetCovered, "--yes", clickText("Row one"))
	d.confirms(adding(clickText("Store"), `"expect":{"window":"Got through save store"}`))
}

// sitesPage has its address's query in its title.
const sitesPage = `<!doctype html><script>document.title = 'Sites ' + location.search</script>
<form><p><label>Domain <input name=domain></label><p><label>Label <input name=label></label><p><button>Save</button></form>
<a href="/help" onclick="return false">Help</a>`

func TestABrowsersOwnPopUpsAreNeitherInTheWayNorAnEffect(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, sitesPage) }))
	defer site.Close()
	d := formDesk{Desk: testbed.X11(t), t: t}
	browser := d.Chromium(site.URL)
	save := func(query string) string { return adding(clickText("Save"), `"expect":{"window":"`+query+`"}`) }
	d.confirms(`{"action":"wait","expect":{"text":"Domain"},"timeout":60}`,
		typeInto("Domain", "abc.example"), typeInto("Label", "one"), save("domain=abc.example&label=one"))
	d.confirms(typeInto("Domain", "abc"))
	d.Await("the earlier entry", func() bool {
		return len(strings.Fields(d.Tool("xdotool", "search", "--onlyvisible", "--pid", strconv.Itoa(browser.PID)))) > 1
	})
	d.confirms(typeInto("Label", "two"), save("domain=abc&label=two"))
	d.confirms(typeInto("Domain", "ab"), typeInto("Label", "t"), save("domain=ab&label=t"))
	d.fails(action.NoChange, "--yes", clickText("Help"))
}

// townsPage has the browser's own suggestions over Save. Its messages are plain text, and a link is part of one.
const townsPage = `<!doctype html><meta charset=utf-8><title>Towns</title>
<label>City <input id=city list=known></label><datalist id=known><option>Yorkshire<option>York Minster</datalist><br>
<button style="margin-left: 60px" onclick="save()">Save</button><p id=said>Ready
<script>function save() {
	document.title += ' ' + city.value
	said.innerHTML = city.value == 'Yo' ? 'Error: too short' : 'The town <a href=#>' + city.value + '</a> was added'
}</script>`

func TestFirefoxsSuggestionsAreClosedAndItsMessagesRead(t *testing.T) {
	t.Parallel()
	d := formDesk{Desk: testbed.X11(t), t: t}
	d.Firefox("file://" + d.Write("page.html", townsPage))
	d.sceneWith(`combobox "City" [ref`, `text "Ready" [ref`)
	suggested := `{"action":"wait","expect":{"text":"York Minster"}}`
	d.confirms(typeInto("City", "York"), suggested, adding(clickText("Save"), `"expect":{"text":"The town York was added"}`))
	d.confirms(typeInto("City", "Yo"), suggested)
	refused := d.fails(action.ExpectationFailed, "--yes", adding(clickText("Save"), `"timeout":2,"expect":{"text":"was added"}`))
	d.shows(refused.Detail, "too short")
	d.Must(typeInto("City", "Yor"), suggested, clickText("Yorkshire"), adding(clickText("Save"), `"expect":{"window":"Towns York Yo Yorkshire"}`))
}
