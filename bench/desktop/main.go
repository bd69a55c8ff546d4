// Command desktop times scenes and verified clicks on X11, through the executable that its argument names, beside
// pyatspi and xdotool on the same windows. It runs from the root of the repository.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"deskbot/internal/testbed"
	"deskbot/internal/textmetric"
)

const rounds = 21

type bench struct {
	*testbed.Desk
	executable string
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: desktop EXECUTABLE")
	}
	executable, err := filepath.Abs(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("| Toolkit | Job | deskbot | Peer | Peer's time | Ratio |")
	fmt.Println("|---|---|---|---|---|---|")
	var sizes []string
	for _, toolkit := range []testbed.Platform{testbed.GTK, testbed.Qt} {
		testbed.Script(func(t testbed.T) {
			b := bench{testbed.New(t, toolkit, testbed.Screen("1920x1080")), executable}
			b.scenes()
			sizes = append(sizes, b.clicks())
		})
	}
	testbed.Script(func(t testbed.T) { sizes = append(sizes, bench{testbed.X11(t), executable}.fileDialog()) })
	fmt.Printf("\n| Scene | Bytes | Tokens, estimated |\n|---|---|---|\n%s\n", strings.Join(sizes, "\n"))
}

func (b bench) scenes() {
	form := b.Start("form", "buttons=300")
	defer form.Stop()
	const job, peer = "Scene of 300 buttons", "pyatspi's walk"
	walk := b.peer("walk")
	b.report(job+", in a running process", b.batch(`{"action":"observe"}`), peer, walk)
	b.report(job+", whole `deskbot see`", median(func() {
		if text := b.Tool(b.executable, "see", "--json"); !strings.Contains(text, `"B300"`) {
			b.T.Fatalf("the scene lacks a button:\n%s", text)
		}
	}), peer+", without Python's start", walk)
}

// clicks returns the size of the form's scene.
func (b bench) clicks() string {
	form := b.Start("form")
	defer form.Stop()
	size := b.size("The form of 60 controls, " + b.Platform.Name())
	click := b.batch(`{"action":"click","target":{"text":"保存"}}`, `{"action":"click","target":{"text":"不保存"}}`)
	if got := len(form.State().Events); got != 2*rounds {
		b.T.Fatalf("the form got %d clicks of %d", got, 2*rounds)
	}
	const job = "Click by name, verified"
	b.report(job, click, "pyatspi finds, xdotool clicks, pyatspi sees the change", b.peer("click"))
	at := form.State().Centre("Nothing")
	b.report(job, click, "xdotool clicks a point, unverified", median(func() {
		b.Tool("xdotool", "mousemove", strconv.Itoa(at.X), strconv.Itoa(at.Y), "click", "--delay", "0", "1")
	}))
	return size
}

func (b bench) fileDialog() string {
	b.Start("mousepad", b.Write("notes.txt", "A short note."))
	b.Tool(b.executable, "do", "--yes", `{"action":"key","keys":"ctrl+shift+s","expect":{"window":"Save As"}}`)
	return b.size("Mousepad under its Save As dialog")
}

func (b bench) size(name string) string {
	text := b.Tool(b.executable, "see")
	return fmt.Sprintf("| %s | %d | %d |", name, len(text), textmetric.Tokens(text))
}

// batch performs the actions in turn, and returns the median time from one result to the next.
func (b bench) batch(actions ...string) time.Duration {
	cmd := b.Exec(b.executable, "do", "--yes", "--json", "["+strings.Join(slices.Repeat(actions, rounds), ",")+"]")
	results, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		b.T.Fatalf("%v", err)
	}
	var times []time.Duration
	lines, last := bufio.NewScanner(results), time.Now()
	lines.Buffer(nil, 1<<24)
	var final string
	for lines.Scan() {
		times, last, final = append(times, time.Since(last)), time.Now(), lines.Text()
	}
	if err := cmd.Wait(); err != nil {
		b.T.Fatalf("%v: %s", err, final)
	}
	return middle(times)
}

func (b bench) peer(job string) time.Duration {
	out := b.Tool("/usr/bin/python3", filepath.Join(testbed.Root(), "bench", "desktop", "peer.py"), job, strconv.Itoa(rounds))
	took, err := time.ParseDuration(strings.TrimSpace(out))
	if err != nil {
		b.T.Fatalf("the peer printed %q", out)
	}
	return took
}

func (b bench) report(job string, ours time.Duration, peer string, theirs time.Duration) {
	fmt.Printf("| %s | %s | %d ms | %s | %d ms | %.2f |\n", b.Platform.Name(), job, ours.Milliseconds(), peer,
		theirs.Milliseconds(), float64(ours)/float64(theirs))
}

func median(work func()) time.Duration {
	times := make([]time.Duration, rounds)
	for i := range times {
		began := time.Now()
		work()
		times[i] = time.Since(began)
	}
	return middle(times)
}

func middle(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}
