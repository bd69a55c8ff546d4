package testbed

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

//go:embed fixtures/*.py fixtures/*.html
var fixtures embed.FS

// The platforms of X11. They differ only in the toolkit of the fixture named "form".
var (
	GTK Platform = toolkit("gtk")
	Qt  Platform = toolkit("qt")
)

// X11 starts a Linux desk whose "form" is GTK's.
func X11(t T, opts ...Option) *Desk {
	t.Helper()
	return New(t, GTK, opts...)
}

type toolkit string

func (k toolkit) Name() string           { return string(k) }
func (toolkit) Path(host string) string  { return host }
func (toolkit) Deskbot(d *Desk) []string { return []string{Executable(d.T, "linux")} }

func (toolkit) Prepare(d *Desk) {
	d.StartBuses()
	d.Setenv("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1")
	d.Setenv("QT_XCB_GL_INTEGRATION", "none")
	d.Setenv("GDK_GL", "disable")
	d.Setenv("ACCESSIBILITY_ENABLED", "1")
	must(d.T, os.CopyFS(d.Dir, fixtures))
}

func (k toolkit) Fixture(d *Desk, name string) []string {
	if name == "form" {
		name = string(k)
	}
	if name == "swing" {
		return slices.Concat([]string{"java"}, javaOnBus, []string{SwingGallery()})
	}
	script := "fixtures/form_" + name + ".py"
	if _, err := fs.Stat(fixtures, script); err != nil {
		return nil
	}
	// The system's Python, because the toolkits are system packages.
	return []string{"/usr/bin/python3", filepath.Join(d.Dir, script)}
}

// Chromium opens a page in a window of its own, with accessibility on and no traffic of the browser's own.
func (d *Desk) Chromium(url string, flags ...string) *Program {
	d.T.Helper()
	profile, err := os.MkdirTemp(d.Dir, "chromium")
	must(d.T, err)
	return d.Start("chromium", append([]string{
		"--app=" + url, "--user-data-dir=" + profile, "--force-renderer-accessibility", "--no-sandbox", "--test-type",
		"--no-first-run", "--disable-gpu", "--disable-dev-shm-usage", "--password-store=basic",
		"--disable-background-networking", "--disable-component-update", "--disable-features=Translate",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
	}, flags...)...)
}

const firefoxSettings = `user_pref("network.dns.disabled", true);
user_pref("network.manage-offline-status", false);
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.shell.checkDefaultBrowser", false);
user_pref("browser.startup.homepage_override.mstone", "ignore");
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("termsofuse.bypassNotification", true);
`

// Firefox opens a file's page, with accessibility on and no network.
func (d *Desk) Firefox(url string) *Program {
	d.T.Helper()
	profile, err := os.MkdirTemp(d.Dir, "firefox")
	must(d.T, err)
	must(d.T, os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxSettings), 0o600))
	return d.Start("env", "GNOME_ACCESSIBILITY=1", "firefox-esr", "--offline", "--no-remote", "--profile", profile, url)
}
