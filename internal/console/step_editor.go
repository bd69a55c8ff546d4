package console

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"deskbot/internal/compile"
	"deskbot/internal/desktop"
	"deskbot/internal/disk"
	"deskbot/internal/markup"
	"deskbot/internal/poll"
	"deskbot/internal/routine"
	"deskbot/internal/theme"
)

// readerTime is how long a reader of a file is waited for. Windows replaces no file that is open, as by a live page.
const readerTime = 3 * time.Second

// rewrite replaces a routine's file, unless that has changed since r was read. It goes on to a page that offers to undo it.
func (v *visit) rewrite(r *routine.Routine, file []byte, page, message string) error {
	if err := v.replaceFile(r.Path, r.Source, file); err != nil {
		return err
	}
	v.changed(page, message, func(v *visit) (string, error) { return page, v.replaceFile(r.Path, file, r.Source) })
	return nil
}

func (v *visit) replaceFile(path string, old, file []byte) error {
	v.changing.Lock()
	defer v.changing.Unlock()
	return poll.Until(v.r.Context(), readerTime, func() error {
		if fileVersion(path) != digest(string(old)) {
			return v.routineOutdated()
		}
		if disk.WriteFile(path, file, 0o600) != nil {
			return poll.Retry(errors.New(v.say("The routine's file cannot be written. Close any program that has it open, and try again.")))
		}
		return nil
	})
}

func (v *visit) routineOutdated() error {
	return errors.New(v.say("Nothing was saved, because the routine was changed elsewhere. Look at it as it is now, and make your change again."))
}

// stepEditor is the page of one step, or of a new one after it.
type stepEditor struct {
	*visit
	routine *routine.Routine
	node    routine.Node
	adding  string // the action of the new step
}

// stepEditor opens the step that the path names. If the request is about another version of the file, it says so.
func (v *visit) stepEditor() *stepEditor {
	r := v.namedRoutine()
	if r == nil {
		return nil
	}
	all := r.Tree().All()
	at := slices.IndexFunc(all, func(n routine.Node) bool { return stepID(n.Step) == v.r.PathValue("step") })
	if at < 0 || v.r.FormValue("version") != versionOf(r) {
		v.show(page{path: routinePath(r.Name), title: r.Name, status: http.StatusConflict, content: empty(theme.Alert,
			v.say("Nothing was changed"), v.routineOutdated().Error(), link("a.button.primary", routinePath(r.Name), v.say("Open the routine")))})
		return nil
	}
	e := &stepEditor{visit: v, routine: r, node: all[at]}
	if add := v.r.FormValue("add"); slices.ContainsFunc(v.newSteps(), func(o option) bool { return o.value == add }) {
		e.adding = add
	}
	return e
}

func (v *visit) newSteps() []option {
	return []option{
		{"type", v.say("Fill in a field")}, {"click", v.say("Click something")}, {"select", v.say("Choose from a list or menu")},
		{"key", v.say("Press keys")}, {"wait", v.say("Wait for a text")},
	}
}

// addStepForm leads to the page of a new step.
func (v *visit) addStepForm(r *routine.Routine, after *routine.Step, label string) markup.HTML {
	return el("form.filters.add-step", attr("action", stepPath(r, after)), hidden("version", versionOf(r)),
		v.dropdown("add", "", v.newSteps(), attr("aria-label", label)), text("button", label))
}

func (v *visit) stepPage() {
	if e := v.stepEditor(); e != nil {
		e.showStep()
	}
}

// step is what the fields start from.
func (e *stepEditor) step() *routine.Step {
	if e.adding != "" {
		return &routine.Step{Action: e.adding}
	}
	return e.node.Step
}

func (e *stepEditor) hasTarget() bool {
	return slices.Contains([]string{"type", "click", "select", "hover", "read_text"}, e.step().Action) || e.step().Args.Get("target") != nil
}

// shown returns what the form's three texts hold at first.
func (e *stepEditor) shown() (caption, value, expect string) {
	step := e.step()
	if !step.TypesPassword() {
		value = step.Argument(compile.ValueKey(step.Action))
	}
	return step.Caption(), value, cmp.Or(step.Args.Get("expect").Get("text"), &routine.Value{}).Text
}

func (e *stepEditor) showStep() {
	r, path := e.routine, stepPath(e.routine, e.node.Step)
	does, _ := stepWords{Lang: e.lang}.step(e.node)
	title := e.say("Step %d", e.node.Number)
	if e.adding != "" {
		title, does = e.say("A new step"), e.say("It comes after: %s", does)
	} else if e.node.Control {
		title = e.say("Steps")
	}
	version, editable := hidden("version", versionOf(r)), e.adding != "" || !e.node.Control
	var form, trial markup.HTML
	if editable {
		form = e.form("form.card.composer", path, version, hidden("add", e.adding), e.fields())
	}
	if e.adding == "" && editable {
		trial = e.trialForm(path)
	}
	e.show(page{path: path + "?version=" + versionOf(r), title: title, content: markup.Join(
		link("a.crumb", routinePath(r.Name), "‹ "+r.Name), heading(title, e.app.Vault.Redact(does)), e.errorNotice(), form, trial,
		markup.If(e.adding == "", markup.Join(e.addStepForm(r, e.node.Step, e.say("Add a step after this one")),
			e.form("form.buttons", path, version, button("button.danger", "do", "remove", e.say("Delete this step"))))))})
}

func (e *stepEditor) fields() markup.HTML {
	step := e.step()
	caption, value, expect := e.shown()
	return markup.Join(
		// Enter in a field presses the form's first button.
		button("button", "do", "save", "", markup.Flag("hidden", true)),
		markup.If(e.hasTarget(), markup.Join(
			field("caption", e.say("Its name on the screen"), "", e.input("caption", caption)), e.targetPicker())),
		e.valueFields(step, value),
		field("expect", e.say("The text that should show afterwards"),
			e.say("deskbot goes on only once it shows. On the step that saves, this is what proves that a row went in."), e.input("expect", expect)),
		el("div.field", e.checkbox("optional", step.Optional, e.say("Pass over this step if its target is not there"))),
		el("div.buttons", button("button.primary", "do", "save", e.say("Save")), link("a.button", routinePath(e.routine.Name), e.say("Cancel"))))
}

func (e *stepEditor) valueFields(step *routine.Step, value string) markup.HTML {
	switch compile.ValueKey(step.Action) {
	case "":
		return markup.HTML{}
	case "keys":
		return field("value", e.say("Keys"), e.say("Such as enter, tab or ctrl+s."), e.input("value", value))
	}
	control := e.input("value", value)
	if step.TypesPassword() {
		control = el("input", attr("id", "value"), attr("name", "value"), attr("type", "password"), attr("autocomplete", "off"), attr("placeholder", "••••"))
	} else if strings.Contains(value, "\n") {
		control = e.textarea("value", 3, []string{value})
	}
	names := el("datalist", attr("id", "params"), markup.Each(e.routine.ParamNames(), func(name string) markup.HTML { return text("option", name) }))
	return el("div.pair",
		field("value", e.say("Value"), e.say("A name in {{ }} stands for that parameter."), control),
		field("param", e.say("Or make it a parameter, named"), e.say("It is then asked for each time, or taken from the column of that name."),
			markup.Join(e.input("param", "", attr("list", "params"), attr("autocomplete", "off")), names)))
}

func (e *stepEditor) trialForm(path string) markup.HTML {
	only, err := compile.OnlyStep(e.routine, e.node.Step)
	if err != nil {
		return text("p.notice.plain", e.say("This step needs what an earlier one reads, so it cannot be tried alone."))
	}
	return e.form("form.card", path, hidden("version", versionOf(e.routine)), text("h2", e.say("Try this step")),
		text("p.quiet", e.say("As it was last saved. Bring the program to where the step belongs first.")), e.paramFields(only, nil),
		el("div.buttons", button("button", "do", "find", e.say("Only find its target")), button("button", "do", "try", e.say("Do it now"))))
}

func (v *visit) changeStep() {
	e := v.stepEditor()
	if e == nil {
		return
	}
	r, step := e.routine, e.node.Step
	var file []byte
	var err error
	message := v.say("Saved.")
	switch order := v.posted("do"); order {
	case "up", "down":
		file, err = compile.MoveStep(r, step, order == "up")
	case "remove":
		file, err = compile.RemoveStep(r, step)
		message = v.say("The step was deleted.")
	case "find", "try":
		var only *routine.Routine
		if only, err = compile.OnlyStep(r, step); err == nil {
			err = v.runOnce(only, order == "find")
		}
		if err == nil {
			return
		}
	case "shoot":
		v.formError = v.shoot(cmp.Or(v.posted("window"), windowOf(r, step)))
		e.showStep()
		return
	default:
		file, err = e.postedFile()
	}
	if err == nil {
		err = v.rewrite(r, file, routinePath(r.Name), message)
	}
	if err != nil {
		if !v.r.PostForm.Has("expect") {
			clear(v.r.PostForm) // it was not the form with the fields
		}
		v.formError = err
		e.showStep()
	}
}

// postedFile returns the routine's file with what the form changes.
func (e *stepEditor) postedFile() (file []byte, err error) {
	step := e.step()
	differs := func(name, shown string) *string {
		now := strings.ReplaceAll(e.r.PostFormValue(name), "\r\n", "\n")
		if !e.r.PostForm.Has(name) || now == shown || now == strings.ReplaceAll(shown, "\n", "") {
			return nil
		}
		return &now
	}
	caption, value, expect := e.shown()
	change := compile.StepChange{
		Caption: differs("caption", caption), Value: differs("value", value), Expect: differs("expect", expect), Param: e.posted("param"),
	}
	if optional := e.posted("optional") != ""; optional != step.Optional {
		change.Optional = &optional
	}
	if e.posted("pick") != "" {
		if change.Target, err = e.pickedTarget(); err != nil {
			return nil, err
		}
	}
	if err := e.checkChange(change); err != nil {
		return nil, err
	}
	if e.adding != "" {
		return compile.AddStep(e.routine, e.node.Step, e.adding, change)
	}
	return compile.ChangeStep(e.routine, step, change)
}

func (e *stepEditor) checkChange(change compile.StepChange) error {
	tool, isNew := e.step().Action, e.adding != ""
	lacks := func(text *string) bool { return text == nil && isNew || text != nil && strings.TrimSpace(*text) == "" }
	switch {
	case (tool == "click" || tool == "type") && change.Target == nil && lacks(change.Caption):
		return errors.New(e.say("Give the target's name, or pick it from a picture."))
	case tool == "wait" && lacks(change.Expect):
		return errors.New(e.say("Give the text to wait for."))
	case compile.ValueKey(tool) != "" && change.Param == "" && lacks(change.Value) && (isNew || tool != "type"):
		return errors.New(e.say("Give a value."))
	case change.Param != "" && (!routine.IsName(change.Param) || compile.ValueKey(tool) == ""):
		return errors.New(e.say("A parameter's name has only letters, digits and spaces."))
	case tool == "key" && change.Value != nil:
		_, err := desktop.ParseChord(*change.Value)
		return err
	}
	return nil
}
