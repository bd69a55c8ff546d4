package win32

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// appsFolder is the shell's list of everything in the Start menu, the Store's programs included.
const appsFolder = `shell:AppsFolder`

// withShell runs work on a thread that is set up as the shell's functions require.
func withShell[T any](ctx context.Context, work func() (T, error)) (T, error) {
	return onThread(ctx, func(context.Context) (T, error) {
		return inApartment(windows.COINIT_APARTMENTTHREADED|windows.COINIT_DISABLE_OLE1DDE, work)
	})
}

// FindApp tries a file, a command, the shortcuts of the Start menu and the desktop, and the Store's programs.
func (d *Desktop) FindApp(ctx context.Context, name string) (desktop.App, error) {
	return withShell(ctx, func() (desktop.App, error) {
		app, err := findApp(name)
		if err == nil {
			app.Home, app.Env = homeOf(app.Path), variablesFor(app.Path)
		}
		return app, err
	})
}

func findApp(name string) (desktop.App, error) {
	if path := findFile(name); path != "" {
		return appAt(name, path), nil
	}
	app, missing := pickApp(name, shortcuts())
	if !errors.Is(missing, desktop.ErrNoSuchApp) {
		return app, missing
	}
	if path := findFile(accessory(name)); path != "" {
		return appAt(name, path), nil
	}
	if listed := listedApps(); len(listed) > 0 { // the slowest, and it has the shortcuts too
		return pickApp(name, listed)
	}
	return app, missing
}

// homeOf returns a program's folder, unless it is one of Windows' own, which keep nothing there.
func homeOf(path string) string {
	system, _ := windows.GetWindowsDirectory() // without it, every program has a folder
	if !filepath.IsAbs(path) || strings.HasPrefix(strings.ToLower(path), strings.ToLower(system)+`\`) {
		return ""
	}
	return filepath.Dir(path)
}

// variablesFor returns the user's variables that an MCP host has kept from deskbot, and the PATH that a program has registered.
func variablesFor(path string) []string {
	env, _ := windows.GetCurrentProcessToken().Environ(false) // else deskbot's own must do
	search := os.Getenv("PATH")
	env = slices.DeleteFunc(env, func(entry string) bool {
		_, isSet := os.LookupEnv(variableName(entry))
		if !isSet && variableName(entry) == "PATH" {
			search = entry[len("PATH="):]
		}
		return isSet
	})
	if registered, folders := appPaths(filepath.Base(path)); folders != "" && strings.EqualFold(registered, path) {
		env = append(env, "PATH="+search+";"+folders)
	}
	return env
}

// findFile resolves a name as the Run dialog does, except that a bare one never means a file in the working folder.
func findFile(name string) string {
	if path, err := exec.LookPath(name); err == nil {
		path, _ = filepath.Abs(path) // it was found, so the working folder exists
		return path
	}
	path, _ := appPaths(name)
	return path
}

// appPaths returns the file that is registered under a name, and the folders that the shell adds to its PATH.
func appPaths(name string) (path, folders string) {
	key := `Software\Microsoft\Windows\CurrentVersion\App Paths\` + strings.TrimSuffix(strings.ToLower(name), ".exe") + ".exe"
	for _, root := range []registry.Key{registry.CURRENT_USER, registry.LOCAL_MACHINE} {
		k, err := registry.OpenKey(root, key, registry.QUERY_VALUE)
		if err != nil {
			continue
		}
		value := func(name string) string {
			text, _, _ := k.GetStringValue(name) // either may be missing
			text, _ = registry.ExpandString(strings.Trim(text, `"`))
			return text
		}
		path, folders = value(""), value("Path")
		_ = k.Close()
		if _, err := os.Stat(path); err == nil {
			return path, folders
		}
	}
	return "", ""
}

// appAt describes the program in a file. Of a shortcut that is its target, so that the gate judges what will run.
func appAt(name, path string) desktop.App {
	app := desktop.App{Name: name, Path: path}
	var link *sdk.Object
	if !hasExtension(path, ".lnk") ||
		sdk.CoCreateInstance(&sdk.CLSID_ShellLink, 0, sdk.CLSCTX_INPROC_SERVER, &sdk.IID_IShellLinkW, &link).Err() != nil {
		return app
	}
	defer link.Release()
	file := link.As(&sdk.IID_IPersistFile)
	defer file.Release()
	_ = file.Call(sdk.IPersistFile_Load, uintptr(unsafe.Pointer(sdk.Wide(path))), sdk.STGM_READ) // else it has no target
	get := func(method int) string {
		var buffer [2048]uint16
		// GetPath has two more parameters, which may be zero, and which the others do not look at.
		_ = link.Call(method, uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)), 0, 0)
		expanded, _ := registry.ExpandString(windows.UTF16ToString(buffer[:]))
		return expanded
	}
	// An installer's shortcut points at an icon in its cache, and only the shell can follow it.
	target := get(sdk.IShellLinkW_GetPath)
	line := get(sdk.IShellLinkW_GetArguments)
	words, err := windows.DecomposeCommandLine("program " + line)
	if err == nil && target != "" && !strings.Contains(strings.ToLower(target), `\installer\`) {
		app.Path, app.Args, app.Dir = target, words[1:], get(sdk.IShellLinkW_GetWorkingDirectory)
		app.Line = line
	}
	data := link.As(&sdk.IID_IShellLinkDataList)
	defer data.Release()
	var flags uint32
	_ = data.Call(sdk.IShellLinkDataList_GetFlags, uintptr(unsafe.Pointer(&flags))) // else it has none
	app.Elevated = has(flags, sdk.SLDF_RUNAS_USER)
	return app
}

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

func shortcuts() (entries []entry) {
	for _, id := range []*windows.KNOWNFOLDERID{
		windows.FOLDERID_StartMenu, windows.FOLDERID_CommonStartMenu, windows.FOLDERID_Desktop, windows.FOLDERID_PublicDesktop,
	} {
		folder, err := windows.KnownFolderPath(id, 0)
		if err != nil {
			continue
		}
		isDesktop := id == windows.FOLDERID_Desktop || id == windows.FOLDERID_PublicDesktop
		_ = filepath.WalkDir(folder, func(path string, file fs.DirEntry, err error) error { // it skips what it cannot read
			if err == nil && file.IsDir() && isDesktop && path != folder {
				return fs.SkipDir
			}
			if err == nil && hasExtension(path, ".lnk") {
				item := shellItem(path)
				defer item.Release()
				stem := strings.TrimSuffix(file.Name(), filepath.Ext(path))
				shown := cmp.Or(strings.TrimSuffix(displayName(item, sdk.SIGDN_NORMALDISPLAY), ".lnk"), stem)
				entries = append(entries, entry{[]string{shown, stem}, func() desktop.App { return appAt(shown, path) }})
			}
			return nil
		})
	}
	return entries
}

func listedApps() (entries []entry) {
	folder := shellItem(appsFolder)
	defer folder.Release()
	list, _ := folder.Get(sdk.IShellItem_BindToHandler, 0, uintptr(unsafe.Pointer(&sdk.BHID_EnumItems)),
		uintptr(unsafe.Pointer(&sdk.IID_IEnumShellItems)))
	defer list.Release()
	for {
		var item *sdk.Object
		if list.Call(sdk.IEnumShellItems_Next, 1, uintptr(unsafe.Pointer(&item)), 0) != nil || item == nil {
			return entries
		}
		app := desktop.App{
			Name: displayName(item, sdk.SIGDN_NORMALDISPLAY),
			Path: appsFolder + `\` + displayName(item, sdk.SIGDN_PARENTRELATIVEPARSING),
		}
		item.Release()
		entries = append(entries, entry{[]string{app.Name}, func() desktop.App { return app }})
	}
}

// shellItem returns the shell's object for a name, or nil.
func shellItem(name string) (item *sdk.Object) {
	_ = sdk.SHCreateItemFromParsingName(sdk.Wide(name), 0, &sdk.IID_IShellItem, &item)
	return item
}

func displayName(item *sdk.Object, form uintptr) string {
	var name *uint16
	if item.Call(sdk.IShellItem_GetDisplayName, form, uintptr(unsafe.Pointer(&name))) != nil {
		return ""
	}
	defer windows.CoTaskMemFree(unsafe.Pointer(name))
	return windows.UTF16PtrToString(name)
}
