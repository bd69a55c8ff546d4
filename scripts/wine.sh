#!/bin/bash
# Installs Wine 10 and the Lazarus cross compiler in a Debian 13 root under $DESKBOT_TOOLS/wine, and makes the Windows
# installation that each test copies. Go programs do not start under the Wine of older distributions. Safe to repeat.
set -euo pipefail
. "$(dirname "$0")/lib.sh"

dir=$tools/wine
root=$dir/root
mkdir -p "$dir"
exec 9>"$dir/setup.lock"
flock 9

make_root() {
  [ ! -e "$root/.done" ] || return 0
  apt_install debootstrap debian-archive-keyring
  as_root rm -rf --one-file-system "$root"
  # The script for sid serves every release, and an older debootstrap has none named trixie.
  as_root debootstrap --variant=minbase trixie "$root" "" /usr/share/debootstrap/scripts/sid
  printf '#!/bin/sh\nexit 101\n' | as_root install /dev/stdin "$root/usr/sbin/policy-rc.d"
  as_root chroot "$root" env DEBIAN_FRONTEND=noninteractive sh -ec 'apt-get update -qq
    apt-get install -y -qq --no-install-recommends wine wine64 fonts-wine fonts-wqy-microhei libxrandr2 libxinerama1 \
      libxi6 libxcursor1 libxcomposite1 libxrender1 libxfixes3 libgl1 libgl1-mesa-dri libgnutls30t64 fp-compiler \
      fp-utils fp-units-win-rtl fp-units-win-base fp-units-win-fcl fp-units-win-misc lazarus-src
    apt-get clean'
  as_root touch "$root/.done"
}

# The bindings are checked against these headers, which older distributions ship without UI Automation.
add_headers() {
  [ -d "$root/usr/share/mingw-w64/include" ] ||
    as_root chroot "$root" apt-get install -y -qq --no-install-recommends mingw-w64-common
}

# Wine takes its language and code pages from the locale's name, and nothing but the character set from its contents.
add_chinese_locale() {
  [ -d "$root/usr/lib/locale/zh_CN.utf8" ] || as_root cp -r "$root/usr/lib/locale/C.utf8" "$root/usr/lib/locale/zh_CN.utf8"
}

# write NAME replaces a script by its standard input without disturbing a test that is running it.
write() {
  cat >"$dir/$1.new"
  chmod +x "$dir/$1.new"
  mv "$dir/$1.new" "$dir/$1"
}

write_launchers() {
  # Whoever runs the tests makes the mount points that are missing.
  as_root chown "$(id -u)" "$root" "$root/home" "$root/opt" "$root/srv" "$root/mnt"
  write in13 <<'END'
#!/bin/sh
# Runs a command in the Debian 13 root, where it sees the temporary folders, this one, $WINE_SHARE and the working one.
# The mounts are private and end with the process.
[ "$(id -u)" = 0 ] || as_user=--map-root-user
exec unshare --mount ${as_user:-} sh -ec '
  root=$0/root
  for folder in /dev /proc /tmp /var/tmp "${TMPDIR:-/tmp}" "$0" "${WINE_SHARE:-/}" "$PWD"; do
    if [ "$folder" = / ] || [ "$folder" -ef "$root$folder" ]; then continue; fi
    [ -d "$root$folder" ] || mkdir -p "$root$folder"
    mount --rbind "$folder" "$root$folder"
  done
  exec unshare --root="$root" --wd="$PWD" "$@"' "${0%/*}" "$@"
END
  # Debian's Wine aborts when TMPDIR is set.
  for launcher in wine wineserver; do
    write $launcher <<END
#!/bin/sh
export LC_ALL=zh_CN.UTF-8 WINEDEBUG=\${WINEDEBUG:--all} WINEDLLOVERRIDES='mscoree,mshtml=;winemenubuilder.exe=d'
exec "\${0%/*}/in13" env -u TMPDIR /usr/lib/wine/${launcher}64 "\$@"
END
  done
  write lazarus <<'END'
#!/bin/sh
# lazarus PROGRAM.lpr OUTPUT.exe cross-compiles for 64-bit Windows, in the program's folder.
units=${0%/*}/units lazarus=/usr/lib/lazarus/4.0
lcl=$lazarus/lcl utils=$lazarus/components/lazutils
mkdir -p "$units"
rm -f "$units"/fixture.* # the compiler goes by the age of a source, which says nothing across checkouts
exec "${0%/*}/in13" fpc -Twin64 -Px86_64 -MObjFPC -Scghi -O1 -Xs -WG -vewq -dLCL -dLCLwin32 -FU"$units" \
  -Fu$lcl -Fu$lcl/widgetset -Fu$lcl/forms -Fu$lcl/interfaces/win32 -Fu$utils -Fu$lazarus/packager/registration \
  -Fi$lcl/include -Fi$lcl -Fi$lcl/interfaces/win32 -Fi$utils -o"$2" "$1"
END
}

set_value() { "$dir/wine" reg add "HKCU\\Software\\$1" /v "$2" /d "$3" /f >/dev/null 9>&-; }

# A Chinese Windows, with a stand-in for the fonts that its programs ask for.
make_template() {
  export WINEPREFIX=$dir/template
  [ ! -e "$WINEPREFIX/.done" ] || return 0
  rm -rf "$WINEPREFIX"
  cd "$dir"
  unset DISPLAY
  "$dir/wine" wineboot --init 9>&-
  for font in SimSun NSimSun 宋体 'Microsoft YaHei' 'Microsoft YaHei UI'; do
    set_value 'Wine\Fonts\Replacements' "$font" 'WenQuanYi Micro Hei'
  done
  set_value 'Wine\X11 Driver' Decorated N # title bars are then Windows' own, where its functions say they are
  set_value 'Wine\WineDbg' ShowCrashDialog 0
  "$dir/wineserver" --wait
  echo disable >"$WINEPREFIX/.update-timestamp"
  touch "$WINEPREFIX/.done"
}

add_java() { conda_install wine/java --platform win-64 --no-deps openjdk=17.0.9; }

apt_install xvfb openbox xdotool xcompmgr x11-xserver-utils xserver-xorg-core xserver-xorg-video-dummy gcc libc6-dev
make_root
add_headers
add_java
add_chinese_locale
write_launchers
make_template
