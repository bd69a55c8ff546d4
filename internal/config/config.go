// Package config reads deskbot's configuration, and knows where its state lives.
package config

import (
	"path/filepath"
	"time"

	"go.yaml.in/yaml/v3"
)

// format is the version of the file's layout.
const format = 1

// Config is the whole configuration, with defaults filled in.
type Config struct {
	Format      int               `yaml:"format"`
	Model       Model             `yaml:"model"`
	VisionModel Model             `yaml:"vision_model"`
	GUI         GUI               `yaml:"gui"`
	Safety      Safety            `yaml:"safety"`
	Serve       Serve             `yaml:"serve"`
	Secrets     map[string]Secret `yaml:"secrets"`
	OCR         OCR               `yaml:"ocr"`
	Logs        Logs              `yaml:"logs"`
	MCPServers  MCPServers        `yaml:"mcp_servers"`
	Proxy       string            `yaml:"proxy"`
	ProxyBypass []string          `yaml:"proxy_bypass"`
	Schedules   []Schedule        `yaml:"schedules"`
	Notify      Notify            `yaml:"notify"`
	Queue       Queue             `yaml:"queue"`

	// Keys as other programs write them. Loading merges them into the fields above.
	ModelURL      string     `yaml:"mcp_server"`
	HostServers   MCPServers `yaml:"mcpServers"`
	EditorServers MCPServers `yaml:"servers"`
	// DisabledServers are those that the file switches off.
	DisabledServers MCPServers `yaml:"-"`
	Inputs          yaml.Node  `yaml:"inputs"`

	Path     string   `yaml:"-"` // the file that was read
	Created  bool     `yaml:"-"` // there was none, so the template has just been written to Path
	Home     string   `yaml:"-"` // the state folder
	Warnings []string `yaml:"-"` // for the person, about what was read
}

// GUI is how the desktop is worked.
type GUI struct {
	MaxSteps    int      `yaml:"max_steps"`
	ScreenIndex int      `yaml:"screen_index"` // the monitor that nx and ny refer to; 0 is the primary
	DPIAware    bool     `yaml:"dpi_aware"`    // accepted and ignored: without it, Windows gives a picture and a pointer that disagree
	Input       string   `yaml:"input"`        // foreground or background
	Settle      Duration `yaml:"settle"`
}

// Safety is the gate's policy. A nil allow-list is not set; an empty one allows nothing.
type Safety struct {
	Confirm    bool     `yaml:"confirm"`
	Workspace  string   `yaml:"workspace"` // absolute once loaded
	ShellAllow []string `yaml:"shell_allow"`
	HTTPAllow  []string `yaml:"http_allow"`
	AllowApps  []string `yaml:"allow_apps"`
	AllowKeys  []string `yaml:"allow_keys"`
	DenyKeys   []string `yaml:"deny_keys"` // besides the system chords
	DenyWords  []string `yaml:"deny_words"`
	HideApps   []string `yaml:"hide_apps"`
	StopKey    string   `yaml:"stop_key"`
	// PauseOnInput pauses a job when the person uses the mouse or keyboard.
	PauseOnInput bool `yaml:"pause_on_input"`
}

// Secret says where a secret's value is kept.
type Secret struct {
	Env     string `yaml:"env"`
	Keyring string `yaml:"keyring"` // its name in the system's keyring
	App     string `yaml:"app"`     // the only program that it may be typed into
}

// OCR is the built-in text recognition.
type OCR struct {
	ModelDir string `yaml:"model_dir"`
}

// Logs says how many past runs are kept.
type Logs struct {
	MaxMB   int `yaml:"max_mb"`
	MaxDays int `yaml:"max_days"`
}

// Default returns the configuration that applies where nothing is said, with its state under home.
func Default(home string) *Config {
	return &Config{
		Format: format,
		Model:  defaultModel(),
		GUI:    GUI{MaxSteps: 50, DPIAware: true, Input: "foreground", Settle: Duration(2 * time.Second)},
		Safety: Safety{Confirm: true, StopKey: "ctrl+alt+q", PauseOnInput: true},
		Serve:  defaultServe(),
		Logs:   Logs{MaxMB: 1024, MaxDays: 30},
		Home:   home,
	}
}

// LogsDir holds a folder for each run.
func (c *Config) LogsDir() string { return filepath.Join(c.Home, "logs") }

// RoutinesDir holds the saved routines.
func (c *Config) RoutinesDir() string { return filepath.Join(c.Home, "routines") }

// ModelsDir holds downloaded OCR models.
func (c *Config) ModelsDir() string { return filepath.Join(c.Home, "models") }
