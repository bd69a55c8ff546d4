#!/usr/bin/env bash
# Installs nats-server, its makers' own, for the tests of shared batches.
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

version=v2.15.3
[ -x "$tools/nats/bin/nats-server" ] || GOBIN=$tools/nats/bin go install "github.com/nats-io/nats-server/v2@$version"
