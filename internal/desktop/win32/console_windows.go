package win32

import (
	"log"
	"os"
	"sync"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop/win32/sdk"
)

// The executable is a console program, so that terminals wait for it. Its manifest asks Windows not to open a console
// for it, which Windows 11 does from version 24H2 on; earlier ones open one.
var console struct {
	sync.Once
	doubleClicked bool
	// retired keeps replaced files from being finalised, which would close handles that are others' by then.
	retired []*os.File
}

// DoubleClicked reports whether the process was started with no arguments and has nobody to write to. The first call
// then closes its console. A command that a shortcut starts gets one instead, to ask its questions in.
func DoubleClicked() bool {
	console.Do(func() {
		output, _ := windows.GetFileType(windows.Stdout) // unknown where there is none
		if output == windows.FILE_TYPE_PIPE || output == windows.FILE_TYPE_DISK {
			return
		}
		var pids [2]uint32
		sharers := sdk.GetConsoleProcessList(&pids[0], uint32(len(pids)))
		switch {
		case len(os.Args) == 1 && sharers <= 1:
			console.doubleClicked = true
			if null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0); err == nil {
				redirect(null, null, null)
			}
			sdk.FreeConsole()
		case sharers == 0 && output == windows.FILE_TYPE_UNKNOWN && sdk.AllocConsoleWithOptions(0, 0) == nil:
			redirect(standardFile(windows.STD_INPUT_HANDLE), standardFile(windows.STD_OUTPUT_HANDLE),
				standardFile(windows.STD_ERROR_HANDLE))
		}
	})
	return console.doubleClicked
}

func standardFile(which uint32) *os.File {
	handle, _ := windows.GetStdHandle(which) // a file without one fails when it is used, as the old one did
	return os.NewFile(uintptr(handle), "console")
}

func redirect(input, output, errors *os.File) {
	console.retired = append(console.retired, os.Stdin, os.Stdout, os.Stderr)
	os.Stdin, os.Stdout, os.Stderr = input, output, errors
	log.SetOutput(errors)
}
