package server

import (
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/draw"
	"image/png"
	"net/http"

	"deskbot/internal/action"
	"deskbot/internal/approval"
	"deskbot/internal/proxy"
)

// referral is a question that `deskbot mcp`, which has neither terminal nor console, passes to the process that serves.
type referral struct {
	Request  *approval.Request // a write to approve, or nil
	Picture  *gatewayPicture
	Question string
}

// referralAnswer has a question's reply as its Reason.
type referralAnswer struct {
	approval.Answer
	Failure *action.Error
}

// referrer reaches the person through whichever process serves from this state folder.
type referrer struct{ home string }

func (r referrer) Approve(ctx context.Context, req approval.Request) (approval.Answer, error) {
	question := referral{Request: &req}
	if picture := req.Intent.Picture; picture != nil {
		question.Picture = &gatewayPicture{encodePNG(picture), action.BoxOf(picture.Bounds())}
	}
	return r.refer(ctx, question)
}

func (r referrer) Ask(ctx context.Context, question string) (string, error) {
	answer, err := r.refer(ctx, referral{Question: question})
	return answer.Reason, err
}

func (r referrer) refer(ctx context.Context, question referral) (approval.Answer, error) {
	nobody := action.Errorf(action.NeedsApproval, "no console can be reached")
	address := announcement(r.home).Referrals
	if address == "" {
		return approval.Answer{}, nobody
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(action.Encode(question)))
	if err != nil {
		return approval.Answer{}, err
	}
	var reply referralAnswer
	response, err := (&http.Client{Transport: proxy.Transport()}).Do(post)
	if err == nil {
		defer response.Body.Close()
		err = json.NewDecoder(response.Body).Decode(&reply)
	}
	switch {
	case ctx.Err() != nil:
		return approval.Answer{}, ctx.Err()
	case err != nil || reply.Failure != nil:
		return approval.Answer{}, nobody
	}
	return reply.Answer, nil
}

func (s *Server) serveReferral(w http.ResponseWriter, r *http.Request) {
	var question referral
	var reply referralAnswer
	err := json.NewDecoder(r.Body).Decode(&question)
	if err == nil && question.Request != nil && question.Picture != nil {
		question.Request.Intent.Picture, err = question.Picture.decode()
	}
	person := s.peopleFor("mcp")
	switch {
	case err != nil:
	case question.Request != nil:
		reply.Answer, err = person.Approve(r.Context(), *question.Request)
	default:
		reply.Reason, err = person.Ask(r.Context(), question.Question)
	}
	if err != nil {
		reply.Failure = action.AsError(err)
	}
	answer(w, http.StatusOK, reply)
}

// decode returns the picture at its place on the desktop.
func (p gatewayPicture) decode() (image.Image, error) {
	decoded, err := png.Decode(bytes.NewReader(p.PNG))
	if err != nil {
		return nil, err
	}
	placed := image.NewRGBA(decoded.Bounds().Add(p.Box.Rect().Min))
	draw.Draw(placed, placed.Rect, decoded, image.Point{}, draw.Src)
	return placed, nil
}
