package locate

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
)

func (l *Locator) byPoint(ctx context.Context, target action.Target) (*Spot, error) {
	all, err := l.Windows(ctx)
	if err != nil {
		return nil, err
	}
	monitors, err := l.Desk.Monitors(ctx)
	if err != nil {
		return nil, err
	}
	name := cmp.Or(target.Window, l.Window)
	confined := name != "" || len(l.Scope.Locks) > 0
	if confined {
		if err := l.ChooseHome(ctx, all, name); err != nil {
			return nil, err
		}
	}
	point, err := l.pointOf(target, monitors, confined)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(monitors, func(m desktop.Monitor) bool { return point.In(m.Bounds) })
	if at < 0 {
		return nil, action.Errorf(action.CoordOutOfBounds, "(%d,%d) is on no monitor; the first covers %v", point.X, point.Y,
			action.BoxOf(monitors[0].Bounds))
	}
	w, err := l.windowAt(ctx, all, point, name)
	if w.ID == 0 {
		w = desktop.Window{Kind: desktop.KindShell, Title: "desktop", Frame: monitors[at].Bounds, Client: monitors[at].Bounds, Scale: monitors[at].Scale}
	}
	if err != nil {
		return nil, err
	}
	if l.Sense == scene.AsNeeded && l.Observer.Reader.Available() != nil {
		l.Sense = scene.TreeOnly // a point needs no download
	}
	if err := l.moveTo(ctx, all, w); err != nil {
		return nil, err
	}
	if err := l.stillAsSeen(ctx, point); err != nil {
		return nil, err
	}
	found := &Spot{Window: w, Box: pixelAt(point), Point: point, Via: "point", Target: &target}
	if pane := l.Now.Pane(w.ID); pane != nil {
		found.Element = pane.At(point)
	}
	return found, nil
}

func (l *Locator) pointOf(target action.Target, monitors []desktop.Monitor, inWindow bool) (image.Point, error) {
	if target.Form() == action.ByPixel {
		return image.Pt(*target.X, *target.Y), nil
	}
	if min(*target.NX, *target.NY) < 0 || max(*target.NX, *target.NY) > 1 {
		return image.Point{}, action.Errorf(action.CoordOutOfBounds, "nx and ny are fractions from 0 to 1")
	}
	area := l.Home.Frame
	if !inWindow {
		monitor, err := l.ChosenMonitor(monitors)
		if err != nil {
			return image.Point{}, err
		}
		area = monitor.Bounds
	}
	along := func(fraction float64, length int) int {
		return min(int(math.Round(fraction*float64(length))), length-1)
	}
	return area.Min.Add(image.Pt(along(*target.NX, area.Dx()), along(*target.NY, area.Dy()))), nil
}

// ChosenMonitor returns the monitor of gui.screen_index.
func (l *Locator) ChosenMonitor(monitors []desktop.Monitor) (desktop.Monitor, error) {
	index := l.Settings.ScreenIndex
	if index >= len(monitors) {
		return desktop.Monitor{}, action.Errorf(action.CoordOutOfBounds,
			"gui.screen_index is %d, but the monitors are numbered from 0 to %d", index, len(monitors)-1)
	}
	return monitors[index], nil
}

// windowAt decides which window a point means: the named or locked one even where it is covered, and the job's own
// where another program's window has popped up over it since its last write. Otherwise it is whatever shows there.
func (l *Locator) windowAt(ctx context.Context, all scene.Windows, point image.Point, name string) (desktop.Window, error) {
	under := func(w desktop.Window) bool { return !w.Minimized && point.In(w.Frame) && w.Kind != desktop.KindTooltip }
	if name != "" || len(l.Scope.Locks) > 0 {
		among := all.Family(l.Home)
		if name == "" {
			among, _ = l.allowed(ctx, all) // the home was chosen from them
		}
		w, inside := among.First(under)
		if !inside {
			return w, action.Errorf(action.OutsideWindow, "(%d,%d) is outside %s, which covers %v", point.X, point.Y,
				scene.Title(l.Home), action.BoxOf(l.Home.Frame))
		}
		return w, nil
	}
	id, err := l.Desk.WindowAt(ctx, point)
	top, _ := all.ByID(id)
	if own, open := all.ByID(l.Scope.Attention.Window); open && top.PID != own.PID && l.Seen == nil {
		known := l.History.Before
		if w, inside := all.Family(own).First(under); inside && known != nil && !known.Windows.Has(id) {
			return w, err
		}
	}
	return top, err
}
