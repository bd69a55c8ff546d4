package win32

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop/win32/sdk"
)

const (
	structureRoom = 256  // bytes
	textRoom      = 1024 // characters
)

// remoteMemory is a page in another process, with room for a structure and a text. Windows does not carry the
// parameters of the common controls' messages across, so they are put there, as its own accessibility code does. The
// page is taken when first needed, and after a failure every method does nothing.
type remoteMemory struct {
	pid         uint32
	process     windows.Handle
	address     uintptr
	pointerSize int
	err         error
}

func (m *remoteMemory) ready() bool {
	if m.address != 0 || m.err != nil {
		return m.err == nil
	}
	const rights = windows.PROCESS_VM_OPERATION | windows.PROCESS_VM_READ | windows.PROCESS_VM_WRITE |
		windows.PROCESS_QUERY_LIMITED_INFORMATION
	m.process, m.err = windows.OpenProcess(rights, false, m.pid)
	if m.err != nil {
		return false
	}
	var narrow bool
	narrow, m.err = is32Bit(m.process)
	if m.err != nil {
		return false
	}
	m.pointerSize = 8
	if narrow {
		m.pointerSize = 4
	}
	m.address, m.err = sdk.VirtualAllocEx(m.process, 0, structureRoom+2*textRoom, windows.MEM_COMMIT|windows.MEM_RESERVE,
		windows.PAGE_READWRITE)
	return m.err == nil
}

// is32Bit also knows the 32-bit programs of Windows on ARM.
func is32Bit(process windows.Handle) (bool, error) {
	var emulated, native uint16
	if windows.IsWow64Process2(process, &emulated, &native) == nil {
		return emulated != sdk.IMAGE_FILE_MACHINE_UNKNOWN, nil
	}
	var narrow bool
	err := windows.IsWow64Process(process, &narrow) // before version 1709, which has no ARM
	return narrow, err
}

// put stores a structure, empties the text, and returns the structure's address or 0.
func (m *remoteMemory) put(structure any) uintptr {
	if !m.ready() {
		return 0
	}
	var bytes [structureRoom + 2]byte
	copy(bytes[:], pack(structure, m.pointerSize))
	m.err = windows.WriteProcessMemory(m.process, m.address, &bytes[0], uintptr(len(bytes)), nil)
	if m.err != nil {
		return 0
	}
	return m.address
}

func (m *remoteMemory) textAt() uintptr {
	if !m.ready() {
		return 0
	}
	return m.address + structureRoom
}

func (m *remoteMemory) text() string { return m.textFrom(m.textAt()) }

// textOf reads the text of the item that was put last. A control may point to its own copy instead of filling ours.
func (m *remoteMemory) textOf(item any) string {
	var pointer uint64
	if m.ready() {
		m.read(m.address+uintptr(textOffset(item, m.pointerSize)), unsafe.Pointer(&pointer), uintptr(m.pointerSize))
	}
	if pointer == 0 || int32(pointer) == -1 { // no text, or one that the program has yet to supply
		return ""
	}
	return m.textFrom(uintptr(pointer))
}

// textFrom reads page by page, since the one after a text's end need not exist.
func (m *remoteMemory) textFrom(at uintptr) string {
	const page = 4096
	var text [textRoom]uint16
	first := min(page-at%page, unsafe.Sizeof(text)) / 2
	m.read(at, unsafe.Pointer(&text), 2*first)
	if first < textRoom && !slices.Contains(text[:first], 0) {
		m.read(at+2*first, unsafe.Pointer(&text[first]), 2*(textRoom-first))
	}
	return windows.UTF16ToString(text[:])
}

func (m *remoteMemory) rect() (r sdk.RECT) {
	m.read(m.address, unsafe.Pointer(&r), unsafe.Sizeof(r))
	return r
}

func (m *remoteMemory) read(from uintptr, to unsafe.Pointer, size uintptr) {
	if m.ready() {
		m.err = windows.ReadProcessMemory(m.process, from, (*byte)(to), size, nil)
	}
}

func (m *remoteMemory) free() {
	if m.address != 0 {
		sdk.VirtualFreeEx(m.process, m.address, 0, windows.MEM_RELEASE)
	}
}

func (m *remoteMemory) close() {
	if m.process != 0 {
		_ = windows.CloseHandle(m.process)
	}
}
