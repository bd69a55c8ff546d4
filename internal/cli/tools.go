package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/cobra"

	"deskbot/internal/action"
)

// toolEntry is a tool as `tools --json` lists it.
type toolEntry struct {
	Name        string             `json:"name"`
	Effect      action.Effect      `json:"effect"`
	Allowed     bool               `json:"allowed"`
	Reason      string             `json:"reason,omitempty"` // why it is not
	Server      string             `json:"server,omitempty"`
	Description string             `json:"description"`
	Schema      *jsonschema.Schema `json:"input_schema"`
}

func (s *session) toolsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "tools",
		Short: "List built-in and MCP tools, with each one's effect and whether it is allowed",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a, err := s.open(cmd.Context())
			if err != nil {
				return err
			}
			var entries []toolEntry
			for _, tool := range a.Engine.Tools(cmd.Context()) {
				reason := tool.Denied
				if tool.Missing != nil {
					reason = tool.Missing.Error()
				}
				entries = append(entries, toolEntry{
					Name: tool.Name, Effect: tool.Effect, Allowed: reason == "", Reason: reason, Server: tool.Server,
					Description: tool.Description, Schema: tool.FullSchema(),
				})
			}
			if s.json {
				return s.printJSON(entries)
			}
			return s.printTools(entries)
		},
	}
}

func (s *session) printTools(entries []toolEntry) error {
	l := s.term.lang
	table := tabwriter.NewWriter(s.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, l.Say("TOOL\tEFFECT\tALLOWED\tABOUT"))
	for _, entry := range entries {
		allowed, about := l.Say("yes"), entry.Description
		if !entry.Allowed {
			allowed, about = l.Say("no"), l.Translate(entry.Reason)
		}
		about, _, _ = strings.Cut(excerpt(about), ". ")
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", plain(entry.Name), l.Term(string(entry.Effect)), allowed, plain(strings.TrimSuffix(about, ".")))
	}
	return table.Flush()
}
