package win32

import (
	"slices"
	"strings"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// The classes of the system's own windows.
const (
	menuClass       = "#32768"
	dialogClass     = "#32770"
	ghostClass      = "Ghost" // stands in for a window that does not answer, with its picture
	dropDownClass   = "ComboLBox"
	storeFrameClass = "ApplicationFrameWindow"
)

var (
	shellClasses   = []string{"Shell_TrayWnd", "Shell_SecondaryTrayWnd", "Progman", "WorkerW"}
	tooltipClasses = []string{"tooltips_class32", "THintWindow", "VBBubbleRT6"}
	// decorClasses belong to shadows and borders that are windows of their own.
	decorClasses = []string{"SysShadow", "MSO_BORDEREFFECT_WINDOW_CLASS", "VisualStudioGlowWindow"}

	terminalClasses = []string{
		"ConsoleWindowClass", "CASCADIA_HOSTING_WINDOW_CLASS", "VirtualConsoleClass", "mintty", "PuTTY", "KiTTY",
		"VTWin32", "WineConsoleClass",
	}
	terminalApps = []string{
		"alacritty.exe", "wezterm-gui.exe", "powershell_ise.exe", "xshell.exe", "securecrt.exe", "mobaxterm.exe",
		"tabby.exe", "hyper.exe", "finalshell.exe", "windterm.exe",
	}
	runDialogTitles = []string{"Run", "运行", "執行"}
)

// topLevel is a visible top-level window as Windows describes it. Its Kind, Owner and Modal are yet to be decided.
type topLevel struct {
	desktop.Window
	style, exStyle uint32
	thread         uint32
	owners         []desktop.WindowID // nearest first, hidden ones too
	unseen         bool               // cloaked, as on another virtual desktop, or wholly transparent
	tracking       bool               // its thread holds the pointer, as it does while a menu of its own is open
	ghosted        bool               // it is in the stack by its ghost
}

// behind returns a hung window as its ghost shows it.
func (t topLevel) behind(ghost topLevel) topLevel {
	t.Client = t.Client.Add(ghost.Frame.Min.Sub(t.Frame.Min)).Intersect(ghost.Frame)
	t.Frame, t.Minimized, t.Active, t.unseen = ghost.Frame, ghost.Minimized, ghost.Active, ghost.unseen
	t.Hung, t.ghosted = true, true
	return t
}

// isClickThrough reports a window that only lays a picture over others.
func isClickThrough(exStyle uint32) bool {
	const both = sdk.WS_EX_LAYERED | sdk.WS_EX_TRANSPARENT
	return exStyle&both == both
}

// shows reports whether a person would call it a window. Delphi's hidden main window, for one, has no area.
func (t topLevel) shows() bool {
	if t.unseen || isClickThrough(t.exStyle) || slices.Contains(decorClasses, t.Class) {
		return false
	}
	return t.Minimized || t.Frame.Dx() > 1 && t.Frame.Dy() > 1
}

// arrange picks the windows that show from a stack, topmost first, and works out what each is for and whose it is.
func arrange(stack []topLevel) []desktop.Window {
	var activePID int
	if i := slices.IndexFunc(stack, func(t topLevel) bool { return t.Active }); i >= 0 {
		activePID = stack[i].PID
	}
	ghosted := slices.DeleteFunc(slices.Clone(stack), func(t topLevel) bool { return !t.ghosted })
	stack = slices.DeleteFunc(stack, func(t topLevel) bool {
		return !t.shows() || !t.ghosted && slices.ContainsFunc(ghosted, func(g topLevel) bool { return g.ID == t.ID })
	})
	list := make([]desktop.Window, len(stack))
	for i, t := range stack {
		w := t.Window
		owner := ownerOf(stack, i, t.isMenu(activePID))
		if owner != nil {
			w.Owner = owner.ID
		}
		w.Kind = t.kind(owner != nil, activePID)
		w.Modal = w.Kind == desktop.KindDialog && owner != nil && owner.Disabled
		w.Terminal = isTerminal(w)
		if w.Class == ghostClass { // of an unknown window, which may be a hidden program's
			w.Title, w.Hung, w.Hidden = "", true, true
		}
		list[i] = w
	}
	return list
}

// ownerOf finds the shown window that stack[i] belongs to. Delphi and VB6 give every form one hidden owner, and menus
// often have none, so the stack has to tell: a modal form lies over the one it disabled, and a menu over its program.
func ownerOf(stack []topLevel, i int, isMenu bool) *topLevel {
	t := stack[i]
	for _, id := range t.owners {
		if at := slices.IndexFunc(stack, func(o topLevel) bool { return o.ID == id }); at >= 0 && !t.isCopyOf(stack[at]) {
			return &stack[at]
		}
	}
	for at := i + 1; at < len(stack); at++ {
		below := &stack[at]
		if below.thread == t.thread && !below.Minimized && !below.isMenu(t.PID) && !below.isTooltip() &&
			(isMenu || below.Disabled) {
			return below
		}
	}
	return nil
}

// isCopyOf reports whether it is a second form like its owner, as Delphi and Lazarus open them. Its fields have the
// same names, so as a dialog it would get the owner's input. A message box may share the title, but cannot be minimised.
func (t topLevel) isCopyOf(owner topLevel) bool {
	modal := owner.Disabled && !t.Disabled
	alike := t.Title != "" && t.Title == owner.Title && t.Class == owner.Class
	return alike && has(t.style, sdk.WS_MINIMIZEBOX) && !modal
}

func (t topLevel) kind(owned bool, activePID int) desktop.Kind {
	switch {
	case slices.Contains(shellClasses, t.Class):
		return desktop.KindShell
	case t.isTooltip():
		return desktop.KindTooltip
	case t.isMenu(activePID):
		return desktop.KindMenu
	case t.Class == alertClass, t.isPopup() && !owned:
		return desktop.KindAlert
	case owned, t.Class == dialogClass && !has(t.style, sdk.WS_MINIMIZEBOX) && !has(t.exStyle, sdk.WS_EX_APPWINDOW):
		return desktop.KindDialog
	}
	return desktop.KindWindow
}

func (t topLevel) isTooltip() bool {
	return slices.Contains(tooltipClasses, standardName(t.Class)) || strings.Contains(t.Class, "QWindowToolTip")
}

// isMenu also knows the menus that toolkits draw themselves: pop-ups of the program that the person is using.
func (t topLevel) isMenu(activePID int) bool {
	return t.Class == menuClass || t.Class == dropDownClass ||
		t.Class != alertClass && t.isPopup() && (t.PID == activePID || t.tracking)
}

// isPopup reports whether it is a bare window that came up over the others without taking the keyboard.
func (t topLevel) isPopup() bool {
	bare := t.style&sdk.WS_CAPTION != sdk.WS_CAPTION && !has(t.style, sdk.WS_SYSMENU|sdk.WS_THICKFRAME)
	return bare && !t.Active && !t.Disabled && (t.tracking || has(t.exStyle, sdk.WS_EX_TOPMOST|sdk.WS_EX_NOACTIVATE))
}

func isTerminal(w desktop.Window) bool {
	app := strings.ToLower(w.App)
	return slices.Contains(terminalClasses, w.Class) || slices.Contains(terminalApps, app) ||
		app == "explorer.exe" && w.Class == dialogClass && slices.Contains(runDialogTitles, w.Title)
}

// alertClass is the class of the window that Notify shows.
const alertClass = "DeskbotAlert"
