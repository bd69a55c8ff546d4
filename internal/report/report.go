// Package report gathers what a bug report needs into one zip file, without secrets.
package report

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"deskbot/internal/app"
	"deskbot/internal/diag"
	"deskbot/internal/disk"
	"deskbot/internal/health"
	"deskbot/internal/lang"
)

const format = 1

// Files are a report's contents, by their names.
type Files map[string][]byte

// summary is report.json.
type summary struct {
	Format   int             `json:"format"`
	Time     time.Time       `json:"time"`
	Version  string          `json:"version"`
	Go       string          `json:"go"`
	OS       string          `json:"os"`
	Arch     string          `json:"arch"`
	System   string          `json:"system"`
	Language lang.Lang       `json:"language"`
	Checks   health.Findings `json:"checks"`
}

// Gather makes the report of an app. Window is a part of the title of the one to include, or "".
func Gather(ctx context.Context, a *app.App, findings health.Findings, window string) (Files, error) {
	settings, private, err := describeConfig(a.Config, func(text string) (string, error) { return a.Vault.Reveal(text, "") })
	if err != nil {
		return nil, err
	}
	hideValues := remover(private)
	redact := func(text string) string { return hideValues(a.Vault.Redact(text)) }
	files := Files{}
	if window != "" {
		saved, err := capture(ctx, a, window, redact)
		if err != nil {
			return nil, err
		}
		if files, err = saved.Files(); err != nil {
			return nil, err
		}
	}
	hideNames := remover(hiddenPrograms(ctx, a))
	clean := func(text string) string { return hideNames(redact(text)) }
	files["config.yaml"] = []byte(a.Vault.Redact(settings))
	return files, files.addChecksAndLog(a.Config.Home, findings, clean)
}

// Unconfigured makes the report of a deskbot whose configuration does not load. Nothing then tells what in it is secret,
// so of the error only the lines are kept.
func Unconfigured(home string, fault error) (Files, error) {
	finding := health.Unreadable(fault)
	finding.Detail = lang.Same(strings.Join(lineNumber.FindAllString(fault.Error(), -1), ", "))
	files := Files{}
	return files, files.addChecksAndLog(home, health.Findings{finding}, func(text string) string { return text })
}

var (
	lineNumber = regexp.MustCompile(`\bline \d+`)
	quotation  = regexp.MustCompile(`"(\\.|[^"\\])*"`)
)

func (f Files) addChecksAndLog(home string, findings health.Findings, clean func(string) string) (err error) {
	findings = slices.Clone(findings)
	for i := range findings {
		finding := &findings[i]
		if strings.HasPrefix(finding.ID, "mcp:") { // a server's own output may hold secrets that deskbot does not know
			finding.Detail = finding.Detail.Map(func(text string) string { return quotation.ReplaceAllString(text, leftOut) })
		}
		finding.Detail, finding.Effect, finding.Fix = finding.Detail.Map(clean), finding.Effect.Map(clean), finding.Fix.Map(clean)
	}
	f["report.json"], err = json.MarshalIndent(summary{
		Format: format, Time: time.Now(), Version: app.Version, Go: runtime.Version(), OS: runtime.GOOS, Arch: runtime.GOARCH,
		System: systemVersion(), Language: lang.User(), Checks: findings,
	}, "", "  ")
	if err != nil {
		return err
	}
	for _, path := range diag.Files(home) {
		switch log, err := os.ReadFile(path); {
		case err == nil:
			f[filepath.Base(path)] = []byte(clean(string(log)))
		case !errors.Is(err, fs.ErrNotExist):
			return err
		}
	}
	return nil
}

// Names lists the files in order.
func (f Files) Names() []string { return slices.Sorted(maps.Keys(f)) }

// Save writes the zip file, for its owner alone.
func (f Files) Save(path string) error {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range f.Names() {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
		if err != nil {
			return err
		}
		if _, err := file.Write(f[name]); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return disk.WriteFile(path, data.Bytes(), 0o600)
}
