package system

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/proc"
	"deskbot/internal/secret"
	"deskbot/internal/shell"
)

const (
	commandTime = 10 * time.Minute
	outputEnd   = 10 << 10 // bytes kept from each end of a command's output
	onWindows   = runtime.GOOS == "windows"
)

func shellName() string {
	if onWindows {
		return "cmd.exe"
	}
	return "sh"
}

type shellArgs struct {
	Command string `json:"command"`
	Cwd     string `json:"cwd,omitempty" jsonschema:"a folder of the workspace"`
}

func (o Options) shellExec(_ context.Context, req action.Request, args shellArgs) (*action.Step, error) {
	line := strings.TrimSpace(args.Command)
	switch {
	case line == "" || strings.Contains(line, "\x00"):
		return nil, action.Errorf(action.BadArguments, "command is empty, or holds a null character")
	case onWindows && strings.ContainsAny(line, "\r\n"):
		return nil, action.Errorf(action.BadArguments, "cmd.exe runs only one line; join the commands with &&")
	}
	dir, err := locate(req.Scope, args.Cwd)
	if err != nil {
		return nil, err
	}
	intent := action.Intent{Summary: fmt.Sprintf("run %q in %s", line, dir), Command: line, Dir: string(dir)}
	if args.Cwd != "" {
		intent.Reads = []string{string(dir)}
	}
	perform := func(ctx context.Context, result *action.Result) error { return o.runLine(ctx, req, line, dir, result) }
	return &action.Step{Intent: intent, Perform: perform}, nil
}

func (o Options) runLine(ctx context.Context, req action.Request, line string, dir place, result *action.Result) error {
	if _, err := os.Stat(string(dir)); err != nil {
		return dir.explain(err)
	}
	if err := dir.check(); err != nil {
		return err
	}
	line, secrets, err := secretsAsVariables(req.Scope, line)
	if err != nil {
		return err
	}
	limit := req.Timeout.Or(commandTime)
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var output ends
	cmd := proc.Shell(timed, line)
	cmd.Dir, cmd.Stdout, cmd.Stderr = string(dir), &output, &output
	cmd.Env = append(append([]string{}, o.Environ()...), secrets...)
	if o.PathOnly && onWindows {
		cmd.Env = append(cmd.Env, "NoDefaultCurrentDirectoryInExePath=1")
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	result.Sent = true
	err = cmd.Wait()
	result.Text, result.Truncated = output.text(o.Boundary)
	switch {
	case err != nil && ctx.Err() != nil:
		return ctx.Err()
	case err != nil && timed.Err() != nil:
		return action.Errorf(action.Timeout, "the command was ended after %s; what it did until then stands", limit)
	}
	result.ExitCode = new(cmd.ProcessState.ExitCode())
	if *result.ExitCode != 0 {
		return action.Errorf(action.ToolFailed, "the command failed: %v", cmd.ProcessState)
	}
	return nil
}

// secretsAsVariables hands each secret over in the environment, so that the shell does not read its value as syntax
// and the list of processes does not show it in the shell's line.
func secretsAsVariables(scope *action.Scope, line string) (changed string, variables []string, err error) {
	changed, err = secret.Replace(line, func(mention, before string) (string, error) {
		value, err := scope.Reveal(mention, "")
		if err == nil && onWindows && strings.Contains(value, `"`) {
			err = fmt.Errorf("%s holds a double quote, which cmd.exe cannot pass on safely", mention)
		}
		name := fmt.Sprintf("DESKBOT_SECRET_%d", len(variables)+1)
		variables = append(variables, name+"="+value)
		return shell.Native().Variable(name, before), err
	})
	return changed, variables, err
}

// ends keeps the start and the end of an output of any length: errors tend to stand at one or the other. It
// keeps a margin beyond each cut, in which a secret may end or begin.
type ends struct {
	head, tail []byte
	total      int
}

func (e *ends) Write(data []byte) (int, error) {
	e.total += len(data)
	fits := min(len(data), outputEnd+secret.Margin-len(e.head))
	e.head, e.tail = append(e.head, data[:fits]...), append(e.tail, data[fits:]...)
	if extra := len(e.tail) - outputEnd - secret.Margin; extra > 0 {
		e.tail = e.tail[:copy(e.tail, e.tail[extra:])]
	}
	return len(data), nil
}

// text cuts between lines where it can, and never within a secret.
func (e *ends) text(boundary func(text string, at int) int) (text string, cut bool) {
	kept := string(e.head) + string(e.tail)
	if e.total <= 2*outputEnd {
		return proc.Text([]byte(kept)), false
	}
	end, start := outputEnd, len(kept)-outputEnd
	if line := strings.LastIndexByte(kept[:end], '\n'); line >= 0 {
		end = line + 1
	}
	start += strings.IndexByte(kept[start:len(kept)-1], '\n') + 1
	head, tail := []byte(kept[:boundary(kept, end)]), []byte(kept[boundary(kept, start):])
	return fmt.Sprintf("%s[%d bytes left out]\n%s", proc.Text(head), e.total-len(head)-len(tail), proc.Text(tail)), true
}
