package model

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"deskbot/internal/config"
	"deskbot/internal/lang"
	"deskbot/internal/proxy"
)

// Kind is a cause of failure. errors.Is tells whether an error has it.
type Kind string

func (k Kind) Error() string { return string(k) }

// The first four kinds may pass; the others will not.
const (
	Unreachable  Kind = "cannot be reached"
	Busy         Kind = "is busy"
	Flaky        Kind = "failed"
	Stalled      Kind = "is too slow"
	Region       Kind = "is not offered in this region"
	BadKey       Kind = "needs a valid key"
	NoQuota      Kind = "has no quota left"
	NoSuchModel  Kind = "is not available"
	WrongAddress Kind = "is not a model's API"
	Untrusted    Kind = "has a certificate that is not trusted"
	Overflow     Kind = "has too small a context"
	Rejected     Kind = "rejected the request"
	Declined     Kind = "declined to answer"
	Blind        Kind = "takes no pictures"
	NoTemplate   Kind = "has no chat template"
	NoneFound    Kind = "no model was found"
)

// Error is a model's failure, with its remedy.
type Error struct {
	Kind   Kind
	Model  string
	Detail string // often the server's own words
	Fix    lang.Text

	retryAfter time.Duration
}

// Cause says what went wrong, without the remedy.
func (e *Error) Cause() error {
	if e.Kind == NoneFound || e.Model == "" {
		return fmt.Errorf("%w: %s", e.Kind, e.Detail)
	}
	return fmt.Errorf("the model %s %w: %s", e.Model, e.Kind, e.Detail)
}

func (e *Error) Error() string {
	if e.Fix.EN == "" {
		return e.Cause().Error()
	}
	return e.Cause().Error() + "; " + e.Fix.EN
}

func (e *Error) Unwrap() error { return e.Kind }

func errCut() error { return &Error{Kind: Flaky, Detail: "its reply broke off"} }

// explain completes a failure with the model's name and the remedy, and takes the key out of it.
func (c *Client) explain(err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		e.Model = c.String()
		if e.Fix.EN == "" {
			e.Fix = c.remedy(e.Kind)
		}
		if len(c.key) >= 8 {
			e.Detail = strings.ReplaceAll(e.Detail, c.key, "…")
		}
	}
	return err
}

func (c *Client) remedy(kind Kind) lang.Text {
	s := c.settings
	switch kind {
	case Unreachable:
		return lang.Textf("start its server, or check api_base and the network")
	case Region:
		return lang.Textf("configure a model that is offered where this computer is, or check proxy")
	case Busy, Flaky:
		return lang.Textf("try again later, or list other models under fallbacks")
	case Stalled:
		return lang.Textf("check its server, or raise timeout and stall_timeout")
	case BadKey:
		if s.APIKeyEnv != "" {
			return lang.Textf("put a valid API key in the variable %s", s.APIKeyEnv)
		}
		return lang.Textf("put a valid API key in a variable, and name that under api_key_env")
	case NoQuota:
		return lang.Textf("add credit to the account, or configure another model")
	case NoSuchModel:
		if c.preset.Name == "ollama" && s.Name != "" {
			return lang.Textf("run `ollama pull %s`, or correct model_name", s.Name)
		}
		return lang.Textf("set model_name to one of the server's models")
	case WrongAddress:
		return lang.Textf("check api_base, and that the server speaks the %s API (provider)", c.preset.API)
	case Untrusted:
		return lang.Textf("add its authority to the system's certificates")
	case Overflow:
		return lang.Textf("raise context_size or the server's own limit, or offer fewer MCP tools")
	case Blind:
		return lang.Textf("name a model that can see under vision_model")
	case NoneFound:
		return lang.Textf("install Ollama (https://ollama.com) and run `deskbot init`, or name a model in the configuration")
	case NoTemplate:
		if c.preset.API == config.OllamaAPI {
			return lang.Textf("pull it from Ollama's library, or add its TEMPLATE to the Modelfile and run `ollama create` again")
		}
		return lang.Textf("serve the model's instruct version, or give the server its template (llama.cpp: --jinja --chat-template-file FILE)")
	case Declined:
		return lang.Textf("put the task in other words, or configure another model")
	default:
		return lang.Textf("check its settings, such as model_name, vision, temperature, reasoning_effort and extra_body")
	}
}

func connectionError(err error) *Error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err // without the address, which may hold a key
	}
	if proxy.Failed(err) {
		return &Error{Kind: Unreachable, Detail: err.Error(), Fix: proxyRemedy()}
	}
	kind := Flaky
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		kind = Untrusted
	} else if errors.Is(err, http.ErrSchemeMismatch) {
		kind = WrongAddress
	} else if _, ok := errors.AsType[net.Error](err); ok {
		kind = Unreachable
	}
	return &Error{Kind: kind, Detail: err.Error()}
}

func proxyRemedy() lang.Text {
	return lang.Textf("check the proxy and its password under proxy, or list this host under proxy_bypass")
}

func statusError(response *http.Response) *Error {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status says enough if the body breaks off
	c := parseServerError(body)
	if c.message == "" && !strings.Contains(response.Header.Get("Content-Type"), "html") {
		c.message = string(body)
	}
	if place := response.Header.Get("Location"); place != "" {
		c.message = "it redirects to " + place + ", which is not followed"
	}
	failure := c.failure(response.StatusCode)
	failure.Detail = strings.TrimSuffix("HTTP "+response.Status+": "+failure.Detail, ": ")
	if response.StatusCode == http.StatusProxyAuthRequired {
		failure.Kind, failure.Fix = Unreachable, proxyRemedy()
	}
	failure.retryAfter = max(retryAfter(response.Header), failure.retryAfter)
	return failure
}

func retryAfter(header http.Header) time.Duration {
	const longest = 1e6 // seconds, which a Duration can hold
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		return time.Duration(min(ms/1000, longest) * float64(time.Second))
	}
	if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil {
		return time.Duration(min(seconds, longest) * float64(time.Second))
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(date)
	}
	return 0
}
