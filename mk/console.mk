.PHONY: eval-console bench-console

eval:: eval-console
bench:: bench-console

# A clerk's whole job in the browser, in Chinese. DESKBOT_SCREENSHOTS may name a folder for pictures of the pages.
eval-console: assets test-tools eval-tools
	go test -tags '$(TAGS) eval' -count=1 -timeout 60m -v -run EvalConsole ./internal/e2e

# The server's time for the page of 10,000 rows.
bench-console:
	go test -run '^$$' -bench SheetPage ./internal/console
