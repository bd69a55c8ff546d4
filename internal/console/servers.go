package console

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"deskbot/internal/config"
	"deskbot/internal/markup"
	"deskbot/internal/theme"
)

const serversPath = "/settings/servers"

func (v *visit) serverSettings() {
	list := el("ul.card.list", markup.Each(v.app.Config.MCPServers, v.server))
	if len(v.app.Config.MCPServers) == 0 {
		list = empty(theme.Sliders, v.say("No MCP servers"), v.say(
			"A server gives deskbot more tools, so that one task can mix them with clicks."))
	}
	v.showSettings(serversPath, list,
		v.form("form.card", serversPath, text("h2", v.say("Add a server")),
			el("div.pair",
				field("name", v.say("Name"), "", v.input("name", "", attr("placeholder", "files"))),
				field("place", v.say("Program or URL"), "", v.input("place", "", attr("placeholder", "npx")))),
			el("div.pair",
				field("args", v.say("Arguments"), v.say("One a line."), v.textarea("args", 3, nil)),
				field("allowed", v.say("Tools it may call"),
					v.say("One a line. Empty: any, with your approval."), v.textarea("allowed", 3, nil))),
			field("pasted", v.say("Or paste the JSON from the server's instructions"), "",
				v.textarea("pasted", 3, nil, attr("placeholder", `{"mcpServers": {"files": {"command": "npx", "args": […]}}}`))),
			el("div.buttons", text("button.primary", v.say("Add")),
				link("a.small", "/health", v.say("Health tries each server")))))
}

func (v *visit) server(s config.MCPServer) markup.HTML {
	place, _, _ := strings.Cut(s.URL, "?") // a query may hold a key
	place = cmp.Or(place, strings.Join(append([]string{s.Command}, s.Args...), " "))
	return el("li.row",
		el("div.grow", text("h3", s.Name), text("code.quiet", v.app.Vault.Redact(place)),
			markup.If(s.Allowed != nil, text("p.quiet.small", v.say("Only: %s", strings.Join(s.Allowed, ", "))))),
		v.form("form", serversPath, button("button.danger", "remove", s.Name, v.say("Remove"),
			attr("aria-label", v.say("Remove %s", s.Name)))))
}

func (v *visit) saveServers() {
	settings, err := v.postedServers()
	if err == nil {
		err = v.save(settings...)
	}
	v.settle(err, v.serverSettings)
}

func (v *visit) postedServers() (settings []config.Setting, err error) {
	if name := v.posted("remove"); name != "" {
		if strings.Contains(name, ".") {
			return nil, errors.New(v.say("Remove a server with a dot in its name in the file."))
		}
		return []config.Setting{{Key: "mcp_servers." + name}, {Key: "mcpServers." + name}, {Key: "servers." + name}}, nil
	}
	servers, err := v.newServers()
	for _, server := range servers {
		name := server.Name
		if name == "" || strings.Contains(name, ".") {
			return nil, errors.New(v.say("Give the server a name without dots."))
		}
		if slices.ContainsFunc(v.app.Config.MCPServers, func(s config.MCPServer) bool { return s.Name == name }) {
			return nil, errors.New(v.say("There is a server named %s already.", name))
		}
		server.Name = ""
		settings = append(settings, config.Setting{Key: "mcpServers." + name, Value: server})
	}
	return settings, err
}

// newServers reads the servers that were pasted, or else the one in the form's fields.
func (v *visit) newServers() (config.MCPServers, error) {
	if v.posted("pasted") == "" {
		server := config.MCPServer{Name: v.posted("name"), Args: v.postedLines("args"), Allowed: v.postedLines("allowed")}
		if place := strings.Trim(v.posted("place"), `"`); strings.Contains(place, "://") {
			server.URL = place
		} else {
			server.Command = place
		}
		return config.MCPServers{server}, nil
	}
	var pasted struct {
		Host   config.MCPServers `yaml:"mcpServers"`
		Editor config.MCPServers `yaml:"servers"`
	}
	if err := yaml.Unmarshal([]byte(v.posted("pasted")), &pasted); err != nil {
		return nil, errors.New(v.say("The pasted text cannot be read: %v", err))
	}
	if len(pasted.Host)+len(pasted.Editor) == 0 {
		return nil, errors.New(v.say(`The pasted text has no server under "mcpServers".`))
	}
	return slices.Concat(pasted.Host, pasted.Editor), nil
}
