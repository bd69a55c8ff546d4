package model

import (
	"fmt"
	"regexp"

	"deskbot/internal/config"
)

// quirks is a set of ways in which a server or its model departs from the API that it speaks.
type quirks uint

const (
	noUsage            quirks = 1 << iota // it refuses to be asked for token counts
	noCacheMarks                          // it refuses cache breakpoints
	noCacheKey                            // it refuses prompt_cache_key
	noEncryption                          // it cannot encrypt reasoning, so none can go back
	noReasoningContext                    // it refuses reasoning.context
	noSummary                             // it refuses reasoning.summary
	noLowEffort                           // it has no effort setting to stand for "none"
	alwaysThinks                          // its thinking cannot be turned off
	bindsThinking                         // its thinking is valid only after the very messages that led to it
	noThinkingBack                        // it refuses its own thinking even then, as when a gateway alters requests
	needsReasoning                        // each of its messages must come with reasoning_content, if only an empty one
	alternates                            // the user may speak only at the start or after the assistant
)

func (q quirks) has(quirk quirks) bool { return q&quirk != 0 }

const (
	aboutPictures   = `image|vision|multi-?modal|mmproj|图片|图像`
	aboutTools      = `(support|allow|enable|unknown|unrecognized).{0,40}(tool|function)|(tool|function).{0,60}(support|requires)`
	aboutFormat     = `response_format|json_schema|grammar|format`
	aboutSignatures = `thinking.{0,60}(signature|bound|prefix|modified)|signature.{0,30}thinking`
	aboutRoles      = `role .?user.? after role .?tool|roles must alternate`
)

// symptoms are the words by which a refusal shows a quirk. The first one that is news is learnt.
var symptoms = []struct {
	quirk quirks
	words string
}{
	{noUsage, `stream_options`},
	{noCacheMarks, `cache_control|prompt_cache_breakpoint`},
	{noCacheKey, `prompt_cache_key`},
	{noEncryption, `encrypted[_ ]content`},
	{noReasoningContext, `reasoning\.context|all_turns`},
	{noSummary, `reasoning.summar|(parameter|argument|field|key).{0,20}\breasoning\b`},
	{noLowEffort, `output_config|\beffort\b`},
	{alwaysThinks, `thinking.{0,40}disabled`},
	{bindsThinking, aboutSignatures},
	{noThinkingBack, aboutSignatures},
	{needsReasoning, `reasoning_content.{0,60}(passed back|missing)|missing.{0,20}reasoning_content`},
	{alternates, aboutRoles},
}

func matches(pattern, text string) bool {
	return regexp.MustCompile("(?i)" + pattern).MatchString(text)
}

// learn changes the client after a refusal that names its cause, and returns what to tell the person. It reports false
// if there is nothing to learn, or the configuration insists.
func (c *Client) learn(refusal *Error, req Request) (notice string, ok bool) {
	p := &c.profile
	switch {
	case refusal.Kind == Overflow:
		p.Context = min(p.Context, req.Tokens()) * 3 / 4
		return fmt.Sprintf("the context of %s is full; sending less", p.Name), true
	case refusal.Kind != Rejected:
		return "", false
	case c.preset.API == config.ChatAPI && matches(`/v1/responses|responses api`, refusal.Detail):
		c.preset.API = config.ResponsesAPI
		c.api = apiOf(c.preset.API)
		return p.Name + " takes tools through the Responses API only; using that", true
	}
	for _, symptom := range symptoms {
		if !c.quirks.has(symptom.quirk) && matches(symptom.words, refusal.Detail) {
			c.quirks |= symptom.quirk
			return "", true
		}
	}
	switch {
	case c.mayBeBlind(req) && matches(aboutPictures, refusal.Detail):
		return c.goBlind(), true
	case len(req.Tools) > 0 && c.settings.Tools == config.Auto && matches(aboutTools, refusal.Detail):
		p.Tools = false
		return p.Name + " has no native tool calls; it writes its actions as JSON", true
	case req.Format != nil && p.Constrained && matches(aboutFormat, refusal.Detail):
		p.Constrained = false
		return p.Name + " cannot be held to a schema", true
	}
	return "", false
}

func (c *Client) mayBeBlind(req Request) bool {
	return req.hasPictures() && c.profile.Vision && c.settings.Vision == config.Auto
}

func (c *Client) goBlind() (notice string) {
	c.profile.Vision = false
	return c.profile.Name + " takes no pictures; it gets the screen as text"
}

// guesses lists what to try after a refusal that names no cause: leaving out what this server has never yet taken.
// Each changes the client further, and returns what to tell the person if it helps.
func (c *Client) guesses(req Request) (guesses []func() (notice string)) {
	if !c.tookMarks && len(c.cachePoints(req)) > 0 {
		guesses = append(guesses, func() string {
			c.quirks |= noCacheMarks
			return ""
		})
	}
	if !c.tookPictures && c.mayBeBlind(req) {
		guesses = append(guesses, c.goBlind)
	}
	return guesses
}
