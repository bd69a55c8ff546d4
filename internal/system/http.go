package system

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/charset"
	"deskbot/internal/proxy"
	"deskbot/internal/secret"
)

const (
	postTime     = 30 * time.Second
	maxAnswer    = 20 << 10
	maxRedirects = 5
)

type postArgs struct {
	URL     string            `json:"url"`
	JSON    json.RawMessage   `json:"json,omitempty"`
	Files   uploads           `json:"files,omitempty" jsonschema:"form field: path in the workspace"`
	Fields  map[string]string `json:"fields,omitempty" jsonschema:"text fields beside the files"`
	Headers map[string]string `json:"headers,omitempty"`
}

// uploads maps form fields to paths. A list of paths is read too: they become the fields file, file2 and so on.
type uploads map[string]string

func (u *uploads) UnmarshalJSON(data []byte) error {
	var paths []string
	if json.Unmarshal(data, &paths) != nil {
		return action.DecodeStrict(data, (*map[string]string)(u))
	}
	*u = uploads{}
	for i, path := range paths {
		field := "file"
		if i > 0 {
			field += fmt.Sprint(i + 1)
		}
		(*u)[field] = path
	}
	return nil
}

// post is a request that the gate has seen.
type post struct {
	postArgs
	scope    *action.Scope
	files    map[string]place
	boundary func(text string, at int) int
}

func (o Options) httpPost(_ context.Context, req action.Request, args postArgs) (*action.Step, error) {
	if args.URL == "" || args.JSON != nil && len(args.Files)+len(args.Fields) > 0 {
		return nil, action.Errorf(action.BadArguments, "give a url, and either json or files with fields")
	}
	p := &post{postArgs: args, scope: req.Scope, files: map[string]place{}, boundary: o.Boundary}
	intent := action.Intent{URL: args.URL}
	for _, field := range slices.Sorted(maps.Keys(args.Files)) {
		file, err := locate(req.Scope, args.Files[field])
		if err != nil {
			return nil, err
		}
		p.files[field], intent.Reads = file, append(intent.Reads, string(file))
	}
	what := cmp.Or(strings.Join(intent.Reads, ", "), excerpt(string(args.JSON)))
	if len(args.Fields) > 0 {
		what += " and " + excerpt(string(action.Encode(args.Fields)))
	}
	intent.Summary = fmt.Sprintf("post %s to %q", what, args.URL)
	perform := func(ctx context.Context, result *action.Result) error {
		limit := req.Timeout.Or(postTime)
		timed, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		err := p.send(timed, result)
		if err != nil && timed.Err() != nil && ctx.Err() == nil {
			return action.Errorf(action.Timeout, "%s did not answer within %s", args.URL, limit)
		}
		return err
	}
	return &action.Step{Intent: intent, Perform: perform}, nil
}

func (p *post) send(ctx context.Context, result *action.Result) error {
	var connected atomic.Bool
	request, err := p.request(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	}))
	if err != nil {
		return err
	}
	// A fresh connection each time: on a kept one that has died, net/http may send the request again.
	transport := proxy.Through(&http.Transport{DisableKeepAlives: true})
	response, err := (&http.Client{Transport: transport, CheckRedirect: p.checkRedirect}).Do(request)
	result.Sent = connected.Load()
	if err != nil {
		return err
	}
	defer response.Body.Close()
	result.Status = response.StatusCode
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer+secret.Margin))
	result.Truncated = len(answer) > maxAnswer
	result.Text = answerText(answer[:p.boundary(string(answer), min(len(answer), maxAnswer))], response.Header.Get("Content-Type"))
	if response.Request.Method != http.MethodPost {
		result.Detail = fmt.Sprintf("A redirect led to a GET of %s, without the body.", response.Request.URL.Redacted())
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		return action.Errorf(action.ToolFailed, "the server answered %s", response.Status)
	}
	return cmp.Or(err, checkTaken(response, result.Text))
}

func answerText(answer []byte, contentType string) string {
	_, params, _ := mime.ParseMediaType(contentType)
	if decoded, err := charset.Decode(answer, params["charset"], ""); err == nil {
		return decoded.Text
	}
	return strings.ToValidUTF8(string(answer), "\uFFFD")
}

func (p *post) checkRedirect(next *http.Request, earlier []*http.Request) error {
	if len(earlier) > maxRedirects {
		return fmt.Errorf("more than %d redirects", maxRedirects)
	}
	if first := earlier[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
		for name := range p.Headers { // they may hold a key meant for the first server alone
			next.Header.Del(name)
		}
		next.Header.Del("Referer")
	}
	return p.scope.Permit(action.Intent{Tool: "http_post", Effect: action.Write, URL: next.URL.String()})
}

func (p *post) request(ctx context.Context) (*http.Request, error) {
	address, err := secret.Replace(p.URL, func(mention, _ string) (string, error) {
		value, err := p.scope.Reveal(mention, "")
		return strings.ReplaceAll(url.QueryEscape(value), "+", "%20"), err
	})
	if err != nil {
		return nil, err
	}
	var failed error
	reveal := func(text string) string {
		text, err := p.scope.Reveal(text, "")
		failed = cmp.Or(failed, err)
		return text
	}
	body, contentType := []byte(p.JSON), "application/json"
	if len(p.files)+len(p.Fields) > 0 {
		if body, contentType, err = p.form(reveal); err != nil {
			return nil, err
		}
	} else if secret.Mentioned(string(body)) {
		body = action.MapStrings(body, reveal)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", contentType)
	request.Header.Set("User-Agent", "deskbot")
	for name, value := range p.Headers {
		request.Header.Set(name, reveal(value))
	}
	return request, failed
}

// form writes the fields before the files, as some servers require.
func (p *post) form(reveal func(string) string) (data []byte, contentType string, err error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, name := range slices.Sorted(maps.Keys(p.Fields)) {
		err = errors.Join(err, form.WriteField(name, reveal(p.Fields[name])))
	}
	size := 0
	for _, field := range slices.Sorted(maps.Keys(p.files)) {
		content, err := p.files[field].read()
		if err != nil {
			return nil, "", err
		}
		size += len(content)
		if size > maxFileSize {
			return nil, "", errTooLarge()
		}
		name := p.files[field].name()
		part, err := form.CreatePart(textproto.MIMEHeader{
			"Content-Disposition": {multipart.FileContentDisposition(field, name)},
			"Content-Type":        {cmp.Or(mime.TypeByExtension(filepath.Ext(name)), "application/octet-stream")},
		})
		if err != nil {
			return nil, "", err
		}
		_, _ = part.Write(content) // a buffer takes all
	}
	err = errors.Join(err, form.Close())
	return body.Bytes(), form.FormDataContentType(), err
}
