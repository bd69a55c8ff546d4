package gate

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/desktop"
)

// machine is a policy with its circumstances. Nothing in these tests is ever run or touched.
type machine struct {
	*Policy
	Circumstances
}

func linux(s config.Safety) *machine {
	p, err := New(&config.Config{Safety: s}, []string{"/home/li/.deskbot", "/home/li/work/deskbot.yaml"})
	if err != nil {
		panic(err)
	}
	p.windows, p.home = false, "/home/li"
	return &machine{p, Circumstances{Folders: []string{"/home/li/work", "/home/li/.deskbot/logs/1/scratch"}}}
}

func windows(s config.Safety) *machine {
	m := linux(s)
	m.windows, m.home, m.protected = true, `C:\Users\Li`, []string{`C:\Users\Li\.deskbot`, `C:\Users\Li\Work\deskbot.yaml`}
	m.Folders = []string{`C:\Users\Li\Work`}
	return m
}

// do judges intents in turn, remembering each through JSON as the engine does, until one is denied.
func (m *machine) do(intents ...action.Intent) (verdict Verdict) {
	for _, intent := range intents {
		if verdict = m.Judge(intent, m.Circumstances); verdict.Tier == Deny {
			break
		}
		data := action.Encode(m.Typed.After(intent))
		m.Typed = Typed{}
		_ = json.Unmarshal(data, &m.Typed)
	}
	return verdict
}

var (
	editor = &action.Window{ID: 1, App: "CRM.exe"}
	xterm  = &action.Window{ID: 2, App: "xterm", Terminal: true}
	conEXE = &action.Window{ID: 3, App: "WindowsTerminal.exe", Terminal: true}
)

// input makes an intent of each piece: <ctrl+c> is a key, and anything else is typed.
func input(w *action.Window, pieces ...string) (intents []action.Intent) {
	for _, piece := range pieces {
		intent := action.Intent{Window: w, Text: piece}
		if name, ok := strings.CutPrefix(piece, "<"); ok {
			intent.Text = ""
			intent.Keys, _ = desktop.ParseChord(strings.TrimSuffix(name, ">"))
		}
		intents = append(intents, intent)
	}
	return intents
}

func expect(t *testing.T, got Verdict, want Tier, what any) {
	t.Helper()
	if got.Tier != want {
		t.Errorf("%v: got %s (%s), want %s", what, got.Tier, got.Reason, want)
	}
}

func TestKeys(t *testing.T) {
	m := linux(config.Safety{DenyKeys: []string{"F4+Alt"}, StopKey: "ctrl+alt+q"})
	for want, chords := range map[Tier]string{
		Deny: "win+r R+Super_L ｗｉｎ＋ｒ meta del+alt+control ctrl+shift+alt+delete ctrl+shift+esc ctrl+alt+f3 alt+f2 alt+f4 ctrl+alt+q",
		Ask:  "ctrl+s f2 delete alt+f enter ctrl+alt+e escape",
	} {
		for chord := range strings.FieldsSeq(chords) {
			expect(t, m.do(input(editor, "<"+chord+">")...), want, chord)
		}
	}
	m = linux(config.Safety{AllowKeys: []string{"ctrl+s", "win+r"}})
	for chord, want := range map[string]Tier{"<S+Control>": Ask, "<enter>": Deny, "<win+r>": Deny} {
		expect(t, m.do(input(editor, chord)...), want, chord)
	}
	if _, err := New(&config.Config{Safety: config.Safety{DenyKeys: []string{"ctrl+foo"}}}, nil); err == nil {
		t.Error("a misspelt chord is accepted")
	}
}

func TestWindows(t *testing.T) {
	m := linux(config.Safety{AllowApps: []string{"crm", "keepassxc"}, HideApps: []string{"KeePass"}})
	vault := &action.Window{App: "keepassxc"}
	expect(t, m.do(action.Intent{Window: editor}), Ask, "a listed program")
	expect(t, m.do(action.Intent{Window: xterm}), Deny, "another program")
	expect(t, m.do(action.Intent{Window: xterm, Effect: action.Read}), Pass, "reading another program")
	expect(t, m.do(action.Intent{Window: editor, Drop: &action.Place{Window: xterm}}), Deny, "a drop on another")
	expect(t, m.do(action.Intent{Window: vault}), Deny, "a hidden program")
	expect(t, m.do(action.Intent{Window: vault, Effect: action.Read}), Deny, "reading a hidden program")
	expect(t, m.do(action.Intent{Window: &action.Window{App: "crm", Own: true}}), Deny, "its own window")
}

func TestDeniedWords(t *testing.T) {
	rules := config.Safety{DenyWords: []string{"drop table", "format", "删除"}}
	for want, cases := range map[Tier][][]string{
		Deny: {
			{"DROP \t TABLE x"}, {"ｆｏｒｍａｔ"}, {"fоrmаt"}, {"for\u200bmát"}, {"f-o-r-m-a-t"}, {"reformat"}, {"全部删 除了"},
			{"for", "mat"}, {"删", "除"}, {"forma", "<t>"}, {"forma", "<shift+t>"}, {"forx", "<backspace>", "mat"},
			{"ormat", "<home>", "f"}, {"forxmat", "<left>", "<left>", "<left>", "<backspace>"}, {"drop", "<space>", "table"},
		},
		Ask: {{"information"}, {"for materials"}, {"forma", "<backspace>", "<backspace>", "t"}, {"删", "掉", "除"}},
	} {
		for _, pieces := range cases {
			expect(t, linux(rules).do(input(editor, pieces...)...), want, pieces)
		}
	}
	field := func(value, text string, replace bool) Verdict {
		return linux(rules).do(action.Intent{Window: editor, Control: &action.Control{Value: value}, Text: text, Replace: replace})
	}
	expect(t, field("for", "mat", false), Deny, "appended to a value")
	expect(t, field("for", "mat", true), Ask, "in place of a value")
	expect(t, field("the format", " is fine", false), Ask, "after a word that was there")
}

func TestADeniedWordIsFoundHoweverItIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var intents []action.Intent
		for rest := []rune(rapid.SampledFrom([]string{"Drop Table", "请删除它"}).Draw(t, "text")); len(rest) > 0; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "piece")
			intents = append(intents, input(editor, string(rest[:n]))...)
			if rest = rest[n:]; rapid.Bool().Draw(t, "detour") {
				intents = append(append(intents, input(xterm, "x")...), input(editor, "<z>", "<backspace>")...)
			}
		}
		if linux(config.Safety{DenyWords: []string{"drop table", "删除"}}).do(intents...).Tier != Deny {
			t.Fatal("it was typed")
		}
	})
}

func TestPasswordsAreNotRemembered(t *testing.T) {
	typed := Typed{}.After(action.Intent{Window: editor, Control: &action.Control{Secret: true}, Text: "hunter2"})
	if len(typed.Lines) != 0 {
		t.Errorf("remembers %v", typed)
	}
}

func TestFiles(t *testing.T) {
	for path, want := range map[string]Tier{
		"/home/li/work": Pass, "/home/li/work/a/b.csv": Pass, "/home/li/.deskbot/logs/1/scratch/x": Pass,
		"/home/li/workshop/x": Deny, "/home/li/work/../x": Deny, "/home/li/work/deskbot.yaml": Deny, "/home/li/.deskbot/token": Deny,
	} {
		expect(t, linux(config.Safety{}).do(action.Intent{Effect: action.Read, Reads: []string{path}}), want, path)
	}
	for path, want := range map[string]Tier{
		`c:\users\li\WORK\a.csv`: Ask, `D:\Users\Li\Work\a.csv`: Deny, `\\host\Users\Li\Work\a`: Deny,
		`C:\Users\Li\Work\DESKBOT.YAML`: Deny, `C:\Users\Li\Work\deskbot.yaml.`: Deny, `C:\Users\Li\Work\deskbot.yaml::$DATA`: Deny,
	} {
		expect(t, windows(config.Safety{}).do(action.Intent{Writes: []string{path}}), want, path)
	}
}

func TestURLs(t *testing.T) {
	m := linux(config.Safety{HTTPAllow: []string{"erp.test", "*.shop.test", "https://api.test/v1/", "127.0.0.1:81", "::1"}})
	for want, urls := range map[Tier]string{
		Ask: "http://ERP.test:8080/x https://a.b.shop.test https://api.test:443/v1/x?y http://127.0.0.1:81 http://[::1]:9/",
		Deny: "http://erp.test.evil.test http://erp.test@evil.test http://evil.test/erp.test http://myshop.test ftp://erp.test " +
			"http://api.test/v1 https://api.test/v10 https://api.test/v1/../admin https://api.test/v1/%2e%2e/admin http://127.0.0.1:82",
	} {
		for url := range strings.FieldsSeq(urls) {
			expect(t, m.do(action.Intent{URL: url}), want, url)
		}
	}
	expect(t, linux(config.Safety{}).do(action.Intent{URL: "http://erp.test"}), Deny, "with no list")
}

func TestIrreversibleControls(t *testing.T) {
	m := linux(config.Safety{})
	click := func(w *action.Window, name string) action.Intent {
		return action.Intent{Window: w, Point: &action.Point{}, Control: &action.Control{Role: desktop.RoleButton, Name: name}}
	}
	for name, want := range map[string]bool{
		"De&lete…": true, "Pay now": true, "ＳＥＮＤ": true, "删 除(D)": true, "立即支付": true, "發送": true, "Place order": true,
		"pay.png": true, "Delete2": true, "Check out": true,
		"Save": false, "Sender": false, "Postcode": false, "保存": false,
	} {
		if m.do(click(editor, name)).Irreversible != want {
			t.Errorf("%s: irreversible is %v", name, !want)
		}
	}
	enter := click(editor, "Send")
	enter.Point, enter.Keys = nil, desktop.Chord{desktop.Enter}
	for _, intent := range []action.Intent{
		enter, click(&action.Window{Kind: desktop.KindDialog, Title: "确认删除"}, "是"), {Window: editor, Choice: []string{"Edit", "Delete row"}},
	} {
		if !m.do(intent).Irreversible {
			t.Errorf("%+v is not irreversible", intent)
		}
	}
}

func TestTerminals(t *testing.T) {
	listed := config.Safety{ShellAllow: []string{"pip install", "ls"}}
	for _, c := range []struct {
		rules  config.Safety
		window *action.Window
		want   Tier
		pieces []string
	}{
		{window: xterm, want: Deny, pieces: []string{"mkfs.ext4 /dev/sdz"}},
		{window: xterm, want: Deny, pieces: []string{"rm -r", "f ", "<~>", "<enter>"}},
		{window: xterm, want: Deny, pieces: []string{"mk\\", "<enter>", "fs x"}},
		{window: xterm, want: Deny, pieces: []string{"cd ~\n", "rm -rf *"}},
		{window: xterm, want: Deny, pieces: []string{"don't\n", "reboot"}},
		{window: xterm, want: Ask, pieces: []string{"mk", "<ctrl+c>", "fs", "<enter>"}},
		{window: xterm, want: Ask, pieces: []string{"python3\n", "print('a', [1])", "<enter>"}},
		{window: conEXE, want: Deny, pieces: []string{"form", "at D:"}},
		{window: conEXE, want: Deny, pieces: []string{"ls; Remove-Item -Recurse $HOME"}},
		{window: conEXE, want: Ask, pieces: []string{"dir /s & echo done", "<enter>"}},
		{rules: listed, window: xterm, want: Ask, pieces: []string{"pip ins", "tall x", "<enter>", "ls\n"}},
		{rules: listed, window: xterm, want: Deny, pieces: []string{"whoami"}},
		{rules: listed, window: xterm, want: Deny, pieces: []string{"pip", "<enter>"}},
		{rules: listed, window: xterm, want: Deny, pieces: []string{"ls", "<;>", "<w>", "<enter>"}},
		{rules: listed, window: xterm, want: Deny, pieces: []string{"<up>", "<enter>"}},
		{rules: listed, window: xterm, want: Deny, pieces: []string{"<ctrl+shift+v>"}},
	} {
		expect(t, linux(c.rules).do(input(c.window, c.pieces...)...), c.want, c.pieces)
	}
}
