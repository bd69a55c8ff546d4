package action

// Shown is a value that a person sees in a window while they approve an action there.
type Shown struct {
	Kind  ShownKind
	Name  string // tells it from the window's other values
	Value string
	// Timeless is the value without the present time, which is all that changes in a clock.
	Timeless string
}

// ShownKind says how a value may change.
type ShownKind string

// MayTick reports a value that a program may keep updating by itself.
func (s Shown) MayTick() bool { return s.Kind == Displayed || s.Kind == Caption }

// The kinds.
const (
	Entered   ShownKind = "entered"   // a field or a tick
	Selected  ShownKind = "selected"  // which row of a list is selected
	Displayed ShownKind = "displayed" // the title, a row or a read-only field, which the program may keep updating
	Caption   ShownKind = "caption"   // a text with a figure in it, which may also come and go, as a hint does
)
