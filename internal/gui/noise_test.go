package gui_test

import (
	"fmt"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
)

func TestADeadClickBesideARestlessTextIsNoChange(t *testing.T) {
	const banner = "Stock is counted on Friday. Orders received after noon go out next week. "
	blink := func(text string) func(int) string {
		return func(i int) string { return []string{text, ""}[i%2] }
	}
	for name, c := range map[string]struct {
		period time.Duration
		text   func(tick int) string
	}{
		"a marquee": {150 * time.Millisecond, func(i int) string { return (banner + banner)[i%len(banner):][:30] }},
		"a slow marquee": {900 * time.Millisecond, func(i int) string {
			return string([]rune("欢迎使用本系统请勿关闭欢迎使用本系统请勿关闭")[i%11:][:8])
		}},
		"a blinker":      {400 * time.Millisecond, blink("New mail")},
		"a slow blinker": {time.Second, blink("未连接")},
		"a figure":       {2 * time.Second, func(i int) string { return fmt.Sprint("Memory usage: ", 40+i, " MB") }},
	} {
		for phase := time.Duration(0); phase < 2*c.period; phase += c.period / 4 {
			onForm(t, func(t *testing.T, f *form) {
				f.save.OnClick(1, nil)
				f.status.SetName(c.text(0))
				every(t, c.period, func(i int) { f.status.SetName(c.text(i)) })
				time.Sleep(phase)
				if result := f.Do(clickSave); result.Error != action.NoChange {
					t.Errorf("%s, at %v: %s", name, phase, action.Encode(result))
				}
			})
		}
	}
}

func TestATextThatComesOnceIsAnEffect(t *testing.T) {
	for _, stays := range []time.Duration{500 * time.Millisecond, time.Minute} {
		onForm(t, func(t *testing.T, f *form) {
			f.status.SetName("")
			f.save.OnClick(1, func() {
				f.status.SetName("Ticket 7")
				hide := time.AfterFunc(stays, func() { f.status.SetName("") })
				t.Cleanup(func() { hide.Stop() })
			})
			f.Want(clickSave, action.Changed)
		})
	}
}

func TestTheAnswerToASaveIsAwaited(t *testing.T) {
	onForm(t, func(t *testing.T, f *form) {
		f.name.SetValue("Ada")
		f.save.OnClick(1, func() {
			f.name.SetState(desktop.Disabled)
			f.status.SetName("Saving…")
			time.AfterFunc(time.Second, func() { f.status.SetName("Record saved") })
		})
		if result := f.Want(clickSave, action.Changed); result.Diff[0].Now != "Record saved" {
			t.Errorf("got %q", result.Changes)
		}
	})
}

func TestALateTextThatComesInStepsIsAnEffect(t *testing.T) {
	for _, steps := range [][]string{{"", "Page 2"}, {"Page", "Page 2"}, {"", "Page 1", "", "Page 2"}} {
		onForm(t, func(_ *testing.T, f *form) {
			f.status.SetName("Page 1")
			f.onSave(400*time.Millisecond, func() {
				for i, text := range steps {
					time.AfterFunc(time.Duration(i)*130*time.Millisecond, func() { f.status.SetName(text) })
				}
			})
			f.Want(clickSave, action.Changed)
		})
	}
}
