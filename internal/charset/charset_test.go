package charset

import (
	"runtime"
	"strings"
	"testing"
)

func TestEncodings(t *testing.T) {
	for label, want := range map[string]string{
		UTF8: "王五", UTF8BOM: "\xEF\xBB\xBF王五", "gb18030": "\xCD\xF5\xCE\xE5", "GBK": "\xCD\xF5\xCE\xE5", "big5": "\xA4\xFD\xA4\xAD",
	} {
		data, _ := Encode("王五", label)
		if got, err := Decode(data, label, "windows-1252"); string(data) != want || got != (Text{Text: "王五", Label: label}) {
			t.Errorf("%s writes %q, and reads %+v, %v", label, data, got, err)
		}
	}
}

func TestAFileThatIsNotUnicodeIsInTheCodePage(t *testing.T) {
	for _, c := range []struct {
		data, codePage string
		want           Text
	}{
		{"a,\xD5\xC5\xC8\xFD\n", "gbk", Text{"a,张三\n", "gbk", "张三"}},
		{"M\xFCller,1", "windows-1252", Text{"Müller,1", "windows-1252", "Müller"}},
		{"张三", "gbk", Text{Text: "张三", Label: UTF8}},
	} {
		if got, err := Decode([]byte(c.data), "", c.codePage); got != c.want {
			t.Errorf("%q reads %+v, %v", c.data, got, err)
		}
	}
}

func TestAdviceShowsHowTheTextWouldRead(t *testing.T) {
	for _, c := range []struct{ data, label, want string }{
		{"a\nM\xFCller,1\n", "", `line 2 is not utf-8; give the encoding in which it reads right (gbk: "M黮ler", `},
		{"a\nM\xFCller,1\n", "", `windows-1252: "Müller"`},
		{"a\n\xD5\xC5\xC8\xFD\n", "", `gbk: "张三"`},
		{"a\n华东\n", "gb18030", `line 2 has "华东"; as gb18030 that would read "鍗庝笢"`},
		{"\uFEFF\xD5\xC5", "", "line 1"},
		{"a\x00", "", "not text"},
		{"a", "klingon", "no encoding"},
	} {
		if got, err := Decode([]byte(c.data), c.label, ""); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q reads %+v, %v", c.data, got, err)
		}
	}
}

func TestTheCodePageFollowsTheLocale(t *testing.T) {
	for locale, want := range map[string]string{"zh_CN.UTF-8": "gbk", "zh_TW.UTF-8": "big5", "de_DE": "windows-1252", "C.UTF-8": ""} {
		t.Setenv("LC_ALL", locale)
		if got := CodePage(); got != want && runtime.GOOS != "windows" {
			t.Errorf("%s has the code page %q", locale, got)
		}
	}
}
