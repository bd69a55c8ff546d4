package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"deskbot/internal/testbed"
)

func wineJobs() []job {
	windowsPath := func(d *testbed.Desk, name string) string { return d.Platform.Path(filepath.Join(d.Workspace, name)) }
	files := func(d *testbed.Desk) {
		d.Write("old.txt", "old")
		d.Write("keep.txt", "keep")
		// It starts with an empty view. The button of drive Z: opens one of the folder above its working folder.
		below := d.For(d.T)
		below.Workspace = filepath.Dir(d.Write("archive/2025.txt", "2025"))
		window := fmt.Sprint(below.StartWindows("winefile").Window)
		viewing := func() bool { return strings.Contains(d.Tool("xdotool", "getwindowname", window), "[") }
		d.Await("the empty view", viewing)
		d.Tool("xdotool", "mousemove", "--window", window, "140", "86", "sleep", "0.2", "click", "1")
		d.Await("the drive's view", func() bool { return !viewing() })
	}
	return []job{
		{name: "notepad-write", wine: true, start: func(d *testbed.Desk) (string, judge) {
			d.StartWindows("notepad")
			return "In Notepad, write Order 4711 and save it as " + windowsPath(d, "order.txt"), holds(d, "order.txt", "Order 4711")
		}},
		{name: "notepad-edit", wine: true, start: func(d *testbed.Desk) (string, judge) {
			d.Write("prices.txt", "\ufeff螺栓 4\r\n螺母 9")
			d.StartWindows("notepad", windowsPath(d, "prices.txt"))
			return "把记事本里螺母的价格改成 12，然后保存。", holds(d, "prices.txt", "螺栓 4\n螺母 12")
		}},
		{name: "wordpad-write", wine: true, start: func(d *testbed.Desk) (string, judge) {
			d.StartWindows(`C:\Program Files\Windows NT\Accessories\wordpad.exe`)
			return "In Wordpad, write Dear customer and save it as " + windowsPath(d, "letter.rtf"), whether(func() bool {
				saved, _ := os.ReadFile(filepath.Join(d.Workspace, "letter.rtf"))
				return strings.HasPrefix(string(saved), `{\rtf`) && strings.Contains(string(saved), "Dear customer")
			})
		}},
		{name: "winefile-rename", wine: true, start: func(d *testbed.Desk) (string, judge) {
			files(d)
			return "In the file manager, rename old.txt to new.txt.", all(holds(d, "new.txt", "old"), absent(d, "old.txt"), holds(d, "keep.txt", "keep"))
		}},
		{name: "winefile-copy", wine: true, start: func(d *testbed.Desk) (string, judge) {
			files(d)
			return "In the file manager, copy keep.txt to twin.txt.", all(holds(d, "twin.txt", "keep"), holds(d, "keep.txt", "keep"))
		}},
	}
}
