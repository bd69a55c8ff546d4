package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// serverError is a server's account of a failure.
type serverError struct {
	given   bool            // the document has an error in it
	message string          // for people
	labels  string          // its type and code
	status  int             // its code, if that is an HTTP status
	details json.RawMessage // Gemini's, which hold the time to wait
	passed  json.RawMessage // the serverError of the provider behind OpenRouter
}

// parseServerError reads a serverError together with the one that it passes on.
func parseServerError(document []byte) serverError {
	c := readFields(document)
	if raw := unquoted(c.passed); raw != "" {
		cause := readFields([]byte(raw))
		c.message += ": " + cmp.Or(cause.message, raw)
		c.labels += " " + cause.labels
		c.details = append(c.details, cause.details...)
	}
	return c
}

// readFields reads the shapes in use: {"error": TEXT}, {"error": {…}}, the same in an array, and the bare fields.
func readFields(document []byte) serverError {
	type fields struct {
		Message, Type        string
		Code, Error, Details json.RawMessage
		Metadata             struct{ Raw json.RawMessage }
	}
	var list []fields
	var outer, inner fields
	if json.Unmarshal(document, &list) == nil && len(list) > 0 {
		outer = list[0]
	} else {
		_ = json.Unmarshal(document, &outer) // fields of other types, as in a reply, are left out
	}
	if json.Unmarshal(outer.Error, &inner) != nil {
		_ = json.Unmarshal(outer.Error, &inner.Message)
	}
	c := serverError{
		given:   outer.Type == "error" || inner.Message+inner.Type != "" || inner.Code != nil,
		message: cmp.Or(inner.Message, outer.Message, inner.Type),
		labels:  fmt.Sprintf("%s %s %s", inner.Type, inner.Code, outer.Code),
		details: inner.Details,
		passed:  inner.Metadata.Raw,
	}
	if code, _ := strconv.Atoi(unquoted(inner.Code)); code >= 400 && code < 600 {
		c.status = code
	}
	return c
}

// wait returns how long the serverError says to wait, as in "try again in 1m2.5s", "retry after 26 seconds" and
// "retryDelay":"26s".
func (c serverError) wait() time.Duration {
	phrase := regexp.MustCompile(`(?:(?:try again|retry) (?:in|after) |retrydelay": *")((?:[\d.]+ ?(?:ms|s|m|h))+)`)
	found := phrase.FindStringSubmatch(strings.ToLower(c.message + string(c.details)))
	if found == nil {
		return 0
	}
	wait, _ := time.ParseDuration(strings.ReplaceAll(found[1], " ", "")) // what cannot be read is no wait
	return wait
}

// diagnoses are tried in order. A row applies where the status and the server's words both match; status 0 is a
// failure in the middle of a stream that gives no status of its own.
var diagnoses = []struct {
	status, words string
	kind          Kind
}{
	{`402`, ``, NoQuota},
	{`413`, ``, Overflow},
	{`429`, `request too large`, Overflow}, // for a minute's allowance, however long one waits
	// DashScope calls its limit for a minute insufficient_quota, and only the link in the message tells the two apart.
	{`^0|400|429|5..`, `overloaded|rate.?limit|token-limit|throttl`, Busy},
	{`.`, `insufficient.(quota|balance)|exceeded_current_quota|credit balance|arrearage|budget.{0,12}exceeded|余额不足`, NoQuota},
	{`400|403`, `unsupported_country|(country|region|territory|location)\b.{0,40}not (supported|available)|not available in your (country|region)`, Region},
	{`401`, ``, BadKey},
	{`403`, ``, BadKey},
	{`400`, `api.key`, BadKey},
	{`429`, ``, Busy},
	{`.`, `context.(length|size|window)|prompt (is )?too long|input length`, Overflow},
	{`.`, `exceeded model token limit|maximum number of tokens`, Overflow},
	{`400`, `must provide a chat template`, NoTemplate},
	{`404`, aboutPictures + `|` + aboutTools, Rejected},
	{`400|404`, `model.{0,80}(not.found|not exist)|invalid model|not_found_error`, NoSuchModel},
	{`3..|404|405|501`, ``, WrongAddress},
	{`^0|500`, `(not |un)support|mmproj|--jinja|invalid_request|requires more system memory|` + aboutRoles, Rejected},
	{`529|503`, ``, Busy},
	{`^0|408|409|5..`, ``, Flaky},
}

func (c serverError) failure(status int) *Error {
	const longest = 400
	detail := []rune(strings.Join(strings.Fields(c.message), " "))
	if len(detail) > longest {
		detail = append(detail[:longest], '…')
	}
	failure := &Error{Kind: Rejected, Detail: string(detail), retryAfter: c.wait()}
	for _, d := range diagnoses {
		if matches(d.status, strconv.Itoa(status)) && matches(d.words, c.labels+" "+c.message) {
			failure.Kind = d.kind
			break
		}
	}
	return failure
}
