package system

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"deskbot/internal/action"
	"deskbot/internal/charset"
	"deskbot/internal/sheet"
)

const pageSize = 20_000 // characters

type readArgs struct {
	Path     string `json:"path"`
	Encoding string `json:"encoding,omitempty" jsonschema:"such as gbk"`
	Sheet    string `json:"sheet,omitempty"`
	Offset   int    `json:"offset,omitempty" jsonschema:"characters to skip"`
}

func (o Options) readFile(_ context.Context, req action.Request, args readArgs) (*action.Step, error) {
	file, err := locate(req.Scope, args.Path)
	if err != nil {
		return nil, err
	}
	perform := func(_ context.Context, result *action.Result) error {
		result.Path = string(file)
		data, err := file.read()
		if err != nil {
			return err
		}
		if sheet.IsWorkbook(string(file)) {
			return file.explain(o.readSheet(result, data, args))
		}
		decoded, err := charset.Decode(data, args.Encoding, charset.CodePage())
		if err != nil {
			return file.explain(err)
		}
		err = o.page(result, decoded.Text, args.Offset)
		noteEncoding(result, decoded.Label, decoded.Sample)
		return err
	}
	return &action.Step{Intent: action.Intent{Summary: "read " + string(file), Reads: []string{string(file)}}, Perform: perform}, nil
}

// noteEncoding says how a file was read whose encoding nobody named.
func noteEncoding(result *action.Result, label, sample string) {
	if sample != "" {
		result.Detail = strings.TrimSpace(fmt.Sprintf("It is not Unicode, so it was read as %s. %s", label, result.Detail))
	}
}

// page puts one page of text in the result. It ends with a whole line where it can, and says how to read on.
func (o Options) page(result *action.Result, text string, offset int) error {
	total := utf8.RuneCountInString(text)
	if offset < 0 || offset > total {
		return action.Errorf(action.BadArguments, "offset is from 0 to %d, the number of characters", total)
	}
	start := o.Boundary(text, bytesOf(text, offset))
	end := start + bytesOf(text[start:], pageSize)
	result.Truncated = end < len(text)
	if result.Truncated {
		if line := strings.LastIndexByte(text[start:end], '\n'); line >= 0 {
			end = start + line + 1
		}
		end = o.Boundary(text, end)
		result.Detail = fmt.Sprintf("There are %d characters; read on with offset %d.", total, utf8.RuneCountInString(text[:end]))
	}
	result.Text = text[start:end]
	return nil
}

// bytesOf returns the length of the first n characters of text.
func bytesOf(text string, n int) int {
	for at := range text {
		if n == 0 {
			return at
		}
		n--
	}
	return len(text)
}

type listArgs struct {
	Path   string `json:"path,omitempty" jsonschema:"the workspace by default"`
	Offset int    `json:"offset,omitempty"`
}

func (o Options) listDir(_ context.Context, req action.Request, args listArgs) (*action.Step, error) {
	folder, err := locate(req.Scope, args.Path)
	if err != nil {
		return nil, err
	}
	perform := func(_ context.Context, result *action.Result) error {
		result.Path = string(folder)
		if err := folder.check(); err != nil {
			return err
		}
		entries, err := os.ReadDir(string(folder))
		if err != nil {
			return folder.explain(err)
		}
		var text strings.Builder
		for _, entry := range entries {
			text.WriteString(describe(entry) + "\n")
		}
		if len(entries) == 0 {
			result.Detail = "The folder is empty."
		}
		return o.page(result, text.String(), args.Offset)
	}
	return &action.Step{Intent: action.Intent{Summary: "list " + string(folder), Reads: []string{string(folder)}}, Perform: perform}, nil
}

// describe quotes the name, so that it cannot forge a line.
func describe(entry fs.DirEntry) string {
	info, err := entry.Info()
	switch {
	case entry.IsDir():
		return fmt.Sprintf("%q folder", entry.Name())
	case entry.Type()&fs.ModeSymlink != 0:
		return fmt.Sprintf("%q link", entry.Name())
	case err != nil:
		return fmt.Sprintf("%q", entry.Name())
	}
	return fmt.Sprintf("%q %d bytes, changed %s", entry.Name(), info.Size(), info.ModTime().Format("2006-01-02 15:04"))
}
