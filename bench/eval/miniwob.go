package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/chromedp"

	"deskbot/internal/testbed"
)

// miniwobPages are pages of MiniWoB++ (Liu, Guu, Pasupat, Shi and Liang; MIT licence), which is installed and not copied.
const miniwobPages = `click-button click-checkboxes click-option click-link click-tab-2 click-dialog click-collapsible
	choose-list enter-text enter-password login-user read-table search-engine email-inbox use-autocomplete navigate-tree`

func miniwobJobs(folder string, firstSeed, seeds int) (jobs []job) {
	for name := range strings.FieldsSeq(miniwobPages) {
		for seed := firstSeed; seed < firstSeed+seeds; seed++ {
			jobs = append(jobs, job{name: fmt.Sprintf("miniwob-%s-%d", name, seed), kind: miniwobKind, start: func(d *testbed.Desk) (string, judge) {
				return episode(d, filepath.Join(folder, "miniwob", "html", "miniwob", name+".html"), seed)
			}})
		}
	}
	return jobs
}

// episode starts a seeded episode in a real window. The debugging connection only starts it and reads its reward.
func episode(d *testbed.Desk, page string, seed int) (string, judge) {
	must(0, os.Setenv("DISPLAY", d.Display)) // chromedp looks for it in this process
	browser, closeBrowser := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.VisibleWindow, chromedp.DisableGPU, chromedp.NoInheritEnv, chromedp.Env(d.Env...), chromedp.WindowSize(600, 480),
		chromedp.Flag("force-renderer-accessibility", true),
		chromedp.Flag("enable-automation", false), chromedp.Flag("test-type", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), chromedp.StartTimeout(testbed.Patience))...)
	tab, closeTab := chromedp.NewContext(browser)
	d.T.Cleanup(func() { closeTab(); closeBrowser() })
	must(0, chromedp.Do(tab, chromedp.Navigate("file://"+page)))
	// The page's own score board is hidden: the agent must not be told whether it was right.
	task := must(chromedp.Run(tab, chromedp.Evaluate[string](fmt.Sprintf(`document.getElementById("reward-display").style.display = "none";
		core.EPISODE_MAX_TIME = 36e5; Math.seedrandom(%d); core.startEpisodeReal(); core.getUtterance()`, seed))))
	d.Await("the episode in the browser's control tree", func() bool { return !strings.Contains(d.See(), "Last reward") })
	return task + " (Once the page shows START it has taken your answer; do not press that.)", whether(func() bool {
		return must(chromedp.Run(tab, chromedp.Evaluate[bool](`WOB_DONE_GLOBAL && WOB_RAW_REWARD_GLOBAL == 1`)))
	})
}
