//go:build !linux && !windows

package disk

// OpenForWriting cannot be told here.
func OpenForWriting(string) bool { return false }
