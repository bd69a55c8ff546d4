package gui

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"image"
	"slices"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

// Path is what select picks. An array is a menu path, and true or false a check box's state.
type Path string

// PathOf joins the names along a menu path.
func PathOf(names []string) Path { return Path(strings.Join(names, " > ")) }

// UnmarshalJSON implements json.Unmarshaler.
func (c *Path) UnmarshalJSON(data []byte) error {
	var path []string
	var text string
	switch {
	case json.Unmarshal(data, &text) == nil:
		*c = Path(text)
	case json.Unmarshal(data, &path) == nil:
		*c = PathOf(path)
	case data[0] == '{' || data[0] == '[':
		return action.Errorf(action.BadArguments, "value is a text, or an array of the texts along a menu path")
	default:
		*c = Path(data)
	}
	return nil
}

func (c Path) path() []string {
	path := strings.Split(strings.NewReplacer("->", ">", "→", ">").Replace(string(c)), ">")
	for i := range path {
		path[i] = strings.TrimSpace(path[i])
	}
	if slices.Contains(path, "") {
		return []string{string(c)}
	}
	return path
}

var stateWords = map[string]bool{
	"true": true, "on": true, "yes": true, "checked": true, "check": true, "1": true, "是": true,
	"false": false, "off": false, "no": false, "unchecked": false, "uncheck": false, "0": false, "否": false,
}

// SelectArgs are the arguments of select.
type SelectArgs struct {
	Target  *action.Target `json:"target,omitempty" jsonschema:"a drop-down, list or check box; none for a tab or the menu bar"`
	Value   Path           `json:"value" jsonschema:"an option, a tab, true or false, or a path: File > Save As"`
	Context bool           `json:"context,omitempty" jsonschema:"the value is a path in the target's context menu"`
}

// selection is one select action: a first click, and then one in each menu or list that opens.
type selection struct {
	*operation
	at    *locate.Spot
	first press
	path  []string // what is picked after the first click
	// reached reports whether an element of the first click shows the choice. It is nil for a menu path.
	reached func(*scene.Element) bool
	origin  *scene.Element
	last    *locate.Spot // what was pressed last; nil if nothing had to be
	// scrolled says that the wheel was turned over an open list.
	scrolled bool
	// browsing says that menus are only to be opened, and no command is to be carried out.
	browsing  bool
	ticksCell bool
	walk      *treeWalk // set where the value is looked for by opening and scrolling
	openedAt  time.Time
}

func (c *Controller) selectTool() action.Tool {
	traits := action.Traits{
		Gesture: action.Choosing, ReadsBack: true, Cancellable: true, Commits: true, Usual: []string{"target", "value"},
		Brief: `Choose an option or tab, set a check box to true or false, or follow a menu path such as "File > Save".`,
	}
	return define(c, "select", action.Write, traits,
		"Pick an option, tab or radio button; set a check box; or follow a menu or tree path. What is chosen stays so.",
		func(ctx context.Context, o *operation, args SelectArgs) (*action.Step, error) {
			s := &selection{operation: o, first: leftClick}
			if err := s.plan(ctx, args); err != nil {
				return nil, err
			}
			step := &action.Step{Ready: s.ready, Perform: s.perform, Verify: s.verify}
			step.Intent.Choice, step.Intent.Button = []string{string(args.Value)}, string(s.first.button)
			if s.reached == nil {
				step.Intent.Choice = args.Value.path()
			}
			o.aimAt(&step.Intent, "select "+scene.Quote(string(args.Value))+" by", s.at)
			return step, nil
		})
}

func selectable(e *scene.Element) bool {
	return e.Is(desktop.RoleComboBox, desktop.RoleList, desktop.RoleTabList, desktop.RoleCheckBox, desktop.RoleRadio,
		desktop.RoleTab, desktop.RoleOption, desktop.RoleTreeItem, desktop.RoleMenuItem, desktop.RoleTable, desktop.RoleTree)
}

var toSelect = locate.Criteria{Prefer: selectable, Checks: toPress.Checks}

// plan decides from what the target is, or else from what the value names, which clicks make the choice.
func (s *selection) plan(ctx context.Context, args SelectArgs) (err error) {
	value := string(args.Value)
	switch {
	case value == "" || args.Context && args.Target == nil:
		return action.Errorf(action.BadArguments, "select needs a value, and a context menu needs a target")
	case args.Target == nil:
		return s.planPath(ctx, args.Value.path())
	}
	if s.at, err = s.Find(ctx, *args.Target, toSelect); err != nil {
		return err
	}
	e := s.at.Element
	wanted, isState := stateWords[strings.ToLower(value)]
	switch {
	case args.Context:
		s.first.button, s.path = desktop.Right, args.Value.path()
	case isState && e.Is(desktop.RoleCheckBox, desktop.RoleRadio, desktop.RoleTab, desktop.RoleOption):
		s.reached = func(e *scene.Element) bool { return e.State.Has(chosenState(e)) == wanted }
	case isState && e.MayHoldTick():
		s.reached = func(e *scene.Element) bool { return e.State.Has(desktop.Checked) == wanted }
		s.ticksCell = true
	case e.Is(desktop.RoleComboBox, desktop.RoleTextBox) && len(e.Children) == 0:
		s.path, s.reached = []string{value}, func(e *scene.Element) bool { return scene.SameName(e.Value, value) }
		s.aimAtArrow()
	case e.Is(desktop.RoleText) && e.Pane.AreaOf(e) != nil:
		return s.planItem(ctx, e.Pane.AreaOf(e), value)
	case e == nil || e.Is(desktop.RoleMenuItem, desktop.RoleButton, desktop.RoleText):
		s.path = args.Value.path()
		if e != nil && scene.SameName(e.Name, s.path[0]) {
			s.pick(s.path[1:])
		}
	default:
		return s.planItem(ctx, e, value)
	}
	return nil
}

// planPath plans for a value whose first name is on the screen.
func (s *selection) planPath(ctx context.Context, path []string) (err error) {
	if s.at, err = s.Find(ctx, action.Target{Text: path[0]}, toSelect); err != nil {
		return err
	}
	if holder := s.at.Element.Tree(); holder != nil && len(path) > 1 {
		return s.planWalk(holder, path)
	}
	s.pick(path[1:])
	if s.at.Element.Is(desktop.RoleTextBox) {
		return action.Errorf(action.BadArguments, "%s is no menu, tab or option", s.DescribeSpot(s.at))
	}
	return nil
}

// aimAtArrow moves the first click to a drop-down's arrow, where only that opens the list.
func (s *selection) aimAtArrow() {
	if e := s.at.Element; e.Editable() || e.Drawn {
		s.at.Point.X = e.Box.Max.X - min(e.Box.Dy()/2, int(10*max(s.at.Window.Scale, 1)))
	}
}

// pick plans for a first click on something that was named itself: a tab, an option, or the start of a menu path.
func (s *selection) pick(rest []string) {
	s.path = rest
	if len(rest) == 0 && s.at.Element.Is(desktop.RoleTab, desktop.RoleOption, desktop.RoleRadio, desktop.RoleCheckBox, desktop.RoleTreeItem) {
		s.reached = isChosen
	}
}

func chosenState(e *scene.Element) desktop.State {
	if e.Is(desktop.RoleCheckBox, desktop.RoleRadio) {
		return desktop.Checked
	}
	return desktop.Selected
}

func isChosen(e *scene.Element) bool {
	return e.State.Has(chosenState(e)) || e.Parent.Is(desktop.RoleRow) && e.Parent.State.Has(desktop.Selected)
}

// planItem aims at an item of a list, table or group that shows, or at a sibling of a tab or radio button.
func (s *selection) planItem(ctx context.Context, holder *scene.Element, value string) error {
	if len(holder.Children) == 0 && holder.Is(desktop.RoleTab, desktop.RoleRadio, desktop.RoleOption) {
		holder = holder.Parent
	} else if holder.Role == desktop.RoleCheckBox {
		return action.Errorf(action.BadArguments, "a check box is set to true or false, not %q", value)
	}
	pane := s.at.Element.Pane
	item, err := s.Now.Only(pane).Within(holder).Find(action.Target{Text: value}, selectable)
	missed := item == nil && action.CodeOf(s.Observer.Explain(ctx, s.Now, err)) == action.TargetNotFound
	path, uncounted := Path(value).path(), holder.Count == 0 && !holder.Paged
	if holder.HoldsItems() && (missed && (len(path) > 1 || uncounted) || uncounted && item != nil && item.State.Has(desktop.Offscreen)) {
		return s.planWalk(holder, path)
	}
	if holder.IsGrid() && (item == nil || item.State.Has(desktop.Offscreen)) {
		var miss error
		s.far, miss = s.searchRows(ctx, []*scene.Element{holder}, action.Target{Text: value})
		if miss != nil {
			return miss
		}
	}
	if item == nil && s.far != nil {
		item, err = s.far.spot().Element, nil
	}
	if err != nil {
		return s.Observer.Explain(ctx, s.Now, err)
	}
	s.at, s.reached = locate.SpotOf(item), isChosen
	return s.Check(s.at, toPress.Checks)
}

func (s *selection) ready(ctx context.Context) (err error) {
	if s.walk != nil { // each of its clicks is approached by itself
		err = cmp.Or(s.raise(ctx, s.at.Window), s.Reread(ctx))
		s.takeBaseline(ctx)
		return err
	}
	s.at, err = s.operation.ready(ctx, s.at, toPress)
	if err != nil {
		return err
	}
	s.origin = s.at.Element
	if s.ticksCell { // its box is at the left, and the rest of the cell only selects it
		s.at.Point.X = min(s.at.Point.X, s.at.Box.Min.X+int(10*max(s.at.Window.Scale, 1)))
	}
	return nil
}

func (s *selection) perform(ctx context.Context, result *action.Result) error {
	if s.walk != nil {
		return s.performWalk(ctx, result)
	}
	if s.reached != nil && s.reached(s.origin) {
		s.reportTarget(result, s.at)
		return nil
	}
	start := s.before
	if _, err := s.open(ctx, result); err != nil {
		return errors.Join(err, s.closeMenus(ctx), s.restoreChoice(ctx, result))
	}
	if s.reached != nil {
		s.before = start
	}
	return nil
}

// open makes the first click and follows the path. It returns the windows of all but the last click.
func (s *selection) open(ctx context.Context, result *action.Result) (known scene.Windows, err error) {
	known = s.Menus(s.before.Windows)
	s.last = s.at
	s.reportTarget(result, s.at)
	err = s.click(ctx, s.at, s.first)
	s.openedAt = time.Now()
	for _, name := range s.path {
		if err == nil {
			known = append(known, s.last.Window)
			err = s.follow(ctx, result, name, known)
		}
	}
	return known, err
}

func (s *selection) verify(ctx context.Context, result *action.Result, wait bool) error {
	if s.last == nil {
		result.Outcome, result.Detail = action.Confirmed, "it was so already, and nothing was sent"
		if s.walk != nil {
			result.Detail = ""
		}
		s.noteReached(s.origin)
		return nil
	}
	cause := scene.Cause{Pressed: s.last.Element, Pointer: true}
	// Pixels do not show which of a list's items is the chosen one.
	if s.reached == nil || s.origin.Drawn && !s.origin.Is(desktop.RoleCheckBox, desktop.RoleRadio, desktop.RoleComboBox, desktop.RoleTextBox) {
		return s.settle(ctx, result, verify.Settler{Cause: cause}, wait)
	}
	s.Invalidate()
	err := poll.Until(ctx, limitIf(wait, s.SettleLimit()), func() error {
		if err := s.refreshPainted(ctx, locate.TreePoll); err != nil {
			return err
		}
		now := s.Now.Pane(s.origin.Pane.Window.ID).Again(s.origin)
		if now != nil && s.reached(now) && !scene.IsMenu(s.Now.Panes[0].Window) && !s.leftOpen() {
			s.noteReached(now)
			return nil
		}
		differs := action.Errorf(action.ExpectationFailed, "%s does not show the choice", s.origin)
		if now != nil && now.Value != "" {
			differs.Actual = &now.Value
		}
		return poll.Retry(differs)
	})
	changes := verify.WithoutSoft(scene.Compare(s.before, s.Now, cause), image.Rectangle{})
	s.reportEffect(result, changes)
	switch {
	case err == nil:
		result.Outcome = action.Confirmed
	case len(changes) > 0:
		result.Outcome = action.Changed
	default:
		result.Outcome = action.Unchanged
	}
	return err
}

// noteReached makes an entry of a choice that is a value. A tab or an item of a tree only brings something into view.
func (s *selection) noteReached(now *scene.Element) {
	if s.origin.Is(desktop.RoleComboBox, desktop.RoleTextBox, desktop.RoleCheckBox, desktop.RoleRadio) || s.origin.Is(desktop.RoleOption) && !now.Drawn {
		s.noteChoice(s.origin, verify.ValueOf(now))
	}
}
