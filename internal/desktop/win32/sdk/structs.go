//nolint:revive // the names are Microsoft's, and so is their documentation
package sdk

import "unsafe"

// A field has the header's name with a capital, or says in its tag what the header calls it. A union is declared as
// the member that deskbot uses.

type GUID struct {
	Data1 uint32  `c:"Data1"`
	Data2 uint16  `c:"Data2"`
	Data3 uint16  `c:"Data3"`
	Data4 [8]byte `c:"Data4"`
}

type POINT struct{ X, Y int32 }

type RECT struct{ Left, Top, Right, Bottom int32 }

type MSG struct {
	Hwnd           HWND
	Message        uint32
	WParam, LParam uintptr
	Time           uint32
	Pt             POINT
}

type WNDCLASSEXW struct {
	CbSize, Style                            uint32
	LpfnWndProc                              uintptr
	CbClsExtra, CbWndExtra                   int32
	HInstance, HIcon, HCursor, HbrBackground Handle
	LpszMenuName, LpszClassName              *uint16
	HIconSm                                  Handle
}

type MONITORINFO struct {
	CbSize            uint32
	RcMonitor, RcWork RECT
	DwFlags           uint32
}

type GUITHREADINFO struct {
	CbSize, Flags                                                              uint32
	HwndActive, HwndFocus, HwndCapture, HwndMenuOwner, HwndMoveSize, HwndCaret HWND
	RcCaret                                                                    RECT
}

type MENUBARINFO struct {
	CbSize   uint32
	RcBar    RECT
	HMenu    Handle
	HwndMenu HWND
	_        int32
}

type MENUITEMINFOW struct {
	CbSize, FMask, FType, FState, WID    uint32
	HSubMenu, HbmpChecked, HbmpUnchecked Handle
	DwItemData                           uintptr
	DwTypeData                           *uint16
	Cch                                  uint32
	HbmpItem                             Handle
}

type BITMAPINFOHEADER struct {
	BiSize                           uint32
	BiWidth, BiHeight                int32
	BiPlanes, BiBitCount             uint16
	BiCompression, BiSizeImage       uint32
	BiXPelsPerMeter, BiYPelsPerMeter int32
	BiClrUsed, BiClrImportant        uint32
}

// INPUT keeps its union as plain words. Go need not copy the padding of one member, where the other has a field.
type INPUT struct {
	Type  uint32
	Union [4]uint64 `c:"mi"`
}

func (i *INPUT) Mouse() *MOUSEINPUT    { return (*MOUSEINPUT)(unsafe.Pointer(&i.Union)) }
func (i *INPUT) Keyboard() *KEYBDINPUT { return (*KEYBDINPUT)(unsafe.Pointer(&i.Union)) }

type MOUSEINPUT struct {
	Dx, Dy, MouseData int32
	DwFlags, Time     uint32
	DwExtraInfo       uintptr
}

type KEYBDINPUT struct {
	WVk, WScan    uint16
	DwFlags, Time uint32
	DwExtraInfo   uintptr
}

type MSLLHOOKSTRUCT struct {
	Pt                     POINT
	MouseData, Flags, Time uint32
	DwExtraInfo            uintptr
}

type KBDLLHOOKSTRUCT struct {
	VkCode, ScanCode, Flags, Time uint32
	DwExtraInfo                   uintptr
}

type LASTINPUTINFO struct{ CbSize, DwTime uint32 }

type WTSINFOEXW struct {
	_            [3]uint32
	SessionState int32 `c:"Data.WTSInfoExLevel1.SessionState"`
	SessionFlags int32 `c:"Data.WTSInfoExLevel1.SessionFlags"`
	_            [212]byte
}

type REASON_CONTEXT struct {
	Version uint32  `c:"Version"`
	Flags   uint32  `c:"Flags"`
	Reason  *uint16 `c:"Reason.SimpleReasonString"`
	_       [2]uintptr
}

type NOTIFYICONDATAW struct {
	CbSize                        uint32
	HWnd                          HWND
	UID, UFlags, UCallbackMessage uint32
	HIcon                         Handle
	SzTip                         [128]uint16
	_                             [680]byte
}

type SHELLEXECUTEINFOW struct {
	CbSize, FMask                             uint32
	Hwnd                                      HWND
	LpVerb, LpFile, LpParameters, LpDirectory *uint16
	NShow                                     int32
	_                                         [6]uintptr
	HProcess                                  uintptr
}

type VARIANT struct {
	Vt    uint16
	_     [3]uint16
	Value uint64 `c:"llVal"`
	_     uintptr
}

type SAFEARRAY struct {
	CDims, FFeatures   uint16
	CbElements, CLocks uint32
	PvData             *byte
	Length             uint32 `c:"rgsabound[0].cElements"`
	_                  int32
}

// The items of the common controls live in the control's own process, so their pointers are plain numbers.

type TCITEMW struct {
	Mask, DwState, DwStateMask uint32
	PszText                    uintptr
	CchTextMax, IImage         int32
	LParam                     uintptr
}

type HDITEMW struct {
	Mask            uint32
	Cxy             int32
	PszText, Hbm    uintptr
	CchTextMax, Fmt int32
	_               [5]uintptr
}

type LVITEMW struct {
	Mask               uint32
	IItem, ISubItem    int32
	State, StateMask   uint32
	PszText            uintptr
	CchTextMax, IImage int32
	_                  [6]uintptr
}

type TTTOOLINFOW struct {
	CbSize, UFlags  uint32
	Hwnd, UId       uintptr
	Rect            RECT
	Hinst, LpszText uintptr
	_               [2]uintptr
}

type LVHITTESTINFO struct {
	Pt                      POINT
	Flags                   uint32
	IItem, ISubItem, IGroup int32
}

type TVITEMW struct {
	Mask                                          uint32
	HItem                                         uintptr
	State, StateMask                              uint32
	PszText                                       uintptr
	CchTextMax, IImage, ISelectedImage, CChildren int32
	LParam                                        uintptr
}
