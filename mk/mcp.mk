.PHONY: bench-gateway conformance test-hosts

test-tools::
	@scripts/mcp-peers.sh

bench:: bench-gateway

# What the gateway and /mcp add to an action, beside the same action in one process.
bench-gateway: assets test-tools
	go run -tags '$(TAGS)' ./bench/gateway

# Every scenario of MCP's conformance suite that applies. `make test` runs a sample.
conformance: assets test-tools
	go test -tags '$(TAGS)' -count=1 -v -run 'ClientConformance|ServerConformance' ./internal/mcpclient ./internal/e2e -all-scenarios

# Claude Code, Codex and Gemini CLI fill in a form. They get a network namespace that has only loopback, and so the
# displays there need a folder of their own for their sockets.
test-hosts: assets test-tools
	@scripts/mcp-hosts.sh
	go mod download
	mkdir -p /tmp/.X11-unix
	unshare --map-root-user --net --mount sh -c "ip link set lo up && mount -t tmpfs tmpfs /tmp/.X11-unix && \
		go test -tags '$(TAGS) hosts' -count=1 -parallel 1 -v -run TestHosts ./internal/e2e"
