package config

import (
	"cmp"
	_ "embed" // for the template
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"deskbot/internal/disk"
)

// LocalName is the name of a working folder's configuration.
const LocalName = "deskbot.yaml"

const maxFileSize = 1 << 20

//go:embed template.yaml
var template []byte

// Source says where to look for the configuration.
type Source struct {
	Flag string // the value of --config
	// Trust asks the person whether the file in the working folder may count. It is nil where there is nobody to ask.
	Trust func(path string) bool
	// DoubleClicked makes Documents/deskbot the default workspace, in place of the working folder.
	DoubleClicked bool
}

// Home returns the state folder, having made it if need be.
func Home() (string, error) {
	home := os.Getenv("DESKBOT_HOME")
	if home == "" {
		user, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%w; set DESKBOT_HOME to a folder for deskbot's state", err)
		}
		home = filepath.Join(user, ".deskbot")
	}
	home, err := filepath.Abs(home)
	if err == nil {
		err = makePrivate(home)
	}
	if err != nil {
		return "", fmt.Errorf("cannot make the state folder: %w; set DESKBOT_HOME to a folder of your own", err)
	}
	return home, nil
}

// Load finds, reads and checks the configuration.
func Load(source Source) (*Config, error) {
	home, err := Home()
	if err != nil {
		return nil, err
	}
	c := Default(home)
	data, err := c.find(source)
	if err != nil {
		return nil, err
	}
	c.Safety.Workspace, err = os.Getwd()
	if source.DoubleClicked {
		c.Safety.Workspace, err = documentsDir()
		c.Safety.Workspace = filepath.Join(c.Safety.Workspace, "deskbot")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot find the default workspace: %w", err)
	}
	if err := c.parse(data); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(c.Safety.Workspace, 0o755); err != nil {
		return nil, fmt.Errorf("%s: safety.workspace cannot be made: %w", c.Path, err)
	}
	return c, nil
}

// find sets Path to the first configuration that counts, and returns what it holds.
func (c *Config) find(source Source) (data []byte, err error) {
	if named := cmp.Or(source.Flag, os.Getenv("DESKBOT_CONFIG")); named != "" {
		c.Path, _ = filepath.Abs(named)
		if data, err = readFile(c.Path); err != nil {
			return nil, fmt.Errorf("cannot read the configuration named by --config or DESKBOT_CONFIG: %w", err)
		}
		return data, nil
	}
	for _, c.Path = range c.places() {
		data, err = readFile(c.Path)
		switch {
		case err != nil && !exists(c.Path):
			continue
		case err != nil:
			return nil, fmt.Errorf("cannot read the configuration: %w", err)
		case filepath.Base(c.Path) != LocalName:
			return data, nil
		}
		if counts, err := c.admit(data, source.Trust); counts || err != nil {
			return data, err
		}
	}
	err = disk.WriteFile(c.Path, template, 0o600)
	c.Created = err == nil
	if err != nil {
		c.Warnings = append(c.Warnings, fmt.Sprintf("cannot write a first configuration, so defaults apply: %v", err))
	}
	return template, nil
}

// places lists where a configuration is looked for when none is named. The last is in the state folder.
func (c *Config) places() []string {
	var places []string
	if local, err := filepath.Abs(LocalName); err == nil {
		places = append(places, local)
	}
	if exe, err := os.Executable(); err == nil {
		beside := filepath.Dir(exe)
		places = append(places, filepath.Join(beside, "config.yaml"), filepath.Join(beside, "config", "config.json"))
	}
	return append(places, filepath.Join(c.Home, "config.yaml"))
}

// Protected lists deskbot's own files and folders, with links resolved: its state, its executable, and every place
// where it would find a configuration, whether or not there is one yet.
func (c *Config) Protected() []string {
	exe, _ := os.Executable()
	own := append(c.places(), c.Home, c.Path, exe, os.Getenv("DESKBOT_CONFIG"))
	if c.Safety.Workspace != "" {
		own = append(own, filepath.Join(c.Safety.Workspace, LocalName))
	}
	if user, err := os.UserHomeDir(); err == nil { // a later start may lack DESKBOT_HOME
		own = append(own, filepath.Join(user, ".deskbot"))
	}
	own = slices.DeleteFunc(own, func(path string) bool { return path == "" })
	for i, path := range own {
		if resolved, err := disk.Resolve(path); err == nil {
			own[i] = resolved
		}
	}
	slices.Sort(own)
	return slices.Compact(own)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, &fs.PathError{Op: "read", Path: path, Err: errors.New("a configuration has at most 1 MB")}
	}
	return data, err
}
