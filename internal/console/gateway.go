package console

import (
	"errors"
	"net"
	"net/url"
	"runtime"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/markup"
)

func (v *visit) gatewaySettings() {
	const path = "/settings/gateway"
	token, toggle := "TOKEN", link("a.button", path+"?token", v.say("Show the token"))
	shown := "••••••••••••••••••••••••"
	if v.r.URL.Query().Has("token") {
		token, shown, toggle = v.opts.Token, v.opts.Token, link("a.button", path, v.say("Hide the token"))
	}
	sample := func(label, value string) markup.HTML { return el("div.field", text("h3", label), text("pre", value)) }
	serve := v.app.Config.Serve
	v.showSettings(path,
		el("div.card", el("div.row", text("h2.grow", v.say("For other programs")), toggle),
			text("p.quiet", v.say("With the token they can look and ask for actions. They can neither approve them nor change settings.")),
			el("div.pair", sample(v.say("Gateway address"), v.opts.URL), sample(v.say("MCP over HTTP"), v.opts.URL+"/mcp")),
			sample(v.say("Token"), shown), sample(v.say("Try it"), curlExample(v.opts.URL, token))),
		v.settingsForm("form", path, el("div.card", text("h2", v.say("Serving")), el("div.pair",
			field("listen", v.say("Address to listen on"),
				v.say("It applies from the next start. Empty: a free port on this machine."),
				v.input("listen", serve.Listen, attr("placeholder", "127.0.0.1:8000"))),
			field("auto_approve", v.say("Runs without asking"),
				v.say("Tools and routines, one a line."), markup.Join(v.textarea("auto_approve", 3, serve.AutoApprove),
					v.picker("auto_approve", v.say("Add a routine or a tool…"), v.unattendedNames()))))),
			v.saveButton()))
}

func curlExample(address, token string) string {
	body := `'{"action":"observe"}'`
	if runtime.GOOS == "windows" { // its command prompt knows no single quotes
		body = `"{\"action\":\"observe\"}"`
	}
	return "curl " + address + `/gui/action -H "Authorization: Bearer ` + token + `" -H "Content-Type: application/json" -d ` + body
}

func (v *visit) saveGateway() {
	// An empty list is written as such: without the key, the default list would apply.
	unattended := append([]string{}, v.postedList("auto_approve")...)
	err := errors.Join(v.checkListen(v.posted("listen")), v.checkUnattended(unattended))
	if err == nil {
		err = v.save(optional("serve.listen", v.posted("listen")), config.Setting{Key: "serve.auto_approve", Value: unattended})
	}
	v.settle(err, v.gatewaySettings)
}

// checkListen reports an address at which deskbot could not start.
func (v *visit) checkListen(written string) error {
	if written == "" {
		return nil
	}
	address, err := config.ListenAddress(written)
	if err != nil {
		return err
	}
	host, port, _ := net.SplitHostPort(address)
	if own, err := url.Parse(v.opts.URL); err == nil && own.Port() == port {
		address = net.JoinHostPort(host, "0") // this process has the port, and gives it up before the next start
	}
	listener, err := new(net.ListenConfig).Listen(v.r.Context(), "tcp", address)
	if err != nil {
		return errors.New(v.say("deskbot could not start at %s: another program has that port, or the address is not this machine's. Choose another, or leave it empty.", written))
	}
	return listener.Close()
}

// unattendedNames lists the routines, and the tools that would ask. It starts no MCP server.
func (v *visit) unattendedNames() (names []string) {
	for _, entry := range v.app.Routines().List() {
		names = append(names, entry.Name)
	}
	for _, tool := range v.app.BuiltInTools(v.r.Context()) {
		if tool.Effect != action.Read {
			names = append(names, tool.Name)
		}
	}
	return names
}

func (v *visit) checkUnattended(names []string) error {
	for _, name := range names {
		if slices.Contains(v.app.Config.Serve.AutoApprove, name) || v.app.Routines().Has(name) {
			continue
		}
		if _, err := v.app.Engine.Tool(v.r.Context(), name); err != nil {
			return errors.New(v.say("There is no routine or tool named %q. Pick it from the list.", name))
		}
	}
	return nil
}

// optional sets a key, or removes it if the value is empty.
func optional(key, value string) config.Setting {
	if value == "" {
		return config.Setting{Key: key}
	}
	return config.Setting{Key: key, Value: value}
}
