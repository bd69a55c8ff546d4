package ocr

import (
	"slices"

	"golang.org/x/text/encoding/simplifiedchinese"
)

// alphabet is what the recogniser chooses among: a blank, its dictionary, and a space.
type alphabet struct {
	texts []string
}

func newAlphabet(dictionary []string) alphabet {
	return alphabet{slices.Concat([]string{""}, dictionary, []string{" "})}
}

// decode takes the likeliest character of each step, and drops blanks and repeats. Places count steps.
func (a alphabet) decode(probabilities []float32) []char {
	var chars []char
	previous := 0
	for step := range len(probabilities) / len(a.texts) {
		best, confidence := a.choose(probabilities[step*len(a.texts):][:len(a.texts)])
		switch best {
		case 0:
		case previous:
			last := &chars[len(chars)-1]
			last.confidence, last.x = max(last.confidence, float64(confidence)), last.x+0.5
		default:
			chars = append(chars, char{a.texts[best], float64(confidence), float64(step) + 0.5})
		}
		previous = best
	}
	return chars
}

// choose returns the likeliest character. The recogniser knows fifty languages, so where it wavers between a rare
// character and an everyday one, such as 刪 and 删, the everyday one gets both their chances.
func (a alphabet) choose(chances []float32) (best int, confidence float32) {
	for i, chance := range chances {
		if chance > confidence {
			best, confidence = i, chance
			if chance > 0.5 {
				break
			}
		}
	}
	if confidence > 0.85 || isEveryday(a.texts[best]) {
		return best, confidence
	}
	rare, least := confidence, confidence/6
	for i, chance := range chances {
		if chance > least && i > 0 && isEveryday(a.texts[i]) {
			best, confidence, least = i, rare+chance, chance
		}
	}
	return best, confidence
}

// isEveryday is true of ASCII, and of the Chinese characters and punctuation of GB 2312.
func isEveryday(text string) bool {
	code, err := simplifiedchinese.GBK.NewEncoder().String(text)
	if err != nil || len(code) < 2 {
		return err == nil
	}
	row, cell := code[0], code[1]
	return cell >= 0xa1 && (row >= 0xb0 && row <= 0xf7 || row == 0xa1 || row == 0xa3)
}
