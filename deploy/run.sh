#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=deploy/setup.sh
source "$(dirname "$(realpath "$0")")/setup.sh"

if [[ ${1:-} == -h || ${1:-} == --help ]]; then
  echo "usage: $0 [--web] [SCENARIO] [OPTION of flockd or flockweb]..."
  echo "Installs what is missing, builds, and shows a flock."
  echo "With --web, or with no display, it prints links for a browser and opens no window."
  exit
fi

# The clients must be told of an endpoint that the daemon is given.
daemon=() control=() web=()
wants_web=false
while (($# > 0)); do
  option=("$1")
  case $1 in --control | --listen | --port | --host | --cert | --cert-key | --key) option=("${@:1:2}") ;; esac
  case ${1%%=*} in
    --web) wants_web=true ;;
    --listen | --port | --host | --cert | --cert-key | --key) wants_web=true web+=("${option[@]}") ;;
    --control) control=("${option[@]}") daemon+=("${option[@]}") ;;
    *) daemon+=("$1") ;;
  esac
  shift ${#option[@]}
done
[[ ${#daemon[@]} -gt 0 && ${daemon[0]} != -* ]] || daemon=(murmuration "${daemon[@]}")

viewers=()
$wants_web || viewers+=(flockview)
if $wants_web || [[ -z ${DISPLAY:-} ]]; then viewers+=(flockweb); fi

install_packages run
# A folder that was configured before keeps its options.
if [[ ! -e $FLOCKD_BUILD/cmake_install.cmake ]]; then
  configure "$FLOCKD_BUILD" -DFLOCKD_TESTS=OFF
fi
compile "$FLOCKD_BUILD" flockd flockctl flocklab "${viewers[@]}"
"$FLOCKD_BUILD/bin/flockd" "${daemon[@]}" --check >/dev/null

stop_both() {
  jobs -pr | xargs -r kill 2>/dev/null || true
  wait
}
trap stop_both EXIT
trap 'exit 0' INT TERM
# In process groups of their own they get only the signal above. A second would end them at once.
set -m
"$FLOCKD_BUILD/bin/flockd" "${daemon[@]}" &
if [[ ${viewers[-1]} == flockview ]]; then
  "$FLOCKD_BUILD/bin/flockview" "${control[@]}" &
else
  if ! $wants_web; then
    say "There is no display. To attach from one, or from a shell:"
    printf '     %s\n' "$FLOCKD_BUILD/bin/flockview ${control[*]}" "$FLOCKD_BUILD/bin/flockctl ${control[*]} status" >&2
  fi
  say "Open the url below in a browser, and give others the watch_url. Ctrl-C stops the flock."
  "$FLOCKD_BUILD/bin/flockweb" "${control[@]}" "${web[@]}" &
fi
set +m
wait -n
