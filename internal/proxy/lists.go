package proxy

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
)

// This file reads the lists in which Windows keeps its proxies and their exceptions.

func entries(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(";, \t\r\n", r) })
}

// pick returns the proxy for a scheme from a list such as "proxy:8080" or "http=a:80;https=b:80;socks=c:1080", or nil.
func pick(list, scheme string) (*url.URL, error) {
	var own, general, socks string
	for _, entry := range entries(list) {
		switch name, address, found := strings.Cut(strings.ToLower(entry), "="); {
		case !found:
			general = cmp.Or(general, entry)
		case name == scheme:
			own = cmp.Or(own, address)
		case name == "socks":
			socks = "socks5://" + address[strings.LastIndex(address, "/")+1:]
		}
	}
	if address := cmp.Or(own, general, socks); address != "" {
		return parse(address)
	}
	return nil, nil
}

// bypasses reports whether a target is among the exceptions. Each is a host in which * is any text, perhaps with a
// scheme or a port; a domain that begins with a dot; a network such as 10.0.0.0/8; or <local>, for names without a dot.
func bypasses(exceptions []string, target *url.URL) bool {
	host := strings.ToLower(target.Hostname())
	port := cmp.Or(target.Port(), map[string]string{"http": "80", "https": "443"}[target.Scheme])
	return slices.ContainsFunc(exceptions, func(pattern string) bool {
		pattern = strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(pattern), target.Scheme+"://"), "/")
		if pattern == "<local>" {
			return !strings.ContainsAny(host, ".:")
		}
		if network, err := netip.ParsePrefix(pattern); err == nil {
			address, err := netip.ParseAddr(host)
			return err == nil && network.Contains(address)
		}
		if name, only, err := net.SplitHostPort(pattern); err == nil && only == port {
			pattern = name
		}
		if strings.HasPrefix(pattern, ".") {
			pattern = "*" + pattern
		}
		matched, _ := path.Match(strings.Trim(pattern, "[]"), host) // a malformed pattern matches nothing
		return matched
	})
}
