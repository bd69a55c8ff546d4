#!/bin/bash
# Installs the programs of the task suite. Safe to repeat.
set -euo pipefail
. "$(dirname "$0")/../../scripts/lib.sh"

# pip_install NAME ARGUMENT... installs into $tools/NAME, once.
pip_install() {
  [ -d "$tools/$1" ] || /usr/bin/python3 -m pip install -q --target "$tools/$1" "${@:2}"
}

apt_install gnumeric python3-pyatspi filezilla homebank keepassxc osmo remmina remmina-plugin-rdp remmina-plugin-vnc transmission-gtk sqlite3 locales \
  sylpheed sylpheed-i18n libgail-common libatk-adaptor libhsqldb-java sqlitebrowser
pip_install miniwob --no-deps --no-compile miniwob==1.0
pip_install django django==5.2.20
pip_install ihatemoney ihatemoney==7.2.1
pip_install roundup roundup==2.6.0
pip_install trac trac==1.6 babel==2.17.0 jinja2==3.1.6 setuptools==80.9.0
as_root localedef -i zh_CN -f UTF-8 zh_CN.UTF-8
