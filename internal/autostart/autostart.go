// Package autostart has a command started when the user signs in. It needs no administrator, and installs no service,
// since a service has no desktop.
package autostart

// Entry is a command that starts at sign-in.
type Entry struct {
	Name string // such as deskbot-serve
	Args []string
}
