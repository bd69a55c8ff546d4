package action

import "deskbot/internal/desktop"

// FormState is the fields of one window at one moment.
type FormState struct {
	Title   string  `json:"title"`
	Fields  []Field `json:"fields,omitempty"`
	Buttons int     `json:"buttons,omitempty"` // how many it has
	Keypad  bool    `json:"keypad,omitempty"`  // it has a button for each digit

	// Aim is the ID of the field that an action is aimed at, or of the list in which it picks Item.
	Aim  string `json:"aim,omitempty"`
	Item string `json:"item,omitempty"`
}

// Field is a control that holds a value.
type Field struct {
	ID        string       `json:"id"` // its role and name, which are the same when its window is opened again
	Role      desktop.Role `json:"role"`
	Value     string       `json:"value,omitempty"` // a digest if it is long; empty for a password or a box with no tick
	Multiline bool         `json:"multiline,omitempty"`
	ReadOnly  bool         `json:"read_only,omitempty"`
	EditLine  bool         `json:"edit_line,omitempty"` // it has no name and stands in a window with a table, as a sheet's formula bar does
}

// Field finds a field by its ID. A nil form has none.
func (f *FormState) Field(id string) (Field, bool) {
	if f != nil {
		for _, field := range f.Fields {
			if field.ID == id {
				return field, true
			}
		}
	}
	return Field{}, false
}

// Response is what a program did with a form after an action.
type Response struct {
	Form   *FormState `json:"form,omitempty"`   // nil if its window has closed
	Dialog *FormState `json:"dialog,omitempty"` // a window that opened
	Menu   bool       `json:"menu,omitempty"`   // a menu opened
	Shown  []string   `json:"shown,omitempty"`  // texts that are new, outside fields
	Lost   []string   `json:"lost,omitempty"`   // texts that have gone or were replaced
}

// Backdrop is what the screen showed in the course of a task, against which the task's proof must stand out.
type Backdrop struct {
	Always map[desktop.WindowID][]string // the lines of a window that every look has shown
	Titles map[desktop.WindowID]string   // of the windows that were open throughout
	Ever   map[string]bool               // the lines that any look has shown
	Fixed  bool                          // input has begun, so a window that is seen only now may show its effect
}
