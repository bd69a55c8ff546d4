package health

import (
	"context"
	"slices"
	"strings"
	"sync"

	"deskbot/internal/app"
	"deskbot/internal/diag"
	"deskbot/internal/lang"
)

// Check runs every check, side by side. It sends no input. Serving is this process's own address if it is the server.
func Check(ctx context.Context, a *app.App, serving string) Findings {
	checks := []func(context.Context, *app.App) Findings{
		checkConfiguration, checkDesktop, checkOCR, checkModel, checkServers,
		func(_ context.Context, a *app.App) Findings {
			return Findings{checkPort(a.Config.Serve.Listen, serving), checkDisk(a.Config.Home), checkMemory()}
		},
	}
	found := make([]Findings, len(checks))
	var running sync.WaitGroup
	for i, check := range checks {
		running.Go(func() {
			if err := diag.Contain(func() { found[i] = check(ctx, a) }); err != nil {
				found[i] = Findings{topic("bug", lang.Same("deskbot")).Fail(lang.OfError(err), Problem{
					Effect: lang.Textf("a check was not finished"), Fix: lang.Textf("report the bug"),
				})}
			}
		})
	}
	running.Wait()
	all := slices.Concat(found...)
	for i, f := range all {
		all[i].Detail = f.Detail.Map(a.Vault.Redact)
	}
	return all
}

func topic(id string, title lang.Text) Topic {
	return Topic{ID: id, Title: title}
}

// Unreadable is the one finding there can be when the configuration does not load.
func Unreadable(err error) Finding {
	return topic("config", lang.Textf("Configuration")).Fail(lang.OfError(err), Problem{
		Effect: lang.Textf("deskbot does not start"),
		Fix:    lang.Textf("correct the file, or move it away to get the defaults"),
	})
}

func checkConfiguration(_ context.Context, a *app.App) Findings {
	t := topic("config", lang.Textf("Configuration"))
	if len(a.Config.Warnings) == 0 {
		return Findings{t.Fine(lang.Same(a.Config.Path))}
	}
	return Findings{t.Warn(lang.Same(strings.Join(a.Config.Warnings, "\n")), Problem{
		Effect: lang.Textf("a setting may not do what you meant"),
		Fix:    lang.Textf("see the message; the file in use is %s", a.Config.Path),
	})}
}
