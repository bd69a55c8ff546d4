package server

import (
	"cmp"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"deskbot/internal/config"
	"deskbot/internal/disk"
)

const (
	defaultAddress = "127.0.0.1:8000"
	tokenFile      = "token" // in the state folder
)

// Listener is an open port.
type Listener struct {
	net.Listener
	URL         string // as this machine calls it
	Exposed     bool   // other machines can reach it
	Certificate string // the file that clients must trust, with TLS
}

// Listen opens the configured address. Only the default one moves when its port is busy.
func Listen(c *config.Config) (*Listener, error) { return listen(c, defaultAddress) }

func listen(c *config.Config, usual string) (*Listener, error) {
	address := cmp.Or(c.Serve.Listen, usual)
	socket, err := net.Listen("tcp", address)
	if err != nil && c.Serve.Listen == "" {
		socket, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, fmt.Errorf("%w; name another address with --listen, or port 0 for any free one", err)
	}
	bound := socket.Addr().(*net.TCPAddr)
	l, scheme := &Listener{Listener: socket, Exposed: !bound.IP.IsLoopback()}, "http"
	host, _, _ := net.SplitHostPort(address)
	if bound.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	if c.Serve.TLS {
		certificate, path, err := loadCertificate(c, host)
		if err != nil {
			return nil, errors.Join(err, socket.Close())
		}
		l.Listener = tls.NewListener(socket, &tls.Config{Certificates: []tls.Certificate{certificate}})
		l.Certificate, scheme = path, "https"
	}
	l.URL = scheme + "://" + net.JoinHostPort(host, strconv.Itoa(bound.Port))
	return l, nil
}

// Token returns the gateway's token and where it comes from. Without DESKBOT_TOKEN, one is made once and kept.
func Token(home string) (token, source string, err error) {
	if token := strings.TrimSpace(os.Getenv("DESKBOT_TOKEN")); token != "" {
		return token, "DESKBOT_TOKEN", nil
	}
	path := filepath.Join(home, tokenFile)
	kept, err := os.ReadFile(path)
	token = strings.TrimSpace(strings.TrimPrefix(string(kept), "\ufeff"))
	if token != "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return token, path, err
	}
	token = rand.Text() + rand.Text()
	return token, path, disk.WriteFile(path, []byte(token+"\n"), 0o600)
}
