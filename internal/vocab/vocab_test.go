package vocab

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestTokens(t *testing.T) {
	for text, want := range map[string][]string{
		"Mail Ann's bill to a.b@example.com.": {"mail", "ann", "bill", "to", "a.b@example.com"},
		"单价 $2,500.00，到 /old-cart/。":          {"单", "价", "2,500.00", "到", "/old-cart/"},
		`save as Z:\x\a.txt, Auto-Type`:       {"save", "as", `z:\x\a.txt`, "auto", "type"},
		"use {{secret:erp}}":                  {"use", "{{secret:erp}}"},
	} {
		var got []string
		for _, token := range Parse(text).Tokens {
			got = append(got, token.Key)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: %q", text, got)
		}
	}
}

func TestTokensLieInOrderWithinTheText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, end := rapid.String().Draw(t, "text"), 0
		for _, token := range Parse(text).Tokens {
			if token.Start < end || token.End <= token.Start || token.End > len(text) {
				t.Fatalf("%+v after %d", token, end)
			}
			end = token.End
		}
	})
}

func TestMention(t *testing.T) {
	for _, c := range []struct {
		task, label string
		share       float64
	}{
		{"a page titled Hours", "Title", 1},
		{"make him inactive", "Active", 1},
		{"邮箱是 a@example.com", "电子邮件", 1},
		{"his phone is 555", "联系电话", 0.5},
		{"add an expense", "Transactions", 1},
		{"printer paper", "Print", 0},
		{"on shop.example.com", "example.com", 0},
		{"change the email", "Change password", 0.5},
	} {
		if got := Parse(c.task).Mention(Parse(c.label), nil).Share; got != c.share {
			t.Errorf("%q has %v of %q", c.task, got, c.label)
		}
	}
}

func TestSaysStored(t *testing.T) {
	for text, want := range map[string]bool{
		"Saved 17": true, "保存成功": true, "Saved as order no. 4": true,
		"Not saved": false, "No ID entered": false, "Nothing changed": false, "未保存成功": false, "Unsaved": false, "These will be deleted": false, "Saved. Print it?": false,
	} {
		if SaysStored(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
