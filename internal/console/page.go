package console

import (
	"cmp"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"deskbot/internal/app"
	"deskbot/internal/lang"
	"deskbot/internal/locate"
	"deskbot/internal/markup"
	"deskbot/internal/replay"
	"deskbot/internal/theme"
)

// visit is one request, with the app and the language that answer it.
type visit struct {
	*Console
	w    http.ResponseWriter
	r    *http.Request
	app  *app.App
	lang lang.Lang

	version    string // of what a live page shows; see awaitChange
	saved      bool   // the form that was sent has had its effect
	unreadable error  // why the configuration's file does not load
	formError  error  // why the form that was sent is shown again
}

func (c *Console) visit(w http.ResponseWriter, r *http.Request) *visit {
	language := lang.Parse(cmp.Or(preference(r, "lang"), r.Header.Get("Accept-Language")))
	return &visit{Console: c, w: w, r: r, app: c.live.App(), lang: language}
}

func (v *visit) say(format string, args ...any) string {
	return v.lang.Say(format, args...)
}

// plain words an error for someone who has no terminal. deskbot's own folders are left out of it.
func (v *visit) plain(err error) string { return v.plainText(err.Error()) }

func (v *visit) plainText(english string) string {
	separator := string(filepath.Separator)
	own := regexp.QuoteMeta(v.app.Config.RoutinesDir()+separator) + "|" + regexp.QuoteMeta(v.sheets.dir+separator) + `\w+.`
	return regexp.MustCompile(own).ReplaceAllString(replay.Plain(v.lang, v.app.Vault.Redact(english)), "")
}

// bare is an address without its query.
func bare(address string) string {
	path, _, _ := strings.Cut(address, "?")
	return path
}

// here is the page's address, with these names and values set in its query.
func (v *visit) here(pairs ...string) string {
	query := v.r.URL.Query()
	query.Del("since")
	for pair := range slices.Chunk(pairs, 2) {
		query.Set(pair[0], pair[1])
	}
	return strings.TrimSuffix(v.r.URL.EscapedPath()+"?"+query.Encode(), "?")
}

// number returns a number of the query, or 0.
func (v *visit) number(name string) int {
	n, _ := strconv.Atoi(v.r.URL.Query().Get(name))
	return n
}

func (v *visit) redirect(path string) { http.Redirect(v.w, v.r, path, http.StatusSeeOther) }

// page is what a view puts into the console's frame.
type page struct {
	path    string // where it is got; its first part is the section
	title   string
	content markup.HTML
	reloads bool // by itself, where scripts are off
	status  int
}

func (v *visit) show(p page) {
	watch, alert := p.path, ""
	if v.version == "" { // a page that is not live still tells of questions
		watch = "/approvals"
	}
	waiting := len(v.questions.list())
	if waiting > 0 {
		alert = "(" + strconv.Itoa(waiting) + ") "
	}
	if v.formError != nil {
		p.status = http.StatusUnprocessableEntity
	}
	v.document(cmp.Or(p.status, http.StatusOK), alert+p.title,
		markup.If(p.reloads, el("noscript", el("meta", attr("http-equiv", "refresh"), attr("content", "2")))),
		attr("data-watch", watch), attr("data-version", v.version), attr("data-alert", alert),
		link("a.skip", "#main", v.say("Skip to the content")),
		el("header.side", brand(), v.navigation(p.path, waiting)),
		el("div.content", el("main", attr("id", "main"), attr("tabindex", "-1"),
			text("p.offline.notice.bad", v.say("The connection to deskbot is lost. If it has ended, start it again.")),
			v.activity(p.path), p.content)),
		v.preferences(p.path),
		el("script", attr("src", "/console.js?"+assetVersion())))
}

func (v *visit) document(status int, title string, head markup.HTML, body ...markup.Part) {
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	send(v.w, "text/html", markup.Document(el("html", attr("lang", string(v.lang)),
		el("head", el("meta", attr("charset", "utf-8")),
			el("meta", attr("name", "viewport"), attr("content", "width=device-width")),
			// A translated page would lose the words by which deskbot knows its own window.
			el("meta", attr("name", "google"), attr("content", "notranslate")),
			text("title", locate.ConsoleTitle+" – "+title),
			el("link", attr("rel", "stylesheet"), attr("href", "/console.css?"+assetVersion()+"-"+string(schemeOf(v.r)))),
			el("link", attr("rel", "icon"), attr("href", "/icon.svg?"+assetVersion())), head),
		el("body", body...))))
}

func brand() markup.HTML {
	return el("p.brand", el("span.logo", theme.Pointer.HTML()), markup.Text("deskbot"))
}

func (v *visit) navigation(current string, waiting int) markup.HTML {
	section := func(path string) string {
		first, _, _ := strings.Cut(strings.TrimPrefix(bare(path), "/"), "/")
		return first
	}
	entry := func(path string, icon theme.Icon, name string, more ...markup.HTML) markup.HTML {
		return el("a", attr("href", path), markup.If(section(path) == section(current), attr("aria-current", "page")),
			icon.HTML(), markup.Text(name), markup.Join(more...))
	}
	return el("nav",
		entry("/", theme.Pointer, v.say("New task")),
		entry("/sheets", theme.Grid, v.say("Spreadsheets")),
		entry("/routines", theme.Repeat, v.say("Routines")),
		entry("/approvals", theme.Shield, v.say("Approvals"),
			region("span", "waiting", markup.If(waiting > 0, keyed("span", theme.Warn.Badge(strconv.Itoa(waiting)))))),
		entry("/runs", theme.Clock, v.say("Runs")),
		entry("/unattended", theme.Calendar, v.say("Unattended")),
		entry("/health", theme.Pulse, v.say("Health")),
		entry("/settings/model", theme.Sliders, v.say("Settings")))
}

func preference(r *http.Request, name string) string {
	cookie, err := r.Cookie("deskbot-" + name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

func schemeOf(r *http.Request) theme.Scheme {
	return theme.Scheme(cmp.Or(preference(r, "scheme"), string(theme.Auto)))
}

func (v *visit) preferences(path string) markup.HTML {
	choice := func(name, value, current, label string) markup.HTML {
		return button("button", name, value, label, attr("aria-pressed", strconv.FormatBool(value == current)))
	}
	language, scheme := string(v.lang), string(schemeOf(v.r))
	return v.form("form.preferences", "/preferences", hidden("back", path),
		el("div.switch", attr("role", "group"), attr("aria-label", v.say("Language")),
			choice("lang", string(lang.English), language, "English"), choice("lang", string(lang.Chinese), language, "中文")),
		el("div.switch", attr("role", "group"), attr("aria-label", v.say("Colours")),
			choice("scheme", string(theme.Auto), scheme, v.say("Auto")),
			choice("scheme", string(theme.Light), scheme, v.say("Light")),
			choice("scheme", string(theme.Dark), scheme, v.say("Dark"))))
}

func (v *visit) savePreferences() {
	const year = 365 * 24 * 60 * 60
	for _, name := range []string{"lang", "scheme"} {
		if value := v.r.PostFormValue(name); value != "" {
			http.SetCookie(v.w, &http.Cookie{Name: "deskbot-" + name, Value: value, Path: "/", MaxAge: year, HttpOnly: true})
		}
	}
	v.goBack()
}

// goBack returns to the console's page that a form names.
func (v *visit) goBack() { v.redirect(v.back()) }

func (v *visit) back() string { return "/" + strings.TrimLeft(v.r.PostFormValue("back"), "/\\\t\r\n") }

// problem is a page that says why a request came to nothing.
func (v *visit) problem(status int, title, detail string) {
	v.version = ""
	v.show(page{path: "/", title: title, status: status, content: empty(theme.Alert, title, detail,
		link("a.button", "/", v.say("Back to the start")))})
}

func (v *visit) notFound() {
	v.problem(http.StatusNotFound, v.say("There is no such page"), v.r.URL.Path)
}

// denyAccess answers someone who is not signed in. It holds nothing that is the console's alone.
func (v *visit) denyAccess(status int, title string) {
	v.document(status, title, markup.HTML{}, el("main.alone", brand(), el("div.card", text("h1", title), text("p.lead", v.say(
		"The console can approve what deskbot does, so it opens only by a one-time link. For a new one, "+
			"double-click deskbot again, choose Open on its tray icon, or run deskbot in a terminal.")))))
}
