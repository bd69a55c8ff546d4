package win32

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"time"
	"unsafe"

	"deskbot/internal/desktop/win32/sdk"
)

const (
	pasteTime  = 2 * time.Second        // for a program to read the clipboard after Ctrl+V
	rereadTime = 150 * time.Millisecond // for one that reads it twice
	renderTime = time.Second            // after which the program that copied is asked for no further format

	largestClipboard = 128 << 20 // bytes
)

var errNotPasted = errors.New("the program did not read the clipboard")

// clip is the clipboard's contents in one format. Without bytes, it is a promise to render them on demand.
type clip struct {
	format uint32
	bytes  []byte
}

// paste enters text with Ctrl+V, and puts the clipboard back. The text is only promised, so that the request for it
// tells when the program has it: restoring the clipboard any sooner would paste the old contents.
func paste(ctx context.Context, holder, focus sdk.HWND, text string) error {
	saved, err := onThread(ctx, readClipboard)
	if err != nil {
		return errors.Join(errNotPasted, err)
	}
	wide, _ := binary.Append(nil, binary.LittleEndian, codeUnits(strings.ReplaceAll(text, "\n", "\r\n")+"\x00"))
	brokered := holder.Class() == storeFrameClass // the system reads the clipboard for the Store's programs
	var asked atomic.Bool
	read := make(chan struct{}, 1)
	owner, err := openWindow(windowSpec{handle: func(_ sdk.HWND, message uint32, _, _ uintptr) bool {
		// A clipboard manager would ask too, and Windows would then serve the program without telling us.
		reader := sdk.GetOpenClipboardWindow()
		if message == sdk.WM_RENDERFORMAT && asked.Load() && (reader == 0 || brokered || reader.PID() == focus.PID()) {
			clip{sdk.CF_UNICODETEXT, wide}.put()
			read <- struct{}{}
			asked.Store(false)
		}
		return message == sdk.WM_RENDERFORMAT
	}})
	if err != nil {
		return errors.Join(errNotPasted, err)
	}
	defer owner.close()
	if err := writeClipboard(owner.h, []clip{
		{format: sdk.CF_UNICODETEXT},
		// Old programs get the text in this locale's code page, which would otherwise be the keyboard's.
		{sdk.CF_LOCALE, binary.LittleEndian.AppendUint32(nil, sdk.GetSystemDefaultLCID())},
		{clipFormat("ExcludeClipboardContentFromMonitorProcessing"), make([]byte, 4)}, // no history, no cloud
	}); err != nil {
		return errors.Join(errNotPasted, err)
	}
	asked.Store(true)
	err = pressPaste(holder, read)
	if sdk.GetClipboardOwner() != owner.h { // the person has copied something newer
		return err
	}
	return cmp.Or(writeClipboard(owner.h, saved), err)
}

// pressPaste waits whatever the context says, because the keys cannot be taken back.
func pressPaste(holder sdk.HWND, read <-chan struct{}) error {
	if err := sendKeys(holder, keyEvent(sdk.VK_CONTROL, true), keyEvent('V', true), keyEvent('V', false),
		keyEvent(sdk.VK_CONTROL, false)); err != nil {
		return err
	}
	// The time counts from when the program is looking at its input; a busy one has not refused.
	for answers(context.Background(), holder) != nil && !sdk.IsHungAppWindow(holder) && len(read) == 0 {
		time.Sleep(burstPause)
	}
	select {
	case <-read:
		time.Sleep(rereadTime)
		return nil
	case <-time.After(pasteTime):
		return cmp.Or(answers(context.Background(), holder), errNotPasted)
	}
}

func clipFormat(name string) uint32 { return sdk.RegisterClipboardFormat(sdk.Wide(name)) }

// withClipboard waits its turn for the clipboard, which one program at a time can have open.
func withClipboard(owner sdk.HWND, use func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for deadline := time.Now().Add(answerTime); sdk.OpenClipboard(owner) != nil; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return fmt.Errorf("%s keeps the clipboard open",
				cmp.Or(executableOf(sdk.GetOpenClipboardWindow().PID()), "another program"))
		}
	}
	defer sdk.CloseClipboard()
	return use()
}

// readClipboard copies the formats that are worth keeping, as far as its limits allow.
func readClipboard(ctx context.Context) (clips []clip, err error) {
	err = withClipboard(0, func() error {
		var offered []uint32
		for format := sdk.EnumClipboardFormats(0); format != 0; format = sdk.EnumClipboardFormats(format) {
			offered = append(offered, format)
		}
		ctx, cancel := context.WithTimeout(ctx, renderTime)
		defer cancel()
		room := largestClipboard
		for i, format := range formatsToKeep(offered, clipFormat) {
			if i > 0 && ctx.Err() != nil {
				break
			}
			if bytes := clipBytes(format, room); len(bytes) > 0 {
				clips = append(clips, clip{format, bytes})
				room -= len(bytes)
			}
		}
		return nil
	})
	return clips, err
}

// clipBytes returns the clipboard's contents in a format, or nothing if they are larger than room.
func clipBytes(format uint32, room int) []byte {
	data := sdk.GetClipboardData(format)
	if format == sdk.CF_ENHMETAFILE {
		size := int(sdk.GetEnhMetaFileBits(data, 0, nil))
		if size > room {
			return nil
		}
		bytes := make([]byte, size)
		sdk.GetEnhMetaFileBits(data, uint32(len(bytes)), unsafe.SliceData(bytes))
		return bytes
	}
	if int(sdk.GlobalSize(data)) > room {
		return nil
	}
	address := sdk.GlobalLock(data)
	if address == 0 {
		return nil
	}
	defer sdk.GlobalUnlock(data)
	bytes := make([]byte, sdk.GlobalSize(data))
	sdk.CopyFromAddress(unsafe.SliceData(bytes), address, len(bytes))
	return bytes
}

func writeClipboard(owner sdk.HWND, clips []clip) error {
	return withClipboard(owner, func() error {
		if err := sdk.EmptyClipboard(); err != nil {
			return fmt.Errorf("emptying the clipboard: %w", err)
		}
		for _, c := range clips {
			c.put()
		}
		return nil
	})
}

func (c clip) put() {
	switch {
	case c.bytes == nil:
		sdk.SetClipboardData(c.format, 0)
	case c.format == sdk.CF_ENHMETAFILE:
		sdk.SetClipboardData(c.format, sdk.SetEnhMetaFileBits(uint32(len(c.bytes)), &c.bytes[0]))
	default:
		block := sdk.GlobalAlloc(sdk.GMEM_MOVEABLE, len(c.bytes))
		address := sdk.GlobalLock(block)
		if address == 0 {
			return
		}
		sdk.CopyToAddress(address, &c.bytes[0], len(c.bytes))
		sdk.GlobalUnlock(block)
		if sdk.SetClipboardData(c.format, block) == 0 {
			sdk.GlobalFree(block)
		}
	}
}
