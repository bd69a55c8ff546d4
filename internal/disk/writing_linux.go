package disk

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// OpenForWriting reports whether a program has the file open for writing: the kernel then refuses a read lease.
func OpenForWriting(path string) bool {
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer file.Close() // which also ends the lease
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN)
}
