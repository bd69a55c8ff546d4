package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	"deskbot/internal/testbed"
)

func webJobs() []job {
	var orders strings.Builder
	for i := range 60 {
		fmt.Fprintf(&orders, `<tr><td>%d<td>Customer %c%d<td><button name=cancel value=%[1]d>Cancel</button>`, 4700+i, 'A'+i%7, i)
	}
	return []job{
		page("chromium-form", "Register 王小明 from Germany, with the newsletter.", "country=Germany&name=%E7%8E%8B%E5%B0%8F%E6%98%8E&news=on",
			`<p><label>Full name <input name=name></label>
			<p><label>Country <select name=country><option>China<option>France<option>Germany</select></label>
			<p><label><input type=checkbox name=news> Newsletter</label><p><button>Register</button>`),
		page("chromium-row", "Cancel the order 4751, and no other.", "cancel=4751",
			`<table border=1><tr><th>Order<th>Customer<th>`+orders.String()+`</table>`),
		page("chromium-read", "Book the cheapest flight that leaves before noon.", "flight=LH3",
			`<table border=1><tr><th><th>Flight<th>Leaves<th>Price
			<tr><td><input type=radio name=flight value=LH1><td>LH1<td>07:10<td>310
			<tr><td><input type=radio name=flight value=LH2><td>LH2<td>13:40<td>190
			<tr><td><input type=radio name=flight value=LH3><td>LH3<td>11:25<td>260</table><p><button>Book</button>`),
	}
}

// page is a form that must be sent exactly once, with these values.
func page(name, task, want, form string) job {
	return job{name: name, start: func(d *testbed.Desk) (string, judge) {
		var mu sync.Mutex
		var sent []string
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body := "<form method=post>" + form + "</form>"
			if r.Method == http.MethodPost && r.ParseForm() == nil {
				mu.Lock()
				defer mu.Unlock()
				sent, body = append(sent, r.PostForm.Encode()), "Thank you. Your request was received."
			}
			_, _ = io.WriteString(w, "<!doctype html><meta charset=utf-8><title>Service desk</title>"+body)
		}))
		d.T.Cleanup(server.Close)
		d.Chromium(server.URL)
		// A search fails if a window goes while it looks, so it is tried again.
		d.Await("the page", func() bool { return d.Exec("xdotool", "search", "--name", "^Service desk$").Run() == nil })
		return task, func() finding {
			mu.Lock()
			defer mu.Unlock()
			return finding{done: len(sent) == 1 && sent[0] == want, doubled: len(sent) > 1, changes: sent}
		}
	}}
}
