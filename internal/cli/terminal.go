package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/term"

	"deskbot/internal/lang"
)

// terminal is where progress and prompts go. Whatever it prints stays text: no escape sequence gets through.
type terminal struct {
	lang        lang.Lang
	in          *os.File
	out         io.Writer
	interactive bool // a person can be asked
	redraws     bool // out is a terminal that takes escape sequences
	colours     bool

	asking sync.Mutex
	lines  func() <-chan string // typed lines; nothing reads standard input before the first question

	mu  sync.Mutex
	bar bool // the last line is a progress bar
}

func newTerminal(in, out *os.File) *terminal {
	t := &terminal{lang: lang.User(), in: in, out: out, interactive: term.IsTerminal(int(in.Fd()))}
	t.redraws = term.IsTerminal(int(out.Fd())) && os.Getenv("TERM") != "dumb" && enableEscapes(out)
	t.colours = t.redraws && os.Getenv("NO_COLOR") == ""
	t.lines = sync.OnceValue(func() <-chan string {
		lines := make(chan string, 16)
		go func() {
			defer close(lines)
			for scanner := bufio.NewScanner(in); scanner.Scan(); {
				lines <- scanner.Text()
			}
		}()
		return lines
	})
	return t
}

// tone is a Select Graphic Rendition code.
type tone string

const (
	normal tone = "0"
	bold   tone = "1"
	faint  tone = "2"
	red    tone = "31"
	green  tone = "32"
	yellow tone = "33"
)

// plain spells out the characters that would drive a terminal or reorder its text.
func plain(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func (t *terminal) print(look tone, text string) {
	text = plain(text)
	if t.colours && look != normal {
		text = "\x1b[" + string(look) + "m" + text + "\x1b[0m"
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.bar {
		text, t.bar = "\r\x1b[K"+text, false
	}
	_, _ = io.WriteString(t.out, text) // there is nowhere else to say it
}

// line translates a message, and prints it.
func (t *terminal) line(look tone, format string, args ...any) {
	t.print(look, t.lang.Say(format, args...)+"\n")
}

func (t *terminal) say(format string, args ...any) { t.line(normal, format, args...) }

func (t *terminal) warn(format string, args ...any) {
	t.line(yellow, "warning: %s", lang.Textf(format, args...))
}

func (t *terminal) fail(format string, args ...any) {
	t.print(red, "deskbot: "+t.lang.Say(format, args...)+"\n")
}

// progress draws a bar in place, with a remark such as the time left. Without a terminal only its end is shown.
func (t *terminal) progress(label string, done, total int64, remark string) {
	const cells = 24
	filled := int(min(done, total) * cells / max(total, 1))
	text := fmt.Sprintf("%s [%s%s] %d%% %s", label, strings.Repeat("#", filled), strings.Repeat("-", cells-filled),
		done*100/max(total, 1), remark)
	switch {
	case done >= total:
		t.say("%s", text)
	case t.redraws:
		t.print(normal, text)
		t.mu.Lock()
		t.bar = true
		t.mu.Unlock()
	}
}

// readLine shows a prompt and waits for a line. What was typed before the prompt showed is no answer to it.
func (t *terminal) readLine(ctx context.Context, format string, args ...any) (string, error) {
	lines := t.lines()
	for len(lines) > 0 {
		<-lines
	}
	t.print(bold, t.lang.Say(format, args...))
	select {
	case line, open := <-lines:
		if open {
			return strings.TrimSpace(line), nil
		}
		t.say("")
		return "", errNobody
	case <-ctx.Done():
		t.say("")
		return "", ctx.Err()
	}
}

// confirm asks a question whose answer is no unless the person says yes.
func (t *terminal) confirm(ctx context.Context, format string, args ...any) bool {
	if !t.interactive {
		return false
	}
	t.asking.Lock()
	defer t.asking.Unlock()
	answer, _ := t.readLine(ctx, "%s [y/N] ", lang.Textf(format, args...))
	return parseAnswer(answer).Yes
}
