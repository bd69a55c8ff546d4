package replay

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"strings"
	"time"

	"golang.org/x/image/draw"

	"deskbot/internal/journal"
	"deskbot/internal/theme"
)

var (
	videoSize     = image.Pt(1280, 720)
	animationSize = image.Pt(880, 576)

	backdrop   = color.RGBA{0x26, 0x2c, 0x3a, 0xff}
	captionBar = color.RGBA{0x0f, 0x12, 0x18, 0xff}
	aimInk     = color.RGBA{0xf0, 0x37, 0x2b, 0xff}
	changeInk  = color.RGBA{0x12, 0xa3, 0x5a, 0xff}
)

const (
	barHeight, margin = 96, 24
	// maxActions bounds an export's time and memory. It is about a quarter of an hour of film.
	maxActions = 300
)

// frameWriter is a video or an animation that is being written.
type frameWriter interface {
	Show(img *image.RGBA, hold time.Duration) error
	Close() error
}

// slide is a picture with its captions. One without a picture keeps the last.
type slide struct {
	picture       *journal.Picture
	marks         Marks
	caption, note string
	tone          theme.Tone // of the note
	hold          time.Duration
}

// slides tells the task, then each action before and after, then how the run ended.
func (s *Story) slides() []slide {
	all := []slide{{caption: s.Title(), note: "deskbot · " + s.Began(), hold: 2500 * time.Millisecond}}
	for _, attempt := range s.Attempts() {
		result, caption := cmp.Or(attempt.Result, &journal.Result{}), s.describe(&attempt)
		all[0].picture = cmp.Or(all[0].picture, attempt.Before, result.After)
		if attempt.Before != nil {
			all = append(all, slide{picture: attempt.Before, marks: aimOf(&attempt), caption: caption, hold: time.Second})
		}
		word, tone := s.outcome(&attempt)
		all = append(all, slide{
			picture: result.After, marks: Marks{Area: result.Evidence.Area}, caption: caption,
			note: word + "   " + strings.Join(s.remarks(result), "; "), tone: tone,
			hold: 1800 * time.Millisecond,
		})
	}
	word, tone := s.Status()
	return append(all, slide{caption: cmp.Or(s.summary(), s.Title()), note: word, tone: tone, hold: 3 * time.Second})
}

func (s *Story) film(out frameWriter, size image.Point) error {
	if n := len(s.Attempts()); n > maxActions {
		return fmt.Errorf("a video holds at most %d actions, and this run has %d; export it as HTML", maxActions, n)
	}
	fonts, err := loadFonts()
	if err != nil {
		return err
	}
	large, err := newTypeface(fonts, 24)
	if err != nil {
		return err
	}
	small, err := newTypeface(fonts, 18)
	if err != nil {
		return err
	}
	var shown *image.RGBA
	for _, slide := range s.slides() {
		frame := image.NewRGBA(image.Rectangle{Max: size})
		stage := image.Rect(0, 0, size.X, size.Y-barHeight)
		fill(frame, frame.Rect, captionBar)
		fill(frame, stage, backdrop)
		marks := Marks{}
		if slide.picture != nil {
			if picture, err := s.Load(slide.picture); err == nil { // a killed run lacks its last pictures
				shown, marks = picture, slide.marks
			}
		}
		if shown != nil {
			project(frame.SubImage(stage).(*image.RGBA), shown, marks)
		}
		lines := frame.SubImage(frame.Rect.Inset(margin / 2)).(*image.RGBA)
		large.write(lines, image.Pt(margin, stage.Max.Y+40), color.White, slide.caption)
		small.write(lines, image.Pt(margin, stage.Max.Y+72), noteInk(slide.tone), slide.note)
		if err := out.Show(frame, slide.hold); err != nil {
			return err
		}
	}
	if err := out.Close(); err != nil || !large.lacking && !small.lacking {
		return err
	}
	return ErrLacksFont
}

func noteInk(tone theme.Tone) color.RGBA {
	switch tone {
	case theme.Good:
		return color.RGBA{0x62, 0xd4, 0x98, 0xff}
	case theme.Warn:
		return color.RGBA{0xf2, 0xbf, 0x5e, 0xff}
	case theme.Bad:
		return color.RGBA{0xff, 0x91, 0x89, 0xff}
	default:
		return color.RGBA{0xb4, 0xbd, 0xce, 0xff}
	}
}

// project puts a picture with its marks in the middle of the stage, made smaller if it does not fit.
func project(stage, picture *image.RGBA, marks Marks) {
	room, from := stage.Rect.Inset(8), picture.Rect
	scale := min(1, float64(room.Dx())/float64(from.Dx()), float64(room.Dy())/float64(from.Dy()))
	scaled := func(p image.Point) image.Point { return image.Pt(int(float64(p.X)*scale), int(float64(p.Y)*scale)) }
	corner := room.Min.Add(room.Size().Sub(scaled(from.Size())).Div(2))
	place := func(r image.Rectangle) image.Rectangle {
		return image.Rectangle{Min: scaled(r.Min.Sub(from.Min)), Max: scaled(r.Max.Sub(from.Min))}.Add(corner)
	}
	if scale == 1 {
		draw.Draw(stage, place(from), picture, from.Min, draw.Src)
	} else {
		draw.BiLinear.Scale(stage, place(from), picture, from, draw.Src, nil)
	}
	if marks.Area != nil {
		outline(stage, place(marks.Area.Rect()), changeInk)
	}
	if marks.Target != nil {
		outline(stage, place(marks.Target.Rect()), aimInk)
	}
	if p := marks.Point; p != nil {
		centre := place(image.Rectangle{Min: p.Pt(), Max: p.Pt()}).Min
		disc(stage, centre, 7, color.White)
		disc(stage, centre, 5, aimInk)
	}
}

func outline(on *image.RGBA, around image.Rectangle, ink color.Color) {
	in, out := around.Inset(-2), around.Inset(-5)
	fill(on, image.Rect(out.Min.X, out.Min.Y, out.Max.X, in.Min.Y), ink)
	fill(on, image.Rect(out.Min.X, in.Max.Y, out.Max.X, out.Max.Y), ink)
	fill(on, image.Rect(out.Min.X, out.Min.Y, in.Min.X, out.Max.Y), ink)
	fill(on, image.Rect(in.Max.X, out.Min.Y, out.Max.X, out.Max.Y), ink)
}

func disc(on *image.RGBA, centre image.Point, radius int, ink color.Color) {
	for y := -radius; y <= radius; y++ {
		for x := -radius; x <= radius; x++ {
			if x*x+y*y <= radius*(radius+1) {
				on.Set(centre.X+x, centre.Y+y, ink)
			}
		}
	}
}

func fill(on *image.RGBA, area image.Rectangle, ink color.Color) {
	draw.Draw(on, area, image.NewUniform(ink), image.Point{}, draw.Src)
}
