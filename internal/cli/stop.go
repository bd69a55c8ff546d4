package cli

import (
	"github.com/spf13/cobra"

	"deskbot/internal/app"
	"deskbot/internal/engine"
	"deskbot/internal/lang"
)

func (s *session) stopCommand() *cobra.Command {
	return s.signalCommand(&cobra.Command{Use: "stop", Short: "Stop the running job"}, engine.StopAll,
		lang.Textf("asked the running job to stop"))
}

func (s *session) resumeCommand() *cobra.Command {
	return s.signalCommand(&cobra.Command{Use: "resume", Short: "Let a paused job go on"}, engine.ResumeAll,
		lang.Textf("asked the running job to resume"))
}

// signalCommand needs no configuration, so that a broken one cannot keep a job from being stopped.
func (s *session) signalCommand(cmd *cobra.Command, signal func(shared string) (bool, error), sent lang.Text) *cobra.Command {
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(*cobra.Command, []string) error {
		running, err := signal(app.SharedDir())
		switch {
		case err != nil:
			return err
		case s.json:
			return s.printJSON(struct {
				Running bool `json:"running"`
			}{running})
		case running:
			return s.printText("%s", sent)
		}
		return s.printText("no job is running on this desktop")
	}
	return cmd
}
