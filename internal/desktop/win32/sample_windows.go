package win32

import (
	"bufio"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop/win32/sdk"
)

// sampleVariable makes a copy of this executable show the sample form. It is "stretched" for one that Windows scales.
const sampleVariable = "DESKBOT_SAMPLE"

// The names of the sample form's controls.
const (
	SampleButton = "Save"
	SampleField  = "Quantity"
)

// SampleRows is its grid, below the headings.
var SampleRows = [][]string{{"Item", "Stock"}, {"螺丝", "120"}, {"Washer", ""}}

// Sample is a form in another process, whose controls have no windows, so that only UI Automation tells of them.
type Sample struct {
	PID     int
	process *os.Process
	input   io.Closer // which the form watches, so that it ends with this process
	ended   chan struct{}

	mu     sync.Mutex
	events []string
}

// StartSample starts the form. It ends at Close, or with this process.
func StartSample(stretched bool) (*Sample, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	helper := exec.Command(self)
	helper.Env = append(os.Environ(), sampleVariable+"="+map[bool]string{false: "plain", true: "stretched"}[stretched])
	helper.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
	s := &Sample{ended: make(chan struct{})}
	if s.input, err = helper.StdinPipe(); err != nil {
		return nil, err
	}
	output, err := helper.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := helper.Start(); err != nil {
		return nil, err
	}
	s.PID, s.process = helper.Process.Pid, helper.Process
	go func() {
		defer close(s.ended)
		for lines := bufio.NewScanner(output); lines.Scan(); {
			s.mu.Lock()
			s.events = append(s.events, lines.Text())
			s.mu.Unlock()
		}
		_ = helper.Wait() // only frees the process
	}()
	return s, nil
}

// Events returns what the form says that it has received: "pressed NAME", "invoked NAME" and "set TEXT".
func (s *Sample) Events() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.events)
}

// Close ends the form.
func (s *Sample) Close() {
	_ = s.process.Kill() // or it has ended
	<-s.ended
}

// runSample shows the form until its input ends, and exits, if StartSample started this process.
func runSample() {
	mode := os.Getenv(sampleVariable)
	if mode == "" {
		return
	}
	_, err := Open()
	if err == nil {
		err = openSample(mode == "stretched")
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
	os.Exit(0)
}

func sampleParts() *part {
	grid := &part{kind: sdk.UIA_DataGridControlTypeId, name: "Stock list", box: image.Rect(20, 70, 260, 142)}
	for i, texts := range SampleRows {
		row := &part{kind: sdk.UIA_DataItemControlTypeId, box: image.Rect(20, 70+24*i, 260, 94+24*i)}
		for j, text := range texts {
			cell := &part{
				kind: sdk.UIA_CustomControlTypeId, name: fmt.Sprintf("%c%d", 'A'+j, i), value: text,
				box: image.Rect(20+120*j, row.box.Min.Y, 140+120*j, row.box.Max.Y),
			}
			if i == 0 {
				row.kind, cell.kind, cell.name = sdk.UIA_HeaderControlTypeId, sdk.UIA_HeaderItemControlTypeId, text
			}
			row.children = append(row.children, cell)
		}
		grid.children = append(grid.children, row)
	}
	return &part{children: []*part{
		{kind: sdk.UIA_EditControlTypeId, name: SampleField, box: image.Rect(20, 20, 180, 46)},
		grid,
		{kind: sdk.UIA_ButtonControlTypeId, name: SampleButton, box: image.Rect(280, 160, 340, 180)},
	}}
}

func openSample(stretched bool) error {
	var cookie sdk.Handle
	if err := sdk.CoIncrementMTAUsage(&cookie).Err(); err != nil {
		return err
	}
	keepExported(wineInterfaces...)
	owner := &provider{report: func(event string) { fmt.Println(strings.TrimSpace(event)) }}
	root := sampleParts()
	root.attach(owner, nil)
	_, err := openWindow(windowSpec{
		title: "deskbot self-test", style: sdk.WS_OVERLAPPEDWINDOW, bounds: image.Rect(80, 80, 480, 360), stretched: stretched,
		build: func(h sdk.HWND) {
			owner.window = h
			sdk.ShowWindow(h, sdk.SW_SHOWNOACTIVATE)
		},
		describe: func(h sdk.HWND, w, l uintptr) uintptr {
			if int32(l) != sdk.UiaRootObjectId {
				return 0
			}
			owner.mu.Lock()
			owner.origin = h.Client().Min
			owner.mu.Unlock()
			return sdk.UiaReturnRawElementProvider(h, w, l, root.interfaces[sdk.IID_IRawElementProviderSimple].address())
		},
		handle: func(h sdk.HWND, message uint32, _, l uintptr) bool {
			switch message {
			case sdk.WM_PAINT:
				repaint(h, func(dc sdk.Handle) {
					for _, p := range root.children {
						fill(dc, p.box, 0xffffff)
					}
				})
			case sdk.WM_LBUTTONDOWN:
				owner.report("pressed " + root.at(image.Pt(int(int16(l)), int(int16(l>>16)))).name)
			default:
				return false
			}
			return true
		},
	})
	return err
}
