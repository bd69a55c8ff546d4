package textmetric

import "testing"

func TestTokens(t *testing.T) {
	for text, want := range map[string]int{"": 0, "a": 1, "Save as": 3, "保存": 2, "保存 A3": 3} {
		if got := Tokens(text); got != want {
			t.Errorf("Tokens(%q) = %d, want %d", text, got, want)
		}
	}
}

func TestEditDistanceCountsCharactersBothWays(t *testing.T) {
	for pair, want := range map[[2]string]int{
		{"", ""}: 0, {"", "保存"}: 2, {"trail", "trial"}: 2, {"timeout", "timeouts"}: 1, {"已保存", "未保存成功"}: 3,
	} {
		if there, back := EditDistance(pair[0], pair[1]), EditDistance(pair[1], pair[0]); there != want || back != want {
			t.Errorf("%q: %d and %d, want %d", pair, there, back, want)
		}
	}
}
