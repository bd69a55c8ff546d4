//nolint:gocritic // mkwinsyscall reads these lines, and takes no space after the slashes
package sdk

// Windows and monitors.

//sys	EnumWindows(callback uintptr, context uintptr) (ok bool) = user32.EnumWindows
//sys	EnumDisplayMonitors(dc Handle, clip *RECT, callback uintptr, context uintptr) (ok bool) = user32.EnumDisplayMonitors
//sys	GetMonitorInfo(monitor Handle, info *MONITORINFO) (ok bool) = user32.GetMonitorInfoW
//sys	MonitorFromWindow(h HWND, flags uint32) (monitor Handle) = user32.MonitorFromWindow
//sys	GetDpiForMonitor(monitor Handle, kind uint32, x *uint32, y *uint32) (result HRESULT) = shcore.GetDpiForMonitor
//sys	GetDpiForWindow(h HWND) (dpi uint32) = user32.GetDpiForWindow
//sys	SetProcessDpiAwarenessContext(context int) (err error) = user32.SetProcessDpiAwarenessContext?
//sys	SetThreadDpiAwarenessContext(context Handle) (previous Handle) = user32.SetThreadDpiAwarenessContext
//sys	GetThreadDpiAwarenessContext() (context Handle) = user32.GetThreadDpiAwarenessContext
//sys	GetWindowDpiAwarenessContext(h HWND) (context Handle) = user32.GetWindowDpiAwarenessContext
//sys	GetAwarenessFromDpiAwarenessContext(context Handle) (awareness int32) = user32.GetAwarenessFromDpiAwarenessContext
//sys	GetSystemMetrics(index int32) (value int32) = user32.GetSystemMetrics
//sys	GetSystemMetricsForDpi(index int32, dpi uint32) (value int32) = user32.GetSystemMetricsForDpi
//sys	GetForegroundWindow() (h HWND) = user32.GetForegroundWindow
//sys	GetWindow(h HWND, relation uint32) (related HWND) = user32.GetWindow
//sys	GetAncestor(h HWND, relation uint32) (ancestor HWND) = user32.GetAncestor
//sys	FindWindowEx(parent HWND, after HWND, class *uint16, title *uint16) (h HWND) = user32.FindWindowExW
//sys	WindowFromPoint(point uintptr) (h HWND) = user32.WindowFromPoint
//sys	ChildWindowFromPointEx(parent HWND, point uintptr, flags uint32) (h HWND) = user32.ChildWindowFromPointEx
//sys	GetWindowLong(h HWND, index int32) (value uint32) = user32.GetWindowLongW
//sys	GetClassLong(h HWND, index int32) (value uint32) = user32.GetClassLongW
//sys	GetClassName(h HWND, name *uint16, size int32) (length int32) = user32.GetClassNameW
//sys	RealGetWindowClass(h HWND, name *uint16, size int32) (length int32) = user32.RealGetWindowClassW
//sys	InternalGetWindowText(h HWND, text *uint16, size int32) (length int32) = user32.InternalGetWindowText
//sys	GetWindowThreadProcessId(h HWND, pid *uint32) (thread uint32) = user32.GetWindowThreadProcessId
//sys	GetGUIThreadInfo(thread uint32, info *GUITHREADINFO) (ok bool) = user32.GetGUIThreadInfo
//sys	GetWindowRect(h HWND, rect *RECT) (ok bool) = user32.GetWindowRect
//sys	GetClientRect(h HWND, rect *RECT) (ok bool) = user32.GetClientRect
//sys	MapWindowRect(from HWND, to HWND, rect *RECT, points uint32) = user32.MapWindowPoints
//sys	GetLayeredWindowAttributes(h HWND, key *uint32, alpha *byte, flags *uint32) (ok bool) = user32.GetLayeredWindowAttributes
//sys	DwmGetWindowAttribute(h HWND, attribute uint32, value unsafe.Pointer, size uintptr) (result HRESULT) = dwmapi.DwmGetWindowAttribute
//sys	IsWindow(h HWND) (is bool) = user32.IsWindow
//sys	IsWindowUnicode(h HWND) (is bool) = user32.IsWindowUnicode
//sys	IsChild(parent HWND, h HWND) (is bool) = user32.IsChild
//sys	IsHungAppWindow(h HWND) (is bool) = user32.IsHungAppWindow
//sys	HungWindowFromGhostWindow(ghost HWND) (h HWND, err error) = user32.HungWindowFromGhostWindow?
//sys	GetWindowDisplayAffinity(h HWND, affinity *uint32) (ok bool) = user32.GetWindowDisplayAffinity
//sys	SetForegroundWindow(h HWND) (ok bool) = user32.SetForegroundWindow
//sys	SwitchToThisWindow(h HWND, byKeyboard bool) = user32.SwitchToThisWindow
//sys	AttachThreadInput(thread uint32, to uint32, attach bool) (ok bool) = user32.AttachThreadInput
//sys	SetWindowPos(h HWND, after int, x int, y int, width int, height int, flags uint32) (err error) = user32.SetWindowPos

// Messages, and windows of our own.

//sys	PostMessage(h HWND, message uint32, w uintptr, l uintptr) (err error) = user32.PostMessageW
//sys	PostThreadMessage(thread uint32, message uint32, w uintptr, l uintptr) (err error) = user32.PostThreadMessageW
//sys	SendMessageTimeout(h HWND, message uint32, w uintptr, l uintptr, flags uint32, milliseconds uint32, answer *uintptr) (err error) = user32.SendMessageTimeoutW
//sys	RegisterWindowMessage(name *uint16) (message uint32) = user32.RegisterWindowMessageW
//sys	GetMessage(message *MSG, h HWND, first uint32, last uint32) (status int32) = user32.GetMessageW
//sys	PeekMessage(message *MSG, h HWND, first uint32, last uint32, flags uint32) (found bool) = user32.PeekMessageW
//sys	TranslateMessage(message *MSG) = user32.TranslateMessage
//sys	DispatchMessage(message *MSG) = user32.DispatchMessageW
//sys	DefWindowProc(h HWND, message uint32, w uintptr, l uintptr) (answer uintptr) = user32.DefWindowProcW
//sys	SetTimer(h HWND, id uintptr, milliseconds uint32, callback uintptr) (timer uintptr) = user32.SetTimer
//sys	PostQuitMessage(status int32) = user32.PostQuitMessage
//sys	RegisterClassEx(class *WNDCLASSEXW) (err error) = user32.RegisterClassExW
//sys	CreateWindowEx(exStyle uint32, class *uint16, title *uint16, style uint32, x int, y int, width int, height int, parent HWND, menu Handle, instance Handle, context uintptr) (h HWND, err error) = user32.CreateWindowExW
//sys	ShowWindow(h HWND, command int32) = user32.ShowWindow
//sys	UpdateWindow(h HWND) = user32.UpdateWindow
//sys	SetFocus(h HWND) = user32.SetFocus
//sys	ValidateRect(h HWND, rect *RECT) = user32.ValidateRect
//sys	GetModuleHandle(name *uint16) (module Handle) = kernel32.GetModuleHandleW
//sys	LoadCursor(instance Handle, name uintptr) (cursor Handle) = user32.LoadCursorW
//sys	LoadImage(instance Handle, name uintptr, kind uint32, width int32, height int32, flags uint32) (picture Handle) = user32.LoadImageW
//sys	Shell_NotifyIcon(message uint32, data *NOTIFYICONDATAW) (ok bool) = shell32.Shell_NotifyIconW

// Menus.

//sys	GetMenu(h HWND) (menu Handle) = user32.GetMenu
//sys	GetMenuBarInfo(h HWND, object int32, item int32, info *MENUBARINFO) (ok bool) = user32.GetMenuBarInfo
//sys	GetMenuItemCount(menu Handle) (count int32) = user32.GetMenuItemCount
//sys	GetMenuItemInfo(menu Handle, item int, byPosition bool, info *MENUITEMINFOW) (ok bool) = user32.GetMenuItemInfoW
//sys	GetMenuItemRect(h HWND, menu Handle, item int, rect *RECT) (ok bool) = user32.GetMenuItemRect
//sys	CreateMenu() (menu Handle) = user32.CreateMenu
//sys	CreatePopupMenu() (menu Handle) = user32.CreatePopupMenu
//sys	SetMenu(h HWND, menu Handle) = user32.SetMenu
//sys	AppendMenu(menu Handle, flags uint32, id uintptr, text *uint16) = user32.AppendMenuW
//sys	TrackPopupMenuEx(menu Handle, flags uint32, x int32, y int32, h HWND, avoid uintptr) (chosen uint32) = user32.TrackPopupMenuEx
//sys	DestroyMenu(menu Handle) = user32.DestroyMenu

// Pictures.

//sys	GetDC(h HWND) (dc Handle, err error) = user32.GetDC
//sys	GetWindowDC(h HWND) (dc Handle, err error) = user32.GetWindowDC
//sys	ReleaseDC(h HWND, dc Handle) = user32.ReleaseDC
//sys	PrintWindow(h HWND, dc Handle, flags uint32) (err error) = user32.PrintWindow
//sys	FillRect(dc Handle, rect *RECT, brush Handle) = user32.FillRect
//sys	DrawText(dc Handle, text *uint16, length int32, rect *RECT, format uint32) = user32.DrawTextW
//sys	CreateCompatibleDC(like Handle) (dc Handle, err error) = gdi32.CreateCompatibleDC
//sys	CreateDIBSection(dc Handle, header *BITMAPINFOHEADER, usage uint32, pixels **byte, section Handle, offset uint32) (bitmap Handle, err error) = gdi32.CreateDIBSection
//sys	CreateSolidBrush(colour uint32) (brush Handle) = gdi32.CreateSolidBrush
//sys	CreateFont(height int, width int, escapement int, orientation int, weight int, italic bool, underline bool, strikeOut bool, charset uint32, precision uint32, clipping uint32, quality uint32, family uint32, face *uint16) (font Handle) = gdi32.CreateFontW
//sys	SelectObject(dc Handle, object Handle) (previous Handle) = gdi32.SelectObject
//sys	SetTextColor(dc Handle, colour uint32) = gdi32.SetTextColor
//sys	SetBkMode(dc Handle, mode int32) = gdi32.SetBkMode
//sys	BitBlt(to Handle, x int, y int, width int, height int, from Handle, fromX int, fromY int, operation uint32) (err error) = gdi32.BitBlt
//sys	GdiFlush() = gdi32.GdiFlush
//sys	DeleteObject(object Handle) = gdi32.DeleteObject
//sys	DeleteDC(dc Handle) = gdi32.DeleteDC

// Input.

//sys	SendInput(count int, events *INPUT, size uintptr) (sent uint32, err error) [failretval!=uint32(count)] = user32.SendInput
//sys	GetCursorPos(point *POINT) (err error) = user32.GetCursorPos
//sys	SetCursorPos(x int, y int) (err error) = user32.SetCursorPos
//sys	GetAsyncKeyState(key uint16) (state int16) = user32.GetAsyncKeyState
//sys	GetKeyState(key uint16) (state int16) = user32.GetKeyState
//sys	GetKeyboardState(state *[256]byte) (ok bool) = user32.GetKeyboardState
//sys	SetKeyboardState(state *[256]byte) (ok bool) = user32.SetKeyboardState
//sys	GetKeyboardLayout(thread uint32) (layout Handle) = user32.GetKeyboardLayout
//sys	VkKeyScanEx(character uint16, layout Handle) (key int16) = user32.VkKeyScanExW
//sys	MapVirtualKeyEx(code uint16, mapping uint32, layout Handle) (mapped uint32) = user32.MapVirtualKeyExW
//sys	ToUnicodeEx(key uint32, scan uint32, state *[256]byte, text *uint16, size int32, flags uint32, layout Handle) (length int32) = user32.ToUnicodeEx
//sys	GetLastInputInfo(info *LASTINPUTINFO) (ok bool) = user32.GetLastInputInfo
//sys	GetTickCount() (milliseconds uint32) = kernel32.GetTickCount
//sys	GetDoubleClickTime() (milliseconds uint32) = user32.GetDoubleClickTime
//sys	SetWindowsHookEx(kind int32, callback uintptr, module Handle, thread uint32) (hook Handle, err error) = user32.SetWindowsHookExW
//sys	UnhookWindowsHookEx(hook Handle) = user32.UnhookWindowsHookEx
//sys	CallNextHookEx(hook Handle, code int32, w uintptr, l unsafe.Pointer) (answer uintptr) = user32.CallNextHookEx
//sys	ImmGetDefaultIMEWnd(h HWND) (ime HWND) = imm32.ImmGetDefaultIMEWnd

// The clipboard.

//sys	OpenClipboard(owner HWND) (err error) = user32.OpenClipboard
//sys	CloseClipboard() = user32.CloseClipboard
//sys	EmptyClipboard() (err error) = user32.EmptyClipboard
//sys	EnumClipboardFormats(after uint32) (format uint32) = user32.EnumClipboardFormats
//sys	GetClipboardData(format uint32) (data Handle) = user32.GetClipboardData
//sys	SetClipboardData(format uint32, data Handle) (kept Handle) = user32.SetClipboardData
//sys	RegisterClipboardFormat(name *uint16) (format uint32) = user32.RegisterClipboardFormatW
//sys	GetClipboardOwner() (h HWND) = user32.GetClipboardOwner
//sys	GetOpenClipboardWindow() (h HWND) = user32.GetOpenClipboardWindow
//sys	GetEnhMetaFileBits(drawing Handle, size uint32, bytes *byte) (length uint32) = gdi32.GetEnhMetaFileBits
//sys	SetEnhMetaFileBits(size uint32, bytes *byte) (drawing Handle) = gdi32.SetEnhMetaFileBits
//sys	GlobalAlloc(flags uint32, size int) (block Handle) = kernel32.GlobalAlloc
//sys	GlobalSize(block Handle) (size uintptr) = kernel32.GlobalSize
//sys	GlobalLock(block Handle) (address uintptr) = kernel32.GlobalLock
//sys	GlobalUnlock(block Handle) = kernel32.GlobalUnlock
//sys	GlobalFree(block Handle) = kernel32.GlobalFree
//sys	CopyFromAddress(to *byte, from uintptr, size int) = ntdll.RtlMoveMemory
//sys	CopyToAddress(to uintptr, from *byte, size int) = ntdll.RtlMoveMemory
//sys	GetSystemDefaultLCID() (locale uint32) = kernel32.GetSystemDefaultLCID

// Sessions and processes.

//sys	OpenInputDesktop(flags uint32, inherit bool, access uint32) (desktop Handle) = user32.OpenInputDesktop
//sys	GetThreadDesktop(thread uint32) (desktop Handle) = user32.GetThreadDesktop
//sys	CloseDesktop(desktop Handle) = user32.CloseDesktop
//sys	GetUserObjectInformation(object Handle, index int32, value *uint16, size uint32, needed *uint32) (ok bool) = user32.GetUserObjectInformationW
//sys	WTSQuerySessionInformation(server Handle, session uint32, class uint32, info **WTSINFOEXW, size *uint32) (ok bool) = wtsapi32.WTSQuerySessionInformationW
//sys	PowerCreateRequest(reason *REASON_CONTEXT) (request windows.Handle, err error) [failretval==windows.InvalidHandle] = kernel32.PowerCreateRequest
//sys	PowerSetRequest(request windows.Handle, kind uint32) (ok bool) = kernel32.PowerSetRequest
//sys	GetConsoleWindow() (h HWND) = kernel32.GetConsoleWindow
//sys	GetConsoleProcessList(pids *uint32, size uint32) (count uint32) = kernel32.GetConsoleProcessList
//sys	AllocConsoleWithOptions(options uintptr, outcome uintptr) (failure error) = kernel32.AllocConsoleWithOptions?
//sys	FreeConsole() = kernel32.FreeConsole
//sys	VirtualAllocEx(process windows.Handle, near uintptr, size uintptr, kind uint32, protection uint32) (address uintptr, err error) = kernel32.VirtualAllocEx
//sys	VirtualFreeEx(process windows.Handle, address uintptr, size uintptr, kind uint32) = kernel32.VirtualFreeEx
//sys	ShellExecuteEx(info *SHELLEXECUTEINFOW) (err error) = shell32.ShellExecuteExW

// COM.

//sys	CoIncrementMTAUsage(cookie *Handle) (result HRESULT) = ole32.CoIncrementMTAUsage
//sys	CoMarshalInterThreadInterfaceInStream(iid *GUID, object uintptr, stream **Object) (result HRESULT) = ole32.CoMarshalInterThreadInterfaceInStream
//sys	CoCreateInstance(class *GUID, outer uintptr, context uint32, iid *GUID, object **Object) (result HRESULT) = ole32.CoCreateInstance
//sys	SysAllocString(text *uint16) (bstr uintptr) = oleaut32.SysAllocString
//sys	SysFreeString(bstr uintptr) = oleaut32.SysFreeString
//sys	SysStringLen(bstr *uint16) (length uint32) = oleaut32.SysStringLen
//sys	SafeArrayCreateVector(kind uint16, first int32, length int) (array uintptr) = oleaut32.SafeArrayCreateVector
//sys	VariantClear(value *VARIANT) = oleaut32.VariantClear
//sys	LoadTypeLibEx(path *uint16, registration int32, library **Object) (result HRESULT) = oleaut32.LoadTypeLibEx
//sys	SafeArrayPutElement(array uintptr, index *int32, element uintptr) (result HRESULT) = oleaut32.SafeArrayPutElement
//sys	UiaReturnRawElementProvider(h HWND, w uintptr, l uintptr, provider uintptr) (answer uintptr) = uiautomationcore.UiaReturnRawElementProvider
//sys	UiaHostProviderFromHwnd(h HWND, provider *uintptr) (result HRESULT) = uiautomationcore.UiaHostProviderFromHwnd
//sys	AccessibleObjectFromWindow(h HWND, id int32, iid *GUID, object **Object) (result HRESULT) = oleacc.AccessibleObjectFromWindow
//sys	AccessibleChildren(parent *Object, first int, count int, children *VARIANT, obtained *int32) (result HRESULT) = oleacc.AccessibleChildren
//sys	SHCreateItemFromParsingName(name *uint16, context uintptr, iid *GUID, item **Object) (result HRESULT) = shell32.SHCreateItemFromParsingName

// Nothing is declared here in Go; the linter lets a file be excused only as far as its last declaration.
var _ HWND
