#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=deploy/setup.sh
source "$(dirname "$(realpath "$0")")/setup.sh"

if [[ ${1:-} == -h || ${1:-} == --help ]]; then
  echo "usage: $0 [SCENARIO] [OPTION of flockd]..."
  echo "Installs what is missing, builds, and shows a flock. With no display, runs the daemon alone."
  exit
fi
[[ $# -gt 0 && $1 != -* ]] || set -- murmuration "$@"

# The clients must be told of an endpoint that the daemon is given.
control=()
previous=
for argument; do
  [[ $previous == --control || $argument == --control=* ]] && control=(--control "${argument#--control=}")
  previous=$argument
done

install_packages run
# A folder that was configured before keeps its options.
if [[ ! -e $FLOCKD_BUILD/cmake_install.cmake ]]; then
  configure "$FLOCKD_BUILD" -DFLOCKD_TESTS=OFF
fi
compile "$FLOCKD_BUILD" flockd flockctl flocklab flockview
"$FLOCKD_BUILD/bin/flockd" "$@" --check >/dev/null

if [[ -z ${DISPLAY:-} ]]; then
  say "There is no display, so the daemon runs alone. Ctrl-C stops it. To attach:"
  printf '     %s\n' "$FLOCKD_BUILD/bin/flockview ${control[*]}" "$FLOCKD_BUILD/bin/flockctl ${control[*]} status" >&2
  exec "$FLOCKD_BUILD/bin/flockd" "$@"
fi

stop_both() {
  jobs -pr | xargs -r kill 2>/dev/null || true
  wait
}
trap stop_both EXIT
"$FLOCKD_BUILD/bin/flockd" "$@" &
"$FLOCKD_BUILD/bin/flockview" "${control[@]}" &
wait -n
