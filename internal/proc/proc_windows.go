package proc

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
)

// processTree is a Job object that ends its processes when its only handle, which is ours, closes.
type processTree struct{ job windows.Handle }

// adapt hides the console, and hands a batch file to cmd.exe, whose quoting differs from every other program's.
func adapt(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	if ext := strings.ToLower(filepath.Ext(cmd.Path)); cmd.Err == nil && (ext == ".cmd" || ext == ".bat") {
		var line string
		line, cmd.Err = batchLine(cmd.Path, cmd.Args[1:])
		useShell(cmd, line)
	}
}

func useShell(cmd *exec.Cmd, line string) {
	cmd.Path = shellPath()
	cmd.SysProcAttr.CmdLine = `cmd.exe /d /e:on /v:off /s /c "` + line + `"`
}

// shellPath ignores PATH and COMSPEC: the gate has judged the line as cmd.exe reads it.
func shellPath() string {
	system, _ := windows.GetSystemDirectory()
	return filepath.Join(system, "cmd.exe")
}

// Shell prepares a line for cmd.exe.
func Shell(ctx context.Context, line string) *Cmd {
	c := Command(ctx, shellPath())
	useShell(c.Cmd, line)
	return c
}

// startTree starts the process suspended, so that it is in the job before it can start another.
func startTree(cmd *exec.Cmd) (*processTree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot watch over %s: %w", cmd.Path, err)
	}
	f := &processTree{job}
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED
	if err := cmd.Start(); err != nil {
		f.end()
		return nil, err
	}
	if err := f.adopt(cmd.Process.Pid); err != nil {
		_ = cmd.Process.Kill()
		go cmd.Wait() //nolint:errcheck // only frees the process; its Cancel needs the lock that our caller holds
		f.end()
		return nil, fmt.Errorf("cannot watch over %s: %w", cmd.Path, err)
	}
	return f, nil
}

func (f *processTree) adopt(pid int) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(f.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	const rights = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	process, err := windows.OpenProcess(rights, false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.Close(process)
	if err := windows.AssignProcessToJobObject(f.job, process); err != nil {
		return err
	}
	// os/exec has closed the thread's handle, so ResumeThread is not to be had.
	if status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

func (f *processTree) end() {
	_ = windows.TerminateJobObject(f.job, 1)
	_ = windows.CloseHandle(f.job)
}

// Text decodes what a program printed: in UTF-8, or in the code page that a new console has.
func Text(output []byte) string {
	const oemCodePage = 1 // CP_OEMCP
	return decodeOutput(output, codePage{
		doubleByte: slices.Contains([]uint32{932, 936, 949, 950}, windows.GetACP()),
		decode: func(line []byte) string {
			wide := make([]uint16, len(line))
			n, _ := windows.MultiByteToWideChar(oemCodePage, 0, &line[0], int32(len(line)), &wide[0], int32(len(wide)))
			return string(utf16.Decode(wide[:n]))
		},
	})
}

// List returns the running processes.
func List() ([]Process, error) {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return nil, err
	}
	defer windows.Close(snapshot)
	var all []Process
	entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err = windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
		all = append(all, Process{int(entry.ProcessID), int(entry.ParentProcessID), windows.UTF16ToString(entry.ExeFile[:])})
	}
	return all, nil
}
