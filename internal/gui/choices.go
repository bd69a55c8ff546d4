package gui

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// Choice is an entry of a drop-down list or a menu, as list_choices gives it.
type Choice struct {
	Name     string `json:"name"`
	Submenu  bool   `json:"submenu,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
	Checked  bool   `json:"checked,omitempty"`
}

// ChoicesArgs are the arguments of list_choices.
type ChoicesArgs struct {
	Target *action.Target `json:"target,omitempty" jsonschema:"a drop-down"`
	Menu   Path           `json:"menu,omitempty" jsonschema:"or a menu, such as File > Export"`
}

func (c *Controller) choicesTool() action.Tool {
	return define(c, "list_choices", action.Write, action.Traits{Explores: true, ReadsBack: true},
		"List the entries of a drop-down or menu.",
		func(ctx context.Context, o *operation, args ChoicesArgs) (*action.Step, error) {
			s := &selection{operation: o, first: leftClick, browsing: true}
			if err := s.planListing(ctx, args); err != nil {
				return nil, err
			}
			step := &action.Step{Ready: s.ready, Perform: s.list}
			step.Intent.Button = string(s.first.button)
			o.aimAt(&step.Intent, "list the choices of", s.at)
			return step, nil
		})
}

func (s *selection) planListing(ctx context.Context, args ChoicesArgs) (err error) {
	if (args.Target == nil) == (args.Menu == "") {
		return action.Errorf(action.BadArguments, "list_choices needs either a target or a menu")
	}
	target := args.Target
	if target == nil {
		path := args.Menu.path()
		target, s.path = &action.Target{Text: path[0], Type: string(desktop.RoleMenuItem)}, path[1:]
	}
	if s.at, err = s.Find(ctx, *target, toSelect); err != nil {
		return err
	}
	if s.at.Element.Is(desktop.RoleComboBox) {
		s.aimAtArrow()
		return nil
	}
	return opensMenu(s.at.Element)
}

// opensMenu refuses an entry that a click would carry out.
func opensMenu(e *scene.Element) error {
	if e.OpensMenu() {
		return nil
	}
	return action.Errorf(action.BadArguments, "that is no drop-down, and opens no menu; use click or select")
}

// list opens the menus of the path, reads the last, and closes them all.
func (s *selection) list(ctx context.Context, result *action.Result) error {
	known, err := s.open(ctx, result)
	var choices []Choice
	if err == nil {
		choices, err = s.readMenu(ctx, append(known, s.last.Window))
	}
	if err := errors.Join(err, s.closeMenus(ctx)); err != nil {
		return err
	}
	names := make([]string, len(choices))
	for i, c := range choices {
		names[i] = c.Name
	}
	result.Outcome, result.Text, result.Data = action.Confirmed, strings.Join(names, "\n"), action.Encode(choices)
	return nil
}

// readMenu waits for a menu that is not among the known ones, and returns its entries.
func (s *selection) readMenu(ctx context.Context, known scene.Windows) (choices []Choice, err error) {
	err = poll.Until(ctx, s.SettleLimit(), func() error {
		if err := cmp.Or(s.AwaitPaint(ctx), s.Reread(ctx), s.Hung()); err != nil {
			return err
		}
		at := slices.IndexFunc(s.Now.Panes, func(p *scene.Pane) bool { return scene.IsMenu(p.Window) && !known.Has(p.Window.ID) })
		if at >= 0 {
			choices = choicesIn(s.Now.Panes[at])
		}
		if len(choices) == 0 {
			return poll.NotYet(action.TargetNotFound, "no menu or list with entries opened")
		}
		return nil
	})
	return choices, err
}

func choicesIn(menu *scene.Pane) (choices []Choice) {
	for _, e := range menu.Elements {
		if e.Name != "" && len(e.Children) == 0 {
			choices = append(choices, Choice{e.Name, e.State.Has(desktop.HasPopup), e.State.Has(desktop.Disabled), e.State.Has(desktop.Checked)})
		}
	}
	return choices
}
