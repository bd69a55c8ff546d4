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
	return Findings{
		topic("display", "Display", "显示").Fine(lang.Both("it can be seen; open windows: %d", "可以截图；打开的窗口：%d", len(windows))),
		checkMonitors(monitors, cfg.GUI), checkScaling(monitors, cfg.GUI),
		checkInput(ctx, desk, windows, cfg.Safety.StopKey), checkTree(ctx, desk, windows),
	}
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
	fix := lang.Both("run deskbot inside an unlocked X11 session, with DISPLAY set", "请在未锁屏的 X11 会话中运行 deskbot，并设置 DISPLAY")
	if runtime.GOOS == "windows" {
		fix = lang.Both("unlock the screen, and keep a remote desktop's window open", "请解锁屏幕；使用远程桌面时不要关闭或最小化其窗口")
	}
	return topic("display", "Display", "显示").Fail(lang.Same(err.Error()), Problem{
		Effect: lang.Both("nothing can be seen or clicked; file, command and MCP tools still work",
			"无法查看或点击屏幕；文件、命令和 MCP 工具仍可使用"),
		Fix: fix,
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
	t, detail := topic("monitors", "Monitors", "显示器"), describeEach(monitors, func(m desktop.Monitor) string {
		return fmt.Sprintf("%d×%d @ (%d, %d)", m.Bounds.Dx(), m.Bounds.Dy(), m.Bounds.Min.X, m.Bounds.Min.Y)
	})
	if gui.ScreenIndex < len(monitors) {
		return t.Fine(detail)
	}
	return t.Fail(detail, Problem{
		Effect: lang.Both("gui.screen_index names monitor %d, which is not there", "gui.screen_index 指定的 %d 号显示器不存在", gui.ScreenIndex),
		Fix:    lang.Both("connect it, or set gui.screen_index to 0", "请连接该显示器，或将 gui.screen_index 设为 0"),
	})
}

func checkScaling(monitors []desktop.Monitor, gui config.GUI) Finding {
	t, detail := topic("scaling", "Scaling", "缩放"), describeEach(monitors, func(m desktop.Monitor) string {
		return fmt.Sprintf("%.0f%%", m.Scale*100)
	})
	if gui.DPIAware {
		return t.Fine(detail)
	}
	return t.Warn(detail, Problem{
		Effect: lang.Both("gui.dpi_aware: false is ignored; points are always physical pixels",
			"gui.dpi_aware: false 不起作用；坐标始终是物理像素"),
		Fix: lang.Both("remove the setting", "请删除该设置"),
	})
}

func checkInput(ctx context.Context, desk desktop.Desktop, windows []desktop.Window, stopKey string) Finding {
	t := topic("input", "Input", "输入")
	for _, w := range windows {
		if _, err := desk.Input(w); errors.Is(err, desktop.ErrElevated) {
			return t.Warn(lang.Both("%s runs as administrator", "%s 以管理员身份运行", w.App), Problem{
				Effect: lang.Both("it takes no input from deskbot", "它不会接收 deskbot 的输入"),
				Fix: lang.Both("to work it, start it as a normal user, or deskbot as administrator",
					"如需操作它，请以普通用户身份启动它，或以管理员身份启动 deskbot"),
			})
		}
	}
	watching, stop := context.WithCancel(ctx)
	defer stop()
	if _, err := desk.Watch(watching); err != nil {
		return t.Warn(lang.Same(err.Error()), Problem{
			Effect: lang.Both("the stop key and pausing by mouse do not work", "停止热键和移动鼠标暂停均不可用"),
			Fix:    lang.Both("stop a job from the console, or with `deskbot stop`", "请通过控制台或 `deskbot stop` 停止任务"),
		})
	}
	return t.Fine(lang.Both("mouse and keyboard; %s stops a job", "鼠标和键盘；按 %s 可停止任务", stopKey))
}

func checkTree(ctx context.Context, desk desktop.Desktop, windows []desktop.Window) Finding {
	t := topic("tree", "Control tree", "控件树")
	if len(windows) == 0 {
		return t.Fine(lang.Both("not tried: no window is open", "未检测：没有打开的窗口"))
	}
	var failure error
	for _, w := range windows[:min(len(windows), treeSamples)] {
		reading, cancel := context.WithTimeout(ctx, treeTime)
		_, failure = desk.Tree(reading, w, 50)
		if cancel(); failure == nil {
			return t.Fine(lang.Both("read the controls of %s", "已读取 %s 的控件", w.App))
		}
	}
	fix := lang.Both("install at-spi2-core and log in again; some programs, such as xterm, never have a tree",
		"请安装 at-spi2-core 后重新登录；xterm 等程序本身没有控件树")
	if runtime.GOOS == "windows" {
		fix = lang.Both("open an ordinary program, such as Notepad, and check again", "请打开记事本等普通程序后重新检查")
	}
	return t.Warn(lang.Both("the windows on top gave none: %v", "最上层的窗口均未提供控件树：%v", failure), Problem{
		Effect: lang.Both("their controls can be found only by their visible text", "只能通过可见文字查找其中的控件"),
		Fix:    fix,
	})
}
