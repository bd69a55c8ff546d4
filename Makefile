# Each area adds its part to the double-colon targets from its own file in mk/.
export CGO_ENABLED := 0
export DESKBOT_TOOLS ?= /var/tmp/deskbot-tools
export PATH := $(DESKBOT_TOOLS)/go/bin:$(DESKBOT_TOOLS)/lint/bin:$(PATH)

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
TAGS :=
# The tags of the tests that are too long for `make test`. They are still vetted and linted.
LONG_TAGS := servers release soak eval hosts
# Inlining makes up a tenth of the executable, so it is kept to the packages that loop over pixels, cells or bytes.
COLD := deskbot/... github.com/... go.yaml.in/... mvdan.cc/... golang.org/x/net/... golang.org/x/oauth2/... net/... vendor/... \
	crypto/... golang.org/x/crypto/... golang.org/x/sys/... math/big encoding/asn1 encoding/gob encoding/xml mime/... os/exec log/... archive/... regexp/syntax
HOT := github.com/orisano/... $(addprefix deskbot/internal/,ocr/... match outline stitch raster textmetric scene replay/mp4 sheet rows numfmt ledger)
INLINING := $(foreach p,$(COLD),-gcflags=$p=-l) $(foreach p,$(HOT),-gcflags=$p=)
GOBUILD = go build $(INLINING) -trimpath -buildvcs=false -tags '$(TAGS)' -ldflags '-s -w -funcalign=4 -buildid= -X deskbot/internal/app.Version=$(VERSION)'

.DEFAULT_GOAL := build
.PHONY: toolchain assets build test-tools test test-unit test-race lint vet docs bench eval soak

# Go itself, where the machine has none that is new enough.
toolchain:
	@scripts/setup.sh go

# What the executable embeds but git does not hold.
assets:: toolchain

build: assets
	$(GOBUILD) -o bin/deskbot ./cmd/deskbot

# The programs that the tests drive.
test-tools::
	@scripts/setup.sh desktop

# Go's cache does not see the executable that the tests build, and they spend much of their time waiting for programs.
test: assets test-tools
	go test -tags '$(TAGS)' -count=1 -parallel 4 -timeout 20m ./...

# The packages whose tests need a display or an installed program, and those that wait out real retries and timeouts.
NEED_TOOLS := e2e|testbed|release|mcpclient|desktop/x11|ocr|ocr/nn|replay|replay/mp4
SLOW := model|server
tests-except = -tags '$(TAGS)' -skip 'UnderWine|OnNATS' $$(go list ./cmd/... ./internal/... | grep -vE '/internal/($(1))$$')

test-unit: assets
	go test $(call tests-except,$(NEED_TOOLS)|$(SLOW))

# The race detector needs a C compiler.
test-race: assets
	CGO_ENABLED=1 go test -race -count=1 -p 4 $(call tests-except,$(NEED_TOOLS))

vet: assets
	for os in linux windows darwin; do GOOS=$$os go vet -tags '$(TAGS) $(LONG_TAGS)' ./... || exit; done

# A cache that checkouts share replays one's findings under another's paths, where no exclusion matches them.
lint: export GOLANGCI_LINT_CACHE := $(DESKBOT_TOOLS)/lint-cache$(CURDIR)
lint: assets
	@scripts/setup.sh lint
	for os in linux windows; do GOOS=$$os golangci-lint run --build-tags "$$(echo $(TAGS) $(LONG_TAGS) | tr ' ' ,)" ./... || exit; done

# Rewrites the pages that are made from the code.
docs: toolchain
	go test ./internal/app -run 'ActionsPage|SchemaFile' -update

bench:: build test-tools
eval:: assets test-tools
soak:: assets test-tools

include $(sort $(wildcard mk/*.mk))
