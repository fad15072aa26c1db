#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=deploy/setup.sh
source "$(dirname "$(realpath "$0")")/setup.sh"

if [[ ${1:-} == -h || ${1:-} == --help ]]; then
  echo "usage: $0 [--web] [SCENARIO] [OPTION of flockd or flockweb]..."
  echo "Installs what is missing, builds, and shows a flock. The other programs are built meanwhile."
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

if $wants_web || [[ -z ${DISPLAY:-} ]]; then
  viewer=flockweb postponed='CUDA;MPI;PYTHON;VIEWER'
else
  viewer=flockview postponed='CUDA;MPI;PYTHON;WEB'
fi

check() { "$FLOCKD_BUILD/bin/flockd" "${daemon[@]}" --check >/dev/null; }

# flockctl goes first, since it is quick to build and the next thing that a user needs.
build_the_rest() {
  compile "$FLOCKD_BUILD" flockctl && install_packages run && configure "$FLOCKD_BUILD" &&
    compile "$FLOCKD_BUILD"
}

build_in_background() {
  local log=$FLOCKD_BUILD/background.log
  # A background job cannot ask for a password, so sudo gets it now.
  [[ -z $(missing_packages run 2>/dev/null) ]] || as_root true
  say "The other programs are being built in the background; see $log"
  # In a process group of its own, so that no Ctrl-C leaves a package half installed.
  set -m
  {
    sudo+=(--non-interactive)
    renice --priority 10 --pid $BASHPID >/dev/null 2>&1 || true # it may be lower already
    if build_the_rest &>"$log"; then
      say "All the programs are ready in $FLOCKD_BUILD/bin"
    else
      say "The other programs could not be built; see $log"
    fi
  } </dev/null >/dev/null &
  disown
  set +m
}

lock_build
if [[ -x $FLOCKD_BUILD/bin/flocklab ]]; then
  # This folder is configured with every part, and so needs every package.
  install_packages run
  compile "$FLOCKD_BUILD" flockd "$viewer"
else
  install_packages run/flockd "run/$viewer"
  # A folder that was configured before keeps its options.
  options=()
  [[ -e $FLOCKD_BUILD/cmake_install.cmake ]] || options=(-DFLOCKD_TESTS=OFF -DCMAKE_UNITY_BUILD=ON)
  configure "$FLOCKD_BUILD" "${options[@]}" -DFLOCKD_POSTPONE="$postponed"
  compile "$FLOCKD_BUILD" flockd "$viewer"
  # --device cuda and SVG figures need more than this.
  check || { say "Building the rest, in case the daemon needs it" && build_the_rest; }
fi
check
build_in_background
leave_build

stop_both() {
  jobs -pr | xargs -r kill 2>/dev/null || true
  wait
}
trap 'stop_both; lock_build' EXIT # the lock comes once the background build has ended
trap 'exit 0' INT TERM
# In process groups of their own they get only the signal above. A second would end them at once.
set -m
"$FLOCKD_BUILD/bin/flockd" "${daemon[@]}" &
if [[ $viewer == flockview ]]; then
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
