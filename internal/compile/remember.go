package compile

import (
	"errors"

	"go.yaml.in/yaml/v3"

	"deskbot/internal/action"
	"deskbot/internal/commit"
	"deskbot/internal/routine"
	"deskbot/internal/vocab"
)

// Meaning is what a dialog means to a routine.
type Meaning string

// The meanings.
const (
	Refusal Meaning = "rejected" // the program's no to a row
	Popup   Meaning = "popup"    // something to dismiss, whenever it shows
)

// Proposal is one way to teach a routine a dialog.
type Proposal struct {
	As     Meaning `json:"as"`
	Button string  `json:"button"` // that closes the dialog
	Diff   string  `json:"diff"`
	Path   string  `json:"path"` // of the routine
	File   []byte  `json:"-"`    // with the change
}

// Proposals lists the ways to remember a dialog, for each of its buttons.
func Proposals(e *routine.Encounter) (all []Proposal, err error) {
	says := *(&writer{bound: bindingsOf(e.Values)}).generalize(action.Expect{Text: e.Message})
	for _, as := range []Meaning{Refusal, Popup} {
		for _, button := range e.Buttons {
			goesOn := commit.Agrees(button) || vocab.Submitting.In(button) || vocab.Asks(e.Message) && vocab.Accepting.In(button)
			if as == Refusal && (e.Step == nil || goesOn) {
				continue
			}
			p := Proposal{As: as, Button: button, Path: e.Routine.Path}
			var fault error
			p.File, p.Diff, fault = edit(e.Routine, func(root *yaml.Node) { p.write(root, e.Step, says) })
			if fault == nil {
				all = append(all, p)
			}
			err = errors.Join(err, fault)
		}
	}
	return all, err
}

// dismissal is the step that closes a dialog.
type dismissal struct {
	Action   string         `json:"action"`
	Target   action.Target  `json:"target"`
	Dialog   *action.Expect `json:"dialog,omitempty"`
	Optional bool           `json:"optional,omitempty"`
}

func (p Proposal) write(root *yaml.Node, step *routine.Step, says action.Expect) {
	click := dismissal{Action: "click", Target: action.Target{Text: escapeBraces(p.Button), Type: "button"}, Dialog: &says}
	if p.As == Popup {
		popup := nodeOf(action.Encode(struct {
			When  action.Expect `json:"when"`
			Steps []dismissal   `json:"steps"`
		}{says, []dismissal{click}}))
		popup.Style = 0
		prepend(root, "popups", popup, 0)
		return
	}
	click.Optional = true
	prepend(root, "recover", nodeOf(action.Encode(click)), 0)
	list, at := findStep(root, step)
	if list == nil {
		return
	}
	if list.Content[at].Kind == yaml.AliasNode {
		list.Content[at] = nodeOfValue(step.Source)
	}
	if node := list.Content[at]; field(node, "rejected") == nil {
		setField(node, "rejected", nodeOf(action.Encode(says)))
	} else {
		prepend(node, "rejected", nodeOf(action.Encode(says)), yaml.FlowStyle)
	}
}
