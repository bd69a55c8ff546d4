package demo

import (
	_ "embed"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"deskbot/internal/lang"
	"deskbot/internal/markup"
)

//go:embed form.css
var formStyle string

// Customer is what the practice form takes.
type Customer struct{ Name, City string }

// labels are the form's words, which the task and the shipped routines repeat.
type labels struct{ title, name, city, save, saved string }

func labelsIn(l lang.Lang) labels {
	if l == lang.Chinese {
		return labels{"deskbot 练习表单", "姓名", "城市", "保存", "已保存"}
	}
	return labels{"deskbot practice form", "Name", "City", "Save", "Saved"}
}

// form is the practice form. It knows what it should be given, so it is the judge of the job.
type form struct {
	lang   lang.Lang
	want   Customer
	url    string
	server *http.Server

	mu       sync.Mutex
	received []Customer
}

// openForm serves the form on a free loopback port.
func openForm(l lang.Lang) (*form, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	f := &form{
		lang: l, url: "http://" + listener.Addr().String() + "/",
		want: Customer{Name: l.Say("Ada Lovelace"), City: l.Say("London")},
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { f.show(w, Customer{}, markup.HTML{}) })
	routes.HandleFunc("POST /{$}", f.save)
	f.server = &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = f.server.Serve(listener) }()
	return f, nil
}

func (f *form) task() string {
	words := labelsIn(f.lang)
	return f.lang.Say(`Type %q into %s, type %q into %s, then click %s.`,
		f.want.Name, words.name, f.want.City, words.city, words.save)
}

// last returns what was last submitted, or nil.
func (f *form) last() *Customer {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.received) == 0 {
		return nil
	}
	return new(f.received[len(f.received)-1])
}

func (f *form) save(w http.ResponseWriter, r *http.Request) {
	got := Customer{Name: strings.TrimSpace(r.PostFormValue("a")), City: strings.TrimSpace(r.PostFormValue("b"))}
	f.mu.Lock()
	f.received = append(f.received, got)
	f.mu.Unlock()

	words := labelsIn(f.lang)
	verdict := markup.T("p.right", words.saved+" "+got.Name+", "+got.City)
	if got != f.want {
		wrong := words.city
		if got.Name != f.want.Name {
			wrong = words.name
		}
		verdict = markup.T("p.wrong", f.lang.Say("Rejected: %s is not what the task says.", wrong))
	}
	f.show(w, got, verdict)
}

func (f *form) show(w http.ResponseWriter, values Customer, verdict markup.HTML) {
	e, t, a, words := markup.E, markup.T, markup.A, labelsIn(f.lang)
	// The fields' ids say nothing, so that the browser does not offer to fill in an address.
	field := func(id, label, value string) markup.HTML {
		return markup.Join(e("label", a("for", id), markup.Text(label)), e("input", a("id", id), a("name", id), a("value", value)))
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, markup.Document(e("html", a("lang", string(f.lang)),
		e("head", t("title", words.title), e("meta", a("name", "google"), a("content", "notranslate")),
			e("style", markup.Trusted(formStyle))),
		e("body", e("form", a("method", "post"), a("autocomplete", "off"),
			t("h1", f.lang.Say("New customer")),
			field("a", words.name, values.Name), field("b", words.city, values.City),
			t("button", words.save), verdict)))))
}
