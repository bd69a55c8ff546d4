.PHONY: bench-desktop eval-controls

bench:: bench-desktop

# Scenes and verified clicks on X11, beside pyatspi and xdotool.
bench-desktop: build
	@scripts/setup.sh desktop
	@bash -c '. scripts/lib.sh; apt_install python3-pyatspi'
	go run ./bench/desktop bin/deskbot

eval:: eval-controls

# Each kind of stock control in each toolkit, set and read by its name.
eval-controls: assets test-tools
	go test -tags '$(TAGS) eval' -count=1 -timeout 60m -v -run EvalControls ./internal/e2e

.PHONY: bench-peers
bench:: bench-peers

# Looks and entries over MCP, beside cua-driver.
bench-peers: eval-tools
	@scripts/cua.sh
	go run -tags '$(TAGS)' ./bench/peers
