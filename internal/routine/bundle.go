package routine

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"deskbot/internal/action"
	"deskbot/internal/disk"
)

// Bundle is a routine as it travels to other desktops.
type Bundle struct {
	Name     string            `json:"name"`
	Source   []byte            `json:"source"`
	Pictures map[string][]byte `json:"pictures,omitempty"` // by the paths that its steps give
	Calls    []Bundle          `json:"calls,omitempty"`    // one for each run step
}

// Pack gathers a routine's file, its pictures and the routines that it calls.
func (r *Routine) Pack(library Library) (b Bundle, err error) {
	if err := r.Link(library); err != nil {
		return b, err
	}
	return r.pack()
}

func (r *Routine) pack() (b Bundle, err error) {
	b = Bundle{Name: r.Name, Source: r.Source, Pictures: map[string][]byte{}}
	for _, picture := range r.pictures() {
		if !filepath.IsLocal(picture.Text) {
			return b, r.errorAt(picture.Line, "the picture %s cannot travel with the routine; keep it in the routine's folder or below", picture.Text)
		}
		if b.Pictures[picture.Text], err = os.ReadFile(r.resolve(picture.Text)); err != nil {
			return b, err
		}
	}
	for _, c := range r.calls {
		callee, err := c.callee.pack()
		if err != nil {
			return b, err
		}
		b.Calls = append(b.Calls, callee)
	}
	return b, nil
}

// Digest is the same for bundles with the same content.
func (b Bundle) Digest() string { return fmt.Sprintf("%.16x", sha256.Sum256(action.Encode(b))) }

// Unpack writes the bundle into a folder below parent that is named by its content, so that an approval of it lasts.
// The routine calls only what came with it.
func (b Bundle) Unpack(parent string) (*Routine, error) {
	r, err := b.unpack(filepath.Join(parent, b.Digest()))
	if err == nil {
		r.foreign = true
	}
	return r, err
}

func (b Bundle) unpack(folder string) (*Routine, error) {
	own := filepath.Join(folder, "files")
	r, err := Parse(b.Source, filepath.Join(own, cmp.Or(Portable(b.Name), "routine")+".yaml"))
	if err != nil {
		return nil, err
	}
	r.Name = b.Name
	incomplete := action.Errorf(action.BadArguments, "the routine %s has not come whole; add its batch again", b.Name)
	if len(b.Calls) != len(r.calls) || slices.ContainsFunc(r.pictures(), func(p *Value) bool { return b.Pictures[p.Text] == nil || !filepath.IsLocal(p.Text) }) {
		return nil, incomplete
	}
	for _, picture := range r.pictures() {
		if err := keepFile(r.resolve(picture.Text), b.Pictures[picture.Text]); err != nil {
			return nil, err
		}
	}
	for i, c := range r.calls {
		if c.callee, err = b.Calls[i].unpack(filepath.Join(folder, strconv.Itoa(i))); err != nil {
			return nil, err
		}
	}
	return r, keepFile(r.Path, b.Source)
}

func keepFile(path string, data []byte) error {
	if old, err := os.ReadFile(path); err == nil && slices.Equal(old, data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return disk.WriteFile(path, data, 0o600)
}

// UsesDesktop reports whether any step of the routine, or of one that it calls, needs the screen.
func (s *Session) UsesDesktop() bool {
	for _, tool := range s.tools {
		if tool.Desktop {
			return true
		}
	}
	return false
}
