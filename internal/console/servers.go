package console

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"deskbot/internal/config"
	"deskbot/internal/markup"
	"deskbot/internal/theme"
)

const (
	serversPath = "/settings/servers"
	// toolListing is how long a server's page waits for the names of its tools.
	toolListing = 20 * time.Second
)

func (v *visit) allServers() config.MCPServers {
	return slices.Concat(v.app.Config.MCPServers, v.app.Config.DisabledServers)
}

func (v *visit) findServer(name string) (server config.MCPServer, found bool) {
	all := v.allServers()
	if at := slices.IndexFunc(all, func(s config.MCPServer) bool { return s.Name == name }); at >= 0 {
		return all[at], true
	}
	return server, false
}

func (v *visit) serverSettings() {
	if server, found := v.findServer(cmp.Or(v.posted("edit"), v.r.URL.Query().Get("edit"))); found {
		v.showSettings(serversPath, v.serverEditor(server))
		return
	}
	list := el("ul.card.list", markup.Each(v.allServers(), v.server))
	if len(v.allServers()) == 0 {
		list = empty(theme.Sliders, v.say("No MCP servers"), v.say(
			"A server gives deskbot more tools, so that one task can mix them with clicks."))
	}
	v.showSettings(serversPath, list,
		v.settingsForm("form.card", serversPath, text("h2", v.say("Add a server")),
			field("name", v.say("Name"), "", v.input("name", "", attr("placeholder", "files"))), v.serverFields(config.MCPServer{}),
			field("pasted", v.say("Or paste the JSON from the server's instructions"), "",
				v.textarea("pasted", 3, nil, attr("placeholder", `{"mcpServers": {"files": {"command": "npx", "args": […]}}}`))),
			el("div.buttons", text("button.primary", v.say("Add")))))
}

// shownPlace is a server's program or address. A query may hold a key.
func (v *visit) shownPlace(s config.MCPServer) string {
	address, _, _ := strings.Cut(s.URL, "?")
	return v.app.Vault.Redact(cmp.Or(address, s.Command))
}

func (v *visit) shownArgs(s config.MCPServer) (args []string) {
	for _, arg := range s.Args {
		args = append(args, v.app.Vault.Redact(arg))
	}
	return args
}

func (v *visit) serverFields(s config.MCPServer) markup.HTML {
	return el("div.pair",
		field("place", v.say("Program or URL"), "", v.input("place", v.shownPlace(s), attr("placeholder", "npx"))),
		field("args", v.say("Arguments"), v.say("One a line."), v.textarea("args", 3, v.shownArgs(s))))
}

func (v *visit) server(s config.MCPServer) markup.HTML {
	return el("li.head",
		el("div.grow", text("h3", s.Name), text("code.quiet", strings.Join(append([]string{v.shownPlace(s)}, v.shownArgs(s)...), " ")),
			markup.If(s.Allowed != nil, text("p.quiet.small", v.say("Only: %s", strings.Join(s.Allowed, ", "))))),
		markup.If(s.Disabled, theme.Plain.Badge(v.say("Switched off"))),
		link("a.button.minor", serversPath+"?edit="+url.QueryEscape(s.Name), v.say("Edit")),
		v.settingsForm("form", serversPath, button("button.slim.danger", "remove", s.Name, v.say("Remove"),
			attr("aria-label", v.say("Remove %s", s.Name)))))
}

func (v *visit) serverEditor(s config.MCPServer) markup.HTML {
	names, err := v.toolsOf(s)
	var fault markup.HTML
	if err != nil {
		fault = text("p.notice.warn", v.say("Its tools could not be listed: %s", v.plain(err)))
	}
	names = append(names, s.Allowed...)
	slices.Sort(names)
	return v.settingsForm("form.card", serversPath, hidden("edit", s.Name), text("h2", s.Name),
		el("div.field", v.checkbox("enabled", !s.Disabled, v.say("Use this server"))), v.serverFields(s),
		el("div.field", v.checkbox("limited", s.Allowed != nil, v.say("It may call only the tools that are ticked")), fault,
			el("div.ticks", markup.Each(slices.Compact(names), func(name string) markup.HTML {
				on := s.Allowed == nil || slices.Contains(s.Allowed, name)
				return el("label", el("input", attr("type", "checkbox"), attr("name", "allowed"), attr("value", name), markup.Flag("checked", on)),
					markup.Text(name))
			}))),
		el("div.buttons", text("button.primary", v.say("Save")), link("a.button", serversPath, v.say("Cancel"))))
}

// toolsOf asks a server for the names of all its tools, whichever of them are allowed.
func (v *visit) toolsOf(s config.MCPServer) (names []string, err error) {
	if s.Disabled {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(v.r.Context(), toolListing)
	defer cancel()
	return v.app.MCP.ToolNames(ctx, s.Name)
}

func removal(name string) []config.Setting {
	return []config.Setting{{Key: "mcp_servers." + name}, {Key: "mcpServers." + name}, {Key: "servers." + name}}
}

func addition(server config.MCPServer) config.Setting {
	key := "mcpServers." + server.Name
	server.Name = ""
	return config.Setting{Key: key, Value: server}
}

func (v *visit) saveServers() {
	name := cmp.Or(v.posted("remove"), v.posted("edit"))
	old, found := v.findServer(name)
	var settings []config.Setting
	var err error
	switch {
	case name == "":
		settings, err = v.addedServers()
	case strings.Contains(name, "."):
		err = errors.New(v.say("A server with a dot in its name can be changed only in the file."))
	case !found:
		err = v.outdated()
	case v.posted("remove") != "":
		settings = removal(name)
	default:
		settings = v.editedServer(old)
	}
	if err == nil {
		err = v.save(settings...)
	}
	if err != nil || v.posted("remove") == "" {
		v.settle(err, v.serverSettings)
		return
	}
	v.changed(serversPath, v.say("The server %s was removed.", name), func(v *visit) (string, error) {
		if _, taken := v.findServer(name); taken {
			return "", errors.New(v.say("There is a server named %s already.", name))
		}
		v.r.PostForm.Set("version", v.configVersion())
		return serversPath, v.save(addition(old))
	})
}

func (v *visit) editedServer(s config.MCPServer) []config.Setting {
	if v.posted("place") != v.shownPlace(s) {
		s = withPlace(s, v.posted("place"))
	}
	if args, shown := v.postedLines("args"), v.shownArgs(s); !slices.Equal(args, shown) {
		for i, arg := range args {
			if at := slices.Index(shown, arg); at >= 0 {
				args[i] = s.Args[at]
			}
		}
		s.Args = args
	}
	s.Disabled, s.Allowed = v.posted("enabled") == "", nil
	ticked := v.r.PostForm["allowed"]
	if v.posted("limited") != "" {
		s.Allowed = append(config.ToolNames{}, ticked...)
	} else if old, _ := v.findServer(s.Name); old.Allowed == nil {
		if names, _ := v.toolsOf(old); len(ticked) > 0 && len(ticked) < len(names) {
			s.Allowed = ticked // unticking a tool must not go for nothing
		}
	}
	return append(removal(s.Name), addition(s))
}

// withPlace gives a server another program or address. Its token and headers do not follow it to another host.
func withPlace(s config.MCPServer, place string) config.MCPServer {
	place = strings.Trim(place, `"`)
	host := func(address string) string {
		parsed, _ := url.Parse(address)
		return cmp.Or(parsed, &url.URL{}).Host
	}
	if host(place) != host(s.URL) {
		s.Type, s.Token, s.Headers, s.OAuth = "", "", nil, config.MCPOAuth{}
	}
	s.Command, s.URL = place, ""
	if strings.Contains(place, "://") {
		s.Command, s.URL = "", place
	}
	return s
}

func (v *visit) addedServers() (settings []config.Setting, err error) {
	servers, err := v.newServers()
	for _, server := range servers {
		if server.Name == "" || strings.Contains(server.Name, ".") {
			return nil, errors.New(v.say("Give the server a name without dots."))
		}
		if _, taken := v.findServer(server.Name); taken {
			return nil, errors.New(v.say("There is a server named %s already.", server.Name))
		}
		settings = append(settings, addition(server))
	}
	return settings, err
}

// newServers reads the servers that were pasted, or else the one in the form's fields.
func (v *visit) newServers() (config.MCPServers, error) {
	if v.posted("pasted") == "" {
		return config.MCPServers{withPlace(config.MCPServer{Name: v.posted("name"), Args: v.postedLines("args")}, v.posted("place"))}, nil
	}
	var pasted struct {
		Host   config.MCPServers `yaml:"mcpServers"`
		Editor config.MCPServers `yaml:"servers"`
	}
	if yaml.Unmarshal([]byte(v.posted("pasted")), &pasted) != nil {
		return nil, errors.New(v.say("The pasted text is not whole. Copy it again, from its first { to its last }."))
	}
	if len(pasted.Host)+len(pasted.Editor) == 0 {
		return nil, errors.New(v.say(`The pasted text has no server under "mcpServers".`))
	}
	return slices.Concat(pasted.Host, pasted.Editor), nil
}
