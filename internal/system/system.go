// Package system holds the tools that work on files, commands and HTTP.
package system

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/proc"
)

// Options are what the tools need from the rest of deskbot.
type Options struct {
	// Environ returns the environment of commands.
	Environ func() []string
	// Boundary moves a cut back to the start of a secret that it would split, since half a secret is not known afterwards.
	Boundary func(text string, at int) int
	// Locks is a folder that all of the user's processes share, by which their writes to files take turns.
	Locks string
	// PathOnly keeps cmd.exe from looking for programs in the working folder, where a file could borrow a listed name.
	PathOnly bool
}

// Tools returns the tools.
func Tools(o Options) []action.Tool {
	if o.Environ == nil {
		o.Environ = os.Environ
	}
	if o.Boundary == nil {
		o.Boundary = func(_ string, at int) int { return at }
	}
	return []action.Tool{
		action.Define("read_file", action.Read, "Read a text file in the workspace, or a sheet of a workbook as CSV "+
			"rows. Files up to 32 MB, in pages of 20,000 characters.", o.readFile).With(action.Traits{Headless: true}),
		action.Define("list_dir", action.Read, "List a folder of the workspace, in pages of 20,000 characters.", o.listDir).
			With(action.Traits{Headless: true, Explores: true}),
		action.Define("write_file", action.Write, "Make or replace a text file in the workspace, with its folders. "+
			"Up to 32 MB.", o.writeFile).With(action.Traits{Headless: true, Secrets: []string{"content"}}),
		action.Define("edit_file", action.Write, "Replace text in a file of the workspace. old_text must occur exactly "+
			"once, unless all is true.", o.editFile).With(action.Traits{Headless: true, Secrets: []string{"old_text", "new_text"}}),
		action.Define("list_processes", action.Read, "List the running processes.", o.listProcesses).With(action.Traits{Explores: true}),
		action.Define("shell_exec", action.Write, "Run a line in "+shellName()+" with no input, for up to 10 minutes or "+
			"timeout. Returns the first and last 10 KB of its output. What it leaves running is ended: start programs "+
			"with launch.", o.shellExec).With(action.Traits{Headless: true, Waits: true, Secrets: []string{"command"}}),
		action.Define("http_post", action.Write, "POST json, or files (up to 32 MB in all), to a URL in safety.http_allow. "+
			"Waits 30 s or timeout, and returns the first 20 KB of the answer.", o.httpPost).
			With(action.Traits{Waits: true, Secrets: []string{"url", "json", "fields", "headers"}}),
	}
}

type processArgs struct {
	Name   string `json:"name,omitempty" jsonschema:"part of a program's name"`
	Offset int    `json:"offset,omitempty"`
}

func (o Options) listProcesses(_ context.Context, _ action.Request, args processArgs) (*action.Step, error) {
	perform := func(_ context.Context, result *action.Result) error {
		all, err := proc.List()
		if err != nil {
			return err
		}
		slices.SortFunc(all, func(a, b proc.Process) int { return a.PID - b.PID })
		var text strings.Builder
		text.WriteString("pid parent name\n")
		for _, p := range all {
			if strings.Contains(strings.ToLower(p.Name), strings.ToLower(args.Name)) {
				fmt.Fprintf(&text, "%d %d %q\n", p.PID, p.Parent, p.Name)
			}
		}
		return o.page(result, text.String(), args.Offset)
	}
	return &action.Step{Intent: action.Intent{Summary: "list the processes"}, Perform: perform}, nil
}
