package win32

import (
	"context"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// alertVariable makes a copy of this executable show an alert, for as long as it says. The text is its input.
const alertVariable = "DESKBOT_ALERT"

// An alert's looks, in pixels at 96 DPI and colours written 0xBBGGRR.
const (
	alertWidth, alertMaxHeight, alertMargin, alertFontSize = 380, 320, 16, 15
	alertPaper, alertInk, alertAccent                      = 0x33291f, 0xffffff, 0x0b9ef5
	alertFormat                                            = sdk.DT_WORDBREAK | sdk.DT_EDITCONTROL | sdk.DT_NOPREFIX
)

// Notify implements desktop.Desktop. It shows a window, because Windows holds back its own notifications from programs
// that are not installed and while the person is "focusing".
func (d *Desktop) Notify(ctx context.Context, text string, duration time.Duration) error {
	if err := d.Ready(ctx); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return doOnThread(ctx, func(context.Context) error {
		return outliving(func(flags uint32) error {
			helper := exec.Command(self)
			helper.Env = append(os.Environ(), alertVariable+"="+duration.String())
			helper.Stdin, helper.Dir = strings.NewReader(text), os.TempDir()
			helper.SysProcAttr = &syscall.SysProcAttr{CreationFlags: flags | windows.DETACHED_PROCESS}
			report, err := helper.StdoutPipe()
			if err != nil {
				return err
			}
			if err := helper.Start(); err != nil {
				return err
			}
			said, _ := io.ReadAll(report) // it closes its output once the alert shows
			go helper.Wait()              //nolint:errcheck // only frees the process
			if string(said) != "shown" {
				return fmt.Errorf("the alert did not show: %s", said)
			}
			return nil
		})
	})
}

// RunHelper does a helper's work and exits, if Notify or StartSample started this process.
func RunHelper() {
	runSample()
	duration, err := time.ParseDuration(os.Getenv(alertVariable))
	if err != nil {
		return
	}
	text, _ := io.ReadAll(os.Stdin)
	alert, err := openAlert(string(text))
	if err != nil {
		fmt.Print(err)
		os.Exit(1)
	}
	fmt.Print("shown")
	_ = os.Stdout.Close()
	select {
	case <-alert.closed:
	case <-time.After(duration):
	}
	os.Exit(0)
}

// openAlert shows text at the bottom right of the primary monitor, above any earlier alerts. A click closes it.
func openAlert(text string) (*ownWindow, error) {
	d, err := Open()
	if err != nil {
		return nil, err
	}
	screens := monitors()
	if len(screens) == 0 {
		return nil, desktop.ErrNoDesktop
	}
	scale, free := screens[0].Scale, screens[0].work
	for _, w := range d.stack() {
		if w.Class == alertClass && w.Frame.Min.Y > free.Min.Y+int(alertMaxHeight*scale) {
			free.Max.Y = min(free.Max.Y, w.Frame.Min.Y)
		}
	}
	margin, font := int(alertMargin*scale), newFont(alertFontSize, scale)
	size := image.Pt(int(alertWidth*scale), 0)
	size.Y = min(textHeight(text, font, size.X-2*margin)+2*margin, int(alertMaxHeight*scale))
	corner := free.Max.Sub(image.Pt(margin, margin))
	draw := func(dc sdk.Handle) {
		fill(dc, image.Rectangle{Max: size}, alertPaper)
		fill(dc, image.Rect(0, 0, margin/4, size.Y), alertAccent)
		sdk.SelectObject(dc, font)
		sdk.SetTextColor(dc, alertInk)
		sdk.SetBkMode(dc, sdk.TRANSPARENT)
		sdk.DrawText(dc, sdk.Wide(text), -1, sdk.Rect(image.Rectangle{Max: size}.Inset(margin)), alertFormat)
	}
	return openWindow(windowSpec{
		class: alertClass, title: text, bounds: image.Rectangle{Min: corner.Sub(size), Max: corner},
		style: sdk.WS_POPUP, exStyle: sdk.WS_EX_TOPMOST | sdk.WS_EX_NOACTIVATE | sdk.WS_EX_TOOLWINDOW,
		build: func(h sdk.HWND) {
			sdk.ShowWindow(h, sdk.SW_SHOWNOACTIVATE)
			sdk.UpdateWindow(h)
		},
		handle: func(h sdk.HWND, message uint32, _, _ uintptr) bool {
			switch message {
			case sdk.WM_PAINT:
				repaint(h, draw)
			case sdk.WM_LBUTTONUP:
				_ = sdk.PostMessage(h, sdk.WM_CLOSE, 0, 0) // else its time ends it
			default:
				return false
			}
			return true
		},
	})
}

func textHeight(text string, font sdk.Handle, width int) int {
	box := sdk.Rect(image.Rect(0, 0, width, 0))
	if dc, err := sdk.CreateCompatibleDC(0); err == nil {
		sdk.SelectObject(dc, font)
		sdk.DrawText(dc, sdk.Wide(text), -1, box, alertFormat|sdk.DT_CALCRECT)
		sdk.DeleteDC(dc)
	}
	return int(box.Bottom)
}

// ShowError shows a message box and waits until it is dismissed.
func ShowError(text string) {
	_, _ = windows.MessageBox(0, sdk.Wide(text), sdk.Wide("deskbot"), windows.MB_ICONERROR|windows.MB_SETFOREGROUND)
}
