#!/bin/bash
# Installs the MCP hosts that `make test-hosts` runs, at pinned versions. Safe to repeat.
set -euo pipefail
. "$(dirname "$0")/lib.sh"

npm_packages=(
  @anthropic-ai/claude-code@2.1.358
  @openai/codex@0.177.4
  @google/gemini-cli@0.72.0
)

hosts=$tools/mcp-hosts
wanted="${npm_packages[*]}"
apt_install iproute2 util-linux
[ "$(cat "$hosts/installed" 2>/dev/null)" != "$wanted" ] || exit 0

mkdir -p "$hosts"
PATH=$tools/node22/bin:$PATH npm install --prefix "$hosts" --no-audit --no-fund --ignore-scripts --loglevel error \
  "${npm_packages[@]}"
echo "$wanted" >"$hosts/installed"
