package gui

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/locate"
	"deskbot/internal/match"
	"deskbot/internal/scene"
)

// TemplateMatch is a match as find_template's data lists them.
type TemplateMatch struct {
	Score float64    `json:"score"`
	Box   action.Box `json:"bounding_box"`
}

type findTemplateArgs struct {
	TemplatePath string      `json:"template_path" jsonschema:"a picture file, such as an earlier screenshot; FILE#x1,y1,x2,y2 is a part of it"`
	Threshold    float64     `json:"threshold,omitempty" jsonschema:"the least score, 0.82 by default"`
	Region       *action.Box `json:"region,omitempty" jsonschema:"[x1,y1,x2,y2] in pixels of the desktop"`
}

func (c *Controller) findTemplateTool() action.Tool {
	return define(c, "find_template", action.Read, action.Traits{Explores: true},
		"List where a picture shows on the screen or in the named window, best first, at any scaling from 100% to 200%.",
		func(_ context.Context, o *operation, args findTemplateArgs) (*action.Step, error) {
			if err := (match.Options{Threshold: args.Threshold}).Validate(); err != nil {
				return nil, action.Errorf(action.BadArguments, "%v", err)
			}
			template, err := o.Template(args.TemplatePath, args.Threshold)
			if err != nil {
				return nil, err
			}
			return reading("find "+args.TemplatePath, func(ctx context.Context, result *action.Result) error {
				return o.listMatches(ctx, result, template, args)
			}), nil
		})
}

func (o *operation) listMatches(ctx context.Context, result *action.Result, template scene.Template, args findTemplateArgs) error {
	picture, err := o.screenshot(ctx, screenshotArgs{Region: args.Region, All: true})
	if err != nil {
		return err
	}
	found, err := template.Matches(ctx, picture, o.Home.Scale)
	switch {
	case errors.Is(err, match.ErrOversized):
		return action.Errorf(action.BadArguments, "%s is larger than the area searched, %v", args.TemplatePath, action.BoxOf(picture.Rect))
	case err != nil:
		return locate.Unsearchable(args.TemplatePath, err)
	case len(found) == 0:
		return action.Errorf(action.TargetNotFound, "%s does not show; bring its window to the front, or cut it anew", args.TemplatePath)
	}
	var matches []TemplateMatch
	var lines []string
	for _, m := range found[:min(len(found), locate.MaxListed)] {
		matches = append(matches, TemplateMatch{math.Round(m.Score*1e4) / 1e4, action.BoxOf(m.Box)})
		lines = append(lines, fmt.Sprintf("%.2f at %s", m.Score, action.Encode(action.BoxOf(m.Box))))
	}
	result.Via, result.Point = "template", action.PointOf(scene.Centre(found[0].Box))
	result.Text, result.Data, result.Truncated = strings.Join(lines, "\n"), action.Encode(matches), len(found) > locate.MaxListed
	return nil
}
