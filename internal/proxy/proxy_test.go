package proxy

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func use(t *testing.T, c Choice) {
	Use(c)
	t.Cleanup(func() { Use(Choice{}) })
}

// proxyOf returns the proxy for an address, and calls nobody.
func proxyOf(t *testing.T, address string) string {
	t.Helper()
	proxy, err := For(httptest.NewRequest(http.MethodGet, address, nil))
	if err != nil {
		t.Fatal(err)
	}
	if proxy == nil {
		return "direct"
	}
	return proxy.String()
}

func TestTheChoiceComesFirstButNeverForLoopback(t *testing.T) {
	t.Setenv("HTTPS_PROXY", "http://environment.test:1")
	t.Setenv("NO_PROXY", "excepted.test")
	for _, c := range []struct{ choice, address, want string }{
		{"chosen.test:8080", "https://a.test", "http://chosen.test:8080"},
		{"socks5://chosen.test:1080", "http://a.test", "socks5://chosen.test:1080"},
		{"chosen.test:8080", "http://127.0.0.1:11434", "direct"},
		{"chosen.test:8080", "http://LOCALHOST:11434", "direct"},
		{"chosen.test:8080", "http://[::1]:11434", "direct"},
		{"chosen.test:8080", "http://gpu.office.test", "direct"},
		{None, "https://a.test", "direct"},
		{System, "https://a.test", "http://environment.test:1"},
		{"", "https://excepted.test", "direct"},
		{"", "https://gpu.office.test", "direct"},
	} {
		use(t, Choice{Address: c.choice, Bypass: []string{"*.office.test"}})
		if got := proxyOf(t, c.address); got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestWindowsListsOfProxies(t *testing.T) {
	for list, want := range map[string]string{
		"":                              "<nil>",
		"127.0.0.1:7890":                "http://127.0.0.1:7890",
		"first:80; second:80":           "http://first:80",
		"http=a:80;https=b:81;ftp=c:82": "http://b:81",
		"HTTPS=http://b:81":             "http://b:81",
		"http=a:80":                     "<nil>",
		"http=a:80;socks=s:1080":        "socks5://s:1080",
	} {
		if got, err := pick(list, "https"); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%q gives %v, %v", list, got, err)
		}
	}
}

func TestExceptions(t *testing.T) {
	exceptions := entries("<local>;192.168.*; *.Corp.test;.lan.test,10.0.0.0/8;erp.test:8443;http://plain.test;[fd00::1];[")
	for address, want := range map[string]bool{
		"http://gpu:11434": true, "http://192.168.1.5": true, "https://a.b.corp.test": true, "http://x.lan.test": true,
		"http://10.2.3.4:80": true, "https://erp.test:8443": true, "http://plain.test": true, "http://[fd00::1]": true,
		"https://erp.test": false, "https://plain.test": false, "https://notcorp.test": false, "http://[fd00::2]": false,
		"http://110.2.3.4": false, "https://corp.test.other.test": false,
	} {
		target, _ := url.Parse(address)
		if bypasses(exceptions, target) != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
}

func TestABadAddressIsRefusedWithoutItsPassword(t *testing.T) {
	for _, address := range []string{"ftp://a.test", "http://", "http://me:hunter2@a.test:port", "http://a.test/proxy.pac", "a.test：80 x"} {
		if err := Check(address); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestAProxyGetsItsPasswordAndItsRefusalIsToldFromTheServers(t *testing.T) {
	var user, password string
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("Authorization", r.Header.Get("Proxy-Authorization"))
		user, password, _ = r.BasicAuth()
		w.WriteHeader(http.StatusProxyAuthRequired)
	}))
	reveal := func(text string) (string, error) {
		return strings.ReplaceAll(text, "{{secret:proxy}}", "p@ss/word"), nil
	}
	use(t, Choice{Address: `CORP\me:{{secret:proxy}}@` + proxy.Listener.Addr().String(), Reveal: reveal})
	call := func() error {
		answer, err := (&http.Client{Transport: Transport()}).Get("https://a.test")
		if err == nil {
			answer.Body.Close()
		}
		return err
	}
	err := call()
	proxy.Close()
	if !Failed(err) || !strings.Contains(err.Error(), "407") || user != `CORP\me` || password != "p@ss/word" {
		t.Errorf("%v, as %q with %q", err, user, password)
	}
	if err := call(); !Failed(err) || Failed(errors.New("other")) {
		t.Errorf("with the proxy down: %v", err)
	}
}

func TestAPasswordThatIsNotSetIsTheProxysFailure(t *testing.T) {
	use(t, Choice{Address: "me:{{secret:proxy}}@a.test", Reveal: func(string) (string, error) { return "", errors.New("not set") }})
	if proxy, err := For(httptest.NewRequest(http.MethodGet, "https://b.test", nil)); proxy != nil || !Failed(err) {
		t.Errorf("%v, %v", proxy, err)
	}
}
