//go:build !windows

package health

import (
	"context"

	"deskbot/internal/app"
	"deskbot/internal/desktop"
)

func (*trial) systemProofs() []proof { return nil }

func testSystem(context.Context, *app.App, desktop.Desktop) Findings { return nil }

func checkAutomation(context.Context, desktop.Desktop, []desktop.Window) Findings { return nil }
