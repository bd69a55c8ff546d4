package webhook

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"deskbot/internal/config"
)

func TestEachRobotGetsItsShape(t *testing.T) {
	for host, want := range map[string]string{
		"oapi.dingtalk.com":   `{"msgtype":"text","text":{"content":"失败 <@all>"}} access_token=t&sign=J%2Fe3ja90z6G1KhzBfvEan5y1e%2Fs%2BVfdKf8Ov6XOE5WU%3D&timestamp=1700000000000`,
		"qyapi.weixin.qq.com": `{"msgtype":"text","text":{"content":"失败 ‹@all>"}} access_token=t`,
		"open.feishu.cn":      `{"msg_type":"text","content":{"text":"失败 ‹@all>"},"timestamp":"1700000000","sign":"q6Oev4Wrs23QSZVkmQVsgFJ6N6asqz82R5NA5r3kxD0="} access_token=t`,
		"hooks.slack.com":     `{"text":"失败 &lt;@all&gt;"} access_token=t`,
	} {
		address := &url.URL{Host: host, RawQuery: "access_token=t"}
		body := encode(FormatOf(address), Event{Text: "失败 <@all>"}, address, "key", time.Unix(1700000000, 0))
		if got := string(body) + " " + address.RawQuery; got != want {
			t.Errorf("%s gets %s\nwant %s", host, got, want)
		}
	}
}

func TestAFaultIsRetriedAndARefusalIsReported(t *testing.T) {
	bodies := make(chan string, maxTries)
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- string(body)
		if len(bodies) == 1 {
			w.WriteHeader(http.StatusBadGateway)
		}
		_, _ = io.WriteString(w, `{"errcode":310000,"errmsg":"keywords not in content"}`)
	}))
	defer mock.Close()
	to := config.Notify{Webhook: mock.URL + "/the-key"}
	if err := Send(t.Context(), to, Event{Status: "failed"}); err != nil || len(bodies) != 2 || !strings.Contains(<-bodies, `"status":"failed"`) {
		t.Fatal(err, len(bodies))
	}
	to.Format = "dingtalk"
	if err := Send(t.Context(), to, Event{}); err == nil || !strings.Contains(err.Error(), "keywords") || strings.Contains(err.Error(), "the-key") {
		t.Fatal(err)
	}
}
