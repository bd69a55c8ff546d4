package model

import (
	"cmp"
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
func (e *Error) Cause() string {
	if e.Kind == NoneFound || e.Model == "" {
		return fmt.Sprintf("%s: %s", e.Kind, e.Detail)
	}
	return fmt.Sprintf("the model %s %s: %s", e.Model, e.Kind, e.Detail)
}

func (e *Error) Error() string {
	if e.Fix.EN == "" {
		return e.Cause()
	}
	return e.Cause() + "; " + e.Fix.EN
}

func (e *Error) Unwrap() error { return e.Kind }

func errCut() error { return &Error{Kind: Flaky, Detail: "its reply broke off"} }

// explain completes a failure with the model's name and the remedy, and takes the key out of it.
func (c *Client) explain(err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		e.Model, e.Fix = c.String(), cmp.Or(e.Fix, c.remedy(e.Kind))
		if len(c.key) >= 8 {
			e.Detail = strings.ReplaceAll(e.Detail, c.key, "…")
		}
	}
	return err
}

func (c *Client) remedy(kind Kind) lang.Text {
	switch s := c.settings; kind {
	case Unreachable:
		return lang.Both("start its server, or check api_base and the network",
			"请启动模型服务，或检查 api_base 和网络")
	case Busy, Flaky:
		return lang.Both("try again later, or list other models under fallbacks",
			"请稍后再试，或在 fallbacks 中列出备用模型")
	case Stalled:
		return lang.Both("check its server, or raise timeout and stall_timeout",
			"请检查模型服务，或调大 timeout 和 stall_timeout")
	case BadKey:
		if s.APIKeyEnv != "" {
			return lang.Both("put a valid API key in the variable %s",
				"请把有效的 API 密钥放入环境变量 %s", s.APIKeyEnv)
		}
		return lang.Both("put a valid API key in a variable, and name that under api_key_env",
			"请把有效的 API 密钥放入环境变量，并在 api_key_env 中写上变量名")
	case NoQuota:
		return lang.Both("add credit to the account, or configure another model", "请为账户充值，或改用其他模型")
	case NoSuchModel:
		if c.preset.Name == "ollama" && s.Name != "" {
			return lang.Both("run `ollama pull %s`, or correct model_name",
				"请运行 `ollama pull %s`，或更正 model_name", s.Name)
		}
		return lang.Both("set model_name to one of the server's models", "请把 model_name 设为该服务提供的模型")
	case WrongAddress:
		return lang.Both("check api_base, and that the server speaks the %s API (provider)",
			"请检查 api_base，并确认该服务支持 %s 接口（provider）", c.preset.API)
	case Untrusted:
		return lang.Both("add its authority to the system's certificates", "请把其证书颁发机构加入系统证书")
	case Overflow:
		return lang.Both("raise context_size or the server's own limit, or offer fewer MCP tools",
			"请调大 context_size 或服务端的上下文长度，或减少 MCP 工具")
	case Blind:
		return lang.Both("name a model that can see under vision_model", "请在 vision_model 中指定能看图的模型")
	case NoneFound:
		return lang.Both("install Ollama (https://ollama.com) and run `deskbot init`, or name a model in the configuration",
			"请安装 Ollama（https://ollama.com）后运行 `deskbot init`，或在配置中指定模型")
	case NoTemplate:
		if c.preset.API == config.OllamaAPI {
			return lang.Both("pull it from Ollama's library, or add its TEMPLATE to the Modelfile and run `ollama create` again",
				"请从 Ollama 模型库下载该模型，或在 Modelfile 中加入它的 TEMPLATE 后重新运行 `ollama create`")
		}
		return lang.Both("serve the model's instruct version, or give the server its template (llama.cpp: --jinja --chat-template-file FILE)",
			"请改用该模型的指令（instruct）版本，或向模型服务提供它的对话模板（llama.cpp：--jinja --chat-template-file 文件）")
	case Declined:
		return lang.Both("put the task in other words, or configure another model", "请换一种说法描述任务，或改用其他模型")
	default:
		return lang.Both("check its settings, such as model_name, vision, temperature, reasoning_effort and extra_body",
			"请检查该模型的设置，如 model_name、vision、temperature、reasoning_effort 和 extra_body")
	}
}

func connectionError(err error) *Error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err // without the address, which may hold a key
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

func statusError(response *http.Response) *Error {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status says enough if the body breaks off
	c := readComplaint(body)
	if c.message == "" && !strings.Contains(response.Header.Get("Content-Type"), "html") {
		c.message = string(body)
	}
	if place := response.Header.Get("Location"); place != "" {
		c.message = "it redirects to " + place + ", which is not followed"
	}
	failure := c.failure(response.StatusCode)
	failure.Detail = strings.TrimSuffix("HTTP "+response.Status+": "+failure.Detail, ": ")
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
