package console

import (
	"errors"
	"io"
	"mime"
	"path/filepath"
	"strconv"
	"strings"

	"deskbot/internal/markup"
	"deskbot/internal/theme"
)

func el(selector string, parts ...markup.Part) markup.HTML { return markup.E(selector, parts...) }
func text(selector, content string) markup.HTML            { return markup.T(selector, content) }
func attr(name, value string) markup.Attr                  { return markup.A(name, value) }

func link(selector, path, label string) markup.HTML {
	return el(selector, attr("href", path), markup.Text(label))
}

func heading(title, lead string) markup.HTML {
	return markup.Join(text("h1", title), text("p.lead", lead))
}

// empty stands where a list has nothing to show.
func empty(icon theme.Icon, title, detail string, more ...markup.HTML) markup.HTML {
	return el("div.card.empty", icon.HTML(), text("h2", title), text("p", detail), markup.Join(more...))
}

// form posts to one of the console's paths, with the proof that it is the console's own.
func (v *visit) form(selector, path string, parts ...markup.Part) markup.HTML {
	return el(selector, append(parts, attr("method", "post"), attr("action", path), hidden("form_token", v.formToken))...)
}

func hidden(name, value string) markup.HTML {
	return el("input", attr("type", "hidden"), attr("name", name), attr("value", value))
}

func button(selector, name, value, label string, more ...markup.Part) markup.HTML {
	return el(selector, append(more, attr("name", name), attr("value", value), markup.Text(label))...)
}

// posted returns a field of the form that was sent.
func (v *visit) posted(name string) string { return strings.TrimSpace(v.r.PostFormValue(name)) }

// postedLines returns the lines of a field that are not blank, or nil.
func (v *visit) postedLines(name string) (lines []string) {
	for line := range strings.Lines(v.r.PostFormValue(name)) {
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// entered is what a field shows: what the person has just sent, so that a fault loses nothing, or else the usual.
func (v *visit) entered(name, usual string) string {
	if v.r.PostForm.Has(name) {
		return v.r.PostFormValue(name)
	}
	return usual
}

// field is a control with its label and a hint.
func field(name, label, hint string, control markup.HTML) markup.HTML {
	return el("div.field", el("label", attr("for", name), markup.Text(label)), control, text("p", hint))
}

func (v *visit) input(name, value string, more ...markup.Part) markup.HTML {
	return el("input", append(more, attr("id", name), attr("name", name), attr("value", v.entered(name, value)),
		attr("spellcheck", "false"))...)
}

func (v *visit) textarea(name string, rows int, lines []string, more ...markup.Part) markup.HTML {
	return el("textarea", append(more, attr("id", name), attr("name", name), attr("rows", strconv.Itoa(rows)),
		attr("spellcheck", "false"), markup.Text(v.entered(name, strings.Join(lines, "\n"))))...)
}

type option struct{ value, label string }

func (v *visit) dropdown(name, chosen string, options []option, more ...markup.Part) markup.HTML {
	chosen = v.entered(name, chosen)
	return el("select", append(more, attr("id", name), attr("name", name), markup.Each(options, func(o option) markup.HTML {
		return el("option", attr("value", o.value), markup.Flag("selected", o.value == chosen), markup.Text(o.label))
	}))...)
}

func (v *visit) checkbox(name string, on bool, label string) markup.HTML {
	if len(v.r.PostForm) > 0 {
		on = v.posted(name) != ""
	}
	return el("label", el("input", attr("type", "checkbox"), attr("id", name), attr("name", name), markup.Flag("checked", on)),
		markup.Text(label))
}

// errorNotice shows why the form that was sent came to nothing.
func (v *visit) errorNotice() markup.HTML {
	if v.formError == nil {
		return markup.HTML{}
	}
	return el("p.notice.bad", attr("role", "alert"), markup.Text(v.plain(v.formError)))
}

func good(message string) markup.HTML {
	return el("p.notice.good", attr("role", "status"), markup.Text(message))
}

// pageOf returns the part of a list that the request's "from" names, with links to the parts around it.
func pageOf[T any](v *visit, items []T, size int) (part []T, links markup.HTML) {
	return pageFrom(v, items, v.number("from"), size)
}

func pageFrom[T any](v *visit, items []T, from, size int) (part []T, links markup.HTML) {
	from = max(0, min(from, len(items)))
	to := min(from+size, len(items))
	at := func(n int) string { return v.here("from", strconv.Itoa(n)) }
	return items[from:to], markup.If(len(items) > size, el("div.buttons",
		markup.If(from > 0, link("a.button", at(max(0, from-size)), v.say("Previous"))),
		markup.If(to < len(items), link("a.button", at(to), v.say("Next"))),
		text("span.quiet.small", v.say("%d to %d of %d", from+1, to, len(items)))))
}

func downloadLink(selector, path, label string) markup.HTML {
	return el(selector, attr("href", path), theme.Download.HTML(), markup.Text(label))
}

// attach makes the answer a download.
func (v *visit) attach(name string) {
	v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	v.w.Header().Set("Content-Type", "application/octet-stream")
}

// uploadForm is a form with a place where a file is chosen or dropped.
func (v *visit) uploadForm(selector, path, label, hint, accept string, more ...markup.HTML) markup.HTML {
	return v.form(selector, path, attr("enctype", "multipart/form-data"),
		el("label.drop", theme.Upload.HTML(), text("strong", label), text("span.quiet.small", hint),
			el("input", attr("type", "file"), attr("id", "file"), attr("name", "file"), attr("accept", accept), markup.Flag("required", true),
				attr("data-limit", strconv.Itoa(maxUpload)), attr("data-too-large", v.tooLarge()))),
		markup.Join(more...))
}

func (v *visit) tooLarge() string {
	return v.say("The file is larger than %d MB. Split it into smaller ones.", maxUpload>>20)
}

// uploaded returns the file that came with the form, under a name that every system can give it.
func (v *visit) uploaded() (name string, data []byte, err error) {
	file, header, err := v.r.FormFile("file")
	if err != nil {
		return "", nil, errors.New(v.say("Choose a file."))
	}
	defer file.Close()
	if header.Size > maxUpload {
		return "", nil, errors.New(v.tooLarge())
	}
	name = strings.Trim(strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`<>:"/\|?*`, r) {
			return '_'
		}
		return r
	}, header.Filename), ". ")
	if !filepath.IsLocal(name) {
		name = "_" + name
	}
	data, err = io.ReadAll(file)
	return name, data, err
}
