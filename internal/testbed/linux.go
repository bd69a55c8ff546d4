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
	d.Setenv("GSK_RENDERER", "cairo")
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

// officeSettings leave out the tips and the question on saving in Microsoft's formats.
const officeSettings = `<?xml version="1.0" encoding="UTF-8"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Office.Common/Save/Document"><prop oor:name="WarnAlienFormat"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Setup/Product"><prop oor:name="ooSetupLastVersion"><value>99.0</value></prop></item>
</oor:items>`

// Office opens a file in LibreOffice.
func (d *Desk) Office(file string) *Program {
	d.T.Helper()
	profile := filepath.Join(d.Home, ".config", "libreoffice", "4", "user")
	must(d.T, os.MkdirAll(profile, 0o700))
	must(d.T, os.WriteFile(filepath.Join(profile, "registrymodifications.xcu"), []byte(officeSettings), 0o600))
	return d.Start("env", "SAL_USE_VCLPLUGIN=gtk3", "soffice", "--norestore", "--nologo", file)
}
