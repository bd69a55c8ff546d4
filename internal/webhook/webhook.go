// Package webhook tells people of an unattended run that did not end well: as plain JSON, or as a text message to a
// group's robot in DingTalk, WeCom, Feishu or Slack.
package webhook

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/proxy"
)

const (
	maxText  = 2000 // bytes; WeCom takes 2,048
	maxTries = 4
	timeout  = 10 * time.Second
)

// Event is the body in the format json. The other formats carry only its Text.
type Event struct {
	Status  string    `json:"status"` // a run's status, or missed or interrupted
	Routine string    `json:"routine"`
	Machine string    `json:"machine"`
	Time    time.Time `json:"time"`
	Run     string    `json:"run,omitempty"`
	File    string    `json:"file,omitempty"`
	Summary string    `json:"summary"`
	Text    string    `json:"text"` // all of it, in the person's language
}

var formats = map[string]string{
	"oapi.dingtalk.com": "dingtalk", "qyapi.weixin.qq.com": "wecom", "open.feishu.cn": "feishu", "open.larksuite.com": "feishu",
	"hooks.slack.com": "slack",
}

// FormatOf returns the format that a webhook's host takes.
func FormatOf(address *url.URL) string {
	return cmp.Or(formats[strings.ToLower(address.Hostname())], "json")
}

// Send posts an event, if a webhook is configured. Its errors leave the address out, since that is the key to the group.
func Send(ctx context.Context, to config.Notify, e Event) error {
	if to.Webhook == "" && to.WebhookEnv == "" {
		return nil
	}
	address, err := url.Parse(cmp.Or(to.Webhook, os.Getenv(to.WebhookEnv)))
	if err != nil || address.Host == "" {
		return fmt.Errorf("the environment variable %s does not hold a webhook's address", to.WebhookEnv)
	}
	format := cmp.Or(to.Format, FormatOf(address))
	body := encode(format, e, address, os.Getenv(to.SecretEnv), time.Now())
	_, err = backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, post(ctx, format, address, body) }, backoff.WithMaxTries(maxTries))
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	if err != nil {
		return fmt.Errorf("the webhook at %s was not told: %w", address.Host, err)
	}
	return nil
}

// message has the fields of all four robots.
type message struct {
	Type       string   `json:"msgtype,omitempty"`
	Text       any      `json:"text,omitempty"`
	FeishuType string   `json:"msg_type,omitempty"`
	Content    *content `json:"content,omitempty"`
	Timestamp  string   `json:"timestamp,omitempty"`
	Sign       string   `json:"sign,omitempty"`
}

type content struct {
	Content string `json:"content,omitempty"`
	Text    string `json:"text,omitempty"`
}

// encode returns the body. DingTalk's signature goes into the address. A program's words never become a mention or a link.
func encode(format string, e Event, address *url.URL, secret string, now time.Time) []byte {
	text := e.Text
	if len(text) > maxText {
		text = strings.ToValidUTF8(text[:maxText], "") + "…"
	}
	switch format {
	case "slack":
		return action.Encode(message{Text: strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)})
	case "feishu":
		m := message{FeishuType: "text", Content: &content{Text: strings.ReplaceAll(text, "<", "‹")}}
		if secret != "" {
			m.Timestamp = strconv.FormatInt(now.Unix(), 10)
			m.Sign = sign(m.Timestamp+"\n"+secret, "")
		}
		return action.Encode(m)
	case "dingtalk":
		if secret != "" {
			query, stamp := address.Query(), strconv.FormatInt(now.UnixMilli(), 10)
			query.Set("timestamp", stamp)
			query.Set("sign", sign(secret, stamp+"\n"+secret))
			address.RawQuery = query.Encode()
		}
		return action.Encode(message{Type: "text", Text: content{Content: text}})
	case "wecom":
		return action.Encode(message{Type: "text", Text: content{Content: strings.ReplaceAll(text, "<", "‹")}})
	}
	return action.Encode(e)
}

func sign(key, text string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(text))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func post(ctx context.Context, format string, address *url.URL, body []byte) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
	if err != nil {
		return backoff.Permanent(err)
	}
	req.Header.Set("Content-Type", "application/json; charset=utf-8")
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	resp, err := (&http.Client{Transport: proxy.Transport(), Timeout: timeout, CheckRedirect: stay}).Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= http.StatusInternalServerError || resp.StatusCode == http.StatusTooManyRequests {
		return errors.New(resp.Status)
	}
	if resp.StatusCode >= http.StatusMultipleChoices {
		return backoff.Permanent(errors.New(resp.Status))
	}
	// The Chinese robots refuse a message with status 200.
	var answer struct {
		ErrCode, Code int
		ErrMsg, Msg   string
	}
	_ = json.NewDecoder(io.LimitReader(resp.Body, 1<<16)).Decode(&answer) // Slack answers with a word
	if code := cmp.Or(answer.ErrCode, answer.Code); code != 0 && format != "json" {
		return backoff.Permanent(fmt.Errorf("%d %q", code, cmp.Or(answer.ErrMsg, answer.Msg)))
	}
	return nil
}
