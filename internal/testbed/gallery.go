package testbed

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
)

// javaOnBus puts a Swing program on the accessibility bus.
var javaOnBus = []string{
	"-Xbootclasspath/a:/usr/share/java/java-atk-wrapper.jar", "-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper",
}

// SwingGallery is the source file of the fixture "swing", which Java runs as it is.
func SwingGallery() string {
	return filepath.Join(Root(), "internal", "testbed", "fixtures", "Gallery.java")
}

// WebGallery opens fixtures/gallery.html in a browser, which then has a state like any fixture.
func (d *Desk) WebGallery(open func(url string) *Program) *Program {
	d.T.Helper()
	dir, err := os.MkdirTemp(d.Dir, "gallery")
	must(d.T, err)
	stateFile := filepath.Join(dir, "state.json")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			http.ServeFileFS(w, r, fixtures, "fixtures/gallery.html")
			return
		}
		state, err := io.ReadAll(r.Body)
		if draft := stateFile + r.RemoteAddr; err == nil && os.WriteFile(draft, state, 0o600) == nil {
			_ = os.Rename(draft, stateFile) // the page sends its state ten times a second
		}
	}))
	d.T.Cleanup(server.Close)
	p := open(server.URL)
	p.stateFile = stateFile
	d.Await("the page", func() bool { _, err := os.Stat(stateFile); return err == nil })
	return p
}

// WindowsJava is the java.exe that scripts/wine.sh installs.
func WindowsJava() string {
	return filepath.Join(wineTools, "java", "Library", "lib", "jvm", "bin", "java.exe")
}
