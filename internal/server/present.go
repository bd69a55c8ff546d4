package server

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbot/internal/action"
)

// Some hosts refuse a result of more than a million bytes, and with it the news of what was done.
const (
	maxAnswer   = 980_000
	maxWords    = 200_000 // of that for the results' texts, which are sent twice
	maxData     = 16_000  // for data that repeats a result's text
	maxPictures = 4
)

// document is an answer that is one JSON object.
func document(v any, failed bool) *mcp.CallToolResult {
	data := action.Encode(v)
	return &mcp.CallToolResult{Content: []mcp.Content{text(string(data))}, StructuredContent: data, IsError: failed}
}

func text(words string) mcp.Content { return &mcp.TextContent{Text: words} }

func present(result action.Result) *mcp.CallToolResult {
	return presentAs([]action.Result{result}, func(results []action.Result) any { return results[0] })
}

func presentBatch(results []action.Result) *mcp.CallToolResult {
	return presentAs(results, func(results []action.Result) any {
		return struct {
			Results []action.Result `json:"results"`
		}{results}
	})
}

// presentAs answers with the results as JSON, then what they read as plain text, which a model reads better than an
// escaped string, and then their pictures.
func presentAs(results []action.Result, shape func([]action.Result) any) *mcp.CallToolResult {
	results = fitWords(results)
	bare := slices.Clone(results)
	var texts []mcp.Content
	var pictures []image.Image
	for i, result := range results {
		pictures = append(pictures, result.Pictures...)
		if result.Text == "" {
			continue
		}
		bare[i].Text, bare[i].Data = "", nil
		if len(results) > 1 {
			result.Text = fmt.Sprintf("result %d (%s):\n%s", i+1, result.Action, result.Text)
		}
		texts = append(texts, text(result.Text))
	}
	answer := document(shape(bare), !results[len(results)-1].OK)
	answer.Content, answer.StructuredContent = append(answer.Content, texts...), nil
	if len(pictures) == 0 { // some hosts show the model nothing but the structured content, where there is any
		answer.StructuredContent = shape(results)
		return answer
	}
	if extra := len(pictures) - maxPictures; extra > 0 {
		answer.Content = append(answer.Content, text(fmt.Sprintf("The first %d pictures are left out.", extra)))
		pictures = pictures[extra:]
	}
	room := (maxAnswer - wireSize(answer)) / len(pictures)
	for _, picture := range pictures {
		answer.Content = append(answer.Content, pictureContent(picture, room)...)
	}
	return answer
}

// fitWords shortens the longest of what the results read, until they fit.
func fitWords(results []action.Result) []action.Result {
	const notice = "\n[cut here to fit the host's limit; ask for a smaller part]"
	results = slices.Clone(results)
	for i := range results {
		results[i].Diff = nil // a model reads the same in Changes
		if r := &results[i]; r.Text != "" && len(r.Data) > maxData {
			r.Data = nil
		}
	}
	for limit := maxWords; limit > len(notice) && wireSize(results) > maxWords; limit = limit * 3 / 4 {
		for i := range results {
			r := &results[i]
			for _, words := range []*string{&r.Text, &r.Detail} {
				if len(*words) > limit {
					*words, r.Truncated = strings.ToValidUTF8((*words)[:limit-len(notice)], "")+notice, true
				}
			}
			if len(r.Data) > limit {
				r.Data, r.Truncated = nil, true
			}
		}
	}
	return results
}
