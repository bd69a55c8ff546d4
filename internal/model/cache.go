package model

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash"

	"deskbot/internal/action"
	"deskbot/internal/config"
)

// This file is about the start of a conversation, which each request repeats: where a server should cache it, and
// whether it is still the one that a model's thinking was signed for.

// caching is how a model's prompt cache finds what it has seen before.
type caching int

const (
	cachesAlone   caching = iota // it needs no marks
	cachesBack                   // it takes four marks, and looks back from each: Claude
	cachesAtMarks                // it takes any number of marks, and looks only there: GPT from 5.6 on
)

// cacheMark goes on the last part of a message. Each API has its own name for it.
type cacheMark struct {
	Control    json.RawMessage `json:"cache_control,omitempty"`
	Breakpoint json.RawMessage `json:"prompt_cache_breakpoint,omitempty"`
}

func (c *Client) caching() caching {
	switch {
	case c.quirks.has(noCacheMarks) || c.preset.API == config.OllamaAPI:
		return cachesAlone
	case c.preset.API == config.MessagesAPI:
		return cachesBack
	case c.preset.API == config.ResponsesAPI && c.family.pattern == "": // a deployment's name hides the model
		return cachesAtMarks
	}
	return c.family.caching
}

func (c *Client) cacheMark() cacheMark {
	switch caching := c.caching(); {
	case caching == cachesAlone:
		return cacheMark{}
	case caching == cachesBack && c.preset.API != config.ResponsesAPI:
		return cacheMark{Control: json.RawMessage(`{"type":"ephemeral"}`)}
	}
	return cacheMark{Breakpoint: json.RawMessage(`{"mode":"explicit"}`)}
}

// cachePoints returns the indexes of the messages to mark: the last settled one, the last of all, and where the cache
// looks only at marks, those with which earlier requests ended. An assistant's message may have no part to mark.
func (c *Client) cachePoints(req Request) map[int]bool {
	caching := c.caching()
	if caching == cachesAlone {
		return nil
	}
	points := map[int]bool{}
	settled := -1
	for i, m := range req.Messages {
		if m.Role == Assistant {
			continue
		}
		if i < req.Settled {
			settled = i
		}
		if i == len(req.Messages)-1 || caching == cachesAtMarks && req.Messages[i+1].Role == Assistant {
			points[i] = true
		}
	}
	if settled >= 0 {
		points[settled] = true
	}
	return points
}

// cacheKey sends requests that begin alike to the same cache. It says nothing about the user.
func (c *Client) cacheKey(req Request) string {
	if c.quirks.has(noCacheKey) || c.preset.API == config.ChatAPI && !c.family.keyed {
		return ""
	}
	return fmt.Sprintf("deskbot-%.8x", sha256.Sum256([]byte(req.System)))
}

// digest is a hash of all that a model had read when it wrote a message.
type digest [sha256.Size]byte

// dropStaleThinking takes signed thinking out of the messages whose past has changed since they were written, and
// returns the digest of what is then sent.
func (c *Client) dropStaleThinking(req Request) digest {
	past := sha256.New()
	fmt.Fprintf(past, "%q %s", req.System, action.Encode(req.Tools))
	for i := range req.Messages {
		m := &req.Messages[i]
		if c.quirks.has(noThinkingBack) || c.quirks.has(bindsThinking) && m.past != digest(past.Sum(nil)) {
			m.replay = nil
		}
		m.writeTo(past)
	}
	return digest(past.Sum(nil))
}

func (m Message) writeTo(past hash.Hash) {
	fmt.Fprintf(past, "%s %q %q %q %t %t", m.Role, m.Text, m.Calls, m.Answers.ID, m.Failed, m.replay != nil)
	for _, picture := range m.Pictures {
		_, data := picture.encoded()
		fmt.Fprintf(past, " %s;", data)
	}
}
