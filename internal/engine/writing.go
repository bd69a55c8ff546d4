package engine

import (
	"runtime"

	"deskbot/internal/disk"
)

// beingWritten reports a file that a program has not finished. On Windows, programs such as Excel keep a saved file
// open for writing, so only the file's staying the same counts.
func beingWritten(path string) bool { return runtime.GOOS != "windows" && disk.OpenForWriting(path) }
