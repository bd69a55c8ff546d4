.PHONY: build-windows soak-windows windows-tests lint-workflows

soak:: soak-windows

# The manifest, icon and version of deskbot.exe.
assets:: toolchain
	@go run ./internal/desktop/win32/mkresources cmd/deskbot '$(VERSION)'

test-tools::
	@scripts/wine.sh

build-windows: assets
	GOOS=windows GOARCH=amd64 $(GOBUILD) -o bin/deskbot.exe ./cmd/deskbot
	GOOS=windows GOARCH=arm64 $(GOBUILD) -o bin/arm64/deskbot.exe ./cmd/deskbot

# 200 verified clicks on 8-pixel targets through deskbot.exe, at each scale and on two monitors. Then the folder below, under Wine.
soak-windows: assets test-tools windows-tests
	go test -tags '$(TAGS) soak' -count=1 -timeout 60m -v -run SoakWindows ./internal/e2e

# A folder to copy to a Windows machine, where run.cmd runs the tests with no Wine and no Go.
WINDOWS_TESTS := bin/windows-tests
windows-tests: build-windows
	@scripts/wine.sh
	mkdir -p $(WINDOWS_TESTS)
	GOOS=windows GOARCH=amd64 go test -c -tags '$(TAGS)' -o $(WINDOWS_TESTS)/ ./internal/desktop/win32 ./internal/proc
	cd internal/testbed/testdata/windows && WINE_SHARE=$(CURDIR) flock $(DESKBOT_TOOLS)/wine/lazarus.lock \
		$(DESKBOT_TOOLS)/wine/lazarus form.lpr $(CURDIR)/$(WINDOWS_TESTS)/form.exe >/dev/null
	cp bin/deskbot.exe $(WINDOWS_TESTS)
	sed 's/$$/\r/' scripts/windows-tests.cmd >$(WINDOWS_TESTS)/run.cmd

lint: lint-workflows
lint-workflows: toolchain
	@scripts/setup.sh actionlint
	$(DESKBOT_TOOLS)/actionlint/bin/actionlint .github/workflows/*.yml
