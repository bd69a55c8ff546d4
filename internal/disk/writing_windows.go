package disk

import (
	"errors"

	"golang.org/x/sys/windows"
)

// OpenForWriting reports whether a program has the file open for writing: it then cannot be opened for readers alone.
func OpenForWriting(path string) bool {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return false
	}
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_DELETE
	file, err := windows.CreateFile(name, windows.GENERIC_READ, share, nil, windows.OPEN_EXISTING, 0, 0)
	if err == nil {
		_ = windows.CloseHandle(file) // nothing was written
	}
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}
