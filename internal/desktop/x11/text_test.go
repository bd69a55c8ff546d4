//go:build linux

package x11_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"deskbot/internal/desktop"
	"deskbot/internal/testbed"
)

const mixed = "Good day! #+ @z admin@10 é€ß Привет 客户 😀"

// enter clicks a field of the form, enters text, and waits until the field holds it.
func (r *rig) enter(form *testbed.Program, label, text string, opts desktop.TextOptions) {
	r.t.Helper()
	in := r.input(r.active(form))
	r.click(in, desktop.Left, form.State().Centre(label))
	before := form.State().Fields[label]
	r.press(in, desktop.Ctrl, desktop.End)
	r.press(in, desktop.End)
	r.check(in.Text(r.ctx, text, opts))
	form.AwaitField(label, before+text)
}

func (r *rig) copy(target string, content []byte) {
	r.t.Helper()
	r.desk.Spawn("xclip", "-quiet", "-selection", "clipboard", "-t", target, r.desk.Write("copied", string(content)))
	r.awaitClipboard(target, content)
}

func (r *rig) awaitClipboard(target string, content []byte) {
	r.t.Helper()
	r.desk.Await("the clipboard's content", func() bool {
		return r.desk.Finish(r.desk.Exec("xclip", "-o", "-selection", "clipboard", "-t", target)).Stdout == string(content)
	})
}

func TestTextIsExactUnderAnyLayout(t *testing.T) {
	for _, toolkit := range []string{"gtk", "qt", "tk"} {
		t.Run(toolkit, func(t *testing.T) {
			r := newRig(t)
			form, _ := r.start(toolkit)
			for _, layout := range []string{"us", "fr", "de", "ru"} {
				r.desk.Tool("setxkbmap", layout)
				r.enter(form, "Name", "Good day! yz 10<", desktop.TextOptions{})
				r.enter(form, "Notes", mixed+"\n\tend", desktop.TextOptions{})
			}
		})
	}
}

func TestTextReachesATerminal(t *testing.T) {
	r := newRig(t)
	_, w := r.start("xterm", "-e", "sh", "-c", "cat > typed")
	if !w.Terminal {
		t.Errorf("xterm is not marked as a terminal: %+v", w)
	}
	in := r.input(w)
	r.check(in.Text(r.ctx, "plain ", desktop.TextOptions{}))
	r.check(in.Text(r.ctx, mixed, desktop.TextOptions{}))
	r.press(in, desktop.Enter)
	r.desk.Await("the line", func() bool {
		typed, _ := os.ReadFile(filepath.Join(r.desk.Workspace, "typed"))
		return string(typed) == "plain "+mixed+"\n"
	})
}

// tapCode presses a key as a person would. xdotool would choose the first layout for it.
func (r *rig) tapCode(code byte) {
	r.t.Helper()
	x, err := xgb.NewConnDisplay(r.desk.Display)
	r.check(err)
	defer x.Close()
	r.check(xtest.Init(x))
	for _, event := range []byte{xproto.KeyPress, xproto.KeyRelease} {
		r.check(xtest.FakeInputChecked(x, event, code, 0, 0, 0, 0, 0).Check())
	}
}

func TestTextIgnoresCapsLockHeldKeysAndTheSecondLayout(t *testing.T) {
	r := newRig(t)
	form, w := r.start("gtk")
	r.desk.Tool("setxkbmap", "us,de", "-option", "grp:alt_shift_toggle")
	in := r.input(w)
	r.press(in, desktop.Alt, desktop.Shift)
	r.press(in, desktop.CapsLock)
	r.desk.Tool("xdotool", "keydown", "ctrl")
	r.check(in.Text(r.ctx, "Lazy 1", desktop.TextOptions{}))
	form.AwaitField("Name", "Lazy 1")

	r.tapCode(34) // ü in the second layout, with Caps Lock still on and Ctrl no longer held
	form.AwaitField("Name", "Lazy 1Ü")

	r.press(in, "ü") // a key means the same whatever Caps Lock says, and leaves it on
	r.tapCode(34)
	form.AwaitField("Name", "Lazy 1ÜüÜ")
}

func TestSecretsNeverTouchTheClipboard(t *testing.T) {
	eachToolkit(t, func(t *testing.T, r *rig, toolkit string) {
		form, w := r.start(toolkit)
		// xclip ends as soon as it loses the clipboard.
		owner := r.desk.Spawn("xclip", "-quiet", "-selection", "clipboard", r.desk.Write("copied", "old"))
		r.awaitClipboard("UTF8_STRING", []byte("old"))

		r.enter(form, "Password", "pä$$ 天地玄黄宇宙洪荒日月盈昃辰宿列张寒来暑往秋收冬藏", desktop.TextOptions{Secret: true})
		if owner.Exited() {
			t.Error("the clipboard was taken")
		}
		if strings.Contains(r.desk.Tool("xkbcomp", r.desk.Display, "-"), "U85CF") {
			t.Error("the keymap still holds a character of the secret")
		}
		if err := r.input(w).Text(r.ctx, "a\nb", desktop.TextOptions{Secret: true}); !errors.Is(err, desktop.ErrUnsupported) {
			t.Errorf("a secret with a line break: %v", err)
		}
	})
}

func TestTheClipboardComesBackAndIsNeverPasted(t *testing.T) {
	eachToolkit(t, func(_ *testing.T, r *rig, toolkit string) {
		form, _ := r.start(toolkit)
		r.copy("UTF8_STRING", []byte("old"))
		r.enter(form, "Remark", "晚到", desktop.TextOptions{})
		r.enter(form, "Account", "拒绝 paste", desktop.TextOptions{})
		r.awaitClipboard("UTF8_STRING", []byte("old"))

		picture := make([]byte, 3<<20) // large enough to travel piece by piece
		_, _ = rand.NewChaCha8([32]byte{}).Read(picture)
		r.copy("image/png", picture)
		r.enter(form, "客户名称", "张三", desktop.TextOptions{})
		r.enter(form, "Notes", strings.Repeat("长文 text 😀\n", 200), desktop.TextOptions{})
		r.awaitClipboard("image/png", picture)
	})
}

func TestTheClipboardKeepsAllItsTargets(t *testing.T) {
	r := newRig(t)
	form, w := r.start("qt")
	in := r.input(w)
	r.enter(form, "Notes", "copied", desktop.TextOptions{})
	r.press(in, desktop.Ctrl, "a")
	r.press(in, desktop.Ctrl, "c")
	r.awaitClipboard("UTF8_STRING", []byte("copied"))
	html := r.desk.Tool("xclip", "-o", "-selection", "clipboard", "-t", "text/html")

	r.enter(form, "Name", "张三", desktop.TextOptions{})
	r.press(in, desktop.Ctrl, "v")
	form.AwaitField("Name", "张三copied")
	r.awaitClipboard("text/html", []byte(html))
}

func TestTextGoesToNoOtherWindow(t *testing.T) {
	r := newRig(t)
	_, w := r.start("gtk")
	chat, _ := r.start("gtk", "title=Chat")
	for _, text := range []string{"typed", "粘贴"} {
		if err := r.input(w).Text(r.ctx, text, desktop.TextOptions{}); !errors.Is(err, desktop.ErrFocusLost) {
			t.Errorf("%s: %v", text, err)
		}
	}
	r.enter(chat, "Name", "only this", desktop.TextOptions{})
	chat.AwaitField("Name", "only this")
}

func TestPastingIntoAHungProgramEndsWithItsContext(t *testing.T) {
	r := newRig(t)
	form, w := r.start("gtk")
	r.copy("UTF8_STRING", []byte("old"))
	form.Freeze()
	ctx, cancel := context.WithTimeout(r.ctx, time.Second)
	defer cancel()
	if err := r.input(w).Text(ctx, "张三", desktop.TextOptions{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	r.press(r.input(w), desktop.End)
	form.Thaw()
	r.enter(form, "Notes", "later", desktop.TextOptions{})
	if name := form.State().Fields["Name"]; name != "" {
		t.Errorf("the late paste entered %q", name)
	}
}
