package commit

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
)

// screen is a program's window, whose responses a test writes.
type screen struct {
	t interface {
		Helper()
		Fatalf(string, ...any)
	}
	history History
	window  action.Window
	form    action.FormState
}

// effect is a part of the program's response.
type effect func(s *screen, r *action.Response)

func (s *screen) open(title string, names ...string) {
	s.window = action.Window{ID: s.window.ID + 1, App: "crm", Kind: desktop.KindDialog}
	s.form = formOf(title, names...)
}

func formOf(title string, names ...string) action.FormState {
	form := action.FormState{Title: title}
	for _, name := range names {
		form.Fields = append(form.Fields, action.Field{ID: name, Role: desktop.RoleTextBox})
	}
	return form
}

func shows(texts ...string) effect         { return func(_ *screen, r *action.Response) { r.Shown = texts } }
func loses(texts ...string) effect         { return func(_ *screen, r *action.Response) { r.Lost = texts } }
func closes(_ *screen, r *action.Response) { r.Form = nil }

func fills(id, value string) effect {
	return func(s *screen, _ *action.Response) {
		s.form.Fields[slices.IndexFunc(s.form.Fields, func(f action.Field) bool { return f.ID == id })].Value = value
	}
}

func turnsTo(names ...string) effect {
	return func(s *screen, _ *action.Response) { s.form = formOf(s.form.Title, names...) }
}

func box(text string) effect {
	return func(_ *screen, r *action.Response) {
		r.Dialog, r.Shown = &action.FormState{Title: "Note"}, []string{text}
	}
}

var gestures = map[string]action.Gesture{"click": action.Clicking, "key": action.Pressing, "type": action.Typing, "select": action.Choosing}

func (s *screen) intent(tool, aim string, control action.Control) action.Intent {
	form, window := s.form, s.window
	form.Fields, form.Aim = slices.Clone(form.Fields), aim
	return action.Intent{
		Gesture: gestures[tool], Summary: tool + " " + control.Name, Window: &window, Form: &form, Control: &control, Button: "left",
	}
}

func (s *screen) button(name string) action.Intent {
	return s.intent("click", "", action.Control{Role: desktop.RoleButton, Name: name})
}

func (s *screen) key(chord, field string) action.Intent {
	intent := s.intent("key", field, action.Control{Role: desktop.RoleTextBox, Name: field})
	intent.Keys, _ = desktop.ParseChord(chord)
	return intent
}

func (s *screen) send(intent action.Intent, effects ...effect) {
	s.t.Helper()
	if c := s.history.Repeats(intent); c != nil {
		s.t.Fatalf("%s is taken for a repeat of %s", intent.Summary, c.Summary)
	}
	r := &action.Response{Form: &s.form}
	for _, e := range effects {
		e(s, r)
	}
	if r.Form != nil {
		r.Form = s.intent("", "", action.Control{}).Form
	}
	s.history.Note(intent, &action.Result{OK: true, Sent: true, Outcome: action.Changed, Evidence: action.Evidence{Response: r}})
}

func (s *screen) press(name string, effects ...effect) {
	s.t.Helper()
	s.send(s.button(name), effects...)
}

func (s *screen) enter(id, text string, effects ...effect) {
	intent := s.intent("type", id, action.Control{Role: desktop.RoleTextBox, Name: id})
	intent.Text = text
	s.send(intent, append(effects, fills(id, text))...)
}

func (s *screen) pick(row string, effects ...effect) {
	intent := s.intent("click", "table", action.Control{Role: desktop.RoleCell, Name: row})
	intent.Form.Item = row
	s.send(intent, effects...)
}

// answer presses a button of a message box over the form.
func (s *screen) answer(name string) {
	s.t.Helper()
	window, form := s.window, s.form
	s.open("Note")
	s.press(name, closes)
	s.window, s.form = window, form
}

func (s *screen) refuses(intent action.Intent) {
	s.t.Helper()
	if s.history.Repeats(intent) == nil {
		s.t.Fatalf("%s would be sent again", intent.Summary)
	}
}

// cases runs each on a form that has just been given the name Ada.
func cases(t *testing.T, all map[string]func(s *screen)) {
	for name, test := range all {
		t.Run(name, func(t *testing.T) {
			s := &screen{t: t}
			s.open("Customer", "No", "Name", "City", "Search")
			s.enter("Name", "Ada")
			test(s)
		})
	}
}

// Buchen is a name that says nothing here, so that the response alone decides.
func TestAFormIsNotCommittedTwice(t *testing.T) {
	for _, save := range []string{"Save", "保存(S)", "OK", "Buchen", ""} {
		t.Run(save, func(t *testing.T) { cases(t, repeats(save)) })
	}
}

func repeats(save string) map[string]func(s *screen) {
	return map[string]func(s *screen){
		"a message, and then the button or Enter": func(s *screen) {
			s.press(save, shows("Gebucht"), loses("Bereit"))
			s.refuses(s.button(save))
			s.refuses(s.key("enter", "City"))
		},
		"cleared, and then nothing or the same": func(s *screen) {
			s.press(save, fills("Name", ""))
			s.refuses(s.button(save))
			s.enter("Name", "Ada")
			s.refuses(s.button(save))
		},
		"a new row": func(s *screen) {
			s.press(save, shows("17\tAda", "17 rows"), loses("16 rows"))
			s.refuses(s.button(save))
		},
		"a message box": func(s *screen) {
			s.press(save, box("Gebucht"))
			s.answer("Close")
			s.refuses(s.button(save))
		},
		"a question answered with yes": func(s *screen) {
			s.press(save, box("Really?"))
			s.answer("Yes")
			s.refuses(s.button(save))
		},
		"opened again with a new number": func(s *screen) {
			s.press(save, closes)
			s.open("Customers")
			s.press("Anlegen", func(_ *screen, r *action.Response) { r.Dialog = new(formOf("Customer", "Name")) })
			s.open("Customer", "No", "Name", "City", "Search")
			s.enter("Name", "Ada", fills("No", "C-18"))
			s.refuses(s.button(save))
		},
		"New, with the next number": func(s *screen) {
			fills("No", "a17f")(s, nil)
			s.press(save, shows("Gebucht"))
			s.press("New", fills("Name", ""), fills("No", "b18e"))
			s.refuses(s.button(save))
			s.enter("Name", "Ada")
			s.refuses(s.button(save))
		},
		"another record in between": func(s *screen) {
			s.press(save, shows("Beleg 1"))
			s.enter("Name", "Bob")
			s.enter("City", "Oslo")
			s.press(save, shows("Beleg 2"), loses("Beleg 1"))
			s.refuses(s.button(save))
			s.enter("Name", "Ada")
			s.enter("City", "")
			s.refuses(s.button(save))
		},
		"a look around in between": func(s *screen) {
			s.press(save, shows("Gebucht"))
			s.press("Refresh", shows("Ada"))
			s.send(s.key("tab", "Name"))
			s.refuses(s.button(save))
		},
		"cut short": func(s *screen) {
			s.history.Note(s.button(save), nil)
			s.enter("Name", "Ada")
			s.refuses(s.button(save))
		},
	}
}

func TestOtherWaysToTheSameCommit(t *testing.T) {
	cases(t, map[string]func(s *screen){
		"Enter, and then the button": func(s *screen) {
			s.send(s.key("enter", "Name"), shows("Saved 17"))
			s.refuses(s.button("Save"))
		},
		"Enter, and then the only button": func(s *screen) {
			s.form.Buttons = 1
			s.send(s.key("enter", "Name"), fills("Name", ""))
			s.refuses(s.button("Buchen"))
		},
		"the button, and then its shortcut or menu": func(s *screen) {
			s.press("&Save")
			s.refuses(s.key("ctrl+s", "Name"))
			menu := s.intent("select", "", action.Control{Role: desktop.RoleMenuItem, Name: "File"})
			menu.Choice = []string{"File", "Save"}
			s.refuses(menu)
		},
		"a form that the person filled in": func(s *screen) {
			s.history = History{}
			s.press("Save", shows("Saved"))
			s.refuses(s.button("Save"))
		},
		"Save, and then Save and new": func(s *screen) {
			s.press("保存", shows("已保存 Ada"))
			s.refuses(s.button("保存并新增"))
		},
		"Add and keep, and then Add": func(s *screen) {
			s.press("Add & keep", shows("17\tAda"))
			s.refuses(s.button("Add"))
		},
		"entered anew, and then another button": func(s *screen) {
			s.press("Save", fills("Name", ""))
			s.enter("Name", "Ada")
			s.refuses(s.button("Submit"))
			s.refuses(s.button("OK"))
		},
		"a search in between": func(s *screen) {
			s.press("Save", shows("Saved"))
			s.enter("Search", "Ada")
			s.send(s.key("enter", "Search"), shows("17\tAda"))
			s.refuses(s.button("Save"))
		},
		"a value that the program reformats": func(s *screen) {
			s.enter("No", "12.5")
			s.press("Save", shows("Saved"), fills("No", "12.50"))
			s.enter("No", "12.50")
			s.refuses(s.button("Save"))
		},
		"a Next that stores": func(s *screen) {
			s.press("Next", shows("Saved Ada"), fills("Name", ""))
			s.refuses(s.button("Next"))
		},
		"a wizard gone through twice": func(s *screen) {
			for _, name := range []string{"Ada", "Bob", "Ada"} {
				s.open("Wizard", "Name")
				s.enter("Name", name)
				s.press("Next", turnsTo("City"))
				s.enter("City", "Oslo")
				if name == "Ada" && len(s.history.programs["crm"].commits) > 0 {
					s.refuses(s.button("Finish"))
					return
				}
				s.press("Finish", closes)
			}
		},
	})
}

func TestWhatIsNoRepeat(t *testing.T) {
	paging := func(name string) func(s *screen) {
		return func(s *screen) {
			rows := strings.Fields("Lee Kim Fox Day Ash Orr Poe Ray Sun Tam Uhl Voss")
			for page := range 5 {
				s.press(name, shows("Ada "+rows[2*page+2], "Ada "+rows[2*page+3], fmt.Sprint("Page ", page+2)),
					loses("Ada "+rows[2*page], "Ada "+rows[2*page+1], fmt.Sprint("Page ", page+1)))
			}
		}
	}
	cases(t, map[string]func(s *screen){
		"Next page": paging("Next page"), "Weiter": paging("Weiter"), "an arrow": paging("›"),
		"a refusal, corrected": func(s *screen) {
			s.press("Save", shows("City is required"))
			s.enter("City", "Oslo")
			s.press("Save", shows("Saved"))
		},
		"a password, corrected": func(s *screen) {
			for _, password := range []string{"one", "two"} {
				intent := s.intent("type", "City", action.Control{Role: desktop.RoleTextBox, Secret: true})
				intent.Text = password
				s.send(intent)
				s.press("OK", shows("Wrong password"))
			}
		},
		"a question answered with no": func(s *screen) {
			s.press("Save", box("Really save?"))
			s.answer("No")
			s.press("Save")
		},
		"a wizard, there and back": func(s *screen) {
			for range 2 {
				s.press("Weiter", turnsTo("Street"), shows("Step two"), loses("Step one"))
				s.press("Back", turnsTo("No", "Name", "City", "Search"), fills("Name", "Ada"))
			}
		},
		"a wizard that asks alike on each page": func(s *screen) {
			for _, question := range []string{"Who pays?", "Who signs?", "Who ships?"} {
				s.press("Next", fills("Name", ""), shows(question))
				s.enter("Name", "Ada")
			}
		},
		"Enter ends a cell, and the shortcut saves the workbook": func(s *screen) {
			s.send(s.key("enter", "Name"), fills("Name", ""))
			s.send(s.key("ctrl+s", "Name"))
		},
		"Enter ends a cell, and the toolbar saves the workbook": func(s *screen) {
			s.form.Title = "*Stock"
			s.send(s.key("enter", "Name"), fills("Name", ""))
			s.press("Save")
		},
		"Enter looks up, and Save saves": func(s *screen) {
			s.send(s.key("enter", "Name"), shows("Customer found"))
			s.press("Save")
		},
		"the same file opened twice": func(s *screen) {
			for range 2 {
				s.open("Open", "File")
				s.enter("File", "a.txt")
				s.send(s.key("enter", "File"), closes)
			}
		},
		"a queue with nothing to enter": func(s *screen) {
			s.press("OK", closes)
			s.open("Outbox", "To")
			for _, name := range []string{"Lee", "Kim", "Fox"} {
				s.press("Send", shows("Sent"), fills("To", name))
			}
		},
		"a shortcut that the program does not have": func(s *screen) {
			nothing := action.Evidence{Response: &action.Response{Form: &s.form}}
			s.history.Note(s.key("ctrl+s", "Name"), &action.Result{Sent: true, Outcome: action.Unchanged, Evidence: nothing})
			s.refuses(s.key("ctrl+s", "Name"))
			s.press("Save")
		},
		"the same number in cell after cell": func(s *screen) {
			s.open("Sheet", "Cell", "Line")
			s.form.Fields[1].EditLine = true
			for _, row := range []string{"1", "2", "3"} {
				intent := s.intent("type", "", action.Control{})
				intent.Text = "5"
				s.send(intent, fills("Line", "5"))
				s.send(s.key("enter", ""), fills("Line", ""), fills("Cell", "A"+row))
				s.press("Save")
			}
			s.refuses(s.button("Save"))
		},
		"Apply, and then OK": func(s *screen) {
			s.press("Apply", shows("Saved"))
			s.press("OK", closes)
		},
		"Save, and then the next stage or a copy": func(s *screen) {
			for _, name := range []string{"Save draft", "Save", "Save as", "Save and send", "Post"} {
				s.press(name, shows("Saved"))
			}
		},
		"Add line, and then Add": func(s *screen) {
			s.press("Add line", shows("1\tAda"))
			s.press("Add", closes)
		},
		"the same value for each record that a search finds": func(s *screen) {
			for _, number := range []string{"1001", "1002"} {
				s.press("Save", shows("Saved"))
				s.enter("Search", number)
				s.press("Find", fills("No", number))
			}
			s.press("Save", shows("Saved"))
		},
		"the same search twice": func(s *screen) {
			s.enter("Search", "Ada")
			for range 2 {
				s.send(s.key("enter", "Search"), shows("Ada Lee"))
				s.press("Find", shows("Ada Lee"))
			}
		},
		"the same value for another row": func(s *screen) {
			for _, row := range []string{"1001", "1002"} {
				s.pick(row, fills("No", row))
				s.enter("City", "Oslo")
				s.press("Save", shows("Saved"))
			}
		},
		"the same value for the next record": func(s *screen) {
			for _, number := range []string{"1001", "1002", "1003"} {
				s.press("Next record", fills("No", number))
				s.enter("City", "Oslo")
				s.press("Save", shows("Saved"))
			}
		},
		"the same value for one that the program brings up": func(s *screen) {
			for _, city := range []string{"Oslo", "Lima", "Kiev"} {
				fills("City", city)(s, nil)
				s.enter("Name", "Ada")
				s.press("Save", shows("Saved"), fills("Name", ""))
			}
		},
		"another number by a spinner's arrow": func(s *screen) {
			for _, number := range []string{"1", "2"} {
				s.press("+", fills("No", number))
				s.press("Save", shows("Saved"))
			}
		},
		"a document changed by a tool": func(s *screen) {
			s.press("Save")
			s.press("Bold")
			s.press("Save")
		},
		"a calculator": func(s *screen) {
			s.form.Keypad = true
			for range 2 {
				for _, key := range strings.Fields("1 1 + 1 1 + = C") {
					s.press(key, fills("Name", ""), shows("Ada"))
				}
			}
		},
	})
}

// However a model fumbles, the program ends up with each record that it tried to save, once.
func TestEachRecordGoesInOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := &screen{t: t}
		s.open("Customer", "No", "Name", "City")
		save := rapid.SampledFrom([]string{"Save", "Buchen"}).Draw(t, "button")
		clears, asBox := rapid.Bool().Draw(t, "clears"), rapid.Bool().Draw(t, "box")
		saved := map[string]bool{}
		for range rapid.IntRange(1, 12).Draw(t, "records") {
			name := rapid.SampledFrom([]string{"Ada", "Bob", "17"}).Draw(t, "name")
			city := rapid.SampledFrom([]string{"", "Oslo", "18"}).Draw(t, "city")
			s.enter("Name", name)
			s.enter("City", city)
			if !saved[name+"/"+city] {
				saved[name+"/"+city] = true
				effects := []effect{fills("No", fmt.Sprint(len(saved))), shows("Gebucht " + name)}
				if clears {
					effects = append(effects, fills("Name", ""), fills("City", ""))
				}
				if asBox {
					effects = append(effects, box("Gebucht"))
				}
				s.press(save, effects...)
				if asBox {
					s.answer("OK")
				}
			}
			s.refuses(s.button(save))
			s.refuses(s.key("enter", "Name"))
		}
	})
}
