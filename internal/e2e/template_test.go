package e2e

import (
	"encoding/json"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/journal"
	"deskbot/internal/testbed"
	"deskbot/internal/testbed/standin"
)

// cutOut saves a part of the screen in the workspace.
func (d formDesk) cutOut(name string, box image.Rectangle) {
	d.Screenshot(filepath.Join(d.Workspace, name), box)
}

func partOf(file string, box image.Rectangle) string {
	return fmt.Sprintf("%s#%d,%d,%d,%d", file, box.Min.X, box.Min.Y, box.Max.X, box.Max.Y)
}

func clickPicture(name string) string { return clickTarget(`{"template":` + quoted(name) + `}`) }

// paintedTkForm opens the form that has no tree, and waits until it can be photographed.
func paintedTkForm(t *testing.T) formDesk {
	t.Parallel()
	desk := testbed.X11(t)
	d := formDesk{desk, t, desk.Start("tk")}
	d.sceneWith(`"Nothing"`, `"Ready"`)
	return d
}

func TestTemplatesAreTargets(t *testing.T) {
	d := paintedTkForm(t)
	boxes := d.form.State().Boxes
	save := boxes["Save"].Rect()
	results := d.Must(`{"action":"screenshot","path":"earlier.png"}`,
		`{"action":"find_template","template_path":`+quoted(partOf("earlier.png", save))+`}`,
		adding(clickPicture(partOf("earlier.png", save)), `"expect":{"text":"Saved"}`))
	if found := results[1]; !strings.HasPrefix(string(found.Data), `[{"score":1,"bounding_box":`+string(action.Encode(boxes["Save"]))) {
		t.Errorf("found %s", action.Encode(found))
	}
	d.form.AwaitEvents("Save")

	// The characters 保存 are on two buttons.
	twice := partOf("earlier.png", image.Rect(-16, -9, 16, 9).Add(d.form.State().Centre("保存")))
	if r := d.refuses(action.AmbiguousTarget, "--yes", clickPicture(twice)); len(r.Candidates) != 2 {
		t.Errorf("got %s", action.Encode(r))
	}
	d.Must(adding(clickTarget(`{"template":`+quoted(twice)+`,"nth":2}`), `"expect":{"text":"已放弃"}`))
	d.form.AwaitEvents("Save", "不保存")

	outside := filepath.Join(d.Home, "save.png")
	d.Screenshot(outside, save)
	d.Write("notes.png", "no picture")
	for name, code := range map[string]action.Code{
		"earlier.png#900,600,940,640": action.BadArguments, // flat
		"earlier.png#0,0,9000,20":     action.BadArguments,
		"earlier.png#40,40,40,40":     action.BadArguments,
		"notes.png":                   action.BadArguments,
		"missing.png":                 action.BadArguments,
		outside:                       action.Denied,
	} {
		d.refuses(code, "--yes", clickPicture(name))
		d.refuses(code, "--yes", `{"action":"find_template","template_path":`+quoted(name)+`}`)
	}
	d.refuses(action.BadArguments, "", `{"action":"find_template","template_path":"earlier.png","region":[50,50,150,150]}`)
	d.refuses(action.BadArguments, "", `{"action":"read_text","region":[50,50,50,150]}`)
	d.form.AwaitEvents("Save", "不保存")
}

func TestAnAnchorIsCorrectedAndTheCorrectionRemembered(t *testing.T) {
	d := paintedTkForm(t)
	save := d.form.State().Boxes["Save"].Rect()
	d.cutOut("save.png", save)
	var scene struct {
		Windows []struct {
			Frame action.Box `json:"bounding_box"`
		}
	}
	if err := json.Unmarshal([]byte(d.See("--json")), &scene); err != nil {
		t.Fatal(err)
	}
	frame := scene.Windows[0].Frame.Rect()
	offset := d.form.State().Centre("Save").Sub(image.Pt(frame.Max.X-1, frame.Min.Y))
	hover := func(template string) string {
		return fmt.Sprintf(`{"action":"hover","expect":"nothing","target":{"anchor":{"corner":"top_right"},"offset":[%d,%d],"template":%q}}`,
			offset.X, offset.Y, template)
	}
	// Widening the window takes the corner away from the button.
	for _, wider := range []int{22, 44} {
		results := d.Must(fmt.Sprintf(`{"action":"window","op":"move","width":%d}`, frame.Dx()+wider), hover("save.png"))
		if r := results[1]; r.Via != "anchor" || *r.Point != *action.PointOf(d.form.State().Centre("Save")) {
			t.Errorf("%d pixels wider: %s", wider, action.Encode(r))
		}
	}
	// The same prediction, which has never been corrected, is too far out.
	d.refuses(action.TargetNotFound, "--yes", hover("./save.png"))
	d.refuses(action.BadArguments, "--yes", clickTarget(`{"anchor":{"corner":"north"},"offset":[5,5]}`))
	d.form.AwaitEvents()

	d.Must(clickTarget(`{"anchor":{"corner":"close_button"}}`))
	d.form.Wait()
}

func TestWhatAVisionModelFoundOnceIsFoundByItsLook(t *testing.T) {
	d := paintedTkForm(t)
	const click = `{"action":"click","target":{"describe":"the button that does nothing"},"expect":"nothing","repeat":true}`
	planner := standin.New(t, standin.Do(`{"action":"look_at_screen","query":"what is this?"}`, click), standin.Do(click), standin.Done())
	eyes := standin.New(t, standin.Say("a form"), func(standin.Request) standin.Reply {
		run, err := journal.Read(d.State+"/logs", "last") // it says where the first picture lay
		if err != nil {
			return standin.Reply{Text: err.Error()}
		}
		p := d.form.State().Centre("Nothing").Sub(run.Attempts()[0].Result.After.Box.Rect().Min)
		return standin.Reply{Text: fmt.Sprintf("[%d,%d,%d,%d]", p.X-9, p.Y-9, p.X+9, p.Y+9)}
	}, standin.Say("I cannot find it."))
	d.Configure(planner.Config("vision: false") + "vision_model: " + eyes.Settings("anthropic", "family: claude"))
	_, out := mustEnd(d.Desk, journal.Done, 0, "--yes", "press it twice")
	d.shows(out.Stdout, `"via":"vision"`, `"via":"template"`)
	d.form.AwaitEvents("Nothing", "Nothing")
}

func TestATemplateCutAt100PercentWorksAt150(t *testing.T) {
	t.Parallel()
	icon := filepath.Join(t.TempDir(), "print.png")
	t.Run("cut", func(t *testing.T) {
		desk := testbed.Wine(t)
		d := formDesk{desk, t, desk.Start("crm", "at=0,0")}
		d.sceneWith("齿轮")
		d.Screenshot(icon, d.form.State().Boxes["print"].Rect())
	})
	picture, err := os.ReadFile(icon)
	if err != nil {
		t.Fatal(err)
	}
	desk := testbed.New(t, testbed.Windows{DPI: 144})
	d := formDesk{desk, t, desk.Start("crm", "at=0,0")}
	d.Write("print.png", string(picture))
	d.Must(adding(clickPicture("print.png"), `"expect":{"text":"已送往打印机"}`))
	d.form.AwaitEvents("print")
}

func TestMatchCommand(t *testing.T) {
	t.Parallel()
	d := formDesk{Desk: testbed.Headless(t), t: t}
	picture := func(name string) string {
		path, _ := filepath.Abs("../outline/testdata/" + name + ".png")
		return path
	}
	form, large := picture("qt-fusion-100"), picture("qt-fusion-200")
	out := d.Run("match", "--json", form, form)
	if !strings.HasPrefix(out.Stdout, `[{"score":1,"bounding_box":[0,0,`) || out.Status != 0 {
		t.Errorf("a picture in itself: %s", out)
	}
	if out := d.Run("match", "--json", "--scale", "1", large, picture("gtk-dark-100")); out.Stdout != "[]\n" || out.Status != 0 {
		t.Errorf("no match: %s", out)
	}
	d.Write("notes.txt", "no picture")
	for _, c := range []struct {
		args   []string
		status int
		says   string
	}{
		{[]string{"--scale", "1", form, large}, 1, "larger than the picture"},
		{[]string{form, "notes.txt"}, 1, "notes.txt is not a PNG"},
		{[]string{"missing.png", form}, 1, "missing.png"},
		{[]string{"--threshold", "82", form, form}, 2, "from 0 to 1"},
		{[]string{form}, 2, "2 arg"},
	} {
		if out := d.Run(append([]string{"match"}, c.args...)...); out.Status != c.status || !strings.Contains(out.Stderr, c.says) {
			t.Errorf("%q: %s", c.args, out)
		}
	}
}
