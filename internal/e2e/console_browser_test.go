package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"deskbot/internal/action"
	"deskbot/internal/testbed"
)

// consoleTab is the console of a running deskbot, open in a real window on the desk that deskbot works.
type consoleTab struct {
	t    *testing.T
	desk *testbed.Desk
	ctx  context.Context
	url  string
}

func openConsoleTab(t *testing.T, d *testbed.Desk, scripts bool) *consoleTab {
	t.Helper()
	d.Setenv("DESKBOT_MODEL_SERVERS", "none")
	server := d.Supervise(d.Command("serve", "--listen", "127.0.0.1:0"))
	var link []string
	d.Await("the console's link", func() bool {
		link = regexp.MustCompile(`(http://\S+)/enter\S+`).FindStringSubmatch(server.Output())
		return link != nil
	})
	t.Setenv("DISPLAY", d.Display) // chromedp looks for it in this process
	allocator, closeBrowser := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.VisibleWindow, chromedp.DisableGPU, chromedp.NoInheritEnv, chromedp.Env(d.Env...),
		chromedp.WindowSize(1200, 780), chromedp.StartTimeout(testbed.Patience),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	ctx, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(func() { closeTab(); closeBrowser() })
	tab := &consoleTab{t: t, desk: d, ctx: ctx, url: link[1]}
	tab.do()
	off := emulation.SetScriptExecutionDisabledParams{Value: !scripts}
	if _, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, off); err != nil {
		t.Fatal(err)
	}
	tab.do(chromedp.Navigate(link[0]))
	return tab
}

func (c *consoleTab) do(steps ...chromedp.Action[chromedp.Void]) {
	c.t.Helper()
	if err := chromedp.Do(c.ctx, steps...); err != nil {
		c.t.Fatal(err)
	}
}

func (c *consoleTab) open(path string) {
	c.t.Helper()
	c.do(chromedp.Navigate(c.url + path))
}

// await waits until an expression is true, with each %s as a literal. The page may be reloading, so an error is false.
func (c *consoleTab) await(format string, args ...any) {
	c.t.Helper()
	literals := make([]any, len(args))
	for i, arg := range args {
		literals[i] = action.Encode(arg)
	}
	expression, held := fmt.Sprintf(format, literals...), false
	defer func() {
		if !held {
			shown, _ := chromedp.Run(c.ctx, chromedp.Evaluate[string]("document.body.innerText"))
			c.t.Logf("the page shows:\n%s", shown)
		}
	}()
	c.desk.Await(expression, func() bool {
		held, _ = chromedp.Run(c.ctx, chromedp.Evaluate[bool](`document.readyState == "complete" && !!(`+expression+`)`))
		return held
	})
}

// shows waits until the first element of a selector has a text in it.
func (c *consoleTab) shows(selector, text string) {
	c.t.Helper()
	c.await(`document.querySelector(%s).innerText.includes(%s)`, selector, text)
}

// press clicks the button or link whose label starts so, and waits for the page that it leads to.
func (c *consoleTab) press(label string) {
	c.t.Helper()
	c.await(`(e => e && (window.leaving = true, e.click(), true))(
		[...document.querySelectorAll("button, a")].find(e => e.checkVisibility() && e.innerText.trim().startsWith(%s)))`, label)
	c.await(`!window.leaving`)
}

func (c *consoleTab) fill(selector, value string) {
	c.t.Helper()
	c.await(`(e => (e.value = %[2]s, e.value == %[2]s))(document.querySelector(%[1]s))`, selector, value)
}

func (c *consoleTab) giveTask(task, window string) {
	c.t.Helper()
	c.open("/")
	c.fill("#task", task)
	c.fill("#window", window)
	c.press("Start")
}

// picturesShow waits until there are pictures within a selector, and all have loaded.
func (c *consoleTab) picturesShow(selector string) {
	c.t.Helper()
	c.await(`(all => all.length && all.every(e => (e.loading = "eager", e.naturalWidth > 0)))(
		[...document.querySelectorAll(%s + " img")])`, selector)
}

// photograph saves the page in both languages and both schemes, if DESKBOT_SCREENSHOTS names a folder.
func (c *consoleTab) photograph(name string) {
	c.t.Helper()
	dir := os.Getenv("DESKBOT_SCREENSHOTS")
	if dir == "" {
		return
	}
	c.do(chromedp.EmulateViewport(1180, 760))
	for _, look := range []string{"zh-CN light", "zh-CN dark", "en dark", "en light"} {
		language, scheme, _ := strings.Cut(look, " ")
		for _, choice := range []string{language, scheme} {
			c.await(`(window.leaving = true, document.querySelector(%s).click(), true)`, ".preferences [value="+choice+"]")
			c.await(`!window.leaving`)
		}
		picture, err := chromedp.Run(c.ctx, chromedp.FullScreenshot(100))
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name+"-"+language+"-"+scheme+".png"), picture, 0o600)
		}
		if err != nil {
			c.t.Fatal(err)
		}
	}
}
