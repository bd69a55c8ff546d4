package scene

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/disk"
)

const (
	refsFormat = 1
	maxRefs    = 4000 // the longest unseen are forgotten, and so become stale
)

// registry is the refs of one desktop. It holds hashes, and no text of the screen.
type registry struct {
	Format   int      `json:"format"`
	Elements int      `json:"elements"` // how many refs were ever given out
	Windows  int      `json:"windows"`
	Records  []record `json:"records"` // the most recently seen last
}

// record is what a ref names.
type record struct {
	Ref    string           `json:"r"`
	Window desktop.WindowID `json:"w"`
	PID    int              `json:"p"`
	identity
}

type identity struct {
	Kind  uint64 `json:"k,omitempty"` // role and name; 0 for the window itself
	Row   uint64 `json:"t,omitempty"` // its row's text
	Node  uint64 `json:"n,omitempty"`
	Drawn bool   `json:"d,omitempty"`
	// ByRow says that the element had twins or stood in a row, so that the same name in another row is another element.
	ByRow bool `json:"b,omitempty"`
	// Nth of Equals tells it from elements that are alike in every other way.
	Nth    int `json:"i,omitempty"`
	Equals int `json:"e,omitempty"`
}

func hash(parts ...any) uint64 {
	h := fnv.New64a()
	fmt.Fprintf(h, "%q", parts)
	return h.Sum64()
}

func identities(pane *Pane) []identity {
	ids := make([]identity, len(pane.Elements))
	twins, equals := map[uint64]int{}, map[[2]uint64]int{}
	for i, e := range pane.Elements {
		id := identity{Kind: hash(e.Role, e.Name), Row: hash(e.Row), Drawn: e.Drawn}
		if e.Node != "" {
			id.Node = hash(e.Node)
		}
		twins[id.Kind]++
		equals[[2]uint64{id.Kind, id.Row}]++
		id.Nth = equals[[2]uint64{id.Kind, id.Row}]
		ids[i] = id
	}
	for i, e := range pane.Elements {
		ids[i].ByRow = twins[ids[i].Kind] > 1 || e.inRow()
		ids[i].Equals = equals[[2]uint64{ids[i].Kind, ids[i].Row}]
	}
	return ids
}

// continues reports whether an element seen now is the one that was seen as old.
func (now identity) continues(old identity) bool {
	switch {
	case now.Kind != old.Kind:
		return false
	case now.Row != old.Row:
		return !now.ByRow && !old.ByRow && now.Node == old.Node
	case now.Equals == 1 && old.Equals == 1:
		return true
	case now.Node != 0:
		return now.Node == old.Node
	}
	return now.Nth == old.Nth && now.Equals == old.Equals
}

// Name gives the scene's windows and elements their refs: the old one where it is the same thing, or else a new one.
func (o *Observer) Name(ctx context.Context, s *Scene) error {
	return o.withRefs(ctx, func(r *registry) bool {
		r.Records = slices.DeleteFunc(r.Records, func(rec record) bool {
			w, open := s.Windows.ByID(rec.Window)
			return !open || w.PID != rec.PID
		})
		s.windowRefs = map[desktop.WindowID]string{}
		for _, pane := range s.Panes {
			for i, ref := range r.claim(pane.Window, identities(pane), "e", &r.Elements) {
				pane.Elements[i].Ref = ref
			}
		}
		for _, w := range slices.Backward(s.Windows) {
			if Workable(w) || s.Pane(w.ID) != nil {
				s.windowRefs[w.ID] = r.claim(w, []identity{{Equals: 1}}, "w", &r.Windows)[0]
			}
		}
		r.Records = r.Records[max(len(r.Records)-maxRefs, 0):]
		return true
	})
}

// claim returns a ref for each identity, and moves their records to the end.
func (r *registry) claim(w desktop.Window, ids []identity, prefix string, counter *int) []string {
	byKind := map[uint64][]record{}
	for _, rec := range r.Records {
		if rec.Window == w.ID {
			byKind[rec.Kind] = append(byKind[rec.Kind], rec)
		}
	}
	refs, fresh, taken := make([]string, len(ids)), make([]record, len(ids)), map[string]bool{}
	for i, id := range ids {
		for _, old := range slices.Backward(byKind[id.Kind]) {
			if !taken[old.Ref] && id.continues(old.identity) {
				refs[i], id.ByRow = old.Ref, id.ByRow || old.ByRow
				break
			}
		}
		if refs[i] == "" {
			*counter++
			refs[i] = prefix + strconv.Itoa(*counter)
		}
		taken[refs[i]], fresh[i] = true, record{refs[i], w.ID, w.PID, id}
	}
	r.Records = append(slices.DeleteFunc(r.Records, func(rec record) bool { return taken[rec.Ref] }), fresh...)
	return refs
}

// WindowOf returns the window that a ref names or in which its element was seen, and whether it was seen in the pixels.
func (o *Observer) WindowOf(ctx context.Context, all Windows, ref string) (w desktop.Window, drawn bool, err error) {
	var rec record
	err = o.withRefs(ctx, func(r *registry) bool {
		if at := slices.IndexFunc(r.Records, func(rec record) bool { return rec.Ref == ref }); at >= 0 {
			rec = r.Records[at]
		}
		return false
	})
	w, open := all.ByID(rec.Window)
	if err == nil && (!open || w.PID != rec.PID) {
		err = Stale(ref)
	}
	return w, rec.Drawn, err
}

// Stale reports a ref that names nothing any more.
func Stale(ref string) error {
	return action.Errorf(action.StaleRef, "%s is gone or has changed; observe again, and use a ref of the new scene", ref)
}

// ByRef returns the element with this ref in a scene that has been named, or nil.
func (s *Scene) ByRef(ref string) *Element {
	if found := filter(s.Elements(), func(e *Element) bool { return e.Ref == ref }); len(found) > 0 {
		return found[0]
	}
	return nil
}

// WindowRef returns a window's ref in a scene that has been named.
func (s *Scene) WindowRef(id desktop.WindowID) string { return s.windowRefs[id] }

// Explain turns a *Miss into an error whose candidates have refs. Other errors pass through.
func (o *Observer) Explain(ctx context.Context, s *Scene, err error) error {
	miss, ok := errors.AsType[*Miss](err)
	if !ok {
		return err
	}
	if err := o.Name(ctx, s); err != nil {
		return err
	}
	explained := &action.Error{Code: miss.Code, Detail: miss.Detail}
	for _, element := range miss.Elements[:min(len(miss.Elements), maxCandidates)] {
		explained.Candidates = append(explained.Candidates, element.Candidate())
	}
	return explained
}

// withRefs lets use see the registry while no other process does, and stores it if use says that it changed.
func (o *Observer) withRefs(ctx context.Context, use func(*registry) (changed bool)) error {
	path := filepath.Join(o.Shared, "refs.json")
	if err := os.MkdirAll(o.Shared, 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	lock := flock.New(path + ".lock")
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return fmt.Errorf("waiting for the desktop's refs: %w", err)
	}
	r := registry{Format: refsFormat}
	if data, err := os.ReadFile(path); err == nil {
		if json.Unmarshal(data, &r) != nil || r.Format != refsFormat {
			return fmt.Errorf("%s is damaged or from a newer deskbot; delete it, and observe again", path)
		}
	}
	if !use(&r) {
		return nil
	}
	return disk.WriteFile(path, action.Encode(r), 0o600)
}
