package diag

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// ErrPanic stands for a panic. Its value may hold a secret, so only the log has that.
var ErrPanic = errors.New("deskbot has a bug, and its last action may have had its effect; " +
	"check the program, and report the bug with deskbot.log from the state folder")

// Guard runs work. If that panics, it logs the stack and returns ErrPanic.
func Guard(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			Log.Error("panic", "value", fmt.Sprint(value), "stack", string(debug.Stack()))
			err = ErrPanic
		}
	}()
	return work()
}

// Contain is Guard for work that has no error of its own.
func Contain(work func()) error {
	return Guard(func() error {
		work()
		return nil
	})
}

// Guarded wraps work for a goroutine of its own, whose panic no caller could recover.
func Guarded(work func() error) func() error {
	return func() error { return Guard(work) }
}
