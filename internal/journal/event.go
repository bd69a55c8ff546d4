// Package journal keeps the record of a run: a folder with events.jsonl, one JSON object a line, and its pictures.
// An action is written down before it is performed, so a run that was killed still shows what may have been sent.
package journal

import (
	"image"
	"runtime"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/diag"
	"deskbot/internal/gate"
)

// Format is the version of the journal's lines. The first event states it.
const Format = 1

// Type names the part of an event that is set.
type Type string

// The types of event.
const (
	TypeStart  Type = "start"
	TypePrompt Type = "prompt"
	TypeReply  Type = "reply"
	TypeAction Type = "action"
	TypeResult Type = "result"
	TypeNotice Type = "notice"
	TypeEnd    Type = "end"
)

// Event is one line. The writer of an event sets exactly one part; the journal adds the rest.
type Event struct {
	Format int       `json:"format,omitempty"`
	Seq    int       `json:"seq"`
	Time   time.Time `json:"time"`
	Type   Type      `json:"type"`

	Start  *Start  `json:"start,omitempty"`
	Prompt *Prompt `json:"prompt,omitempty"`
	Reply  *Reply  `json:"reply,omitempty"`
	Action *Action `json:"action,omitempty"`
	Result *Result `json:"result,omitempty"`
	Notice string  `json:"notice,omitempty"` // for the person
	End    *End    `json:"end,omitempty"`

	Resumes string `json:"resumes,omitempty"` // beside a notice: the run that this one continues
}

// Start says what a run is.
type Start struct {
	Run       string   `json:"run"`
	Kind      string   `json:"kind"` // run, do, routine, mcp, gateway, demo
	Task      string   `json:"task,omitempty"`
	Windows   []string `json:"windows,omitempty"`
	DryRun    bool     `json:"dry_run,omitempty"`
	Workspace string   `json:"workspace"`
	Version   string   `json:"version"`
}

// Prompt is what was new to the model in one step.
type Prompt struct {
	Step    int      `json:"step"`
	Model   string   `json:"model"`
	System  string   `json:"system,omitempty"` // when it is new
	Tools   []string `json:"tools,omitempty"`  // when they are new
	Text    string   `json:"text"`
	Picture *Picture `json:"picture,omitempty"`
}

// Reply is what the model answered.
type Reply struct {
	Step      int           `json:"step"`
	Text      string        `json:"text,omitempty"`
	Reasoning string        `json:"reasoning,omitempty"`
	Calls     []action.Call `json:"calls,omitempty"`
	Usage     Usage         `json:"usage"`
}

// Usage is what a model's work cost.
type Usage struct {
	Input  int   `json:"input_tokens"` // cached ones included
	Cached int   `json:"cached_tokens"`
	Output int   `json:"output_tokens"`
	Millis int64 `json:"model_ms"`
}

// Plus returns the sum.
func (u Usage) Plus(v Usage) Usage {
	return Usage{u.Input + v.Input, u.Cached + v.Cached, u.Output + v.Output, u.Millis + v.Millis}
}

// Action is a call as it was judged, written before anything is performed.
type Action struct {
	Call     action.Call    `json:"call"`
	Intent   *action.Intent `json:"intent,omitempty"` // absent if the call could not be prepared
	Verdict  gate.Verdict   `json:"verdict,omitzero"`
	Approval string         `json:"approval,omitempty"` // who said yes: person, program, yes, auto_approve
	Before   *Picture       `json:"before,omitempty"`
}

// Result is what came of an action. An Action without one was cut short, and may or may not have had its effect.
type Result struct {
	action.Result
	Of       int             `json:"of"` // the action's Seq
	Evidence action.Evidence `json:"evidence,omitzero"`
	After    *Picture        `json:"after,omitempty"` // the window afterwards, or the first picture that a read gave
	Millis   int64           `json:"ms"`
}

// Status is how a run ended.
type Status string

// The statuses.
const (
	Done       Status = "done"
	Planned    Status = "planned"
	Failed     Status = "failed"
	Stuck      Status = "stuck"
	Rejected   Status = "rejected" // the program refused a routine's values
	OutOfSteps Status = "out_of_steps"
	Refused    Status = "refused"
	Stopped    Status = "stopped"
)

// End is a run's last word.
type End struct {
	Status   Status `json:"status"`
	Verified bool   `json:"verified"`
	Summary  string `json:"summary"`
	Run      string `json:"run"`
	Steps    int    `json:"steps,omitempty"`
	Usage    Usage  `json:"usage,omitzero"`
}

// EndOf is how a run ends that consists of actions alone, and whose last result is this.
func EndOf(last action.Result) End {
	switch last.Error {
	case "":
		if last.Outcome == action.Planned {
			return End{Status: Planned}
		}
		return End{Status: Done, Verified: last.Outcome == action.Confirmed}
	case action.Denied, action.NeedsApproval:
		return End{Status: Refused, Summary: last.Detail}
	case action.Rejected:
		return End{Status: Rejected, Summary: last.Detail}
	case action.Stopped:
		return End{Status: Stopped, Summary: last.Detail}
	default:
		return End{Status: Failed, Summary: last.Detail}
	}
}

// Picture is a PNG file in the run's folder. It appears shortly after its event, and not at all after a kill.
type Picture struct {
	File string     `json:"file"`
	Box  action.Box `json:"box"` // where it lay on the desktop

	image image.Image
}

// PictureOf makes a picture for an event, or nil for none. The image must not change afterwards.
func PictureOf(img image.Image) *Picture {
	if img == nil {
		return nil
	}
	return &Picture{Box: action.BoxOf(img.Bounds()), image: img}
}

// classify returns the event's type and its picture, if it has one.
func (e *Event) classify() (Type, *Picture) {
	switch {
	case e.Start != nil:
		return TypeStart, nil
	case e.Prompt != nil:
		return TypePrompt, e.Prompt.Picture
	case e.Reply != nil:
		return TypeReply, nil
	case e.Action != nil:
		return TypeAction, e.Action.Before
	case e.Result != nil:
		return TypeResult, e.Result.After
	case e.End != nil:
		return TypeEnd, nil
	default:
		return TypeNotice, nil
	}
}

// log gives an event one line in the diagnostic log. It leaves out what was typed, read or said to a model.
func (e *Event) log(run string) {
	attrs := []any{"run", run, "seq", e.Seq}
	switch {
	case e.Start != nil:
		attrs = append(attrs, "kind", e.Start.Kind, "version", e.Start.Version, "os", runtime.GOOS)
	case e.Action != nil:
		attrs = append(attrs, "tool", e.Action.Call.Name, "gate", e.Action.Verdict.Tier, "approval", e.Action.Approval)
	case e.Result != nil:
		attrs = append(attrs, "outcome", e.Result.Outcome, "sent", e.Result.Sent, "ms", e.Result.Millis, "error", e.Result.Error)
	case e.End != nil:
		attrs = append(attrs, "status", e.End.Status)
	}
	diag.Log.Debug(string(e.Type), attrs...)
}
