package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/journal"
	"deskbot/internal/testbed"
	"deskbot/internal/testbed/standin"
)

// host is a model that calls over MCP.
type host struct {
	t    *testing.T
	call door
}

func newHost(t *testing.T, d *testbed.Desk) host { return host{t, mcpDoor(t, d)} }

func (h host) does(actions ...string) {
	h.t.Helper()
	for _, request := range actions {
		if result := h.call(request); !result.OK {
			h.t.Fatalf("%s: %s", request, action.Encode(result))
		}
	}
}

// isRefused checks that each action is refused as done already, with words that say what came of the first.
func (h host) isRefused(words string, actions ...string) {
	h.t.Helper()
	for _, request := range actions {
		if result := h.call(request); result.Error != action.AlreadyDone || result.Sent || !strings.Contains(result.Detail, words) {
			h.t.Fatalf("%s: want ALREADY_DONE and %q, got %s", request, words, action.Encode(result))
		}
	}
}

func TestAModelSavesAFormOnce(t *testing.T) {
	t.Parallel()
	desk := testbed.New(t, testbed.GTK)

	onForm(t, desk, "over MCP", func(t *testing.T, d *testbed.Desk, form *testbed.Program) {
		h := newHost(t, d)
		h.does(typeAda, clickSave)
		h.isRefused("Saved Ada", clickSave, pressChord("enter"), pressChord("ctrl+s"))
		h.does(`{"action":"select","value":"Help > About"}`, clickText("OK"), typeAda)
		h.isRefused("Saved Ada", clickSave, pressChord("enter"))
		h.does(adding(clickSave, `"repeat":true,"expect":"nothing"`), typeInto("Name", "Bob"), clickSave,
			clickText("Subscribe"), adding(clickSave, `"expect":"nothing"`))
		form.AwaitEvents("Save", "About", "OK", "Save", "Save", "Save")
	})

	onForm(t, desk, "in the loop, and when it is resumed", func(t *testing.T, d *testbed.Desk, form *testbed.Program) {
		server := standin.New(t, standin.Do(typeAda, clickSave), standin.Do(clickSave))
		d.Configure(server.Config() + "gui: {max_steps: 2}")
		_, out := mustEnd(d, journal.OutOfSteps, 1, "--yes", "save Ada")
		mustSay(t, out.Stdout, "ALREADY_DONE")

		server = standin.New(t, standin.Do(typeAda, clickSave), standin.Do(doneAndSaved))
		d.Configure(server.Config())
		mustEnd(d, journal.Done, 0, "--yes", "--resume", "last")
		mustSay(t, server.Requests()[1].Text(), "ALREADY_DONE")
		form.AwaitEvents("Save")
	})

	onForm(t, desk, "a script and a routine may save equal records", func(t *testing.T, d *testbed.Desk, form *testbed.Program) {
		quietly := adding(clickSave, `"expect":"nothing"`)
		d.Must(typeAda, clickSave, quietly)
		d.Tool("mkdir", "-p", d.State+"/routines")
		d.Tool("cp", d.Write("twice.yaml", "format: 1\nname: twice\nsteps:\n"+
			strings.Repeat("- {action: type, target: Name, text: Bob}\n- {action: click, target: Save, expect: nothing}\n", 2)), d.State+"/routines")
		h := newHost(t, d)
		h.does(`{"action":"routine__twice"}`)
		h.isRefused("Save", clickSave)
		form.AwaitEvents("Save", "Save", "Save", "Save")
	})
}

func TestAWebFormIsSavedOnceAndPagedFreely(t *testing.T) {
	t.Parallel()
	desk := testbed.X11(t)
	book, next := clickText("Buchen"), clickText("Next")
	// A page reports its changes one by one, so a press waits for the last.
	showing := func(press, text string) string { return adding(press, `"expect":{"text":"`+text+`"}`) }
	for manner, c := range map[string]struct {
		work func(h host)
		told []string
	}{
		"clears": {func(h host) {
			h.does(typeAda, showing(book, "City is required"), typeInto("City", "Oslo"), showing(book, "C-2"))
			h.isRefused("Buchen", book, pressChord("enter"))
			h.does(typeAda, typeInto("City", "Oslo"))
			h.isRefused("Buchen", book, pressChord("enter"))
			h.does(typeInto("Name", "Bob"), showing(pressChord("enter"), "C-3"))
			h.isRefused("enter", book)
		}, []string{"refused", "Ada Oslo", "Bob Oslo"}},
		"reopens": {func(h host) {
			h.does(clickText("Anlegen"), typeAda, showing(book, "1 customers"), clickText("Anlegen"), typeAda)
			h.isRefused("1 customers", book)
			h.does(typeInto("Name", "Bob"), book)
		}, []string{"Ada", "Bob"}},
		"alerts": {func(h host) {
			h.does(typeAda, showing(book, "Gebucht"), adding(pressChord("enter"), `"expect":{"gone":"Gebucht"}`))
			h.isRefused("Gebucht", book)
		}, []string{"Ada"}},
		"pages": {func(h host) {
			h.does(typeInto("Town", "Oslo"))
			h.does(slices.Repeat([]string{clickText("Next page"), clickText("Weiter")}, 5)...)
		}, slices.Repeat([]string{"page"}, 10)},
		"wizard": {func(h host) {
			h.does(typeAda, next, typeAda, next, typeAda, next, showing(clickText("Finish"), "Thank you"))
			h.isRefused("Thank you", clickText("Finish"))
		}, []string{"Ada Ada Ada"}},
	} {
		t.Run(manner, func(t *testing.T) {
			url, told := serveRecords(t)
			d := desk.For(t)
			d.Chromium(url + "?" + manner)
			h := newHost(t, d)
			h.does(`{"action":"wait","expect":{"text":"Welcome"},"timeout":60}`)
			c.work(h)
			d.Await("the page to report", func() bool { return len(told()) >= len(c.told) })
			if !slices.Equal(told(), c.told) {
				t.Errorf("the server was told %q, want %q", told(), c.told)
			}
		})
	}
}

// serveRecords serves testdata/records.html, and returns its address and what the page has reported.
func serveRecords(t *testing.T) (string, func() []string) {
	var mu sync.Mutex
	var told []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			http.ServeFile(w, r, "testdata/records.html")
			return
		}
		body, _ := io.ReadAll(r.Body) // a short one fails the test
		mu.Lock()
		defer mu.Unlock()
		told = append(told, string(body))
	}))
	t.Cleanup(server.Close)
	return server.URL, func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(told)
	}
}

func TestACalculatorsKeysNeedNoRepeat(t *testing.T) {
	t.Parallel()
	d := testbed.X11(t)
	h := newHost(t, d)
	h.does(`{"action":"launch","app":"galculator"}`)
	for _, sum := range []struct{ keys, want string }{{"1 1 + 1 1 + =", "22"}, {"AC 1 + 1 + 1 1 =", "13"}} {
		for key := range strings.FieldsSeq(sum.keys) {
			h.does(clickText(key))
		}
		mustSay(t, d.See(), `"`+sum.want+`"`)
	}
}

func TestAWindowsProgramGetsEachRecordOnce(t *testing.T) {
	t.Parallel()
	d := testbed.Wine(t)
	crm := d.Start("crm")
	h, save := newHost(t, d), clickText("保存")
	h.does(typeInto("联系电话", "12345"), save, clickText("确定"), typeInto("客户名称", "张三"), save)
	h.isRefused("已保存", save)
	h.does(clickText("新建"))
	h.isRefused("已保存", save)
	h.does(typeInto("客户名称", "张三"), typeInto("联系电话", "12345"))
	h.isRefused("已保存", save)
	h.does(typeInto("客户名称", "李四"), save)
	crm.AwaitEvents("拒绝", "保存 张三", "新建", "保存 李四")
}

func TestNotepadIsSavedAgainAfterACancelOrAnEdit(t *testing.T) {
	t.Parallel()
	d := testbed.Wine(t)
	h, save := newHost(t, d), pressChord("ctrl+s")
	written := adding(save, `"expect":{"file":"note.txt"}`)
	h.does(`{"action":"launch","app":"notepad"}`, typeAtFocus("one"), save, pressChord("escape"), save,
		typeAtFocus(d.Platform.Path(d.Workspace+"/note.txt")), adding(pressChord("enter"), `"expect":{"file":"note.txt"}`),
		typeAtFocus(" two"), written)
	h.isRefused("ctrl+s", save)
	mustSay(t, d.Tool("cat", "note.txt"), "one two")
}

func TestDoneNeedsMoreThanTheModelsWord(t *testing.T) {
	t.Parallel()
	desk := testbed.New(t, testbed.GTK)
	done := func(expect string) string { return `{"action":"done","summary":"saved","expect":` + expect + `}` }
	missing, plain := clickText("Store"), `{"action":"done","summary":"saved"}`
	for name, c := range map[string]struct {
		turns    [][]string
		status   journal.Status
		verified bool
	}{
		"its own text":         {[][]string{{typeAda, done(`{"text":"Ada"}`)}}, journal.Done, false},
		"a match of its text":  {[][]string{{typeAda, done(`{"matches":"A.a"}`)}}, journal.Done, false},
		"the window all along": {[][]string{{typeAda, done(`{"window":"Customer","gone":"Error"}`)}}, journal.Done, false},
		"its text in a status": {[][]string{{typeAda, clickSave, done(`{"text":"Ada"}`)}}, journal.Done, true},
		"a failed last write":  {[][]string{{typeAda, missing}, {plain}, {done(`{"text":"Ada"}`)}}, journal.Failed, false},
		"no write got through": {[][]string{{missing}, {done(`{"text":"Ready"}`)}, {plain}}, journal.Failed, false},
		"a garbled write":      {[][]string{{adding(clickSave, `"force":1`)}, {plain}, {plain}}, journal.Failed, false},
		"an older proof": {
			[][]string{{typeAda, clickSave, typeInto("Name", "Bob"), missing}, {doneAndSaved}, {doneAndSaved}}, journal.Failed, false,
		},
		"a failure put right":    {[][]string{{typeAda, missing}, {plain}, {clickSave, plain}}, journal.Done, false},
		"a slip after the proof": {[][]string{{typeAda, clickSave, missing}, {doneAndSaved}}, journal.Done, true},
	} {
		onForm(t, desk, name, func(t *testing.T, d *testbed.Desk, _ *testbed.Program) {
			server := standin.New(t)
			for _, turn := range c.turns {
				server.Then(standin.Do(turn...))
			}
			d.Configure(server.Config())
			if end, out := runTask(d, "--yes", "save"); end.Status != c.status || end.Verified != c.verified || end.Steps != len(c.turns) {
				t.Errorf("want %s, verified %v: %s", c.status, c.verified, out)
			}
		})
	}
}
