#!/bin/bash
# Installs cua-driver, the peer of the benchmark over MCP. Safe to repeat.
set -euo pipefail
. "$(dirname "$0")/lib.sh"

[ ! -x "$tools/cua/bin/cua-driver" ] || exit 0
apt_install python3-venv
/usr/bin/python3 -m venv "$tools/cua"
"$tools/cua/bin/pip" install -q --no-deps cua-driver==0.37.0
