package win32

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// searchRoom bounds the elements among which one is looked for by its id.
const searchRoom = 10000

// newAutomation makes the process's client of UI Automation. It lives in the multithreaded apartment, so any thread
// that has joined it may call it.
func newAutomation() (automation *sdk.Object, err error) {
	var cookie sdk.Handle
	if err := sdk.CoIncrementMTAUsage(&cookie).Err(); err != nil {
		return nil, fmt.Errorf("starting COM: %w", err)
	}
	if err := sdk.CoCreateInstance(&sdk.CLSID_CUIAutomation8, 0, sdk.CLSCTX_INPROC_SERVER, &sdk.IID_IUIAutomation2,
		&automation).Err(); err != nil {
		return nil, fmt.Errorf("starting UI Automation: %w", err)
	}
	// Otherwise every pattern first takes the focus from the person. It works without this, so a refusal is let pass.
	_ = automation.Call(sdk.IUIAutomation2_put_AutoSetFocus, 0)
	_ = automation.Call(sdk.IUIAutomation2_put_TransactionTimeout, uintptr(treeTime.Milliseconds())) // else it is 20 s
	keepTypeLibraries()
	keepExported(wineInterfaces...)
	return automation, nil
}

// automationSession is one piece of work with a window's elements. It owns every object that it is given.
type automationSession struct {
	messenger
	top                           sdk.HWND
	automation, request, anything *sdk.Object
	properties                    []int // those that the request fetches
	owned                         []*sdk.Object
}

// automate runs work on a thread of its own, with the element of a window.
func automate[T any](ctx context.Context, d *Desktop, h sdk.HWND, work func(window *automationElement) (T, error)) (T, error) {
	return onThread(ctx, func(ctx context.Context) (T, error) {
		return inApartment(windows.COINIT_MULTITHREADED, func() (none T, err error) {
			s := &automationSession{messenger: messenger{ctx: ctx}, top: h.Root()}
			defer s.close()
			if s.automation, err = d.automation(); err != nil {
				return none, err
			}
			window, err := s.open(h)
			if err != nil {
				return none, err
			}
			return work(window)
		})
	})
}

// open prepares the request, which is for the view without layout, and returns a window's element.
func (s *automationSession) open(h sdk.HWND) (window *automationElement, err error) {
	if s.request, err = s.get(s.automation, sdk.IUIAutomation_CreateCacheRequest); err != nil {
		return nil, err
	}
	if s.anything, err = s.get(s.automation, sdk.IUIAutomation_CreateTrueCondition); err != nil {
		return nil, err
	}
	for _, id := range wantedProperties {
		if s.request.Call(sdk.IUIAutomationCacheRequest_AddProperty, uintptr(id)) == nil {
			s.properties = append(s.properties, id)
		}
	}
	return s.fetch(s.get(s.automation, sdk.IUIAutomation_ElementFromHandle, uintptr(h)))
}

func (s *automationSession) close() {
	for _, object := range s.owned {
		object.Release()
	}
}

// get calls a method that gives an object, which may be nil.
//
//go:uintptrescapes
func (s *automationSession) get(from *sdk.Object, method int, args ...uintptr) (*sdk.Object, error) {
	if from == nil {
		return nil, errNoPattern
	}
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	object, err := from.Get(method, args...)
	s.owned = append(s.owned, object)
	return object, automationError(err)
}

// automationError gives the errors that have a meaning for deskbot that meaning.
func automationError(err error) error {
	var code sdk.HRESULT
	_ = errors.As(err, &code) // else it is 0
	switch code {
	case sdk.UIA_E_TIMEOUT:
		return fmt.Errorf("%w: %w", context.DeadlineExceeded, err)
	case sdk.UIA_E_ELEMENTNOTAVAILABLE:
		return fmt.Errorf("%w: %w", desktop.ErrGone, err)
	case sdk.E_NOTIMPL, sdk.E_NOINTERFACE, sdk.UIA_E_NOTSUPPORTED:
		return fmt.Errorf("%w (%w)", errNoPattern, err)
	}
	return err
}

// fetch asks for the properties of the element that a call has given.
func (s *automationSession) fetch(object *sdk.Object, err error) (*automationElement, error) {
	if err == nil {
		object, err = s.get(object, sdk.IUIAutomationElement_BuildUpdatedCache, uintptr(unsafe.Pointer(s.request)))
	}
	if object == nil {
		return nil, cmp.Or(err, errNoPattern)
	}
	return s.cached(object), nil
}

// cached reads the properties that have come with an element.
func (s *automationSession) cached(object *sdk.Object) *automationElement {
	const ignoreDefault = 1
	p := properties{}
	for _, id := range s.properties {
		if v := object.Variant(sdk.IUIAutomationElement_GetCachedPropertyValueEx, uintptr(id), ignoreDefault).Take(); v != nil {
			p[id] = v
		}
	}
	return &automationElement{s, object, p}
}

// skips reports the windows that are better asked in another way: the standard controls, whose messages are exact and
// quick, and the grids of Windows Forms, which have all their rows as children and tell only MSAA which are in view.
func (s *automationSession) skips(p properties) bool {
	h := sdk.HWND(p.handle())
	if h == 0 {
		return false
	}
	switch s.control(h) {
	case editControl, richEditControl, comboControl, dateControl, listViewControl:
		return true
	case listBoxControl:
		return s.number(h, sdk.LB_GETCOUNT, 0) > longList
	}
	return p.role() == desktop.RoleTable && isWindowsForms(h.Class())
}

// explore walks a window's elements until it comes to one, or through all if that is "".
func (window *automationElement) explore(wanted desktop.NodeID) (*found, error) {
	s := window.session
	w := &walk{ctx: s.ctx, view: s.top.Bounds(), room: searchRoom, skips: s.skips, wanted: wanted}
	w.run(window)
	if w.timedOut {
		return nil, context.DeadlineExceeded
	}
	return w.root, nil
}

// find returns the element of a window that an address names.
func (window *automationElement) find(a address) (*automationElement, error) {
	if a.source != fromUIA {
		return window, nil
	}
	root, err := window.explore(a.id())
	if err != nil {
		return nil, err
	}
	match := root.first(func(f *found) bool { return f.id() == a.id() }, nil)
	if match == nil {
		return nil, fmt.Errorf("%w: the control is no longer there", desktop.ErrGone)
	}
	return match.element.(*automationElement), nil
}

// Describe returns what UI Automation alone knows of a window. What it has read is returned also with an error.
func (d *Desktop) Describe(ctx context.Context, w desktop.Window, maxNodes int) (desktop.Tree, error) {
	h := sdk.HWND(w.ID)
	reading := &walk{view: h.Bounds(), room: maxNodes}
	_, err := automate(ctx, d, h, func(window *automationElement) (any, error) {
		reading.ctx, reading.skips = window.session.ctx, window.session.skips
		reading.run(window)
		return nil, nil
	})
	reading.fail(err)
	tree, failure := reading.tree(w.Scale)
	return tree, cmp.Or(failure, err)
}
