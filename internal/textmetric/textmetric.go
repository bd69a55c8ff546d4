// Package textmetric measures texts: what one costs a model, and how far two are apart.
package textmetric

import "unicode/utf8"

// Tokens estimates the size of a text for a model: three characters of ASCII to a token, and one of any other script.
func Tokens(text string) int {
	thirds := 0
	for _, r := range text {
		if r < utf8.RuneSelf {
			thirds++
		} else {
			thirds += 3
		}
	}
	return (thirds + 2) / 3
}

// EditDistance is the least number of characters to insert, delete or replace to make one text the other (Levenshtein).
func EditDistance(a, b string) int {
	to := []rune(b)
	row := make([]int, len(to)+1)
	for j := range row {
		row[j] = j
	}
	for _, r := range a {
		diagonal := row[0]
		row[0]++
		for j, s := range to {
			if r != s {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(to)]
}
