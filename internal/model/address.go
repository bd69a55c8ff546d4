package model

import (
	"net/url"
	"strings"

	"deskbot/internal/config"
)

// baseOf returns what the API's paths are added to. People paste the whole endpoint as often as its base or the bare
// host, and write /v1 or leave it out. Azure's older endpoints also name the deployment.
func baseOf(address string, preset config.Preset) (base *url.URL, deployment string, err error) {
	base, err = url.Parse(address)
	if err != nil {
		return nil, "", err
	}
	path := strings.TrimSuffix(strings.TrimRight(base.Path, "/"), apiOf(preset.API).path)
	own, _ := url.Parse(preset.Base) // the presets' addresses are well formed
	switch {
	case preset.API == config.OllamaAPI:
		path = strings.TrimSuffix(strings.TrimSuffix(path, "/v1"), "/api")
	case preset.Deployments && (path == "" || path == "/v1" || strings.HasPrefix(path+"/", "/openai/")):
		_, deployment, _ = strings.Cut(path, "/deployments/")
		deployment, _, _ = strings.Cut(deployment, "/")
		path = "/openai/v1"
		base.RawQuery = "" // v1 takes no dated api-version
	case path == "" && base.Host == own.Host:
		path = own.Path
	case path == "", preset.API == config.MessagesAPI && !strings.HasSuffix(path, "/v1"):
		path += "/v1"
	}
	base.Path = path
	return base, deployment, nil
}
