package console

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"deskbot/internal/config"
	"deskbot/internal/gate"
	"deskbot/internal/markup"
)

// showSettings frames one tab of the settings.
func (v *visit) showSettings(path string, content ...markup.HTML) {
	tabs := []option{
		{"/settings/model", v.say("Model")}, {"/settings/safety", v.say("Safety")},
		{"/settings/servers", v.say("MCP servers")}, {"/settings/gateway", v.say("Gateway")},
	}
	title := v.say("Settings")
	v.show(page{path: path, title: title, content: markup.Join(
		heading(title, v.say("Kept in %s", v.app.Config.Path)),
		el("nav.tabs", attr("aria-label", title), markup.Each(tabs, func(tab option) markup.HTML {
			return el("a", attr("href", tab.value), markup.If(tab.value == path, attr("aria-current", "page")), markup.Text(tab.label))
		})),
		v.errorNotice(), markup.If(v.saved || v.r.URL.Query().Has("saved"), good(v.say("Saved."))), markup.Join(content...))})
}

// idle reports a running job, under which the rules must not change.
func (v *visit) idle() error {
	if len(v.live.App().Engine.Active()) > 0 {
		return errors.New(v.say("A job is running. Try again once it has ended."))
	}
	return nil
}

// save writes settings to the configuration's file and puts them into effect.
func (v *visit) save(settings ...config.Setting) error {
	v.changing.Lock()
	defer v.changing.Unlock()
	if err := v.idle(); err != nil {
		return err
	}
	if err := config.Set(v.app.Config.Path, settings...); err != nil {
		return err
	}
	return v.live.Reload()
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

// ruleList is one of the gate's lists, as the form shows it.
type ruleList struct {
	key         string
	items       *[]string
	label, hint string
}

func (v *visit) ruleLists(s *config.Safety) []ruleList {
	return []ruleList{
		{"allow_apps", &s.AllowApps, v.say("Programs it may work"),
			v.say("Such as crm.exe. Empty: any, with your approval.")},
		{"shell_allow", &s.ShellAllow, v.say("Commands it may run"),
			v.say("Such as pip install. Empty: any that is not destructive.")},
		{"http_allow", &s.HTTPAllow, v.say("Addresses it may post to"),
			v.say("Such as https://erp.example/api/. Empty: none.")},
		{"allow_keys", &s.AllowKeys, v.say("Keys it may press"),
			v.say("Such as ctrl+s. Empty: any but the system's own.")},
		{"deny_words", &s.DenyWords, v.say("Words it must never type"),
			v.say("Denied even with approval.")},
		{"hide_apps", &s.HideApps, v.say("Programs it must not see"),
			v.say("Their windows are blanked in every picture.")},
	}
}

func (v *visit) safetySettings() {
	safety := v.app.Config.Safety
	pairs := slices.Collect(slices.Chunk(v.ruleLists(&safety), 2))
	v.showSettings("/settings/safety", v.form("form", "/settings/safety",
		el("div.card", text("h2", v.say("How it works")),
			el("div.field", v.checkbox("confirm", safety.Confirm, v.say("Ask before each change"))),
			el("div.field", v.checkbox("pause_on_input", safety.PauseOnInput,
				v.say("Pause when I use the mouse or keyboard"))),
			field("workspace", v.say("Workspace"),
				v.say("The only folder whose files it may read and write."), v.input("workspace", safety.Workspace))),
		el("div.card", text("h2", v.say("Limits")),
			text("p.quiet", v.say("One entry a line. A list of what it may do denies everything else.")),
			markup.Each(pairs, func(pair []ruleList) markup.HTML {
				return el("div.pair", markup.Each(pair, func(list ruleList) markup.HTML {
					if *list.items != nil && len(*list.items) == 0 && strings.Contains(list.key, "allow") {
						list.hint = v.say("The file sets an empty list, which allows none.")
					}
					return field(list.key, list.label, list.hint, v.textarea(list.key, 3, *list.items))
				}))
			})),
		v.saveButton()))
}

func (v *visit) saveSafety() {
	settings, err := v.postedSafety()
	if err == nil {
		err = v.save(settings...)
	}
	v.settle(err, v.safetySettings)
}

// postedSafety returns what the form changes, having made sure that deskbot could start with it.
func (v *visit) postedSafety() ([]config.Setting, error) {
	trial := *v.app.Config
	settings := []config.Setting{
		{Key: "safety.confirm", Value: v.posted("confirm") != ""},
		{Key: "safety.pause_on_input", Value: v.posted("pause_on_input") != ""},
	}
	for _, list := range v.ruleLists(&trial.Safety) {
		if items := v.postedLines(list.key); !slices.Equal(items, *list.items) {
			*list.items, settings = items, append(settings, config.Setting{Key: "safety." + list.key, Value: items})
		}
	}
	if _, err := gate.New(&trial, nil); err != nil {
		return nil, err
	}
	workspace := strings.Trim(v.posted("workspace"), `"`) // Explorer copies a path with its quotes
	if workspace == trial.Safety.Workspace {
		return settings, nil
	}
	if !filepath.IsAbs(workspace) {
		return nil, errors.New(v.say("Give the workspace's whole path."))
	}
	return append(settings, config.Setting{Key: "safety.workspace", Value: workspace}), os.MkdirAll(workspace, 0o755)
}
