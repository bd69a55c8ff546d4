#!/bin/bash
# Installs what a make target needs on Debian or Ubuntu. Safe to repeat.
#   setup.sh go | lint | actionlint | display | desktop
set -euo pipefail
. "$(dirname "$0")/lib.sh"

go_version=1.26.8 lint_version=2.12.2 actionlint_version=1.7.12

install_go() {
  local have
  have=$(go env GOVERSION 2>/dev/null) || have=go0
  [ "$(printf '%s\n' go1.26 "$have" | sort -V | head -n 1)" != go1.26 ] || return 0
  apt_install ca-certificates curl
  curl -fsSL "https://go.dev/dl/go$go_version.linux-$(dpkg --print-architecture).tar.gz" | tar -xz -C "$tools"
}

install_lint() {
  [ ! -x "$tools/lint/bin/golangci-lint" ] || return 0
  if command -v micromamba >/dev/null; then # in seconds, where building it takes minutes
    conda_install lint golangci-lint=$lint_version
  else
    GOBIN=$tools/lint/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$lint_version
  fi
}

install_actionlint() {
  [ -x "$tools/actionlint/bin/actionlint" ] ||
    GOBIN=$tools/actionlint/bin go install github.com/rhysd/actionlint/cmd/actionlint@v$actionlint_version
}

install_display() {
  apt_install xvfb openbox dbus at-spi2-core chromium fonts-dejavu-core fonts-wqy-microhei
}

install_desktop() {
  install_display
  apt_install xdotool xclip xterm x11-xserver-utils x11-xkb-utils x11-utils adwaita-icon-theme mousepad galculator \
    firefox-esr python3-gi gir1.2-gtk-3.0 python3-pyqt5 python3-tk python3-venv python3-pip python3-pytest \
    gir1.2-gtk-4.0 python3-pyqt6 qt6-qpa-plugins default-jdk libatk-wrapper-java-jni libreoffice-calc libreoffice-writer libreoffice-gtk3
}

"install_${1:?usage: setup.sh go | lint | actionlint | display | desktop}"
