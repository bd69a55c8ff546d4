package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/journal"
	"deskbot/internal/testbed"
	"deskbot/internal/testbed/standin"
)

// openNote opens a file in Mousepad.
func openNote(t *testing.T) formDesk {
	desk := testbed.X11(t)
	return formDesk{desk, t, desk.Start("mousepad", desk.Write("note.txt", ""))}
}

func TestAYesDoesNotCoverWhatWasTypedMeanwhile(t *testing.T) {
	t.Parallel()
	d := openNote(t)
	d.Must(typeAtFocus("quantity 5"))
	save := `{"action":"select","value":"File > Save","expect":{"file":"note.txt"}}`
	j := d.startJob("", save)
	j.awaitQuestion()
	d.Tool("xdotool", "type", "00")
	d.Await("the person's digits", func() bool { return strings.Contains(d.See(), "quantity 500") })
	j.answer("y")
	j.answer("n")
	j.ends(3, action.Denied)
	d.shows(j.Output(), `was "quantity 5", and is now "quantity 500"`)
	if saved := d.Tool("cat", "note.txt"); saved != "" {
		t.Errorf("%q was saved", saved)
	}

	j = d.startJob("", save)
	j.answer("y")
	j.ends(0, "")
	if saved := d.Tool("cat", "note.txt"); saved != "quantity 500" {
		t.Errorf("%q was saved", saved)
	}
}

func TestAYesDoesNotCoverADrawnFieldThatChanged(t *testing.T) {
	t.Parallel()
	desk := testbed.X11(t)
	d := formDesk{desk, t, desk.Start("tk")}
	d.Must(typeInto("Name", "Box of 5"))
	j := d.startJob("", clickText("Save"))
	j.awaitQuestion()
	d.Tool("xdotool", "type", "00")
	d.form.AwaitField("Name", "Box of 500")
	j.answer("y")
	j.answer("y") // there must be a second question
	j.ends(0, "")
	d.form.AwaitEvents("Save")
}

func TestTheStopKeyIsHeardWhileTheModelThinks(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"--yes", "--dry-run"} {
		t.Run(flag, func(t *testing.T) {
			d := openNote(t)
			thinking, over := make(chan struct{}), make(chan struct{})
			model := standin.New(t, func(standin.Request) standin.Reply {
				close(thinking)
				<-over
				return standin.Calling(typeAtFocus("too late"))
			})
			defer close(over)
			d.Configure(model.Config())
			job := d.Supervise(d.Command("run", flag, "--json", "write a note"))
			<-thinking
			d.Tool("xdotool", "key", "ctrl+alt+q")
			job.Wait()
			mustSay(t, job.Output(), `"status":"stopped"`, "the stop key was pressed")
		})
	}
}

func TestTheStopKeyIsHeardAtAModelsQuestion(t *testing.T) {
	t.Parallel()
	d := openNote(t)
	d.Configure(standin.New(t, standin.Do(`{"action":"ask_user","question":"Which note?"}`)).Config())
	j := d.startAtTerminal("run", "--yes", "write a note")
	d.Await("the question", func() bool { return strings.Contains(j.Output(), "> ") })
	d.Tool("xdotool", "key", "ctrl+alt+q")
	j.Wait()
	mustSay(t, j.Output()+j.stdout.String(), "the stop key was pressed")
}

// OCR takes this secret's 0, 1 and l for other characters, so its exact value is not what has to be hidden.
func TestASecretInADrawnWindowIsLegibleNowhere(t *testing.T) {
	t.Parallel()
	const secret = "Wombat0O1lI_Kestrel"
	legible := regexp.MustCompile(`(?i)w[o0]mbat|kestre`)
	for name, c := range map[string]struct {
		program []string
		typing  string
	}{
		"a field":    {[]string{"tk"}, typeInto("Name", "{{secret:erp}}")},
		"a terminal": {[]string{"xterm", "-fa", "DejaVu Sans Mono", "-e", "sh", "-c", "echo Licence key:; tr a-z A-Z"}, typeAtFocus("{{secret:erp}}")},
	} {
		t.Run(name, func(t *testing.T) {
			d := testbed.X11(t)
			d.Start(c.program[0], c.program[1:]...)
			d.Setenv("ERP_KEY", secret)
			model := standin.New(t, standin.Do(c.typing), standin.Do(`{"action":"screenshot","path":"shot.png"}`), standin.Done())
			d.Configure(model.Config("vision: true") + "\nsecrets: {erp: {env: ERP_KEY}}")
			_, out := mustEnd(d, journal.Done, 0, "--yes", "enter the key")

			shown := out.String() + d.See() + string(action.Encode(d.Must(`{"action":"read_text"}`, `{"action":"screenshot","path":"later.png"}`)))
			for _, request := range model.Requests() {
				shown += request.Text()
			}
			pictures := 0
			for _, folder := range []string{d.State, d.Workspace} {
				_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
					data, _ := os.ReadFile(path)
					if ext := filepath.Ext(path); ext == ".png" || ext == ".jpg" {
						data = fmt.Append(nil, path, d.Run("ocr", path).Stdout)
						pictures++
					}
					shown += string(data)
					return nil
				})
			}
			if at := legible.FindStringIndex(shown); at != nil {
				t.Errorf("the secret shows in %s", shown[max(at[0]-300, 0):min(at[1]+100, len(shown))])
			}
			if pictures < 3 || !strings.Contains(shown, "{{secret:erp") {
				t.Errorf("%d pictures were read, in\n%s", pictures, shown)
			}
		})
	}
}
