package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"deskbot/internal/app"
	"deskbot/internal/config"
	"deskbot/internal/server"
)

func (s *session) mcpCommand() *cobra.Command {
	var host string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Be an MCP server on standard input and output",
		Long: "Be an MCP server on standard input and output, for another agent or an editor to start.\n" +
			"Writes ask through that host, or else in an open console. --yes leaves approval to the host's own prompts.",
		Example: `  deskbot mcp --print-config claude-code
  deskbot mcp --print-config codex --yes`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("print-config") {
				return s.printHostSettings(cmd.Context(), host)
			}
			// Both streams are the protocol's: nothing may be asked on one, and nothing stray printed on the other.
			protocol := s.stdout
			s.term.interactive, s.json, s.stdout, os.Stdout = false, false, os.Stderr, os.Stderr

			source := s.source(cmd.Context())
			source.DoubleClicked = startedInNoProject()
			a, err := s.openFrom(cmd.Context(), source)
			if err != nil {
				return err
			}
			mcp := server.New(app.NewLive(a, source), server.Options{Job: s.jobOptions("mcp", "")})
			defer mcp.Close()
			return mcp.ServeStream(cmd.Context(), s.term.in, protocol)
		},
	}
	cmd.Flags().StringVar(&host, "print-config", "",
		"instead, print the settings for a `HOST`: claude-code, claude-desktop, codex, cursor, gemini or vscode")
	return cmd
}

// printHostSettings prints the settings with which a host starts this executable with this command's other flags.
func (s *session) printHostSettings(ctx context.Context, name string) error {
	var names []string
	for _, host := range server.Hosts {
		names = append(names, host.Name)
	}
	at := slices.Index(names, name)
	if at < 0 {
		return usage(fmt.Errorf("there are no settings for the host %q; name one of %s", name, strings.Join(names, ", ")))
	}
	cfg, err := s.load(s.source(ctx))
	if err != nil {
		return err
	}
	exe, err := os.Executable()
	if err != nil {
		return err
	}
	host := server.Hosts[at]
	settings, lost := host.Settings(server.LaunchOf(cfg, exe, s.serverArguments(cfg)))
	if _, err := fmt.Fprintln(s.stdout, settings); err != nil {
		return err
	}
	s.term.say("Add these settings to %s, and start the host again.", host.File)
	if len(lost) > 0 {
		s.term.warn("this host may not pass on %s; add them under env, or keep keys in the keyring", strings.Join(lost, ", "))
	}
	switch {
	case s.yes:
		s.term.say("deskbot will ask nothing: only the host's own prompts stand before a write.")
	case host.Asks:
		s.term.say("Where the host runs without a person, approve writes in the console (run `deskbot`), or add --yes to this command.")
	default:
		s.term.say("This host does not show deskbot's questions. Approve writes in the console (run `deskbot`), or add --yes to this command.")
	}
	return nil
}

// serverArguments repeats the flags that decide how the server works.
func (s *session) serverArguments(cfg *config.Config) []string {
	args := []string{"mcp"}
	if s.configFile != "" {
		args = append(args, "--config", cfg.Path)
	}
	for _, window := range s.windows {
		args = append(args, "--window", window)
	}
	if s.dryRun {
		args = append(args, "--dry-run")
	}
	if s.yes {
		args = append(args, "--yes")
	}
	return args
}

// startedInNoProject reports a working folder that nobody chose. Desktop hosts start their servers in the root or in
// Windows' own folder, and as the workspace that would open every file in it to reading.
func startedInNoProject() bool {
	folder, err := os.Getwd()
	system, sep := strings.ToLower(os.Getenv("SystemRoot")), string(filepath.Separator)
	return err != nil || folder == filepath.Dir(folder) ||
		system != "" && strings.HasPrefix(strings.ToLower(folder)+sep, system+sep)
}
