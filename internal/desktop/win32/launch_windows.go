package win32

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// Launch implements desktop.Desktop. With no folder named, a program starts in its own, as after a double-click.
func (d *Desktop) Launch(ctx context.Context, app desktop.App, args []string, dir string, env []string) (int, error) {
	args = slices.Concat(app.Args, args)
	if dir == "" && filepath.IsAbs(app.Path) {
		dir = filepath.Dir(app.Path)
	}
	if hasExtension(app.Path, ".bat", ".cmd") && strings.ContainsAny(strings.Join(args, ""), "\"&|<>^%!()\r\n") {
		return 0, fmt.Errorf("%s is a batch file, and would take its arguments for commands", app.Name)
	}
	pid, err := withShell(ctx, func() (int, error) {
		if hasExtension(app.Path, ".exe", ".com") {
			return startProcess(app.Path, args, dir, withJavaBridge(app.Path, env))
		}
		return shellOpen(app.Path, args, dir)
	})
	if errors.Is(err, windows.ERROR_ELEVATION_REQUIRED) {
		return 0, fmt.Errorf("%w: %s asks to run as administrator; start deskbot as administrator to work it",
			desktop.ErrElevated, app.Name)
	}
	if err != nil {
		return 0, fmt.Errorf("starting %s: %w", app.Path, err)
	}
	return pid, nil
}

// outliving starts a process outside the job in which a terminal or an MCP host may keep deskbot, if that allows it.
func outliving(start func(flags uint32) error) error {
	if err := start(windows.CREATE_BREAKAWAY_FROM_JOB); !errors.Is(err, windows.ERROR_ACCESS_DENIED) {
		return err
	}
	return start(0)
}

// startProcess does without os/exec, whose empty input would end a console program at once.
func startProcess(path string, args []string, dir string, env []string) (int, error) {
	if env == nil {
		env = os.Environ()
	}
	block := codeUnits(strings.Join(env, "\x00") + "\x00\x00")
	var process windows.ProcessInformation
	err := outliving(func(flags uint32) error {
		line := windows.ComposeCommandLine(append([]string{path}, args...))
		return windows.CreateProcess(sdk.Wide(path), sdk.Wide(line), nil, nil, false,
			flags|windows.CREATE_NEW_CONSOLE|windows.CREATE_UNICODE_ENVIRONMENT|windows.CREATE_DEFAULT_ERROR_MODE,
			&block[0], sdk.Wide(dir), &windows.StartupInfo{Cb: uint32(unsafe.Sizeof(windows.StartupInfo{}))}, &process)
	})
	if err != nil {
		return 0, err
	}
	_ = windows.CloseHandle(process.Thread)
	_ = windows.CloseHandle(process.Process)
	return int(process.ProcessId), nil
}

func shellOpen(path string, args []string, dir string) (int, error) {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = windows.EscapeArg(arg)
	}
	info := sdk.SHELLEXECUTEINFOW{
		CbSize: uint32(unsafe.Sizeof(sdk.SHELLEXECUTEINFOW{})), NShow: sdk.SW_SHOWNORMAL,
		FMask:  sdk.SEE_MASK_NOCLOSEPROCESS | sdk.SEE_MASK_NOASYNC | sdk.SEE_MASK_FLAG_NO_UI,
		LpFile: sdk.Wide(path), LpParameters: sdk.Wide(strings.Join(words, " ")), LpDirectory: sdk.Wide(dir),
	}
	if err := sdk.ShellExecuteEx(&info); err != nil || info.HProcess == 0 {
		return 0, err
	}
	defer windows.Close(windows.Handle(info.HProcess))
	pid, _ := windows.GetProcessId(windows.Handle(info.HProcess)) // 0 says that it is not known
	return int(pid), nil
}
