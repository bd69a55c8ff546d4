package health

import (
	"context"
	"errors"
	"fmt"
	"image"
	"runtime"
	"slices"
	"strings"
	"time"

	"deskbot/internal/app"
	"deskbot/internal/config"
	"deskbot/internal/desktop"
	"deskbot/internal/lang"
)

const (
	desktopTime = 15 * time.Second
	treeTime    = 2 * time.Second
	treeSamples = 4 // windows
)

func checkDesktop(ctx context.Context, a *app.App) Findings {
	desk, err := a.GUI.Desktop()
	if err != nil {
		return Findings{noDisplay(err)}
	}
	return examineDesktop(ctx, desk, a.Config)
}

func examineDesktop(ctx context.Context, desk desktop.Desktop, cfg *config.Config) Findings {
	ctx, cancel := context.WithTimeout(ctx, desktopTime)
	defer cancel()
	monitors, windows, err := survey(ctx, desk)
	if err != nil {
		return Findings{noDisplay(err)}
	}
	return append(Findings{
		topic("display", lang.Textf("Display")).Fine(lang.Textf("it can be seen; open windows: %d", len(windows))),
		checkMonitors(monitors, cfg.GUI), checkScaling(monitors, cfg.GUI),
		checkInput(ctx, desk, windows, cfg.Safety.StopKey), checkTree(ctx, desk, windows),
	}, append(checkAutomation(ctx, desk, windows), checkJava(ctx, desk, windows)...)...)
}

// checkJava reports a Java program that gives no tree, which it does only when it is told to.
func checkJava(ctx context.Context, desk desktop.Desktop, windows []desktop.Window) Findings {
	at := slices.IndexFunc(windows, func(w desktop.Window) bool { return strings.HasPrefix(w.Class, "SunAwt") || w.App == "java" })
	if at < 0 {
		return nil
	}
	t, w := topic("java", lang.Same("Java")), windows[at]
	if _, err := desk.Tree(ctx, w, 50); err == nil {
		return Findings{t.Fine(lang.Textf("read the controls of %s", w.App))}
	}
	fix := lang.Textf("install libatk-wrapper-java-jni, and start the program with the action launch")
	if runtime.GOOS == "windows" {
		fix = lang.Textf("run `jabswitch -enable` from the bin folder of its Java, and start the program again")
	}
	return Findings{t.Warn(lang.Textf("%s describes no controls", w.App), Problem{
		Effect: lang.Textf("their controls can be found only by their visible text"),
		Fix:    fix,
	})}
}

// survey lists the monitors and the programs' windows that show, having made sure that a picture can be taken.
func survey(ctx context.Context, desk desktop.Desktop) ([]desktop.Monitor, []desktop.Window, error) {
	if err := desk.Ready(ctx); err != nil {
		return nil, nil, err
	}
	monitors, err := desk.Monitors(ctx)
	if err != nil {
		return nil, nil, err
	}
	if len(monitors) == 0 {
		return nil, nil, errors.New("no monitor is connected")
	}
	corner := monitors[0].Bounds.Min
	if _, err := desk.Capture(ctx, image.Rectangle{Min: corner, Max: corner.Add(image.Pt(16, 16))}); err != nil {
		return nil, nil, err
	}
	windows, err := desk.Windows(ctx)
	return monitors, slices.DeleteFunc(windows, func(w desktop.Window) bool {
		return w.Minimized || w.Kind != desktop.KindWindow && w.Kind != desktop.KindDialog
	}), err
}

func noDisplay(err error) Finding {
	fix := lang.Textf("run deskbot inside an unlocked X11 session, with DISPLAY set")
	if runtime.GOOS == "windows" {
		fix = lang.Textf("unlock the screen, and keep a remote desktop's window open")
	}
	return topic("display", lang.Textf("Display")).Fail(lang.OfError(err), Problem{
		Effect: lang.Textf("nothing can be seen or clicked; file, command and MCP tools still work"),
		Fix:    fix,
	})
}

func describeEach(monitors []desktop.Monitor, describe func(desktop.Monitor) string) lang.Text {
	parts := make([]string, len(monitors))
	for i, monitor := range monitors {
		parts[i] = describe(monitor)
	}
	return lang.Same(strings.Join(parts, "; "))
}

func checkMonitors(monitors []desktop.Monitor, gui config.GUI) Finding {
	t, detail := topic("monitors", lang.Textf("Monitors")), describeEach(monitors, func(m desktop.Monitor) string {
		return fmt.Sprintf("%d×%d @ (%d, %d)", m.Bounds.Dx(), m.Bounds.Dy(), m.Bounds.Min.X, m.Bounds.Min.Y)
	})
	if gui.ScreenIndex < len(monitors) {
		return t.Fine(detail)
	}
	return t.Fail(detail, Problem{
		Effect: lang.Textf("gui.screen_index names monitor %d, which is not there", gui.ScreenIndex),
		Fix:    lang.Textf("connect it, or set gui.screen_index to 0"),
	})
}

func checkScaling(monitors []desktop.Monitor, gui config.GUI) Finding {
	t, detail := topic("scaling", lang.Textf("Scaling")), describeEach(monitors, func(m desktop.Monitor) string {
		return fmt.Sprintf("%.0f%%", m.Scale*100)
	})
	if gui.DPIAware {
		return t.Fine(detail)
	}
	return t.Warn(detail, Problem{
		Effect: lang.Textf("gui.dpi_aware: false is ignored; points are always physical pixels"),
		Fix:    lang.Textf("remove the setting"),
	})
}

func checkInput(ctx context.Context, desk desktop.Desktop, windows []desktop.Window, stopKey string) Finding {
	t := topic("input", lang.Textf("Input"))
	for _, w := range windows {
		if _, err := desk.Input(w); errors.Is(err, desktop.ErrElevated) {
			return t.Warn(lang.Textf("%s runs as administrator", w.App), Problem{
				Effect: lang.Textf("it takes no input from deskbot"),
				Fix:    lang.Textf("to work it, start it as a normal user, or deskbot as administrator"),
			})
		}
	}
	watching, stop := context.WithCancel(ctx)
	defer stop()
	if _, err := desk.Watch(watching); err != nil {
		return t.Warn(lang.OfError(err), Problem{
			Effect: lang.Textf("the stop key and pausing by mouse do not work"),
			Fix:    lang.Textf("stop a job from the console, or with `deskbot stop`"),
		})
	}
	return t.Fine(lang.Textf("mouse and keyboard; %s stops a job", stopKey))
}

func checkTree(ctx context.Context, desk desktop.Desktop, windows []desktop.Window) Finding {
	t := topic("tree", lang.Textf("Control tree"))
	if len(windows) == 0 {
		return t.Fine(lang.Textf("not tried: no window is open"))
	}
	var failure error
	for _, w := range windows[:min(len(windows), treeSamples)] {
		reading, cancel := context.WithTimeout(ctx, treeTime)
		_, failure = desk.Tree(reading, w, 50)
		cancel()
		if failure == nil {
			return t.Fine(lang.Textf("read the controls of %s", w.App))
		}
	}
	fix := lang.Textf("install at-spi2-core and log in again; some programs, such as xterm, never have a tree")
	if runtime.GOOS == "windows" {
		fix = lang.Textf("open an ordinary program, such as Notepad, and check again")
	}
	return t.Warn(lang.Textf("the windows on top gave none: %v", failure), Problem{
		Effect: lang.Textf("their controls can be found only by their visible text"),
		Fix:    fix,
	})
}
