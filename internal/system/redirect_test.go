package system

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"deskbot/internal/action"
)

func TestAPostCountsOnlyIfTheServerTookIt(t *testing.T) {
	const form = `<title>ERP</title><form><input name=u><input type="password" name=p></form>`
	for _, c := range []struct {
		status   int
		to, page string
		want     action.Code
	}{
		{302, "/login?next=/orders", "Welcome", action.ToolFailed},
		{303, "/Account/LogOn", "<div id=app></div>", action.ToolFailed},
		{303, "/", form, action.ToolFailed},
		{303, "/portal", "<p>请先登录</p>", action.ToolFailed},
		{307, "/sso/start", "", action.ToolFailed},
		{200, "", form, action.ToolFailed},
		{301, "/orders/", "Saved orders", action.ToolFailed},
		{302, "/", "<div id=app></div>", action.ToolFailed},
		{302, "/result", "<p>未保存成功</p>", action.ToolFailed},
		{302, "/result", "<a>退出登录</a><p>保存成功</p>", ""},
		{303, "/orders/17", `{"id":17}`, ""},
		{308, "/v2/orders", "ok", ""},
		{200, "", `{"last_login":"today"}`, ""},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, in *http.Request) {
			if in.URL.Path == "/orders" && c.to != "" {
				http.Redirect(out, in, c.to, c.status)
				return
			}
			fmt.Fprint(out, c.page)
		}))
		t.Run(fmt.Sprint(c.status, c.to), func(t *testing.T) {
			newWorkspace(t).do(c.want, "http_post", `{"url":"%s/orders","json":{"id":17}}`, server.URL)
		})
		server.Close()
	}
}
