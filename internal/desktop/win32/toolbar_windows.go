package win32

import (
	"cmp"
	"strings"
	"unsafe"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// toolButton is the start of a TBBUTTON, which is the same in 32-bit and 64-bit programs.
type toolButton struct {
	_, command   int32
	state, style uint8
}

// toolbar lists the buttons by their captions, or else by their tooltips.
func (l *lister) toolbar() (items []*desktop.Node) {
	for i := range min(l.number(l.h, sdk.TB_BUTTONCOUNT, 0), longList) {
		var button toolButton
		if l.ask(sdk.TB_GETBUTTON, i, sdk.RECT{}) == 0 {
			continue
		}
		l.memory.read(l.memory.address, unsafe.Pointer(&button), unsafe.Sizeof(button))
		state := uint32(button.state)
		if has(uint32(button.style), sdk.TBSTYLE_SEP) || has(state, sdk.TBSTATE_HIDDEN) {
			continue
		}
		name := cmp.Or(l.caption(button.command), l.tooltip(button.command))
		n := l.item(desktop.RoleButton, name, l.place(sdk.TB_GETITEMRECT, i, sdk.RECT{}), i)
		n.State |= flagIf(!has(state, sdk.TBSTATE_ENABLED), desktop.Disabled) | flagIf(has(state, sdk.TBSTATE_CHECKED), desktop.Checked)
		items = append(items, n)
	}
	return items
}

// caption measures first, since TB_GETBUTTONTEXT takes no size.
func (l *lister) caption(command int32) string {
	length := int32(l.send(l.h, sdk.TB_GETBUTTONTEXTW, uintptr(command), 0))
	if length <= 0 || length >= textRoom || l.memory.textAt() == 0 {
		return ""
	}
	l.send(l.h, sdk.TB_GETBUTTONTEXTW, uintptr(command), l.memory.textAt())
	return withoutAccessKeys(l.memory.text())
}

func (l *lister) tooltip(command int32) string {
	tips := sdk.HWND(l.send(l.h, sdk.TB_GETTOOLTIPS, 0, 0))
	tool := sdk.TTTOOLINFOW{Hwnd: uintptr(l.h), UId: uintptr(command), LpszText: l.memory.textAt()}
	tool.CbSize = uint32(len(pack(tool, l.memory.pointerSize)))
	at := l.memory.put(tool)
	if tips == 0 || at == 0 {
		return ""
	}
	l.send(tips, sdk.TTM_GETTEXTW, textRoom, at)
	first, _, _ := strings.Cut(l.memory.text(), "\n")
	return strings.TrimSpace(first)
}
