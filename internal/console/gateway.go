package console

import (
	"runtime"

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
		v.form("form", path, el("div.card", text("h2", v.say("Serving")), el("div.pair",
			field("listen", v.say("Address to listen on"),
				v.say("It applies from the next start. Empty: a free port on this machine."),
				v.input("listen", serve.Listen, attr("placeholder", "127.0.0.1:8000"))),
			field("auto_approve", v.say("Runs without asking"),
				v.say("Tools and routines, one a line."), v.textarea("auto_approve", 3, serve.AutoApprove)))),
			v.saveButton()))
}

func curlExample(url, token string) string {
	body := `'{"action":"observe"}'`
	if runtime.GOOS == "windows" { // its command prompt knows no single quotes
		body = `"{\"action\":\"observe\"}"`
	}
	return "curl " + url + `/gui/action -H "Authorization: Bearer ` + token + `" -H "Content-Type: application/json" -d ` + body
}

func (v *visit) saveGateway() {
	// An empty list is written as such: without the key, the default list would apply.
	unattended := append([]string{}, v.postedLines("auto_approve")...)
	v.settle(v.save(optional("serve.listen", v.posted("listen")), config.Setting{Key: "serve.auto_approve", Value: unattended}),
		v.gatewaySettings)
}

// optional sets a key, or removes it if the value is empty.
func optional(key, value string) config.Setting {
	if value == "" {
		return config.Setting{Key: key}
	}
	return config.Setting{Key: key, Value: value}
}
