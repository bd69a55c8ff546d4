package health

import (
	"context"

	"deskbot/internal/app"
	"deskbot/internal/lang"
)

// checkServers starts each MCP server and asks for its tools.
func checkServers(ctx context.Context, a *app.App) (findings Findings) {
	for _, server := range a.MCP.Statuses(ctx) {
		t := Topic{ID: "mcp:" + server.Name, Title: lang.Textf("MCP server %s", server.Name)}
		if server.Err == nil {
			findings = append(findings, t.Fine(lang.Textf("tools: %d, over %s, revision %s",
				len(server.Tools), server.Transport, server.Protocol)))
			continue
		}
		findings = append(findings, t.Fail(lang.OfError(server.Err), Problem{
			Effect: lang.Textf("its tools are not offered"),
			Fix:    lang.Textf("check its command or URL in the settings, or remove it"),
		}))
	}
	return findings
}
