package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// MCPServers are the MCP servers whose tools deskbot may call. They are written as a list, or as other MCP hosts
// write them: a map from each name to its server.
type MCPServers []MCPServer

// MCPTransport is the way in which a server is reached.
type MCPTransport string

// The transports. An HTTP server that turns out to speak only SSE is found by itself.
const (
	MCPStdio MCPTransport = "stdio"
	MCPHTTP  MCPTransport = "http"
	MCPSSE   MCPTransport = "sse"
)

var (
	mcpTransports = []MCPTransport{MCPStdio, MCPHTTP, MCPSSE}
	mcpRevisions  = []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"}
)

// MCPServer is a program to start, or a URL. Its variables stay as written until Config.ExpandServer.
type MCPServer struct {
	Name     string       `yaml:"name"`
	Type     MCPTransport `yaml:"type,omitempty"`
	Protocol string       `yaml:"protocol,omitempty"` // pins a revision
	Disabled bool         `yaml:"disabled,omitempty"`

	Command string            `yaml:"command,omitempty"`
	Args    []string          `yaml:"args,omitempty"`
	Env     map[string]string `yaml:"env,omitempty"`
	EnvFile string            `yaml:"env_file,omitempty"`
	Dir     string            `yaml:"cwd,omitempty"`

	URL     string            `yaml:"url,omitempty"`
	Headers map[string]string `yaml:"headers,omitempty"`
	Token   string            `yaml:"bearer_token,omitempty"`
	OAuth   MCPOAuth          `yaml:"oauth,omitempty"`

	Allowed  ToolNames `yaml:"allowed"` // nil is not set
	ReadOnly ToolNames `yaml:"read_only,omitempty"`

	Timeout        Duration `yaml:"timeout,omitempty"`
	ConnectTimeout Duration `yaml:"connect_timeout,omitempty"`
	ListTimeout    Duration `yaml:"list_timeout,omitempty"`

	line    int
	ignored []error // keys that only other hosts know
}

// MCPOAuth is a client that was registered by hand, for a server that does not register clients by itself.
type MCPOAuth struct {
	ClientID     string `yaml:"client_id,omitempty"`
	ClientSecret string `yaml:"client_secret,omitempty"`
	Port         int    `yaml:"port,omitempty"` // of the redirect address http://127.0.0.1:PORT/callback
}

// ToolNames lists a server's tools by its own names, in which * stands for any text.
type ToolNames []string

// Has reports whether the tool is listed.
func (names ToolNames) Has(tool string) bool {
	return slices.ContainsFunc(names, func(pattern string) bool {
		matched, _ := path.Match(pattern, tool)
		return matched || pattern == tool
	})
}

// Allows reports whether the tool may be called at all.
func (s MCPServer) Allows(tool string) bool { return s.Allowed == nil || s.Allowed.Has(tool) }

// UnmarshalYAML reads the list or the map.
func (servers *MCPServers) UnmarshalYAML(node *yaml.Node) error {
	switch node.Kind {
	case yaml.SequenceNode:
		return node.Decode((*[]MCPServer)(servers))
	case yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			var server MCPServer
			if err := pair[1].Decode(&server); err != nil {
				return err
			}
			server.Name, server.line = pair[0].Value, pair[0].Line
			*servers = append(*servers, server)
		}
		return nil
	default:
		return fmt.Errorf("line %d: MCP servers are a list, or a map from names to servers", node.Line)
	}
}

// pastedServer is a server with the spellings that other hosts use.
type pastedServer struct {
	Own       serverFields `yaml:",inline"`
	ServerURL string       `yaml:"serverUrl"`
	HTTPURL   string       `yaml:"httpUrl"`
	EnvFile   string       `yaml:"envFile"`
	Transport MCPTransport `yaml:"transport"`
	Auth      struct {
		ClientID     string `yaml:"CLIENT_ID"`
		ClientSecret string `yaml:"CLIENT_SECRET"`
	} `yaml:"auth"`
}

type serverFields MCPServer

// UnmarshalYAML reads a server in any host's spelling.
func (s *MCPServer) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: an MCP server is a map with a command or a url", node.Line)
	}
	var pasted pastedServer
	if err := node.Decode(&pasted); err != nil {
		return err
	}
	*s = MCPServer(pasted.Own)
	s.URL = cmp.Or(s.URL, pasted.ServerURL, pasted.HTTPURL)
	s.EnvFile = cmp.Or(s.EnvFile, pasted.EnvFile)
	s.OAuth.ClientID = cmp.Or(s.OAuth.ClientID, pasted.Auth.ClientID)
	s.OAuth.ClientSecret = cmp.Or(s.OAuth.ClientSecret, pasted.Auth.ClientSecret)
	s.Type = MCPTransport(strings.ToLower(string(cmp.Or(s.Type, pasted.Transport))))
	switch {
	case strings.HasPrefix(string(s.Type), "streamable"), s.Type == "" && s.URL != "":
		s.Type = MCPHTTP
	case s.Type == "":
		s.Type = MCPStdio
	}
	s.line, s.ignored = node.Line, unknownKeys(node, reflect.TypeFor[pastedServer]())
	return nil
}

func (s MCPServer) validate() error {
	switch {
	case s.Name == "":
		return errors.New("it needs a name")
	case !slices.Contains(mcpTransports, s.Type):
		return fmt.Errorf("type is stdio, http or sse, not %q", s.Type)
	case s.Command != "" && s.URL != "":
		return errors.New("it has both a command and a url; keep one")
	case s.Type == MCPStdio && s.Command == "":
		return errors.New("it needs a command to start, or a url")
	case s.Type != MCPStdio && !isWebAddress(s.URL) && !variable.MatchString(s.URL):
		return errors.New("it needs a url that starts with http:// or https://")
	case s.Protocol != "" && !slices.Contains(mcpRevisions, s.Protocol):
		return fmt.Errorf("protocol is one of %s, not %q", strings.Join(mcpRevisions, ", "), s.Protocol)
	}
	return nil
}

func isWebAddress(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

// finishServers gathers the MCP servers under one key, sets aside those that are disabled, and reports what is wrong
// with them and with the serve section.
func (c *Config) finishServers() error {
	written := slices.Concat(c.MCPServers, c.HostServers, c.EditorServers)
	c.MCPServers, c.HostServers, c.EditorServers = nil, nil, nil
	faults := []error{c.finishServe()}
	for _, s := range written {
		if s.Disabled {
			c.DisabledServers = append(c.DisabledServers, s)
			continue
		}
		err := s.validate()
		if slices.ContainsFunc(c.MCPServers, func(earlier MCPServer) bool { return earlier.Name == s.Name }) {
			err = errors.New("an earlier server has the same name")
		}
		if err != nil {
			faults = append(faults, errors.Join(
				fmt.Errorf("line %d: MCP server %q: %w", s.line, s.Name, err), errors.Join(s.ignored...)))
			continue
		}
		for _, ignored := range s.ignored {
			c.Warnings = append(c.Warnings, fmt.Sprintf("MCP server %q: %v", s.Name, ignored))
		}
		c.MCPServers = append(c.MCPServers, s)
	}
	return errors.Join(faults...)
}
