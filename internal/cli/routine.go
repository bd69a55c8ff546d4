package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"deskbot/internal/action"
	"deskbot/internal/app"
	"deskbot/internal/compile"
	"deskbot/internal/routine"
	"deskbot/internal/secret"
)

func (s *session) routineCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "routine",
		Short: "Run, save, record and list routines: jobs that are done again with no model",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(s.routineRunCommand(), s.routineApproveCommand(), s.routineSaveCommand(), s.routineRecordCommand(), s.routineListCommand(),
		s.routineShowCommand(), s.routineCheckCommand(), s.routineRenameCommand(), s.routineDeleteCommand(), s.routineSchemaCommand())
	return cmd
}

// assignments reads the NAME=VALUE arguments of a flag.
func assignments(flag string, args []string) (routine.Values, error) {
	values := routine.Values{}
	for _, arg := range args {
		name, value, found := strings.Cut(arg, "=")
		if _, twice := values[name]; !found || twice {
			return nil, usage(fmt.Errorf("--%s takes NAME=VALUE, once for each name, not %q", flag, arg))
		}
		values[name] = value
	}
	return values, nil
}

func usageIfBadArguments(err error) error {
	if action.CodeOf(err) == action.BadArguments {
		return usage(err)
	}
	return err
}

// savingFlags are those of the commands that write a routine.
type savingFlags struct {
	params  []string
	replace bool
}

func (f *savingFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.params, "param", nil, "make a value of the job a parameter, as `NAME=VALUE`")
	cmd.Flags().BoolVar(&f.replace, "replace", false, "overwrite a routine of that name")
}

func (f *savingFlags) saving(name string) (compile.Options, error) {
	params, err := assignments("param", f.params)
	return compile.Options{Name: name, Params: params, Replace: f.replace}, err
}

func (s *session) routineSaveCommand() *cobra.Command {
	var flags savingFlags
	cmd := &cobra.Command{
		Use:     "save RUN NAME",
		Short:   "Turn a run that got its job done into a routine",
		Example: "  deskbot routine save last add-customer --param name=张三",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			as, err := flags.saving(args[1])
			if err != nil {
				return err
			}
			a, err := s.open(cmd.Context())
			if err != nil {
				return err
			}
			return s.saveRoutine(cmd.Context(), a, args[0], as)
		},
	}
	flags.addTo(cmd)
	return cmd
}

func (s *session) saveRoutine(ctx context.Context, a *app.App, run string, as compile.Options) error {
	if s.dryRun {
		return usage(errors.New("a routine cannot be saved in a dry run"))
	}
	r, err := a.SaveRoutine(ctx, run, as)
	if err != nil {
		return usageIfBadArguments(err)
	}
	s.term.say("saved the routine %s, with %d steps and the parameters %q", r.Name, len(r.Steps), r.ParamNames())
	r.Review(s.term.warn)
	for _, step := range r.Steps {
		_, _ = secret.Replace(step.String(), func(mention, _ string) (string, error) {
			name := strings.TrimSuffix(strings.TrimPrefix(mention, "{{secret:"), "}}")
			if _, known := a.Config.Secrets[name]; !known {
				s.term.warn("it needs the secret %s; store that with `deskbot secret set %s`", name, name)
			}
			return "", nil
		})
	}
	if s.json {
		return s.printJSON(routineEntryOf(routine.Entry{Name: r.Name, Path: r.Path, Routine: r}))
	}
	return s.printText("%s", r.Path)
}

// routineEntry is a routine in --json.
type routineEntry struct {
	Name        string   `json:"name"`
	Path        string   `json:"path"`
	Tool        string   `json:"tool,omitempty"`
	Description string   `json:"description,omitempty"`
	Params      []string `json:"params"`
	Steps       int      `json:"steps"`
	Error       string   `json:"error,omitempty"`

	Constants []routine.Constant `json:"constants,omitempty"`
	Weak      []routine.WeakStep `json:"weak,omitempty"`
}

func routineEntryOf(e routine.Entry) routineEntry {
	if e.Err != nil {
		return routineEntry{Name: e.Name, Path: e.Path, Params: []string{}, Error: e.Err.Error()}
	}
	r := e.Routine
	return routineEntry{
		Name: r.Name, Path: r.Path, Tool: r.ToolName(), Description: r.Description, Params: r.ParamNames(), Steps: len(r.Steps),
		Constants: r.Constants(), Weak: r.WeakSteps(),
	}
}

func (s *session) describeRoutine(e routineEntry) string {
	return strings.TrimSpace(s.term.lang.Say("%s(%s)  %d steps  %s", e.Name, strings.Join(e.Params, ", "), e.Steps, excerpt(e.Description)))
}

func (s *session) routineListCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the saved routines",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a, err := s.open(cmd.Context())
			if err != nil {
				return err
			}
			entries, lines := []routineEntry{}, []string{}
			for _, found := range a.Routines().List() {
				e := routineEntryOf(found)
				line := s.describeRoutine(e)
				if found.Err != nil {
					line = s.term.lang.Say("%s  cannot be read: %v", e.Name, found.Err)
				}
				entries, lines = append(entries, e), append(lines, line)
			}
			switch {
			case s.json:
				return s.printJSON(entries)
			case len(entries) == 0:
				s.term.say("There is no routine in %s yet. `deskbot run TASK --save NAME` makes one.", a.Routines())
				return nil
			}
			return s.printText("%s", strings.Join(lines, "\n"))
		},
	}
}
