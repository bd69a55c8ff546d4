package mcpclient

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // the formats in which servers send pictures
	_ "image/jpeg"
	_ "image/png"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	_ "golang.org/x/image/webp" // likewise

	"deskbot/internal/action"
)

const (
	pageSize    = 20_000 // characters
	keptAnswers = 20
	maxPictures = 8
	maxPixels   = 40_000_000
)

// record puts a tool's answer into the result.
func (p *Pool) record(answer *mcp.CallToolResult, result *action.Result) error {
	var parts []string
	for _, content := range answer.Content {
		if text := describe(content, result); text != "" {
			parts = append(parts, text)
		}
	}
	text := strings.Join(parts, "\n")
	if answer.StructuredContent != nil {
		data := action.Encode(answer.StructuredContent)
		if len(data) <= 4*pageSize {
			result.Data = data
		}
		if text == "" || result.Data == nil && !repeats(text, answer.StructuredContent) {
			text = strings.TrimPrefix(text+"\n"+string(data), "\n")
		}
	}

	// Secrets go before the cut, which could leave half of one.
	result.Exact.Text, text = text, p.vault.RedactContent(text)
	var id string
	if len([]rune(text)) > pageSize {
		var err error
		if id, err = p.keepAnswer(text); err != nil {
			return fmt.Errorf("the tool answered, but its long answer cannot be kept: %w", err)
		}
	}
	page(text, id, 0, result)
	if answer.IsError {
		text, result.Text = result.Text, ""
		return action.Errorf(action.ToolFailed, "%s", cmp.Or(text, "the tool failed and gave no reason"))
	}
	return nil
}

// repeats reports text that is only the structured answer written out, as the protocol advises servers to send.
func repeats(text string, structured any) bool {
	var parsed any
	return json.Unmarshal([]byte(text), &parsed) == nil && reflect.DeepEqual(parsed, structured)
}

// describe returns a part of an answer as text, or adds it to the result's pictures.
func describe(content mcp.Content, result *action.Result) string {
	switch c := content.(type) {
	case *mcp.TextContent:
		return c.Text
	case *mcp.ImageContent:
		return addPicture(c.Data, c.MIMEType, result)
	case *mcp.AudioContent:
		return fmt.Sprintf("[sound left out: %s, %d bytes]", c.MIMEType, len(c.Data))
	case *mcp.ResourceLink:
		return fmt.Sprintf("[resource %q: %s]", cmp.Or(c.Title, c.Name), c.URI)
	case *mcp.EmbeddedResource:
		switch r := c.Resource; {
		case r == nil:
			return ""
		case len(r.Blob) == 0:
			return fmt.Sprintf("[resource %s]\n%s", r.URI, r.Text)
		case strings.HasPrefix(r.MIMEType, "image/"):
			return addPicture(r.Blob, r.MIMEType, result)
		default:
			return fmt.Sprintf("[resource %s left out: %s, %d bytes]", r.URI, r.MIMEType, len(r.Blob))
		}
	}
	return "[content of an unknown kind left out]"
}

func addPicture(data []byte, mimeType string, result *action.Result) string {
	data = withoutPNGExtras(data)
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err == nil && (size.Width*size.Height > maxPixels || len(result.Pictures) == maxPictures) {
		err = fmt.Errorf("an answer has up to %d pictures of %d megapixels", maxPictures, maxPixels/1_000_000)
	}
	var picture image.Image
	if err == nil {
		picture, _, err = image.Decode(bytes.NewReader(data))
	}
	if err != nil {
		return fmt.Sprintf("[picture (%s) left out: %v]", mimeType, err)
	}
	result.Pictures = append(result.Pictures, picture)
	return fmt.Sprintf("[picture %d: %dx%d]", len(result.Pictures), size.Width, size.Height)
}

// withoutPNGExtras drops the chunks of a PNG that hold no pixels. Browsers forgive a wrong checksum in those and Go does
// not, and the protocol's own example server sends such a picture.
func withoutPNGExtras(data []byte) []byte {
	const signature, frame = "\x89PNG\r\n\x1a\n", 12 // a chunk's length, type and checksum
	rest, isPNG := bytes.CutPrefix(data, []byte(signature))
	if !isPNG {
		return data
	}
	kept := []byte(signature)
	for len(rest) >= frame {
		size := min(frame+uint64(binary.BigEndian.Uint32(rest)), uint64(len(rest)))
		if kind := string(rest[4:8]); kind[0] < 'a' || kind == "tRNS" {
			kept = append(kept, rest[:size]...)
		}
		rest = rest[size:]
	}
	return kept
}

// page gives the result one page of text, and says how to read on.
func page(text, id string, offset int, result *action.Result) {
	all := []rune(text)
	end := min(offset+pageSize, len(all))
	result.Text, result.Truncated = string(all[offset:end]), end < len(all)
	if result.Truncated {
		result.Text += fmt.Sprintf("\n[cut at character %d of %d; read on with mcp_read_more %s]",
			end, len(all), action.Encode(readMoreArgs{ID: id, Offset: end}))
	}
}

// answersDir holds the long answers as files, so that a later process can read on too.
func (p *Pool) answersDir() string { return filepath.Join(p.config.Home, "answers") }

func (p *Pool) keepAnswer(text string) (id string, err error) {
	if err := os.MkdirAll(p.answersDir(), 0o700); err != nil {
		return "", err
	}
	older, _ := os.ReadDir(p.answersDir()) // in order of name, and so of time
	for _, file := range older[:max(0, len(older)-keptAnswers+1)] {
		os.Remove(filepath.Join(p.answersDir(), file.Name()))
	}
	id = strconv.FormatInt(time.Now().UnixMicro(), 36)
	return id, os.WriteFile(filepath.Join(p.answersDir(), id+".txt"), []byte(text), 0o600)
}

type readMoreArgs struct {
	ID     string `json:"id" jsonschema:"from the last line of the answer"`
	Offset int    `json:"offset" jsonschema:"in characters"`
}

func (p *Pool) prepareReadMore(_ context.Context, _ action.Request, args readMoreArgs) (*action.Step, error) {
	return &action.Step{
		Intent: action.Intent{Summary: "read on in an MCP tool's answer"},
		Perform: func(_ context.Context, result *action.Result) error {
			data, err := os.ReadFile(filepath.Join(p.answersDir(), plain(args.ID)+".txt"))
			if errors.Is(err, fs.ErrNotExist) {
				return action.Errorf(action.BadArguments, "no answer %q is kept; only the last %d are", args.ID, keptAnswers)
			} else if err != nil {
				return err
			}
			if length := len(bytes.Runes(data)); args.Offset < 0 || args.Offset > length {
				return action.Errorf(action.BadArguments, "offset is between 0 and %d", length)
			}
			page(string(data), args.ID, args.Offset, result)
			return nil
		},
	}, nil
}
