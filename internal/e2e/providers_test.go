package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"deskbot/internal/journal"
	"deskbot/internal/testbed"
	"deskbot/internal/testbed/standin"
)

func TestAModelWithoutAChatTemplateStopsARunAndFailsDoctor(t *testing.T) {
	t.Parallel()
	d, server := testbed.Headless(t), standin.New(t, standin.Do(writeNote))
	server.Template = ""
	d.Configure("model: " + server.Settings("ollama"))
	end, _ := mustEnd(d, journal.Failed, 1, "--yes", "note the name")
	mustSay(t, end.Summary, "has no chat template", "Modelfile")
	out := d.Run("doctor", "--model")
	mustSay(t, out.Stdout, "has no chat template", "Modelfile")
	if out.Status != 1 || server.Requests() != nil {
		t.Errorf("after %d requests: %s", len(server.Requests()), out)
	}
}

func TestInitSetsUpAzure(t *testing.T) {
	t.Parallel()
	d, server := testbed.Headless(t), standin.New(t, standin.Done())
	server.Maker, server.Key, server.Models = "azure", "azure-test-key", []string{"office-agent"}
	d.Setenv("DESKBOT_MODEL_SERVERS", "none")
	d.Setenv("AZURE_OPENAI_ENDPOINT", server.URL)
	d.Setenv("AZURE_OPENAI_API_KEY", server.Key)
	keyboard, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer keyboard.Close()
	defer terminal.Close()
	cmd := d.Command("init")
	cmd.Stdin = terminal
	running := d.Supervise(cmd)
	for _, exchange := range [][2]string{{"The name of your deployment", "office-agent"}, {"Which one?", "1"}} {
		d.Await(exchange[0], func() bool { return strings.Contains(running.Output(), exchange[0]) })
		fmt.Fprintln(keyboard, exchange[1])
	}
	running.Wait()
	written, _ := os.ReadFile(filepath.Join(d.State, "config.yaml"))
	mustSay(t, string(written), "provider: azure", "model_name: office-agent")
	mustEnd(d, journal.Done, 0, "--yes", "do nothing")
}

func TestARunOnADesktopSuitsItsModel(t *testing.T) {
	t.Parallel()
	desk := testbed.New(t, testbed.GTK, testbed.Screen("1920x1080"))

	onForm(t, desk, "an unknown model's coordinates are tested", func(t *testing.T, d *testbed.Desk, form *testbed.Program) {
		at := form.State().Centre("Save")
		click := standin.Do(fmt.Sprintf(`{"action":"click","target":{"x":%d,"y":%d},"expect":"nothing"}`, at.X*1000/1920, at.Y*1000/1080))
		card := standin.Say("[621,206,691,330]") // the test card's middle square, in thousandths
		server := standin.New(t, standin.Do(`{"action":"screenshot"}`), click, card, standin.Done())
		d.Configure(server.Config())
		mustEnd(d, journal.Done, 0, "--yes", "press Save")
		form.AwaitEvents("Save")
	})

	onForm(t, desk, "each request is cached and keeps its reasoning", func(t *testing.T, d *testbed.Desk, _ *testbed.Program) {
		for provider, name := range map[string]string{"openrouter": "claude-fable-5-1", "anthropic": "claude-fable-5-1", "responses": "gpt-5.6"} {
			server := standin.New(t)
			server.Maker, server.Models = provider, []string{name}
			for _, call := range []string{
				`{"action":"type","target":{"text":"Name"},"text":"` + provider + `"}`, `{"action":"screenshot"}`,
				`{"action":"type","target":{"text":"Name"},"text":"Ada"}`, `{"action":"done","summary":"typed","success":true}`,
			} {
				reply := standin.Calling(call)
				reply.Reasoning = "Let me see."
				server.Then(standin.Always(reply))
			}
			d.Configure("model: " + server.Settings(provider))
			mustEnd(d, journal.Done, 0, "--yes", "type a name")
			requests := server.Requests()
			for i, req := range requests[1:] {
				if req.Cached != len(requests[i].Messages) || server.Refusals() != nil {
					t.Errorf("%s, request %d: %d of %d messages cached; %q", provider, i+2, req.Cached, len(requests[i].Messages), server.Refusals())
				}
			}
		}
	})
}
