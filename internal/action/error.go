package action

import (
	"context"
	"errors"
	"fmt"

	"deskbot/internal/desktop"
)

// Code is the stable name of a failure.
type Code string

// The error codes.
const (
	NoChange          Code = "NO_CHANGE"
	AlreadyDone       Code = "ALREADY_DONE"
	BadArguments      Code = "BAD_ARGUMENTS"
	ToolNotFound      Code = "TOOL_NOT_FOUND"
	TargetNotFound    Code = "TARGET_NOT_FOUND"
	AmbiguousTarget   Code = "AMBIGUOUS_TARGET"
	StaleRef          Code = "STALE_REF"
	TargetCovered     Code = "TARGET_COVERED"
	TargetDisabled    Code = "TARGET_DISABLED"
	CoordOutOfBounds  Code = "COORD_OUT_OF_BOUNDS"
	OutsideWindow     Code = "OUTSIDE_WINDOW"
	FocusLost         Code = "FOCUS_LOST"
	ExpectationFailed Code = "EXPECTATION_FAILED"
	NeedsApproval     Code = "NEEDS_APPROVAL"
	Denied            Code = "DENIED"
	Timeout           Code = "TIMEOUT"
	Busy              Code = "BUSY"
	NoDesktop         Code = "NO_DESKTOP"
	ElevatedTarget    Code = "ELEVATED_TARGET"
	Unsupported       Code = "UNSUPPORTED"
	ToolFailed        Code = "TOOL_FAILED"
	Rejected          Code = "REJECTED"
	Incomplete        Code = "INCOMPLETE"
	Stopped           Code = "STOPPED"
	Running           Code = "RUNNING"
)

// Error is a failure as the caller sees it.
type Error struct {
	Code       Code
	Detail     string      // what was tried, and what to try next
	Candidates []Candidate // the matches of an ambiguous target, or the near misses of one not found
	Available  []string    // the tools that do exist
	Actual     *string     // what a field really holds
}

func (e *Error) Error() string { return e.Detail }

// Candidate is an element or window that a target might have meant.
type Candidate struct {
	Ref    string `json:"ref,omitempty"`
	Role   string `json:"type"`
	Name   string `json:"text"`
	Row    string `json:"row,omitempty"`
	Window string `json:"window,omitempty"`
	Box    Box    `json:"bounding_box"`
}

// Errorf makes an Error.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Detail: fmt.Sprintf(format, args...)}
}

var causes = []struct {
	cause error
	code  Code
}{
	{context.Canceled, Stopped},
	{context.DeadlineExceeded, Timeout},
	{desktop.ErrNoDesktop, NoDesktop},
	{desktop.ErrUnsupported, Unsupported},
	{desktop.ErrElevated, ElevatedTarget},
	{desktop.ErrFocusLost, FocusLost},
	{desktop.ErrCovered, TargetCovered},
	{desktop.ErrIntercepted, TargetCovered},
	{desktop.ErrGone, TargetNotFound},
	{desktop.ErrNoSuchApp, TargetNotFound},
}

// AsError gives any error its code, keeping the words that were wrapped around it.
func AsError(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		whole := *coded
		whole.Detail = err.Error()
		return &whole
	}
	if err.Error() == context.DeadlineExceeded.Error() {
		return Errorf(Timeout, "the program did not answer in time; wait until it does, and look before you go on")
	}
	for _, c := range causes {
		if errors.Is(err, c.cause) {
			return &Error{Code: c.code, Detail: err.Error()}
		}
	}
	return &Error{Code: ToolFailed, Detail: err.Error()}
}

// CodeOf returns the code of err, or "" for nil.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	return AsError(err).Code
}
