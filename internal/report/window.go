package report

import (
	"context"
	"encoding/json"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/app"
	"deskbot/internal/desktop"
	"deskbot/internal/desktop/snapshot"
	"deskbot/internal/gui"
	"deskbot/internal/locate"
	"deskbot/internal/scene"
)

// A report may take longer over a tree than an observation does, since it may be about that very limit.
const (
	treeTimeout = 20 * time.Second
	maxNodes    = 10_000
)

func locator(ctx context.Context, a *app.App) (*locate.Locator, error) {
	return a.GUI.Locator(ctx, action.Request{Scope: gui.NewState().Scope()})
}

// hiddenPrograms returns the entries of hide_apps, and the names of the running programs that they hide.
func hiddenPrograms(ctx context.Context, a *app.App) []string {
	names := slices.Clone(a.Config.Safety.HideApps)
	l, err := locator(ctx, a)
	if err != nil { // then no check has seen a program
		return names
	}
	windows, _ := l.Windows(ctx)
	for _, w := range windows {
		if w.Hidden {
			names = append(names, w.App, strings.TrimSuffix(strings.ToLower(w.App), ".exe"))
		}
	}
	return names
}

// capture saves a window, with its dialogs and menus. It reads the pixels too, so that a secret which is only drawn is blanked.
func capture(ctx context.Context, a *app.App, title string, redact func(string) string) (snapshot.Snapshot, error) {
	view, err := a.Engine.Look(ctx, []string{title}, gui.Look{OCR: true})
	if err != nil {
		return snapshot.Snapshot{}, err
	}
	l, err := locator(ctx, a)
	if err != nil {
		return snapshot.Snapshot{}, err
	}
	l.Observer.Redact = redact
	saved := snapshot.Snapshot{Monitors: view.Scene.Monitors}
	for _, pane := range view.Scene.Panes {
		if pane.Picture == nil {
			return snapshot.Snapshot{}, action.Errorf(action.Denied, "%s", pane.Partial)
		}
		captured, err := capturePane(ctx, l.Observer, pane)
		if err != nil {
			return snapshot.Snapshot{}, err
		}
		saved.Panes = append(saved.Panes, captured)
	}
	return saved, nil
}

func capturePane(ctx context.Context, o *scene.Observer, pane *scene.Pane) (saved snapshot.Pane, err error) {
	raw := snapshot.Pane{Window: pane.Window}
	ctx, cancel := context.WithTimeout(ctx, treeTimeout)
	defer cancel()
	if raw.Tree, err = o.Desk.Tree(ctx, pane.Window, maxNodes); err != nil {
		raw.Tree, raw.TreeError = desktop.Tree{}, err.Error()
	}
	saved.Picture = scene.Crop(o.Composite(&scene.Scene{Panes: []*scene.Pane{pane}}), pane.Window.Client)
	if raw.Tree.Root != nil {
		conceal(raw.Tree.Root, saved.Picture, o.Redact)
	}
	// Through JSON, so that every text is covered, also in a field that is added later.
	return saved, json.Unmarshal(action.MapStrings(action.Encode(raw), o.Redact), &saved)
}

// conceal empties the password fields under a node, and blanks them and the nodes that show a secret. A scene leaves
// some nodes out, so its own blanking is not enough.
func conceal(node *desktop.Node, picture *image.RGBA, redact func(string) string) {
	if node.State.Has(desktop.Secret) {
		node.Value, node.Children = "", nil
	}
	shows := node.Value
	if len(node.Children) == 0 { // a container's name, such as a window's title, does not fill its box
		shows += "\n" + node.Name
	}
	if !node.State.Has(desktop.Offscreen) && (node.State.Has(desktop.Secret) || redact(shows) != shows) {
		draw.Draw(picture, node.Bounds, image.NewUniform(color.Gray{Y: 0x60}), image.Point{}, draw.Src)
	}
	for _, child := range node.Children {
		conceal(child, picture, redact)
	}
}
