package win32

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// Desktop is the Windows desktop that this process runs on. It implements desktop.Desktop.
type Desktop struct {
	hosts      func() []uint32
	automation func() (*sdk.Object, error)
	hungBehind func(ghost sdk.HWND) sdk.HWND
	isExcluded func(sdk.HWND) bool
	trail      trail

	clicked sync.Map // top-level HWND → the control in it that got the last posted click
	woken   sync.Map // HWND → true, for the browsers' windows that have had time to describe their page
}

// Open makes the process see physical pixels, if its manifest has not done so already.
func Open() (*Desktop, error) {
	if err := checkBuild(windows.RtlGetVersion().BuildNumber); err != nil {
		return nil, err
	}
	_ = sdk.SetProcessDpiAwarenessContext(sdk.DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2) // refused once it is set
	if sdk.GetAwarenessFromDpiAwarenessContext(sdk.GetThreadDpiAwarenessContext()) != sdk.DPI_AWARENESS_PER_MONITOR_AWARE {
		return nil, fmt.Errorf("%w: Windows scales deskbot, so its clicks would miss; in the properties of deskbot.exe, "+
			"under Compatibility, clear the override of high DPI scaling", desktop.ErrUnsupported)
	}
	return &Desktop{
		hosts: sync.OnceValue(hosts), automation: sync.OnceValues(newAutomation), hungBehind: hungBehind, isExcluded: isExcluded,
	}, nil
}

// Close has nothing to do: what the desktop holds lasts as long as the process, and threads may still be using it.
func (d *Desktop) Close() error { return nil }

// KeepAwake makes a power request, which unlike SetThreadExecutionState also holds off the screen saver and its lock.
func (d *Desktop) KeepAwake(ctx context.Context) {
	request, err := sdk.PowerCreateRequest(&sdk.REASON_CONTEXT{
		Flags: sdk.POWER_REQUEST_CONTEXT_SIMPLE_STRING, Reason: sdk.Wide("deskbot is at work"),
	})
	if err != nil {
		return // the job can go on, and is told if the screen locks
	}
	sdk.PowerSetRequest(request, sdk.PowerRequestDisplayRequired)
	sdk.PowerSetRequest(request, sdk.PowerRequestSystemRequired)
	context.AfterFunc(ctx, func() { _ = windows.CloseHandle(request) })
}

// handleOf returns w's handle if it still is w's: Windows gives the numbers of closed windows to new ones.
func handleOf(w desktop.Window) (sdk.HWND, error) {
	h := sdk.HWND(w.ID)
	if !sdk.IsWindow(h) || w.PID != 0 && int(h.PID()) != w.PID {
		return 0, fmt.Errorf("%w: %q", desktop.ErrGone, w.Title)
	}
	return h, nil
}

// reach returns the handle of a window that takes our input and messages.
func reach(w desktop.Window) (sdk.HWND, error) {
	h, err := handleOf(w)
	if err != nil {
		return 0, err
	}
	return h, checkReach(w.App, integrityOf(windows.GetCurrentProcessId()), integrityOf(h.PID()), func() bool {
		probe := sdk.RegisterWindowMessage(sdk.Wide("deskbot.probe"))
		return errors.Is(sdk.PostMessage(h, probe, 0, 0), windows.ERROR_ACCESS_DENIED)
	})
}
