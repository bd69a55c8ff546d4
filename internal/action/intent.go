package action

import (
	"image"
	"regexp"
	"sync"

	"deskbot/internal/desktop"
)

// Intent is what a prepared action would really do, as observed rather than as its caller describes it. The gate
// judges it, the person approves it and the journal keeps it. Secrets in it are still written {{secret:NAME}}.
type Intent struct {
	Tool    string `json:"tool"`   // set by the engine
	Effect  Effect `json:"effect"` // Read or Write; the engine takes the tool's where it is empty
	Summary string `json:"summary"`
	// Gesture is that of the tool's traits. The engine sets it.
	Gesture Gesture `json:"-"`
	// Where is the phrase by which Summary names the window. A heading that stands beside the window leaves it out.
	Where string `json:"where,omitempty"`
	// Input says that it drives the desktop, and so needs the lease.
	Input bool `json:"input,omitempty"`
	// Composite says that it only runs further actions, each of which passes the gate by itself.
	Composite bool `json:"composite,omitempty"`

	Window  *Window    `json:"window,omitempty"`
	Control *Control   `json:"control,omitempty"` // what is clicked, or has the focus
	Form    *FormState `json:"form,omitempty"`    // the fields of the window; journalled only where a model is at work
	Message string     `json:"message,omitempty"` // what the window says, if it is a message box
	Drop    *Place     `json:"drop,omitempty"`    // where a drag ends
	Point   *Point     `json:"point,omitempty"`
	Button  string     `json:"button,omitempty"`
	Clicks  int        `json:"clicks,omitempty"` // 2 or 3; a single click leaves it out
	Frame   *Box       `json:"frame,omitempty"`  // where a window is moved to
	Choice  []string   `json:"choice,omitempty"` // the option or menu path that select picks

	Keys    desktop.Chord `json:"keys,omitempty"`
	Text    string        `json:"text,omitempty"`    // what is typed
	Replace bool          `json:"replace,omitempty"` // the text takes the place of the control's value

	Command string   `json:"command,omitempty"` // a line for the shell
	Launch  []string `json:"launch,omitempty"`  // a program's resolved path and its arguments
	Dir     string   `json:"dir,omitempty"`     // where either runs

	// Reads and Writes are the files and folders touched: absolute, with links resolved.
	Reads  []string `json:"reads,omitempty"`
	Writes []string `json:"writes,omitempty"`
	URL    string   `json:"url,omitempty"`

	Server     string `json:"server,omitempty"` // an MCP server, and its own name for the tool
	ServerTool string `json:"server_tool,omitempty"`

	Picture image.Image `json:"-"` // the window beforehand, with desktop coordinates as its bounds
}

// PlainClick reports a single click of the left button with no key held.
func (i Intent) PlainClick() bool {
	return i.Tool == "click" && i.Button == string(desktop.Left) && i.Clicks == 0 && len(i.Keys) == 0
}

// Window is the window that input would reach.
type Window struct {
	ID       desktop.WindowID `json:"id"`
	Title    string           `json:"title"`
	Main     string           `json:"main,omitempty"` // the title of the window that this dialog or menu belongs to
	App      string           `json:"app"`
	Class    string           `json:"class,omitempty"`
	Kind     desktop.Kind     `json:"kind"`
	Frame    Box              `json:"frame"`
	Scale    float64          `json:"scale"`
	Terminal bool             `json:"terminal,omitempty"`
	Own      bool             `json:"own,omitempty"` // deskbot's own console or terminal
}

// Control is an element as it was observed.
type Control struct {
	Role   desktop.Role `json:"role"`
	Name   string       `json:"name"`
	Value  string       `json:"value,omitempty"`
	Row    string       `json:"row,omitempty"`
	Box    Box          `json:"box"`
	Secret bool         `json:"secret,omitempty"`
	// Which tells it from others of the same role, name and row: by its number among them, and the tabs that are open.
	Which string `json:"which,omitempty"`
	// Ways are targets that find this control and no other, with no ref or pixel in them, the most durable first.
	Ways []Target `json:"ways,omitempty"`
}

var passwordLabel = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(password|密\s*[码碼]|口\s*令)[\s:：*]*$`) })

// TakesPassword goes by the name too, since a drawn field shows no dots while it is empty. C may be nil.
func (c *Control) TakesPassword() bool {
	return c != nil && (c.Secret || passwordLabel().MatchString(c.Name))
}

// Place is a point with what lies there.
type Place struct {
	Point   Point    `json:"point"`
	Window  *Window  `json:"window,omitempty"`
	Control *Control `json:"control,omitempty"`
}
