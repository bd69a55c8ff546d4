package app

import (
	"context"

	"deskbot/internal/model"
	"deskbot/internal/scene"
)

// FindModel returns the profile of the model that a task would get. Where none is configured and Ollama has none, the
// error is model.NoneFound.
func (a *App) FindModel(ctx context.Context) (model.Profile, error) {
	models, err := model.NewChain(a.Config.Model)
	if err != nil {
		return model.Profile{}, err
	}
	return models.Profile(ctx)
}

// grounder returns the model that sees, or nil. It is called before the engine exists.
func (a *App) grounder() scene.Grounder {
	settings := a.Config.Model
	if a.Config.VisionModel.Named() {
		settings = a.Config.VisionModel
	}
	if !model.MaySee(settings) {
		return nil
	}
	return model.Vision{Settings: settings, Redact: a.Vault.Redact}
}
