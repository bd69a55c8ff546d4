package system

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"deskbot/internal/action"
	"deskbot/internal/charset"
	"deskbot/internal/disk"
	"deskbot/internal/sheet"
)

type writeArgs struct {
	Path     string `json:"path"`
	Content  string `json:"content"`
	Encoding string `json:"encoding,omitempty" jsonschema:"such as utf-8-bom or gbk"`
}

func (o Options) writeFile(_ context.Context, req action.Request, args writeArgs) (*action.Step, error) {
	if _, err := charset.Named(args.Encoding); err != nil {
		return nil, action.Errorf(action.BadArguments, "%v", err)
	}
	summary := "write " + excerpt(args.Content) + " to"
	return o.writeStep(req, args.Path, summary, func(place) ([]byte, error) {
		content, err := req.Scope.Reveal(args.Content, "")
		if err != nil {
			return nil, err
		}
		return charset.Encode(content, args.Encoding)
	})
}

type editArgs struct {
	Path     string `json:"path"`
	Old      string `json:"old_text"`
	New      string `json:"new_text"`
	All      bool   `json:"all,omitempty"`
	Encoding string `json:"encoding,omitempty"`
}

func (o Options) editFile(_ context.Context, req action.Request, args editArgs) (*action.Step, error) {
	if args.Old == "" || args.Old == args.New {
		return nil, action.Errorf(action.BadArguments, "old_text must not be empty, nor the same as new_text")
	}
	summary := fmt.Sprintf("replace %s by %s in", excerpt(args.Old), excerpt(args.New))
	return o.writeStep(req, args.Path, summary, func(file place) (data []byte, err error) {
		for _, text := range []*string{&args.Old, &args.New} {
			if *text, err = req.Scope.Reveal(*text, ""); err != nil {
				return nil, err
			}
		}
		if data, err = file.read(); err != nil {
			return nil, err
		}
		data, err = args.apply(data)
		return data, file.explain(err)
	})
}

// apply edits a file's bytes, and keeps its byte-order mark and its kind of line end.
func (e editArgs) apply(data []byte) ([]byte, error) {
	decoded, err := charset.Decode(data, e.Encoding, charset.CodePage())
	if err != nil {
		return nil, err
	}
	text := decoded.Text
	if same, err := charset.Encode(text, decoded.Label); err != nil || !bytes.Equal(same, data) {
		return nil, errors.New("it is in an encoding that cannot be written back, such as UTF-16; use write_file")
	}
	if windowsEnds := strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n"); strings.Contains(text, "\r\n") &&
		strings.Contains(text, windowsEnds.Replace(e.Old)) {
		e.Old, e.New = windowsEnds.Replace(e.Old), windowsEnds.Replace(e.New)
	}
	switch first := strings.Index(text, e.Old); {
	case first < 0:
		return nil, errors.New("old_text does not occur in it; read the file, and copy the text with its spaces")
	case !e.All && first != strings.LastIndex(text, e.Old):
		return nil, action.Errorf(action.AmbiguousTarget,
			"old_text occurs more than once, on lines %d and %d at least; give more of the text around it, or all:true",
			1+strings.Count(text[:first], "\n"), 1+strings.Count(text[:strings.LastIndex(text, e.Old)], "\n"))
	case len(text)+strings.Count(text, e.Old)*(len(e.New)-len(e.Old)) > maxFileSize:
		return nil, errTooLarge()
	}
	return charset.Encode(strings.ReplaceAll(text, e.Old, e.New), decoded.Label)
}

func errTooLarge() error {
	return action.Errorf(action.BadArguments, "that is more than %d MB, the most that is written or sent", maxFileSize>>20)
}

// writeStep replaces a file by what content returns at that moment, and reads it back.
func (o Options) writeStep(req action.Request, path, summary string, content func(place) ([]byte, error)) (*action.Step, error) {
	file, err := locate(req.Scope, path)
	if err != nil {
		return nil, err
	}
	perform := func(ctx context.Context, result *action.Result) error {
		result.Path = string(file)
		lock, err := o.lockWrites(ctx)
		if err != nil {
			return err
		}
		defer lock.Close()
		data, err := content(file)
		if err == nil {
			err = file.write(data)
		}
		if err != nil {
			return err
		}
		result.Sent = true
		if back, err := file.read(); err != nil || !bytes.Equal(back, data) {
			return action.Errorf(action.ExpectationFailed, "%s was written, but does not read back the same; "+
				"another program may have changed it", file)
		}
		result.Outcome, result.Changes = action.Confirmed, []string{fmt.Sprintf("%s holds %d bytes", file, len(data))}
		return nil
	}
	step := &action.Step{Intent: action.Intent{Summary: summary + " " + string(file), Writes: []string{string(file)}}, Perform: perform}
	if sheet.IsWorkbook(string(file)) {
		return step, action.Errorf(action.BadArguments, "text written to %s would not be a workbook; write a .csv file "+
			"with the encoding utf-8-bom, which Excel opens", file.name())
	}
	return step, nil
}

// lockWrites keeps other writes out from reading a file to reading it back. One lock serves all files, since a file can
// have several names and a write is quick.
func (o Options) lockWrites(ctx context.Context) (*flock.Flock, error) {
	if err := os.MkdirAll(o.Locks, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(o.Locks, "files.lock"))
	_, err := lock.TryLockContext(ctx, 5*time.Millisecond)
	return lock, err
}

func (p place) write(data []byte) error {
	if len(data) > maxFileSize {
		return errTooLarge()
	}
	if err := p.check(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(string(p)), 0o755); err != nil {
		return p.explain(err)
	}
	folder, err := p.folder()
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := p.checkPlainFile(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return p.explain(err)
	}
	return p.explain(disk.Replace(folder, p.name(), data, 0o644))
}

// excerpt quotes the start of a text, for the person who is asked.
func excerpt(text string) string {
	if end := bytesOf(text, 200); end < len(text) {
		return fmt.Sprintf("%q… (%d bytes)", text[:end], len(text))
	}
	return fmt.Sprintf("%q", text)
}
