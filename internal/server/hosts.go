package server

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbot/internal/action"
	"deskbot/internal/config"
)

// Host is a program that starts MCP servers.
type Host struct {
	Name string // on deskbot's command line
	File string // that holds its settings
	// Asks says that it can show deskbot's questions.
	Asks bool

	client   string // its name in MCP, if it shows its model nothing but an answer's structured content
	section  string // of its JSON; empty for Codex's TOML
	inherits bool   // its servers get its whole environment
	variable string // the format by which a setting refers to a variable, if there is one
}

// Hosts are those whose settings deskbot can print.
var Hosts = []Host{
	{Name: "claude-code", File: ".mcp.json", Asks: true, client: "claude-code", section: "mcpServers", inherits: true},
	{Name: "claude-desktop", File: "claude_desktop_config.json", section: "mcpServers"},
	{Name: "codex", File: "~/.codex/config.toml", Asks: true, client: "codex-mcp-client"},
	{Name: "cursor", File: "~/.cursor/mcp.json", Asks: true, section: "mcpServers", variable: "${env:%s}"},
	{Name: "gemini", File: "~/.gemini/settings.json", section: "mcpServers", variable: "${%s}"},
	{Name: "vscode", File: ".vscode/mcp.json", Asks: true, section: "servers", variable: "${env:%s}"},
}

// hidesText reports a host that would show its model a scene as one escaped string, if it got structured content.
func hidesText(client *mcp.Implementation) bool {
	return client != nil && client.Name != "" && slices.ContainsFunc(Hosts, func(h Host) bool { return h.client == client.Name })
}

// Launch is how a host must start deskbot.
type Launch struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty"`

	passed []string // variables that the host must pass on, since they change or are secret
}

// LaunchOf returns the launch that gives a server the desktop, the configuration and the keys that this process has.
func LaunchOf(c *config.Config, command string, args []string) Launch {
	l := Launch{Command: command, Args: args, Env: map[string]string{}}
	for name, value := range map[string]string{"DESKBOT_HOME": c.Home, "DESKBOT_CONFIG": c.Path} {
		if os.Getenv(name) != "" {
			l.Env[name] = value
		}
	}
	if runtime.GOOS == "linux" {
		// The lease and the stop request are under XDG_RUNTIME_DIR: without it two deskbots would not see each other.
		l.passed = strings.Fields("DISPLAY XAUTHORITY WAYLAND_DISPLAY XDG_SESSION_TYPE XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS")
	}
	optional := strings.Fields(`AT_SPI_BUS_ADDRESS DESKBOT_LANG DESKBOT_MODEL_SERVERS OLLAMA_HOST
		HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy`)
	l.passed = append(l.passed, slices.DeleteFunc(optional, func(name string) bool { return os.Getenv(name) == "" })...)
	for _, model := range c.Models() {
		l.passed = append(l.passed, model.APIKeyEnv)
	}
	for _, secret := range c.Secrets {
		l.passed = append(l.passed, secret.Env)
	}
	l.passed = append(l.passed, c.ServerVariables()...)
	l.passed = slices.DeleteFunc(l.passed, func(name string) bool { return name == "" })
	l.passed = slices.Compact(slices.Sorted(slices.Values(l.passed)))
	return l
}

// Settings returns the text for the host's file, and the variables that this host cannot be told to pass on.
// It holds no variable's value but deskbot's own folders.
func (h Host) Settings(l Launch) (text string, lost []string) {
	if h.section == "" {
		return l.asTOML(), nil
	}
	l.Env = maps.Clone(l.Env)
	switch {
	case h.variable != "":
		for _, name := range l.passed {
			l.Env[name] = fmt.Sprintf(h.variable, name)
		}
	case !h.inherits:
		lost = l.passed
	}
	server := struct {
		Type string `json:"type"`
		Launch
	}{"stdio", l}
	data, _ := json.MarshalIndent(map[string]map[string]any{h.section: {"deskbot": server}}, "", "  ") // of strings
	return string(data), lost
}

// asTOML relies on JSON's strings and arrays being TOML's too.
func (l Launch) asTOML() string {
	text := fmt.Sprintf("[mcp_servers.deskbot]\ncommand = %s\nargs = %s", action.Encode(l.Command), action.Encode(l.Args))
	if len(l.passed) > 0 {
		text += fmt.Sprintf("\nenv_vars = %s", action.Encode(l.passed))
	}
	for _, name := range slices.Sorted(maps.Keys(l.Env)) {
		text += fmt.Sprintf("\nenv.%s = %s", name, action.Encode(l.Env[name]))
	}
	return text
}
