package console

import (
	"errors"
	"os"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/markup"
)

// showSettings frames one tab of the settings.
func (v *visit) showSettings(path string, content ...markup.HTML) {
	tabs := []option{
		{modelPath, v.say("Model")}, {safetyPath, v.say("Safety")},
		{serversPath, v.say("MCP servers")}, {"/settings/gateway", v.say("Gateway")},
	}
	title := v.say("Settings")
	var unreadable markup.HTML
	if v.unreadable != nil {
		unreadable = text("p.notice.bad", v.say("The file has a mistake, so deskbot would not start again. These are the settings from before. Ask your IT person to correct it: %s", v.plain(v.unreadable)))
	}
	v.show(page{path: path, title: title, content: markup.Join(
		heading(title, v.say("Kept in %s", v.app.Config.Path)),
		el("nav.tabs", attr("aria-label", title), markup.Each(tabs, func(tab option) markup.HTML {
			return el("a", attr("href", tab.value), markup.If(tab.value == path, attr("aria-current", "page")), markup.Text(tab.label))
		})),
		unreadable, v.errorNotice(), v.changeNotice(), markup.If(v.saved || v.r.URL.Query().Has("saved"), good(v.say("Saved."))), markup.Join(content...))})
}

func fileVersion(path string) string {
	data, _ := os.ReadFile(path) // a missing file is as an empty one
	return digest(string(data))
}

func (v *visit) configVersion() string { return *v.loaded.Load() }

// followFile puts a configuration into effect that was edited by hand, and reports one that does not load.
func (v *visit) followFile() error {
	v.changing.Lock()
	defer v.changing.Unlock()
	version := fileVersion(v.app.Config.Path)
	if version == v.configVersion() {
		return nil
	}
	err := v.live.Reload()
	if action.CodeOf(err) == action.Busy {
		return v.live.Check()
	}
	if err == nil {
		v.loaded.Store(&version)
		v.app = v.live.App()
	}
	return err
}

// settingsPage makes a view show the settings as the file has them now.
func settingsPage(view func(*visit)) func(*visit) {
	return func(v *visit) {
		v.unreadable = v.followFile()
		view(v)
	}
}

// settingsForm is a form that names the version of the file which it shows.
func (v *visit) settingsForm(selector, path string, parts ...markup.Part) markup.HTML {
	return v.form(selector, path, append(parts, hidden("version", v.entered("version", v.configVersion())))...)
}

// outdated reports a form that shows older settings than there are, and forgets what it held.
func (v *visit) outdated() error {
	clear(v.r.PostForm)
	return errors.New(v.say("Nothing was saved, because the settings were changed elsewhere. Here they are as they are now: make your change again."))
}

// mayChange reports why the form that was sent must not change the settings.
func (v *visit) mayChange() error {
	if err := v.idle(); err != nil {
		return err
	}
	if v.posted("version") != fileVersion(v.app.Config.Path) {
		return v.outdated()
	}
	return nil
}

// save writes settings to the configuration's file and puts them into effect.
func (v *visit) save(settings ...config.Setting) error {
	v.changing.Lock()
	defer v.changing.Unlock()
	if err := v.mayChange(); err != nil {
		return err
	}
	if err := config.Set(v.app.Config.Path, settings...); err != nil {
		return err
	}
	version := fileVersion(v.app.Config.Path)
	if err := v.live.Reload(); err != nil {
		return err
	}
	v.loaded.Store(&version)
	return nil
}

// settle answers a tab's form: with the news that it was saved, or with the form again and its fault.
func (v *visit) settle(fault error, again func()) {
	v.formError = fault
	if fault != nil {
		again()
		return
	}
	v.redirect(v.r.URL.Path + "?saved")
}

func (v *visit) saveButton() markup.HTML {
	return el("div.buttons", text("button.primary", v.say("Save")))
}
