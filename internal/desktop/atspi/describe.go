package atspi

import (
	"slices"
	"strconv"
	"strings"

	"deskbot/internal/desktop"
)

// maxText is the most characters that are read of one field.
const maxText = 1 << 20

// describe adds what a control's role calls for: its value, its label and its children.
func (w *walk) describe(c *control) {
	node := c.node
	if w.popups && !mayHoldPopup(c) || w.describeByToolkit(c) {
		return
	}
	switch node.Role {
	case desktop.RoleCell:
		if node.Name == "" || c.inDocument {
			w.adoptChildren(c)
		}
	case desktop.RoleTextBox, desktop.RoleTerminal:
		w.textBox(c)
	case desktop.RoleSlider, desktop.RoleProgress:
		if value, err := askProperty[float64](w.ctx, w.link, c.ref, "org.a11y.atspi.Value", "CurrentValue").get(); err == nil {
			node.Value = strconv.FormatFloat(value, 'g', 6, 64)
		}
		w.label(c)
	case desktop.RoleComboBox:
		w.comboBox(c)
	case desktop.RoleMenu, desktop.RoleMenuItem:
		w.menu(c)
	case desktop.RoleTable, desktop.RoleTree, desktop.RoleList:
		w.collection(c)
	case desktop.RoleButton, desktop.RoleCheckBox, desktop.RoleRadio, desktop.RoleHeader:
		w.button(c)
	case desktop.RoleText, desktop.RoleImage, desktop.RoleScrollBar:
		if node.Name == "" && node.Role == desktop.RoleText || c.inDocument && c.role == roleLabel {
			w.adoptChildren(c) // a label of a web page holds its text and its field, and in Firefox it has a name as well
		}
	default:
		w.adoptChildren(c)
		if node.State.Has(desktop.Editable) && node.State.Has(desktop.Focused) {
			node.Value = w.text(c.ref)
		}
	}
}

func (w *walk) textBox(c *control) {
	node := c.node
	if c.role == roleDateEditor {
		node.State &^= desktop.Multiline // as Firefox has it
	}
	if c.inDocument && c.role != rolePassword && node.State.Has(desktop.Multiline) {
		node.Value = w.richText(c.ref, 0)
	} else if c.role != rolePassword {
		node.Value = w.text(c.ref)
	}
	switch {
	case !c.inDocument && c.role == roleSpinButton && !c.states.has(stateReadOnly) && node.Value != "":
		node.State = node.State&^desktop.ReadOnly | desktop.Stepper // Qt calls none of its number and date fields editable
	case c.inDocument && c.role == roleDateEditor:
		node.Value = "" // Firefox has the separators there
		w.adoptChildren(c)
	case c.inDocument && c.role == roleSpinButton && node.State.Has(desktop.ReadOnly): // a part of a date, which has no text
		node.Value = ask[attributes](w.ctx, w.link, c.ref, accessible+".GetAttributes").value()["valuetext"]
		if node.Value == "0" { // it is empty; a real zero has two digits
			node.Value = ""
		}
	}
	w.label(c)
}

func (w *walk) button(c *control) {
	node := c.node
	if node.Name == "" { // an icon has only its tooltip
		node.Name = askProperty[string](w.ctx, w.link, c.ref, accessible, "Description").value()
		w.label(c)
	}
	if node.Name == "" {
		w.adoptChildren(c)
	}
}

func (w *walk) children(r ref) []ref {
	return ask[[]ref](w.ctx, w.link, r, accessible+".GetChildren").value()
}

func (w *walk) name(r ref) string {
	if r.isNull() {
		return ""
	}
	return askProperty[string](w.ctx, w.link, r, accessible, "Name").value()
}

func (w *walk) roleOf(r ref) role { return ask[role](w.ctx, w.link, r, accessible+".GetRole").value() }

func (w *walk) statesOf(r ref) states {
	return ask[states](w.ctx, w.link, r, accessible+".GetState").value()
}

func (w *walk) adoptChildren(c *control) {
	if c.states.has(stateManages) && w.count(c.ref) > smallCollection {
		w.partial.Store(true)
		return
	}
	ofItems := slices.Contains([]desktop.Role{desktop.RoleList, desktop.RoleTree, desktop.RoleTreeItem}, c.node.Role)
	for i, child := range w.childrenInView(c) {
		c.adopt(child, 0)
		if w.toolkit == javaToolkit && ofItems {
			c.namePlace(child, i)
		}
	}
}

func (w *walk) count(r ref) int {
	return int(askProperty[int32](w.ctx, w.link, r, accessible, "ChildCount").value())
}

// text leaves out the marks of children, which speak for themselves.
func (w *walk) text(r ref) string { return strings.ReplaceAll(w.rawText(r), embedded, "") }

// richText puts the text of each child in the place of its mark, and a line break before a paragraph.
func (w *walk) richText(r ref, depth int) string {
	pieces := strings.Split(w.rawText(r), embedded)
	text, pieces := pieces[0], pieces[1:]
	if len(pieces) == 0 || depth > 8 {
		return text
	}
	children := w.children(r)
	if len(children) > len(pieces) { // Chromium also lists the runs of text
		children = slices.DeleteFunc(children, func(child ref) bool { return w.roleOf(child) == roleStatic })
	}
	for i, child := range children[:min(len(children), len(pieces))] {
		own := w.richText(child, depth+1)
		if kind := w.roleOf(child); kind == roleParagraph || kind == roleSection {
			own = strings.TrimSuffix(own, "\n")
			if i > 0 || text != "" {
				own = "\n" + own
			}
		}
		text += own + pieces[i]
	}
	return text
}

func (w *walk) rawText(r ref) string {
	length := askProperty[int32](w.ctx, w.link, r, textual, "CharacterCount").value()
	if length == 0 {
		return ""
	}
	return ask[string](w.ctx, w.link, r, textual+".GetText", int32(0), min(length, maxText)).value()
}

// label names a nameless control after the label that its program ties to it.
func (w *walk) label(c *control) {
	if c.node.Name != "" {
		return
	}
	const labelledBy = 2
	c.node.Name = w.name(ask[relations](w.ctx, w.link, c.ref, accessible+".GetRelationSet").value()[labelledBy])
}

// comboBox finds the choice, which each toolkit keeps somewhere else.
func (w *walk) comboBox(c *control) {
	node, chosen := c.node, func(r ref) string {
		return w.name(ask[ref](w.ctx, w.link, r, "org.a11y.atspi.Selection.GetSelectedChild", int32(0)).value())
	}
	node.State |= desktop.HasPopup
	node.Value = chosen(c.ref)
	var list ref
	for _, child := range w.children(c.ref) {
		switch w.roleOf(child).translate() {
		case desktop.RoleTextBox:
			node.Value, node.State = w.text(child), node.State|desktop.Editable
			node.State |= w.statesOf(child).translate(roleText) & desktop.Focused
		case desktop.RoleMenu, desktop.RoleList:
			list = child
			if c.inDocument && node.Value == "" {
				node.Value = chosen(child)
			}
			if w.popups {
				c.adoptPopup(child)
			}
		}
	}
	switch {
	case node.Value == "" && c.states.has(stateEditable):
		node.Value = w.text(c.ref)
	case !c.inDocument && (node.Value == "" || node.Value == node.Name) && !node.State.Has(desktop.Editable):
		node.Value, node.Name = node.Name, "" // GTK and Qt give the choice as the name
	case node.Value == node.Name, node.Name != "" && !c.inDocument && w.lists(list, node.Name): // GTK's keeps its last choice as its name
		node.Name = ""
	}
	w.label(c)
}

// lists reports whether a short list has an item of this name.
func (w *walk) lists(list ref, name string) bool {
	return !list.isNull() && w.count(list) <= smallCollection && slices.ContainsFunc(w.children(list), func(item ref) bool { return w.name(item) == name })
}
