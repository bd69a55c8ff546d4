//go:build !windows

package proxy

import (
	"context"
	"net/url"
)

// ofSystem finds no proxy: here the environment is the system's setting.
func ofSystem(context.Context, *url.URL) (*url.URL, error) { return nil, nil }
