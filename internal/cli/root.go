// Package cli is the command line. It parses and presents; it decides nothing.
package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"deskbot/internal/app"
	"deskbot/internal/diag"
	"deskbot/internal/lang"
)

// Main runs the command that args name, and returns the exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl+C ends the process at once

	s := &session{stdout: os.Stdout, term: newTerminal(os.Stdin, os.Stderr)}
	return s.execute(ctx, args)
}

func (s *session) execute(ctx context.Context, args []string) int {
	root := s.rootCommand()
	root.SetOut(s.stdout)
	root.SetErr(s.term.out)
	root.SetArgs(args)
	err := diag.Guard(func() error { return root.ExecuteContext(ctx) })
	if err != nil && !s.parsed {
		err = usage(err)
	}
	s.close()
	return s.exit(ctx, err)
}

func (s *session) rootCommand() *cobra.Command {
	cobra.MousetrapHelpText = "" // a double-click is a way to start deskbot, not a mistake
	root := &cobra.Command{
		Use:     "deskbot",
		Short:   "A desktop agent that proves each step",
		Long:    "deskbot works desktop programs and MCP tools, and proves each step.\nWith no command it opens its console in the browser.",
		Version: app.Version,
		Example: `  deskbot run "add 张三 as a customer" --window 客户管理
  deskbot see
  deskbot do '{"action":"click","target":{"text":"Save"}}'`,
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRun: func(*cobra.Command, []string) {
			s.parsed = true
			if s.verbose {
				diag.Verbose()
			}
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return s.openConsole(cmd.Context()) },
	}
	flags := root.PersistentFlags()
	flags.StringVar(&s.configFile, "config", "", "the configuration `FILE`")
	flags.StringArrayVar(&s.windows, "window", nil, "lock onto the window with this in its `TITLE`, or of this program")
	flags.BoolVarP(&s.yes, "yes", "y", false, "approve what would ask; never what is denied")
	flags.BoolVar(&s.dryRun, "dry-run", false, "judge each write, and perform none")
	flags.BoolVar(&s.json, "json", false, "print JSON only")
	flags.BoolVar(&s.verbose, "verbose", false, "log each event to standard error and deskbot.log, for a bug report")
	root.AddCommand(
		s.runCommand(), s.seeCommand(), s.doCommand(), s.ocrCommand(), s.matchCommand(), s.toolsCommand(),
		s.mcpCommand(), s.serveCommand(), s.routineCommand(), s.runsCommand(), s.doctorCommand(), s.initCommand(),
		s.queueCommand(), s.schedulesCommand(), s.autostartCommand(),
		s.trustCommand(), s.secretCommand(), s.demoCommand(), s.stopCommand(), s.resumeCommand(), s.versionCommand(),
	)
	showHelp := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		translateHelp(cmd, s.term.lang)
		showHelp(cmd, args)
	})
	return root
}

// translateHelp translates what a command's help shows: its own texts, its flags and its list of commands.
func translateHelp(cmd *cobra.Command, l lang.Lang) {
	cmd.Short, cmd.Long = l.Translate(cmd.Short), l.Translate(cmd.Long)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { flag.Usage = l.Translate(flag.Usage) })
	for _, sub := range cmd.Commands() {
		sub.Short = l.Translate(sub.Short)
	}
}
