package win32

import (
	"cmp"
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
	if hasExtension(app.Path, ".bat", ".cmd") && strings.ContainsAny(strings.Join(slices.Concat(app.Args, args), ""), "\"&|<>^%!()\r\n") {
		return 0, fmt.Errorf("%s is a batch file, and would take its arguments for commands", app.Name)
	}
	dir = cmp.Or(dir, app.Home, ".")
	if env == nil {
		env = append(os.Environ(), app.Env...)
	}
	pid, err := withShell(ctx, func() (int, error) {
		switch {
		case app.Elevated && !windows.GetCurrentProcessToken().IsElevated():
			return 0, windows.ERROR_ELEVATION_REQUIRED
		case hasExtension(app.Path, ".exe", ".com"):
			return startProcess(app.Path, argumentLine(app, args), dir, withJavaBridge(app.Path, env))
		}
		return shellOpen(app.Path, argumentLine(app, args), dir)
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

// browsers describe their pages from the start only when they are told to.
var browsers = []string{"chrome.exe", "msedge.exe", "brave.exe", "vivaldi.exe"}

// argumentLine keeps a shortcut's arguments as they are written, since a program may split the line by rules of its own.
func argumentLine(app desktop.App, args []string) string {
	var words []string
	if slices.Contains(browsers, strings.ToLower(filepath.Base(app.Path))) {
		words = append(words, "--force-renderer-accessibility")
	}
	if app.Line == "" {
		args = slices.Concat(app.Args, args)
	} else {
		words = append(words, app.Line)
	}
	for _, arg := range args {
		words = append(words, windows.EscapeArg(arg))
	}
	return strings.Join(words, " ")
}

// outliving starts a process outside the job in which a terminal or an MCP host may keep deskbot, if that allows it.
func outliving(start func(flags uint32) error) error {
	if err := start(windows.CREATE_BREAKAWAY_FROM_JOB); !errors.Is(err, windows.ERROR_ACCESS_DENIED) {
		return err
	}
	return start(0)
}

// startProcess does without os/exec, whose empty input would end a console program at once.
func startProcess(path, args, dir string, env []string) (int, error) {
	block := codeUnits(environmentBlock(env))
	line := windows.ComposeCommandLine([]string{path})
	if args != "" {
		line += " " + args
	}
	var process windows.ProcessInformation
	err := outliving(func(flags uint32) error {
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

func shellOpen(path, args, dir string) (int, error) {
	info := sdk.SHELLEXECUTEINFOW{
		CbSize: uint32(unsafe.Sizeof(sdk.SHELLEXECUTEINFOW{})), NShow: sdk.SW_SHOWNORMAL,
		FMask:  sdk.SEE_MASK_NOCLOSEPROCESS | sdk.SEE_MASK_NOASYNC | sdk.SEE_MASK_FLAG_NO_UI,
		LpFile: sdk.Wide(path), LpParameters: sdk.Wide(args), LpDirectory: sdk.Wide(dir),
	}
	if err := sdk.ShellExecuteEx(&info); err != nil || info.HProcess == 0 {
		return 0, err
	}
	defer windows.Close(windows.Handle(info.HProcess))
	pid, _ := windows.GetProcessId(windows.Handle(info.HProcess)) // 0 says that it is not known
	return int(pid), nil
}
