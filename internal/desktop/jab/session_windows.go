package jab

import (
	"image"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// The structures of AccessBridgePackages.h.
type (
	contextInfo struct {
		name, description             [1024]uint16
		_, role, _, states            [256]uint16 // each follows its translation
		_, children, x, y, wide, tall int32
		_                             [5]int32
	}
	textInfo  struct{ length, _, _ int32 }
	tableInfo struct {
		caption, summary object
		rows, columns    int32
		context, table   object
	}
	cellInfo struct {
		context object
		_       [6]int32
	}
)

var (
	_ [6188]byte = [unsafe.Sizeof(contextInfo{})]byte{}
	_ [40]byte   = [unsafe.Sizeof(tableInfo{})]byte{}
)

const (
	maxText   = 1 << 20
	textChunk = 4000 // characters; the bridge's buffer has 10,240
)

// session asks one program. Java keeps every object that it hands out until it is released.
type session struct {
	*Bridge
	vm   int32
	held []object
}

//go:uintptrescapes
func (s *session) ask(function string, o object, args ...uintptr) uintptr {
	if o == 0 {
		return 0
	}
	return s.call(function, append([]uintptr{uintptr(s.vm), uintptr(o)}, args...)...)
}

func (s *session) hold(o object) object {
	s.held = append(s.held, o)
	return o
}

func (s *session) release() {
	for _, o := range s.held {
		s.ask("releaseJavaObject", o)
	}
}

func (s *session) facts(o object) facts {
	info := new(contextInfo)
	if uint32(s.ask("getAccessibleContextInfo", o, uintptr(unsafe.Pointer(info)))) == 0 {
		return facts{}
	}
	corner := image.Pt(int(info.x), int(info.y))
	return facts{
		name: windows.UTF16ToString(info.name[:]), description: windows.UTF16ToString(info.description[:]),
		role: windows.UTF16ToString(info.role[:]), states: strings.Split(windows.UTF16ToString(info.states[:]), ","),
		children: int(info.children), bounds: image.Rectangle{Min: corner, Max: corner.Add(image.Pt(int(info.wide), int(info.tall)))},
	}
}

func (s *session) child(o object, index int) object {
	return s.hold(object(s.ask("getAccessibleChildFromContext", o, uintptr(index))))
}

func (s *session) chosen(o object) object {
	return s.hold(object(s.ask("getAccessibleSelectionFromContext", o, 0)))
}

func (s *session) text(o object) string {
	var info textInfo
	s.ask("getAccessibleTextInfo", o, uintptr(unsafe.Pointer(&info)), 0, 0)
	length := min(max(int(info.length), 0), maxText)
	text := make([]uint16, length+2)
	for at := 0; at < length; at += textChunk {
		count := min(textChunk, length-at)
		s.ask("getAccessibleTextRange", o, uintptr(at), uintptr(at+count-1), uintptr(unsafe.Pointer(&text[at])), uintptr(count+1))
	}
	return windows.UTF16ToString(text[:length])
}

func (s *session) table(function string, o object) (info tableInfo) {
	s.ask(function, o, uintptr(unsafe.Pointer(&info)))
	s.held = append(s.held, info.caption, info.summary, info.context, info.table)
	return info
}

func (s *session) size(table object) (columns, rows int) {
	info := s.table("getAccessibleTableInfo", table)
	return int(info.columns), int(info.rows)
}

func (s *session) headings(table object, columns int) (names []string) {
	header := s.table("getAccessibleTableColumnHeader", table).table
	for column := range columns {
		var cell cellInfo
		s.ask("getAccessibleTableCellInfo", header, 0, uintptr(column), uintptr(unsafe.Pointer(&cell)))
		names = append(names, cellOf(s.facts(s.hold(cell.context))).Text)
	}
	return names
}

func (s *session) selected(o object, index int) bool {
	return uint32(s.ask("isAccessibleChildSelectedFromContext", o, uintptr(index))) != 0
}
