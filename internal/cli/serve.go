package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"deskbot/internal/app"
	"deskbot/internal/config"
	"deskbot/internal/console"
	"deskbot/internal/desktop/native"
	"deskbot/internal/server"
)

// serveFlags are what the command line adds to the configuration's serve section.
type serveFlags struct {
	listen string
	tls    bool
	browse bool // open the console, or that of a deskbot which is running already
}

func (s *session) serveCommand() *cobra.Command {
	var flags serveFlags
	var place startPlace
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the console, MCP over HTTP and the gateway",
		Long:  "Serve the console, MCP over HTTP (/mcp) and the gateway. The first line of standard output is the URL.",
		Example: `  deskbot serve
  deskbot serve --listen 0.0.0.0:8443 --tls`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := place.enter(); err != nil {
				return err
			}
			return s.serve(cmd.Context(), s.source(cmd.Context()), flags)
		},
	}
	cmd.Flags().StringVar(&flags.listen, "listen", "", "the `ADDR` to listen on, as HOST:PORT; port 0 is any (default 127.0.0.1:8000)")
	cmd.Flags().BoolVar(&flags.tls, "tls", false, "speak HTTPS, with serve.tls_cert or a certificate of deskbot's own")
	place.addTo(cmd)
	return cmd
}

// openConsole is what a double-click runs.
func (s *session) openConsole(ctx context.Context) error {
	clicked := native.DoubleClicked()
	s.term.interactive = s.term.interactive && !clicked
	source := s.source(ctx)
	source.DoubleClicked = !s.term.interactive // as from a Linux launcher too
	err := s.serve(ctx, source, serveFlags{browse: true})
	if err != nil && clicked {
		native.Alert(s.term.lang.Say("%v", err))
	}
	return err
}

func (s *session) serve(ctx context.Context, source config.Source, flags serveFlags) error {
	a, err := s.openFrom(ctx, source)
	if err != nil {
		return err
	}
	home := a.Config.Home
	if flags.browse {
		if url := server.Announced(home); url != "" {
			return s.reopen(home, url)
		}
	}
	token, tokenSource, err := server.Token(home)
	if err != nil {
		return err
	}
	listener, err := listen(*a.Config, flags)
	if err != nil {
		return err
	}
	defer listener.Close()

	live := app.NewLive(a, source)
	defer func() { s.app = live.App() }() // the one to close, after changes of settings
	page := console.New(live, console.Options{URL: listener.URL, Token: token})
	defer page.Close()
	gateway := server.New(live, server.Options{Job: s.jobOptions("", ""), URL: listener.URL, Token: token, Console: page})
	defer gateway.Close()
	withdraw, err := gateway.Announce()
	defer withdraw()
	if err != nil {
		return err
	}

	link, err := console.Link(home, listener.URL)
	if err == nil {
		err = s.printText("%s", listener.URL)
	}
	if err != nil {
		return err
	}
	s.describeServer(listener, link, tokenSource)
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	defer s.keepSchedules(ctx, live)()
	if flags.browse {
		go s.browse(link)
		defer s.showTray(ctx, quit, func() { _ = s.reopen(home, listener.URL) })()
	}
	return gateway.Serve(ctx, listener)
}

func listen(c config.Config, flags serveFlags) (_ *server.Listener, err error) {
	if flags.listen != "" {
		if c.Serve.Listen, err = config.ListenAddress(flags.listen); err != nil {
			return nil, usage(fmt.Errorf("--listen: %w", err))
		}
	}
	c.Serve.TLS = c.Serve.TLS || flags.tls
	return server.Listen(&c)
}

func (s *session) describeServer(listener *server.Listener, link, tokenSource string) {
	s.term.say("Console: %s (this link works once)", link)
	s.term.say("MCP: %s/mcp, with the token in %s", listener.URL, tokenSource)
	if listener.Certificate != "" {
		s.term.say("Callers must trust the certificate %s", listener.Certificate)
	} else if listener.Exposed {
		s.term.warn("other machines can reach %v, and the token and the screen's text cross the network unencrypted; "+
			"add --tls", listener.Addr())
	}
}

// reopen shows the console of a deskbot that is running.
func (s *session) reopen(home, url string) error {
	link, err := console.Link(home, url)
	if err != nil {
		return err
	}
	s.term.say("deskbot is running. Console: %s", link)
	s.browse(link)
	return s.printText("%s", url)
}

func (s *session) browse(link string) {
	if err := app.Browse(link); err != nil {
		native.Alert(s.term.lang.Say("The browser did not open (%v). Open this address in it:\n%s", err, link))
	}
}

// showTray gives a person without a terminal a way back to the console, and a way to quit. The function that it
// returns takes the icon away.
func (s *session) showTray(ctx context.Context, quit, open func()) (remove func()) {
	l := s.term.lang
	menu := native.TrayMenu{Tip: "deskbot", Open: l.Say("Open the console"), Quit: l.Say("Quit"), OnOpen: open}
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		if native.Tray(ctx, menu) == nil {
			quit()
		}
	}()
	return func() { quit(); <-gone }
}
