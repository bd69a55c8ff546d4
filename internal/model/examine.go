package model

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
)

// Examination is what a model showed that it can do.
type Examination struct {
	Profile Profile // as its server's answers have left it
	Time    time.Duration
	Acts    bool // it made the call that it was asked for, natively or as JSON as its profile says
	Sees    bool
	// Points is the convention in which its answer hits a known target, or empty if it does so in none.
	Points Convention
}

// Examine puts up to three small questions to the model. The picture is made up, and shows nothing of the screen.
func (c *Client) Examine(ctx context.Context) (e Examination, err error) {
	if e.Acts, e.Time, err = c.examineCalls(ctx); err != nil {
		return e, err
	}
	card := newTestCard()
	answer, _, err := show(ctx, c.Ask, card.picture, 1, func(Frame) string {
		return "Name the colours of the three squares, from left to right. Reply with three English words."
	})
	e.Sees = err == nil && slices.Equal(coloursIn(answer), card.colours)
	if e.Sees {
		e.Points, err = card.point(ctx, c.Ask)
	}
	e.Profile = c.profile
	if c.uncalibrated && e.Points != "" { // a run would find the same
		e.Profile.Coordinates = e.Points
	}
	if errors.Is(err, Blind) {
		return e, nil
	}
	return e, err
}

func (c *Client) examineCalls(ctx context.Context) (bool, time.Duration, error) {
	number := fmt.Sprint(1000 + rand.IntN(9000))
	reply, err := c.Ask(ctx, func(p Profile) (req Request, _ error) {
		schema := &jsonschema.Schema{Type: "object", Required: []string{"number"},
			Properties: map[string]*jsonschema.Schema{"number": {Type: "integer"}}}
		order := "Call the tool report with the number " + number + "."
		if p.Tools {
			req.Tools = []Tool{{Name: "report", Description: "Report a number.", Schema: schema}}
		} else {
			order, req.Format = `Reply with the JSON {"number":N}, where N is `+number+".", schema
		}
		req.Messages = []Message{{Role: User, Text: order}}
		if p.Short {
			req.MaxOutput = 256
		}
		return req, nil
	})
	made := reply.Text
	if c.profile.Tools {
		made = ""
		for _, call := range reply.Calls {
			made += string(call.Args)
		}
	}
	return strings.Contains(made, "{") && strings.Contains(made, number), reply.Usage.Time, err
}

var palette = map[string]color.RGBA{
	"red": {220, 0, 0, 255}, "green": {0, 160, 0, 255}, "blue": {0, 0, 230, 255},
	"yellow": {250, 220, 0, 255}, "black": {0, 0, 0, 255}, "purple": {130, 0, 170, 255},
}

// testCard has three squares in colours that cannot be guessed. The second lies where no two conventions agree.
type testCard struct {
	picture *image.RGBA
	squares []image.Rectangle
	colours []string
}

func newTestCard() testCard {
	card := testCard{picture: image.NewRGBA(image.Rect(0, 0, 1288, 728))}
	draw.Draw(card.picture, card.picture.Rect, image.White, image.Point{}, draw.Src)
	for name := range palette {
		card.colours = append(card.colours, name)
	}
	rand.Shuffle(len(card.colours), func(i, j int) { card.colours[i], card.colours[j] = card.colours[j], card.colours[i] })
	card.colours = card.colours[:3]
	for i, corner := range []image.Point{{180, 420}, {800, 150}, {1100, 540}} {
		card.squares = append(card.squares, image.Rect(0, 0, 90, 90).Add(corner))
		draw.Draw(card.picture, card.squares[i], image.NewUniform(palette[card.colours[i]]), image.Point{}, draw.Src)
	}
	return card
}

// point asks for the second square, and returns the convention in which the answer hits it, if any.
func (card testCard) point(ctx context.Context, ask asker) (Convention, error) {
	answer, frame, err := show(ctx, ask, card.picture, 1, whereIs("the "+card.colours[1]+" square", 1))
	if err != nil {
		return "", err
	}
	return conventionOf(answer, frame, card.squares[1]), nil
}

func coloursIn(text string) []string {
	return slices.DeleteFunc(regexp.MustCompile(`[a-z]+`).FindAllString(strings.ToLower(text), -1), func(word string) bool {
		_, known := palette[word]
		return !known
	})
}

// conventionOf returns the convention in which an answer hits the target, trying the frame's own first.
func conventionOf(answer string, frame Frame, target image.Rectangle) Convention {
	for _, frame.Convention = range append([]Convention{frame.Convention}, Conventions()...) {
		if box, err := boxIn(answer, frame); err == nil && centre(box).In(target) {
			return frame.Convention
		}
	}
	return ""
}
