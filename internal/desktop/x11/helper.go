//go:build linux

package x11

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

// A helper is this executable started again, for work that must outlive deskbot: a selection and a window both end
// with the connection that made them. It reads its job as a line of JSON, and answers statusReady or with its error.
const (
	helperVariable = "DESKBOT_HELPER"
	holderHelper   = "clipboard"
	alertHelper    = "alert"
	statusReady    = "ready"
)

// RunHelper does a helper's work and exits, if this process was started as one.
func RunHelper() {
	var work func(*conn, *bufio.Reader) error
	switch os.Getenv(helperVariable) {
	case holderHelper:
		work = holdClipboard
	case alertHelper:
		work = showAlert
	default:
		return
	}
	signal.Ignore(syscall.SIGPIPE) // deskbot may have ended before a report
	x, err := connect(os.Getenv("DISPLAY"))
	if err == nil {
		err = work(x, bufio.NewReader(os.Stdin))
	}
	if err != nil {
		report(err.Error())
		os.Exit(1)
	}
	os.Exit(0)
}

func readJob(orders *bufio.Reader, job any) error {
	line, err := orders.ReadBytes('\n')
	if err != nil {
		return err
	}
	return json.Unmarshal(line, job)
}

func report(status string) { fmt.Println(status) }

// helper is deskbot's end of a running helper.
type helper struct {
	orders io.WriteCloser
	status <-chan string
}

// startHelper returns once the helper is ready.
func startHelper(ctx context.Context, name string, job any) (*helper, error) {
	cmd := exec.Command("/proc/self/exe")
	cmd.Args, cmd.Dir = []string{"deskbot-" + name}, "/"
	cmd.Env = []string{helperVariable + "=" + name}
	for _, variable := range []string{"DISPLAY", "XAUTHORITY", "HOME", "PATH"} { // and none that may hold a secret
		cmd.Env = append(cmd.Env, variable+"="+os.Getenv(variable))
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	orders, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	reports, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting the %s helper: %w", name, err)
	}
	status := make(chan string, 8) // more than any helper says
	go func() {
		for line := range lines(reports) {
			status <- line
		}
		close(status)
		_ = cmd.Wait() // it has reported its own failure
	}()
	h := &helper{orders, status}
	_ = json.NewEncoder(orders).Encode(job) // a helper that cannot read has said why
	first, err := h.receive(ctx)
	if err == nil && first != statusReady {
		err = fmt.Errorf("the %s helper failed: %s", name, first)
	}
	if err != nil {
		_ = orders.Close()
		return nil, err
	}
	return h, nil
}

func (h *helper) send(order string) { _, _ = fmt.Fprintln(h.orders, order) } // hear notices a helper that has ended

func (h *helper) receive(ctx context.Context) (string, error) {
	select {
	case status, open := <-h.status:
		if !open {
			return "", errors.New("deskbot's helper process has ended")
		}
		return status, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// dismiss tells the helper that no more orders come, and waits a moment for it to report statusDismissed.
func (h *helper) dismiss() {
	_ = h.orders.Close()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	for status, err := "", error(nil); status != statusDismissed && err == nil; {
		status, err = h.receive(ctx)
	}
}
