package scene

import (
	"slices"
	"strings"

	"deskbot/internal/desktop"
)

// TextLine is the texts that stand side by side in a window.
type TextLine []Phrase

// Phrase is one text of a line: a message, a caption, a cell, or a field's value.
type Phrase struct {
	Text   string
	Node   desktop.NodeID
	Grid   desktop.NodeID // the list, table or tree that it is in
	Input  bool           // the value of a field that can be edited
	Listed bool           // part of a list, table or tree
	Notice bool           // loose text, by which a program tells the person something
}

// Join puts a line's phrases together.
func (l TextLine) Join(separator string) string {
	texts := make([]string, len(l))
	for i, phrase := range l {
		texts[i] = phrase.Text
	}
	return strings.Join(texts, separator)
}

// Lines returns Phrases as plain text.
func (p *Pane) Lines() []string {
	var lines []string
	for _, line := range p.Phrases() {
		lines = append(lines, line.Join(" "))
	}
	return lines
}

// Phrases returns the pane's text as a person reads it, line by line, beginning with its title. What is scrolled out of
// view is included, so that scrolling an old message back in does not make it new.
func (p *Pane) Phrases() []TextLine {
	lines := []TextLine{{{Text: p.Window.Title}}}
	var last *Element
	for _, e := range p.Elements {
		phrase := e.phrase()
		if phrase.Text == "" {
			continue
		}
		line := &lines[len(lines)-1]
		beside := last != nil && level(last.Box, e.Box)
		switch {
		case beside && p.continuesSentence(last, e):
			(*line)[len(*line)-1].Text += " " + phrase.Text
		case beside && (e.Drawn || e.Parent.Is(desktop.RoleRow)):
			*line = append(*line, phrase)
		default:
			for text := range strings.SplitSeq(phrase.Text, "\n") {
				phrase.Text = text
				lines = append(lines, TextLine{phrase})
			}
		}
		last = e
	}
	return lines
}

// continuesSentence reports whether e is the next piece of a sentence, as a link in a web page is.
func (p *Pane) continuesSentence(last, e *Element) bool {
	return last.prose() && e.prose() && gap(last.Box, e.Box) <= float64(p.px(6))
}

func (e *Element) phrase() Phrase {
	phrase := Phrase{Text: e.Name, Node: e.Node}
	switch {
	case e.inField():
		return Phrase{}
	case e.Value != "" && e.Value != e.Name:
		phrase.Text = e.Value
	case e.container() && !e.Is(desktop.RoleGroup, desktop.RoleDialog) || e.field():
		return Phrase{}
	}
	readOnly := e.Role == desktop.RoleTextBox && e.State.Has(desktop.ReadOnly)
	phrase.Input = e.field() && !readOnly
	phrase.Listed = !phrase.Input && (e.inRow() || e.Is(desktop.RoleCell, desktop.RoleOption, desktop.RoleTreeItem))
	if grid := e.Grid(); grid != nil && phrase.Listed {
		phrase.Grid = grid.Node
	}
	phrase.Notice = !phrase.Listed && (e.Role == desktop.RoleText && !e.label || readOnly)
	return phrase
}

// Buttons by which a dialog is told from a message box, and which OCR may take for a part of the message.
var (
	wizardButtons = []string{"Next", "Next >", "Back", "< Back", "Finish", "下一步", "上一步"}
	answerButtons = []string{"OK", "Yes", "No", "Cancel", "Close", "确定", "確定", "是", "否", "取消", "关闭"}
)

// Message returns what a message box says, on one line. It is empty for a form, a wizard or a main window.
func (p *Pane) Message() string {
	if p == nil || p.Window.Kind != desktop.KindDialog && !p.Window.Modal {
		return ""
	}
	var texts []string
	for _, e := range p.Elements {
		phrase := e.phrase()
		namedIn := func(names []string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return SameName(e.Name, name) })
		}
		takesInput := e.Is(desktop.RoleTextBox, desktop.RoleComboBox, desktop.RoleRadio) && !e.State.Has(desktop.ReadOnly)
		switch {
		case takesInput || e.IsGrid() || e.Role == desktop.RoleTabList || namedIn(wizardButtons):
			return ""
		case phrase.Notice && !namedIn(answerButtons):
			texts = append(texts, strings.Fields(phrase.Text)...)
		}
	}
	return strings.Join(texts, " ")
}
