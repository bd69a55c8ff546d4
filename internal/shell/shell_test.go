package shell

import (
	"testing"
)

func TestValuesThatCannotBeQuotedAreRefused(t *testing.T) {
	for _, before := range []string{`echo "$(echo `, "echo `echo ", "cat <<E\n", `sh -c 'echo `, `true # `, `echo \`} {
		if quoted, err := Sh.Quote("a; b", before); err == nil {
			t.Errorf("after %q: %s", before, quoted)
		}
	}
	for value, want := range map[string]string{`a & b`: `"a & b"`, `C:\a b\`: `"C:\a b\\"`, `%PATH%`: "", `a" & b`: "", "张三": "张三"} {
		if quoted, err := Cmd.Quote(value, "copy "); quoted != want || (err != nil) != (want == "") {
			t.Errorf("cmd.exe gets %q as %q, %v", value, quoted, err)
		}
	}
}

func TestAVariableIsOneWordInsideAnyQuotes(t *testing.T) {
	for _, c := range []struct {
		syntax       Syntax
		before, want string
	}{
		{Sh, `echo `, `"${V}"`}, {Sh, `echo "it's `, `${V}`}, {Sh, `echo 'a"`, `'"${V}"'`}, {Sh, `echo \"`, `"${V}"`},
		{Cmd, `echo it's `, `"%V%"`}, {Cmd, `dir "C:\`, `%V%`}, {Cmd, `dir "C:\" `, `"%V%"`},
	} {
		if got := c.syntax.Variable("V", c.before); got != c.want {
			t.Errorf("after %s: got %s, want %s", c.before, got, c.want)
		}
	}
}
