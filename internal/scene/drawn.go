package scene

import (
	"context"
	"image"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"

	"deskbot/internal/desktop"
	"deskbot/internal/diag"
	"deskbot/internal/ocr"
	"deskbot/internal/outline"
)

const (
	// legibleCaption is the least confidence at which what a button shows is a word and not an icon.
	legibleCaption = 0.75
	// sureText is the least confidence at which a cell's text is not listed as uncertain.
	sureText = 0.9
	// captionGap is how far right of a check box its caption starts at most, at 96 DPI.
	captionGap = 20
)

// drawnNodes describes a picture as a control tree would: the controls that have outlines, and the rest as text. It
// does not read the text in the skipped boxes.
func drawnNodes(ctx context.Context, reader *ocr.Reader, picture *image.RGBA, scale float64, skipped ...image.Rectangle,
) ([]*desktop.Node, error) {
	d := drawnText{Drawing: outline.Find(picture, scale), reader: reader, scale: max(scale, 1)}
	for _, box := range skipped {
		d.Wipe(box)
	}
	if err := d.read(ctx); err != nil {
		return nil, err
	}
	var nodes []*desktop.Node
	for _, control := range d.Controls {
		if node := d.node(control); node.Role != desktop.RoleTable || firstNode(node, hasWord) != nil { // else it is scroll bars
			nodes = append(nodes, node)
		}
	}
	d.loose = slices.DeleteFunc(d.loose, d.isBorder)
	return append(nodes, drawnLines(d.loose)...), nil
}

func hasWord(n *desktop.Node) bool { return HasWord(n.Name) }

// drawnText is a drawing with the text in it.
type drawnText struct {
	outline.Drawing
	reader *ocr.Reader
	scale  float64
	inside map[image.Rectangle]ocr.Line // the one line of each control, by its place
	loose  []ocr.Line                   // all other lines, until a control claims them
}

// read takes each control's line by itself, so that no two cells run together and no lone digit is overlooked. It then
// reads what is left.
func (d *drawnText) read(ctx context.Context) (err error) {
	boxes := oneLineBoxes(d.Controls)
	lines, err := d.readBoxes(ctx, boxes)
	if err != nil {
		return err
	}
	d.inside = make(map[image.Rectangle]ocr.Line, len(boxes))
	for i, box := range boxes {
		d.inside[box] = lines[i]
	}
	if d.loose, err = d.reader.Read(ctx, d.Clean); err != nil {
		return err
	}
	return d.partAtToggles(ctx)
}

func oneLineBoxes(controls []outline.Control) (boxes []image.Rectangle) {
	for _, control := range controls {
		if !control.Text.Empty() && !control.Wrapped {
			boxes = append(boxes, control.Text)
		}
		boxes = append(boxes, oneLineBoxes(control.Parts)...)
	}
	return boxes
}

func (d *drawnText) readBoxes(ctx context.Context, boxes []image.Rectangle) ([]ocr.Line, error) {
	lines := make([]ocr.Line, len(boxes))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(32)
	for i, box := range boxes {
		lifted := d.Lift(box)
		if Flat(lifted) {
			continue
		}
		group.Go(diag.Guarded(func() (err error) {
			lines[i], err = d.reader.ReadBox(ctx, lifted, lifted.Rect)
			return err
		}))
	}
	return lines, group.Wait()
}

// partAtToggles reads a line again in two parts if a check box or radio button stood within it, as in ◉男 ○女.
func (d *drawnText) partAtToggles(ctx context.Context) error {
	for _, toggle := range d.Controls {
		i := slices.IndexFunc(d.loose, func(line ocr.Line) bool {
			return line.Box.Overlaps(toggle.Box) && line.Box.Min.X < toggle.Box.Min.X && line.Box.Max.X > toggle.Box.Max.X
		})
		if i < 0 || toggle.Kind != outline.CheckBox && toggle.Kind != outline.Radio {
			continue
		}
		before, after := d.loose[i].Box.Inset(-2), d.loose[i].Box.Inset(-2)
		before.Max.X, after.Min.X = toggle.Box.Min.X, toggle.Box.Max.X
		parts, err := d.readBoxes(ctx, []image.Rectangle{before.Intersect(d.Clean.Rect), after.Intersect(d.Clean.Rect)})
		if err != nil {
			return err
		}
		d.loose = slices.Replace(d.loose, i, i+1, slices.DeleteFunc(parts, func(l ocr.Line) bool { return l.Text == "" })...)
	}
	return nil
}

func (d *drawnText) node(control outline.Control) *desktop.Node {
	node := &desktop.Node{Bounds: control.Box}
	mark := func(state desktop.State, holds bool) {
		if holds {
			node.State |= state
		}
	}
	lines := d.claim(control)
	for _, part := range control.Parts {
		node.Children = append(node.Children, d.node(part))
	}
	switch control.Kind {
	case outline.Field:
		node.Role, node.Value = desktop.RoleTextBox, joinDrawn(lines, "\n")
		mark(desktop.Multiline, control.Multiline)
		mark(desktop.Secret, control.Secret || onlyMasks(node.Value))
		if node.State.Has(desktop.Secret) {
			node.Value = ""
		} else if control.Multiline {
			node.Children = drawnLines(lines) // it may as well be a list, whose items must be there to click
			for _, item := range node.Children {
				item.State = pick(Centre(item.Bounds).In(control.Chosen), desktop.Selected, 0)
			}
		}
	case outline.ComboBox:
		node.Role, node.Value = desktop.RoleComboBox, joinDrawn(lines, " ")
	case outline.Button:
		lines = slices.DeleteFunc(lines, func(line ocr.Line) bool { return line.Confidence < legibleCaption })
		node.Role, node.Name = desktop.RoleButton, joinDrawn(lines, " ")
		mark(desktop.Disabled, control.Faint)
	case outline.CheckBox, outline.Radio:
		node.Role = desktop.RoleCheckBox
		if control.Kind == outline.Radio {
			node.Role = desktop.RoleRadio
		}
		node.Name = d.caption(control.Box)
		mark(desktop.Checked, control.On)
	case outline.Tab:
		node.Role, node.Name = desktop.RoleTab, joinDrawn(lines, " ")
		mark(desktop.Selected, control.On)
	case outline.Grid:
		node.Role = desktop.RoleTable
		headByText(node.Children)
		doubtHints(node.Children)
	case outline.Row:
		node.Role = desktop.RoleRow
		mark(desktop.Selected, control.On)
	case outline.Header:
		node.Role, node.Name = desktop.RoleHeader, joinDrawn(lines, " ")
	case outline.Cell:
		node.Role, node.Name = desktop.RoleCell, joinDrawn(lines, " ")
		mark(desktop.Unsure, isUnsure(control, lines))
	}
	return node
}

// isUnsure reports a cell whose ink gave no text or a doubtful one, or whose text is cut off.
func isUnsure(cell outline.Control, lines []ocr.Line) bool {
	if len(lines) == 0 {
		return !cell.Text.Empty()
	}
	return slices.ContainsFunc(lines, func(line ocr.Line) bool {
		return line.Confidence < sureText || strings.HasSuffix(line.Text, "…") || strings.HasSuffix(line.Text, "..")
	})
}

// isBorder reports whether a line that no control claimed is the edge of a control or the side of a group, read as a 1
// or a bracket.
func (d *drawnText) isBorder(line ocr.Line) bool {
	width := int(3 * d.scale)
	return line.Box.Dy() > 12*width && line.Box.Dy() > 6*line.Box.Dx() ||
		slices.ContainsFunc(d.Controls, func(c outline.Control) bool { return Centre(line.Box).In(c.Box.Inset(-width)) })
}

// claim returns the lines within a control.
func (d *drawnText) claim(control outline.Control) (lines []ocr.Line) {
	if line := d.inside[control.Text]; line.Text != "" {
		return []ocr.Line{line}
	}
	d.loose = slices.DeleteFunc(d.loose, func(line ocr.Line) bool {
		within := Centre(line.Box).In(control.Text)
		if within {
			lines = append(lines, line)
		}
		return within
	})
	return lines
}

// caption claims the line that follows a check box or radio button.
func (d *drawnText) caption(toggle image.Rectangle) string {
	y := Centre(toggle).Y
	beside := image.Rect(toggle.Max.X, y-1, toggle.Max.X+int(captionGap*d.scale), y+1)
	i := slices.IndexFunc(d.loose, func(line ocr.Line) bool { return line.Box.Overlaps(beside) })
	if i < 0 {
		return ""
	}
	text := d.loose[i].Text
	d.loose = slices.Delete(d.loose, i, i+1)
	return text
}

// joinDrawn joins lines with a space where they stand side by side, and otherwise with lineBreak.
func joinDrawn(lines []ocr.Line, lineBreak string) string {
	var text strings.Builder
	for i, line := range lines {
		switch {
		case i == 0:
		case Centre(line.Box).Y < lines[i-1].Box.Max.Y:
			text.WriteString(" ")
		default:
			text.WriteString(lineBreak)
		}
		text.WriteString(line.Text)
	}
	return text.String()
}

func drawnLines(lines []ocr.Line) []*desktop.Node {
	nodes := make([]*desktop.Node, len(lines))
	for i, line := range lines {
		nodes[i] = &desktop.Node{Role: desktop.RoleText, Name: line.Text, Bounds: line.Box}
	}
	return nodes
}

func onlyMasks(text string) bool { return text != "" && strings.Trim(text, "*＊∗•●· ") == "" }

// headByText makes a first row that looks like the others a heading, if it has words alone above a column of numbers.
func headByText(rows []*desktop.Node) {
	numeric := func(cell *desktop.Node) bool { return strings.ContainsFunc(cell.Name, unicode.IsDigit) }
	first := rows[0].Children
	if slices.ContainsFunc(first, func(cell *desktop.Node) bool { return cell.Name == "" || numeric(cell) }) {
		return
	}
	for column := range first {
		if !slices.ContainsFunc(rows[1:], func(row *desktop.Node) bool { return !numeric(row.Children[column]) }) {
			for _, cell := range first {
				cell.Role = desktop.RoleHeader
			}
		}
	}
}

// doubtHints marks the cells that repeat their heading, as the empty ones of a register's new row do in grey.
func doubtHints(rows []*desktop.Node) {
	for _, row := range rows[1:] {
		for column, cell := range row.Children {
			if heading := rows[0].Children[column]; heading.Role == desktop.RoleHeader && cell.Name != "" && cell.Name == heading.Name {
				cell.State |= desktop.Unsure
			}
		}
	}
}
