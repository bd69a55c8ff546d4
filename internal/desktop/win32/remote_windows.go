package win32

import (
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
	var is32Bit bool
	m.err = windows.IsWow64Process(m.process, &is32Bit)
	if m.err != nil {
		return false
	}
	m.pointerSize = 8
	if is32Bit {
		m.pointerSize = 4
	}
	m.address, m.err = sdk.VirtualAllocEx(m.process, 0, structureRoom+2*textRoom, windows.MEM_COMMIT|windows.MEM_RESERVE,
		windows.PAGE_READWRITE)
	return m.err == nil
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

func (m *remoteMemory) text() string {
	var text [textRoom]uint16
	m.read(m.textAt(), unsafe.Pointer(&text), unsafe.Sizeof(text))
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
