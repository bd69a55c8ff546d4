package win32

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/jab"
	"deskbot/internal/desktop/swing"
	"deskbot/internal/desktop/win32/sdk"
)

const bridgeLibrary = "WindowsAccessBridge-64.dll"

// javaBridge is loaded when the first Java window is read.
var javaBridge struct {
	sync.Mutex
	*jab.Bridge
}

func isJava(class string) bool { return strings.HasPrefix(class, "SunAwt") }

// bridgeTo returns the Java Access Bridge, if the window's program has it switched on.
func bridgeTo(h sdk.HWND) (*jab.Bridge, error) {
	javaBridge.Lock()
	defer javaBridge.Unlock()
	if javaBridge.Bridge != nil {
		return javaBridge.Bridge, nil
	}
	folder := bridgeFolder(h.PID())
	if folder == "" {
		return nil, fmt.Errorf("%w: the Java Access Bridge is off", desktop.ErrNoTree)
	}
	// A library from the folder of a program with fewer rights would run with ours.
	_, missing := os.Stat(filepath.Join(folder, bridgeLibrary))
	if missing != nil || integrityOf(h.PID()) != integrityOf(windows.GetCurrentProcessId()) {
		folder, _ = windows.GetSystemDirectory() // without it the path is not a full one, and is refused
	}
	var err error
	if javaBridge.Bridge, err = jab.Open(filepath.Join(folder, bridgeLibrary)); err != nil {
		return nil, fmt.Errorf("%w: %w", desktop.ErrNoTree, err)
	}
	return javaBridge.Bridge, nil
}

// bridgeFolder returns the folder from which a process has loaded its end of the bridge, or "".
func bridgeFolder(pid uint32) string {
	modules, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPMODULE|windows.TH32CS_SNAPMODULE32, pid)
	if err != nil {
		return ""
	}
	defer windows.CloseHandle(modules) //nolint:errcheck // it was only read
	entry := windows.ModuleEntry32{Size: uint32(unsafe.Sizeof(windows.ModuleEntry32{}))}
	for err = windows.Module32First(modules, &entry); err == nil; err = windows.Module32Next(modules, &entry) {
		if strings.HasPrefix(strings.ToLower(windows.UTF16ToString(entry.Module[:])), "javaaccessbridge") {
			return filepath.Dir(windows.UTF16ToString(entry.ExePath[:]))
		}
	}
	return ""
}

func javaTree(ctx context.Context, h sdk.HWND, maxNodes int) (desktop.Tree, error) {
	bridge, err := bridgeTo(h)
	if err != nil {
		return desktop.Tree{}, err
	}
	return bridge.Tree(ctx, h, h.Client(), maxNodes, func(path []int) desktop.NodeID { return address{fromJava, uintptr(h), path}.id() })
}

// withJavaBridge switches the bridge on for a program that brings a Java which has one. A Java without it would not start.
func withJavaBridge(program string, env []string) []string {
	for _, folder := range []string{".", `jre\bin`, `jdk\bin`, `jdk\jre\bin`, `runtime\bin`, `..\jre\bin`, `..\jbr\bin`} {
		if found, _ := filepath.Glob(filepath.Join(filepath.Dir(program), folder, "[Jj]ava[Aa]ccess[Bb]ridge*.dll")); len(found) > 0 {
			return swing.WithOptions(env, "-Djavax.accessibility.assistive_technologies=com.sun.java.accessibility.AccessBridge")
		}
	}
	return env
}
