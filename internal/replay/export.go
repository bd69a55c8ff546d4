package replay

import (
	"bufio"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"deskbot/internal/journal"
	"deskbot/internal/markup"
	"deskbot/internal/replay/mp4"
	"deskbot/internal/theme"
)

// Format is a kind of exported file, named by its extension.
type Format string

// The formats.
const (
	HTML Format = "html"
	MP4  Format = "mp4"
	GIF  Format = "gif"
)

// ErrLacksFont comes with a video that was written whole, but with boxes in place of some letters.
var ErrLacksFont = errors.New("no installed font has all the letters of the captions, so some show as boxes; " +
	"for Chinese, install fonts-wqy-microhei or fonts-noto-cjk and export again")

// ParseFormat reads a format's name.
func ParseFormat(name string) (Format, error) {
	if format := Format(strings.ToLower(name)); format == HTML || format == MP4 || format == GIF {
		return format, nil
	}
	return "", fmt.Errorf("%q is not a format for a run; use html, mp4 or gif", name)
}

// FileName is the usual name of the story's export.
func (s *Story) FileName(format Format) string { return "deskbot-" + s.ID + "." + string(format) }

// Export writes the story as one file that needs nothing beside it, under a temporary name in dir. The caller moves or
// removes the file. After any error but ErrLacksFont there is none.
func (s *Story) Export(dir string, format Format) (path string, err error) {
	file, err := os.CreateTemp(dir, ".deskbot-export-")
	if err != nil {
		return "", fmt.Errorf("cannot write in %s: %w", dir, errors.Unwrap(err))
	}
	err = s.write(file, format)
	err = cmp.Or(file.Close(), err)
	if err != nil && !errors.Is(err, ErrLacksFont) {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), err
}

func (s *Story) write(out io.WriteSeeker, format Format) error {
	switch format {
	case MP4:
		video, err := mp4.NewWriter(out, videoSize)
		if err != nil {
			return err
		}
		return s.film(video, videoSize)
	case GIF:
		return s.film(&animation{out: out}, animationSize)
	default:
		return s.writePage(out)
	}
}

// writePage writes one moment at a time, since a long run's pictures would not fit in memory.
func (s *Story) writePage(out io.Writer) error {
	timeline := Timeline{Story: s, Source: func(p *journal.Picture) string {
		data, err := os.ReadFile(s.Path(p))
		if err != nil { // a killed run lacks its last pictures
			return ""
		}
		return "data:image/png;base64," + base64.StdEncoding.EncodeToString(data)
	}}
	head, tail, _ := strings.Cut(s.frame(timeline), "</ol>")
	page := bufio.NewWriter(out) // it keeps its first error for Flush
	fmt.Fprint(page, head)
	for _, m := range s.Moments {
		fmt.Fprintln(page, markup.E("li", timeline.Entry(m)))
	}
	fmt.Fprint(page, "</ol>", tail)
	return page.Flush()
}

// frame is the page with an empty timeline.
func (s *Story) frame(timeline Timeline) string {
	e, a := markup.E, markup.A
	word, tone := s.Status()
	return markup.Document(e("html", a("lang", string(s.Lang)),
		e("head", e("meta", a("charset", "utf-8")),
			e("meta", a("http-equiv", "X-UA-Compatible"), a("content", "IE=edge")),
			e("meta", a("http-equiv", "Content-Security-Policy"),
				a("content", "default-src 'none'; img-src data:; style-src 'unsafe-inline'")),
			e("meta", a("name", "viewport"), a("content", "width=device-width")),
			markup.T("title", s.Title()), e("style", markup.Trusted(theme.Style(theme.Auto, Style)))),
		e("body", e("main.report",
			markup.T("p.quiet.small", s.Lang.Say("deskbot run %s", s.ID)),
			e("div.row", markup.T("h1.grow", s.Title()), tone.Badge(word)),
			timeline.Facts(), timeline.Ending(), e("ol.timeline")))))
}
