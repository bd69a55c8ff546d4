package health

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"deskbot/internal/app"
	"deskbot/internal/config"
	"deskbot/internal/lang"
	"deskbot/internal/model"
)

func modelTopic() Topic  { return topic("model", lang.Textf("Model")) }
func visionTopic() Topic { return topic("vision_model", lang.Textf("Vision model")) }

func noTasks() lang.Text {
	return lang.Textf("tasks in words cannot be done; actions and routines can")
}

// checkModel sees whether the model's server answers. It costs no tokens.
func checkModel(ctx context.Context, a *app.App) Findings {
	findings := Findings{reachModel(ctx, modelTopic(), a.Config.Model)}
	if a.Config.VisionModel.Named() {
		findings = append(findings, reachModel(ctx, visionTopic(), a.Config.VisionModel))
	}
	if slices.ContainsFunc(a.Config.Models(), func(m config.Model) bool { return m.APIKey != "" }) {
		findings = append(findings, topic("api_key", lang.Textf("API key")).Warn(
			lang.Textf("api_key is written in %s", a.Config.Path), Problem{
				Effect: lang.Textf("whoever gets a copy of the file has the key"),
				Fix:    lang.Textf("put the key in an environment variable, and name that under api_key_env"),
			}))
	}
	return findings
}

func reachModel(ctx context.Context, t Topic, settings config.Model) Finding {
	client, err := model.New(settings)
	if err == nil {
		err = client.Reach(ctx)
	}
	switch {
	case err == nil:
		return t.Fine(lang.Same(strings.Replace(client.String(), " at ", " · ", 1)))
	case errors.Is(err, model.NoneFound), len(settings.Fallbacks) > 0:
		finding := modelFailure(t, err)
		finding.Level = Warning
		return finding
	}
	return modelFailure(t, err)
}

func modelFailure(t Topic, err error) Finding {
	if failure, ok := errors.AsType[*model.Error](err); ok {
		return t.Fail(lang.OfError(failure.Cause()), Problem{Effect: noTasks(), Fix: failure.Fix})
	}
	return t.Fail(lang.OfError(err), Problem{Effect: noTasks(), Fix: lang.Textf("correct the model's settings")})
}

// TestModels puts a few small questions to every configured model.
func TestModels(ctx context.Context, a *app.App) Findings {
	findings := TestModel(ctx, a.Config.Model)
	for i, fallback := range a.Config.Model.Fallbacks {
		t := Topic{ID: fmt.Sprintf("fallback_%d", i+1), Title: lang.Textf("Fallback %d", i+1)}
		findings = append(findings, examineModel(ctx, t, fallback)...)
	}
	if a.Config.VisionModel.Named() {
		settings := a.Config.VisionModel
		if settings.Vision == config.Auto {
			settings.Vision = "true" // it is there for nothing else
		}
		findings = append(findings, examineModel(ctx, visionTopic(), settings)...)
	}
	return findings
}

// TestModel finds out whether a model answers, calls tools and sees, and how it writes coordinates.
func TestModel(ctx context.Context, settings config.Model) Findings {
	return examineModel(ctx, modelTopic(), settings)
}

func examineModel(ctx context.Context, t Topic, settings config.Model) Findings {
	client, err := model.New(settings)
	if err != nil {
		return Findings{modelFailure(t, err)}
	}
	e, err := client.Examine(ctx)
	if err != nil {
		return Findings{modelFailure(t, err)}
	}
	part := func(id string, title lang.Text) Topic {
		return Topic{ID: t.ID + "_" + id, Title: lang.Textf("%s, %s", t.Title, title)}
	}
	findings := Findings{t.Fine(lang.Textf("%s answered in %s; its context is taken as %d tokens", client, e.Time.Round(time.Millisecond), e.Profile.Context))}
	if t.ID != visionTopic().ID {
		findings = append(findings, judgeCalls(part("tools", lang.Textf("tools")), e))
	}
	findings = append(findings, judgeSight(part("vision", lang.Textf("pictures")), e, settings))
	if e.Sees {
		findings = append(findings, judgePointing(part("coordinates", lang.Textf("coordinates")), e))
	}
	return findings
}

func judgeCalls(t Topic, e model.Examination) Finding {
	switch {
	case e.Acts && e.Profile.Tools:
		return t.Fine(lang.Textf("it calls tools"))
	case e.Acts:
		return t.Fine(lang.Textf("it writes its actions as JSON"))
	case e.Profile.Tools:
		return t.Fail(lang.Textf("it did not call the tool that it was asked to"),
			Problem{Effect: noTasks(), Fix: lang.Textf("set tools: false")})
	}
	return t.Fail(lang.Textf("it did not write the JSON that it was asked for"),
		Problem{Effect: noTasks(), Fix: lang.Textf("use a stronger model")})
}

func judgeSight(t Topic, e model.Examination, settings config.Model) Finding {
	switch {
	case e.Sees:
		return t.Fine(lang.Textf("it named what a test picture shows"))
	case !e.Profile.Vision:
		return t.Fine(lang.Textf("it gets none, and works from the screen's text"))
	}
	finding := t.Warn(lang.Textf("it takes pictures, but did not see what a test picture shows"), Problem{
		Effect: lang.Textf("screenshots are sent in vain, and what it says of them is made up"),
		Fix:    lang.Textf("set vision: false, or use a model that can see"),
	})
	if settings.Vision == "true" {
		finding.Level = Failed
	}
	return finding
}

func judgePointing(t Topic, e model.Examination) Finding {
	misses := lang.Textf("clicks by position will miss")
	switch e.Points {
	case e.Profile.Coordinates:
		return t.Fine(lang.Textf("%s: it hit a known target", e.Points))
	case "":
		return t.Warn(lang.Textf("it missed a known target in every convention"),
			Problem{Effect: misses, Fix: lang.Textf("name a model that can point under vision_model")})
	}
	return t.Fail(lang.Textf("it answers in %s, but is read as %s", e.Points, e.Profile.Coordinates),
		Problem{Effect: misses, Fix: lang.Textf("set coordinates: %s", e.Points)})
}
