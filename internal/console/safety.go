package console

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"deskbot/internal/config"
	"deskbot/internal/gate"
	"deskbot/internal/markup"
)

const safetyPath = "/settings/safety"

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
	programs := v.openPrograms()
	pairs := slices.Collect(slices.Chunk(v.ruleLists(&safety), 2))
	v.showSettings(safetyPath, v.settingsForm("form", safetyPath,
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
					control := v.textarea(list.key, 3, *list.items)
					if strings.HasSuffix(list.key, "_apps") {
						control = markup.Join(control, v.programPicker(list, programs))
					}
					return field(list.key, list.label, list.hint, control)
				}))
			})),
		v.saveButton()))
}

func (v *visit) openPrograms() (names []string) {
	for _, w := range openWindows(v.r.Context(), v.app) {
		if w.App != "" && !w.Own {
			names = append(names, w.App)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// programPicker offers the exact names of the open programs, and points out the entries that are none of them.
func (v *visit) programPicker(list ruleList, programs []string) markup.HTML {
	bare := func(name string) string { return strings.TrimSuffix(strings.ToLower(name), ".exe") }
	unseen := slices.DeleteFunc(slices.Clone(*list.items), func(item string) bool {
		return slices.ContainsFunc(programs, func(open string) bool { return bare(open) == bare(item) })
	})
	return markup.Join(v.picker(list.key, v.say("Add a program that is open…"), programs),
		markup.If(len(unseen) > 0, text("p.notice.warn", v.say("Not open now, so check the spelling: %s", strings.Join(unseen, ", ")))))
}

// picker adds an exact name to the lines of a field.
func (v *visit) picker(key, label string, names []string) markup.HTML {
	options := []option{{"", label}}
	for _, name := range names {
		options = append(options, option{name, name})
	}
	return v.dropdown("add_"+key, "", options, attr("aria-label", label))
}

// postedList returns the lines of a field, with what its picker adds.
func (v *visit) postedList(key string) []string {
	items := v.postedLines(key)
	if picked := v.posted("add_" + key); picked != "" && !slices.Contains(items, picked) {
		items = append(items, picked)
	}
	return items
}

// checkEntry reports a new entry that would not do what was meant.
func (v *visit) checkEntry(list ruleList, item string) error {
	switch list.key {
	case "deny_words", "allow_apps", "hide_apps":
		if strings.ContainsAny(item, ",，、;；") {
			return errors.New(v.say("%q under %q would count as one entry. Put each on a line of its own.", item, list.label))
		}
	case "http_allow":
		if address, err := url.Parse(item); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
			return errors.New(v.say("%q is not a whole address. Copy it from the browser, with http:// or https:// at its start.", item))
		}
	}
	return nil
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
		items := v.postedList(list.key)
		for _, item := range items {
			if err := v.checkEntry(list, item); err != nil && !slices.Contains(*list.items, item) {
				return nil, err
			}
		}
		if !slices.Equal(items, *list.items) {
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
