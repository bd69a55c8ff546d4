package model

import (
	"regexp"
	"strings"
)

// family is what a model's name tells about it.
type family struct {
	pattern       string     // over the name in lower case, without spaces, hyphens and underscores
	coordinates   Convention // empty if it is not known
	limits        Limits
	blind         bool
	caching       caching
	keyed         bool // its cache is found by prompt_cache_key
	closedObjects bool // it cannot be offered an object without properties
	quirks        quirks
}

// usual is a size that the makers all leave alone: GPT-4o and its kin shrink a short side over 768, and Claude a long
// side over 1568 or more than 1568 patches of 28 pixels.
var usual = Limits{Long: 1568, Short: 768, Patch: 28, Patches: 1568}

// families are tried in order.
var families = []family{
	// Ollama enlarges a picture of under 1024 patches, and the answer would be in the enlarged one's pixels.
	{pattern: `qwen2\.?5vl|uitars1\.5`, coordinates: Pixels, limits: Limits{Patch: 28, Patches: 1280, Least: 1024, Whole: true}},
	{pattern: `qwen2vl|uitars`, coordinates: PerMille, limits: Limits{Patch: 28, Patches: 1280, Whole: true}},
	{pattern: `qwen3vl|qwen3\.[5-9]|qwen35|maiui|uivenus|holo[23]`, coordinates: PerMille,
		limits: Limits{Patch: 32, Patches: 1280, Whole: true}},
	{pattern: `glm[\d.]+v`, coordinates: PerMille, limits: usual},
	{pattern: `claude`, coordinates: Pixels, limits: Limits{Long: 1568, Short: 1568, Patch: 28, Patches: 1568},
		caching: cachesBack, quirks: bindsThinking},
	{pattern: `gemini`, coordinates: PerMilleYX, limits: usual, closedObjects: true},
	{pattern: `deepseek(chat|reasoner|r1|v3)|gptoss|gpt3\.5|o[13]mini|smollm|coder`, limits: usual, blind: true},
	{pattern: `deepseek|doubao`, coordinates: PerMille, limits: usual},
	{pattern: `kimi`, coordinates: Fraction, limits: usual},
	{pattern: `gpt(5\.[6-9]|[6-9])`, coordinates: Pixels, limits: usual, caching: cachesAtMarks, keyed: true},
	{pattern: `gpt[45]|(^|/)o[134]`, coordinates: Pixels, limits: usual, keyed: true},
}

func familyOf(name string) family {
	name = strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name))
	for _, f := range families {
		if regexp.MustCompile(f.pattern).MatchString(name) {
			return f
		}
	}
	return family{limits: usual}
}
