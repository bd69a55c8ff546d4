package win32

import (
	"cmp"
	"math"
	"runtime"
	"unsafe"

	"deskbot/internal/desktop/win32/sdk"
)

// automationElement implements element. It lasts as long as its session.
type automationElement struct {
	session *automationSession
	object  *sdk.Object
	known   properties
}

// pattern names one of UI Automation's.
type pattern struct {
	id  int
	iid *sdk.GUID
}

var (
	expandPattern        = pattern{sdk.UIA_ExpandCollapsePatternId, &sdk.IID_IUIAutomationExpandCollapsePattern}
	gridPattern          = pattern{sdk.UIA_GridPatternId, &sdk.IID_IUIAutomationGridPattern}
	invokePattern        = pattern{sdk.UIA_InvokePatternId, &sdk.IID_IUIAutomationInvokePattern}
	containerPattern     = pattern{sdk.UIA_ItemContainerPatternId, &sdk.IID_IUIAutomationItemContainerPattern}
	scrollPattern        = pattern{sdk.UIA_ScrollPatternId, &sdk.IID_IUIAutomationScrollPattern}
	scrollItemPattern    = pattern{sdk.UIA_ScrollItemPatternId, &sdk.IID_IUIAutomationScrollItemPattern}
	selectionPattern     = pattern{sdk.UIA_SelectionPatternId, &sdk.IID_IUIAutomationSelectionPattern}
	selectionItemPattern = pattern{sdk.UIA_SelectionItemPatternId, &sdk.IID_IUIAutomationSelectionItemPattern}
	tablePattern         = pattern{sdk.UIA_TablePatternId, &sdk.IID_IUIAutomationTablePattern}
	textPattern          = pattern{sdk.UIA_TextPatternId, &sdk.IID_IUIAutomationTextPattern}
	togglePattern        = pattern{sdk.UIA_TogglePatternId, &sdk.IID_IUIAutomationTogglePattern}
	valuePattern         = pattern{sdk.UIA_ValuePatternId, &sdk.IID_IUIAutomationValuePattern}
	virtualPattern       = pattern{sdk.UIA_VirtualizedItemPatternId, &sdk.IID_IUIAutomationVirtualizedItemPattern}
)

func (e *automationElement) properties() properties { return e.known }

func (e *automationElement) pattern(p pattern) (*sdk.Object, error) {
	object, err := e.session.get(e.object, sdk.IUIAutomationElement_GetCurrentPatternAs, uintptr(p.id), uintptr(unsafe.Pointer(p.iid)))
	if object == nil {
		return nil, cmp.Or(err, errNoPattern)
	}
	return object, nil
}

// ask calls a method of a pattern that gives an object.
//
//go:uintptrescapes
func (e *automationElement) ask(p pattern, method int, args ...uintptr) (*sdk.Object, error) {
	object, err := e.pattern(p)
	if err != nil {
		return nil, err
	}
	return e.session.get(object, method, args...)
}

// action returns a pattern's method that takes no parameters, or nil if the element lacks the pattern.
func (e *automationElement) action(p pattern, method int) func() error {
	object, err := e.pattern(p)
	if err != nil {
		return nil
	}
	return func() error { return object.Call(method) }
}

// each returns the objects in the array that a call has given. None is nil.
func (s *automationSession) each(array *sdk.Object, err error) ([]*sdk.Object, error) {
	var length int32
	_ = array.Call(sdk.IUIAutomationElementArray_get_Length, uintptr(unsafe.Pointer(&length))) // else it has none
	var objects []*sdk.Object
	for i := uintptr(0); i < uintptr(length) && err == nil; i++ {
		var object *sdk.Object
		object, err = s.get(array, sdk.IUIAutomationElementArray_GetElement, i)
		if object != nil {
			objects = append(objects, object)
		}
	}
	return objects, err
}

func (e *automationElement) children() (children []element, err error) {
	s := e.session
	objects, err := s.each(s.get(e.object, sdk.IUIAutomationElement_FindAllBuildCache, sdk.TreeScope_Children,
		uintptr(unsafe.Pointer(s.anything)), uintptr(unsafe.Pointer(s.request))))
	for _, object := range objects {
		child := s.cached(object)
		switch h := sdk.HWND(child.known.handle()); {
		case h == 0 || h.Root() == s.top:
		case h.Root() == h: // dialogs and menus hang under their owner, but are read as the windows that they are
			continue
		default: // Chromium parks the window of a covered page elsewhere
			delete(child.known, sdk.UIA_NativeWindowHandlePropertyId)
		}
		children = append(children, child)
	}
	return children, err
}

// listed returns the elements that a pattern's method lists. One that cannot be asked, as a hidden column's heading, is blank.
func (e *automationElement) listed(p pattern, method int) (elements []element, err error) {
	s := e.session
	objects, err := s.each(e.ask(p, method))
	for _, object := range objects {
		fetched, _ := s.fetch(object, nil)
		elements = append(elements, cmp.Or(fetched, &automationElement{s, object, properties{}}))
	}
	return elements, cmp.Or(err, s.ctx.Err())
}

func (e *automationElement) selection() ([]element, error) {
	return e.listed(selectionPattern, sdk.IUIAutomationSelectionPattern_GetCurrentSelection)
}

func (e *automationElement) headers() ([]element, error) {
	return e.listed(tablePattern, sdk.IUIAutomationTablePattern_GetCurrentColumnHeaders)
}

func (e *automationElement) text() (document, error) {
	const longest = 1 << 16
	whole, err := e.ask(textPattern, sdk.IUIAutomationTextPattern_get_DocumentRange)
	if err != nil {
		return document{}, err
	}
	text, _, err := whole.OptionalText(sdk.IUIAutomationTextRange_GetText, longest)
	if err != nil {
		return document{}, automationError(err)
	}
	readOnly := whole.Variant(sdk.IUIAutomationTextRange_GetAttributeValue, sdk.UIA_IsReadOnlyAttributeId).Take()
	return document{text: text, editable: readOnly == false, cut: len(codeUnits(text)) >= longest}, nil
}

func (e *automationElement) cell(row, column int) (element, error) {
	return asElement(e.session.fetch(e.ask(gridPattern, sdk.IUIAutomationGridPattern_GetItem, uintptr(row), uintptr(column))))
}

// itemAfter fetches no properties, which an item that has yet to be made may refuse.
func (e *automationElement) itemAfter(previous element) (element, error) {
	const anyProperty = 0
	var after *sdk.Object
	if previous != nil {
		after = previous.(*automationElement).object
	}
	next, err := e.ask(containerPattern, sdk.IUIAutomationItemContainerPattern_FindItemByProperty,
		uintptr(unsafe.Pointer(after)), anyProperty, uintptr(unsafe.Pointer(new(sdk.VARIANT))))
	if next == nil {
		return nil, err
	}
	return &automationElement{e.session, next, properties{sdk.UIA_IsVirtualizedItemPatternAvailablePropertyId: true}}, nil
}

func (e *automationElement) realize() (element, error) {
	var err error
	if perform := e.action(virtualPattern, sdk.IUIAutomationVirtualizedItemPattern_Realize); perform != nil { // else it is made
		err = automationError(perform())
	}
	return asElement(e.session.fetch(e.object, err))
}

func (e *automationElement) scrollTo(across, down float64) error {
	if runtime.GOARCH != "amd64" { // only there does Go put a call's parameters where floating-point ones belong
		return errNoPattern
	}
	object, err := e.pattern(scrollPattern)
	if err != nil {
		return err
	}
	return object.Call(sdk.IUIAutomationScrollPattern_SetScrollPercent, uintptr(math.Float64bits(across)), uintptr(math.Float64bits(down)))
}

func (e *automationElement) focus() error { return e.object.Call(sdk.IUIAutomationElement_SetFocus) }

func asElement(e *automationElement, err error) (element, error) {
	if err != nil {
		return nil, err
	}
	return e, nil
}
