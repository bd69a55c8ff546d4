package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"deskbot/internal/config"
	"deskbot/internal/secret"
)

// maxSecret is what Windows' Credential Manager holds.
const maxSecret = 2560

func (s *session) secretCommand() *cobra.Command {
	var app string
	set := &cobra.Command{
		Use:   "set NAME",
		Short: "Keep a value, read from the prompt or standard input, for use as {{secret:NAME}}",
		Args:  cobra.ExactArgs(1),
		RunE:  func(cmd *cobra.Command, args []string) error { return s.setSecret(cmd.Context(), args[0], app) },
	}
	set.Flags().StringVar(&app, "app", "", "the only `PROGRAM` that it may be typed into")
	remove := &cobra.Command{
		Use:   "delete NAME",
		Short: "Remove a value from the keyring",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, err := s.load(s.source(cmd.Context()))
			if err != nil {
				return err
			}
			return secret.Delete(cmp.Or(cfg.Secrets[args[0]].Keyring, args[0]))
		},
	}
	command := &cobra.Command{Use: "secret", Short: "Keep passwords in the system's keyring"}
	command.AddCommand(set, remove)
	return command
}

func (s *session) setSecret(ctx context.Context, name, app string) error {
	// No question about trust: once asked, the terminal goes on reading lines, and would take the value.
	cfg, err := s.load(config.Source{Flag: s.configFile})
	if err != nil {
		return err
	}
	old, listed := cfg.Secrets[name]
	isModelKey := slices.ContainsFunc(cfg.Models(), func(m config.Model) bool { return m.APIKeyKeyring == name })
	if !isModelKey && (name == "" || strings.ContainsAny(name, ".{} ")) {
		return usage(errors.New("a secret's name has no dots, braces or spaces"))
	}
	value, err := s.readSecret(ctx, name)
	if err != nil {
		return err
	}
	entry := config.Secret{Keyring: cmp.Or(old.Keyring, name), App: cmp.Or(app, old.App)}
	if err := secret.Set(entry.Keyring, value); err != nil {
		return err
	}
	if isModelKey && !listed { // a model's key must not become something that an action can type
		s.term.say("The model's key is in the keyring.")
		return nil
	}
	if entry != old {
		if err := config.Set(cfg.Path, config.Setting{Key: "secrets." + name, Value: entry}); err != nil {
			return fmt.Errorf("the value is in the keyring, but the configuration does not name it: %w", err)
		}
	}
	s.term.say("{{secret:%s}} is in the keyring, and named in %s.", name, cfg.Path)
	return nil
}

// readSecret never takes the value as an argument, which the shell's history and the list of processes would show.
func (s *session) readSecret(ctx context.Context, name string) (string, error) {
	read := func() ([]byte, error) { return io.ReadAll(io.LimitReader(s.term.in, 2*maxSecret)) }
	fd := int(s.term.in.Fd())
	if s.term.interactive {
		state, err := term.GetState(fd)
		if err != nil {
			return "", err
		}
		defer s.term.say("")
		defer term.Restore(fd, state) //nolint:errcheck // brings the echo back after Ctrl+C; there is no other way
		s.term.print(bold, s.term.lang.Say("Value of %s (not shown): ", name))
		read = func() ([]byte, error) { return term.ReadPassword(fd) }
	}
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = read()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-done:
		value := strings.TrimRight(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n")
		if err == nil && (value == "" || len(value) > maxSecret) {
			err = usage(fmt.Errorf("a secret has 1 to %d bytes", maxSecret))
		}
		return value, err
	}
}
