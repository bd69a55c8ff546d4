package app

import (
	"github.com/pkg/browser"

	"deskbot/internal/mcpclient"
)

// mcpParts are the app's MCP servers.
type mcpParts struct {
	MCP *mcpclient.Pool
}

// addMCP registers the MCP servers' tools with the engine.
func (a *App) addMCP() {
	a.MCP = mcpclient.New(a.Config, a.Vault, mcpclient.Options{
		Version: Version, Browse: Browse, Progress: a.opts.Say,
	})
	a.closers = append(a.closers, func() error { a.MCP.Close(); return nil })
	a.Engine.Add(a.MCP.Actions()...)
	a.Engine.AddSource(mcpclient.Prefix, a.MCP.Source)
}

// Browse opens a page in the person's browser. It may not return until the browser is closed.
func Browse(url string) error {
	browser.Stdout, browser.Stderr = nil, nil // standard output may be carrying JSON
	return browser.OpenURL(url)
}
