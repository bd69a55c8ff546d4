// Package gui holds the desktop's tools: it aims at a target, checks that input would reach it, sends the input, and
// watches for what comes of it.
package gui

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/desktop"
	"deskbot/internal/ocr"
	"deskbot/internal/scene"
	"deskbot/internal/secret"
)

// ConsoleTitle is in the title of every page of the console. A window that has it is never operated.
const ConsoleTitle = "deskbot console"

// callLimit bounds a call into the window system, which a hung program or server can hold up.
const callLimit = 5 * time.Second

// maxMemories is how many callers can take turns without losing their baselines, each of which holds pictures.
const maxMemories = 4

// Options are what the hands are made of.
type Options struct {
	Config   *config.Config
	Open     func() (desktop.Desktop, error) // called when the desktop is first needed, and again after a failure
	Reader   *ocr.Reader
	Grounder scene.Grounder // nil where no model may see the screen
	Vault    *secret.Vault
	Hides    func(app, class string) bool // whether a program is never seen
	Shared   string                       // the folder of the files that all of this user's processes keep for this desktop
}

// Hands work one desktop. Reads may run side by side; the engine's lease keeps writes apart.
type Hands struct {
	opts  Options
	tools func() []action.Tool

	mu       sync.Mutex
	desk     desktop.Desktop
	memories []*memory // of the jobs that wrote last, the latest first
}

// memory is what one job's writes leave for its next actions.
type memory struct {
	job           *action.Attention
	before, after *scene.Scene // around its last write
	readied       time.Time    // when before was taken
	settled       time.Time    // when after was read; zero if its pictures may be newer than its elements
	sense         scene.Sense
	inSight       map[desktop.WindowID][]string // each drawn window's text, when nothing last covered it
	openers       []opener                      // what opened the menus that are open
	steady        map[string]bool               // counters that were seen to move only when asked
}

// New makes hands that have not yet touched the desktop.
func New(opts Options) *Hands {
	h := &Hands{opts: opts}
	h.tools = sync.OnceValue(func() []action.Tool {
		return []action.Tool{
			h.observeTool(), h.screenshotTool(), h.treeTool(), h.readTextTool(), h.findTemplateTool(), h.lookTool(),
			waitTool(), h.notifyTool(), h.clickTool(), h.hoverTool(), h.dragTool(), h.scrollTool(), h.typeTool(),
			h.keyTool(), h.selectTool(), h.choicesTool(), h.windowTool(), h.launchTool(),
		}
	})
	return h
}

// Desktop returns the back end, for those who watch or check it. Input goes through the tools alone.
func (h *Hands) Desktop() (desktop.Desktop, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.desk == nil {
		desk, err := h.opts.Open()
		if err != nil {
			return nil, err
		}
		h.desk = desk
	}
	return h.desk, nil
}

// Close disconnects from the desktop.
func (h *Hands) Close() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.desk == nil {
		return nil
	}
	return h.desk.Close()
}

// Tools lists the desktop's tools. Only a full listing, with want empty, connects to the desktop to see which can work.
func (h *Hands) Tools(_ context.Context, want string) []action.Tool {
	tools := slices.Clone(h.tools())
	if want != "" {
		return tools
	}
	if _, err := h.Desktop(); err != nil {
		for i := range tools {
			if tools[i].Desktop && tools[i].Name != "wait" {
				tools[i].Missing = err
			}
		}
	}
	return tools
}

// define declares a tool that needs the desktop.
func define[A any](h *Hands, name string, effect action.Effect, description string,
	prepare func(ctx context.Context, o *operation, args A) (*action.Step, error),
) action.Tool {
	tool := action.Define(name, effect, description, func(ctx context.Context, req action.Request, args A) (*action.Step, error) {
		o, err := h.begin(ctx, req, effect == action.Write)
		if err != nil {
			return nil, err
		}
		return prepare(ctx, o, args)
	})
	tool.Desktop = true
	return tool
}

// remember lets change see the job's memory, which starts empty after several other jobs have written.
func (h *Hands) remember(job *action.Attention, change func(*memory)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	own := &memory{job: job, steady: map[string]bool{}, inSight: map[desktop.WindowID][]string{}}
	if at := slices.IndexFunc(h.memories, own.sameJob); at >= 0 {
		own = h.memories[at]
	}
	others := slices.DeleteFunc(h.memories, own.sameJob)
	h.memories = append([]*memory{own}, others[:min(len(others), maxMemories-1)]...)
	change(own)
}

// recall returns the job's memory.
func (h *Hands) recall(job *action.Attention) memory {
	h.mu.Lock()
	defer h.mu.Unlock()
	own := &memory{job: job}
	if at := slices.IndexFunc(h.memories, own.sameJob); at >= 0 {
		own = h.memories[at]
	}
	return *own
}

func (m *memory) sameJob(other *memory) bool { return m.job == other.job }

// listWindows lists the windows, with the console's marked as deskbot's own and hidden programs' titles left out.
func listWindows(ctx context.Context, eyes *scene.Observer) (scene.Windows, error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	list, err := eyes.Desk.Windows(ctx)
	all := scene.Windows(list)
	for i, w := range all {
		if !w.Own && eyes.Hidden(w) {
			all[i].Title = ""
		}
		if w.Own || strings.Contains(w.Title, ConsoleTitle) {
			for _, member := range all.Family(w) {
				all[slices.IndexFunc(all, func(o desktop.Window) bool { return o.ID == member.ID })].Own = true
			}
		}
	}
	return all, err
}

// InOwnWindow reports whether the person's input went to deskbot's own console or terminal.
func (h *Hands) InOwnWindow(ctx context.Context, event desktop.Event) bool {
	o, err := h.begin(ctx, action.Request{}, false)
	if err != nil {
		return false
	}
	all, _ := o.windows(ctx)
	id, _ := o.desk.WindowAt(ctx, event.Point)
	w, _ := all.First(func(w desktop.Window) bool {
		if event.Kind == desktop.KeyDown {
			return w.Active
		}
		return w.ID == id
	})
	return w.Own
}
