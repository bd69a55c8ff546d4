#!/bin/bash
# Starts nats-server and three virtual desktops, shares a batch between them, and counts what each program received.
# All of it ends with this script.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
. "$root/scripts/lib.sh"
deskbot=$root/bin/deskbot
rows=${ROWS:-30}

scratch=$(mktemp -d)
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; wait; rm -rf "$scratch" 2>/dev/null || true' EXIT
cd "$scratch"

# await FILE WHAT waits until a program has written to the file, which may be a pattern.
await() {
  for _ in $(seq 600); do
    [ ! -s "$(compgen -G "$1" | head -1)" ] || return 0
    sleep 0.1
  done
  echo "$2 did not start:" >&2
  cat "$scratch/log" >&2
  return 1
}

# start runs a program until the script ends.
start() {
  "$@" >>"$scratch/log" 2>&1 &
  started+=($!)
}

DESKBOT_QUEUE_TOKEN=t$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
export DESKBOT_QUEUE_TOKEN DESKBOT_CONFIG=$scratch/config.yaml DESKBOT_HOME=$scratch/home
cat >nats.conf <<CONF
listen: "127.0.0.1:-1"
ports_file_dir: "$scratch"
authorization { token: \$DESKBOT_QUEUE_TOKEN }
jetstream { store_dir: "$scratch/store", sync_interval: always }
CONF
start "$tools/nats/bin/nats-server" -c nats.conf
await '*.ports' nats-server
echo "queue: {url: \"$(grep -o 'nats://[0-9.:]*' ./*.ports)\", token_env: DESKBOT_QUEUE_TOKEN}" >config.yaml

{ echo name; seq -f 'Customer %04g' "$rows"; } >customers.csv
"$deskbot" queue add "$root/examples/add-customer.yaml" --rows customers.csv

unset WAYLAND_DISPLAY AT_SPI_BUS_ADDRESS
export XDG_SESSION_TYPE=x11 GSETTINGS_BACKEND=memory
workers=()
for n in 1 2 3; do
  mkdir -m 700 "$scratch/desktop$n"
  cd "$scratch/desktop$n"
  export XDG_RUNTIME_DIR=$PWD DESKBOT_HOME=$PWD/home
  start Xvfb -displayfd 3 -screen 0 1024x768x24 -dpi 96 -nolisten tcp -noreset 3>display
  await display Xvfb
  DISPLAY=:$(cat display)
  export DISPLAY
  start dbus-daemon --session --nofork --print-address=3 3>bus
  start openbox --sm-disable --startup "sh -c 'echo up >$PWD/managing'"
  await bus dbus-daemon
  await managing openbox
  DBUS_SESSION_BUS_ADDRESS=$(cat bus)
  export DBUS_SESSION_BUS_ADDRESS
  touch records.jsonl
  start /usr/bin/python3 "$root/internal/testbed/fixtures/form_customers.py" shown 500
  await shown "the practice program"
  "$deskbot" queue work --yes --until-empty > >(sed -u "s/^/desktop $n: /") 2>&1 &
  workers+=($!)
  started+=($!)
done
for worker in "${workers[@]}"; do
  wait "$worker"
done

cd "$scratch"
"$deskbot" queue status
for n in 1 2 3; do
  echo "The program on desktop $n has $(wc -l <"desktop$n/records.jsonl") records."
done
saved=$(cat desktop*/records.jsonl | wc -l)
different=$(sort -u desktop*/records.jsonl | wc -l)
echo "In all: $saved records, $different different ones, for $rows rows."
[ "$saved" = "$rows" ] && [ "$different" = "$rows" ]
