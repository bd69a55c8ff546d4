package win32

import (
	"fmt"
	"strings"

	"deskbot/internal/desktop"
)

// session is what Windows says of the place where deskbot runs.
type session struct {
	service      bool // session 0, which has no screen
	disconnected bool
	locked       bool
	ownDesktop   string
	inputDesktop string // the one that gets the keyboard; empty if we may not even open it
	noPointer    bool   // its position cannot be read
}

// check reports why nothing can be seen or sent. Windows itself would take the input and drop it.
func (s session) check() error {
	var why string
	switch {
	case s.service:
		why = "deskbot runs as a service or over SSH, where there is no screen; start it in a signed-in user's session"
	case s.disconnected:
		why = "the remote desktop was closed; connect again, or move the session to the console with tscon"
	case s.locked:
		why = "the screen is locked; unlock it"
	case s.inputDesktop == "" || strings.EqualFold(s.inputDesktop, "Winlogon"):
		why = "a User Account Control prompt or the sign-in screen is up, which only a person can answer"
	case !strings.EqualFold(s.inputDesktop, s.ownDesktop):
		why = fmt.Sprintf("the desktop %q is in front, such as a screen saver's; dismiss it", s.inputDesktop)
	case s.noPointer:
		why = "the remote desktop's window is minimised, so Windows draws nothing; restore it"
	default:
		return nil
	}
	return fmt.Errorf("%w: %s", desktop.ErrNoDesktop, why)
}

// integrity is a process's mandatory level, or 0 if its token is closed to us.
type integrity uint32

// checkReach reports whether Windows lets input pass from our level to a program's. Where a level is not known,
// refuses asks by posting the program a message that means nothing.
func checkReach(app string, ours, theirs integrity, refuses func() bool) error {
	known := ours != 0 && theirs != 0
	if known && theirs <= ours || !known && !refuses() {
		return nil
	}
	return fmt.Errorf("%w: %s runs as administrator and deskbot does not, so Windows would drop the input; "+
		"start that program normally, or deskbot as administrator", desktop.ErrElevated, app)
}

// checkBuild refuses a Windows that lacks the functions for scaling, which came with version 1607.
func checkBuild(build uint32) error {
	const oldest = 14393
	if build >= oldest {
		return nil
	}
	return fmt.Errorf("%w: this Windows (build %d) is too old for desktop actions; use Windows 10 version 1809, "+
		"Windows Server 2019 or later", desktop.ErrUnsupported, build)
}
