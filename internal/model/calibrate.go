package model

import (
	"context"
	"sync"

	"deskbot/internal/action"
)

// measured holds the Convention of each model that has hit the test card in this process, by Client.identity.
var measured sync.Map

func (c *Client) identity() string { return c.base.String() + " " + c.profile.Name }

// Calibrate returns the convention in which to read the coordinates of the latest reply. A model whose convention
// neither the configuration nor its name gives is first asked, once, for a square on the test card. It
// goes on being asked in pixels, as in the test, so that its answers keep their meaning and its history stays as it is.
func (ch *Chain) Calibrate(ctx context.Context) (Convention, error) {
	c := ch.clients[ch.current]
	if !c.uncalibrated {
		return c.profile.Coordinates, nil
	}
	known, ok := measured.Load(c.identity())
	if !ok {
		alone := &Chain{clients: []*Client{c}, retryFor: ch.retryFor, answered: ch.answered} // no fallback can answer for it
		convention, err := newTestCard().point(ctx, alone.Ask)
		if err != nil {
			return "", err
		}
		if convention == "" {
			return "", action.Errorf(action.Unsupported, "the model %s missed a test target in every convention, so its "+
				"coordinates are not used; name the control by ref or text, or set coordinates or vision_model in the configuration", c)
		}
		notify(ctx, "%s points in %s; `coordinates: %[2]s` in its settings saves this test", c.profile.Name, convention)
		measured.Store(c.identity(), convention)
		known = convention
	}
	return known.(Convention), nil
}
