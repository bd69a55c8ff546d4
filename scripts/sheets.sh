#!/bin/bash
# Installs the programs that write test workbooks (writers), or those that the reader is timed beside (peers).
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

case $1 in
  writers) apt_install libreoffice-calc python3-openpyxl python3-xlsxwriter python3-xlwt ;;
  peers)
    apt_install python3-venv
    [ -d "$tools/sheets" ] || /usr/bin/python3 -m venv "$tools/sheets"
    "$tools/sheets/bin/pip" install -q openpyxl python-calamine
    ;;
esac
