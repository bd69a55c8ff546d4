package win32

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// operation is one thing to do to a control, in the words of each accessibility interface.
type operation struct {
	// automation returns the call that performs it, or nil if the element has no pattern for it.
	automation func(window, e *automationElement) func() error
	accessible func(a accessible) error
}

// target checks an id against its window.
func target(w desktop.Window, id desktop.NodeID) (sdk.HWND, address, error) {
	h, err := reach(w)
	a := addressOf(id)
	control := sdk.HWND(a.handle)
	switch {
	case err != nil:
	case a.source == "" || a.source != fromWindow && len(a.path) == 0:
		err = errNoPattern
	case a.source != fromUIA && a.source != fromMenu && control != h && !sdk.IsChild(h, control):
		err = fmt.Errorf("%w: the control is no longer in %q", desktop.ErrGone, w.Title)
	}
	return h, a, err
}

// HasFocus implements desktop.Controls. It looks twice, since a program may move the focus on, or object in a dialog,
// before it comes for its next message.
func (d *Desktop) HasFocus(ctx context.Context, w desktop.Window, id desktop.NodeID) bool {
	h, err := reach(w)
	if a := addressOf(id); err == nil && a.source == fromJava {
		bridge, err := bridgeTo(h)
		return err == nil && bridge.HasFocus(ctx, h, a.path)
	}
	focused := func() bool { return windowID(uintptr(d.focusIn(h))) == id }
	return err == nil && focused() && answers(ctx, h) == nil && focused()
}

// Invoke implements desktop.Controls.
func (d *Desktop) Invoke(ctx context.Context, w desktop.Window, id desktop.NodeID) error {
	h, a, err := target(w, id)
	if err != nil {
		return err
	}
	control, ask := sdk.HWND(a.handle), messenger{ctx: ctx}
	switch {
	case a.source == fromMenu:
		return chooseMenuItem(h, a)
	case a.source == fromItems:
		return d.clickItem(ctx, h, control, id)
	case a.source == fromWindow && ask.control(control) == buttonControl:
		return pressButton(control)
	}
	return d.operate(ctx, h, a, operation{defaultAction, func(a accessible) error {
		return a.object.Call(sdk.IAccessible_accDoDefaultAction, uintptr(unsafe.Pointer(sdk.Int(a.part))))
	}})
}

func pressButton(button sdk.HWND) error {
	if has(button.Style()|button.Root().Style(), sdk.WS_DISABLED) {
		return fmt.Errorf("%w: the button is disabled", desktop.ErrUnsupported)
	}
	// A check box has a state of its own to change. Those of Windows Forms pass for push buttons, and ignore the command.
	if buttonRole(button.Style()) != desktop.RoleButton || isWindowsForms(button.Class()) {
		return post(button, sdk.BM_CLICK, 0, 0)
	}
	// BM_CLICK may fail in an inactive dialog, and this is all that comes of it.
	id := int(sdk.GetWindowLong(button, sdk.GWL_ID))
	return post(sdk.GetAncestor(button, sdk.GA_PARENT), sdk.WM_COMMAND, words(id, sdk.BN_CLICKED), uintptr(button))
}

// clickItem posts a click, because the messages that select an item do not tell its program.
func (d *Desktop) clickItem(ctx context.Context, top, control sdk.HWND, id desktop.NodeID) error {
	r := &treeReader{messenger: messenger{ctx: ctx}}
	items, _ := r.items(control, r.control(control))
	for n := range nodes(&desktop.Node{Children: items}) {
		if n.ID == id && !n.State.Has(desktop.Offscreen) {
			in := &postedInput{d: d, top: top, at: centre(n.Bounds)}
			if err := in.Move(ctx, in.at); err != nil {
				return err
			}
			return errors.Join(in.Button(ctx, desktop.Left, true), in.Button(ctx, desktop.Left, false))
		}
	}
	return cmp.Or(r.err, fmt.Errorf("%w: the item is not in view", desktop.ErrGone))
}

func defaultAction(_, e *automationElement) func() error {
	for _, p := range []struct {
		pattern
		method int
	}{
		{togglePattern, sdk.IUIAutomationTogglePattern_Toggle},
		// Selecting comes first, as a click does: to invoke a file in a list is to open it.
		{selectionItemPattern, sdk.IUIAutomationSelectionItemPattern_Select},
		{invokePattern, sdk.IUIAutomationInvokePattern_Invoke},
		{expandPattern, sdk.IUIAutomationExpandCollapsePattern_Expand},
	} {
		if perform := e.action(p.pattern, p.method); perform != nil {
			return perform
		}
	}
	return nil
}

// SetValue implements desktop.Controls.
func (d *Desktop) SetValue(ctx context.Context, w desktop.Window, id desktop.NodeID, text string) error {
	h, a, err := target(w, id)
	if err != nil {
		return err
	}
	if edit := editIn(ctx, a); edit != 0 {
		if has(edit.Style(), sdk.ES_READONLY|sdk.WS_DISABLED) {
			return fmt.Errorf("%w: the field cannot be changed", desktop.ErrUnsupported)
		}
		d.clicked.Store(h, edit)
		return fillEdit(ctx, h, edit, unixLines(text))
	}
	return d.operate(ctx, h, a, operation{
		automation: func(window, e *automationElement) func() error { return valueSetter(window, e, text) },
		accessible: func(a accessible) error {
			return a.object.Put(sdk.IAccessible_put_accValue, text, uintptr(unsafe.Pointer(sdk.Int(a.part))))
		},
	})
}

// valueSetter returns the call that gives an element a value, or nil. Where a field must lose the focus to pass the value on,
// it gets the real one, and the person gets the keyboard back afterwards.
func valueSetter(window, e *automationElement, text string) func() error {
	value, err := e.pattern(valuePattern)
	if err != nil {
		return nil
	}
	set := func() error { return value.Put(sdk.IUIAutomationValuePattern_SetValue, text) }
	if !e.known.takesValueOnLeaving() || e.known.role() == desktop.RoleCell {
		return set
	}
	root, err := window.explore("")
	if err != nil {
		return nil
	}
	neighbour := root.neighbour(e.known.id())
	if neighbour == nil {
		return nil
	}
	return func() error {
		defer sdk.SetForegroundWindow(sdk.GetForegroundWindow())
		for _, step := range []func() error{e.focus, set, neighbour.element.(*automationElement).focus, e.focus} {
			if err := step(); err != nil {
				return err
			}
		}
		return nil
	}
}

// editIn returns the standard edit control at an address or inside the combo box there, or 0.
func editIn(ctx context.Context, a address) sdk.HWND {
	if a.source != fromWindow {
		return 0
	}
	ask, h := messenger{ctx: ctx}, sdk.HWND(a.handle)
	if ask.control(h) == comboControl {
		h = editOfCombo(h)
	}
	if h == 0 || !slices.Contains([]control{editControl, richEditControl}, ask.control(h)) {
		return 0
	}
	return h
}

// Reveal implements desktop.Controls.
func (d *Desktop) Reveal(ctx context.Context, w desktop.Window, id desktop.NodeID) error {
	h, a, err := target(w, id)
	if err != nil {
		return err
	}
	if form := sdk.HWND(a.handle); a.source == fromWindow && has(form.ExStyle(), sdk.WS_EX_MDICHILD) {
		return post(sdk.GetAncestor(form, sdk.GA_PARENT), sdk.WM_MDIACTIVATE, uintptr(form), 0)
	}
	if a.source == fromItems {
		ask, list := messenger{ctx: ctx}, sdk.HWND(a.handle)
		message, ok := map[control]uint32{listBoxControl: sdk.LB_SETTOPINDEX, listViewControl: sdk.LVM_ENSUREVISIBLE}[ask.control(list)]
		if !ok {
			return errNoPattern
		}
		ask.number(list, message, a.path[0])
		return ask.err
	}
	return d.operate(ctx, h, a, operation{automation: func(_, e *automationElement) func() error {
		if e.known.kind() == sdk.UIA_WindowControlTypeId {
			return e.focus
		}
		if scroll := e.action(scrollItemPattern, sdk.IUIAutomationScrollItemPattern_ScrollIntoView); scroll != nil {
			return scroll
		}
		return e.action(virtualPattern, sdk.IUIAutomationVirtualizedItemPattern_Realize)
	}})
}

// operate performs an operation through the interface that described the control. A window's own is tried in both.
func (d *Desktop) operate(ctx context.Context, h sdk.HWND, a address, op operation) error {
	err := errNoPattern
	if a.source == fromWindow {
		h = sdk.HWND(a.handle)
	}
	if a.source == fromUIA || a.source == fromWindow {
		err = awaitRefusal(ctx, func(ctx context.Context, begin func() bool) error {
			_, err := automate(ctx, d, h, func(window *automationElement) (any, error) {
				e, err := window.find(a)
				if err != nil {
					return nil, err
				}
				if perform := op.automation(window, e); perform != nil && begin() {
					return nil, perform()
				}
				return nil, errNoPattern
			})
			return err
		})
	}
	if !errors.Is(err, errNoPattern) || op.accessible == nil || a.source != fromMSAA && a.source != fromWindow {
		return err
	}
	return awaitRefusal(ctx, func(ctx context.Context, begin func() bool) error {
		return doOnThread(ctx, func(context.Context) error {
			_, err := inApartment(windows.COINIT_MULTITHREADED, func() (any, error) {
				element := findAccessible(a)
				defer element.object.Release()
				if element.object == nil || !begin() {
					return nil, errNoPattern
				}
				return nil, op.accessible(element)
			})
			if errors.Is(err, sdk.HRESULT(sdk.E_NOTIMPL)) || errors.Is(err, sdk.HRESULT(sdk.DISP_E_MEMBERNOTFOUND)) {
				return errNoPattern
			}
			return err
		})
	})
}
