package app

import (
	"context"
	"os"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"deskbot/internal/action"
	"deskbot/internal/batch"
	"deskbot/internal/compile"
	"deskbot/internal/disk"
	"deskbot/internal/ledger"
	"deskbot/internal/routine"
)

// CheckRoutine reports what would keep a routine from running, without touching the desktop.
func (a *App) CheckRoutine(ctx context.Context, r *routine.Routine) error {
	return a.RoutineRunner(false).Check(ctx, a.Engine, r)
}

// RoutineSchema describes a routine's file. It is the same on every machine, and starts no MCP server.
func (a *App) RoutineSchema(ctx context.Context) *jsonschema.Schema {
	return routine.FileSchema(a.BuiltInTools(ctx))
}

// BuiltInTools are those of the desktop and the system.
func (a *App) BuiltInTools(ctx context.Context) []action.Tool {
	return slices.Concat(a.GUI.Tools(ctx, "all"), a.systemTools)
}

// RenameRoutine gives a saved routine another name. It keeps its ledger and its pictures.
func (a *App) RenameRoutine(from, to string) (*routine.Routine, error) {
	library := a.Routines()
	r, err := library.Named(from)
	if err != nil {
		return nil, err
	}
	if err := routine.CheckName(to); err != nil {
		return nil, err
	}
	if library.Has(to) {
		return nil, action.Errorf(action.BadArguments, "there is a routine %s already; choose another name", to)
	}
	if err := library.CheckUncalled(r); err != nil {
		return nil, err
	}
	file, err := compile.Rename(r, to)
	if err != nil {
		return nil, err
	}
	renamed, err := routine.Parse(file, library.Path(to))
	if err != nil {
		return nil, err
	}
	if err := ledger.Rename(a.Config.Home, batch.LedgerOf(r), batch.LedgerOf(renamed)); err != nil {
		return nil, err
	}
	if err := os.Rename(r.Path, renamed.Path); err != nil {
		return nil, err
	}
	return renamed, disk.WriteFile(renamed.Path, file, 0o600)
}
