//go:build unix

package proc

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// processTree is a process group and its guardian: a shell that kills the group when its input closes, which the kernel
// sees to even if deskbot is killed. A parent-death signal would reach the child alone, and not what npx starts.
type processTree struct {
	group    int
	guardian *exec.Cmd
	lifeline io.WriteCloser // held so that it stays open
}

const guardianScript = `read group || exit; read _; kill -s KILL -- "-$group"`

// adapt gives the process a session of its own, so that it cannot reach the terminal where approvals are typed.
func adapt(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

func startTree(cmd *exec.Cmd) (*processTree, error) {
	guardian := exec.Command("/bin/sh", "-c", guardianScript)
	guardian.Env, guardian.Dir = []string{}, "/"
	adapt(guardian)
	lifeline, err := guardian.StdinPipe()
	if err == nil {
		err = guardian.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot watch over %s: %w", cmd.Path, err)
	}
	f := &processTree{guardian: guardian, lifeline: lifeline}
	if err := cmd.Start(); err != nil {
		f.end()
		return nil, err
	}
	f.group = cmd.Process.Pid
	fmt.Fprintln(lifeline, f.group)
	return f, nil
}

func (f *processTree) end() {
	if f.group != 0 {
		_ = syscall.Kill(-f.group, syscall.SIGKILL) // it fails only if all have ended
	}
	_ = f.guardian.Process.Kill()
	_ = f.guardian.Wait()
}

// Shell prepares a line for /bin/sh.
func Shell(ctx context.Context, line string) *Cmd { return Command(ctx, "/bin/sh", "-c", line) }

// Text decodes what a program printed.
func Text(output []byte) string { return decodeOutput(output, codePage{}) }
