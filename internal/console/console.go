// Package console is the web page through which a person gives tasks, runs spreadsheets, corrects routines, approves
// steps, reads past runs and changes settings.
// Pages are rendered here and work as plain forms; a small script only keeps them current.
package console

import (
	"context"
	"crypto/rand"
	_ "embed"
	"io"
	"net/http"
	"path/filepath"
	"sync"
	"sync/atomic"

	"deskbot/internal/app"
	"deskbot/internal/replay"
	"deskbot/internal/theme"
)

var (
	//go:embed console.css
	styleSheet string
	//go:embed console.js
	script string
	//go:embed icon.svg
	pageIcon string
)

const securityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Options say where the console is served.
type Options struct {
	URL   string // such as http://127.0.0.1:8000
	Token string // the gateway's, which the console shows and never accepts
}

// Console is an http.Handler that does its own authentication.
type Console struct {
	live   *app.Live
	opts   Options
	routes *http.ServeMux

	session   string // the cookie's value
	formToken string // in every form, which no other origin can read

	questions questions
	audience  audience
	starting  sync.Mutex // held from the look at a spreadsheet to what is done about it
	changing  sync.Mutex // held to start a job, or to change the settings or a routine

	latest     atomic.Pointer[launched]
	lastChange atomic.Pointer[change]
	loaded     atomic.Pointer[string] // the version of the configuration that is in effect
	encounter  atomic.Pointer[encounter]
	lastOnce   atomic.Pointer[onceRun]
	recording  atomic.Pointer[string] // the run whose recorder is watching
	snapshot   atomic.Pointer[snapshot]
	runIndex   runIndex
	sheets     sheetStore
	thumbnails thumbnails

	ctx  context.Context // of the jobs that the console starts
	stop context.CancelFunc
	jobs sync.WaitGroup
}

// New makes a console. Nobody is signed in until they follow a Link.
func New(live *app.Live, opts Options) *Console {
	c := &Console{live: live, opts: opts, routes: http.NewServeMux(), session: rand.Text(), formToken: rand.Text()}
	c.ctx, c.stop = context.WithCancel(context.Background())
	c.runIndex.entries = map[string]*runEntry{}
	c.sheets.dir = filepath.Join(live.App().Config.Home, "sheets")
	c.thumbnails.dir = filepath.Join(live.App().Config.Home, "thumbnails")
	c.loaded.Store(new(fileVersion(live.App().Config.Path)))

	c.routes.HandleFunc("GET /console.css", func(w http.ResponseWriter, r *http.Request) {
		sendAsset(w, "text/css", theme.Style(schemeOf(r), replay.Style, styleSheet))
	})
	c.routes.HandleFunc("GET /console.js", func(w http.ResponseWriter, _ *http.Request) { sendAsset(w, "text/javascript", script) })
	c.routes.HandleFunc("GET /icon.svg", func(w http.ResponseWriter, _ *http.Request) { sendAsset(w, "image/svg+xml", pageIcon) })
	c.routes.HandleFunc("GET /enter", func(w http.ResponseWriter, r *http.Request) { c.visit(w, r).enter() })
	for pattern, handle := range map[string]func(*visit){
		"/":                                  (*visit).notFound,
		"GET /{$}":                           (*visit).home,
		"POST /tasks":                        (*visit).startTask,
		"POST /demo":                         (*visit).startDemo,
		"POST /preferences":                  (*visit).savePreferences,
		"GET /approvals":                     (*visit).approvals,
		"POST /approvals/{question}":         (*visit).answer,
		"GET /approvals/{question}/window":   (*visit).questionPicture,
		"GET /runs":                          (*visit).runs,
		"GET /runs/{run}":                    (*visit).run,
		"POST /runs/{run}":                   (*visit).controlRun,
		"GET /runs/{run}/pictures/{file}":    (*visit).runPicture,
		"GET /runs/{run}/export/{format}":    (*visit).exportRun,
		"POST /runs/{run}/routine":           (*visit).saveRoutine,
		"POST /runs/{run}/sheet":             (*visit).openRunAsSheet,
		"POST /undo":                         (*visit).undo,
		"GET /dialog":                        (*visit).dialogPicture,
		"POST /dialog":                       (*visit).rememberDialog,
		"GET /sheets":                        (*visit).sheetList,
		"POST /sheets":                       (*visit).uploadSheet,
		"GET /sheets/{sheet}":                (*visit).sheetPage,
		"POST /sheets/{sheet}":               (*visit).controlSheet,
		"GET /sheets/{sheet}/results":        (*visit).sheetResults,
		"POST /recordings":                   (*visit).startRecording,
		"POST /imports":                      (*visit).importRoutine,
		"GET /thumbnails/{file}":             (*visit).thumbnail,
		"GET /snapshot":                      (*visit).snapshotPicture,
		"GET /routines/{name}/export":        (*visit).exportRoutine,
		"POST /routines/{name}/manage":       (*visit).manageRoutine,
		"GET /routines/{name}/steps/{step}":  (*visit).stepPage,
		"POST /routines/{name}/steps/{step}": (*visit).changeStep,
		"GET /routines":                      (*visit).routines,
		"GET /routines/{name}":               (*visit).routinePage,
		"POST /routines/{name}":              (*visit).startRoutine,
		"GET /unattended":                    (*visit).unattended,
		"GET /unattended/{batch}":            (*visit).batchPage,
		"POST /unattended/{batch}":           (*visit).decideBatch,
		"GET /unattended/{batch}/results":    (*visit).batchResults,
		"GET /health":                        (*visit).health,
		"GET /settings/model":                settingsPage((*visit).modelSettings),
		"POST /settings/model":               settingsPage((*visit).saveModel),
		"GET /settings/safety":               settingsPage((*visit).safetySettings),
		"POST /settings/safety":              settingsPage((*visit).saveSafety),
		"GET /settings/servers":              settingsPage((*visit).serverSettings),
		"POST /settings/servers":             settingsPage((*visit).saveServers),
		"GET /settings/gateway":              settingsPage((*visit).gatewaySettings),
		"POST /settings/gateway":             settingsPage((*visit).saveGateway),
	} {
		c.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if v := c.visit(w, r); v.admitted() {
				handle(v)
			}
		})
	}
	return c
}

func (c *Console) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", securityPolicy)
	header.Set("X-Frame-Options", "DENY")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	c.routes.ServeHTTP(w, r)
}

// Close stops the jobs that the console started, and waits until their journals are finished.
func (c *Console) Close() error {
	c.stop()
	c.jobs.Wait()
	return nil
}

// assetVersion is in the address of each style sheet and script, so that a browser can keep them.
var assetVersion = sync.OnceValue(func() string { return digest(theme.Style(theme.Auto, replay.Style, styleSheet) + script + pageIcon) })

func sendAsset(w http.ResponseWriter, mediaType, text string) {
	w.Header().Set("Cache-Control", "private, max-age=86400")
	send(w, mediaType, text)
}

func send(w http.ResponseWriter, mediaType, text string) {
	w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
	_, _ = io.WriteString(w, text) // the browser has gone
}
