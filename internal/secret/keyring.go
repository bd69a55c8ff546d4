package secret

import (
	"errors"
	"fmt"
	"time"

	"github.com/zalando/go-keyring"

	"deskbot/internal/diag"
)

const service = "deskbot"

// keyringTime leaves a person the time to unlock the keyring.
const keyringTime = 30 * time.Second

// The keyring's errors.
var (
	ErrNotStored = errors.New("not in the system's keyring")
	ErrNoKeyring = errors.New("the system's keyring cannot be used; keep the value in an environment variable instead")
)

// Get reads a value from the system's keyring.
func Get(name string) (string, error) {
	return askKeyring(name, func() (string, error) { return keyring.Get(service, name) })
}

// Set keeps a value in the system's keyring.
func Set(name, value string) error {
	_, err := askKeyring(name, func() (string, error) { return "", keyring.Set(service, name, value) })
	return err
}

// Delete removes a value from the system's keyring.
func Delete(name string) error {
	_, err := askKeyring(name, func() (string, error) { return "", keyring.Delete(service, name) })
	return err
}

// askKeyring puts a deadline on a call that takes none.
func askKeyring(name string, call func() (string, error)) (string, error) {
	type answer struct {
		value string
		err   error
	}
	answered := make(chan answer, 1)
	go func() {
		var value string
		err := diag.Guard(func() (err error) {
			value, err = call()
			return err
		})
		answered <- answer{value, err}
	}()
	select {
	case <-time.After(keyringTime):
		return "", fmt.Errorf("%w (no answer in %s)", ErrNoKeyring, keyringTime)
	case a := <-answered:
		switch {
		case errors.Is(a.err, keyring.ErrNotFound):
			return "", fmt.Errorf("%q is %w; store it with `deskbot secret set %s`", name, ErrNotStored, name)
		case a.err != nil:
			return "", fmt.Errorf("%w (%w)", ErrNoKeyring, a.err)
		}
		return a.value, nil
	}
}
