// Package app builds deskbot from its configuration: the engine with every tool, the models and the MCP servers.
package app

import (
	"errors"
	"path/filepath"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/desktop/native"
	"deskbot/internal/diag"
	"deskbot/internal/engine"
	"deskbot/internal/gate"
	"deskbot/internal/gui"
	"deskbot/internal/ocr"
	"deskbot/internal/proxy"
	"deskbot/internal/secret"
	"deskbot/internal/system"
)

// Version is set by the build.
var Version = "dev"

// Options are how an entrance talks to the person while the app works.
type Options struct {
	// Say shows a line of progress, such as a server starting. It is never nil inside the app.
	Say func(line string)
	// OfferDownload asks whether the OCR models may be fetched, and Progress shows how far that has got. Both may be nil.
	OfferDownload func(bytes int64) bool
	Progress      func(done, total int64)
}

// App is deskbot, assembled. Making one starts nothing and connects to nothing.
type App struct {
	Config *config.Config
	Policy *gate.Policy
	Vault  *secret.Vault
	Reader *ocr.Reader
	GUI    *gui.Controller
	Engine *engine.Engine

	opts        Options
	closers     []func() error
	systemTools []action.Tool

	mcpParts
}

// New assembles the app. An error is a fault of the configuration.
func New(cfg *config.Config, opts Options) (*App, error) {
	if opts.Say == nil {
		opts.Say = func(string) {}
	}
	policy, err := gate.New(cfg, append(cfg.Protected(), native.RuntimeDir()))
	if err != nil {
		return nil, err
	}
	a := &App{Config: cfg, Policy: policy, Vault: secret.New(cfg), opts: opts}
	diag.Open(cfg.Home, a.Vault.Redact)
	UseProxy(cfg, a.Vault)
	a.Reader = ocr.New(ocr.Options{
		ModelDir: cfg.OCR.ModelDir, DownloadDir: cfg.ModelsDir(), Offer: opts.OfferDownload, Progress: opts.Progress,
	})
	a.GUI = gui.New(gui.Options{
		Config: cfg, Reader: a.Reader, Grounder: a.grounder(), Vault: a.Vault, Hides: policy.Hides, Shared: SharedDir(),
		Open: native.Open,
	})
	a.closers = append(a.closers, a.GUI.Close)
	a.Engine = engine.New(engine.Parts{
		Config: cfg, Policy: policy, Vault: a.Vault, GUI: a.GUI, Shared: SharedDir(), Version: Version,
	})
	a.Engine.AddSource("", a.GUI.Tools)
	a.systemTools = system.Tools(system.Options{
		Environ: a.Vault.Environ, Boundary: a.Vault.Boundary, Locks: SharedDir(), PathOnly: cfg.Safety.ShellAllow != nil,
	})
	a.Engine.Add(a.systemTools...)
	a.addTask()
	a.addRoutines()
	a.addMCP()
	return a, nil
}

// UseProxy sends this process's requests through the configuration's proxy.
func UseProxy(cfg *config.Config, vault *secret.Vault) {
	proxy.Use(proxy.Choice{
		Address: cfg.Proxy, Bypass: cfg.ProxyBypass,
		Reveal: func(text string) (string, error) { return vault.Reveal(text, "") },
	})
}

// SharedDir is the folder of the lease, the stop request and the refs: one for each user and desktop.
func SharedDir() string { return filepath.Join(native.RuntimeDir(), native.Name()) }

// Close ends what the app has started.
func (a *App) Close() error {
	var errs []error
	for _, release := range a.closers {
		errs = append(errs, release())
	}
	return errors.Join(errs...)
}
