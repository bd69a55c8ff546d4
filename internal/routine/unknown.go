package routine

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"slices"

	"deskbot/internal/desktop"
	"deskbot/internal/disk"
	"deskbot/internal/gui"
	"deskbot/internal/scene"
)

// Dialog is a message box that was open when a routine halted.
type Dialog struct {
	Title   string   `json:"title"`
	Message string   `json:"message"`
	Buttons []string `json:"buttons,omitempty"`
	Picture string   `json:"picture,omitempty"` // a PNG file in the run's folder
}

// dialogIn returns the topmost message box of a scene, or nil.
func (p *pass) dialogIn(ctx context.Context, seen *scene.Scene) *Dialog {
	if seen == nil {
		return nil
	}
	at := slices.IndexFunc(seen.Panes, func(pane *scene.Pane) bool { return pane.Message() != "" })
	if at < 0 {
		return nil
	}
	pane := seen.Panes[at]
	dialog := &Dialog{Title: p.runner.Redact(pane.Window.Title), Message: p.runner.Redact(pane.Message())}
	for _, e := range pane.Elements {
		if e.Is(desktop.RoleButton) && e.Name != "" && scene.Centre(e.Box).In(pane.Window.Client) {
			dialog.Buttons = append(dialog.Buttons, p.runner.Redact(e.Name))
		}
	}
	dialog.Picture, _ = p.savePicture(ctx, pane.Window) // its words are enough
	return dialog
}

func (p *pass) savePicture(ctx context.Context, window desktop.Window) (string, error) {
	view, err := p.observer().Look(ctx, gui.Look{Picture: true})
	if err != nil {
		return "", err
	}
	var data bytes.Buffer
	if err := png.Encode(&data, scene.Crop(view.Picture, window.Frame)); err != nil {
		return "", err
	}
	_, scratch := p.outer.Folders()
	if err := os.MkdirAll(scratch, 0o700); err != nil {
		return "", err
	}
	path := filepath.Join(scratch, fmt.Sprintf("dialog-%d.png", p.passes))
	if err := disk.WriteFile(path, data.Bytes(), 0o600); err != nil {
		return "", err
	}
	return path, nil
}

// Encounter is a dialog that a routine does not know, with what is needed to teach it.
type Encounter struct {
	*Dialog
	Routine *Routine
	// Step could name it under rejected. It is nil if the row had sent nothing that the program could have refused.
	Step   *Step
	Values Values // the row's, without its secrets
}

// Encounter returns the halt's dialog, or nil if there is none or the routine's own steps were dealing with it.
func (h *Halt) Encounter() *Encounter {
	if h == nil || h.Dialog == nil || h.pass.section == inPopups || h.pass.isRefusal(h.Dialog) {
		return nil
	}
	p := h.pass
	e := &Encounter{Dialog: h.Dialog, Routine: p.routine, Values: Values{}}
	if p.section == inSteps && p.sent && h.step.owner == p.routine && p.tools[h.step.Action].Desktop {
		e.Step = h.step
	}
	for _, name := range p.routine.ParamNames() {
		if !p.Secret(name) {
			e.Values[name] = p.runner.Redact(p.Values[name])
		}
	}
	return e
}
