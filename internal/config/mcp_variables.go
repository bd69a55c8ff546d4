package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// variable matches ${NAME} and its relatives, and {{secret:NAME}}.
var variable = regexp.MustCompile(`\$\{([^{}]+)\}|\{\{secret:[^{}]+\}\}`)

// expansion fills in the variables of one server, and collects what went wrong.
type expansion struct {
	config *Config
	reveal func(string) (string, error)
	faults []error
	named  []string // the environment variables that were looked up
	unset  []string
}

// ExpandServer returns the server as it is to be started: variables and secrets filled in, its env file merged and
// its folder absolute. Unset names the environment variables that it asked for in vain.
func (c *Config) ExpandServer(s MCPServer, reveal func(string) (string, error)) (_ MCPServer, unset []string, _ error) {
	e := &expansion{config: c, reveal: reveal}
	s = e.server(s)
	return s, e.unset, errors.Join(e.faults...)
}

func (e *expansion) server(s MCPServer) MCPServer {
	for _, field := range []*string{
		&s.Command, &s.Dir, &s.EnvFile, &s.URL, &s.Token, &s.OAuth.ClientID, &s.OAuth.ClientSecret,
	} {
		*field = e.text(*field)
	}
	args := make([]string, len(s.Args))
	for i, arg := range s.Args {
		args[i] = e.text(arg)
	}
	s.Args, s.Dir, s.Env, s.Headers = args, e.abs(s.Dir), e.values(s.Env), e.values(s.Headers)
	if s.EnvFile != "" {
		env, err := readEnvFile(e.abs(s.EnvFile))
		maps.Copy(env, s.Env)
		s.Env, e.faults = env, append(e.faults, err)
	}
	if s.Type != MCPStdio && !isWebAddress(s.URL) {
		e.faults = append(e.faults, errors.New("with its variables filled in, its url is no web address"))
	}
	return s
}

// ServerVariables names the environment variables that the MCP servers' settings refer to.
func (c *Config) ServerVariables() []string {
	e := &expansion{config: c, reveal: func(mention string) (string, error) { return mention, nil }}
	for _, s := range c.MCPServers {
		e.server(s)
	}
	return e.named
}

func (e *expansion) values(written map[string]string) map[string]string {
	filled := make(map[string]string, len(written))
	for name, value := range written {
		filled[name] = e.text(value)
	}
	return filled
}

func (e *expansion) text(written string) string {
	return variable.ReplaceAllStringFunc(written, func(match string) string {
		if name, ok := strings.CutPrefix(match, "${"); ok {
			return e.variable(strings.TrimSuffix(name, "}"))
		}
		value, err := e.reveal(match)
		e.faults = append(e.faults, err)
		return value
	})
}

func (e *expansion) variable(name string) string {
	switch name {
	case "workspaceFolder", "workspaceRoot":
		return e.workspace()
	case "workspaceFolderBasename":
		return filepath.Base(e.workspace())
	case "pathSeparator", "/":
		return string(filepath.Separator)
	case "userHome":
		home, err := os.UserHomeDir()
		e.faults = append(e.faults, err)
		return home
	}
	if id, ok := strings.CutPrefix(name, "input:"); ok {
		return e.input(id)
	}
	name, explicit := strings.CutPrefix(name, "env:")
	name, fallback, hasFallback := strings.Cut(name, ":-")
	e.named = append(e.named, name)
	if value, set := os.LookupEnv(name); set || hasFallback {
		return cmp.Or(value, fallback)
	}
	e.unset = append(e.unset, name)
	if explicit {
		return ""
	}
	return "${" + name + "}" // Claude Desktop has no variables, so this may be meant for the server's own shell
}

// input stands in for what VS Code would prompt for: the secret of that name, a variable, or the input's default.
func (e *expansion) input(id string) string {
	if _, ok := e.config.Secrets[id]; ok {
		return e.text("{{secret:" + id + "}}")
	}
	name := strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(id))
	e.named = append(e.named, name)
	if value, set := os.LookupEnv(name); set {
		return value
	}
	var inputs []struct {
		ID      string  `yaml:"id"`
		Default *string `yaml:"default"`
	}
	if !e.config.Inputs.IsZero() {
		e.faults = append(e.faults, e.config.Inputs.Decode(&inputs))
	}
	for _, input := range inputs {
		if input.ID == id && input.Default != nil {
			return *input.Default
		}
	}
	e.faults = append(e.faults,
		fmt.Errorf("${input:%s} has no value: set the variable %s, or define the secret %q", id, name, id))
	return ""
}

// workspace is the project that an editor's own file belongs to, or else deskbot's workspace.
func (e *expansion) workspace() string {
	if dir := filepath.Dir(e.config.Path); filepath.Base(dir) == ".vscode" || filepath.Base(dir) == ".cursor" {
		return filepath.Dir(dir)
	}
	return e.config.Safety.Workspace
}

func (e *expansion) abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(e.workspace(), path)
}

var envLine = regexp.MustCompile(`^\s*(?:export\s+)?([\w.]+)\s*=\s*(?:"(.*?)"|'(.*?)'|(.*?))(?:\s+#.*|\s*)$`)

// readEnvFile reads lines of NAME=value, as a .env file holds them.
func readEnvFile(path string) (map[string]string, error) {
	env := map[string]string{}
	data, err := os.ReadFile(path)
	if err != nil {
		return env, fmt.Errorf("env file: %w", err)
	}
	for i, line := range strings.Split(strings.TrimPrefix(string(data), "\ufeff"), "\n") {
		if parts := envLine.FindStringSubmatch(line); parts != nil {
			env[parts[1]] = cmp.Or(parts[2:]...)
		} else if text := strings.TrimSpace(line); text != "" && !strings.HasPrefix(text, "#") {
			return env, fmt.Errorf("%s, line %d: write NAME=value, and save the file as UTF-8", path, i+1)
		}
	}
	return env, nil
}
