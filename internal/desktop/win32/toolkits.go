package win32

import (
	"slices"
	"strings"
	"unicode"

	"deskbot/internal/desktop"
)

// pageClass is the class of the window that stands for a page in Chromium and Electron.
const pageClass = "Chrome_RenderWidgetHostHWND"

// completeTreeClasses start the class names of the toolkits that describe all that they draw.
var completeTreeClasses = []string{
	dialogClass, menuClass, dropDownClass, "Notepad", "CabinetWClass", "WindowsForms10.", "HwndWrapper[",
	storeFrameClass, "WinUIDesktopWin32WindowClass", "Chrome_WidgetWin_", "MozillaWindowClass", "Qt5", "Qt6",
}

func startsWith(class string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(class, prefix) })
}

// isSparse reports whether a window may show labels and buttons that are in no tree.
func isSparse(class string) bool { return !startsWith(class, completeTreeClasses...) }

// paintsItsLabels reports the child windows of VB6, MFC, PowerBuilder and Delphi, whose forms a newer program may host.
func paintsItsLabels(class string) bool {
	isDelphi := len(class) > 2 && class[0] == 'T' && unicode.IsUpper(rune(class[1]))
	return isDelphi || startsWith(class, "Thunder", "Afx", "FNWND", "pbdw")
}

// lacksLabels reports a form that has nameless fields, and no text that could name them.
func lacksLabels(root *desktop.Node) bool {
	nameless := false
	for n := range nodes(root) {
		if n.Role == desktop.RoleText && n.Name != "" {
			return false
		}
		nameless = nameless || n.Role == desktop.RoleTextBox && n.Name == "" && !n.State.Has(desktop.Multiline|desktop.Offscreen)
	}
	return nameless
}

// hasPage reports whether a browser's tree, which may be nil, holds a document with something in it.
func hasPage(root *desktop.Node) bool {
	return root != nil && slices.ContainsFunc(slices.Collect(nodes(root)), func(n *desktop.Node) bool {
		return n.Role == desktop.RoleDocument && len(n.Children) > 0
	})
}

// isQt reports a toolkit whose hit test finds the lowest control. Its children come in their stacking order instead.
func isQt(class string) bool { return startsWith(class, "Qt5", "Qt6") }

// toolkitOf names a window's toolkit as UI Automation would, where that matters.
func toolkitOf(class string) string {
	switch {
	case isWindowsForms(class):
		return windowsForms
	case isQt(class):
		return "Qt"
	case startsWith(class, "Chrome_"):
		return "Chrome"
	case startsWith(class, "Mozilla"):
		return "Gecko"
	}
	return ""
}
