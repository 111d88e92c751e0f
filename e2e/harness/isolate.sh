#!/bin/sh
# Runs a command with an empty environment, in a network namespace that has only
# loopback. Linux only; needs unshare and ip.
# Usage: isolate.sh <command> [argument...]
set -eu
if [ "$(id -u)" = 0 ]; then flags=-n; else flags=-rn; fi
exec env -i PATH="$PATH:/usr/sbin:/sbin" unshare "$flags" sh -c 'ip link set lo up && exec "$@"' sh "$@"
